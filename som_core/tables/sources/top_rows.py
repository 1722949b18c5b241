"""Find the row of column names among titles, comments and data."""

from collections.abc import Sequence

from som_core.tables.sources.numbered_names import are_numbered_names
from som_core.tables.sources.pattern import Pattern, Row, filled, is_comment

MOST_DETAIL_ROWS = 40


def find_names_row(rows: Sequence[Row], pattern: Pattern) -> int | None:
    """The best row of words above the first row of data, or that row if its numbers are names."""
    if not pattern.kinds:
        return _above_text(rows, pattern)
    rest = range(_after_details(rows, pattern), len(rows))
    data = next((i for i in rest if pattern.is_data(rows[i]) and not is_comment(rows[i])), len(rows))
    candidates = [i for i in range(rest.start, data) if _may_be_names(rows[i], pattern)]
    best = max(candidates, key=lambda i: _rank(rows[i]), default=None)
    if data == len(rows) or (best is not None and _names_all(rows[best], rows[data])):
        return best
    return data if are_numbered_names(rows[data:], pattern) else best


def first_data_row(rows: Sequence[Row], pattern: Pattern) -> int:
    """For a table without a header."""
    return next((index for index, row in enumerate(rows) if not _is_title(row, pattern)), 0)


def _is_title(row: Row, pattern: Pattern) -> bool:
    if not filled(row) or is_comment(row):
        return True
    is_sparse = 2 * filled(row) <= pattern.typical and not pattern.fits(row)
    return is_sparse and (filled(row) == 1 or len(row) < pattern.width)


def _after_details(rows: Sequence[Row], pattern: Pattern) -> int:
    """Details such as "Rows,150" can pass for data. They end at a clear header, set apart or wider."""
    start = widest = widest_data = 0
    for index, row in enumerate(rows[:-1][:MOST_DETAIL_ROWS]):
        if is_comment(row) or not filled(row):
            continue
        set_apart = index > 0 and not filled(rows[index - 1]) and filled(row) >= widest
        ends_details = 0 < widest_data <= 2 and (filled(row) > widest or (set_apart and widest <= 2))
        if (ends_details or (set_apart and not widest_data)) and _is_clear_header(row, pattern):
            start = start if row in rows[:index] else index
        widest = max(widest, filled(row))
        widest_data = max(widest_data, filled(row) if pattern.is_data(row) else 0)
    return start


def _is_clear_header(row: Row, pattern: Pattern) -> bool:
    all_words = pattern.misfits(row) == len(pattern.kinds)
    return all_words and _distinct(row) == filled(row) and not pattern.recurring(row)


def _may_be_names(row: Row, pattern: Pattern) -> bool:
    if not pattern.misfits(row) or (is_comment(row) and len(row) != pattern.width):
        return False
    names = filled(row) + (pattern.width == 2 and not row[0].strip())  # a blank corner counts
    is_all_words = pattern.misfits(row) == len(row) > 1  # unquoted decimal commas double the cells below
    return 2 * names + is_all_words > pattern.typical


def _names_all(row: Row, below: Row) -> bool:
    """As against a comment, or the names of groups of columns."""
    return not is_comment(row) and filled(row) >= filled(below) and 2 * _distinct(row) > filled(below)


def _rank(row: Row) -> tuple[bool, int, int]:
    """Titles are short; group names and units have gaps or repeats."""
    return not is_comment(row), _distinct(row), filled(row)


def _distinct(row: Row) -> int:
    return len(set(map(str.strip, row)) - {""})


def _above_text(rows: Sequence[Row], pattern: Pattern) -> int | None:
    """With no numbers to go by: the first full row, unless the rows below repeat its words."""
    full = (i for i, row in enumerate(rows) if filled(row) and filled(row) + (not row[0]) >= pattern.typical)
    index = next((i for i in full if not is_comment(rows[i])), None)
    return None if index is None or 2 * pattern.recurring(rows[index]) > filled(rows[index]) else index
