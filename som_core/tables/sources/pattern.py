"""What the data rows at the top of a file have in common, to tell them from titles and headers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from som_core.tables import gaps
from som_core.tables.dates import is_date
from som_core.tables.numerals import is_number

Row = Sequence[str]
PROBED_ROWS = 24


@dataclass(frozen=True)
class Pattern:
    body: list[Row]  # some rows that are most likely data
    width: int  # their usual number of cells
    typical: int  # and of filled cells
    kinds: dict[int, str]  # "number" or "date", for the columns that hold such

    def fits(self, row: Row) -> int:
        """How many of the row's cells are the number or date that their column expects."""
        return sum(cell_kind(cell) == self.kinds[i] for i, cell in enumerate(row) if i in self.kinds)

    def misfits(self, row: Row) -> int:
        """How many hold something else, gaps apart."""
        return sum(
            cell_kind(cell) not in ("gap", self.kinds[i]) for i, cell in enumerate(row) if i in self.kinds
        )

    def is_data(self, row: Row) -> bool:
        if 2 * filled(row) <= self.typical:
            return False
        fits = self.fits(row)  # where three quarters do, the misfits need no counting
        return fits > 0 and (4 * fits >= 3 * len(self.kinds) or fits >= 3 * self.misfits(row))

    def recurring(self, row: Row) -> int:
        """How many of the row's words occur in the same column of other rows."""
        others = [other for other in self.body if other is not row and list(other) != list(row)]
        return sum(
            any(other[i : i + 1] == row[i : i + 1] for other in others)
            for i, cell in enumerate(row)
            if cell_kind(cell) == "word"
        )


def find_pattern(rows: Sequence[Row]) -> Pattern:
    rows = [row for row in rows if filled(row) and not is_comment(row)] or [
        row for row in rows if filled(row)
    ]
    typical = sorted(map(filled, rows))[3 * len(rows) // 4]
    rich = [row for row in rows if 2 * filled(row) > typical]
    body = (rich[1:] or rich)[:: -1 - len(rich) // PROBED_ROWS]
    width = Counter(map(len, body)).most_common(1)[0][0]
    kinds = {}
    for index in range(width):
        found = Counter(cell_kind(row[index]) for row in body if index < len(row))
        kind = max(("number", "date"), key=found.__getitem__)
        if found[kind] >= max(found["word"], 1):
            kinds[index] = kind
    return Pattern(body, width, typical, kinds)


def cell_kind(cell: str) -> str:
    if cell.strip() in gaps.AMONG_NUMBERS:
        return "gap"
    return "number" if is_number(cell) else "date" if is_date(cell) else "word"


def filled(row: Row) -> int:
    return sum(map(bool, map(str.strip, row)))


def is_comment(row: Row) -> bool:
    return bool(row) and row[0].startswith(("# ", "##", "//"))
