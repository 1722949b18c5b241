"""Find totals and notes below a table."""

import re
from collections.abc import Sequence

import numpy as np

from som_core.tables.bare import Numbers
from som_core.tables.grid import Cells
from som_core.tables.levels import number_text
from som_core.tables.sources.pattern import Pattern, Row, cell_kind
from som_core.tables.sources.totals import has_total_label, sums_up

FOOTER_ROWS = 40
_NOTE = (
    r"(?i)\s*([#*†©]|```|-{3}|\(\d+ rows?|(source|note|quelle|generated|exported|end of)s?\b|[^:]+:(\s|$))"
)


def footer_rows(
    columns: Sequence[Cells], pattern: Pattern, lengths: np.ndarray, after_gap: np.ndarray
) -> list[Row]:
    """The last rows, as far as they are no data. `columns` are those that `pattern` describes."""
    size = len(lengths)
    start = max(size - FOOTER_ROWS, 1)
    rows: list[Row] = list(zip(*(cells_of(column, start) for column in columns), strict=True))
    gaps_mean_something = 3 * after_gap.sum() < max(size, 7)  # some programs leave one after each row
    first = size
    for index in reversed(range(start, size)):
        row, above = rows[index - start], rows[: index - start]
        after_blank = gaps_mean_something and bool(after_gap[max(index - 10, start) : index + 1].any())
        set_apart = after_blank or any(map(has_total_label, above[-5:]))
        if not (
            _is_note(row, pattern, lengths[index], set_apart)
            or sums_up(row, above, [column[: index + 1] for column in columns], set_apart)
        ):
            break
        first = index
    return rows[first - start :]


def cells_of(column: Cells, start: int) -> list[str]:
    if isinstance(column, Numbers):
        return ["" if np.isnan(value) else number_text(value) for value in column.values[start:].tolist()]
    return column[start:].fill_null("").to_pylist()


def _is_note(row: Row, pattern: Pattern, length: int, set_apart: bool) -> bool:
    """A row with next to nothing in it is still data, unless something marks it as a note."""
    cells = [cell for cell in row if cell.strip()]
    if not cells:
        return False
    is_worded = bool(re.match(_NOTE, cells[0])) and not pattern.recurring(row)
    if pattern.typical <= 2:
        is_lone = len(cells) == 1 and (pattern.typical == 2 or bool(pattern.kinds))
        return is_lone and (is_worded or (pattern.misfits(row) > 0 and (set_apart or length < pattern.width)))
    if len(cells) > max(2, pattern.typical / 4) or cell_kind(cells[0]) != "word" or pattern.recurring(row):
        return False
    longest = max(len(cell) for other in pattern.body for cell in other[:1])
    is_prose = len(cells[0].split()) > 3 and len(cells[0]) > 1.5 * longest
    is_lone_word = not pattern.fits(row) and (set_apart or pattern.misfits(row) > 0 or is_prose)
    return is_worded or is_lone_word
