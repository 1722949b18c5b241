"""The weights that training starts from."""

from typing import Literal

import numpy as np

from som_core.errors import SettingError
from som_core.maps.grid import Grid
from som_core.maps.survey import Survey

Start = Literal["pca", "sample", "random"]


def starting_weights(
    init: Start | list, rows: np.ndarray, survey: Survey, grid: Grid, rng: np.random.Generator
) -> np.ndarray:
    """Shape (nodes, features), float64."""
    features = rows.shape[1]
    if init == "pca":
        return _sheet(survey, grid)
    if init == "random":
        return rng.uniform(survey.low, survey.high, (grid.size, features))
    if init == "sample":
        chosen = rows[rng.choice(len(rows), grid.size, replace=grid.size > len(rows))]
        return np.where(np.isnan(chosen), survey.mean, chosen)
    weights = np.array(init, np.float64)
    if weights.shape != (grid.rows, grid.cols, features):
        raise SettingError(
            f"init has shape {weights.shape}, but the map needs {grid.rows, grid.cols, features}."
        )
    return weights.reshape(grid.size, features)


def _sheet(survey: Survey, grid: Grid) -> np.ndarray:
    """A flat sheet through the mean, its longer side along the first main axis."""
    places = grid.positions - grid.positions.mean(axis=0)
    reach = np.abs(places).max(axis=0)
    places = 1.5 * places / np.maximum(reach, 0.5)
    long, short = places.T if reach[0] >= reach[1] else places.T[::-1]
    return survey.mean + np.outer(long, survey.axes[0]) + np.outer(short, survey.axes[1])
