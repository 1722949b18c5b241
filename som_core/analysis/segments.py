"""Divide the nodes into segments."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.cluster.hierarchy import fcluster, ward

from som_core.analysis.trained import TrainedMap
from som_core.arrays import Array

SegmentMethod = Literal["structure", "ward", "k-means"]


@dataclass(frozen=True)
class Segmenter:
    """All that is needed to cut the map again, at once and without the rows. It is kept in the model file."""

    weights: Array
    suggested: int

    def cut(self, count: int, method: SegmentMethod = "structure") -> np.ndarray:
        """Each node's segment, from 0."""
        if len(self.weights) < 2:
            return np.zeros(1, np.int64)
        return fcluster(ward(self.weights), count, "maxclust") - 1


def fit_segmenter(trained: TrainedMap) -> Segmenter:
    return Segmenter(trained.weights, 4)
