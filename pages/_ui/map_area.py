"""The map in the middle of a page: selecting on it, the selection's outline, and saving it as a picture."""

from typing import Any

from dash import Input, Output, State, callback, clientside_callback, dcc, html

from som_core.figures.style import SELECTED
from som_core.figures.tiles import outline
from som_core.views.selection import selected_nodes

from .controls import action, graph
from .page import run_to_read
from .shell import script

_TOOLS = [["lasso2d", "select2d", "pan2d", "zoomIn2d", "zoomOut2d", "resetScale2d"]]


def map_page(
    title: str, controls: list | None, middle: Any, panel: list, style: str = "", **more: Any
) -> html.Div:
    """Controls, a map and a panel, side by side."""

    def aside(name: str, children: list, kind: str) -> html.Aside:
        labelled: Any = {"aria-label": name}
        return html.Aside(children, className=kind, **labelled)

    parts = [
        aside("Controls", controls, "side") if controls else None,
        middle,
        aside("Details", panel, "panel"),
    ]
    return html.Div([html.H1(title, className="unseen"), *parts], className=f"three-columns {style}", **more)


def map_frame(graph_id: str, **config: Any) -> html.Div:
    """A map whose nodes the keyboard can select too; see assets/cursor.js."""
    keys = "Arrows move · Enter selects · Shift+Enter adds · Esc clears"
    attributes: Any = {"role": "application", "aria-label": f"Map. {keys}", "data-keys": keys, "tabIndex": 0}
    return html.Div(graph(graph_id, **config), id=f"{graph_id}-frame", className="map-frame", **attributes)


def clear_button() -> html.Button:
    """It shows while nodes are selected."""
    return action("Clear selection", "select", "quiet small clearing", nodes="")


def map_area(graph_id: str, *heading: Any, below: Any = None) -> html.Section:
    """The page fills the store `<graph_id>-base` with a figure; the selection is drawn over it."""
    saves = [
        action(kind.upper(), "save", "quiet small", graph=graph_id, format=kind) for kind in ("png", "svg")
    ]
    return html.Section(
        [
            html.Div([*heading, html.Span(["Save as", *saves], className="saves")], className="toolbar"),
            map_frame(
                graph_id, displayModeBar=True, modeBarButtons=_TOOLS, scrollZoom=True, doubleClick="reset"
            ),
            below,
            dcc.Store(id=f"{graph_id}-base"),
            dcc.Store(id="outline"),
        ],
        className="map-area",
    )


def wire_map(graph_id: str) -> None:
    """Call once for each `map_area`, when its page is imported."""
    clientside_callback(
        script("drawMap"),
        Output(graph_id, "figure"),
        Output(graph_id, "style"),
        Input(f"{graph_id}-base", "data"),
        Input("outline", "data"),
        Input("resized", "data"),
        prevent_initial_call=True,
    )
    clientside_callback(
        script("selectNodes"),
        Input(graph_id, "clickData"),
        Input(graph_id, "selectedData"),
        State("selection", "data"),
        prevent_initial_call=True,
    )


@callback(Output("outline", "data"), Input("selection", "data"), State("place", "data"))
def outline_selection(nodes: str, place: dict) -> list:
    grid = run_to_read(place).result.model.grid
    return outline(grid, selected_nodes(nodes, grid.size), SELECTED)
