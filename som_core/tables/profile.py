"""Count what a column holds."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from som_core.tables.kinds import Typed, is_whole
from som_core.tables.levels import number_text, text_levels
from som_core.tables.table import as_floats

BARS = 16
SAMPLE = 50_000
_CODE = re.compile(r"-1|-9|-?9{2,}(\.9+)?|-?9{2,}[78]|-[1-9]00+|-([1-8])\2{2,}|-32768|-999\.25")


@dataclass(frozen=True)
class Profile:
    present: int  # cells with a usable value
    distinct: int = 0
    histogram: tuple[int, ...] = ()
    merged: int = 0  # spellings that joined another level
    lookalikes: tuple[str, ...] = ()  # two levels that differ only in closing punctuation
    # Of numbers only:
    infinite: int = 0
    mean: float | None = None
    low: float = 0
    high: float = 0
    whole: bool = False
    missing_code: str | None = None


def profile(column: Typed) -> Profile:
    if column.kind == "number":
        return _of_numbers(column.values)
    if column.kind != "category":
        known = column.counts
        return _of_counts(column.values.value_counts(sort=False).to_numpy() if known is None else known)
    levels = text_levels(column.values)
    spellings = column.values.cat.categories if column.values.dtype == "category" else levels.categories
    return replace(
        _of_counts(np.bincount(levels.codes[levels.codes >= 0])),
        merged=len(spellings) - len(levels.categories),
        lookalikes=_lookalikes(levels.categories.tolist()),
    )


def _of_counts(counts: np.ndarray) -> Profile:
    return Profile(int(counts.sum()), len(counts), tuple(np.sort(counts)[::-1][:BARS].tolist()))


def _lookalikes(levels: list[str]) -> tuple[str, ...]:
    known = set(levels)
    return next(((level[:-1], level) for level in levels if level[-1:] in ".,;" and level[:-1] in known), ())


def _of_numbers(column: pd.Series) -> Profile:
    values = as_floats(column)
    return (len(values) > 2 * SAMPLE and _of_many_fractions(values)) or _by_sorting(values, column)


def _of_many_fractions(values: np.ndarray) -> Profile | None:
    """Sorts only a sample, for the histogram and `distinct`. None unless the column is plainly a measure."""
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    if not -1e290 < low < high < 1e290 or any(_CODE.fullmatch(number_text(end)) for end in (low, high)):
        return None
    is_gap = np.isnan(values)
    known = values[~is_gap] if is_gap.any() else values
    sample = np.sort(np.append(known[:: 1 + len(known) // SAMPLE], [low, high]))
    if is_whole(sample):
        return None
    bars = tuple(round(bar * len(known) / len(sample)) for bar in _histogram(sample, BARS))
    return Profile(len(known), _distinct(sample), bars, mean=float(known.mean()), low=low, high=high)


def _distinct(ordered: np.ndarray) -> int:
    return 1 + int(np.count_nonzero(ordered[1:] != ordered[:-1]))


def _by_sorting(numbers: np.ndarray, column: pd.Series) -> Profile:
    ordered = np.sort(numbers)  # NaN sorts last
    start, (stop, gaps_from) = ordered.searchsorted(-np.inf, "right"), ordered.searchsorted([np.inf, np.nan])
    values, infinite = ordered[start:stop], int(start + gaps_from - stop)
    if not len(values):
        return Profile(0, infinite=infinite)
    low, high = float(values[0]), float(values[-1])
    is_long = column.dtype.kind in "iu" and max(-low, high) >= 2**53
    distinct = column.nunique() if is_long else _distinct(values)
    whole = is_whole(values)
    return Profile(
        present=len(values),
        distinct=distinct,
        histogram=_histogram(values, int(min(high - low + 1, BARS)) if whole else BARS),
        infinite=infinite,
        mean=float(values.mean() if max(-low, high) < 1e290 else (values / len(values)).sum()),
        low=low,
        high=high,
        whole=whole,
        missing_code=_missing_code(values, distinct),
    )


def _histogram(ordered: np.ndarray, bars: int) -> tuple[int, ...]:
    if ordered[0] == ordered[-1]:
        return (len(ordered),)
    share = np.arange(1, bars) / bars
    edges = np.sort(ordered[0] * (1 - share) + ordered[-1] * share)
    return tuple(np.diff(ordered.searchsorted(edges), prepend=0, append=len(ordered)).tolist())


def _missing_code(ordered: np.ndarray, distinct: int) -> str | None:
    """The lowest or highest value, if it looks like a code and stands apart from the rest."""
    for code in (float(ordered[0]), float(ordered[-1])):
        text = number_text(code)
        if distinct < 3 or not _CODE.fullmatch(text):
            continue
        rest = ordered[ordered != code]
        low, high, repeats = float(rest[0]), float(rest[-1]), len(ordered) - len(rest) > 1
        far = max(low - code, code - high) > (high - low if code > 0 else (high - low) / 2)
        only_negative = code < 0 <= low and distinct > 10
        if (far or only_negative) and (repeats or "99" in text):
            return text
    return None
