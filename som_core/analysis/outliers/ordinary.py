"""A small map of the ordinary rows, and how far any row lies from it. Values are in a `Ruler`'s units."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from som_core.analysis.outliers.kernels import centres, complete, reaches, stretch
from som_core.arrays import Array
from som_core.maps.batch import train_batch
from som_core.maps.grid import Grid
from som_core.maps.plan import Plan
from som_core.maps.search import nearest_nodes

_NEIGHBOURHOOD = (
    1 / 8
)  # of the ordinary rows; a ring much smaller than this cannot hide among its own members
_MOST_NODES = 144
_SIGMA = 0.6
_EPOCHS = 3
_MOST_AXES = 64
_FLOOR = 0.03  # of the mean variance, added along every axis so that a flat one does not magnify noise


@dataclass(frozen=True)
class OrdinaryMap:
    nodes: Array  # (nodes, features)
    mass: Array  # each node's share of the ordinary rows
    axes: Array  # (axes, features): the main directions in which numbers stray from their best node
    gains: Array  # for each axis; stretching by them whitens the residuals
    unit: Array  # for each feature, applied before the stretch

    def _whiten(self, values: np.ndarray) -> np.ndarray:
        return stretch(values / self.unit, self.axes, self.gains)

    @cached_property
    def _white_nodes(self) -> np.ndarray:
        return np.ascontiguousarray(self._whiten(self.nodes))

    def reaches(self, values: np.ndarray) -> np.ndarray:
        """(rows, 2): whitened squared distance to the nearest node, and its mean over the neighbourhood."""
        return reaches(self._whiten(self._filled(values)), self._white_nodes, self.mass, _NEIGHBOURHOOD)

    def parts(self, values: np.ndarray, blend: np.ndarray) -> np.ndarray:
        """(rows, features): what each adds to `blend` of the reaches by being off centre; 0 for a gap."""
        white, nodes = np.ascontiguousarray(self._whiten(self._filled(values))), self._white_nodes
        from_node = white - nodes[nearest_nodes(white, nodes)[:, 0]]
        from_centre = white - centres(white, nodes, self.mass, _NEIGHBOURHOOD)
        return np.where(np.isnan(values), 0, blend[0] * from_node**2 + blend[1] * from_centre**2)

    def centres(self, values: np.ndarray) -> np.ndarray:
        """What the neighbourhood holds. It is found by the present values, without whitening."""
        return centres(values, self.nodes, self.mass, _NEIGHBOURHOOD)

    def guesses(self, values: np.ndarray) -> np.ndarray:
        """What ordinary rows with these values hold in the gaps, kept within the range of the nodes."""
        return self._filled(values, self.centres(values)).clip(self.nodes.min(axis=0), self.nodes.max(axis=0))

    def _filled(self, values: np.ndarray, around: np.ndarray | None = None) -> np.ndarray:
        """Each gap gets its likeliest value given the others, starting from `around` or the best node."""
        gaps = np.isnan(values)
        if not gaps.any():
            return values
        if around is None:
            around = self.nodes[nearest_nodes(values, self.nodes)[:, 0]]
        residuals = complete((values - around) / self.unit, self.axes, self.gains)
        return np.where(gaps, around + residuals * self.unit, values)


def shrink_map(grid: Grid, weights: np.ndarray) -> tuple[Grid, np.ndarray]:
    """Evenly spaced nodes of a trained map."""
    rows = min(max(round(grid.rows * (_MOST_NODES / grid.size) ** 0.5), 1), grid.rows, _MOST_NODES)
    cols = min(_MOST_NODES // rows, grid.cols)
    row = (2 * np.arange(rows) + 1) * grid.rows // (2 * rows)
    col = (2 * np.arange(cols) + 1) * grid.cols // (2 * cols)
    return Grid(rows, cols, grid.topology), weights[(row[:, None] * grid.cols + col).ravel()]


def retrain(grid: Grid, weights: np.ndarray, values: np.ndarray) -> np.ndarray:
    plan = Plan(grid, "batch", 2 * _SIGMA, _SIGMA, 0.0, 0, _EPOCHS, "gaussian", "exponential")
    *_, (_, weights) = train_batch(values, weights.astype(np.float64), plan, np.random.default_rng(0))
    return weights


def fit_ordinary(weights: np.ndarray, values: np.ndarray, is_level: np.ndarray) -> OrdinaryMap:
    best = nearest_nodes(values, weights)[:, 0]
    used, hits = np.unique(best, return_counts=True)
    axes, variances, rest = _main_axes((values - weights[best])[:, ~is_level])
    wide = np.zeros((len(axes), len(is_level)), np.float32)
    wide[:, ~is_level] = axes
    return OrdinaryMap(
        nodes=weights[used].astype(np.float32),
        mass=(hits / hits.sum()).astype(np.float32),
        axes=wide,
        gains=np.sqrt(rest / variances).astype(np.float32),
        unit=np.where(is_level, 1, np.sqrt(rest)).astype(np.float32),
    )


def _main_axes(residuals: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """The principal axes, the variance along each, and that along any other direction."""
    present = ~np.isnan(residuals)
    count, features = residuals.shape
    if not features:
        return np.empty((0, 0)), np.empty(0), 1.0
    seen = np.maximum(present.mean(axis=0), 1 / count)
    residuals = np.where(present, residuals, 0) / seen
    squares = (residuals**2).mean(axis=0)
    own = squares * seen

    def covariance_times(basis: np.ndarray) -> np.ndarray:
        # A product of two features is present with chance seen * seen, but a square with chance seen.
        return residuals.T @ (residuals @ basis) / count - (squares - own)[:, None] * basis

    basis = np.eye(features, min(features, _MOST_AXES))
    if features > _MOST_AXES:  # subspace iteration
        basis = np.random.default_rng(0).normal(size=basis.shape)
        for _ in range(3):
            basis = np.linalg.qr(covariance_times(basis))[0]
    variances, turn = np.linalg.eigh(basis.T @ covariance_times(basis))
    floor = _FLOOR * own.mean() + 1e-4
    others = features - len(variances)
    rest = max(own.sum() - variances.sum(), 0) / others if others else own.mean()
    return (basis @ turn).T, variances.clip(0) + floor, rest + floor
