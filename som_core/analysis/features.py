"""Faults in what a map was given to train on: a column that outweighs the rest, and columns that repeat."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from som_core.tables.encoding import Encoder
from som_core.threads import single_blas_thread

_SAME = 0.99  # correlation
_FEWEST_ROWS = 50  # among fewer, columns agree by chance
_RAREST_LEVEL = 0.05  # a rarer value that repeats hardly moves the map


def _centred(rows: np.ndarray) -> np.ndarray:
    """With 0 in the gaps."""
    seen = np.maximum((~np.isnan(rows)).sum(axis=0), 1)
    return np.nan_to_num(rows - np.nansum(rows, axis=0, dtype=np.float64) / seen)


def variance_shares(rows: np.ndarray, encoder: Encoder) -> np.ndarray:
    """Each column's part of all squared distances."""
    squares = np.add.reduceat((_centred(rows) ** 2).sum(axis=0), [span.start for span in encoder.spans])
    return squares / (squares.sum() or 1)


def repeated_columns(rows: np.ndarray, encoder: Encoder) -> list[list[str]]:
    """Groups of columns that share a feature, such as a level that always occurs in all of them. Largest first."""
    if len(rows) < _FEWEST_ROWS:
        return []
    centred = _centred(rows)
    varied = np.minimum((centred > 0).mean(axis=0), (centred < 0).mean(axis=0)) >= _RAREST_LEVEL
    unit = (centred[:, varied] / np.linalg.norm(centred[:, varied], axis=0)).astype(np.float32)
    owners = np.repeat(np.arange(len(encoder.codings)), [coding.width for coding in encoder.codings])[varied]
    with single_blas_thread():
        first, second = np.nonzero(np.abs(unit.T @ unit) >= _SAME)
    linked = np.zeros((len(encoder.codings),) * 2, bool)
    linked[owners[first], owners[second]] = True
    _, parts = connected_components(linked, directed=False)
    names = np.array(encoder.names, object)
    groups = [names[parts == part].tolist() for part in np.flatnonzero(np.bincount(parts) > 1)]
    return sorted(groups, key=len, reverse=True)
