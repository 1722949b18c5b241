"""The outlier score's inner loops. Each row has a lane to itself, so its result is the same in any batch."""

import numpy as np

from som_core.maps.lanes import (
    LANES,
    Lanes,
    aligned_zeros,
    inlined,
    kernel,
    load,
    minimum,
    multiply_add,
    spread,
    store,
    where_less,
    where_present,
)
from som_core.maps.tiles import from_tiles, tile_distances, to_tiles

_HALVINGS = 14
_SWEEPS = 4


@inlined
def _combine(plane: np.ndarray, factors: np.ndarray) -> Lanes:
    """sum over k of factors[k] * plane[k]"""
    total = spread(0)
    for k in range(len(factors)):
        total = multiply_add(load(plane, k, 0), factors[k], total)
    return total


@kernel
def _stretch(tiles: np.ndarray, axes: np.ndarray, gains: np.ndarray) -> None:
    along = aligned_zeros(len(axes), LANES)
    for t in range(len(tiles)):
        tile = tiles[t]
        for axis in range(len(axes)):
            store(along, axis, 0, _combine(tile, axes[axis]) * (gains[axis] - 1))
        for feature in range(len(tile)):
            store(tile, feature, 0, load(tile, feature, 0) + _combine(along, axes[:, feature]))


def stretch(rows: np.ndarray, axes: np.ndarray, gains: np.ndarray) -> np.ndarray:
    """Multiply each row's component along each of the orthonormal `axes` by that axis's gain."""
    tiles = to_tiles(rows)
    _stretch(tiles, axes, gains)
    return from_tiles(tiles, len(rows))


@kernel
def _complete(tiles: np.ndarray, axes: np.ndarray, gains: np.ndarray) -> None:
    """Gauss-Seidel on r' P r over the gaps, where P = I + axes' (gains^2 - 1) axes."""
    along, free = aligned_zeros(len(axes), LANES), aligned_zeros(tiles.shape[1], LANES)
    pulls, stiffness = np.empty_like(axes), np.ones(tiles.shape[1], np.float32)
    for axis in range(len(axes)):
        for feature in range(tiles.shape[1]):
            pulls[axis, feature] = axes[axis, feature] * (gains[axis] ** 2 - 1)
            stiffness[feature] += pulls[axis, feature] * axes[axis, feature]
    for t in range(len(tiles)):
        tile = tiles[t]
        for feature in range(len(tile)):
            values = load(tile, feature, 0)
            store(free, feature, 0, (1 - where_present(values, 1)) / max(stiffness[feature], 1e-4))
            store(tile, feature, 0, where_present(values, values))
        for axis in range(len(axes)):
            store(along, axis, 0, _combine(tile, axes[axis]))
        for _ in range(_SWEEPS):
            for feature in range(len(tile)):
                values = load(tile, feature, 0)
                step = (values + _combine(along, pulls[:, feature])) * load(free, feature, 0)
                store(tile, feature, 0, values - step)
                for axis in range(len(axes)):
                    store(along, axis, 0, multiply_add(step, -axes[axis, feature], load(along, axis, 0)))


def complete(residuals: np.ndarray, axes: np.ndarray, gains: np.ndarray) -> np.ndarray:
    """Give the gaps the values that make each row shortest once it is stretched."""
    tiles = to_tiles(residuals)
    _complete(tiles, axes, gains)
    return from_tiles(tiles, len(residuals))


@inlined
def _fourth(value: Lanes) -> Lanes:
    return (value * value) * (value * value)


@inlined
def _radius(squares: np.ndarray, mass: np.ndarray, share: float, nearest: Lanes) -> Lanes:
    """The squared distance within which `share` of the mass lies.

    Its fourth root is bisected, which stays precise when other groups lie very far away.
    """
    bound = _combine(squares, mass) / (1 - share)  # Markov's inequality
    root = spread(1)
    for halving in range(_HALVINGS):
        lower = root - 0.5 ** (halving + 1)
        radius, inside = nearest + bound * _fourth(lower), spread(0)
        for node in range(len(mass)):
            inside = where_less(radius, load(squares, node, 0), inside, inside + mass[node])
        root = where_less(inside, share, root, lower)
    return nearest + bound * _fourth(root)


@kernel
def _survey(
    tiles: np.ndarray, nodes: np.ndarray, mass: np.ndarray, share: float, out: np.ndarray, centres: bool
) -> None:
    squares = aligned_zeros(len(nodes), LANES)
    for t in range(len(tiles)):
        tile_distances(tiles[t], nodes, squares)
        nearest = spread(np.inf)
        for node in range(len(nodes)):
            nearest = minimum(load(squares, node, 0), nearest)
        radius, total, inside = _radius(squares, mass, share, nearest), spread(0), spread(0)
        for node in range(len(nodes)):
            square = load(squares, node, 0)
            weight = where_less(radius, square, 0, mass[node])
            total, inside = multiply_add(weight, square, total), inside + weight
            store(squares, node, 0, weight)
        if centres:
            for feature in range(nodes.shape[1]):
                store(out[t], feature, 0, _combine(squares, nodes[:, feature]) / inside)
        else:
            store(out[t], 0, 0, nearest)
            mean = (total - (inside - share) * radius) / share  # the mass beyond `share` lies at the radius
            store(out[t], 1, 0, where_less(mean, nearest, nearest, mean))


def reaches(rows: np.ndarray, nodes: np.ndarray, mass: np.ndarray, share: float) -> np.ndarray:
    """(rows, 2): squared distance to the nearest node, and its mean over the nearest `share` of `mass`."""
    tiles = to_tiles(rows)
    out = np.empty((len(tiles), 2, LANES), np.float32)
    _survey(tiles, nodes, mass, share, out, False)
    return from_tiles(out, len(rows))


def centres(rows: np.ndarray, nodes: np.ndarray, mass: np.ndarray, share: float) -> np.ndarray:
    """The mean of the nearest `share` of `mass`, for each row. Distances skip the gaps."""
    tiles = to_tiles(rows)
    _survey(tiles, nodes, mass, share, tiles, True)
    return from_tiles(tiles, len(rows))
