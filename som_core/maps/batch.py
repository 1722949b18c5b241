"""Batch training: each epoch sets every node to the neighbourhood-weighted mean of the rows."""

from collections.abc import Iterator

import numpy as np

from som_core.maps.frame import Frame, frame_around
from som_core.maps.lanes import (
    LANES,
    aligned_zeros,
    kernel,
    load,
    minimum,
    multiply_add,
    padded,
    spread,
    store,
)
from som_core.maps.neighborhood import Lattice, lattice_of, pull, squared_gaps
from som_core.maps.plan import Plan
from som_core.maps.search import nearest_nodes
from som_core.threads import in_parts

_AUTOMATIC_EPOCHS = 12
_ROWS_PER_PATCH = 24  # rows in a sampled epoch for each sigma-by-sigma patch of the grid
_LAST_ROWS_PER_NODE = 100
_SMALLEST_SAMPLE = 2_000


@kernel
def _node_sums(rows: np.ndarray, best: np.ndarray, frame: Frame, nodes: int) -> tuple[np.ndarray, np.ndarray]:
    """Sum and number of the present values, each (nodes, features)."""
    origin, scale = frame
    sums, counts = np.zeros((nodes, rows.shape[1])), np.zeros((nodes, rows.shape[1]))
    for row in range(len(rows)):
        node = best[row]
        if node >= 0:
            for feature in range(rows.shape[1]):
                value = (rows[row, feature] - origin[feature]) * scale
                present = value == value
                sums[node, feature] += value if present else 0.0
                counts[node, feature] += present
    return sums, counts


@kernel
def _smooth(
    values: np.ndarray,
    sources: np.ndarray,
    lattice: Lattice,
    sigma: float,
    out: np.ndarray,
    first: int,
    stop: int,
) -> None:
    """out[k, node] = sum over the sources of pull * values[k, source], for vectors `first` to `stop` of nodes.

    Pulls are relative to the nearest source's, so a node far from all rows still gets a mean.
    """
    pulls = aligned_zeros(len(sources), LANES)
    for start in range(first * LANES, stop * LANES, LANES):
        nearest = spread(np.inf)
        for source in range(len(sources)):
            gaps = squared_gaps(lattice, start, sources[source])
            store(pulls, source, 0, gaps)
            nearest = minimum(gaps, nearest)
        for source in range(len(sources)):
            store(pulls, source, 0, pull(lattice.shape, load(pulls, source, 0), sigma, nearest))
        for a in range(0, len(values), 2):  # two sums share each load
            b = min(a + 1, len(values) - 1)
            total_a = total_b = spread(0)
            for source in range(len(sources)):
                strength = load(pulls, source, 0)
                total_a = multiply_add(strength, values[a, source], total_a)
                total_b = multiply_add(strength, values[b, source], total_b)
            store(out, a, start, total_a)
            store(out, b, start, total_b)


def _epoch(rows: np.ndarray, weights: np.ndarray, lattice: Lattice, sigma: float) -> np.ndarray:
    nodes, features = weights.shape
    frame = frame_around(weights)
    sums, counts = _node_sums(rows, nearest_nodes(rows, weights)[:, 0], frame, nodes)
    sources = np.flatnonzero(counts.any(axis=1))
    if (counts == counts[:, :1]).all():  # without gaps one count serves all features
        counts = counts[:, :1]
    values = np.ascontiguousarray(np.hstack([sums, counts])[sources].T, np.float32)
    out = aligned_zeros(len(values), padded(nodes))
    vectors = padded(nodes) // LANES
    in_parts(lambda a, b: _smooth(values, sources, lattice, sigma, out, a, b), vectors, LANES * values.size)
    totals, mass = out[:features, :nodes].T, out[features:, :nodes].T
    means = frame.leave(totals / np.maximum(mass, np.finfo(np.float32).tiny))
    return np.ascontiguousarray(np.where(mass > 0, means, weights))


def train_batch(
    rows: np.ndarray, start: np.ndarray, plan: Plan, rng: np.random.Generator
) -> Iterator[tuple[float, np.ndarray]]:
    """Yields the share done and the weights (nodes, features) after each epoch.

    While sigma is wide each mean covers many nodes, so the automatic schedule needs only a sample. That of
    its last epoch is large enough to hold any group with a tenth of a node's fair share of the rows.
    """
    lattice = lattice_of(plan.grid, plan.neighborhood)
    sigmas = plan.sigma_at(np.linspace(0, 1, plan.epochs or _AUTOMATIC_EPOCHS))
    sizes = np.full(len(sigmas), len(rows))
    if plan.epochs is None:
        enough = plan.grid.size * np.append(_ROWS_PER_PATCH / sigmas[:-1].clip(1) ** 2, _LAST_ROWS_PER_NODE)
        sizes = np.minimum(enough.clip(_SMALLEST_SAMPLE).astype(int), sizes)
    weights = start
    for done, (sigma, size) in enumerate(zip(sigmas, sizes, strict=True), 1):
        sample = rows if 3 * size > 2 * len(rows) else rows.take(rng.integers(len(rows), size=size), axis=0)
        weights = _epoch(sample, weights, lattice, sigma)
        yield done / len(sigmas), weights
