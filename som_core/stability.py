"""Train again in several ways, to see which findings hold."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import linear_sum_assignment

from som_core.analysis.outliers.score import fit_outliers
from som_core.analysis.segments.segmenter import fit_segmenter
from som_core.analysis.trained import TrainedMap
from som_core.maps.search import nearest_nodes
from som_core.pipeline import Result, fit_map
from som_core.tables.encoding import Encoder, fit_encoder
from som_core.tables.scaling import Scaling

Report = Callable[[float], None]
SCALINGS: tuple[Scaling, ...] = ("standard", "robust", "min-max")
SEEDS = 3
RESAMPLES = 10
_MOST_RESAMPLED = 100_000


def _refit(result: Result, encoder: Encoder, rows: np.ndarray, seed: int) -> TrainedMap:
    """With the run's settings and grid, from another random start."""
    model = result.model
    init = "random" if model.recipe.map.init == "random" else "sample"
    options = model.recipe.map.replace(
        grid=(model.grid.rows, model.grid.cols), init=init, random_state=seed + 1
    )
    return fit_map(result.table, model.roles, encoder, rows, options)[0]


def outlier_scores(result: Result, report: Report) -> dict[str, np.ndarray]:
    """Each row's score under every seed and scaling, shape (refits, rows)."""
    table, roles = result.table, result.model.roles
    scores: list[np.ndarray] = []
    for scaling in SCALINGS:
        encoder = fit_encoder(table, roles.features(), scaling, roles.matrix)
        rows = encoder.encode(table)
        for seed in range(SEEDS):
            report(len(scores) / (len(SCALINGS) * SEEDS))
            outliers = fit_outliers(_refit(result, encoder, rows, seed))
            scores.append(outliers.score(rows, result.placement.nodes, encoder).astype(np.float32))
    return {"scores": np.array(scores)}


def segment_stability(result: Result, report: Report) -> dict[str, np.ndarray]:
    """Refit on 80% of the rows, cut into as many segments, and pair those with its own.

    `segments` is each one's mean Jaccard overlap with its pair, and `rows` the share of the refits in which a
    row stays in its segment.
    """
    of_node, method = result.model.segments.of_node, result.model.segments.method
    placed = np.flatnonzero(result.placement.nodes >= 0)
    own, count = of_node[result.placement.nodes[placed]], of_node.max() + 1
    overlap, stays = np.zeros(count), np.full(len(result.table.frame), np.nan, np.float32)
    stays[placed] = 0
    encoder = result.model.encoder
    rows = encoder.encode(result.table)
    for seed in range(RESAMPLES):
        report(seed / RESAMPLES)
        some = np.random.default_rng(seed).choice(
            placed, min(-(-4 * len(placed) // 5), _MOST_RESAMPLED), False
        )
        trained = _refit(result, encoder, rows[np.sort(some)], seed)
        segmenter = fit_segmenter(trained)
        theirs = segmenter.cut(min(count, segmenter.most), method)[
            nearest_nodes(rows, trained.weights)[placed, 0]
        ]
        shared = np.bincount(own * count + theirs, minlength=count**2).reshape(count, count)
        jaccard = shared / np.maximum(shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared, 1)
        _, pair = linear_sum_assignment(jaccard, maximize=True)
        overlap += jaccard[np.arange(count), pair]
        stays[placed] += pair[own] == theirs
    return {"segments": overlap / RESAMPLES, "rows": stays / RESAMPLES}
