"""The labelled node scatter, flat and in 3D."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from som_core.figures.layers import Layer
from som_core.figures.map import MARGIN
from som_core.figures.name_layout import Stack, place_names
from som_core.figures.style import ACCENT, FAINT, GREY, INK, SELECTED, Figure, figure, plain
from som_core.figures.tiles import cell, extent
from som_core.maps.grid import Grid
from som_core.wording import shortened

_MOST_IN_3D = 300
_MOST_TILES = 2_500  # drawn under the names in 3D
_LONGEST = 24  # characters


class NodeNames(NamedTuple):
    first: list[str]
    total: int


_Pixels = Annotated[float, Field(ge=1, le=10_000)]
_Place = Annotated[float, Field(ge=-1e9, le=1e9)]


@dataclass(frozen=True)
class Viewport:
    """The figure's size in pixels, and the part of the map in view if it is zoomed.

    The bounds are checked when one comes from a browser, as part of a set of `Choices`.
    """

    width: _Pixels = 700
    height: _Pixels = 640
    x: tuple[_Place, _Place] | None = None
    y: tuple[_Place, _Place] | None = None


def with_names(base: Figure, grid: Grid, names: Mapping[int, NodeNames], view: Viewport) -> Figure:
    """Add to a map as many names as fit in the viewport, and counts for the rest."""
    whole = np.array(extent(grid))
    seen = np.sort([view.x, view.y], axis=1) if view.x and view.y else whole
    pixels = np.array([view.width - MARGIN["l"] - MARGIN["r"], view.height - MARGIN["t"] - MARGIN["b"]]).clip(
        50
    )
    spacing = (pixels / np.ptp(seen, axis=1).clip(1e-3)).min()
    # Names stay on the tiles, whose pale colours they are chosen for.
    low = np.maximum(seen.mean(axis=1) - pixels / spacing / 2, whole[:, 0])
    size = ((np.minimum(seen.mean(axis=1) + pixels / spacing / 2, whole[:, 1]) - low) * spacing).clip(0)
    places = (grid.positions - low) * spacing
    visible = ((places >= 0) & (places <= size)).all(axis=1)
    stacks = [
        Stack(places[node, 0], places[node, 1], [shortened(name, _LONGEST) for name in first], total)
        for node, (first, total) in names.items()
        if visible[node]
    ]
    blocks, font = place_names(stacks, size[0], size[1], spacing)
    texts: dict[bool, list] = {True: [], False: []}
    leaders = []
    for block in blocks:
        for line, text in enumerate(block.lines):
            texts[line < block.named].append((block.x, block.line_y(line, font), text))
        if max(abs(block.x - block.stack.x), abs(block.y - block.stack.y)) > 0.4 * spacing:
            leaders += [(block.stack.x, block.stack.y, ""), (block.x, block.y, ""), (np.nan, np.nan, "")]

    def trace(name: str, points: list, **style: object) -> dict:
        x, y = (np.array([point[:2] for point in points]).reshape(-1, 2) / spacing + low).T
        text = [plain(point[2]) for point in points]
        quiet = {"type": "scatter", "hoverinfo": "skip", "showlegend": False}
        return {**quiet, "name": name, "x": x.tolist(), "y": y.tolist(), "text": text, **style}

    data = [
        *base["data"],
        trace("leaders", leaders, mode="lines", line={"color": FAINT, "width": 1.5}),
        trace("names", texts[True], mode="text", textfont={"size": font, "color": INK}),
        trace("counts", texts[False], mode="text", textfont={"size": font, "color": ACCENT}),
    ]
    # A legend that pushed the margins would change the scale that the names were placed for.
    margin = MARGIN | {"autoexpand": False}
    return {"data": data, "layout": base["layout"] | {"margin": margin}}


def names_in_3d(grid: Grid, names: Mapping[int, NodeNames], floor: Layer, selected: np.ndarray) -> Figure:
    """Names that share a node stand on one another. The first trace has one point a node, to click on."""
    height = max(2, _MOST_IN_3D // max(len(names), 1))
    points, stems = [], []
    for node, (first, total) in sorted(names.items(), key=lambda item: -item[1].total)[:_MOST_IN_3D]:
        shown = first if total == len(first) <= height else first[: height - 1]
        lines = [*shown, *[f"+{total - len(shown):,} more"] * (total > len(shown))]
        x, y = grid.positions[node].tolist()
        points += [(x, y, level + 1, plain(text, _LONGEST), node) for level, text in enumerate(lines)]
        stems += [(x, y, 0), (x, y, len(lines)), (None, None, None)]

    def trace(places: Sequence[Sequence], **style: object) -> dict:
        x, y, z = ([place[side] for place in places] for side in range(3))
        return {"type": "scatter3d", "x": x, "y": y, "z": z, "showlegend": False, **style}

    colours = np.where(selected, SELECTED, GREY).tolist()
    corners = grid.positions[:, None] + cell(grid)[[*range(len(cell(grid))), 0]]
    drawn = corners.round(2).tolist() if grid.size <= _MOST_TILES else []
    tiles = [place for tile in drawn for place in [*((x, y, 0) for x, y in tile), (None, None, None)]]
    data = [
        trace(
            [(x, y, 0) for x, y in grid.positions.tolist()],
            mode="markers",
            marker={"size": 3, "color": colours},
            text=[plain(f"{floor.title}: {floor.text(node)}") for node in range(grid.size)],
            hoverinfo="text",
        ),
        trace(tiles, mode="lines", line={"color": "#c3cfdf", "width": 1.5}, hoverinfo="skip"),
        trace(stems, mode="lines", line={"color": GREY, "width": 2}, hoverinfo="skip"),
        trace(
            points,
            name="names",
            mode="markers+text",
            text=[point[3] for point in points],
            customdata=[point[4] for point in points],
            textposition="top center",
            marker={"size": 3.5, "color": [SELECTED if selected[point[4]] else ACCENT for point in points]},
            hoverinfo="text",
        ),
    ]
    across, down = extent(grid)
    longer = max(np.ptp(across), np.ptp(down))
    bare = {"visible": False, "showspikes": False}
    scene = {
        "xaxis": bare | {"range": [across[0] - 0.5, across[1] + 0.5]},
        "yaxis": bare | {"range": down[::-1]},
        "zaxis": {"visible": False, "range": [0, max(6, *(point[2] + 1 for point in points))]},
        "aspectratio": {"x": 1.5 * np.ptp(across) / longer, "y": 1.5 * np.ptp(down) / longer, "z": 0.7},
        "camera": {"eye": {"x": 0.1, "y": -1.25, "z": 1.25}, "center": {"z": -0.25}},
        "bgcolor": "#fbfcfe",
    }
    return figure(data, scene=scene, margin={"l": 0, "r": 0, "t": 0, "b": 0})
