"""Keep a table in a folder: Arrow files that are mapped into memory, and its description as JSON."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from som_core.tables.table import Table, TableInfo

INFO, CELLS, WRITTEN = "info.json", "cells.arrow", "written.arrow"
_DTYPE = b"dtype"  # marks a column of one of pandas' nullable types


def save_table(table: Table, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    _write(dict(table.frame.items()), folder / CELLS)
    _write(table.written, folder / WRITTEN)
    (folder / INFO).write_text(table.info.model_dump_json(), encoding="utf-8")


def load_info(folder: Path) -> TableInfo:
    return TableInfo.model_validate_json((folder / INFO).read_bytes())


def load_table(folder: Path) -> Table:
    """The cells are read from disk as they are used, and cannot be changed in place."""
    return Table(pd.DataFrame(_read(folder / CELLS), copy=False), load_info(folder), _read(folder / WRITTEN))


def _write(columns: Mapping[str, pd.Series], path: Path) -> None:
    arrays = [_to_arrow(column) for column in columns.values()]
    schema = pa.schema(
        pa.field(name, array.type, metadata={_DTYPE: str(column.dtype)} if _is_nullable(column) else None)
        for (name, column), array in zip(columns.items(), arrays, strict=True)
    )
    with pa.OSFile(str(path), "wb") as file, pa.ipc.new_file(file, schema) as writer:
        writer.write_table(pa.Table.from_arrays(arrays, schema=schema).combine_chunks())


def _is_nullable(column: pd.Series) -> bool:
    return column.dtype.kind in "iufb" and not isinstance(column.dtype, np.dtype)


def _to_arrow(column: pd.Series) -> pa.Array | pa.ChunkedArray:
    # NaN stays NaN: turned into nulls, the column would have to be copied at each load.
    return pa.array(column.to_numpy() if column.dtype in (np.float64, np.float32) else column)


def _read(path: Path) -> dict[str, pd.Series]:
    with pa.memory_map(str(path)) as file:
        stored = pa.ipc.open_file(file).read_all()
    return {field.name: _to_pandas(field, array) for field, array in zip(stored.schema, stored, strict=True)}


def _to_pandas(field: pa.Field, array: pa.ChunkedArray) -> pd.Series:
    if field.metadata:
        return pd.Series(
            pd.api.types.pandas_dtype(field.metadata[_DTYPE].decode()).__from_arrow__(array), copy=False
        )
    return array.to_pandas()
