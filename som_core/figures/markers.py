"""Classes drawn over the map, as markers or pies. They are polygons, so they scale with the nodes."""

import numpy as np

from som_core.analysis.summaries import CategorySummary
from som_core.figures.style import class_colour, plain
from som_core.figures.tiles import Shape, filled, path, ring
from som_core.maps.grid import Grid

MOST_CLASSES = 24
_LEAST_SHARE = 0.1
_ARM = np.array([[0.36, 0.36], [1.05, 0.36], [1.05, -0.36]])
_CROSS = np.vstack([_ARM @ np.linalg.matrix_power([[0, -1], [1, 0]], turn) for turn in range(4)])
_SYMBOLS = {  # y points down on the map
    "circle": ring(14, 1),
    "square": ring(4, 1.22, 1 / 8),
    "triangle-up": ring(3, 1.3, 3 / 4),
    "diamond": ring(4, 1.22),
    "cross": _CROSS,
    "triangle-down": ring(3, 1.3, 1 / 4),
    "pentagon": ring(5, 1.1, 3 / 4),
}
_PLACES = np.array([[[0, 0]] * 3, [[-0.17, 0], [0.17, 0], [0, 0]], [[-0.2, 0.13], [0.2, 0.13], [0, -0.2]]])


def _symbol(level: int) -> str:
    return list(_SYMBOLS)[level % len(_SYMBOLS)]


def shown_levels(classes: CategorySummary) -> list[int]:
    totals = classes.counts.sum(axis=0)
    return sorted(np.argsort(-totals, kind="stable")[: min(MOST_CLASSES, np.count_nonzero(totals))].tolist())


def class_markers(grid: Grid, classes: CategorySummary) -> list[Shape]:
    """A node shows its three commonest classes, of those with a tenth of its rows. Area follows share."""
    shares = np.nan_to_num(classes.shares)
    rank = np.argsort(np.argsort(-shares, axis=1, kind="stable"), axis=1)
    drawn = (rank < 3) & (shares > 0) & ((shares >= _LEAST_SHARE) | (rank == 0))
    together, slot = drawn.sum(axis=1), drawn.cumsum(axis=1) - 1
    shapes = []
    for level in shown_levels(classes):
        nodes = np.flatnonzero(drawn[:, level])
        centres = grid.positions[nodes] + _PLACES[together[nodes] - 1, slot[nodes, level]]
        radii = 0.19 * np.sqrt(shares[nodes, level])
        polygons = centres[:, None] + radii[:, None, None] * _SYMBOLS[_symbol(level)]
        shapes.append(filled(path(polygons), class_colour(level), "#fff", _edge(grid)))
    return shapes


def class_pies(grid: Grid, classes: CategorySummary) -> list[Shape]:
    """A pie grows with the node's rows."""
    shares = np.nan_to_num(classes.shares)
    starts = shares.cumsum(axis=1) - shares
    radii = 0.16 + 0.26 * np.sqrt(classes.present / max(classes.present.max(), 1))
    shapes = [
        filled(path(grid.positions[classes.present > 0, None] + _discs(radii[classes.present > 0])), "#fff")
    ]
    for level in shown_levels(classes):
        outline = ""
        for least, most, corners in ((0.005, 0.2, 4), (0.2, 1, 15)):  # a thin slice needs few corners
            nodes = np.flatnonzero((shares[:, level] > least) & (shares[:, level] <= most))
            turns = starts[nodes, level, None] + shares[nodes, level, None] * np.linspace(0, 1, corners)
            arcs = np.stack([np.sin(2 * np.pi * turns), -np.cos(2 * np.pi * turns)], axis=2)
            slices = np.concatenate([np.zeros((len(nodes), 1, 2)), arcs], axis=1) * radii[nodes, None, None]
            outline += path(grid.positions[nodes, None] + slices)
        shapes.append(filled(outline, class_colour(level), width=0))
    return shapes


def class_legend(classes: CategorySummary, pies: bool) -> list[dict]:
    return [
        legend_entry(classes.levels[level], class_colour(level), "circle" if pies else _symbol(level))
        for level in shown_levels(classes)
    ]


def legend_entry(name: str, colour: str, symbol: str = "square", size: int = 11, **more: object) -> dict:
    marker = {"color": colour, "symbol": symbol, "size": size, **more}
    trace = {"type": "scatter", "x": [None], "y": [None], "mode": "markers", "hoverinfo": "skip"}
    return trace | {"name": plain(name, 44), "marker": marker, "showlegend": True}


def _discs(radii: np.ndarray) -> np.ndarray:
    return (radii[:, None, None] + 0.025) * ring(14, 1, 3 / 4)


def _edge(grid: Grid) -> float:
    return min(1.2, 16 / max(grid.rows, grid.cols))
