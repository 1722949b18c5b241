"""One online update on a small map, for teaching. It is made by the same kernel as any training."""

from dataclasses import dataclass

import numpy as np

from som_core.maps.estimator import SOM
from som_core.maps.grid import Grid, Topology

STEPS, SIGMA, RATE = 100, 1.0, 0.5
_SHAPE = (4, 5)


@dataclass(frozen=True)
class Step:
    grid: Grid
    row: np.ndarray  # (2,)
    best: int
    before: np.ndarray  # (nodes, 2)
    after: np.ndarray

    @property
    def pulls(self) -> np.ndarray:
        """The neighbourhood's value at each node, read back from how far the node moved."""
        way = np.linalg.norm(self.row - self.before, axis=1)
        return np.linalg.norm(self.after - self.before, axis=1) / (RATE * way).clip(1e-300)


def online_step(points: np.ndarray, topology: Topology, number: int) -> Step:
    """The update `number`, from 1, of a map that starts as an even net over `points` (rows, 2)."""
    grid, points = Grid(*_SHAPE, topology), points.astype(np.float64)
    low, high = np.quantile(points, [0.1, 0.9], axis=0)
    after = low + (high - low) * grid.positions / grid.positions.max(axis=0)
    for row in points[np.random.default_rng(0).integers(len(points), size=STEPS)[:number]]:
        before = after
        som = SOM(
            _SHAPE, topology, sigma=SIGMA, learning_rate=RATE, iterations=1, init=before.reshape(*_SHAPE, 2)
        )
        after = som.fit(row[None].astype(np.float32)).weights_.reshape(-1, 2)
    return Step(grid, row, int(np.linalg.norm(before - row, axis=1).argmin()), before, after)
