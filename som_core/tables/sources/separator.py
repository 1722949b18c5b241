"""Find the separator that makes the most regular table of a file's top lines."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from som_core.tables.numerals import is_number
from som_core.tables.options import SEPARATOR_NAMES
from som_core.tables.sources.dialect import NO_SEPARATOR, Dialect
from som_core.tables.sources.pattern import is_comment

PROBED_ROWS, PROBED_CELLS = 30, 30
_DECLARED = re.compile(r'"?sep=([\t -!#-~])"?[,;\t]*\s*', re.IGNORECASE)
_UNSPLIT = re.compile(r'[;\t|]|,"|",')


@dataclass(frozen=True)
class _Trial:
    """The table that one separator gives."""

    dialect: Dialect
    rows: list[list[str]]
    width: int  # the commonest number of cells, among rows that it splits at all
    regularity: float  # the share of rows that are that wide
    start: int  # the first such row, or a header one short of it


def find_dialect(lines: Sequence[str], separator: str | None) -> Dialect:
    declared = _DECLARED.fullmatch(lines[0])
    if separator := separator or (declared[1] if declared else None):
        return _dialect(lines, separator)
    lines = [line for line in lines if line.strip() and not is_comment([line])] or lines
    trials = {sign: trial for sign in SEPARATOR_NAMES if (trial := _try(lines, sign))}
    if " " in trials and not _spaces_separate(trials[" "], trials.get("\t"), lines):
        del trials[" "]
    start = min((trial.start for trial in trials.values()), default=0)
    # The right separator splits the header too, so no other one starts sooner.
    best = max(trials.values(), key=lambda t: _score(t) * (1.5 if t.start == start else 1), default=None)
    return Dialect(NO_SEPARATOR) if best is None or _is_one_column(best) else best.dialect


def _dialect(lines: Sequence[str], separator: str) -> Dialect:
    unquoted = re.sub(r'"[^"]*"', '""', "".join(lines[-PROBED_ROWS:]))
    followed, bare = unquoted.count(separator + " "), len(re.findall(rf"{re.escape(separator)}\S", unquoted))
    return Dialect(separator, spaced=separator != " " and followed > 4 * bare)


def _try(lines: Sequence[str], separator: str) -> _Trial | None:
    if not any(separator in line or (separator == " " and "\t" in line) for line in lines):
        return None
    dialect = _dialect(lines, separator)
    rows = [cells for _, cells in dialect.records(lines) if any(cells)]
    lengths = Counter(len(row) for row in rows if len(row) > 1)
    if not lengths or (lengths.total() < 0.3 * len(rows) and len(rows[-1]) == 1):
        return None
    width = max(lengths, key=lambda length: (lengths[length], length))
    start = next(index for index, row in enumerate(rows) if max(width - 1, 2) <= len(row) <= width)
    return _Trial(dialect, rows, width, lengths[width] / len(rows), start)


def _score(trial: _Trial) -> float:
    """High for rows of one length whose cells are numbers, or at least hold no other separator."""
    probed = [row for row in trial.rows if len(row) == trial.width][-PROBED_ROWS:]
    cells = [cell for row in probed for cell in row[:PROBED_CELLS] if cell.strip()] or [""]
    numbers = sum(map(is_number, cells)) / len(cells)
    unsplit = sum(bool(_UNSPLIT.search(cell)) for cell in cells) / len(cells)
    split_rows = sum(len(row) > 1 for row in trial.rows) / len(trial.rows)
    return (trial.regularity + split_rows) * (1 + numbers) * (1.01 - unsplit**2)


def _spaces_separate(trial: _Trial, by_tabs: _Trial | None, lines: Sequence[str]) -> bool:
    """The words of a name or a sentence are no columns, and neither are the parts of "1, 2"."""
    if by_tabs and by_tabs.regularity >= trial.regularity:
        return False
    regular = [row for row in trial.rows if len(row) == trial.width][-PROBED_ROWS:]
    if all(any(cell.endswith((",", ";", "|")) for cell in row) for row in regular):
        return False
    if any(is_number(cell) for row in regular for cell in row) or any('" "' in line for line in lines[:5]):
        return True
    return trial.regularity == 1 and trial.width > 2


def _is_one_column(trial: _Trial) -> bool:
    """One name above numbers such as 1,5 or 1 234, or above text that holds the sign only now and then."""
    (first, *rows), sign = trial.rows, trial.dialect.separator
    if len(first) > 1 or sign not in ", ":
        return False
    split = [sign.join(row) for row in rows if len(row) > 1]
    return all(map(is_number, split)) or len(rows) - len(split) > max(len(split), 10)
