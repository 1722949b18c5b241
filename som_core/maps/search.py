"""Find each row's nearest nodes.

Rows go through in tiles of LANES, one row a lane. Distances are summed from differences, not expanded into
dot products, so they stay exact to float32 however far apart the groups in the data lie.
"""

import numpy as np

from som_core.maps.frame import Frame, frame_around
from som_core.maps.lanes import (
    LANES,
    Lanes,
    aligned_zeros,
    inlined,
    kernel,
    load,
    minimum,
    multiply_add,
    spread,
    store,
    where_less,
    where_present,
)
from som_core.maps.threads import in_parts


@inlined
def _add_square(total: Lanes, values: Lanes, weight: float) -> Lanes:
    difference = where_present(values, values - weight)
    return multiply_add(difference, difference, total)


@kernel
def tile_distances(tile: np.ndarray, weights: np.ndarray, out: np.ndarray) -> None:
    """out[node, lane] = squared distance over the present features. Four nodes share each load of the tile."""
    last = len(weights) - 1
    for a in range(0, last + 1, 4):
        b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
        to_a = to_b = to_c = to_d = spread(0)
        for feature in range(len(tile)):
            values = load(tile, feature, 0)
            to_a = _add_square(to_a, values, weights[a, feature])
            to_b = _add_square(to_b, values, weights[b, feature])
            to_c = _add_square(to_c, values, weights[c, feature])
            to_d = _add_square(to_d, values, weights[d, feature])
        store(out, a, 0, to_a)
        store(out, b, 0, to_b)
        store(out, c, 0, to_c)
        store(out, d, 0, to_d)


@kernel
def _nearest(rows: np.ndarray, frame: Frame, weights: np.ndarray, out: np.ndarray) -> None:
    origin, scale = frame
    tile = aligned_zeros(rows.shape[1], LANES)
    squares = aligned_zeros(len(weights), LANES)
    found = aligned_zeros(1, LANES)
    for start in range(0, len(rows), LANES):
        count = min(LANES, len(rows) - start)
        for lane in range(count):
            for feature in range(rows.shape[1]):
                tile[feature, lane] = (rows[start + lane, feature] - origin[feature]) * scale
        tile_distances(tile, weights, squares)
        for rank in range(out.shape[1]):
            lowest, best = spread(np.inf), spread(0)
            for node in range(len(weights)):
                square = load(squares, node, 0)
                best = where_less(square, lowest, node, best)
                lowest = minimum(square, lowest)
            store(found, 0, 0, best)
            for lane in range(count):
                out[start + lane, rank] = found[0, lane]
                squares[int(found[0, lane]), lane] = np.inf
    for row in range(len(rows)):
        feature = 0
        while feature < rows.shape[1] and np.isnan(rows[row, feature]):
            feature += 1
        if feature == rows.shape[1]:
            out[row] = -1


def nearest_nodes(rows: np.ndarray, weights: np.ndarray, count: int = 1) -> np.ndarray:
    """The nearest nodes, best first, shape (rows, min(count, nodes)); -1 for a row that is all NaN.

    `rows` is (rows, features) and `weights` (nodes, features). A tie goes to the lower node.
    """
    frame = frame_around(weights)
    local = frame.enter(weights)
    out = np.empty((len(rows), min(count, len(weights))), np.int32)
    in_parts(lambda a, b: _nearest(rows[a:b], frame, local, out[a:b]), len(rows), weights.size)
    return out


@kernel
def _distances(rows: np.ndarray, weights: np.ndarray, nodes: np.ndarray, out: np.ndarray) -> None:
    features = rows.shape[1]
    for row in range(len(rows)):
        for column in range(nodes.shape[1]):
            node, total, present = nodes[row, column], 0.0, 0
            for feature in range(features):
                difference = rows[row, feature] - weights[node, feature]
                if not np.isnan(difference):
                    total += difference * difference
                    present += 1
            out[row, column] = np.sqrt(total * features / present) if present else np.nan


def distances(rows: np.ndarray, weights: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """float64 distance from each row to each of its `nodes` (rows, count).

    It is taken over the present features and rescaled to all; NaN for a row that is all NaN.
    """
    out = np.empty(nodes.shape)
    cost = 20 * nodes.shape[1] * rows.shape[1]
    in_parts(lambda a, b: _distances(rows[a:b], weights, nodes[a:b], out[a:b]), len(rows), cost)
    return out
