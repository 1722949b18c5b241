"""Try grid sizes and schedules within a time budget, and judge each on rows that it was not trained on."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np

from som_core.errors import SettingError
from som_core.maps.estimator import SOM
from som_core.maps.options import MapOptions
from som_core.maps.plan import plan_for
from som_core.maps.sampling import sample_of
from som_core.pipeline import prepare, preview_survey
from som_core.recipe import Recipe
from som_core.tables.subset import take_rows
from som_core.tables.table import Table

FEWEST_ROWS = 50
_MOST_ROWS = 60_000
_FOLDS = 3  # a fifth of a small table is too few rows to judge by, so several are held out in turn
_SIZES = (1, 2, 0.5, 3)  # times the automatic number of nodes
_FINAL_SIGMAS = (None, 0.8, 0.4, 1.1)


@dataclass(frozen=True)
class Trial:
    options: MapOptions
    title: str
    quantization_error: float
    topographic_error: float


def balanced(trials: list[Trial]) -> int:
    """The place of the best, when 1% of the first trial's quantization error weighs as 0.01 of topographic."""
    base = trials[0].quantization_error or 1.0
    return int(np.argmin([trial.quantization_error / base + trial.topographic_error for trial in trials]))


def tune(
    table: Table, recipe: Recipe, seconds: float, report: Callable[[float], None] = lambda _: None
) -> list[Trial]:
    """The first trial is the automatic map. The columns, scaling, node shape, edges and seed are the recipe's."""
    started, given = time.monotonic(), recipe.map
    automatic = given.unscheduled().replace(grid=None)
    plan = plan_for(automatic, preview_survey(table, recipe))
    table, roles, encoder = prepare(table, recipe)
    rows = encoder.encode(take_rows(table, sample_of(len(table.frame), _MOST_ROWS)))
    rows = np.random.default_rng(0).permutation(rows[~np.isnan(rows).all(axis=1)])
    if roles.matrix or len(rows) < FEWEST_ROWS:
        raise SettingError(
            f"Tuning holds rows out, so it needs a table of {FEWEST_ROWS} rows or more, and no matrix."
        )
    folds = [np.arange(len(rows)) % 5 == fold for fold in range(_FOLDS if len(rows) < 3_000 else 1)]
    algorithms = ["online", "batch"] if plan.algorithm == "online" else ["batch"]
    candidates = list(product(algorithms, _FINAL_SIGMAS, _SIZES))
    trials: list[Trial] = []
    for algorithm, final, size in candidates:
        spent = time.monotonic() - started
        if trials and spent * (1 + 2 / len(trials)) > seconds:
            break
        report(max(spent / seconds, len(trials) / len(candidates)))
        step = 1 + given.toroidal
        grid = (
            max(step * round(plan.grid.rows * size**0.5 / step), 2),
            max(round(plan.grid.cols * size**0.5), 2),
        )
        options = automatic.replace(grid=grid, sigma_final=final, algorithm=algorithm)
        errors = []
        for held in folds:
            som = SOM(**dict(options)).fit(rows[~held])
            errors.append((som.quantization_error(rows[held]), som.topographic_error(rows[held])))
        title = f"{grid[0]} × {grid[1]}, {algorithm}, final sigma {som.plan_.sigma_final:g}"
        trials.append(Trial(options, title, *np.mean(errors, axis=0).tolist()))
    return trials
