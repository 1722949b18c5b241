"""Table + recipe -> model and placed rows. The page, the command and the API all come through here."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from som_core.analysis.drift import baseline_of
from som_core.analysis.matrix import dissimilarities, matrix_options, mds_start
from som_core.analysis.outliers.score import fit_outliers
from som_core.analysis.quality import measure_quality
from som_core.analysis.replay import Recorder, Replay
from som_core.analysis.segments.naming import segment_names
from som_core.analysis.segments.segmenter import Segmenter, fit_segmenter
from som_core.analysis.summaries import summarize
from som_core.analysis.trained import TrainedMap
from som_core.errors import TableError
from som_core.maps.options import MapOptions
from som_core.maps.plan import plan_for
from som_core.maps.quality import quantization_error
from som_core.maps.sampling import sample_of
from som_core.maps.search import nearest_nodes
from som_core.maps.survey import SURVEYED_ROWS, Survey, survey_of
from som_core.maps.training import Watcher, train_map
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
    replay: Replay | None = None  # recorded only if someone watched the training

    @cached_property
    def rows(self) -> pd.DataFrame:
        """One row for each data row: every input column, and the `som_*` ones."""
        return self.model.scored_rows(self.table, self.placement)


def chosen_rows(table: Table, recipe: Recipe) -> Table:
    return take_rows(table, unpack_rows(recipe.subset, len(table.frame))) if recipe.subset else table


def train(table: Table, recipe: Recipe, progress: Progress | None = None) -> Result:
    table, roles, encoder = prepare(table, recipe)
    rows = encoder.encode(table)
    survey = survey_of(rows)
    options = options_for(recipe.map, roles, survey)
    plan = plan_for(options, survey)
    grid, recorder = plan.grid, Recorder(plan.grid, survey)
    if roles.matrix and options.init == "pca":
        options = options.replace(
            init=mds_start(dissimilarities(table, roles.matrix), rows, grid, plan.sigma)
        )
    _, weights = train_map(rows, options, survey, _watcher(rows, recorder, progress) if progress else None)
    trained = TrainedMap(encoder, grid, weights, rows, nearest_nodes(rows, weights)[:, 0].astype(np.int64))
    outliers, segmenter = fit_outliers(trained), fit_segmenter(trained)
    placement = place(rows, trained.best, weights, outliers, encoder)
    model = Model(
        recipe=recipe,
        roles=roles,
        encoder=encoder,
        plan=plan,
        weights=weights,
        hits=trained.hits,
        quality=measure_quality(trained, placement.distances),
        outliers=outliers,
        unusual_from=_unusual_from(placement.scores[trained.best >= 0]),
        segmenter=segmenter,
        baseline=baseline_of(table, encoder, trained.hits),
        segments=_segments(table, trained, segmenter, recipe),
        precedent=table.info.precedent,
    )
    return Result(table, model, placement, recorder.replay() if progress else None)


def _segments(table: Table, trained: TrainedMap, segmenter: Segmenter, recipe: Recipe) -> Segments:
    count = recipe.segments or segmenter.suggested
    of_node = segmenter.cut(count, recipe.segment_method)
    # Names need only each segment's totals, so a segment stands in for a node.
    of_row = np.append(of_node, -1).astype(np.int32)[trained.best]
    summaries = [summarize(table, c.name, c.kind, of_row, count) for c in trained.encoder.codings]
    names = segment_names(np.arange(count), np.bincount(of_node, trained.hits), summaries)
    return Segments(recipe.segment_method, count, of_node, names)


def preview_survey(table: Table, recipe: Recipe) -> Survey:
    """Enough for `plan_for` to give the settings that `train` would use. Only the surveyed rows are encoded."""
    table, _, encoder = prepare(table, recipe)
    surveyed = take_rows(table, sample_of(len(table.frame), SURVEYED_ROWS))
    return replace(survey_of(encoder.encode(surveyed)), rows=len(table.frame))


def options_for(options: MapOptions, roles: Roles, survey: Survey) -> MapOptions:
    """A matrix has automatic values of its own."""
    return matrix_options(options, plan_for(options, survey).grid) if roles.matrix else options


def prepare(table: Table, recipe: Recipe) -> tuple[Table, Roles, Encoder]:
    recipe.map.check_limits()
    roles = roles_for(recipe, table.info)
    if table.info.rows == 1 and not roles.named("feature"):
        raise TableError("There is nothing to train on: the table has only one row.")
    table = chosen_rows(table, recipe)
    encoder = fit_encoder(table, roles.features(), roles.scaling, roles.matrix)
    return table, roles, encoder


def _watcher(rows: np.ndarray, recorder: Recorder, progress: Progress) -> Watcher:
    watched = rows[sample_of(len(rows), _WATCHED_ROWS)]

    def watch(done: float, weights: np.ndarray) -> None:
        recorder.watch(done, weights)
        progress(done, quantization_error(watched, np.ascontiguousarray(weights)))

    return watch


def _unusual_from(scores: np.ndarray) -> float:
    """Where the cut falls among a great many copies of one row, it goes above them."""
    count = int(np.ceil(EXPLAINED_SHARE * len(scores)))
    cut = np.partition(scores, -count)[-count]
    crowded = np.count_nonzero(scores >= cut) > 2 * count and cut < scores.max()
    return float(scores[scores > cut].min() if crowded else cut)
