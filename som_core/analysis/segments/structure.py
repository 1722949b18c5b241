"""Divide the graph of cells along its weakest links, one more segment at a time.

The cost of a division is its normalised cut (Shi and Malik 2000) with a toll:
the sum over segments of (links that leave it + toll) / (all its links). The toll falls hardest on small
segments, so a few stray rows do not become one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.linalg import eigh

from som_core.analysis.segments.graph import CellGraph
from som_core.analysis.segments.moves import polish, summed
from som_core.maps.lanes import kernel

TOLL = 0.5  # half the links of one row
_SWEPT_VECTORS = 3


@dataclass(frozen=True)
class Division:
    segments: np.ndarray  # of each cell
    clarity: float  # 1 - strongest border / weakest cut through the inside, as a mean over the rows' segments


@dataclass(frozen=True)
class _Split:
    cost: float
    side: np.ndarray  # the cells of one part; none for a lone cell, whose cost is that of halving its rows


def divisions(graph: CellGraph, most: int) -> Iterator[Division]:
    """The divisions into 1, 2, ... `most` segments, which must not exceed the cells."""

    @cache
    def split_of(cells: tuple[int, ...]) -> _Split:
        return _weakest_split(graph, np.array(cells))

    segments = np.zeros(len(graph.hits), np.int64)
    for count in range(1, most + 1):
        polish(graph, segments, TOLL)
        splits = [split_of(tuple(np.flatnonzero(segments == s).tolist())) for s in range(count)]
        yield Division(segments.copy(), _clarity(graph, segments, splits))
        segments[min(splits, key=lambda split: (not len(split.side), split.cost)).side] = count


def assess(graph: CellGraph, segments: np.ndarray) -> Division:
    splits = [_weakest_split(graph, np.flatnonzero(segments == s)) for s in range(segments.max() + 1)]
    return Division(segments, _clarity(graph, segments, splits))


def _split_cost(cut: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """`one` and `other` are the total links of the two parts."""
    return (cut + TOLL) * (1 / one + 1 / other)


def _weakest_split(graph: CellGraph, cells: np.ndarray) -> _Split:
    """Order the cells along each of the slowest eigenvectors, and try a cut at every place."""
    if len(cells) == 1:
        halves = graph.halves[cells[0]]
        one, other = halves.sum(axis=1)
        cost = _split_cost(halves[0, 1], one, other) if min(one, other) > TOLL else np.inf
        return _Split(float(cost), cells[:0])
    links = graph.links[cells][:, cells]
    degrees = links.sum(axis=1)
    scale = degrees[:, None] ** -0.5
    wanted = (0, min(_SWEPT_VECTORS, len(cells) - 1))
    vectors = eigh(-links * scale * scale.T, subset_by_index=wanted, check_finite=False)[1]
    orders = np.argsort((vectors * scale).T[1:], axis=1, kind="stable")
    before = degrees[orders].cumsum(axis=1)[:, :-1]
    after = degrees[orders[:, ::-1]].cumsum(axis=1)[:, -2::-1]
    costs = _split_cost(_running_cuts(links, orders), before, after)
    vector, place = np.unravel_index(costs.argmin(), costs.shape)
    return _Split(costs[vector, place], cells[orders[vector, : place + 1]])


@kernel
def _running_cuts(links: np.ndarray, orders: np.ndarray) -> np.ndarray:
    """For each order, the links between its first 1, 2, ... cells and the rest."""
    cuts = np.empty((len(orders), len(links) - 1))
    for which, order in enumerate(orders):
        cut = 0.0
        for place, cell in enumerate(order[:-1]):
            for other in order[:place]:
                cut -= links[cell, other]
            for other in order[place + 1 :]:
                cut += links[cell, other]
            cuts[which, place] = cut
    return cuts


def _clarity(graph: CellGraph, segments: np.ndarray, splits: list[_Split]) -> float:
    """A border is priced as the split of the two segments that it parts, so that it compares with `splits`."""
    between = summed(graph.links, segments)
    volumes = between.diagonal()[:, None] + between
    borders = _split_cost(between, volumes, volumes.T)
    np.fill_diagonal(borders, 0)
    each = 1 - borders.max(axis=1) / np.minimum([split.cost for split in splits], 1)
    return float(np.average(each.clip(0, 1), weights=np.bincount(segments, graph.hits)))
