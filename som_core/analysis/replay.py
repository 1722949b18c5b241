"""Snapshots of training, small enough to keep: the net and the rows on the two main axes, and the U-matrix."""

from dataclasses import dataclass

import numpy as np

from som_core.maps.grid import Grid
from som_core.maps.survey import Survey

_FRAMES = 30
_POINTS = 1_000


@dataclass(frozen=True)
class Replay:
    done: np.ndarray  # (frames,): the share of training
    nets: np.ndarray  # (frames, nodes, 2)
    u_matrices: np.ndarray  # (frames, nodes)
    points: np.ndarray  # (rows, 2): some of the rows


class Recorder:
    def __init__(self, grid: Grid, survey: Survey) -> None:
        self._grid, self._survey = grid, survey
        self._frames: list[tuple[float, np.ndarray, np.ndarray]] = []

    def watch(self, done: float, weights: np.ndarray) -> None:
        """The net unfolds in its first few steps, so frames are closer together there."""
        last = self._frames[-1][0] if self._frames else -1.0
        if done >= min(last + 1 / _FRAMES, 1.7 * last, 1):
            self._frames.append(
                (done, self._projected(weights), self._grid.u_matrix(weights).astype(np.float32))
            )

    def replay(self) -> Replay:
        done, nets, u_matrices = map(np.array, zip(*self._frames, strict=True))
        sample = self._survey.sample
        return Replay(done, nets, u_matrices, self._projected(sample[:: -(-len(sample) // _POINTS)]))

    def _projected(self, values: np.ndarray) -> np.ndarray:
        axes = self._survey.axes
        units = axes / np.linalg.norm(axes, axis=1, keepdims=True).clip(1e-300)
        return np.einsum("nf,af->na", values - self._survey.mean, units).astype(np.float32)
