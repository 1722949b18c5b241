"""The kernels' coordinates. They work in float32, which is only precise near the origin and near unit size."""

from typing import NamedTuple

import numpy as np

from som_core.errors import SomError


class Frame(NamedTuple):
    origin: np.ndarray  # (features,)
    scale: float  # a power of two, so that applying it is exact

    def enter(self, weights: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray((weights - self.origin) * self.scale, np.float32)

    def leave(self, weights: np.ndarray) -> np.ndarray:
        return weights.astype(np.float64) / self.scale + self.origin


def frame_around(points: np.ndarray) -> Frame:
    """A frame for points like these, shape (count, features), without NaN."""
    origin = np.median(points[:: 1 + len(points) // 64], axis=0).astype(np.float64)
    reach = np.abs(points - origin).max()
    if not np.isfinite(reach):
        raise SomError("The weights must be finite numbers.")
    return Frame(origin, float(2.0 ** -np.ceil(np.log2(reach))) if reach > 1e-300 else 1.0)
