"""The net over the rows, on their two main axes."""

import numpy as np

from som_core.figures.style import GREY, SELECTED, SUSPECT, Figure, axis, figure
from som_core.maps.grid import Grid

_MOST_DOTS = 400  # on a finer net the nodes are too small to see, and slow to draw
_NET = "#3f83e8"  # thin lines that show on a light page and on a dark one


def _trace(places: np.ndarray, name: str, mode: str, **style: object) -> dict:
    x, y = places.astype(float).reshape(-1, 2).T
    return {
        "type": "scatter",
        "x": x.tolist(),
        "y": y.tolist(),
        "name": name,
        "mode": mode,
        "hoverinfo": "skip",
        **style,
    }


def _segments(ends: np.ndarray) -> np.ndarray:
    """Pairs of points (count, 2, 2) as one line with breaks."""
    return np.pad(ends.astype(float), [(0, 0), (0, 1), (0, 0)], constant_values=np.nan)


def _net(grid: Grid, nodes: np.ndarray, name: str, colour: str, width: float) -> list[dict]:
    edges = grid.edges[grid.distance(*grid.edges.T) < 1.01]  # without diagonals
    lines = _trace(_segments(nodes[edges]), name, "lines", line={"color": colour, "width": width})
    if grid.size > _MOST_DOTS:
        return [lines]
    marker = {"color": colour, "size": min(7, 60 / max(grid.rows, grid.cols))}
    return [lines, _trace(nodes, name, "markers", marker=marker, showlegend=False)]


def _over_rows(points: np.ndarray, traces: list[dict]) -> Figure:
    low, high = np.quantile(points, [0.005, 0.995], axis=0)
    across, down = np.column_stack([low, high]) + np.outer(np.maximum(high - low, 1e-9), [-0.1, 0.1])
    rows = _trace(
        points,
        "rows",
        "markers",
        marker={"color": GREY, "size": 4 if len(points) > 300 else 6, "opacity": 0.75},
    )
    return figure(
        [rows, *traces],
        xaxis=axis("First main axis", range=across.tolist(), showgrid=False),
        yaxis=axis("Second main axis", range=down.tolist(), showgrid=False),
        margin={"l": 48, "r": 12, "t": 30, "b": 40},
    )


def net_figure(grid: Grid, nodes: np.ndarray, points: np.ndarray) -> Figure:
    return _over_rows(points, _net(grid, nodes, "the net of nodes", _NET, 1))


def step_figure(
    grid: Grid, before: np.ndarray, after: np.ndarray, row: np.ndarray, best: int, points: np.ndarray
) -> Figure:
    moves = _segments(np.stack([before, after], axis=1))
    ring = {"color": SUSPECT, "symbol": "circle-open", "size": 18, "line": {"width": 3}}
    return _over_rows(
        points,
        [
            *_net(grid, before, "before", GREY, 1),
            *_net(grid, after, "after", _NET, 1.5),
            _trace(moves, "moves", "lines", line={"color": SUSPECT, "width": 2.5}),
            _trace(before[best], "best node", "markers", marker=ring),
            _trace(row, "the row", "markers", marker={"color": SELECTED, "symbol": "star", "size": 18}),
        ],
    )
