"""Train on a matrix of similarities or distances between items.

Left to itself a map spreads the items evenly, which distorts their distances. So a matrix starts from the layout
of classical MDS, and trains with a neighbourhood that stays wide enough to keep that layout's proportions.
"""

import numpy as np
from scipy.linalg import eigh
from scipy.spatial.distance import cdist

from som_core.maps.grid import Grid
from som_core.maps.options import MapOptions
from som_core.tables.encoding import matrix_items
from som_core.tables.table import MatrixKind, Table
from som_core.threads import single_blas_thread

_SIGMAS_A_SIDE = 6


def dissimilarities(table: Table, kind: MatrixKind) -> np.ndarray:
    """Between the table's rows: symmetric, with a zero diagonal. NaN where the matrix has a gap."""
    items = np.array(matrix_items(table), object)[table.frame.index]
    values = np.column_stack([table.numbers(name) for name in items])
    values = (values + values.T) / 2
    apart = np.nanmax(values, initial=0) - values if kind == "similarity" else values
    np.fill_diagonal(apart, 0)
    return apart


def classical_mds(apart: np.ndarray) -> np.ndarray:
    """Each item's place on the two main axes, the longer first."""
    squares = np.where(np.isnan(apart), np.nanmean(apart), apart) ** 2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1, keepdims=True) + squares.mean()
    with single_blas_thread():
        sizes, axes = eigh(-centred / 2, subset_by_index=(max(len(apart) - 2, 0), len(apart) - 1))
    signs = np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(len(sizes))])
    return (axes * signs * np.sqrt(sizes.clip(0)))[:, [-1, 0]]


def matrix_options(options: MapOptions, grid: Grid) -> MapOptions:
    """Fills in only what the user left automatic."""
    chosen: dict[str, object] = {"grid": (grid.rows, grid.cols)}
    if not options.wants_online:
        chosen["algorithm"] = "batch"
    if options.decay != "asymptotic":
        wide = max(round(max(grid.rows, grid.cols) / _SIGMAS_A_SIDE, 2), 1.0)
        final = options.sigma_final or min(wide, options.sigma or wide)
        chosen["sigma_final"] = final
        if options.init == "pca":  # a random start needs the usual wide sigma, to get into order
            chosen["sigma"] = options.sigma or max(wide, final)
    return options.replace(**chosen)


def mds_start(apart: np.ndarray, rows: np.ndarray, grid: Grid, sigma: float) -> np.ndarray:
    """Lay the MDS layout over the grid; each node starts as the mean of the items near it. Shape as `weights_`."""
    places = classical_mds(apart)[:, :: 1 if grid.cols >= grid.rows else -1]
    places = places - (places.max(axis=0) + places.min(axis=0)) / 2
    nodes = grid.positions - grid.positions.mean(axis=0)
    places /= (np.ptp(places, axis=0) / np.ptp(nodes, axis=0).clip(1)).max() or 1
    squares = cdist(nodes, places, "sqeuclidean")
    pulls = np.exp((squares.min(axis=1, keepdims=True) - squares) / (2 * sigma**2))
    with single_blas_thread():
        weights = pulls @ np.nan_to_num(rows) / np.maximum(pulls @ ~np.isnan(rows), 1e-300)
    return weights.reshape(grid.rows, grid.cols, -1)
