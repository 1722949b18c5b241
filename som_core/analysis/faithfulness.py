"""How faithfully a map shows a matrix of similarities or distances between items."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import pdist
from scipy.stats import rankdata

from som_core.analysis.matrix import classical_mds
from som_core.maps.grid import Grid


@dataclass(frozen=True)
class Misplaced:
    first: int
    second: int
    too_far: bool  # else: too close


@dataclass(frozen=True)
class Faithfulness:
    """Spearman's correlation, over all pairs of items, of the input's dissimilarity with a distance."""

    across_grid: float
    along_map: float  # by the shortest path of distances between adjacent nodes' weights
    classical_mds: float  # in two dimensions, for comparison
    worst: list[Misplaced]


def faithfulness(apart: np.ndarray, nodes: np.ndarray, grid: Grid, weights: np.ndarray) -> Faithfulness:
    """`apart` is from `dissimilarities`, and `nodes` is each item's node."""
    first, second = np.triu_indices(len(apart), 1)
    known = ~np.isnan(apart[first, second]) & (nodes[first] >= 0) & (nodes[second] >= 0)
    first, second = first[known], second[known]
    steps = coo_array((grid.edge_lengths(weights) + 1e-12, tuple(grid.edges.T)), (grid.size, grid.size))
    sources, source_of = np.unique(nodes.clip(0), return_inverse=True)
    paths = dijkstra(steps.tocsr(), directed=False, indices=sources)
    wanted = rankdata(apart[first, second])
    across = rankdata(grid.distance(nodes[first], nodes[second]).round(9))
    worst = np.argsort(-np.abs(across - wanted), kind="stable")[:5]
    return Faithfulness(
        across_grid=_correlation(wanted, across),
        along_map=_correlation(wanted, rankdata(paths[source_of[first], nodes[second]].round(9))),
        classical_mds=_correlation(wanted, rankdata(pdist(classical_mds(apart))[known])),
        worst=[
            Misplaced(first[p], second[p], across[p] > wanted[p]) for p in worst if across[p] != wanted[p]
        ],
    )


def _correlation(a: np.ndarray, b: np.ndarray) -> float:
    return float(np.corrcoef(a, b)[0, 1]) if len(a) > 1 and np.ptp(a) and np.ptp(b) else 0.0
