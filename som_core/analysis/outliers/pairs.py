"""Levels of categories, and which of them seldom go together. Values are in a `Ruler`'s units.

A level is judged by what it occurs with, not by its size. Numbers take part as ranges of equal count.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from som_core.arrays import Array
from som_core.maps.lanes import kernel
from som_core.tables.encoding import Encoder

_RANGES = 8
_MOST_PAIRED = 800  # levels and ranges; columns past that many are not paired


@kernel
def _codes(
    values: np.ndarray, features: np.ndarray, firsts: np.ndarray, lows: np.ndarray, highs: np.ndarray
) -> np.ndarray:
    out = np.full((len(values), len(firsts) - 1), -1, np.int32)
    for row in range(len(values)):
        for column in range(len(firsts) - 1):
            found = -1
            for code in range(firsts[column], firsts[column + 1]):
                value = values[row, features[code]]
                found = code if (lows[code] <= value) & (value < highs[code]) else found
            out[row, column] = found
    return out


@kernel
def _clashes(codes: np.ndarray, pairs: np.ndarray, surprise: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    worst, blame = np.zeros(len(codes)), np.zeros(codes.shape)
    for row in range(len(codes)):
        for pair in range(len(pairs)):
            a, b = pairs[pair, 0], pairs[pair, 1]
            value = surprise[codes[row, a], codes[row, b]]
            worst[row] = max(worst[row], value)
            blame[row, a] += value * value
            blame[row, b] += value * value
    return worst, blame


@dataclass(frozen=True)
class Levels:
    """Each level and range has a code, and holds the rows with `low <= values[feature] < high`."""

    firsts: Array  # the first code of each column, and then the number of codes
    features: Array
    lows: Array
    highs: Array

    def codes(self, values: np.ndarray) -> np.ndarray:
        """(rows, columns); -1 for a gap or an unknown level."""
        return _codes(values, self.features, self.firsts, self.lows, self.highs)


@dataclass(frozen=True)
class Pairs:
    levels: Levels
    categories: Array  # the columns that have levels
    shares: Array  # for each code, of its column's rows; a last 0 serves code -1
    means: Array  # for each code, of its feature
    counts: Array  # for two paired codes, the rows that hold both
    surprise: Array  # for two paired codes; a last row and column of 0 serve code -1
    clashing: Array  # (pairs, 2): the columns between which there is any surprise

    def fits(self, features: int) -> bool:
        """Whether every index that the kernels take from it is in range."""
        levels, firsts = self.levels, self.levels.firsts
        return bool(
            len(levels.features) == len(levels.lows) == len(levels.highs)
            and np.isin(firsts, np.arange(len(levels.lows) + 1)).all()
            and np.isin(levels.features, np.arange(features)).all()
            and np.isin(self.clashing, np.arange(len(firsts) - 1)).all()
            and self.clashing.shape[1:] == (2,)
            and min(self.surprise.shape) > firsts[: self.clashing.max(initial=-1) + 2].max()
        )

    def rarest(self, codes: np.ndarray) -> np.ndarray:
        """For each row, the category in which its level has the smallest share."""
        return self.categories[self.shares[codes[:, self.categories]].argmin(axis=1)]

    def clashes(self, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's greatest surprise, and (rows, columns) the sum of each column's squared surprises."""
        return _clashes(codes, self.clashing, self.surprise)

    def guesses(self, codes: np.ndarray, column: int, width: int) -> np.ndarray:
        """(rows, width): the column's mean among the rows that share the code it clashes with most."""
        others = codes[:, np.unique(self.clashing)]
        worst = self.surprise[codes[:, [column]], others].argmax(axis=1)
        own = slice(*self.levels.firsts[column : column + 2])
        counts = self.counts[others[np.arange(len(codes)), worst], own].astype(np.float64)
        parts = counts * self.means[own] / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        return parts.reshape(len(codes), width, -1).sum(axis=2)


def fit_pairs(values: np.ndarray, is_level: np.ndarray, encoder: Encoder) -> Pairs:
    levels = _fit_levels(values, is_level, encoder)
    firsts, codes = levels.firsts, levels.codes(values)
    owners = np.repeat(np.arange(len(firsts) - 1), np.diff(firsts))
    held = codes[codes >= 0]
    sizes = np.bincount(held, minlength=len(owners))
    sums = np.bincount(held, values[np.nonzero(codes >= 0)[0], levels.features[held]], len(owners))
    paired = np.searchsorted(firsts, _MOST_PAIRED, "right") - 1
    marks = np.zeros((len(values), firsts[paired] + 1), np.float32)
    np.put_along_axis(marks, codes[:, :paired], 1, axis=1)
    counts = (marks.T @ marks)[:-1, :-1].astype(np.float64)
    surprise = _surprise(counts, owners[: len(counts)], is_level[levels.features[: len(counts)]])
    most = np.maximum.reduceat(np.maximum.reduceat(surprise, firsts[:paired]), firsts[:paired], axis=1)
    return Pairs(
        levels=levels,
        categories=np.flatnonzero(is_level[levels.features[firsts[:-1]]]),
        shares=np.append(sizes / np.maximum(np.bincount(owners, sizes), 1)[owners], 0),
        means=sums / np.maximum(sizes, 1),
        counts=counts.astype(np.min_scalar_type(len(values))),
        surprise=np.pad(surprise, (0, 1)).astype(np.float32),
        clashing=np.ascontiguousarray(np.argwhere(np.triu(most))),
    )


def _surprise(counts: np.ndarray, owners: np.ndarray, is_level: np.ndarray) -> np.ndarray:
    """log(chance / (2 count)) where positive, between a level and a code of another column."""
    same = owners[:, None] == owners
    margins = counts @ same  # only rows that have both columns count
    chance = margins * margins.T / np.maximum(same @ margins, 1)
    # A range is pooled with the next on each side, or the tail of every group would clash at some cut.
    steps = np.abs(np.arange(len(owners))[:, None] - np.arange(len(owners)))
    pool = np.eye(len(owners)) + 0.5 * (same & (steps == 1) & ~is_level)
    ratio = (pool @ chance @ pool + 1) / (pool @ counts @ pool + 1)
    return np.log(np.maximum(ratio / 2, 1)) * (~same & (is_level[:, None] | is_level))


def _fit_levels(values: np.ndarray, is_level: np.ndarray, encoder: Encoder) -> Levels:
    columns = []
    for coding, span in zip(encoder.codings, encoder.spans, strict=True):
        if coding.kind == "category":
            columns.append([(feature, 0.5, np.inf) for feature in range(span.start, span.stop)])
        elif is_level[span.start]:
            columns.append([(span.start, level - 0.01, level + 0.01) for level in (0, 1)])
        else:
            present = np.sort(values[~np.isnan(values[:, span.start]), span.start])
            cuts = (
                np.unique(present[len(present) * np.arange(1, _RANGES) // _RANGES])
                if len(present)
                else present
            )
            columns.append([(span.start, low, high) for low, high in pairwise([-np.inf, *cuts, np.inf])])
    features, lows, highs = np.concatenate(columns).T.copy()
    firsts = np.cumsum([0, *map(len, columns)])
    return Levels(firsts, features.astype(np.int64), lows.astype(np.float32), highs.astype(np.float32))
