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

from som_core.analysis.cut_graph import CellGraph
from som_core.maps.lanes import kernel

TOLL = 0.5  # half the links of one row
_SWEPT_VECTORS = 3
_COMPACTNESS = 2.0  # 1% less squared error is worth 2% more cut
_MOST_PASSES = 30


@dataclass(frozen=True)
class Division:
    segments: np.ndarray  # of each cell
    clarity: float  # 1 - strongest border / weakest cut through the inside, as a mean over the rows' segments


@dataclass(frozen=True)
class _Split:
    cost: float
    side: np.ndarray  # the cells of one part


def divisions(graph: CellGraph, most: int, toll: float = TOLL) -> Iterator[Division]:
    """The divisions into 1, 2, ... `most` segments, which must not exceed the cells."""

    @cache
    def split_of(cells: tuple[int, ...]) -> _Split:
        return _weakest_split(graph.links, np.array(cells), toll)

    segments = np.zeros(len(graph.hits), np.int64)
    for count in range(1, most + 1):
        segments = _polished(graph, segments, toll)
        splits = [split_of(tuple(np.flatnonzero(segments == s).tolist())) for s in range(count)]
        insides = np.array([split.cost for split in splits])
        yield Division(segments.copy(), _clarity(graph, segments, insides, toll))
        segments[splits[insides.argmin()].side] = count


def _split_cost(cut: np.ndarray, one: np.ndarray, other: np.ndarray, toll: float) -> np.ndarray:
    """`one` and `other` are the total links of the two parts."""
    return (cut + toll) * (1 / one + 1 / other)


def _weakest_split(all_links: np.ndarray, cells: np.ndarray, toll: float) -> _Split:
    """Order the cells along each of the slowest eigenvectors, and try a cut at every place."""
    if len(cells) == 1:
        return _Split(np.inf, cells)
    links = all_links[cells][:, cells]
    degrees = links.sum(axis=1)
    scale = degrees[:, None] ** -0.5
    wanted = (0, min(_SWEPT_VECTORS, len(cells) - 1))
    vectors = eigh(-links * scale * scale.T, subset_by_index=wanted, check_finite=False)[1]
    orders = np.argsort((vectors * scale).T[1:], axis=1, kind="stable")
    before = degrees[orders].cumsum(axis=1)[:, :-1]
    after = degrees[orders[:, ::-1]].cumsum(axis=1)[:, -2::-1]
    costs = _split_cost(_running_cuts(links, orders), before, after, toll)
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


def _between(matrix: np.ndarray, segments: np.ndarray) -> np.ndarray:
    """A (cells, cells) matrix summed to (segments, segments)."""
    members = np.eye(segments.max() + 1)[segments]
    return members.T @ matrix @ members


def _polished(graph: CellGraph, segments: np.ndarray, toll: float) -> np.ndarray:
    """Move single cells while that lowers the cost and, less urgently, the squared error.

    Both are a constant minus the sum over segments of (a matrix summed within it) / (its links), so one search
    serves for their blend (Dhillon, Guan and Kulis 2004). The error straightens a border that noise has bent.
    """
    degrees = graph.links.sum(axis=1)
    volumes = np.bincount(segments, degrees)
    products = graph.products * np.outer(degrees, degrees)
    cut = (1 - _between(graph.links, segments).diagonal() / volumes).sum()
    total = graph.products.diagonal() @ degrees
    error = total - (_between(products, segments).diagonal() / volumes).sum()
    if len(volumes) == 1 or error <= 1e-9 * total:
        return segments
    blend = graph.links + _COMPACTNESS * cut / error * products
    _move_cells(blend, degrees, segments, volumes, _between(blend, segments).diagonal() - toll)
    return segments


@kernel
def _move_cells(
    blend: np.ndarray, degrees: np.ndarray, segments: np.ndarray, volumes: np.ndarray, inner: np.ndarray
) -> None:
    """Raise sum(inner / volumes), in place. No segment loses its last cell."""
    sizes, shared = np.zeros(len(volumes)), np.zeros((len(volumes), len(blend)))
    for cell, segment in enumerate(segments):
        sizes[segment] += 1
        for other in range(len(blend)):
            shared[segment, other] += blend[cell, other]
    for _ in range(_MOST_PASSES):
        settled = True
        for cell, degree in enumerate(degrees):
            old = new = segments[cell]
            if sizes[old] == 1:
                continue
            left = inner[old] - 2 * shared[old, cell] + blend[cell, cell]
            needed, joined = inner[old] / volumes[old] - left / (volumes[old] - degree) + 1e-12, 0.0
            for segment in range(len(volumes)):
                grown = inner[segment] + 2 * shared[segment, cell] + blend[cell, cell]
                gain = grown / (volumes[segment] + degree) - inner[segment] / volumes[segment]
                if segment != old and gain > needed:
                    new, needed, joined = segment, gain, grown
            if new != old:
                segments[cell], inner[old], inner[new], settled = new, left, joined, False
                for segment, sign in ((old, -1), (new, 1)):
                    sizes[segment] += sign
                    volumes[segment] += sign * degree
                    for other in range(len(blend)):
                        shared[segment, other] += sign * blend[cell, other]
        if settled:
            return


def _clarity(graph: CellGraph, segments: np.ndarray, insides: np.ndarray, toll: float) -> float:
    """A border is priced as the split of the two segments that it parts, so that it compares with `insides`."""
    between = _between(graph.links, segments)
    volumes = between.diagonal()[:, None] + between
    borders = _split_cost(between, volumes, volumes.T, toll)
    np.fill_diagonal(borders, 0)
    each = 1 - borders.max(axis=1) / np.minimum(insides, 1)
    return float(np.average(each.clip(0, 1), weights=np.bincount(segments, graph.hits)))
