"""The nodes as polygons, in grid coordinates, so that they tile exactly at any size and zoom."""

from typing import Any

import numpy as np

from som_core.maps.grid import Grid

Shape = dict[str, Any]


def ring(corners: int, radius: float, first: float = 0.0) -> np.ndarray:
    """A regular polygon, shape (corners, 2). `first` is its first corner's angle, in turns."""
    angles = 2 * np.pi * (first + np.arange(corners) / corners)
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


def cell(grid: Grid) -> np.ndarray:
    return ring(6, 3**-0.5, 1 / 12) if grid.hexagonal else ring(4, 0.5**0.5, 1 / 8)


def path(polygons: np.ndarray, closed: bool = True) -> str:
    """SVG path of polygons, shape (count, corners, 2). One long path draws far faster than many short ones."""
    count, corners, _ = polygons.shape
    one = "M" + "L".join(["%.6g,%.6g"] * corners) + "Z" * closed
    return (one * count) % tuple(polygons.round(3).ravel().tolist()) or "M0,0"


def filled(outline: str, colour: str, edge: str | None = None, width: float = 0.6, **more: Any) -> Shape:
    """The default edge, in the fill's colour, hides the seams between tiles."""
    line = {"color": edge or colour, "width": width}
    shape = {"type": "path", "path": outline, "fillcolor": colour, "line": line, "layer": "below"}
    return shape | {"fillrule": "nonzero"} | more


def stroked(outline: str, colour: str, width: float) -> Shape:
    return filled(outline, "rgba(0,0,0,0)", colour, width)


def cells(grid: Grid, nodes: np.ndarray, size: float = 1.0) -> str:
    return path(grid.positions[nodes, None] + size * cell(grid))


def borders(grid: Grid, groups: np.ndarray, outside: int | None = None, shift: tuple = (0, 0)) -> str:
    """The sides between nodes of different groups. Beyond the map's edge lies the group `outside`, if any."""
    corners = cell(grid)
    sides = np.stack([corners, np.roll(corners, -1, axis=0)], axis=1)
    across = grid.positions[:, None] + sides.sum(axis=1)
    row = np.rint(across[..., 1] / grid.row_height).astype(int)
    col = np.rint(across[..., 0] - 0.5 * (row % 2) * grid.hexagonal).astype(int)
    on_map = (row >= 0) & (row < grid.rows) & (col >= 0) & (col < grid.cols)
    own = groups.astype(int)[:, None]
    other = np.where(
        on_map, groups[np.where(on_map, row * grid.cols + col, 0)], own if outside is None else outside
    )
    node, side = np.nonzero(own > other)
    return path(grid.positions[node, None] + sides[side] + shift, closed=False)


def outline(grid: Grid, chosen: np.ndarray, colour: str) -> list[Shape]:
    """Two shapes: a line around the chosen nodes, on a white one so that it shows on any colour."""
    line = borders(grid, chosen, outside=0)
    return [stroked(line, "#fff", 5.5), stroked(line, colour, 3)]


def extent(grid: Grid) -> tuple[list[float], list[float]]:
    """The x and y ranges that hold the whole map."""
    reach = np.abs(cell(grid)).max(axis=0) + 0.08
    low, high = -reach, grid.positions.max(axis=0) + reach
    return [float(low[0]), float(high[0])], [float(low[1]), float(high[1])]
