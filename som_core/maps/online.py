"""Online training: each iteration presents one row and moves the nodes around its best node towards it."""

from collections.abc import Iterator

import numpy as np

from som_core.maps.frame import Frame, frame_around
from som_core.maps.lanes import (
    LANES,
    aligned_zeros,
    inlined,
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

_REPORTS = 25
_MOST_WORK = 2_000_000_000  # multiply-adds between two reports, so that Cancel is heard soon
_MOST_STEPS = 500_000


@inlined
def _fetch(rows: np.ndarray, row: int, frame: Frame, out: np.ndarray) -> None:
    for feature in range(len(out)):
        out[feature] = (rows[row, feature] - frame.origin[feature]) * frame.scale


@kernel
def _present(
    rows: np.ndarray,
    order: np.ndarray,
    sigmas: np.ndarray,
    rates: np.ndarray,
    frame: Frame,
    lattice: Lattice,
    weights: np.ndarray,
    nodes: int,
) -> None:
    """`weights` is (features, padded nodes). One sweep applies a row's update and searches for the next row."""
    features, width = weights.shape
    numbers = np.arange(width).astype(np.float32).reshape(1, width)
    current, following = np.full(features, np.nan, np.float32), np.empty(features, np.float32)
    best = 0
    for step in range(-1, len(order)):  # step -1 only searches
        _fetch(rows, order[min(step + 1, len(order) - 1)], frame, following)
        lowest, found = spread(np.inf), spread(0)
        for start in range(0, width, LANES):
            gaps = squared_gaps(lattice, start, best)
            share = pull(lattice.shape, gaps, sigmas[step], spread(0)) * rates[step]
            number = load(numbers, 0, start)
            total = where_less(number, nodes, 0, np.inf)
            for feature in range(features):
                weight = load(weights, feature, start)
                if not np.isnan(current[feature]):
                    weight = multiply_add(share, current[feature] - weight, weight)
                    store(weights, feature, start, weight)
                if not np.isnan(following[feature]):
                    difference = following[feature] - weight
                    total = multiply_add(difference, difference, total)
            found = where_less(total, lowest, number, found)
            lowest = minimum(total, lowest)
        best = int(least(where_less(least(lowest), lowest, np.inf, found)))
        for feature in range(features):
            current[feature] = following[feature]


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
    weights = aligned_zeros(features, padded(nodes))
    weights[:, :nodes] = frame.enter(start).T
    size = max(
        1, min(-(-plan.iterations // (_REPORTS if watched else 1)), _MOST_WORK // start.size, _MOST_STEPS)
    )
    done = 0
    for piece in presentation_order(len(rows), plan.iterations, size, rng):
        # The net unfolds in its first steps, so a watcher sees it after 1, 2, 4, ... of them.
        for order in np.split(piece, 2 ** np.arange(int(np.log2(size)) if watched and not done else 0)):
            times = np.arange(done, done + len(order)) / plan.iterations
            _present(rows, order, plan.sigma_at(times), plan.rate_at(times), frame, lattice, weights, nodes)
            done += len(order)
            yield done / plan.iterations, frame.leave(weights[:, :nodes].T)
