"""How well a map fits its rows."""

from dataclasses import dataclass

import numpy as np

from som_core.analysis.trained import TrainedMap
from som_core.maps.quality import topographic_error
from som_core.maps.sampling import sample_of
from som_core.maps.search import distances

_SAMPLE = 50_000  # the topographic error of a larger table is measured on this many rows


@dataclass(frozen=True)
class Quality:
    quantization_error: float
    topographic_error: float
    explained_variance: float
    empty_share: float  # of the nodes


def measure_quality(trained: TrainedMap, to_best: np.ndarray) -> Quality:
    """`to_best` is each row's distance to its best node."""
    placed = np.flatnonzero(trained.best >= 0)
    chosen = placed[sample_of(len(placed), _SAMPLE)]
    rows = trained.rows[chosen]
    present = ~np.isnan(rows)
    mean = rows.sum(axis=0, dtype=np.float64, where=present) / np.maximum(present.sum(axis=0), 1)
    to_mean = distances(rows, mean[None], np.zeros((len(rows), 1), np.int32))[:, 0]
    seen = present.sum(axis=1)  # weighing by it undoes the rescaling of a distance with gaps
    total, left = (to_mean**2 * seen).sum(), (to_best[chosen].astype(np.float64) ** 2 * seen).sum()
    return Quality(
        quantization_error=float(to_best[placed].mean(dtype=np.float64)),
        topographic_error=topographic_error(rows, trained.weights, trained.grid),
        explained_variance=float(1 - left / total) if total else 1.0,
        empty_share=float((trained.hits == 0).mean()),
    )
