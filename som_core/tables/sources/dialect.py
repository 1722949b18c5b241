"""Split lines of text into cells, and find the separator that does it best."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from som_core.errors import TableError
from som_core.tables.numerals import is_number
from som_core.tables.options import SEPARATOR_NAMES

NO_SEPARATOR = "\x1f"  # for a file of one column
PROBED_ROWS, PROBED_CELLS = 30, 30
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)

csv.field_size_limit(2**31 - 1)  # as Arrow has none


@dataclass(frozen=True)
class Dialect:
    separator: str
    spaced: bool = False  # spaces follow the separator, and are no part of the next cell

    def records(self, lines: Sequence[str], strict: bool = False) -> Iterator[tuple[range, list[str]]]:
        """Each row's cells, with the indices of its lines."""
        if self.separator == " ":
            lines = [line.replace("\t", " ").strip(" \r\n") + "\n" for line in lines]
        skip_spaces = self.spaced or self.separator == " "
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=skip_spaces, strict=strict)
        start = 0
        for cells in reader:
            yield range(start, reader.line_num), cells
            start = reader.line_num

    def closes_quotes(self, lines: Sequence[str]) -> bool:
        """A cell may span lines, but a quote that is left open would swallow the rows below it."""
        try:
            list(self.records(lines, strict=True))
        except csv.Error:
            return False
        return True


def open_quote_error(line: int) -> TableError:
    return TableError(f"A quotation mark on line {line:,} is never closed.")


def find_dialect(lines: Sequence[str], separator: str | None) -> Dialect:
    declared = _DECLARED.fullmatch(lines[0])
    if separator := separator or (declared[1] if declared and declared[1].isascii() else None):
        return _dialect(lines, separator)
    lines = [line for line in lines if line.strip() and not line.startswith("# ")] or lines
    scores = {dialect: _score(lines, dialect) for dialect in (_dialect(lines, s) for s in SEPARATOR_NAMES)}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] and not _is_one_column(lines, best) else Dialect(NO_SEPARATOR)


def _dialect(lines: Sequence[str], separator: str) -> Dialect:
    unquoted = re.sub(r'"[^"]*"', '""', "".join(lines[-PROBED_ROWS:]))
    followed, bare = unquoted.count(separator + " "), len(re.findall(rf"{re.escape(separator)}\S", unquoted))
    return Dialect(separator, spaced=separator != " " and followed > 4 * bare)


def _score(lines: Sequence[str], dialect: Dialect) -> float:
    """High for rows of one length whose cells are numbers, or at least hold no other separator."""
    if not any(dialect.separator in line or (dialect.separator == " " and "\t" in line) for line in lines):
        return 0
    rows = [cells for _, cells in dialect.records(lines) if any(cells)]
    lengths = Counter(len(row) for row in rows if len(row) > 1)
    if not lengths or (lengths.total() < 0.3 * len(rows) and len(rows[-1]) == 1):
        return 0
    width, regular = max(lengths.items(), key=lambda item: item[::-1])
    probed = [row for row in rows if len(row) == width][-PROBED_ROWS:]
    cells = [cell for row in probed for cell in row[:PROBED_CELLS] if cell.strip()] or [""]
    numbers = sum(map(is_number, cells)) / len(cells)
    unsplit = sum(bool(re.search(r'[;\t|]|,"|",', cell)) for cell in cells) / len(cells)
    if dialect.separator == " " and not _splits_at_spaces(probed, lines, regular / len(rows)):
        return 0
    header_fits = any(
        len(row) in (width, width - 1) and not any(map(is_number, row)) for row in rows[:5] if row[1:]
    )
    return (regular + lengths.total()) / len(rows) * (1 + numbers) * (1.01 - unsplit) * (1 + header_fits / 4)


def _splits_at_spaces(rows: list[list[str]], lines: Sequence[str], regularity: float) -> bool:
    """Words in a name or a sentence are no columns, and neither are the parts of "1, 2"."""
    if any(cell.endswith((",", ";")) or cell == "|" for cell in rows[-1]) and '"' not in lines[-1]:
        return False
    has_numbers = any(is_number(cell) for cell in rows[-1])
    first_is_split = len(lines[0].split()) > 1
    return has_numbers or '" "' in lines[0] or (regularity == 1 and first_is_split and len(rows[0]) > 2)


def _is_one_column(lines: Sequence[str], dialect: Dialect) -> bool:
    """One name above numbers such as 1,5 or 1 234, or above text in which only some lines have the sign."""
    rows = [cells for _, cells in dialect.records(lines) if any(cells)]
    if len(rows[0]) > 1 or dialect.separator not in ", ":
        return False
    cells = [line for line in lines[1:] if line.strip()]
    return sum(map(is_number, cells)) >= 0.9 * len(cells) or sum(len(row) == 1 for row in rows) > max(
        0.5 * len(rows), 10
    )
