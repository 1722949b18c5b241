"""A column summed up node by node. Any group of nodes is then described without touching the rows again."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from som_core.maps.lanes import kernel
from som_core.tables.table import Kind, Table

_BINS = 20
_HUGE = 1e100  # sums of squares must not overflow
_MOST_LEVELS = 100
_OTHER = "(other)"


@dataclass(frozen=True)
class Summary:
    name: str
    counts: np.ndarray  # (nodes, bins or levels); gaps are not counted

    @property
    def present(self) -> np.ndarray:
        return self.counts.sum(axis=1)


@dataclass(frozen=True)
class NumberSummary(Summary):
    low: float  # the range of the bins; the outer two also hold what lies beyond
    high: float
    sums: np.ndarray  # of value - low, which keeps the squares precise
    squares: np.ndarray

    @property
    def means(self) -> np.ndarray:
        return self.low + ratio(self.sums, self.present)

    @property
    def mean(self) -> float:
        """Of all rows."""
        return self.low + self.sums.sum() / max(self.present.sum(), 1)

    @property
    def spread(self) -> float:
        """The standard deviation of all rows; infinite for a constant, so that dividing by it gives 0."""
        variance = self.squares.sum() / max(self.present.sum(), 1) - (self.mean - self.low) ** 2
        return float(np.sqrt(max(variance, 0))) or np.inf

    @property
    def explained(self) -> float:
        return _explained(self.sums[:, None], self.squares.sum(), self.present)


@dataclass(frozen=True)
class CategorySummary(Summary):
    levels: tuple[str, ...]

    @property
    def shares(self) -> np.ndarray:
        return ratio(self.counts, self.present[:, None])

    @property
    def explained(self) -> float:
        return _explained(self.counts.astype(np.float64), self.counts.sum(), self.present)


AnySummary = NumberSummary | CategorySummary


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """NaN where `bottom` is 0."""
    return top / np.where(bottom > 0, bottom, np.nan)


@kernel
def _tally(
    values: np.ndarray, nodes: np.ndarray, size: int, low: float, width: float, bins: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    counts, sums, squares = np.zeros((size, bins), np.int32), np.zeros(size), np.zeros(size)
    for row in range(len(values)):
        node, value = nodes[row], values[row] - low
        if node >= 0 and value == value:
            value = min(max(value, -_HUGE), _HUGE)
            counts[node, int(min(max(value / width, 0), bins - 1))] += 1
            sums[node] += value
            squares[node] += value * value
    return counts, sums, squares


def summarize(table: Table, name: str, kind: Kind | None, nodes: np.ndarray, size: int) -> AnySummary:
    if kind in ("number", "date"):
        return summarize_numbers(name, table.numbers(name), nodes, size)
    return summarize_categories(name, table.categories(name), nodes, size)


def summarize_numbers(name: str, values: np.ndarray, nodes: np.ndarray, size: int) -> NumberSummary:
    """`nodes` is each row's node, of `size` nodes."""
    values = np.ascontiguousarray(values, np.float64).view()
    values.flags.writeable = False  # one array type, so one compiled kernel
    sample = values[:: 1 + len(values) // 10_000]
    sample = sample[~np.isnan(sample)].clip(-_HUGE, _HUGE)
    low, high = np.quantile(sample, [0.005, 0.995], method="nearest").tolist() if len(sample) else (0.0, 0.0)
    if low == high and len(sample):
        low, high = float(sample.min()), float(sample.max())
    whole = high - low < _BINS and (sample == sample.round()).all()
    bins, width = (int(high - low) + 1, 1.0) if whole else (_BINS, (high - low) / _BINS or 1.0)
    counts, sums, squares = _tally(values, nodes, size, low, width, bins)
    return NumberSummary(name, counts, low, high, sums, squares)


def summarize_categories(name: str, values: pd.Categorical, nodes: np.ndarray, size: int) -> CategorySummary:
    """Unused levels are kept, so that a class has the same colour on a map of only some rows."""
    known = (values.codes >= 0) & (nodes >= 0)
    codes, levels = values.codes[known].astype(np.int64), values.categories
    if len(levels) > _MOST_LEVELS:
        kept = np.sort(np.argsort(-np.bincount(codes, minlength=len(levels)), kind="stable")[:_MOST_LEVELS])
        places = np.full(len(levels), _MOST_LEVELS)
        places[kept] = np.arange(_MOST_LEVELS)
        codes, levels = places[codes], [*levels[kept], _OTHER]
    width = max(len(levels), 1)
    counts = np.bincount(nodes[known].astype(np.int64) * width + codes, minlength=size * width)
    return CategorySummary(name, counts.reshape(size, width).astype(np.int32), tuple(levels) or (_OTHER,))


def _explained(sums: np.ndarray, squares: float, present: np.ndarray) -> float:
    """Adjusted R-squared of predicting a value from its node, so that noise scores 0 however small the nodes."""
    rows, used = present.sum(), present > 0
    total = squares - (sums.sum(axis=0) ** 2).sum() / max(rows, 1)
    if total <= 1e-12 * squares:
        return 0.0
    within = squares - (sums[used] ** 2 / present[used, None]).sum()
    return float(np.clip(1 - within / max(rows - used.sum(), 1) / (total / (rows - 1)), 0, 1))
