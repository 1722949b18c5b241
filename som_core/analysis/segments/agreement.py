"""Yardsticks for segments: a label, the best single column, and k-means on the rows."""

from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score

from som_core.analysis.segments.rules import Binned
from som_core.maps.sampling import sample_of
from som_core.threads import single_blas_thread

_SILHOUETTE_ROWS = 3_000


@dataclass(frozen=True)
class Clusters:
    of_row: np.ndarray  # numbered by falling size
    centroids: np.ndarray


def agreement(groups: np.ndarray, label: np.ndarray) -> float:
    """Adjusted Rand index over the rows that have a label: 1 is the same division, 0 is chance."""
    return float(adjusted_rand_score(label[label >= 0], groups[label >= 0]))


def best_single_column(columns: list[Binned], label: np.ndarray, count: int) -> tuple[str, float]:
    """A category divides the rows by its levels, and a number into `count` ranges by k-means."""
    scores = {column.name: agreement(_divided(column, count), label) for column in columns}
    return max(scores.items(), key=lambda item: item[1])


def _divided(column: Binned, count: int) -> np.ndarray:
    if column.centres is None:
        return column.codes
    sizes = np.bincount(column.codes, minlength=len(column.centres))
    used = np.flatnonzero(sizes[:-1])
    groups = np.full(len(sizes), -1)
    if len(used):
        groups[used] = k_means(column.centres[used, None], count, sizes[used], starts=3).of_row
    return groups[column.codes]


def k_means(rows: np.ndarray, count: int, weights: np.ndarray | None = None, starts: int = 10) -> Clusters:
    count = min(count, len(np.unique(rows, axis=0)))
    with single_blas_thread():
        fitted = KMeans(count, n_init=starts, random_state=0).fit(rows, sample_weight=weights)
    order = np.argsort(-np.bincount(fitted.labels_, minlength=count), kind="stable")
    return Clusters(np.argsort(order)[fitted.labels_], fitted.cluster_centers_[order])


def silhouette(rows: np.ndarray, groups: np.ndarray) -> float | None:
    """None where it is not defined: for one group, or one row in each."""
    some = sample_of(len(rows), _SILHOUETTE_ROWS)
    return (
        float(silhouette_score(rows[some], groups[some])) if 1 < len(set(groups[some])) < len(some) else None
    )
