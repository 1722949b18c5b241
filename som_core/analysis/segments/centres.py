"""Ward's method and k-means on points that each stand for a number of rows.

scipy's Ward takes no weights and needs every distance at once. scikit-learn's k-means may return fewer
groups than it was asked for.
"""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from som_core.maps.lanes import kernel
from som_core.maps.search import nearest_nodes

_MOST_ROUNDS = 30


def centres_of(points: np.ndarray, hits: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each group's mean, shape (groups, features)."""
    shares = hits / np.bincount(groups, hits)[groups]
    return coo_array((shares, (groups, np.arange(len(groups))))).tocsr() @ points


@kernel
def _merge_by_chain(centres: np.ndarray, sizes: np.ndarray, pairs: np.ndarray, costs: np.ndarray) -> None:
    """Follow nearest neighbours until two are each other's, and merge those. `centres` is (features, points)."""
    count = len(sizes)
    chain, squares = np.zeros(count, np.int64), np.empty(count)
    length = merged = 0
    while merged < count - 1:
        if length == 0:
            chain[0], length = sizes.argmax(), 1
        a = chain[length - 1]
        squares[:] = 0
        for feature in centres:
            own = feature[a]
            for other in range(count):
                squares[other] += (feature[other] - own) ** 2
        b, lowest = a, np.inf
        for other in range(count):
            if sizes[other] and other != a:
                cost = squares[other] * sizes[other] / (sizes[a] + sizes[other])
                if cost < lowest:
                    b, lowest = other, cost
        # Only a tie, or rounding, leads back to a point before the last but one.
        if not (chain[:length] == b).any():
            chain[length] = b
            length += 1
            continue
        b = chain[length - 2]
        share = sizes[b] / (sizes[a] + sizes[b])
        pairs[merged, 0], pairs[merged, 1], costs[merged] = a, b, squares[b] * sizes[a] * share
        for feature in centres:
            feature[a] += share * (feature[b] - feature[a])
        sizes[a], sizes[b] = sizes[a] + sizes[b], 0
        length, merged = length - 2, merged + 1


def ward_merges(points: np.ndarray, hits: np.ndarray, within: np.ndarray | None = None) -> np.ndarray:
    """Pairs of points whose groups merge, the least rise in squared error first; shape (merges, 2).

    No merge crosses the groups of `within`.
    """
    within = np.zeros(len(points), int) if within is None else within
    merges, costs = [], []
    for group in range(within.max() + 1):
        members = np.flatnonzero(within == group)
        pairs, cost = np.empty((len(members) - 1, 2), np.int64), np.empty(len(members) - 1)
        _merge_by_chain(points[members].T.copy(), hits[members].astype(float), pairs, cost)
        merges.append(members[pairs])
        costs.append(cost)
    return np.concatenate(merges)[np.argsort(np.concatenate(costs), kind="stable")]


def merged_groups(merges: np.ndarray, points: int, count: int) -> np.ndarray:
    """Each point's group, once merging has left `count` of them."""
    done = merges[: points - count]
    return connected_components(coo_array((np.ones(len(done)), done.T), (points, points)), directed=False)[1]


def k_means(points: np.ndarray, hits: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Lloyd's rounds from `groups`, stopping short of one that would empty a group."""
    for _ in range(_MOST_ROUNDS):
        moved = nearest_nodes(points, centres_of(points, hits, groups))[:, 0]
        if (moved == groups).all() or len(np.unique(moved)) <= groups.max():
            break
        groups = moved
    return groups
