"""Read a file of any size as a series of tables with the same columns."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from som_core.tables.assemble import assemble
from som_core.tables.options import ReadOptions, checked
from som_core.tables.read import format_of, read_table
from som_core.tables.sources import parquet, text
from som_core.tables.table import Table

PIECE_BYTES = 32_000_000


def read_in_pieces(path: Path, options: ReadOptions) -> Iterator[tuple[Table, float]]:
    """Each with the share of the file that is then done. A small file, or a workbook, is one piece.

    The layout comes from the top of the file. Each piece is a precedent for the next.
    """
    options = checked(options)
    kind = format_of(path, options)
    if kind == "workbook" or (kind == "text" and path.stat().st_size <= 2 * PIECE_BYTES):
        yield read_table(path, options), 1.0
        return
    source = text.text_pieces if kind == "text" else parquet.parquet_pieces
    precedent = options.precedent
    for grid, share in source(path, options, PIECE_BYTES):
        table = assemble(replace(grid, options=grid.options.replace(precedent=precedent)), lambda _: None)
        precedent = table.info.precedent
        yield table, share
