"""Online training: each iteration presents one row and moves the nodes around its best node towards it."""

from collections.abc import Iterator

import numpy as np

from som_core.maps.frame import Frame, frame_around
from som_core.maps.lanes import (
    LANES,
    aligned_zeros,
    kernel,
    least,
    load,
    minimum,
    multiply_add,
    padded,
    spread,
    store,
    where_less,
)
from som_core.maps.neighborhood import Lattice, lattice_of, pull, squared_gaps
from som_core.maps.plan import Plan
from som_core.maps.tiles import from_tiles, to_tiles

_REPORTS = 25
_MOST_WORK = 2_000_000_000  # multiply-adds between two reports, so that Cancel is heard soon
_MOST_STEPS = 500_000
_OUT_OF_REACH = 1e30  # the weights in spare lanes, which must never be a best node


@kernel
def _present(
    rows: np.ndarray,
    order: np.ndarray,
    sigmas: np.ndarray,
    rates: np.ndarray,
    frame: Frame,
    lattice: Lattice,
    weights: np.ndarray,
) -> None:
    """`weights` is (vectors * features, LANES). One sweep applies a row's update and searches for the next row."""
    (origin, scale), features = frame, rows.shape[1]
    vectors = len(weights) // features
    lanes = np.arange(LANES).astype(np.float32).reshape(1, LANES)
    values = np.full((2, features), np.nan, np.float32)  # this step's row and the next, by turns
    best = 0
    for step in range(-1, len(order)):  # step -1 only searches
        now, following = step & 1, 1 - (step & 1)
        row = order[min(step + 1, len(order) - 1)]
        for feature in range(features):
            values[following, feature] = (rows[row, feature] - origin[feature]) * scale
        sigma, rate = sigmas[step], rates[step]
        lowest, found = spread(np.inf), spread(0)
        for vector in range(vectors):
            share = pull(lattice.shape, squared_gaps(lattice, vector * LANES, best), sigma, spread(0)) * rate
            total = spread(0)
            for feature in range(features):
                weight = load(weights, vector * features + feature, 0)
                value, next_value = values[now, feature], values[following, feature]
                if not np.isnan(value):
                    weight = multiply_add(share, value - weight, weight)
                    store(weights, vector * features + feature, 0, weight)
                if not np.isnan(next_value):
                    difference = next_value - weight
                    total = multiply_add(difference, difference, total)
            found = where_less(total, lowest, vector * LANES, found)
            lowest = minimum(total, lowest)
        best = int(least(where_less(least(lowest), lowest, np.inf, found + load(lanes, 0, 0))))


def presentation_order(
    rows: int, iterations: int, size: int, rng: np.random.Generator
) -> Iterator[np.ndarray]:
    """Row numbers in pieces of `size`: shuffled passes, so no row comes twice before all have come once."""
    waiting = np.empty(0, np.int64)
    for done in range(0, iterations, size):
        wanted = min(size, iterations - done)
        if iterations < rows and not done:
            waiting = rng.choice(rows, iterations, replace=False)
        elif len(waiting) < wanted:
            passes = np.tile(np.arange(rows), (-((len(waiting) - wanted) // rows), 1))
            waiting = np.concatenate([waiting, rng.permuted(passes, axis=1).ravel()])
        yield waiting[:wanted]
        waiting = waiting[wanted:]


def train_online(
    rows: np.ndarray, start: np.ndarray, plan: Plan, rng: np.random.Generator, watched: bool = False
) -> Iterator[tuple[float, np.ndarray]]:
    """Yields the share done and the weights (nodes, features). Being `watched` changes only how often."""
    nodes, features = start.shape
    frame, lattice = frame_around(start), lattice_of(plan.grid, plan.neighborhood)
    weights = aligned_zeros(padded(nodes) // LANES * features, LANES)
    weights[:] = to_tiles(frame.enter(start), spare=_OUT_OF_REACH).reshape(weights.shape)
    size = max(
        1, min(-(-plan.iterations // (_REPORTS if watched else 1)), _MOST_WORK // start.size, _MOST_STEPS)
    )
    done = 0
    for piece in presentation_order(len(rows), plan.iterations, size, rng):
        # The net unfolds in its first steps, so a watcher sees it after 1, 2, 4, ... of them.
        for order in np.split(piece, 2 ** np.arange(int(np.log2(size)) if watched and not done else 0)):
            times = np.arange(done, done + len(order)) / plan.iterations
            _present(rows, order, plan.sigma_at(times), plan.rate_at(times), frame, lattice, weights)
            done += len(order)
            yield done / plan.iterations, frame.leave(from_tiles(weights.reshape(-1, features, LANES), nodes))
