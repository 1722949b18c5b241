"""Train again in several ways, to see which findings hold."""

from collections.abc import Callable
from itertools import product

import numpy as np
from scipy.optimize import linear_sum_assignment

from som_core.maps.search import nearest_nodes
from som_core.pipeline import Result, train
from som_core.recipe import Recipe
from som_core.tables.subset import take_rows

Report = Callable[[float], None]
SCALINGS, SEEDS = ("standard", "robust", "min-max"), 3
RESAMPLES = 10
_MOST_RESAMPLED = 100_000


def _again(result: Result, seed: int, **changes: object) -> Recipe:
    """The run's recipe for its own rows, on the same grid, from another random start."""
    recipe, grid = result.model.recipe, result.model.grid
    init = "random" if recipe.map.init == "random" else "sample"
    options = recipe.map.replace(grid=(grid.rows, grid.cols), init=init, random_state=seed + 1)
    return recipe.replace(subset=None, map=options, **changes)


def outlier_scores(result: Result, report: Report) -> dict[str, np.ndarray]:
    """Each row's score under every seed and scaling, shape (refits, rows)."""
    refits = list(product(SCALINGS, range(SEEDS)))
    scores = np.empty((len(refits), len(result.table.frame)), np.float32)
    for done, (scaling, seed) in enumerate(refits):
        report(done / len(refits))
        scores[done] = train(result.table, _again(result, seed, scaling=scaling, segments=1)).placement.scores
    return {"scores": scores}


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
    for seed in range(RESAMPLES):
        report(seed / RESAMPLES)
        some = np.random.default_rng(seed).choice(
            placed, min(-(-4 * len(placed) // 5), _MOST_RESAMPLED), False
        )
        model = train(take_rows(result.table, np.sort(some)), _again(result, seed, segments=1)).model
        cut = model.segmenter.cut(min(count, model.segmenter.most), method)
        theirs = cut[nearest_nodes(model.encoder.encode(result.table), model.weights)[placed, 0]]
        shared = np.bincount(own * count + theirs, minlength=count**2).reshape(count, count)
        jaccard = shared / np.maximum(shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared, 1)
        _, pair = linear_sum_assignment(jaccard, maximize=True)
        overlap += jaccard[np.arange(count), pair]
        stays[placed] += pair[own] == theirs
    return {"segments": overlap / RESAMPLES, "rows": stays / RESAMPLES}
