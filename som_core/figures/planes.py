"""The gallery of component planes. All are one heatmap, which draws 100 of them as fast as one."""

import base64
from collections.abc import Sequence

import numpy as np

from som_core.analysis.planes import Plane
from som_core.figures.name_layout import text_width
from som_core.figures.style import SELECTED, VALUES, Figure, colorscale, figure, plain
from som_core.figures.tiles import borders, stroked
from som_core.maps.grid import Grid
from som_core.wording import contrast, percent, shortened

_CAPTION = 62  # pixels for the three lines of text that go with a plane
_NARROWEST = 150


def planes_figure(grid: Grid, planes: Sequence[Plane], width: float, selected: np.ndarray) -> Figure:
    """The second trace has one invisible point a plane, whose `customdata` is its column's name."""
    across = int(np.clip(np.ceil(len(planes) ** 0.5), 1, max(width // _NARROWEST, 1)))
    down = -(-len(planes) // across)
    # A node is two cells wide, so that the odd rows of a hexagonal grid can shift by one.
    slot_width = 2 * grid.cols + max(3, grid.cols // 4)
    spacing = min(2 * width / (across * slot_width), 300 / (grid.rows * grid.row_height))  # pixels a node
    slot_height = grid.rows + int(np.ceil(_CAPTION / (spacing * grid.row_height)))
    mosaic = np.full((down * slot_height, across * slot_width), np.nan, np.float32)
    row, col = np.divmod(np.arange(grid.size), grid.cols)
    cell = 2 * col + row % 2 * grid.hexagonal
    corners = []
    for place, plane in enumerate(planes):
        top, left = place // across * slot_height, place % across * slot_width
        scaled = (plane.values - plane.values.min()) / (np.ptp(plane.values) or 1)
        mosaic[top + row, left + cell] = mosaic[top + row, left + cell + 1] = scaled
        corners.append((left / 2, top * grid.row_height))
    x, y = np.array(corners).T
    middle, room = x + (grid.cols - 0.75) / 2, slot_width / 2 * spacing - 8
    above, below = y - grid.row_height / 2, y + (grid.rows - 0.5) * grid.row_height
    heatmap = {
        **{
            "type": "heatmap",
            "z": typed_array(mosaic),
            "x0": -0.25,
            "dx": 0.5,
            "y0": 0,
            "dy": grid.row_height,
        },
        **{"colorscale": colorscale(VALUES), "zmin": 0, "zmax": 1, "showscale": False, "hoverinfo": "skip"},
    }
    targets = {
        **{"type": "scatter", "mode": "markers", "x": middle.tolist(), "y": ((above + below) / 2).tolist()},
        "text": [f"{plain(plane.title, 80)}<br>Click to open it on the map" for plane in planes],
        **{"customdata": [plane.column for plane in planes], "hoverinfo": "text", "marker": {"opacity": 0}},
    }

    def caption(texts: list[str], heights: np.ndarray, size: int) -> dict:
        spot = {"type": "scatter", "mode": "text", "x": middle.tolist(), "y": heights.tolist()}
        return spot | {"text": texts, "textfont": {"size": size}, "hoverinfo": "skip", "cliponaxis": False}

    captions = [
        caption([f"<b>{plain(_fitted(p.title, room / 13))}</b>" for p in planes], above - 10 / spacing, 12),
        caption([_range(plane) for plane in planes], below + 10 / spacing, 11),
        caption([f"map explains {percent(round(p.explained, 2))}" for p in planes], below + 24 / spacing, 11),
    ]
    line = "".join(borders(grid, selected, 0, corner) for corner in corners) if selected.any() else "M0,0"
    first, last = above[0] - 24 / spacing, below[-1] + 36 / spacing
    centre = (middle[0] + middle[:across].max()) / 2
    return figure(
        [heatmap, targets, *captions],
        shapes=[stroked(line, SELECTED, 1.5) | {"layer": "above"}],
        xaxis={
            "visible": False,
            "fixedrange": True,
            "range": [centre - width / spacing / 2, centre + width / spacing / 2],
        },
        yaxis={"visible": False, "fixedrange": True, "range": [last, first]},
        **{"margin": {"l": 0, "r": 0, "t": 0, "b": 0}, "height": int((last - first) * spacing)},
        **{"showlegend": False, "hovermode": "closest", "hoverdistance": -1, "dragmode": False},
    )


def typed_array(values: np.ndarray) -> dict:
    """Plotly's binary form of a float32 matrix, which is far quicker than JSON numbers."""
    return {
        "dtype": "f4",
        "shape": "{},{}".format(*values.shape),
        "bdata": base64.b64encode(values.tobytes()).decode(),
    }


def _range(plane: Plane) -> str:
    low, high = plane.values.min(), plane.values.max()
    low, high = (0 if abs(end) < 1e-4 * (high - low) else end for end in (low, high))  # not 3e-09 to 1
    ends = (percent(round(low, 2)), percent(round(high, 2))) if plane.is_share else contrast(low, high)
    return f'<span style="color:{VALUES[3]}">■</span> {ends[0]} to {ends[1]} <span style="color:{VALUES[-4]}">■</span>'


def _fitted(text: str, room: float) -> str:
    most = min(len(text), 60)
    while most > 4 and text_width(shortened(text, most)) > room:
        most -= 1
    return shortened(text, most)
