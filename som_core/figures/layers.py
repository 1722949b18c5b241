"""A layer gives each node a colour, and says what the colours mean."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from som_core.analysis.summaries import AnySummary, CategorySummary, NumberSummary
from som_core.figures.style import SLATE, VALUES, class_colour, segment_colour
from som_core.wording import brief, percent

FEW_ROWS = 3  # a mean or rate from fewer rows is muted


@dataclass(frozen=True)
class Layer:
    title: str
    values: np.ndarray  # for each node: a number, or a place in `levels`; NaN: nothing to show
    colours: Sequence[str] = field(default_factory=lambda: VALUES)  # a ramp, or one for each level
    levels: Sequence[str] = ()
    ends: tuple[str, str] | None = None  # words for the two ends of the ramp
    support: np.ndarray | None = None  # how many rows each value comes from
    write: Callable[[float], str] = brief
    span: tuple[float, float] | None = None  # the values at the ramp's ends, if they are fixed

    def text(self, node: int) -> str:
        value = self.values[node]
        return "no rows" if np.isnan(value) else self.levels[int(value)] if self.levels else self.write(value)


def colour_range(values: np.ndarray) -> tuple[float, float]:
    """All the values, but for a few far-out ones that would wash out the rest of the map."""
    if not len(values):
        return 0.0, 0.0
    lowest, low, high, highest = np.quantile(values, [0, 0.05, 0.95, 1]).tolist()
    reach = (high - low) / 3 or np.inf
    return max(lowest, low - reach), min(highest, high + reach)


def u_matrix_layer(u_matrix: np.ndarray, colours: Sequence[str] = SLATE) -> Layer:
    return Layer("U-matrix", u_matrix, colours, ends=("similar to its neighbours", "unlike its neighbours"))


def hits_layer(hits: np.ndarray) -> Layer:
    return Layer("Rows on the node", np.where(hits > 0, hits, np.nan))


def distance_layer(distances: NumberSummary) -> Layer:
    ends = ("rows fit the node", "rows lie far from it")
    return Layer("Distance to the best node", distances.means, ends=ends, support=distances.present)


def column_layer(summary: AnySummary) -> Layer:
    if isinstance(summary, NumberSummary):
        return Layer(f"Mean {summary.name}", summary.means, support=summary.present)
    commonest = np.where(summary.present > 0, summary.counts.argmax(axis=1), np.nan)
    colours = [class_colour(level) for level in range(len(summary.levels))]
    return Layer(f"Commonest {summary.name}", commonest, colours, summary.levels, support=summary.present)


def rate_layer(summary: CategorySummary, level: int) -> Layer:
    title = f"Share with {summary.name} = {summary.levels[level]}"
    return Layer(title, summary.shares[:, level], support=summary.present, write=percent)


def segment_layer(of_node: np.ndarray, names: Sequence[str]) -> Layer:
    titles = [f"{number}: {name}" for number, name in enumerate(names)]
    return Layer("Segment", of_node.astype(float), [segment_colour(n) for n in range(len(names))], titles)
