"""The two error measures of a map. Rows that are all NaN do not count."""

import numpy as np

from som_core.maps.grid import Grid
from som_core.maps.search import distances, nearest_nodes


def quantization_error(rows: np.ndarray, weights: np.ndarray) -> float:
    best = nearest_nodes(rows, weights)
    return _mean(distances(rows, weights, best)[best >= 0])


def topographic_error(rows: np.ndarray, weights: np.ndarray, grid: Grid) -> float:
    pairs = nearest_nodes(rows, weights, 2)
    pairs = pairs[pairs[:, 0] >= 0]
    return _mean(~grid.adjacent(*pairs.T)) if grid.size > 1 else 0.0


def _mean(values: np.ndarray) -> float:
    return float(values.mean()) if len(values) else float("nan")
