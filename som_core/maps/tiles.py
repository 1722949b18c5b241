"""Distances from a tile of LANES rows, one row a lane, to many nodes.

They are summed from differences, not expanded into dot products, so they stay exact to float32 however far apart
the groups in the data lie.
"""

import numpy as np

from som_core.maps.frame import Frame
from som_core.maps.lanes import (
    LANES,
    Lanes,
    inlined,
    kernel,
    load,
    minimum,
    multiply_add,
    padded,
    spread,
    store,
    where_less,
    where_present,
)

_FARTHEST = 1e15  # sums of squares must stay finite


def to_tiles(rows: np.ndarray, spare: float = 0.0) -> np.ndarray:
    """(rows, features) -> (tiles, features, LANES)"""
    whole = np.full((padded(len(rows)), rows.shape[1]), spare, np.float32)
    whole[: len(rows)] = rows
    return np.ascontiguousarray(whole.reshape(-1, LANES, rows.shape[1]).swapaxes(1, 2))


def from_tiles(tiles: np.ndarray, count: int) -> np.ndarray:
    return tiles.swapaxes(1, 2).reshape(-1, tiles.shape[1])[:count]


@kernel
def fill_tile(rows: np.ndarray, picks: np.ndarray, frame: Frame, tile: np.ndarray) -> None:
    """tile[feature, lane] from the rows `picks`. Spare lanes repeat the last."""
    origin, scale = frame
    for lane in range(LANES):
        row = np.uint64(
            picks[min(lane, len(picks) - 1)]
        )  # unsigned, so that numba skips its test for wrapping
        for feature in range(len(tile)):
            tile[feature, lane] = (rows[row, feature] - origin[feature]) * scale
    for feature in range(len(tile)):
        values = load(tile, feature, 0)
        values = where_less(values, -_FARTHEST, -_FARTHEST, minimum(_FARTHEST, values))  # NaN stays
        store(tile, feature, 0, values)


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
