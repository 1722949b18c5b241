"""Some of a table's rows, as text that fits in a recipe: one bit a row, compressed."""

import base64
import zlib
from dataclasses import replace

import numpy as np

from som_core.errors import SettingError
from som_core.tables.table import Table


def take_rows(table: Table, rows: np.ndarray) -> Table:
    """The frame's index keeps each row's number in the whole table, and `info` still describes the whole."""
    written = {name: cells.iloc[rows] for name, cells in table.written.items()}
    return replace(table, frame=table.frame.iloc[rows], written=written)


def pack_rows(chosen: np.ndarray) -> str:
    """`chosen` has one boolean for each row of the table."""
    return f"{len(chosen)}:{base64.b64encode(zlib.compress(np.packbits(chosen).tobytes())).decode()}"


def unpack_rows(subset: str, rows: int) -> np.ndarray:
    """The numbers of the chosen rows, in a table of `rows` rows."""
    size, _, text = subset.partition(":")
    if size != str(rows):
        raise SettingError(f"The recipe picks rows from a table of {size:.12} rows, but this one has {rows}.")
    try:
        bits = zlib.decompressobj().decompress(base64.b64decode(text), rows // 8 + 1)
    except (ValueError, zlib.error):
        raise SettingError("The recipe's subset of rows is damaged.") from None
    return np.flatnonzero(np.unpackbits(np.frombuffer(bits, np.uint8), count=rows))
