"""Train again in several ways, to see which findings hold."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import linear_sum_assignment

from som_core.analysis.outliers.score import fit_outliers
from som_core.analysis.segments.segmenter import fit_segmenter
from som_core.analysis.trained import TrainedMap
from som_core.maps.search import nearest_nodes
from som_core.maps.survey import survey_of
from som_core.maps.training import train_map
from som_core.model import Model
from som_core.pipeline import Result, options_for
from som_core.tables.encoding import fit_encoder
from som_core.tables.scaling import Scaling

Report = Callable[[float], None]
SCALINGS: tuple[Scaling, ...] = ("standard", "robust", "min-max")
SEEDS = 3
RESAMPLES = 10
_MOST_RESAMPLED = 100_000


def _refit(model: Model, rows: np.ndarray, seed: int) -> np.ndarray:
    """New weights with the run's settings and grid, from another random start."""
    given, survey = model.recipe.map, survey_of(rows)
    init = "random" if given.init == "random" else "sample"
    options = given.replace(grid=(model.grid.rows, model.grid.cols), init=init, random_state=seed + 1)
    return train_map(rows, options_for(options, model.roles, survey), survey)[1]


def outlier_scores(result: Result, report: Report) -> dict[str, np.ndarray]:
    """Each row's score under every seed and scaling, shape (refits, rows)."""
    table, model, nodes = result.table, result.model, result.placement.nodes
    scores: list[np.ndarray] = []
    for scaling in SCALINGS:
        encoder = fit_encoder(table, model.roles.features(), scaling, model.roles.matrix)
        rows = encoder.encode(table)
        for seed in range(SEEDS):
            report(len(scores) / (len(SCALINGS) * SEEDS))
            # The score asks only which rows are on the map, so the run's own nodes spare a search.
            outliers = fit_outliers(TrainedMap(encoder, model.grid, _refit(model, rows, seed), rows, nodes))
            scores.append(outliers.score(rows, nodes, encoder).astype(np.float32))
    return {"scores": np.array(scores)}


def segment_stability(result: Result, report: Report) -> dict[str, np.ndarray]:
    """Refit on 80% of the rows, cut into as many segments, and pair those with its own.

    `segments` is each one's mean Jaccard overlap with its pair, and `rows` the share of the refits in which a
    row stays in its segment.
    """
    model, placed = result.model, np.flatnonzero(result.placement.nodes >= 0)
    own, count = model.segments.of_node[result.placement.nodes[placed]], model.segments.of_node.max() + 1
    overlap, stays = np.zeros(count), np.full(len(result.table.frame), np.nan, np.float32)
    stays[placed] = 0
    rows, size = model.encoder.encode(result.table), min(-(-4 * len(placed) // 5), _MOST_RESAMPLED)
    for seed in range(RESAMPLES):
        report(seed / RESAMPLES)
        some = np.sort(np.random.default_rng(seed).choice(placed, size, replace=False))
        sample = rows[some]
        weights = _refit(model, sample, seed)
        nodes = nearest_nodes(rows, weights)[:, 0]
        segmenter = fit_segmenter(TrainedMap(model.encoder, model.grid, weights, sample, nodes[some]))
        theirs = segmenter.cut(min(count, segmenter.most), model.segments.method)[nodes[placed]]
        shared = np.bincount(own * count + theirs, minlength=count**2).reshape(count, count)
        jaccard = shared / np.maximum(shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared, 1)
        _, pair = linear_sum_assignment(jaccard, maximize=True)
        overlap += jaccard[np.arange(count), pair]
        stays[placed] += pair[own] == theirs
    return {"segments": overlap / RESAMPLES, "rows": stays / RESAMPLES}
