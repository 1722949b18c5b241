"""How unusual each row is, and why."""

from dataclasses import dataclass

import numpy as np

from som_core.analysis.trained import TrainedMap
from som_core.arrays import Array
from som_core.maps.search import distances, nearest_nodes
from som_core.tables.encoding import Encoder


@dataclass(frozen=True)
class Explanation:
    shares: np.ndarray  # (rows, columns): each column's part of the score; a row's shares sum to 1
    expected: np.ndarray  # (rows, features): what similar, ordinary rows hold


@dataclass(frozen=True)
class OutlierModel:
    """Holds none of the table's rows, since it is kept in the model file."""

    weights: Array

    def score(self, rows: np.ndarray, best: np.ndarray, encoder: Encoder) -> np.ndarray:
        """Higher is more unusual; NaN where `best` is -1."""
        return distances(rows, self.weights, best[:, None].astype(np.int32))[:, 0]

    def explain(self, rows: np.ndarray, encoder: Encoder) -> Explanation:
        expected = self.weights[nearest_nodes(rows, self.weights)[:, 0]]
        squares = np.add.reduceat(
            np.nan_to_num(rows - expected) ** 2, [s.start for s in encoder.spans], axis=1
        )
        return Explanation(squares / np.maximum(squares.sum(axis=1, keepdims=True), 1e-300), expected)


def fit_outliers(trained: TrainedMap) -> OutlierModel:
    return OutlierModel(trained.weights)
