"""The Compare page: two maps of one table side by side. A selection on one lights up its rows on the other."""

from typing import Literal

import numpy as np
from dash import Input, Output, State, callback, clientside_callback, dcc, html

from som_core.analysis.summaries import ratio
from som_core.choices import Choices
from som_core.describe import describe_grid, quality_figures
from som_core.errors import SettingError
from som_core.figures.layers import Layer
from som_core.figures.style import LIT, Figure
from som_core.runtime.workspace import StoredRun
from som_core.views.maps import layer_for, map_of
from som_core.views.run import RunView
from som_core.views.selection import selected_nodes
from som_core.wording import count, percent

from ._ui.access import workspace
from ._ui.controls import dropdown, field, option
from ._ui.map_area import map_frame
from ._ui.memory import view_of
from ._ui.page import Options, empty_state, one_of, page, read_as, run_to_change
from ._ui.shell import script

_SIDES = ("left", "right")


class _Picked(Choices):
    side: Literal["left", "right"] = "left"
    nodes: str = ""
    other: str | None = None  # the right-hand run when they were picked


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
    panes = [
        *(html.Div(id=f"{side}-title") for side in _SIDES),
        *(map_frame(f"{side}-graph") for side in _SIDES),
    ]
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
def draw(other: str, selection: dict, place: dict) -> tuple:
    runs, picked = [run_to_change(place), workspace().run(other)], read_as(_Picked, selection)
    if runs[0].table_id != runs[1].table_id:
        raise SettingError("Only maps of one table can be compared.")
    views = [view_of(run) for run in runs]
    source = views[_SIDES.index(picked.side)]
    chosen = selected_nodes(picked.nodes if picked.other in (None, other) else "", source.grid.size)
    rows = source.table.frame.index[source.rows_on(chosen)]
    figures = [
        _plain(view, chosen) if view is source else _lit(view, rows) if len(rows) else _plain(view)
        for view in views
    ]
    status = f"{count(len(rows), 'row')} selected" if chosen.any() else "Click or lasso nodes on either map."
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


def _title(run: StoredRun) -> list:
    model = run.result.model
    figures = " · ".join(f"{title} {value}" for title, value in quality_figures(model).items())
    return [html.H2(f"{run.name}: {describe_grid(model.plan)}"), html.Small(figures)]


for _side in _SIDES:
    clientside_callback(
        script("selectForComparing"),
        Input(f"{_side}-graph", "clickData"),
        Input(f"{_side}-graph", "selectedData"),
        State("compare-selection", "data"),
        State(option("other"), "value"),
        prevent_initial_call=True,
    )
