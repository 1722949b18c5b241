"""A run's map, in each of its views."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from som_core.analysis.planes import Plane, component_planes
from som_core.analysis.profiles import node_highlights
from som_core.errors import SettingError
from som_core.figures import layers
from som_core.figures.layers import Layer
from som_core.figures.map import hover_texts, map_figure, pins
from som_core.figures.markers import legend_entry, shown_levels
from som_core.figures.names import NodeNames, Viewport, with_names
from som_core.figures.planes import planes_figure
from som_core.figures.segments import badges, middle_nodes
from som_core.figures.style import PALE, SELECTED, SLATE, SUSPECT, Figure
from som_core.figures.tiles import borders, outline, stroked
from som_core.views.run import RunView

_NAMES_PER_NODE = 40
_MOST_JOINTED = 1_000  # nodes
_PLANE_CELLS = 400_000  # nodes times planes on one page of the gallery


def layer_choices(view: RunView, classes: str | None) -> dict[str, str]:
    """Each layer's key and title. The rates on offer are those of the column `classes`."""
    choices = {"u-matrix": "U-matrix", "hits": "Rows on each node", "distance": "Distance to the best node"}
    choices["segments"] = "Segments"
    if classes:
        summary = view.classes(classes)
        choices |= {
            f"rate:{n}:{classes}": f"Rate of {classes} = {summary.levels[n]}" for n in shown_levels(summary)
        }
    return choices | {f"column:{name}": name for name in view.layer_columns}


def layer_for(view: RunView, key: str, colours: Sequence[str] = SLATE) -> Layer:
    """`colours` is the U-matrix's ramp."""
    model = view.model
    match key.split(":", 2 if key.startswith("rate:") else 1):
        case ["u-matrix"]:
            return layers.u_matrix_layer(view.grid.u_matrix(model.weights), colours)
        case ["hits"]:
            return layers.hits_layer(model.hits)
        case ["distance"]:
            return layers.distance_layer(view.distances())
        case ["segments"]:
            return layers.segment_layer(model.segments.of_node, model.segments.names)
        case ["column", name] if name in view.layer_columns:
            return layers.column_layer(view.summary(name))
        case ["rate", level, name] if name in view.class_columns and key in layer_choices(view, name):
            return layers.rate_layer(view.classes(name), int(level))
    raise SettingError("This map has no such layer.")


def map_of(view: RunView, layer: Layer, classes: str | None, markers: str = "none", **more: Any) -> Figure:
    """`classes` is the column that hover counts, and that `markers` ("markers", "pies" or "none") draws."""
    summary = view.classes(classes) if classes in view.class_columns else None

    def hover() -> list[str]:
        summaries = [each for each in view.overview.summaries if each.name != classes]
        return hover_texts(view.grid, view.model.hits, summary, node_highlights(summaries))

    texts = view.remember(("hover", classes), hover)
    drawn = None if markers == "none" else summary
    return map_figure(view.grid, layer, texts, classes=drawn, pies=markers == "pies", **more)


def names_map(view: RunView, column: str | None, viewport: Viewport, **more: Any) -> Figure:
    joints = stroked(borders(view.grid, np.arange(view.grid.size)), "#fff", 1)  # to tell whose a name is
    shapes = [joints] if view.grid.size <= _MOST_JOINTED else []
    floor = map_of(view, layer_for(view, "u-matrix", PALE), view.label, shapes=shapes, **more)
    return with_names(floor, view.grid, node_names(view, column), viewport)


def segments_map(view: RunView, layer: Layer, marks: dict | None = None) -> Figure:
    """With the borders, and `marks` or else each segment's number."""
    grid, of_node = view.grid, view.model.segments.of_node
    marks = marks or badges(grid, middle_nodes(grid, of_node), [str(n) for n in range(of_node.max() + 1)])
    return map_of(view, layer, view.label, segments=of_node, traces=[marks])


def cases_map(view: RunView, cases: np.ndarray, row: int | None = None) -> Figure:
    """The U-matrix, with the nodes of the `cases` outlined and a star on `row`."""
    nodes, suspect = view.placement.nodes, np.zeros(view.grid.size, bool)
    suspect[nodes[cases]] = True
    key = [
        legend_entry(
            "holds unusual rows", SUSPECT, "hexagon-open" if view.grid.hexagonal else "square-open", 13
        )
    ]
    if row is not None:
        key.append(pins(view.grid, nodes[[row]], view.names([row])[0], SELECTED, "star", 20))
    shapes = outline(view.grid, suspect, SUSPECT)
    return map_of(view, layer_for(view, "u-matrix"), view.label, "markers", shapes=shapes, traces=key)


def plane_pages(view: RunView) -> list[slice]:
    total, each = len(view.model.encoder.codings), min(max(_PLANE_CELLS // view.grid.size, 4), 120)
    return [slice(start, min(start + each, total)) for start in range(0, total, each)]


def planes_gallery(view: RunView, width: float, page: int = 0, chosen: np.ndarray | None = None) -> Figure:
    chosen = np.zeros(view.grid.size, bool) if chosen is None else chosen
    return planes_figure(view.grid, planes_of(view)[plane_pages(view)[page]], width, chosen)


def planes_of(view: RunView) -> list[Plane]:
    model = view.model
    return view.remember(
        ("planes",), lambda: component_planes(model.encoder, model.weights, view.overview.explained)
    )


def node_names(view: RunView, column: str | None) -> dict[int, NodeNames]:
    """A class is named once on a node, with its count. Any other column names each row."""
    if column in view.class_columns and view.table.column(column).distinct < len(view.table.frame):
        summary, found = view.classes(column), {}
        for node in np.flatnonzero(summary.present).tolist():
            counts = summary.counts[node]
            levels = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
            names = [summary.levels[n] + f" ×{counts[n]:,}" * int(counts[n] > 1) for n in levels]
            found[node] = NodeNames(names, len(names))
        return found
    return view.remember(("names", column), lambda: _row_names(view, column))


def _row_names(view: RunView, column: str | None) -> dict[int, NodeNames]:
    hits, nodes = view.model.hits, view.placement.nodes
    order = np.argsort(nodes, kind="stable")[len(nodes) - hits.sum() :]
    place = np.arange(len(order)) - np.repeat(hits.cumsum() - hits, hits)
    names, kept = view.names(order[place < _NAMES_PER_NODE], column), hits.clip(max=_NAMES_PER_NODE)
    ends = kept.cumsum()
    return {
        n: NodeNames(names[ends[n] - kept[n] : ends[n]], int(hits[n])) for n in np.flatnonzero(hits).tolist()
    }
