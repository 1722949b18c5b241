"""Suggest what each column is for, from its name and its values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from som_core.tables.kinds import Typed
from som_core.tables.names import words
from som_core.tables.profile import Profile
from som_core.tables.table import Role

MOST_FEATURE_LEVELS = 100
EMPTY, CONSTANT = "empty", "the same in every row"

# Each pattern is matched against the whole name, as lower-case words with one space between them.
_ID = re.compile(
    r"(.* )?(id|uuid|guid|identifier)( #| no| number| \d+)?|id .*"
    r"|(cust|customer|client|user|order|item|product|row|record|patient|account|member|sample|emp)id"
)
_SERIAL = re.compile(
    r"(.* )?(number|no|nr|num|key|code|ref|#)|\w+(nummer|nr)|index|idx|row|sku|serial|account"
)
_ADDRESS = re.compile(r"(.* )?(zip|zipcode|postcode|plz|phone|telephone|isbn|ean|ssn|fips|code)")
_GROUPING = re.compile(r"(.* )?(code|type|category|group|region|class|id)")
_NAME = re.compile(r"(.* )?(name|surname|firstname|lastname|username|email)")
_DATE = re.compile(r"(.* )?(date|datum|timestamp)( .*)?|.*ed (at|on)")
_TOTAL = re.compile(r"(row |grand )?(total|totals|sum|summe|gesamt)")
_PADDED = r"0\d+|\+\d{7,}"
COUNT = re.compile(r"(n|num|number|no|count) .+|.+ count|count|.*\b(year|years|age|children|rooms)\b.*")


@dataclass(frozen=True)
class Facts:
    """What is known of a column when its role is chosen."""

    name: str
    named: bool  # False if the reader made the name up
    typed: Typed
    profile: Profile

    def called(self, pattern: re.Pattern[str]) -> bool:
        return self.named and _is_called(self.name, pattern)

    @cached_property
    def padded(self) -> bool:
        """Whole numbers with leading zeros, or telephone numbers with their plus."""
        written = self.typed.written
        return self.profile.whole and written is not None and bool(written.str.fullmatch(_PADDED).any())


def _is_called(name: str, pattern: re.Pattern[str]) -> bool:
    return bool(pattern.fullmatch(" ".join(words(name))))


def may_name_ids(name: str) -> bool:
    return _is_called(name, _ID) or _is_called(name, _SERIAL)


def suggest_role(columns: Sequence[Facts], position: int) -> tuple[Role, str]:
    """The role, and the reason where it is not "feature". The label is chosen later, among the features."""
    column = columns[position]
    if column.name.startswith("som_"):
        return "ignored", "result of an earlier run"
    if not column.profile.present:
        return "ignored", EMPTY
    if column.profile.distinct == 1:
        return ("id", "identifies the rows") if column.called(_ID) else ("ignored", CONSTANT)
    if column.typed.kind == "date":
        return "ignored", "dates or times"
    if column.typed.kind != "number":
        return _text_role(column)
    if _is_date_in_numbers(column):
        return "ignored", "dates or times"
    if column.profile.whole and (role := _whole_number_role(columns, position)):
        return role
    if column.called(_TOTAL) and _adds_up(columns, position):
        return "ignored", "total of the columns before it"
    return "feature", ""


def looks_like_codes(column: Facts) -> bool:
    found = column.profile
    if not found.whole or found.distinct < 2 or found.present < 3 * found.distinct or column.called(COUNT):
        return False
    if column.called(_GROUPING) or column.called(_ADDRESS):
        return found.distinct <= MOST_FEATURE_LEVELS
    return found.low in (0, 1) and 1 < found.high <= min(found.distinct + 2, 15)


def _text_role(column: Facts) -> tuple[Role, str]:
    found = column.profile
    if column.called(_ID) and (found.distinct > 20 or 2 * found.distinct > found.present):
        return "id", "identifies the rows"
    if column.typed.kind == "category":
        if found.distinct > MOST_FEATURE_LEVELS:
            return "ignored", f"too many categories ({found.distinct:,})"
        return ("ignored", "free text") if _mean_words(column) > 12 else ("feature", "")
    mostly_there = 2 * found.present > len(column.typed.values)
    if column.called(_NAME) or (
        mostly_there and found.distinct > 0.8 * found.present and _mean_words(column) < 5
    ):
        return "id", "names the rows"
    return "ignored", "free text"


def _mean_words(column: Facts) -> float:
    cells = column.typed.values.iloc[:: 1 + column.profile.present // 100].dropna()
    return sum(len(str(cell).split()) for cell in cells) / max(len(cells), 1)


def _whole_number_role(columns: Sequence[Facts], position: int) -> tuple[Role, str] | None:
    column, found = columns[position], columns[position].profile
    unique = found.distinct >= 0.95 * found.present
    if column.called(_ID):
        if found.distinct > 20 or 2 * found.distinct > found.present:
            return "id", "identifies the rows"
        return "ignored", "codes, not amounts"
    if unique and (column.called(_SERIAL) or _has_fixed_width(column)):
        return "id", "identifies the rows"
    is_corner = position == 0 and not column.named and columns[-1].named
    if (unique and is_corner) or _counts_rows(column, position):
        return "id", "numbers the rows"
    if found.distinct > 20 and (column.called(_ADDRESS) or (found.high > 2_400 and _has_fixed_width(column))):
        return "ignored", "codes, not amounts"
    return None


def _is_date_in_numbers(column: Facts) -> bool:
    """Named as a date, and like 20240131, seconds since 1970, or a spreadsheet's days from 1954 to 2064."""
    low, high = column.profile.low, column.profile.high
    return (
        column.called(_DATE)
        and not column.called(_ID)
        and (low >= 19_000_101 or 20_000 < low < high < 60_000)
    )


def _has_fixed_width(column: Facts) -> bool:
    """Padded with zeros to one length, or all of one length that no amount has."""
    written = column.typed.written
    if written is None or not written.str.isdigit().where(written.notna(), True).all():
        return False
    lengths = written.str.len()
    return bool(lengths.min() == lengths.max() and (lengths.min() > 15 or written.str.startswith("0").any()))


def _counts_rows(column: Facts, position: int) -> bool:
    """One of each whole number in a range: from 0 or 1, or in the first column and in order."""
    found = column.profile
    if not found.present == found.distinct == found.high - found.low + 1 or column.called(COUNT):
        return False
    in_order = column.typed.values.is_monotonic_increasing
    if found.low in (0, 1):
        return found.present >= (5 if position == 0 and in_order else 30)
    return position == 0 and in_order and found.present >= 10


def _adds_up(columns: Sequence[Facts], position: int) -> bool:
    rest = _first_numbers(columns[position])
    for column in reversed(columns[:position]):
        if column.typed.kind != "number":
            break
        rest = rest - _first_numbers(column)
        if column is not columns[position - 1] and np.allclose(rest, 0, atol=1e-3 * abs(column.profile.high)):
            return True
    return False


def _first_numbers(column: Facts) -> np.ndarray:
    values = column.typed.values.iloc[:1000].to_numpy(np.float64, na_value=np.nan)
    return np.nan_to_num(values, posinf=0, neginf=0)
