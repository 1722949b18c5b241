"""Find the column names and the first data row among the top rows of a file or sheet."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
import pyarrow as pa

from som_core.tables.phrases import count, quote_row
from som_core.tables.sources.pattern import Pattern, Row, cell_kind, filled, find_pattern, is_comment
from som_core.tables.spellings import Spellings

MOST_TITLE_ROWS = 40
_IN_BRACKETS = re.compile(r"\s*[(\[].*[)\]]\s*")
_RULE = re.compile(r"\s*(:?[-=]+:?)?\s*")  # a cell of a line under the names, or of units that do not apply


@dataclass(frozen=True)
class Header:
    index: int | None  # the row of names
    names: list[str]
    data_from: int  # the first row that may be data
    pattern: Pattern
    set_aside: tuple[str, ...]
    notes: tuple[str, ...]


def find_header(rows: Sequence[Row], chosen: int | None) -> Header:
    """`chosen` is the user's index of the header, or -1 for none. Some row must be filled."""
    pattern = find_pattern(rows[max(chosen or 0, 0) :] if any(map(filled, rows[chosen:])) else rows)
    index = _names_row(rows, pattern) if chosen is None else chosen if chosen >= 0 else None
    if index is None:
        start = _first_without_header(rows, pattern)
        note = "No header was found, so the first row is data; set the header row if that is wrong."
        return Header(None, [], start, pattern, _above(rows[:start]), (note,) if chosen is None else ())
    stop = index + 1
    while stop < len(rows) and _extends_header(rows[stop], pattern):
        stop += 1
    below = [f"a further header row ({quote_row(row)})" for row in rows[index + 1 : stop]]
    notes = [f"Not read as data: {phrase}." for phrase in below]
    if chosen is None and pattern.is_data(rows[index]) and not _are_years(_numbers(rows[index])):
        notes.append(
            f"The numbers {quote_row(rows[index])} were taken as names; if they are data, set the header row to 0."
        )
    return Header(
        index, _names(rows, index, stop), stop, pattern, (*_above(rows[:index]), *below), tuple(notes)
    )


def _above(rows: Sequence[Row]) -> tuple[str, ...]:
    titles = [row for row in rows if filled(row)]
    return (f"{count(len(titles), 'line')} above the table ({quote_row(titles[0])})",) if titles else ()


def _names_row(rows: Sequence[Row], pattern: Pattern) -> int | None:
    if not pattern.kinds:
        return _names_row_above_text(rows, pattern)
    start = _after_preamble(rows, pattern)
    data = next(
        (i for i in range(start, len(rows)) if pattern.is_data(rows[i]) and not is_comment(rows[i])),
        len(rows),
    )
    candidates = [i for i in range(start, data) if _may_be_names(rows[i], pattern)]
    best = max(candidates, key=lambda i: _rank(rows[i], pattern), default=None)
    is_complete = (
        best is not None and 2 * len(set(rows[best]) - {""}) > pattern.typical and not is_comment(rows[best])
    )
    if data < len(rows) and _are_numbered_names(rows[data:], pattern):
        is_group_row = best is not None and filled(rows[best]) < filled(rows[data])
        return data if not is_complete or is_group_row else best
    return best


def _after_preamble(rows: Sequence[Row], pattern: Pattern) -> int:
    """Details such as "Rows: 150" can pass for data. They end at a clear header, set apart or wider."""
    start = widest = 0
    for index, row in enumerate(rows[: min(MOST_TITLE_ROWS, len(rows) - 1)]):
        stands_out = index and (filled(row) > widest or not filled(rows[index - 1])) and filled(row) >= widest
        is_new = len(set(row) - {""}) == filled(row) and row not in rows[:index] and not is_comment(row)
        if (
            stands_out
            and is_new
            and pattern.misfits(row) == len(pattern.kinds)
            and not pattern.recurring(row)
        ):
            data_before = sum(map(pattern.is_data, rows[:index]))
            is_wider = filled(row) > widest and not any(
                filled(r) > 2 for r in rows[:index] if pattern.is_data(r)
            )
            if (data_before and (is_wider or widest <= 2)) or (
                not data_before and not filled(rows[index - 1])
            ):
                start = index
        widest = max(widest, 0 if is_comment(row) else filled(row))
    return start


def _may_be_names(row: Row, pattern: Pattern) -> bool:
    if is_comment(row) and len(row) != pattern.width:
        return False
    names = filled(row) + (bool(row) and not row[0].strip() and pattern.width == 2)
    wide_enough = 2 * names > pattern.typical or (
        2 * names == pattern.typical and pattern.misfits(row) == len(row) > 1
    )
    return wide_enough and pattern.misfits(row) > 0


