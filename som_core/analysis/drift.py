"""How new rows differ from those that a map was trained on."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from som_core.arrays import Array
from som_core.maps.sampling import sample_of
from som_core.tables.encoding import Coding, Encoder
from som_core.tables.subset import take_rows
from som_core.tables.table import Table
from som_core.wording import contrast, percent

_SAMPLE = 50_000
_FALSE_ALARMS = 0.001  # the chance, over all columns together
_LEAST_SHIFT = 0.02  # a mean that moves by 0.15 standard deviations gives about this


@dataclass(frozen=True)
class Spread:
    """One column's distribution."""

    cuts: Array  # between the ranges of a number; empty for a category
    counts: Array  # of each range or level, then of unknown levels, and last of gaps
    mean: float | None  # in the column's own units


@dataclass(frozen=True)
class Baseline:
    """The training rows in outline, kept in the model file."""

    hits: Array
    spreads: tuple[Spread, ...]


@dataclass(frozen=True)
class Shift:
    name: str
    size: float  # the population stability index, less what chance alone gives
    beyond_chance: bool
    words: str = ""

    @property
    def alarming(self) -> bool:
        return self.beyond_chance and self.size >= _LEAST_SHIFT


def baseline_of(table: Table, encoder: Encoder, hits: np.ndarray) -> Baseline:
    sample = _sampled(table)
    return Baseline(hits, tuple(_spread(sample, coding, None) for coding in encoder.codings))


def column_shifts(baseline: Baseline, table: Table, encoder: Encoder) -> list[Shift]:
    """The largest first."""
    sample, shifts = _sampled(table), []
    for coding, old in zip(encoder.codings, baseline.spreads, strict=True):
        new = _spread(sample, coding, old.cuts)
        shifts.append(
            shift_of(coding.name, old.counts, new.counts, len(encoder.codings), _words(coding, old, new))
        )
    return sorted(shifts, key=lambda shift: (not shift.alarming, -shift.size))


def shift_of(name: str, old: np.ndarray, new: np.ndarray, tests: int = 1, words: str = "") -> Shift:
    """Compares two sets of counts by a chi-squared test, with the bins that are too thin for it pooled."""
    counts = np.array([old, new], float)
    thin = counts.sum(axis=0) * counts.sum(axis=1).min() / counts.sum() < 2
    counts = np.column_stack([counts[:, ~thin], counts[:, thin].sum(axis=1)])
    counts = counts[:, counts.any(axis=0)]
    sizes, freedom = counts.sum(axis=1, keepdims=True), counts.shape[1] - 1
    if not freedom or not sizes.all():
        return Shift(name, 0.0, False, words)
    # Half a row more in each expected count keeps one stray row in the pooled bin from being an alarm.
    expected = sizes * counts.sum(axis=0) / sizes.sum()
    chance = chdtrc(freedom, ((counts - expected) ** 2 / (expected + 0.5)).sum())
    before, after = (counts + 0.5) / (sizes + 0.5 * counts.shape[1])
    size = ((after - before) * np.log(after / before)).sum() - freedom * (1 / sizes).sum()
    return Shift(name, max(float(size), 0.0), bool(chance < _FALSE_ALARMS / tests), words)


def _sampled(table: Table) -> Table:
    return take_rows(table, sample_of(len(table.frame), _SAMPLE))


def _spread(table: Table, coding: Coding, cuts: np.ndarray | None) -> Spread:
    if coding.kind == "category":
        return Spread(
            np.zeros(0),
            np.bincount(coding.read(table) % (coding.width + 2), minlength=coding.width + 2),
            None,
        )
    values = np.sort(table.numbers(coding.name))
    present = values[: np.searchsorted(values, np.nan)].clip(-1e300, 1e300)
    if cuts is None:
        cuts = np.unique(present[len(present) * np.arange(1, 10) // 10]) if len(present) else present
    counts = np.diff(np.searchsorted(present, cuts, "right"), prepend=0, append=len(present))
    mean = float((present / len(present)).sum()) if len(present) else None
    return Spread(cuts, np.append(counts, [0, len(values) - len(present)]), mean)


def _words(coding: Coding, old: Spread, new: Spread) -> str:
    before, after = old.counts / old.counts.sum(), new.counts / new.counts.sum()
    most = int((after - before).argmax())
    shares = f"{percent(after[most])} against {percent(before[most])}"
    if abs(after[-1] - before[-1]) >= np.abs(after - before).max() > 0:
        return f"missing in {percent(after[-1])} against {percent(before[-1])}"
    if coding.kind == "category":
        return f"“{coding.levels[most]}” in {shares}" if most < coding.width else f"other values in {shares}"
    return (
        "no values"
        if old.mean is None or new.mean is None
        else "mean {} against {}".format(*contrast(new.mean, old.mean))
    )
