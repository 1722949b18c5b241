"""What the default grid and the starting weights need to know of the data."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from som_core.errors import TableError
from som_core.maps.lanes import kernel
from som_core.maps.sampling import sample_of
from som_core.threads import single_blas_thread

SURVEYED_ROWS = 2_000
_BASIS = 16


@kernel
def _ranges(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    low, high = np.full(rows.shape[1], np.inf), np.full(rows.shape[1], -np.inf)
    for row in range(len(rows)):
        for feature in range(rows.shape[1]):
            value = rows[row, feature]
            low[feature] = value if value < low[feature] else low[feature]
            high[feature] = value if value > high[feature] else high[feature]
    return low, high


@dataclass(frozen=True)
class Survey:
    rows: int
    low: np.ndarray  # per feature; 0 for one that is all NaN
    high: np.ndarray
    mean: np.ndarray  # of the sample
    sample: np.ndarray  # the same rows whatever the seed, with the mean in their gaps

    @cached_property
    def axes(self) -> np.ndarray:
        """The two main axes, each one standard deviation long, shape (2, features).

        By subspace iteration: scikit-learn's takes a tenth of the time of a small map's whole training.
        """
        centred = self.sample - self.mean
        size = np.abs(centred).max() or 1.0
        centred /= size
        basis = np.cos(
            np.outer(np.arange(len(self.mean)) + 0.5, np.arange(min(len(self.mean), _BASIS)) + 0.5)
        )
        with single_blas_thread():
            for _ in range(1 if len(self.mean) <= _BASIS else 3):
                basis = np.linalg.qr(centred.T @ (centred @ basis))[0]
            projected = centred @ basis
            variances, turn = np.linalg.eigh(projected.T @ projected / len(centred))
            found = (basis @ turn * np.sqrt(variances.clip(0))).T[::-1][:2]
        signs = np.sign(found[np.arange(len(found)), np.abs(found).argmax(axis=1)])
        return np.vstack([found * signs[:, None] * size, np.zeros((2 - len(found), len(self.mean)))])


def survey_of(rows: np.ndarray) -> Survey:
    low, high = _ranges(rows)
    empty = low > high
    if empty.all():
        raise TableError("There is nothing to train on: every value is missing.")
    low[empty] = high[empty] = 0
    if not np.isfinite([low, high]).all():
        raise TableError("The data holds infinity; use NaN for a missing value.")
    sample = rows[sample_of(len(rows), SURVEYED_ROWS)].astype(np.float64)
    present = ~np.isnan(sample)
    if present.all():
        return Survey(len(rows), low, high, sample.mean(axis=0), sample)
    counts = present.sum(axis=0)
    mean = np.where(counts, np.nansum(sample, axis=0) / np.maximum(counts, 1), (low + high) / 2)
    return Survey(len(rows), low, high, mean, np.where(present, sample, mean))
