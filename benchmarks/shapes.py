"""Generated tables with known groups. Each maker takes a random generator and gives rows and their groups."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator

Labelled = tuple[np.ndarray, np.ndarray]


def _joined(groups: Sequence[np.ndarray], rng: Generator, noise: float = 0.0) -> Labelled:
    rows = np.vstack(groups)
    truth = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    return rows + rng.normal(0, noise, rows.shape), truth


def _arc(rng: Generator, rows: int, turns: float = 1.0) -> np.ndarray:
    angle = rng.uniform(0, 2 * np.pi * turns, rows)
    return np.column_stack([np.cos(angle), np.sin(angle)])


def rings(rng: Generator) -> Labelled:
    return _joined([_arc(rng, 600), 0.5 * _arc(rng, 400)], rng, 0.06)


def moons(rng: Generator) -> Labelled:
    return _joined([_arc(rng, 400, 0.5), [1, 0.5] - _arc(rng, 400, 0.5)], rng, 0.09)


def chainlink(rng: Generator) -> Labelled:
    flat, upright = np.insert(_arc(rng, 500), 2, 0, axis=1), np.insert(_arc(rng, 500), 1, 0, axis=1)
    return _joined([flat, upright + np.array([1, 0, 0])], rng, 0.1)


def spirals(rng: Generator) -> Labelled:
    angles = np.sqrt(rng.uniform(2.5, 90, (2, 750, 1)))
    arms = [angle * np.hstack([np.cos(angle), np.sin(angle)]) for angle in angles]
    return _joined([arms[0], -arms[1]], rng, 0.3)


def unequal_sizes(rng: Generator) -> Labelled:
    groups = [((0, 0), 1.5, 1200), ((7, 0), 0.6, 120), ((5, 5), 0.5, 60)]
    return _joined([rng.normal(centre, spread, (rows, 2)) for centre, spread, rows in groups], rng)


def unequal_densities(rng: Generator) -> Labelled:
    groups = [((-9, -5), 1.0), ((-4.5, 0), 2.5), ((2, 0.5), 0.5)]
    return _joined([rng.normal(centre, spread, (400, 2)) for centre, spread in groups], rng)


def stretched(rng: Generator) -> Labelled:
    shear = np.array([[0.6, -0.6], [-0.4, 0.8]])
    return _joined(
        [rng.normal(centre, 1, (400, 2)) @ shear for centre in [(-9, -5), (-4.5, 0), (2, 0.5)]], rng
    )


def touching_blobs(rng: Generator) -> Labelled:
    return _joined([rng.normal(4.2 * np.array(divmod(n, 3)), 1, (200, 2)) for n in range(9)], rng)


def many_blobs(rng: Generator) -> Labelled:
    """16 groups of 50 to 250 rows, in 32 dimensions."""
    return _joined(
        [rng.normal(rng.normal(0, 1.2, 32), 1, (rng.integers(50, 250), 32)) for _ in range(16)], rng
    )


def noisy_columns(rng: Generator) -> Labelled:
    """4 groups in 4 columns, beside 8 columns of noise."""
    return _joined([np.tile(centre, (200, 1)) for centre in 4.5 * np.eye(4, 12)], rng, 1.0)


SHAPES: tuple[Callable[[Generator], Labelled], ...] = (
    rings,
    moons,
    chainlink,
    spirals,
    unequal_sizes,
    unequal_densities,
    stretched,
    touching_blobs,
    many_blobs,
    noisy_columns,
)
