"""Trim what lies beside and below a table, and account for all that was set aside."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from som_core.errors import TableError
from som_core.tables import limits
from som_core.tables.bare import Numbers
from som_core.tables.grid import Cells, Grid
from som_core.tables.numerals import matching
from som_core.tables.options import ReadOptions
from som_core.tables.phrases import quote_row
from som_core.tables.sources.body import Body
from som_core.tables.sources.footer import cells_of, footer_rows
from som_core.tables.sources.header import Header
from som_core.tables.sources.pattern import Pattern, Row, filled, find_pattern
from som_core.tables.sources.sides import rows_in_use, spare_columns
from som_core.tables.sources.totals import TOTAL
from som_core.wording import count


class Piece(NamedTuple):
    """Of a file that is read in pieces, which must all keep the same columns."""

    spare: list[int]
    is_last: bool


def trimmed_grid(
    header: Header, body: Body, source: str, options: ReadOptions, piece: Piece | None = None
) -> Grid:
    names, found = _named(header, body)
    empty, beside = spare_columns(names, found)
    if piece:
        if not set(piece.spare) <= {*empty, *beside}:
            raise TableError(
                "A column without a name is empty at the top of the file, but not further down; name it."
            )
        empty, beside = piece.spare, []
    kept = sorted(set(range(len(found))) - {*empty, *beside})
    if not kept or not len(body.lengths):
        return Grid(list(filter(None, names)), [], source, options)
    rows = rows_in_use([found[index] for index in kept]) if beside else len(body.lengths)
    columns = [found[index][:rows] for index in kept]
    ends_here = piece is None or piece.is_last
    pattern = _pattern_of(kept, header.pattern)
    footer = footer_rows(columns, pattern, body.lengths[:rows], body.after_gap) if ends_here else []
    rows -= len(footer)
    limits.check_shape(rows, len(kept))
    columns = [cells[:rows] for cells in columns]
    margins = list(_margins(footer, [[names[index], *cells_of(found[index], 0)] for index in beside]))
    dropped = [count(n, thing) for thing, n in (body.dropped + Counter({"empty column": len(empty)})).items()]
    notes = [f"Not read as data: {phrase}." for phrase in margins]
    return Grid(
        names=[names[index] for index in kept],
        columns=columns,
        source=source,
        options=options,
        set_aside=(*header.set_aside, *dropped, *margins),
        notes=(*header.notes, *notes, *_doubts(columns, body.lengths[:rows] <= kept[-1])),
    )


def spare_in(header: Header, body: Body) -> list[int]:
    """The columns that are no part of the table."""
    return list(chain(*spare_columns(*_named(header, body))))


def _named(header: Header, body: Body) -> tuple[list[str], list[Cells]]:
    found = [cells for cells in body.columns if cells is not None]
    return [*header.names, *[""] * len(found)][: len(found)], found


def _pattern_of(kept: list[int], whole: Pattern) -> Pattern:
    rows = [[row[index] for index in kept if index < len(row)] for row in whole.body]
    return find_pattern(rows) if len(kept) < whole.width and any(map(filled, rows)) else whole


def _margins(below: Sequence[Row], beside: Sequence[Row]) -> Iterator[str]:
    if below:
        yield f"{count(len(below), 'row')} of totals or notes below the table ({quote_row(below[0])})"
    if beside:
        yield f"{count(len(beside), 'column')} of notes beside the table ({quote_row(chain(*beside))})"


def _doubts(columns: Sequence[Cells], short: np.ndarray) -> Iterator[str]:
    if short.any():
        yield (
            f"{count(int(short.sum()), 'row')} with too few cells (first: row {short.argmax() + 1:,}); "
            "the last columns were taken as missing there."
        )
    if not isinstance(columns[0], Numbers) and (totals := matching(columns[0], TOTAL)).any():
        first = int(totals.argmax())
        yield (
            f"{count(int(totals.sum()), 'row')} may be totals, but stayed in the data "
            f"(first: row {first + 1:,}, {quote_row([columns[0][first].as_py()])})."
        )
