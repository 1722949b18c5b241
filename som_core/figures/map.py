"""The map: a layer of tiles, with classes, borders and outlines over it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from som_core.analysis.summaries import CategorySummary
from som_core.figures.layers import FEW_ROWS, Layer, colour_range
from som_core.figures.markers import MOST_CLASSES, class_legend, class_markers, class_pies, legend_entry
from som_core.figures.style import FAINT, GREY, INK, SELECTED, Figure, colorscale, figure, plain
from som_core.figures.tiles import Shape, borders, cells, extent, filled, outline, stroked
from som_core.maps.grid import Grid
from som_core.wording import count, percent

MARGIN = {"l": 4, "r": 26, "t": 30, "b": 58}


def map_figure(
    grid: Grid,
    layer: Layer,
    hover: Sequence[str],
    *,
    classes: CategorySummary | None = None,
    pies: bool = False,
    segments: np.ndarray | None = None,
    selected: np.ndarray | None = None,
    shapes: Sequence[Shape] = (),
    traces: Sequence[dict] = (),
) -> Figure:
    """The first trace has one invisible point a node, for hover, click and lasso. The last two shapes are the
    outline of `selected`, so that a page can replace only those.
    """
    tiles, key = _tiles(grid, layer)
    if segments is not None:
        line = borders(grid, segments)
        tiles += [stroked(line, "rgba(255,255,255,0.8)", 4), stroked(line, INK, 2)]
    if classes is not None:
        tiles += (class_pies if pies else class_markers)(grid, classes)
        key = class_legend(classes, pies) + key
    chosen = np.zeros(grid.size, bool) if selected is None else selected
    nodes = {
        "type": "scatter",
        "mode": "markers",
        "x": grid.positions[:, 0].tolist(),
        "y": grid.positions[:, 1].round(4).tolist(),
        "text": [f"{text}<br>{plain(f'{layer.title}: {layer.text(n)}', 80)}" for n, text in enumerate(hover)],
        "hovertemplate": "%{text}<extra></extra>",
        "marker": {"opacity": 0, "maxdisplayed": 1},
        "showlegend": False,
    }
    across, down = extent(grid)
    titled = plain(classes.name if classes is not None else layer.title if layer.levels else "", 30)
    return figure(
        [nodes, *key, *traces],
        shapes=[*tiles, *shapes, *outline(grid, chosen, SELECTED)],
        xaxis={"visible": False, "range": across},
        yaxis={"visible": False, "range": down[::-1], "scaleanchor": "x"},
        margin=dict(MARGIN),
        legend={
            "orientation": "h",
            **{"x": 0, "y": 1, "yanchor": "bottom", "maxheight": 110},
            **{
                "itemclick": False,
                "itemdoubleclick": False,
                "title": {"text": titled, "font": {"size": 12, "weight": 600}},
            },
        },
        hovermode="closest",
        hoverdistance=-1,
        dragmode="lasso",
        modebar={"orientation": "v"},
    )


def hover_texts(
    grid: Grid, hits: np.ndarray, classes: CategorySummary | None, highlights: Sequence[Sequence[str]]
) -> list[str]:
    texts = []
    shares = None if classes is None else np.nan_to_num(classes.shares)
    for node in range(grid.size):
        lines = [f"<b>{count(int(hits[node]), 'row')}</b> on node {node // grid.cols}, {node % grid.cols}"]
        if classes is not None and shares is not None and shares[node].any():
            top = [level for level in np.argsort(-shares[node], kind="stable")[:3] if shares[node, level]]
            parts = ", ".join(f"{classes.levels[level]} ({percent(shares[node, level])})" for level in top)
            lines.append(plain(f"{classes.name}: {parts}", 80))
        texts.append("<br>".join([*lines, *(plain(line) for line in highlights[node])]))
    return texts


def pins(grid: Grid, nodes: np.ndarray, name: str, colour: str, symbol: str, size: int) -> dict:
    """A trace that marks nodes."""
    x, y = grid.positions[nodes].T.tolist()
    return legend_entry(name, colour, symbol, size, line={"color": "#fff", "width": 1.5}) | {"x": x, "y": y}


def _tiles(grid: Grid, layer: Layer) -> tuple[list[Shape], list[dict]]:
    """The shapes, and the traces that explain them."""
    known = ~np.isnan(layer.values)
    muted = known & (layer.support < FEW_ROWS) if layer.support is not None else np.zeros(grid.size, bool)
    if layer.levels:
        steps = np.where(known, layer.values, -1).astype(int)
        used = np.unique(steps[known])[:MOST_CLASSES]
        key = [legend_entry(layer.levels[level], layer.colours[level]) for level in used]
    else:
        low, high = layer.span or colour_range(layer.values[known])
        scaled = np.nan_to_num(layer.values - low) / ((high - low) or 1)
        steps = np.where(known, (scaled * len(layer.colours)).clip(0, len(layer.colours) - 1), -1).astype(int)
        key = [_colour_bar(layer, low, high)]
    edge = "rgba(255,255,255,0.45)" if layer.levels else None  # or nodes of one colour would merge
    rim = stroked(borders(grid, np.ones(grid.size, bool), outside=0), GREY, 2)  # a tile may match the page
    shapes = [rim, stroked(cells(grid, np.flatnonzero(~known | muted)), FAINT, 0.6)]
    for group, size, opacity in ((known & ~muted, 1.0, 1.0), (muted, 0.6, 0.65)):
        for step in np.unique(steps[group]):
            outlines = cells(grid, np.flatnonzero(group & (steps == step)), size)
            shapes.append(filled(outlines, layer.colours[step], edge, opacity=opacity))
    symbol = "hexagon" if grid.hexagonal else "square"
    if muted.any():
        key.append(legend_entry(f"under {FEW_ROWS} rows", GREY, symbol, 7))
    if not known.all():
        key.append(legend_entry("no rows", GREY, f"{symbol}-open", 12))
    return shapes, key


def _colour_bar(layer: Layer, low: float, high: float) -> dict:
    places = [0, 1] if layer.ends or low == high else [0, 0.5, 1]
    ticks = [layer.write(low + place * (high - low)) for place in places]
    ticks[0] = "≤ " * bool((layer.values < low).any()) + ticks[0]
    ticks[-1] = "≥ " * bool((layer.values > high).any()) + ticks[-1]
    bar: dict[str, Any] = {
        **{
            "orientation": "h",
            "y": 0,
            "yanchor": "top",
            "len": 0.6,
            "thickness": 9,
            "outlinewidth": 0,
            "ypad": 4,
        },
        "title": {"text": plain(layer.title), "side": "top", "font": {"size": 12}},
        "tickvals": places,
        "ticktext": layer.ends or ticks,
        "tickangle": 0,
    }
    scale = {"colorscale": colorscale(list(layer.colours)), "cmin": 0, "cmax": 1, "showscale": True}
    return legend_entry("", "") | {"showlegend": False, "marker": {"color": [0], "colorbar": bar, **scale}}
