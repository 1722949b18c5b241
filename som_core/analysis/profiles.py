"""How the rows on some nodes differ from the rest, in figures and in words."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from som_core.analysis.summaries import AnySummary, CategorySummary, NumberSummary
from som_core.wording import brief, contrast, count, percent

_SLIGHT, _CLEAR, _FAR = 0.2, 0.5, 1.2  # effect sizes
_LACK = 0.6  # what a group lacks says less than what it has


@dataclass(frozen=True)
class Difference:
    summary: AnySummary
    effect: float  # Cohen's d for a number, Cohen's h for a level's share
    inside: float  # the mean, or the level's share
    outside: float
    level: str | None
    inside_counts: np.ndarray  # for each bin or level
    outside_counts: np.ndarray

    @property
    def name(self) -> str:
        return self.summary.name

    @property
    def values(self) -> tuple[str, str]:
        if self.level is None:
            return contrast(self.inside, self.outside)
        return percent(self.inside), percent(self.outside)

    @property
    def clause(self) -> str:
        inside, outside = self.values
        if self.level is not None:
            return f"{self.name} is “{self.level}” for {inside} against {outside}"
        degree = "far " if abs(self.effect) >= _FAR else "" if abs(self.effect) >= _CLEAR else "a little "
        return (
            f"{self.name} is {degree}{'higher' if self.effect > 0 else 'lower'}, {inside} against {outside}"
        )


@dataclass(frozen=True)
class Profile:
    rows: int
    share: float
    differences: list[Difference]  # the largest effect first

    @property
    def size(self) -> str:
        return f"{count(self.rows, 'row')}, {percent(self.share)}."

    def telling(self, least: float) -> list[Difference]:
        """The three differences most worth saying. Columns that say exactly the same count once."""
        strong = [found for found in self.differences if abs(found.effect) >= least]
        strong.sort(key=lambda found: -abs(found.effect) * (_LACK if found.level and found.effect < 0 else 1))
        distinct: dict[tuple, Difference] = {}
        for found in strong:
            distinct.setdefault((found.level is None and found.name, found.inside, found.outside), found)
        return list(distinct.values())[:3]

    @property
    def description(self) -> str:
        if not self.rows or self.share == 1:
            return "That is the whole table." if self.rows else "No row lies here."
        clauses = [found.clause for found in self.telling(_SLIGHT)]
        return "; ".join(clauses) + "." if clauses else "They are much like the rest."


def profile_of(chosen: np.ndarray, hits: np.ndarray, summaries: Iterable[AnySummary]) -> Profile:
    """`chosen` has one boolean for each node."""
    found = []
    for summary in summaries:
        inside, outside = summary.counts[chosen].sum(axis=0), summary.counts[~chosen].sum(axis=0)
        if inside.any() and outside.any():
            if isinstance(summary, NumberSummary):
                found.append(_of_numbers(summary, chosen, inside, outside))
            else:
                found.append(_of_levels(summary, inside, outside))
    rows = int(hits[chosen].sum())
    return Profile(rows, rows / hits.sum(), sorted(found, key=lambda difference: -abs(difference.effect)))


def _of_numbers(
    summary: NumberSummary, chosen: np.ndarray, inside: np.ndarray, outside: np.ndarray
) -> Difference:
    sizes = np.array([inside.sum(), outside.sum()])
    means = np.array([summary.sums[chosen].sum(), summary.sums[~chosen].sum()]) / sizes
    gap = means[0] - means[1]
    within = (summary.squares.sum() - sizes @ means**2) / max(sizes.sum() - 2, 1)
    # A column that splits the rows perfectly gets 10, not infinity.
    spread = np.sqrt(max(within, gap**2 / 100))
    effect = round(gap / spread, 9) if spread else 0.0  # so that rounding errors do not break ties
    return Difference(summary, effect, summary.low + means[0], summary.low + means[1], None, inside, outside)


def _of_levels(summary: CategorySummary, inside: np.ndarray, outside: np.ndarray) -> Difference:
    here, there = inside / inside.sum(), outside / outside.sum()
    effects = 2 * (np.arcsin(np.sqrt(here)) - np.arcsin(np.sqrt(there)))
    level = int(np.maximum(effects, -_LACK * effects).argmax())
    return Difference(
        summary, effects[level], here[level], there[level], summary.levels[level], inside, outside
    )


def node_highlights(summaries: list[AnySummary], most: int = 3) -> list[list[str]]:
    """For each node, the values that lie farthest from the whole table's."""
    distances, levels = [], []
    for summary in summaries:
        if isinstance(summary, NumberSummary):
            distances.append(np.nan_to_num(summary.means - summary.mean) / summary.spread)
            levels.append(summary.means)
        else:
            usual = np.arcsin(np.sqrt(summary.counts.sum(axis=0) / max(summary.present.sum(), 1)))
            effects = np.nan_to_num(2 * (np.arcsin(np.sqrt(summary.shares)) - usual))
            distances.append(effects.max(axis=1))
            levels.append(effects.argmax(axis=1))

    def phrase(column: int, node: int) -> str:
        summary, value = summaries[column], levels[column][node]
        if isinstance(summary, NumberSummary):
            return f"{summary.name}: {brief(value)}, {'high' if distances[column][node] > 0 else 'low'}"
        counts = summary.counts[node]
        return f"{summary.name}: {percent(counts[value] / counts.sum())} {summary.levels[value]}"

    sizes = np.abs(distances).T
    order = np.argsort(-sizes, axis=1, kind="stable")[:, :most].tolist()
    return [
        [phrase(c, node) for c in columns if sizes[node, c] >= _CLEAR] for node, columns in enumerate(order)
    ]
