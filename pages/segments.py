"""The Segments page: divide the map, and name, describe and test its segments."""

import time
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from dash import ALL, Input, Output, State, callback, clientside_callback, ctx, dcc, html, set_props

from som_core.analysis.summaries import summarize_categories, summarize_numbers
from som_core.figures.layers import Layer, column_layer
from som_core.figures.segments import badges, evidence_bars
from som_core.figures.style import Figure
from som_core.maps.search import nearest_nodes
from som_core.recipe import Recipe
from som_core.runtime import store
from som_core.runtime.records import save_segments, segment_check, segments_of
from som_core.runtime.workspace import StoredRun
from som_core.stability import RESAMPLES
from som_core.views.maps import layer_choices, layer_for, segments_map
from som_core.views.run import RunView
from som_core.views.segments import divided, k_means_of, renamed, sampled_rows, with_selection
from som_core.views.selection import selected_nodes
from som_core.wording import percent

from ._ui.access import workspace
from ._ui.controls import download, dropdown, field, graph, note, option, slider, switch, typed_text
from ._ui.map_area import clear_button, map_area, map_page, wire_map
from ._ui.memory import view_of
from ._ui.page import Options, one_of, page, place_in, run_to_change, run_to_read
from ._ui.segment_panel import TABS, segment_tab
from ._ui.shell import script, start

_METHODS = {
    "structure": "The map's structure",
    "ward": "Ward on the nodes",
    "k-means": "k-means on the nodes",
}
_MOST_ON_SLIDER = 20
_ALWAYS: Any = {"always_visible": True, "placement": "bottom"}


@page(needs="run")
def layout(run: StoredRun, options: Options) -> html.Div:
    view = view_of(run)
    layers = {"segments": "Segments", "k-means": "k-means clusters", "stability": "Stability of rows"}
    layers |= layer_choices(view, view.label)
    colour = field(
        "Colour by", dropdown(option("layer"), layers, one_of(options, "layer", layers, "segments")), ""
    )
    export = download("Export all rows", "rows.csv", run.id)
    tabs = {key: title for key, title in TABS.items() if key != "label" or view.label}
    panel = [
        html.Div(
            [switch(option("tab"), tabs, one_of(options, "tab", tabs, "list")), export], className="toolbar"
        ),
        html.Div(id="segment-tab", className="lower", tabIndex=0),
        dcc.Store(id="segments-changed"),
        dcc.Store(id="segment-renamed"),
    ]
    controls = None if run.shared else _controls(view)
    return map_page(
        "Segments", controls, map_area("segment-graph", colour, clear_button()), panel, "wide-panel"
    )


def _controls(view: RunView) -> list:
    segments, segmenter = view.model.segments, view.model.segmenter
    most = min(max(_MOST_ON_SLIDER, segmenter.suggested + 5, segments.count), segmenter.most)
    bars = {n: each for n, each in zip(segmenter.counts, segmenter.evidence, strict=True) if n <= most}
    evidence = evidence_bars(list(bars), list(bars.values()), segmenter.suggested)
    finer = max((n for n in bars if n > segmenter.suggested), key=bars.__getitem__, default=None)
    more = f"; for more detail, try {finer}" if finer else ""
    advice = f"{segmenter.suggested} is suggested{more}." + " A taller bar is a clearer division." * (
        len(bars) > 1
    )
    soft = "These rows form no clear groups, so the borders are soft: a useful division, not a natural one."
    return [
        field(
            "Number of segments", slider("segment-count", 1, most, segments.count, tooltip=_ALWAYS), advice
        ),
        html.Div(graph("segment-evidence", evidence, height=84), hidden=len(bars) < 2),
        note(soft, kind="warning") if segmenter.soft else None,
        field(
            "Method",
            dropdown("segment-method", _METHODS, segments.method),
            "Structure also follows rings and chains.",
        ),
        field(
            "By hand",
            html.Button("Make a segment", id="make-segment"),
            "Select nodes on the map first.",
        ),
        field(
            "Stability",
            html.Button("Check stability", id="check-segments"),
            f"Do the segments come back in {RESAMPLES} new maps?",
        ),
        html.Button("Undo my changes", id="reset-segments", className="quiet small"),
    ]


