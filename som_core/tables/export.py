"""Write rows as CSV or Parquet."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from som_core.files import replacing
from som_core.tables.formulas import FORMULA_START
from som_core.threads import in_order

_PIECE = 20_000


def _as_text(values: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """A spreadsheet shows text that starts with an apostrophe as it is, and does not run it."""
    if pa.types.is_dictionary(values.type):
        values = values.cast(values.type.value_type)
    if not (pa.types.is_string(values.type) or pa.types.is_large_string(values.type)):
        return values
    return pc.replace_substring_regex(values, f"({FORMULA_START})", r"'\1", max_replacements=1)


def _csv(numbered: tuple[int, pa.Table]) -> bytes:
    place, table = numbered
    safe = pa.table(
        [_as_text(column) for column in table.columns], _as_text(pa.array(table.column_names)).to_pylist()
    )
    out = pa.BufferOutputStream()
    pyarrow.csv.write_csv(safe, out, pyarrow.csv.WriteOptions(include_header=not place))
    return out.getvalue().to_pybytes()


def csv_pieces(frames: Iterable[pd.DataFrame]) -> Iterator[bytes]:
    """One CSV file from frames with the same columns. The byte-order mark tells Excel that it is UTF-8."""
    tables = (pa.Table.from_pandas(frame, preserve_index=False) for frame in frames)
    pieces = (
        table.slice(start, _PIECE) for table in tables for start in range(0, max(len(table), 1), _PIECE)
    )
    yield b"\xef\xbb\xbf"
    yield from in_order(_csv, enumerate(pieces))


def write_rows(rows: pd.DataFrame, path: Path) -> None:
    """Parquet if the name ends in `.parquet`, else CSV."""
    with replacing(path) as draft:
        if path.suffix.lower() == ".parquet":
            rows.to_parquet(draft, index=False)
        else:
            with draft.open("wb") as file:
                file.writelines(csv_pieces([rows]))
