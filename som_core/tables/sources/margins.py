"""Trim what lies beside and below a table, and account for all that was set aside."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow.compute as pc

from som_core.settings import Settings
from som_core.tables import limits
from som_core.tables.bare import Numbers
from som_core.tables.grid import Cells, Grid
from som_core.tables.numerals import matching
from som_core.tables.options import ReadOptions
from som_core.tables.phrases import count, quote_row
from som_core.tables.sources.body import Body
from som_core.tables.sources.footer import cells_of, footer_rows
from som_core.tables.sources.header import Header
from som_core.tables.sources.pattern import find_pattern
from som_core.tables.sources.totals import TOTAL


def trimmed_grid(header: Header, body: Body, source: str, options: ReadOptions) -> Grid:
    found: list[Cells] = [cells for cells in body.columns if cells is not None]
    names = [*header.names, *[""] * len(found)][: len(found)]
    empty, beside = _spare_columns(names, found)
    kept = sorted(set(range(len(found))) - {*empty, *beside})
    if not kept or not len(body.lengths):
        return Grid(list(filter(None, names)), [], source, options)
    columns = [found[index] for index in kept]
    rows = 1 + max(_last_filled(cells) for cells in columns) if beside else len(body.lengths)
    columns = [cells[:rows] for cells in columns]
    sample = [[row[index] for index in kept if index < len(row)] for row in header.pattern.body]
    pattern = header.pattern if len(kept) == len(found) else find_pattern([names, *sample])
    footer = footer_rows(columns, pattern, body.lengths[:rows], body.after_gap)
    rows -= len(footer)
    limits.check_rows(rows, Settings())
    limits.check_columns(len(kept), Settings())
    columns = [cells[:rows] for cells in columns]
    margins = []
    if footer:
        margins.append(
            f"{count(len(footer), 'row')} of totals or notes below the table ({quote_row(footer[0])})"
        )
    if beside:
        text = quote_row(cell for index in beside for cell in (names[index], *cells_of(found[index], 0)))
        margins.append(f"{count(len(beside), 'column')} of notes beside the table ({text})")
    dropped = body.dropped + Counter({"empty column": len(empty)})
    return Grid(
        names=[names[index] for index in kept],
        columns=columns,
        source=source,
        options=options,
        set_aside=(*header.set_aside, *(count(n, thing) for thing, n in dropped.items()), *margins),
        notes=(
            *header.notes,
            *(f"Not read as data: {phrase}." for phrase in margins),
            *_doubts(columns, body.lengths[:rows] <= kept[-1]),
        ),
    )


def _spare_columns(names: Sequence[str], columns: Sequence[Cells]) -> tuple[list[int], list[int]]:
    """Empty columns without a name; and mostly empty ones on the right, from the first without a name."""
    counts = {index: int(_is_filled(columns[index]).sum()) for index, name in enumerate(names) if not name}
    empty = [index for index, cells in counts.items() if not cells]
    if not any(names):  # inner columns stay, or those after them would be numbered wrongly
        used = sorted(set(counts) - set(empty)) or [0]
        return [index for index in empty if not used[0] < index < used[-1]], []
    first_name = next(index for index, name in enumerate(names) if name)
    start = len(names)
    for index in reversed(range(first_name + 1, len(names))):
        rows = len(columns[index])
        if _is_filled(columns[index]).sum() > min(rows / 2, max(rows / 10, 20)):
            break
        if index in empty or not any(names[index:]):
            start = index
    return empty, [index for index in range(start, len(names)) if index not in empty]


def _is_filled(cells: Cells) -> np.ndarray:
    if isinstance(cells, Numbers):
        return ~np.isnan(cells.values)
    return pc.not_equal(pc.utf8_trim_whitespace(cells), "").fill_null(False).to_numpy()


def _last_filled(cells: Cells) -> int:
    return int(np.flatnonzero(_is_filled(cells)).max(initial=0))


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