@callback(
    Output("segments-changed", "data"),
    Input("segment-count", "value"),
    Input("segment-method", "value"),
    Input("make-segment", "n_clicks"),
    Input("reset-segments", "n_clicks"),
    State("view", "data"),
    prevent_initial_call=True,
)
def divide(count: Any, method: Any, _made: int, _reset: int, options: dict) -> float:
    run, wanted = run_to_change(options), Recipe(segments=count or 1, segment_method=method)
    view, count = view_of(run), wanted.segments
    if ctx.triggered_id == "make-segment":
        segments = with_selection(view, selected_nodes(options.get("nodes"), view.grid.size))
        set_props("selection", {"data": ""})
    else:
        earlier = (
            None if ctx.triggered_id == "reset-segments" else segments_of(run.id, method=method, number=count)
        )
        segments = earlier or divided(view, method, count)
    save_segments(run.id, segments)
    return time.time()


@callback(Input({"segment-name": ALL}, "value"), State("place", "data"), prevent_initial_call=True)
def rename(_names: list, place: dict) -> None:
    segments = run_to_read(place).result.model.segments
    if len(ctx.triggered) != 1 or not ctx.triggered_id:
        return
    key, _, number = str(ctx.triggered_id["segment-name"]).partition(":")
    if key != segments.key:  # the box is of an earlier division
        return
    segment, name = place_in(len(segments.names), number, "segment"), typed_text(ctx.triggered[0]["value"])
    if name != segments.names[segment]:
        save_segments(run_to_change(place).id, renamed(segments, segment, name))
        set_props("segment-renamed", {"data": time.time()})


@callback(
    Output("segment-graph-base", "data"),
    Input(option("layer"), "value"),
    Input("segments-changed", "data"),
    Input("segment-renamed", "data"),
    Input("job-done", "data"),
    State("place", "data"),
)
def draw(layer: str, _changed: float, _renamed: float, _job: str, place: dict) -> Figure:
    run = run_to_read(place)
    view = view_of(run)
    marks = None
    if layer == "k-means":
        centroids = nearest_nodes(k_means_of(view).centroids, view.model.weights)[:, 0]
        marks = badges(view.grid, centroids, _letters(len(centroids)), "centroid")
    figure = segments_map(view, _layer(run, view, str(layer)), marks)
    figure["layout"]["uirevision"] = "segments"
    return figure


def _layer(run: StoredRun, view: RunView, key: str) -> Layer:
    nodes, size = view.placement.nodes, view.grid.size
    if key == "k-means":
        clusters = k_means_of(view)
        named = pd.Categorical.from_codes(clusters.of_row, _letters(len(clusters.centroids)))
        return replace(
            column_layer(summarize_categories("k-means cluster", named, nodes[sampled_rows(view)], size)),
            support=None,
        )
    if key == "stability":
        check = store.get_check(segment_check(run.id, view.model.segments))
        shares = summarize_numbers("", check["rows"], nodes, size).means if check else np.full(size, np.nan)
        return Layer(
            "Refits that keep a row in its segment" if check else "Press “Check stability” first",
            shares,
            write=percent,
        )
    return layer_for(view, key)


def _letters(count: int) -> list[str]:
    return [chr(65 + n % 26) + "'" * (n // 26) for n in range(count)]


@callback(
    Output("segment-tab", "children"),
    Input(option("tab"), "value"),
    Input("segments-changed", "data"),
    Input("job-done", "data"),
    State("place", "data"),
)
def show_tab(tab: str, _changed: float, _job: str, place: dict) -> list:
    return segment_tab(run_to_read(place), tab)


@callback(Input("check-segments", "n_clicks"), State("place", "data"), prevent_initial_call=True)
def check_stability(_clicks: int, place: dict) -> None:
    start(workspace().check(run_to_change(place).id, "segments"))


wire_map("segment-graph")
clientside_callback(
    script("clickedValue"),
    Output("segment-count", "value"),
    Input("segment-evidence", "clickData"),
    prevent_initial_call=True,
)
