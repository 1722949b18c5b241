"""Find each row's nearest nodes, exactly.

For many rows, the nodes are put into groups, each with a centre and a radius. Rows are sorted by their nearest
centre, so that a tile holds similar rows; it then skips every group whose nearest possible point is farther from
each row than that row's best node so far.
"""

from typing import NamedTuple

import numpy as np

from som_core.maps.frame import Frame, frame_around
from som_core.maps.lanes import (
    LANES,
    Lanes,
    aligned_zeros,
    inlined,
    kernel,
    least,
    load,
    minimum,
    root,
    spread,
    store,
    where_less,
)
from som_core.maps.tiles import fill_tile, tile_distances
from som_core.threads import in_parts

_SORTED_ROWS = 32_768  # at a time, so that they stay in the cache
_FEWEST_ROWS, _FEWEST_NODES = 2_000, 150  # below either, grouping costs more than it saves
_GROUPS = 1.5  # times the root of the number of nodes
_MARGIN = 1.001  # for rounding


class _Groups(NamedTuple):
    weights: np.ndarray  # float32 (nodes, features), group after group
    numbers: np.ndarray  # the node that each of those is
    bounds: np.ndarray  # where each group starts, and the last ends
    centres: np.ndarray
    radii: np.ndarray


@kernel
def _one_group(weights: np.ndarray) -> _Groups:
    count = len(weights)
    return _Groups(weights, np.arange(count), np.array([0, count]), weights[:1], np.full(1, np.inf))


@inlined
def _lowest(squares: np.ndarray, start: int, stop: int, lowest: Lanes) -> Lanes:
    for place in range(start, stop):
        lowest = minimum(load(squares, place, 0), lowest)
    return lowest


@kernel
def _scan(rows: np.ndarray, picks: np.ndarray, frame: Frame, groups: _Groups, out: np.ndarray) -> None:
    """out[row] for the rows `picks`. More than one node a row needs `_one_group`, since the rest is skipped."""
    weights, numbers, bounds, centres, radii = groups
    tile, found = aligned_zeros(rows.shape[1], LANES), aligned_zeros(1, LANES)
    to_centres, squares = aligned_zeros(len(centres), LANES), aligned_zeros(len(weights), LANES)
    visited, places = np.empty(len(centres), np.bool_), np.empty(len(weights), np.float32)
    for start in range(0, len(picks), LANES):
        own = picks[start : start + LANES]
        fill_tile(rows, own, frame, tile)
        tile_distances(tile, centres, to_centres)
        to_home = _lowest(to_centres, 0, len(centres), spread(np.inf))
        lowest, reach, used = spread(np.inf), spread(np.inf), 0
        visited[:] = False
        for sweep in range(2):  # first the groups that are some row's nearest, to get a tight bound
            for group in range(len(centres)):
                limit = to_home if sweep == 0 else (reach + radii[group]) * (reach + radii[group]) * _MARGIN
                if visited[group] or least(load(to_centres, group, 0) - limit) > 0:
                    continue
                first, count = bounds[group], bounds[group + 1] - bounds[group]
                tile_distances(tile, weights[first : first + count], squares[used:])
                for step in range(count):
                    places[used + step] = numbers[first + step]
                lowest = _lowest(squares, used, used + count, lowest)
                visited[group], reach, used = True, root(lowest), used + count
        for rank in range(out.shape[1]):
            if rank:
                lowest = _lowest(squares, 0, used, spread(np.inf))
            best = spread(np.inf)
            for place in range(used):
                best = minimum(where_less(lowest, load(squares, place, 0), np.inf, places[place]), best)
            store(found, 0, 0, best)
            for lane in range(len(own)):
                out[own[lane], rank] = found[0, lane]
                squares[int(found[0, lane]), lane] = np.inf


