"""Where the nodes lie, and which are adjacent. Node `row * cols + col`; adjacent nodes are 1 apart."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

Topology = Literal["hexagonal", "rectangular"]


@dataclass(frozen=True)
class Grid:
    rows: int
    cols: int
    topology: Topology = "hexagonal"
    toroidal: bool = False

    @property
    def size(self) -> int:
        return self.rows * self.cols

    @property
    def hexagonal(self) -> bool:
        return self.topology == "hexagonal"

    @property
    def row_height(self) -> float:
        return 0.75**0.5 if self.hexagonal else 1.0

    @cached_property
    def positions(self) -> np.ndarray:
        """x and y of each node, shape (nodes, 2)."""
        row, col = np.divmod(np.arange(self.size), self.cols)
        return np.column_stack([col + 0.5 * (row % 2) * self.hexagonal, row * self.row_height])

    def distance(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Distance across the grid between the nodes `a` and `b`, which broadcast."""
        step = np.abs(self.positions[a] - self.positions[b])
        if self.toroidal:
            step = np.minimum(step, np.array([self.cols, self.rows * self.row_height]) - step)
        return np.hypot(step[..., 0], step[..., 1])

    def adjacent(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """6 neighbours on a hexagonal grid, whose next ring is sqrt(3) away; 8 on a rectangular one."""
        return (a != b) & (self.distance(a, b) < 1.5)

    @cached_property
    def edges(self) -> np.ndarray:
        """Each pair of adjacent nodes once, the lower first, shape (pairs, 2)."""
        node = np.arange(self.size)[:, None]
        down, right = np.divmod(np.arange(9), 3)
        near = (node // self.cols + down - 1) % self.rows * self.cols + (node + right - 1) % self.cols
        pairs = np.unique((node * self.size + near)[(node < near) & self.adjacent(node, near)])
        return np.column_stack(np.divmod(pairs, self.size))

    def edge_lengths(self, weights: np.ndarray) -> np.ndarray:
        """Distance between the weights (nodes, features) at the two ends of each edge."""
        return np.linalg.norm(weights[self.edges[:, 0]] - weights[self.edges[:, 1]], axis=1)

    def u_matrix(self, weights: np.ndarray) -> np.ndarray:
        """Mean distance to the adjacent nodes' weights per unit of grid distance, shape (nodes,)."""
        slopes = self.edge_lengths(weights) / self.distance(*self.edges.T)
        ends = self.edges.ravel()
        total = np.bincount(ends, np.repeat(slopes, 2), self.size)
        return total / np.maximum(np.bincount(ends, minlength=self.size), 1)
