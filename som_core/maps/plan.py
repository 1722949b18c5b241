"""A complete training plan: the user's settings, with every automatic value filled in."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from som_core.maps.grid import Grid
from som_core.maps.neighborhood import Neighborhood
from som_core.maps.options import Decay, MapOptions
from som_core.maps.survey import Survey

_MOST_NODES = 900
_STEPS_PER_NODE = 400
_LEARNING_RATE = 0.2
_SIGMA_FINAL = 0.55
# Online training gives the better map, and is chosen while it takes no noticeable time.
_MOST_ONLINE_ROWS = 5_000
_MOST_ONLINE_WORK = 2_000_000_000  # iterations x nodes x features


@dataclass(frozen=True)
class Plan:
    grid: Grid
    algorithm: Literal["online", "batch"]
    sigma: float
    sigma_final: float
    learning_rate: float  # online only
    iterations: int  # online only
    epochs: int | None  # batch only; None: the sampled schedule
    neighborhood: Neighborhood
    decay: Decay

    def sigma_at(self, time: np.ndarray) -> np.ndarray:
        """`time` is the share of training done."""
        if self.decay == "exponential":
            return self.sigma * np.exp(time * np.log(self.sigma_final / self.sigma))
        if self.decay == "linear":
            return self.sigma + (self.sigma_final - self.sigma) * time
        return self.sigma / (1 + 2 * time)

    def rate_at(self, time: np.ndarray) -> np.ndarray:
        if self.decay == "exponential":
            return self.learning_rate * np.exp(-time)
        if self.decay == "linear":
            return self.learning_rate * (1 - time)
        return self.learning_rate / (1 + 2 * time)


def plan_for(options: MapOptions, survey: Survey) -> Plan:
    options.check_limits()
    rows, cols = options.shape or _default_shape(survey, even_rows=options.toroidal)
    grid = Grid(rows, cols, options.topology, options.toroidal)
    iterations = options.iterations or max(_STEPS_PER_NODE * grid.size, survey.rows)
    small = (
        survey.rows <= _MOST_ONLINE_ROWS and iterations * grid.size * len(survey.mean) <= _MOST_ONLINE_WORK
    )
    online = options.wants_online or (small and not options.wants_batch)
    sigma, sigma_final = _widths(options, grid)
    return Plan(
        grid=grid,
        algorithm="online" if online else "batch",
        sigma=sigma,
        sigma_final=sigma_final,
        learning_rate=options.learning_rate or _LEARNING_RATE,
        iterations=iterations,
        epochs=options.epochs,
        neighborhood=options.neighborhood,
        decay=options.decay,
    )


def _widths(options: MapOptions, grid: Grid) -> tuple[float, float]:
    # Cut off below 1, a neighbourhood would hold the best node alone, and the map would lose its order.
    final = options.sigma_final or (_SIGMA_FINAL if options.neighborhood == "gaussian" else 1.0)
    if options.decay == "asymptotic":
        sigma = options.sigma or round(3 * final, 2)
        return sigma, sigma / 3
    sigma = options.sigma or max(max(grid.rows, grid.cols) / 4, final, 1.0)
    return sigma, min(final, sigma)


def automatic_nodes(rows: int) -> float:
    """About 5 sqrt(rows), and more for a few items, which want room for their names."""
    return min(max(5 * rows**0.5, min(4 * rows, 64)), _MOST_NODES)


def _default_shape(survey: Survey, even_rows: bool) -> tuple[int, int]:
    """The sides follow the main axes, up to 2 to 1."""
    nodes = automatic_nodes(survey.rows)
    long, short = np.linalg.norm(survey.axes / (np.abs(survey.axes).max() or 1), axis=1)
    ratio = 2.0 if long >= 2 * short else long / short
    step = 2 if even_rows else 1
    rows = max(2, step * round((nodes / ratio) ** 0.5 / step))
    return rows, max(rows, round(nodes / rows))
