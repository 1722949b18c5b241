"""Component planes: each trained column's weights over the map, in the column's own units."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from som_core.tables.encoding import Encoder

_MOST_ORDERED = 300  # the best order of the tree's leaves takes cubic time


@dataclass(frozen=True)
class Plane:
    column: str
    title: str
    values: np.ndarray  # for each node
    is_share: bool
    explained: float


def component_planes(encoder: Encoder, weights: np.ndarray, explained: Mapping[str, float]) -> list[Plane]:
    """Related planes come together. A category shows the share of the level that varies most over the map."""
    planes = []
    for coding, span in zip(encoder.codings, encoder.spans, strict=True):
        if coding.kind == "number":
            title, values = coding.name, coding.decode(weights[:, span])
        else:
            spreads = weights[:, span].std(axis=0)
            level = np.flatnonzero(spreads >= 0.999 * spreads.max())[-1]
            title = f"{coding.name}: {coding.levels[level]}"
            values = (weights[:, span][:, level] / coding.height).clip(0, 1)
        planes.append(Plane(coding.name, title, values, coding.kind == "category", explained[coding.name]))
    return [planes[place] for place in related_order(np.array([plane.values for plane in planes]))]


def related_order(series: np.ndarray) -> np.ndarray:
    """An order of the rows of `series` in which strongly correlated ones, of either sign, are adjacent."""
    if len(series) < 3:
        return np.arange(len(series))
    series = series / np.abs(series).max(axis=1, keepdims=True).clip(1e-300)  # or squares may overflow
    centred = series - series.mean(axis=1, keepdims=True)
    unit = centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-300)
    apart = squareform((1 - np.abs(unit @ unit.T)).clip(0), checks=False)
    return leaves_list(linkage(apart, "average", optimal_ordering=len(series) <= _MOST_ORDERED))