def _rank(row: Row, pattern: Pattern) -> tuple[bool, int, int]:
    """Titles are short; group names and units have gaps or repeats."""
    return not is_comment(row), len(set(map(str.strip, row)) - {""}), filled(row)


def _names_row_above_text(rows: Sequence[Row], pattern: Pattern) -> int | None:
    full = (i for i, row in enumerate(rows) if filled(row) and filled(row) + (not row[0]) >= pattern.typical)
    index = next((i for i in full if not is_comment(rows[i])), None)
    return None if index is None or 2 * pattern.recurring(rows[index]) > filled(rows[index]) else index


def _first_without_header(rows: Sequence[Row], pattern: Pattern) -> int:
    def is_title(row: Row) -> bool:
        is_short = 2 * filled(row) <= pattern.typical
        return (
            not filled(row)
            or is_comment(row)
            or (is_short and not pattern.fits(row) and (filled(row) == 1 or len(row) < pattern.width))
        )

    return next((index for index, row in enumerate(rows) if not is_title(row)), 0)


def _numbers(row: Row) -> np.ndarray:
    return Spellings(pa.array([cell for cell in row if cell_kind(cell) == "number"], pa.string())).values()


def _are_years(values: np.ndarray) -> bool:
    steps = np.diff(values)
    in_order = (steps > 0).all() or (steps < 0).all()
    return bool(len(values) and in_order and np.isin(values, np.arange(1800, 2101)).all())


def _are_numbered_names(rows: Sequence[Row], pattern: Pattern) -> bool:
    """Years, positions or wavelengths in the first row, and nothing like them in the rows below."""
    first, *below = [_numbers(row) for row in rows[:6] if filled(row)]
    if not below or not np.isfinite(first).all():
        return len(first) > 2 and _are_years(first)
    if _are_years(first):
        return not any(len(row) and (np.abs(row - first.mean()) < 200).all() for row in below)
    if len(first) < 2 or not _rises(first):
        return False
    are_positions = first[0] in (0, 1) and (np.diff(first) == 1).all()
    if are_positions and all((np.floor(row) < row).any() for row in below):
        return True
    has_corner = pattern.misfits(rows[0]) > 0 or not rows[0][0].strip()
    is_even = len(first) > 3 and len(set(np.diff(first))) == 1
    stands_out = 2 * sum(map(_rises, below)) < len(below)
    return bool(stands_out and (is_even or len(first) > 7 or (are_positions and has_corner)))


def _rises(values: np.ndarray) -> bool:
    return all(a < b for a, b in pairwise(values))


def _extends_header(row: Row, pattern: Pattern) -> bool:
    """Units or descriptions: words where numbers belong, and nothing that the data repeats."""
    if filled(row) > 1 and all(map(_RULE.fullmatch, row)):
        return not any("-" in other for other in pattern.body if other is not row)  # or dashes mark gaps
    misfits = [cell for i, cell in enumerate(row) if i in pattern.kinds and cell_kind(cell) == "word"]
    if not misfits or pattern.fits(row) or pattern.width < 2:
        return False
    worded = {cell for cell in misfits if _IN_BRACKETS.fullmatch(cell) or len(cell.split()) > 2}
    if pattern.recurring(row):
        return len(worded) > 1
    others = [cell for i, cell in enumerate(row) if i not in pattern.kinds and cell_kind(cell) != "gap"]
    return bool(worded) or not others or (len(misfits) > 1 and 2 * len(misfits) >= len(pattern.kinds))


def _names(rows: Sequence[Row], index: int, stop: int) -> list[str]:
    """A second header row supplies the names that the first lacks, and tells its repeats apart."""
    names = [name.strip() for name in rows[index]]
    if is_comment(names) and not names[0].startswith("# of"):
        names[0] = names[0].lstrip("#/ ")
    if stop > index + 1 and len(rows[index + 1]) == len(names):
        groups, parts = names, ["" if _RULE.fullmatch(cell) else cell.strip() for cell in rows[index + 1]]
    elif index and len(rows[index - 1]) == len(names) and filled(rows[index - 1]) > 1:
        groups, parts = [cell.strip() for cell in rows[index - 1]], names
    else:
        return names
    spread: Iterable[str] = accumulate(groups, lambda group, cell: cell or group)  # as merged cells are saved
    repeats = Counter(names)
    return [
        f"{group} {part}".strip()
        if part and (not name or repeats[name] > 1)
        else name or (own if position else "")
        for position, (name, own, group, part) in enumerate(zip(names, groups, spread, parts, strict=True))
    ]