@kernel
def _sorted_by(homes: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """A counting sort: the order, and where each of the `count` values starts."""
    bounds, order = np.zeros(count + 2, np.int64), np.empty(len(homes), np.int64)
    for place in range(len(homes)):
        bounds[homes[place, 0] + 2] += 1
    for home in range(count):
        bounds[home + 2] += bounds[home + 1]
    for place in range(len(homes)):
        order[bounds[homes[place, 0] + 1]] = place
        bounds[homes[place, 0] + 1] += 1
    return order, bounds[:-1]


def _grouped(weights: np.ndarray) -> _Groups:
    """By two rounds of k-means, from evenly spread nodes."""
    same, homes = Frame(np.zeros(weights.shape[1]), 1.0), np.empty((len(weights), 1), np.int32)
    centres = weights[
        (np.arange(int(_GROUPS * len(weights) ** 0.5)) * 0.618034 % 1 * len(weights)).astype(int)
    ]
    for _ in range(2):
        _scan(weights, np.arange(len(weights)), same, _one_group(centres), homes)
        order, bounds = _sorted_by(homes, len(centres))
        members, bounds = weights[order], np.unique(bounds)
        centres = (np.add.reduceat(members, bounds[:-1]) / np.diff(bounds)[:, None]).astype(np.float32)
    offsets = members - centres.repeat(np.diff(bounds), axis=0)
    radii = np.sqrt(
        np.maximum.reduceat(np.einsum("nf,nf->n", offsets, offsets), bounds[:-1]), dtype=np.float64
    )
    return _Groups(members, order, bounds, centres, radii)


@kernel
def _nearest(rows: np.ndarray, frame: Frame, groups: _Groups, out: np.ndarray) -> None:
    for start in range(0, len(rows), _SORTED_ROWS):
        some, nodes = rows[start : start + _SORTED_ROWS], out[start : start + _SORTED_ROWS]
        picks = np.arange(len(some))
        if len(groups.centres) > 1:
            _scan(some, picks, frame, _one_group(groups.centres), nodes)
            picks = _sorted_by(nodes, len(groups.centres))[0]
        _scan(some, picks, frame, groups, nodes)
        for row in range(len(some)):
            feature = 0
            while feature < rows.shape[1] and np.isnan(some[row, feature]):
                feature += 1
            if feature == rows.shape[1]:
                for rank in range(out.shape[1]):
                    nodes[row, rank] = -1


def nearest_nodes(rows: np.ndarray, weights: np.ndarray, count: int = 1) -> np.ndarray:
    """The nearest nodes, best first, shape (rows, min(count, nodes)); -1 for a row that is all NaN.

    `rows` is (rows, features) and `weights` (nodes, features). A tie goes to the lower node.
    """
    frame = frame_around(weights)
    worth_grouping = count == 1 and len(rows) >= _FEWEST_ROWS and len(weights) >= _FEWEST_NODES
    groups = (_grouped if worth_grouping else _one_group)(frame.enter(weights))
    out = np.empty((len(rows), min(count, len(weights))), np.int32)
    in_parts(lambda a, b: _nearest(rows[a:b], frame, groups, out[a:b]), len(rows), weights.size)
    return out


@kernel
def _distances(rows: np.ndarray, weights: np.ndarray, nodes: np.ndarray, out: np.ndarray) -> None:
    features = rows.shape[1]
    for row in range(len(rows)):
        for column in range(nodes.shape[1]):
            node, total, present = nodes[row, column], 0.0, 0
            for feature in range(features):
                difference = rows[row, feature] - weights[node, feature]
                if not np.isnan(difference):
                    total += difference * difference
                    present += 1
            out[row, column] = np.sqrt(total * features / present) if present else np.nan


def distances(rows: np.ndarray, weights: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """float64 distance from each row to each of its `nodes` (rows, count).

    It is taken over the present features and rescaled to all; NaN for a row that is all NaN.
    """
    out = np.empty(nodes.shape)
    cost = 20 * nodes.shape[1] * rows.shape[1]
    in_parts(lambda a, b: _distances(rows[a:b], weights, nodes[a:b], out[a:b]), len(rows), cost)
    return out
