"""A trained map with the rows that it was trained on: what every analysis starts from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from som_core.maps.grid import Grid
from som_core.tables.encoding import Encoder


@dataclass(frozen=True)
class TrainedMap:
    encoder: Encoder
    grid: Grid
    weights: np.ndarray  # (nodes, features), float64
    rows: np.ndarray  # (rows, features), float32; NaN for a gap
    best: np.ndarray  # each row's best node; -1 for a row that is all gaps

    @cached_property
    def hits(self) -> np.ndarray:
        return np.bincount(self.best[self.best >= 0], minlength=self.grid.size)
