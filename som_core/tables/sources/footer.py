"""Find totals and notes below a table."""

import re
from collections.abc import Sequence

import numpy as np

from som_core.tables.grid import Cells
from som_core.tables.levels import number_text
from som_core.tables.numerals import Numbers
from som_core.tables.sources.pattern import Pattern, Row, cell_kind, filled
from som_core.tables.spellings import Spellings

FOOTER_ROWS = 40
_TOTALS = r"totals?|sum|summe|gesamt(summe)?|insgesamt|totaal|totale|totaux|somme|suma|合计|合計|итого"
TOTAL = rf"(?i)^\W*((grand|sub|overall|column)[ -]?)?({_TOTALS})(\W*$|[ :(])"
_STATISTIC = (
    r"(?i)\W*(all|overall|average|avg|mean|median|min(imum)?|max(imum)?|count|std|sd|mittelwert|moyenne)\W*$"
)
_NOTE = (
    r"(?i)\s*([#*†©]|```|-{3}|\(\d+ rows?|(source|note|quelle|generated|exported|end of)s?\b|[^:]+:(\s|$))"
)


def footer_rows(
    columns: Sequence[Cells], pattern: Pattern, lengths: np.ndarray, after_gap: np.ndarray
) -> list[Row]:
    """The last rows, as far as they are no data. `columns` are those that `pattern` describes."""
    size = len(lengths)
    start = max(size - FOOTER_ROWS, 1)
    rows = list(zip(*(cells_of(column, start) for column in columns), strict=True))
    first = size
    for index in reversed(range(start, size)):
        row, above = rows[index - start], rows[: index - start]
        set_apart = bool(after_gap[max(index - 10, start) : index + 1].any()) or any(
            map(_is_total, above[-5:])
        )
        if _is_note(row, pattern, lengths[index], set_apart) or _sums_up(row, above, columns, index, pattern):
            first = index
        else:
            break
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


def _is_total(row: Row) -> bool:
    return any(re.match(TOTAL, cell) for cell in row if cell_kind(cell) == "word")


def _sums_up(row: Row, above: Sequence[Row], columns: Sequence[Cells], index: int, pattern: Pattern) -> bool:
    words = [(i, cell) for i, cell in enumerate(row) if cell_kind(cell) == "word"]
    numbers = [i for i, cell in enumerate(row) if cell_kind(cell) == "number" and i in pattern.kinds]
    if not words:
        is_marked = filled(row) < min(map(filled, above[-5:]), default=0)  # by a label left blank
        enough = len(numbers) >= (2 if is_marked else 3) and index >= (2 if is_marked else 4)
        return enough and all(_is_sum(_values(columns[i]), index) for i in numbers)
    place, label = words[0]
    if (
        not (re.match(TOTAL, label) or re.match(_STATISTIC, label))
        or label in cells_of(columns[place], 0)[:index]
    ):
        return False
    usual_words = min(sum(cell_kind(cell) == "word" for cell in other) for other in pattern.body)
    if place in pattern.kinds or len(words) < usual_words or any(map(_is_total, above[-3:])):
        return True
    return (any(_is_statistic(_values(columns[i]), index) for i in numbers[:20]) and len(words) == 1) or (
        bool(re.fullmatch(rf"(?i)\W*(grand )?({_TOTALS})\W*", label))
        and any(_is_largest(_values(columns[i]), index) for i in numbers[:20])
        and len({cell for _, cell in words}) == 1
    )


def _values(column: Cells) -> np.ndarray:
    values = column.values if isinstance(column, Numbers) else Spellings.of(column).values()
    return np.where(np.abs(values) < 1e290, values, np.nan)


def _is_sum(values: np.ndarray, index: int) -> bool:
    return bool(values[index] and np.isclose(np.nansum(values[:index]), values[index], rtol=1e-4, atol=0))


def _is_statistic(values: np.ndarray, index: int) -> bool:
    above = values[:index][~np.isnan(values[:index])]
    if len(above) < 2 or above.min() == above.max():
        return False
    return bool(np.isclose([above.sum(), above.mean()], values[index], rtol=2e-3, atol=0).any())


def _is_largest(values: np.ndarray, index: int) -> bool:
    return bool(values[index] > np.fmax.reduce(values[:index]))
