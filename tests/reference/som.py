"""A slow, obvious SOM in float64, written from the definitions and sharing no code with the product."""

import itertools
import math

import numpy as np


def grid_distances(rows, cols, topology, toroidal):
    """Between all nodes. On a torus, to the nearest of the nine copies of the map."""
    hexagonal = topology == "hexagonal"
    height = math.sqrt(3) / 2 if hexagonal else 1
    places = [(c + (0.5 if hexagonal and r % 2 else 0), r * height) for r in range(rows) for c in range(cols)]
    copies = list(itertools.product([-1, 0, 1], repeat=2)) if toroidal else [(0, 0)]
    return np.array(
        [
            [
                min(math.dist(a, (b[0] + i * cols, b[1] + j * rows * height)) for i, j in copies)
                for b in places
            ]
            for a in places
        ]
    )


def adjacency(apart, topology):
    return (apart > 0) & (apart < (1.01 if topology == "hexagonal" else 1.42))


def row_distances(row, weights):
    present = ~np.isnan(row)
    return np.sqrt(((weights[:, present] - row[present]) ** 2).sum(axis=1) * len(row) / present.sum())


def pull(kind, apart, sigma):
    gaussian, within = np.exp(-(apart**2) / (2 * sigma**2)), apart <= sigma + 1e-9
    return {"gaussian": gaussian, "cut_gaussian": gaussian * within, "bubble": 1.0 * within}[kind]


def schedule(decay, time, sigma, sigma_final, rate):
    if decay == "exponential":
        return sigma * (sigma_final / sigma) ** time, rate * math.exp(-time)
    if decay == "linear":
        return sigma + (sigma_final - sigma) * time, rate * (1 - time)
    return sigma / (1 + 2 * time), rate / (1 + 2 * time)


def online(rows, order, weights, apart, neighborhood, decay, sigma, sigma_final, rate):
    weights = weights.copy()
    for step, row in enumerate(rows[order]):
        width, now = schedule(decay, step / len(order), sigma, sigma_final, rate)
        present = ~np.isnan(row)
        if present.any():
            share = now * pull(neighborhood, apart[row_distances(row, weights).argmin()], width)
            weights[:, present] += share[:, None] * (row[present] - weights[:, present])
    return weights


def batch(rows, weights, apart, neighborhood, decay, sigma, sigma_final, epochs):
    rows = rows[~np.isnan(rows).all(axis=1)]
    for time in np.linspace(0, 1, epochs):
        width, _ = schedule(decay, time, sigma, sigma_final, 1)
        pulls = pull(neighborhood, apart[[row_distances(row, weights).argmin() for row in rows]], width)
        mass = pulls.T @ ~np.isnan(rows)
        weights = np.where(mass > 0, pulls.T @ np.nan_to_num(rows) / np.where(mass > 0, mass, 1), weights)
    return weights


def u_matrix(weights, apart, topology):
    near = adjacency(apart, topology)
    return np.array(
        [
            np.mean([math.dist(weights[a], weights[b]) / apart[a, b] for b in np.flatnonzero(near[a])])
            for a in range(len(weights))
        ]
    )
