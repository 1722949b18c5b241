"""How well a map fits its rows."""

from dataclasses import dataclass

import numpy as np

from som_core.analysis.trained import TrainedMap
from som_core.maps.quality import topographic_error
from som_core.maps.sampling import sample_of

_SAMPLE = 50_000  # the topographic error of a larger table is measured on this many rows


@dataclass(frozen=True)
class Quality:
    quantization_error: float
    topographic_error: float
    explained_variance: float
    empty_share: float  # of the nodes


def measure_quality(trained: TrainedMap, distances: np.ndarray) -> Quality:
    """`distances` is each row's distance to its best node."""
    placed = np.flatnonzero(trained.best >= 0)
    chosen = placed[sample_of(len(placed), _SAMPLE)]
    rows = trained.rows[chosen]
    mean = np.nansum(rows, axis=0, dtype=np.float64) / np.maximum((~np.isnan(rows)).sum(axis=0), 1)
    total = np.nansum((rows - mean) ** 2)
    left = np.nansum((rows - trained.weights[trained.best[chosen]]) ** 2)
    return Quality(
        quantization_error=float(distances[placed].mean(dtype=np.float64)),
        topographic_error=topographic_error(rows, trained.weights, trained.grid),
        explained_variance=float(1 - left / total) if total else 1.0,
        empty_share=float((trained.hits == 0).mean()),
    )
