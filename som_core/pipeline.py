"""Table + recipe -> model and placed rows. The page, the command and the API all come through here."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from som_core.analysis.outliers import fit_outliers
from som_core.analysis.quality import measure_quality
from som_core.analysis.segments import fit_segmenter
from som_core.analysis.trained import TrainedMap
from som_core.maps.estimator import SOM
from som_core.maps.plan import Plan, plan_for
from som_core.maps.quality import quantization_error
from som_core.maps.survey import survey_of
from som_core.model import EXPLAINED_SHARE, Model, Placement, Segments, place
from som_core.recipe import Recipe, Roles, roles_for
from som_core.tables.encoding import Encoder, fit_encoder
from som_core.tables.subset import take_rows, unpack_rows
from som_core.tables.table import Table

Progress = Callable[[float, float], None]  # the share of training done, and the quantization error so far
_WATCHED_ROWS = 1_000


@dataclass(frozen=True)
class Result:
    table: Table  # only the recipe's subset, if it has one
    model: Model
    placement: Placement

    @cached_property
    def rows(self) -> pd.DataFrame:
        """One row for each data row: every input column, and the `som_*` ones."""
        return self.model.scored_rows(self.table, self.placement)


def chosen_rows(table: Table, recipe: Recipe) -> Table:
    return take_rows(table, unpack_rows(recipe.subset, len(table.frame))) if recipe.subset else table


def train(table: Table, recipe: Recipe, progress: Progress | None = None) -> Result:
    table, roles, encoder, rows = _prepare(table, recipe)
    som = SOM(**dict(recipe.map)).fit(rows, progress=_watcher(rows, progress) if progress else None)
    grid = som.plan_.grid
    trained = TrainedMap(encoder, grid, som.weights_.reshape(grid.size, -1), rows, som.labels_)
    outliers, segmenter = fit_outliers(trained), fit_segmenter(trained)
    placement = place(rows, trained.best, trained.weights, outliers, encoder)
    of_node = segmenter.cut(recipe.segments or segmenter.suggested, recipe.segment_method)
    model = Model(
        recipe=recipe,
        roles=roles,
        encoder=encoder,
        plan=som.plan_,
        weights=trained.weights,
        hits=trained.hits,
        quality=measure_quality(trained, placement.distances),
        outliers=outliers,
        unusual_from=_unusual_from(placement.scores[trained.best >= 0]),
        segmenter=segmenter,
        segments=Segments(of_node, tuple(f"Segment {n}" for n in range(of_node.max() + 1))),
    )
    return Result(table, model, placement)


def preview_plan(table: Table, recipe: Recipe) -> Plan:
    """The settings that `train` would use, without training."""
    return plan_for(recipe.map, survey_of(_prepare(table, recipe)[-1]))


def _prepare(table: Table, recipe: Recipe) -> tuple[Table, Roles, Encoder, np.ndarray]:
    recipe.map.check_limits()
    roles = roles_for(recipe, table.info)
    table = chosen_rows(table, recipe)
    encoder = fit_encoder(table, roles.features(), roles.scaling, roles.matrix)
    return table, roles, encoder, encoder.encode(table)


def _watcher(rows: np.ndarray, progress: Progress) -> Callable[[float, np.ndarray], None]:
    watched = rows[np.random.default_rng(0).choice(len(rows), min(len(rows), _WATCHED_ROWS), replace=False)]
    return lambda done, weights: progress(done, quantization_error(watched, np.ascontiguousarray(weights)))


def _unusual_from(scores: np.ndarray) -> float:
    count = int(np.ceil(EXPLAINED_SHARE * len(scores)))
    return float(np.partition(scores, -count)[-count])
