"""How strongly a row pulls on the nodes around its best node. Both training kernels use this."""

from typing import Literal, NamedTuple, get_args

import numpy as np

from som_core.maps.grid import Grid
from som_core.maps.lanes import Lanes, inlined, load, minimum, multiply_add, padded, spread, where_less

Neighborhood = Literal["gaussian", "cut_gaussian", "bubble"]
_GAUSSIAN, _, _BUBBLE = range(3)
_FAINTEST = 32.0  # a pull below exp(-32) is dropped: it would end in denormal floats, which are slow


class Lattice(NamedTuple):
    """A grid and its neighbourhood as the kernels need them. Squared distances come out exact."""

    places: np.ndarray  # x and row number, shape (2, padded nodes)
    row_height_squared: float
    width: float  # the period in x; infinite unless toroidal
    height: float
    shape: int  # index into Neighborhood


def lattice_of(grid: Grid, neighborhood: Neighborhood) -> Lattice:
    places = np.full((2, padded(grid.size)), 1e9, np.float32)  # spare lanes lie beyond any pull
    places[:, : grid.size] = grid.positions[:, 0], np.arange(grid.size) // grid.cols
    width, height = (float(grid.cols), float(grid.rows)) if grid.toroidal else (np.inf, np.inf)
    shape = get_args(Neighborhood).index(neighborhood)
    return Lattice(places, 0.75 if grid.hexagonal else 1.0, width, height, shape)


@inlined
def _gap(places: np.ndarray, axis: int, start: int, node: int, period: float) -> Lanes:
    step = load(places, axis, start) - places[axis, node]
    if period == np.inf:
        return step
    step = where_less(step, 0, 0 - step, step)
    return minimum(step, period - step)


@inlined
def squared_gaps(lattice: Lattice, start: int, node: int) -> Lanes:
    """Squared distance across the grid from `node` to the LANES nodes from `start` on."""
    across = _gap(lattice.places, 0, start, node, lattice.width)
    down = _gap(lattice.places, 1, start, node, lattice.height)
    return multiply_add(down * lattice.row_height_squared, down, across * across)


@inlined
def _exp_minus(x: Lanes, factor: float) -> Lanes:
    """exp(-factor * x) for x >= 0, to about 1e-6: a Taylor series at a 32nd of it, squared five times."""
    small = minimum(x, _FAINTEST / factor) * (-factor / 32)
    value = spread(1 / 120)
    for coefficient in (1 / 24, 1 / 6, 1 / 2, 1.0, 1.0):
        value = multiply_add(value, small, coefficient)
    for _ in range(5):
        value = value * value
    return where_less(x, _FAINTEST / factor, value, 0)


@inlined
def pull(shape: int, squares: Lanes, sigma: float, reference: Lanes) -> Lanes:
    """The neighbourhood function. A Gaussian is divided by its value at the squared distance `reference`."""
    strength = spread(1) if shape == _BUBBLE else _exp_minus(squares - reference, 0.5 / sigma**2)
    return strength if shape == _GAUSSIAN else where_less(sigma**2, squares, 0, strength)
