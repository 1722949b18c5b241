"""The Compare page: two maps of one table side by side. A selection on one lights up its rows on the other."""

import numpy as np
from dash import Input, Output, State, callback, clientside_callback, dcc, html

from som_core.analysis.summaries import ratio
from som_core.describe import describe_grid
from som_core.figures.layers import Layer
from som_core.figures.style import LIT, Figure
from som_core.runtime.workspace import StoredRun
from som_core.views.maps import layer_for, map_of
from som_core.views.run import RunView
from som_core.views.selection import selected_nodes
from som_core.wording import count, number, percent

from ._ui.access import workspace
from ._ui.controls import dropdown, field, graph, option
from ._ui.memory import view_of
from ._ui.page import Options, empty_state, one_of, page
from ._ui.shell import script

_SIDES = ("left", "right")


@page(needs="run")
def layout(run: StoredRun, options: Options) -> html.Div:
    others = {other.id: other.name for other in workspace().runs(run.table_id) if other.id != run.id}
    if not others:
        return empty_state(
            "Nothing to compare with",
            "Train a second map on this table.",
            "Set up training",
            f"train?run={run.id}",
        )
    other = dropdown(option("other"), others, one_of(options, "other", others, next(iter(others))))
    heading = [
        html.H1(run.name),
        field("compared with", other, ""),
        html.Span(id="compared-rows", className="muted"),
    ]
    panes = [*(html.H2(id=f"{side}-title") for side in _SIDES), *(graph(f"{side}-graph") for side in _SIDES)]
    stores = dcc.Store(id="compare-selection", data={"side": "left", "nodes": options.get("nodes", "")})
    return html.Div(
        [html.Div(heading, className="heading"), html.Div(panes, className="panes"), stores],
        className="compare",
    )


@callback(
    *(Output(f"{side}-graph", "figure") for side in _SIDES),
    *(Output(f"{side}-title", "children") for side in _SIDES),
    Output("compared-rows", "children"),
    Input(option("other"), "value"),
    Input("compare-selection", "data"),
    State("place", "data"),
)
def draw(other: str, picked: dict, place: dict) -> tuple:
    runs = [workspace().run(each) for each in (place["ids"]["run"], other)]
    views = [view_of(run) for run in runs]
    source = views[_SIDES.index(picked["side"])]
    chosen = selected_nodes(picked["nodes"] if picked.get("other", other) == other else "", source.grid.size)
    rows = source.table.frame.index[source.rows_on(chosen)]
    figures = [
        _plain(view, chosen) if view is source else _lit(view, rows) if len(rows) else _plain(view)
        for view in views
    ]
    status = f"{count(len(rows), 'row')} selected" if len(rows) else "Click or lasso nodes on either map."
    return *figures, *map(_title, runs), status


def _plain(view: RunView, chosen: np.ndarray | None = None) -> Figure:
    return map_of(view, layer_for(view, "u-matrix"), view.label, "markers", selected=chosen)


def _lit(view: RunView, rows: object) -> Figure:
    nodes = view.placement.nodes[view.table.frame.index.isin(rows)]
    shares = ratio(np.bincount(nodes[nodes >= 0], minlength=view.grid.size), view.model.hits)
    return map_of(
        view,
        Layer("Share of the node's rows that are selected", shares, LIT, write=percent, span=(0, 1)),
        view.label,
    )


def _title(run: StoredRun) -> str:
    model = run.result.model
    errors = f"errors {number(model.quality.quantization_error, 3)} and {model.quality.topographic_error:.1%}"
    return f"{run.name}: {describe_grid(model.plan)}, {errors}"


for _side in _SIDES:
    clientside_callback(
        script("selectForComparing"),
        Input(f"{_side}-graph", "clickData"),
        Input(f"{_side}-graph", "selectedData"),
        State("compare-selection", "data"),
        State(option("other"), "value"),
        prevent_initial_call=True,
    )
