"""Keep a table in a folder: Arrow files that are mapped into memory, and its description as JSON."""

from pathlib import Path

import pandas as pd
import pyarrow as pa

from som_core.tables.table import Table, TableInfo

INFO, CELLS, WRITTEN = "info.json", "cells.arrow", "written.arrow"


def save_table(table: Table, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    _write(table.frame, folder / CELLS)
    _write(pd.DataFrame(dict(table.written), copy=False), folder / WRITTEN)
    (folder / INFO).write_text(table.info.model_dump_json(), encoding="utf-8")


def load_info(folder: Path) -> TableInfo:
    return TableInfo.model_validate_json((folder / INFO).read_bytes())


def load_table(folder: Path) -> Table:
    """The cells are read from disk as they are used, and cannot be changed in place."""
    return Table(_read(folder / CELLS), load_info(folder), dict(_read(folder / WRITTEN).items()))


def _write(frame: pd.DataFrame, path: Path) -> None:
    # NaN stays NaN: turned into nulls, a column would have to be copied at each load.
    arrays = [pa.array(column, from_pandas=column.dtype.kind != "f") for _, column in frame.items()]
    dtypes = pa.Schema.from_pandas(frame.iloc[:0], preserve_index=False).metadata
    stored = pa.Table.from_arrays(arrays, list(frame.columns), metadata=dtypes).combine_chunks()
    with pa.OSFile(str(path), "wb") as file, pa.ipc.new_file(file, stored.schema) as writer:
        writer.write_table(stored)


def _read(path: Path) -> pd.DataFrame:
    with pa.memory_map(str(path)) as file:
        return pa.ipc.open_file(file).read_all().to_pandas(split_blocks=True, use_threads=False)
