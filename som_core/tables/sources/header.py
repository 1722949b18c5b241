"""The header of a file or sheet: its names, and where the data starts."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from som_core.tables.phrases import quote_row
from som_core.tables.sources.numbered_names import are_years
from som_core.tables.sources.pattern import Pattern, Row, cell_kind, filled, find_pattern, is_comment
from som_core.tables.sources.top_rows import find_names_row, first_data_row
from som_core.wording import count

_NO_HEADER = "No header was found, so the first row is data; set the header row if that is wrong."
_NUMBERS_AS_NAMES = "A first row of numbers was taken as the header; set the header row to 0 if it is data."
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


def find_header(rows: Sequence[Row], header_row: int | None) -> Header:
    """`header_row` is the user's choice, from 1, or 0 for none. Some row must be filled."""
    from_header = rows[header_row - 1 :] if header_row else rows
    pattern = find_pattern(from_header if any(map(filled, from_header)) else rows)
    if header_row:
        return _header_at(header_row - 1, rows, pattern, ())
    index = None if header_row == 0 else find_names_row(rows, pattern)
    if index is None:
        start = first_data_row(rows, pattern)
        return Header(
            None, [], start, pattern, _above(rows[:start]), () if header_row == 0 else (_NO_HEADER,)
        )
    is_doubtful = pattern.is_data(rows[index]) and not are_years(rows[index])
    return _header_at(index, rows, pattern, (_NUMBERS_AS_NAMES,) if is_doubtful else ())


def _header_at(index: int, rows: Sequence[Row], pattern: Pattern, doubts: tuple[str, ...]) -> Header:
    stop = index + 1
    while stop < len(rows) and _extends_header(rows[stop], pattern):
        stop += 1
    below = [f"a further header row ({quote_row(row)})" for row in rows[index + 1 : stop]]
    notes = (*doubts, *(f"Not read as data: {phrase}." for phrase in below))
    return Header(index, _names(rows, index, stop), stop, pattern, (*_above(rows[:index]), *below), notes)


def _above(rows: Sequence[Row]) -> tuple[str, ...]:
    titles = [row for row in rows if filled(row)]
    return (f"{count(len(titles), 'line')} above the table ({quote_row(titles[0])})",) if titles else ()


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
        groups, parts = (
            names.copy(),
            ["" if _RULE.fullmatch(cell) else cell.strip() for cell in rows[index + 1]],
        )
    elif index and len(rows[index - 1]) == len(names) and filled(rows[index - 1]) > 1:
        groups, parts = [cell.strip() for cell in rows[index - 1]], names.copy()
    else:
        return names
    spread: Iterable[str] = accumulate(groups, lambda group, cell: cell or group)  # as merged cells are saved
    repeats = Counter(names)
    for position, (own, group, part) in enumerate(zip(groups, spread, parts, strict=True)):
        if part and (not names[position] or repeats[names[position]] > 1):
            names[position] = f"{group} {part}".strip()
        elif position and not names[position]:
            names[position] = own
    return names
