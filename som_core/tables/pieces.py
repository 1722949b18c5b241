"""Read a file of any size as a series of tables with the same columns."""

from collections.abc import Iterator
from pathlib import Path

from som_core.tables.assemble import assemble
from som_core.tables.conventions import Survey
from som_core.tables.options import ReadOptions, checked
from som_core.tables.read import format_of, read_table
from som_core.tables.sources import parquet, text
from som_core.tables.table import Table

PIECE_BYTES = 32_000_000


def read_in_pieces(path: Path, options: ReadOptions) -> Iterator[tuple[Table, float]]:
    """Each with the share of the file that is then done. A small file, or a workbook, is one piece.

    The layout comes from the top of the file. The decimal mark and the words for gaps come from all rows so far.
    """
    options = checked(options)
    kind = format_of(path, options)
    if kind == "workbook" or (kind == "text" and path.stat().st_size <= 2 * PIECE_BYTES):
        yield read_table(path, options), 1.0
        return
    source = text.text_pieces if kind == "text" else parquet.parquet_pieces
    earlier: list[Survey] = []
    for grid, share in source(path, options, PIECE_BYTES):
        yield assemble(grid, lambda _: None, earlier), share
