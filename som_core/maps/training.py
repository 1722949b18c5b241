"""Train a map on an array. `SOM` wraps this; the pipeline calls it directly, as scikit-learn is slow to import."""

from collections.abc import Callable
from functools import partial

import numpy as np

from som_core.maps.batch import train_batch
from som_core.maps.online import train_online
from som_core.maps.options import MapOptions
from som_core.maps.plan import Plan, plan_for
from som_core.maps.starts import starting_weights
from som_core.maps.survey import Survey, survey_of

Watcher = Callable[[float, np.ndarray], None]  # gets the share done and the weights so far; may raise to stop


def train_map(
    rows: np.ndarray, options: MapOptions, survey: Survey | None = None, watch: Watcher | None = None
) -> tuple[Plan, np.ndarray]:
    """The settings that were used, and the weights (nodes, features). `survey` is that of `rows`, if known."""
    survey = survey or survey_of(rows)
    plan = plan_for(options, survey)
    rng = np.random.default_rng(options.random_state)
    start = starting_weights(options.init, rows, survey, plan.grid, rng)
    train = partial(train_online, watched=bool(watch)) if plan.algorithm == "online" else train_batch
    if watch:
        watch(0.0, start)
    for done, weights in train(rows, start, plan, rng):
        if watch:
            watch(done, weights)
    return plan, np.ascontiguousarray(weights)
