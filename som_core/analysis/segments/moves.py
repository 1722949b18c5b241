"""Improve a division of the cells by moving them one at a time."""

import numpy as np

from som_core.analysis.segments.centres import merged_groups
from som_core.analysis.segments.graph import CellGraph
from som_core.maps.lanes import kernel

_COMPACTNESS = 2.0  # 1% less squared error is worth 2% more cut
_MOST_PASSES = 30


def compact_segments(graph: CellGraph, count: int, toll: float) -> np.ndarray:
    """Hartigan's k-means from Ward's groups, with the borders then moved to weak links close by."""
    segments = merged_groups(graph.merges, len(graph.hits), count).astype(np.int64)
    products = graph.products * np.outer(graph.hits, graph.hits)
    _move_cells(products / (graph.products.diagonal() @ graph.hits), graph.hits, segments, 0.0)
    polish(graph, segments, toll)
    return segments


@kernel
def summed(matrix: np.ndarray, segments: np.ndarray) -> np.ndarray:
    """A (cells, cells) matrix summed to (segments, segments)."""
    return _shared(_shared(matrix, segments).T.copy(), segments)


@kernel
def _shared(matrix: np.ndarray, segments: np.ndarray) -> np.ndarray:
    """The matrix's rows, summed by segment."""
    shared = np.zeros((segments.max() + 1, matrix.shape[1]))
    for cell, segment in enumerate(segments):
        for column in range(matrix.shape[1]):
            shared[segment, column] += matrix[cell, column]
    return shared


def polish(graph: CellGraph, segments: np.ndarray, toll: float) -> None:
    """Move cells, in place, while that lowers a blend of the normalised cut and the squared error.

    Both are a constant minus the sum over segments of (a matrix summed within it) / (its links), so one search
    serves for their blend (Dhillon, Guan and Kulis 2004). The error straightens a border that noise has bent.
    """
    degrees = graph.links.sum(axis=1)
    volumes = np.bincount(segments, degrees)
    products = graph.products * np.outer(degrees, degrees)
    cut = (1 - summed(graph.links, segments).diagonal() / volumes).sum()
    total = graph.products.diagonal() @ degrees
    error = total - (summed(products, segments).diagonal() / volumes).sum()
    if error > 1e-9 * total:
        _move_cells(graph.links + _COMPACTNESS * cut / error * products, degrees, segments, toll)


@kernel
def _move_cells(blend: np.ndarray, degrees: np.ndarray, segments: np.ndarray, toll: float) -> None:
    """Raise the sum over segments of (blend within it - toll) / (its degrees). None loses its last cell."""
    shared = _shared(blend, segments)
    sizes, volumes, inner = np.zeros(len(shared)), np.zeros(len(shared)), np.full(len(shared), -toll)
    for cell, segment in enumerate(segments):
        sizes[segment] += 1
        volumes[segment] += degrees[cell]
        inner[segment] += shared[segment, cell]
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
