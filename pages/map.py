"""The Map page: layers, names and component planes, with the selected rows beside them."""

from typing import Any, Literal

import numpy as np
from dash import Input, Output, State, callback, clientside_callback, dcc, html, no_update

from som_core.choices import Choices
from som_core.figures.map import pins
from som_core.figures.names import Viewport, names_in_3d
from som_core.figures.style import INK, SELECTED, Figure
from som_core.runtime.workspace import StoredRun
from som_core.views.finding import find_rows, nearest_rows
from som_core.views.maps import (
    layer_choices,
    layer_for,
    map_of,
    names_map,
    node_names,
    plane_pages,
    planes_gallery,
)
from som_core.views.run import RunView
from som_core.views.selection import selected_nodes

from ._ui.controls import choices, dropdown, field, option, switch, typed_text
from ._ui.details_panel import details_panel
from ._ui.map_area import map_area, map_page, wire_map
from ._ui.memory import view_of
from ._ui.page import Options, one_of, open_view, page, place_in, read_as, row_in
from ._ui.shell import script

_VIEWS = {"map": "Map", "names": "Names", "3d": "Names in 3D", "planes": "Component planes"}
_MARKERS = {"markers": "Markers", "pies": "Pies", "none": "None"}
_BORDERS = {"off": "Hide", "on": "Show"}


class _Request(Choices):
    """What assets/map.js asks for."""

    view: Literal["map", "names", "3d", "planes"] = "map"
    layer: str = "u-matrix"
    classes: str | None = None
    markers: Literal["markers", "pies", "none"] = "markers"
    names: str | None = None
    borders: Literal["off", "on"] = "off"
    row: str | int | None = None
    planes: str | int = 0
    nodes: str = ""
    viewport: Viewport = Viewport()


@page(needs="run")
def layout(run: StoredRun, options: Options) -> html.Div:
    view = view_of(run)
    first = "names" if view.few_named_rows or view.roles.matrix else "map"
    views = switch(option("view"), _VIEWS, one_of(options, "view", _VIEWS, first))
    panel = [*details_panel(view), dcc.Store(id="map-request")]
    return map_page("Map", _controls(view, options), map_area("map-graph", views), panel, id="map-page")


def _controls(view: RunView, options: Options) -> list:
    classes = one_of(options, "classes", view.class_columns, view.label)
    layers, columns = layer_choices(view, classes), list(view.roles.columns)
    row = row_in(view, options.get("row"))
    found = {} if row is None else {str(row): view.names([row])[0]}
    pages = {str(n): f"{part.start + 1} to {part.stop}" for n, part in enumerate(plane_pages(view))}

    def control(views: str, label: str, widget: Any, help_text: str) -> html.Div:
        return field(label, widget, help_text, **{"data-views": views})

    def hint(views: str, text: str) -> html.Small:
        shown_in: Any = {"data-views": views}
        return html.Small(text, **shown_in)

    def menu(name: str, titles: Any, default: Any, empty: str | None = None) -> dcc.Dropdown:
        return dropdown(option(name), titles, one_of(options, name, titles, default), empty)

    def buttons(name: str, titles: dict) -> dcc.RadioItems:
        return switch(option(name), titles, one_of(options, name, titles, next(iter(titles))))

    search = dropdown(option("row"), found, next(iter(found), None), "ID or name", searchable=True)
    planes = (
        "One map for each column, dark where it is high. Related columns sit together. Click one to open it."
    )
    return [
        control(
            "map",
            "Colour by",
            menu("layer", layers, "u-matrix"),
            "The U-matrix is dark where neighbouring nodes differ: ridges part groups.",
        ),
        control(
            "map",
            "Classes",
            menu("classes", view.class_columns, view.label, "None"),
            "A column to mark on the nodes.",
        ),
        control("map", "Show classes as", buttons("markers", _MARKERS), "Larger means a larger share."),
        control(
            "names 3d", "Names from", menu("names", columns, view.roles.id or view.label, "Row number"), ""
        ),
        hint("names", "A blue number counts the names that do not fit: click it, or zoom in."),
        hint("3d", "The names of one node stand on one another. Drag to turn, and scroll to zoom."),
        control("map names", "Segment borders", buttons("borders", _BORDERS), "As on the Segments page."),
        control("map names", "Find a row", search, "Shows it with the rows most like it."),
        control("planes" if len(pages) > 1 else "", "Columns", menu("planes", pages, "0"), ""),
        hint("planes", planes),
    ]


@callback(Output("map-graph-base", "data"), Input("map-request", "data"), prevent_initial_call=True)
def draw(request: dict) -> Figure:
    view, asked = open_view(request), read_as(_Request, request)
    grid, shown, viewport = view.grid, asked.view, asked.viewport
    chosen = selected_nodes(asked.nodes, grid.size)
    named = asked.names if asked.names in view.roles.columns else None
    over: dict[str, Any] = {
        "segments": view.model.segments.of_node if asked.borders == "on" else None,
        "traces": _found_row(view, row_in(view, asked.row)),
    }
    if shown == "planes":
        part = place_in(len(plane_pages(view)), asked.planes, "page of component planes")
        figure = planes_gallery(view, viewport.width, part, chosen)
    elif shown == "map":
        figure = map_of(view, layer_for(view, asked.layer), asked.classes, asked.markers, **over)
    elif shown == "3d":
        figure = names_in_3d(grid, node_names(view, named), layer_for(view, "u-matrix"), chosen)
    else:
        figure = names_map(view, named, viewport, **over)
    # Keeps the user's zoom while the layer changes. The gallery's ranges are its own.
    figure["layout"]["uirevision"] = None if shown == "planes" else shown
    return figure


def _found_row(view: RunView, row: int | None) -> list[dict]:
    if row is None or view.placement.nodes[row] < 0:
        return []
    near = view.placement.nodes[list(nearest_rows(view, row))]
    return [
        pins(view.grid, np.unique(near), "rows most like it", INK, "circle", 13),
        pins(view.grid, view.placement.nodes[[row]], view.names([row])[0], SELECTED, "star", 22),
    ]


@callback(
    Output(option("layer"), "options"),
    Output(option("layer"), "value"),
    Input(option("classes"), "value"),
    State("view", "data"),
    prevent_initial_call=True,
)
def offer_rates(classes: str | None, options: dict) -> tuple:
    view = open_view(options)
    layers = layer_choices(view, classes if classes in view.class_columns else None)
    return choices(layers), no_update if one_of(options, "layer", layers) else "u-matrix"


@callback(
    Output(option("row"), "options"),
    Input(option("row"), "search_value"),
    State("view", "data"),
    prevent_initial_call=True,
)
def search(text: str | None, options: dict) -> Any:
    if not text:
        return no_update
    found = find_rows(open_view(options), typed_text(text)[:200])
    return [{"label": name, "value": str(row), "search": text} for row, name in found.items()]


wire_map("map-graph")
clientside_callback(
    script("requestMap"),
    Output("map-request", "data"),
    Output("map-page", "data-view"),
    Input("view", "data"),
    Input("map-graph", "relayoutData"),
    Input("resized", "data"),
    State("map-request", "data"),
)
