"""Read a file or a DataFrame into a `Table`."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

import pandas as pd

from som_core.errors import TableError
from som_core.tables import limits
from som_core.tables.assemble import assemble
from som_core.tables.grid import Grid
from som_core.tables.options import ReadOptions, checked, refuse_unused
from som_core.tables.sources import parquet, workbook
from som_core.tables.sources.frame import read_frame
from som_core.tables.sources.text import read_text
from som_core.tables.table import Table

READING_SHARE = 0.7  # of the progress; the rest is typing and profiling
_COMPRESSED = (b"\x1f\x8b", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf")  # gzip, xz, Zstandard, 7-Zip


def read_table(
    source: str | Path | pd.DataFrame,
    options: ReadOptions | None = None,
    progress: Callable[[float], None] | None = None,
) -> Table:
    """Content decides the format. `progress` gets shares from 0 to 1, and may raise to cancel."""
    options, report = checked(options or ReadOptions()), progress or (lambda _: None)
    report(0.0)
    if isinstance(source, pd.DataFrame):
        refuse_unused(options, ("separator", "header_row", "encoding", "sheet"), "a DataFrame")
        grid = read_frame(source, options)
    elif isinstance(source, str | Path):
        grid = _read_file(Path(source), options, lambda share: report(READING_SHARE * share))
    else:
        raise TableError(f"A table must be a file's path or a DataFrame, not {type(source).__name__}.")
    if not grid.rows:
        raise TableError("The table has column names but no rows." if grid.names else "The table is empty.")
    table = assemble(grid, lambda share: report(READING_SHARE + (1 - READING_SHARE) * share))
    report(1.0)
    return table


def format_of(path: Path, options: ReadOptions) -> Literal["parquet", "workbook", "text"]:
    """Also refuses the options that do not apply to it."""
    start = _first_bytes(path)
    if start.startswith(_COMPRESSED):
        raise TableError("The file is compressed; unpack it first.")
    if start.startswith(parquet.SIGNATURE):
        refuse_unused(options, ("separator", "header_row", "encoding", "sheet"), "a Parquet file")
        return "parquet"
    if start.startswith(workbook.SIGNATURES):
        refuse_unused(options, ("separator", "encoding"), "a workbook")
        return "workbook"
    refuse_unused(options, ("sheet",), "a text file")
    return "text"


def _read_file(path: Path, options: ReadOptions, progress: Callable[[float], None]) -> Grid:
    kind = format_of(path, options)
    limits.check_file_size(path.stat().st_size)
    if kind == "parquet":
        return parquet.read_parquet(path, options)
    return (workbook.read_workbook if kind == "workbook" else read_text)(path, options, progress)


def _first_bytes(path: Path) -> bytes:
    try:
        if not path.is_file():
            fault = (
                "is a folder"
                if path.is_dir()
                else "is no regular file"
                if path.exists()
                else "does not exist"
            )
            raise TableError(f'"{path}" {fault}.')
        with path.open("rb") as file:
            start = file.read(8)
    except OSError as error:
        raise TableError(f'"{path}" cannot be opened: {error.strerror}.') from None
    if not start:
        raise TableError("The file is empty.")
    return start
