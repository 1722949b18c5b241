"""Patterns among the rows that were flagged: tight groups, and categories that come up too often."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from scipy.special import bdtrc

from som_core.wording import percent

SMALLEST_GROUP = 4


def suspect_groups(rows: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """A group number for each row, from 0 in order of first member; -1 for a row in none.

    Two rows are linked if they are over twice as close to each other as either is to what is expected of it.
    """
    rows = np.where(np.isnan(rows), expected, rows)
    away = np.linalg.norm(rows - expected, axis=1)
    _, parts = connected_components(2 * cdist(rows, rows) < np.minimum.outer(away, away), directed=False)
    large = np.flatnonzero(np.bincount(parts) >= SMALLEST_GROUP)
    return np.where(np.isin(parts, large), np.searchsorted(large, parts), -1)


@dataclass(frozen=True)
class Excess:
    column: str
    level: str
    flagged: float  # the level's share of the flagged rows
    overall: float

    @property
    def sentence(self) -> str:
        return (
            f"{self.column} is “{self.level}” for {percent(self.flagged)} of these rows, but for only "
            f"{percent(self.overall)} of all. Belonging to a minority is no reason for suspicion in itself."
        )


def excess(column: str, levels: list[str], flagged: np.ndarray, overall: np.ndarray) -> Excess | None:
    """The level, if any, that holds a quarter of the flagged rows, at three times its share and beyond chance."""
    here, usual = flagged / max(flagged.sum(), 1), overall / max(overall.sum(), 1)
    heavy = (here >= 0.25) & (here >= 3 * usual) & (bdtrc(flagged - 1, flagged.sum(), usual) < 1e-4)
    if not heavy.any():
        return None
    level = int(np.where(heavy, here, 0).argmax())
    return Excess(column, levels[level], here[level], usual[level])
