"""The Score page: place a new file's rows on a map, and see how they have drifted."""

from urllib.parse import urlencode

import numpy as np
from dash import Input, State, callback, dcc, html

from som_core.figures.style import segment_colour
from som_core.runtime.workspace import StoredRun
from som_core.views.cases import Triage, ranked_rows
from som_core.views.drift import drift_of, gain_layer
from som_core.views.maps import map_of
from som_core.views.run import RunView
from som_core.wording import count, number, percent

from ._ui.access import workspace
from ._ui.controls import drop_zone, dropdown, field, graph, note, plain_table
from ._ui.memory import view_of
from ._ui.page import Options, Place, empty_state, page
from ._ui.shell import go, start

_MOST_LISTED = 10


@page(needs="nothing", shared=True)
def layout(place: Place, options: Options) -> html.Div:
    if place.run and place.run.shared:
        if place.run.result.model.on_new_rows:
            return html.Div(_drift(place.run), className="three-columns wide-panel")
        text = "To score rows on a shared map, download its model file and add it on your Runs page."
        return empty_state("This run is read-only", text, "Get its model file", f"export?run={place.run.id}")
    own = workspace()
    sources = {model.id: model.name for model in own.models()}
    sources |= {run.id: f"{table.name} · {run.name}" for table in own.tables() for run in own.runs(table.id)}
    if not sources:
        return empty_state(
            "No map yet", "Train a map, or add a model file on the Runs page.", "Choose a table", "./"
        )
    source = options.get("model") or (place.run.id if place.run else next(iter(sources)))
    needed = own.model(source).encoder.names
    tables = {table.id: table.name for table in own.tables()}
    controls = [
        field(
            "Map",
            dropdown("score-source", sources, source),
            f"It needs {count(len(needed), 'column')}, matched by name.",
        ),
        drop_zone("Drop new rows here, or click to choose", f"api/upload?score={source}"),
        field(
            "Or a table that you have",
            dropdown("score-table", tables, None, "Choose"),
            "Read as on the Data page.",
        ),
    ]
    scored = (
        place.run if place.run and place.run.id == source and place.run.result.model.on_new_rows else None
    )
    intro = "New rows get a node, a segment and an outlier score from the map as it is. You then see how they differ."
    body = (
        _drift(scored)
        if scored
        else [html.Div([html.H1("Score new rows"), html.P(intro)], className="empty")]
    )
    return html.Div(
        [html.Aside(controls, className="side"), *body],
        className="three-columns wide-panel" if scored else "two-columns",
    )


def _drift(run: StoredRun) -> list:
    view = view_of(run)
    drift, segments = drift_of(view), view.model.segments
    figure = map_of(view, gain_layer(view), view.label, segments=segments.of_node)
    figure["layout"]["dragmode"] = False
    columns = [[s.name, s.words, f"{s.size:.2f}", "moved" * s.alarming] for s in drift.columns[:_MOST_LISTED]]
    shares = [
        [
            html.Span(f"{n}: {name}", className="key", style={"--key": segment_colour(n)}),
            *map(percent, drift.segment_shares[:, n]),
        ]
        for n, name in enumerate(segments.names)
    ]
    download = html.A(
        "Download scored rows", href=f"api/rows.csv?run={run.id}", download="", className="button small"
    )
    panel = [
        html.Div([html.H2(f"{count(len(view.table.frame), 'new row')}"), download], className="toolbar"),
        html.Div(note(drift.verdict, kind="warning" * drift.alarming), id="drift-verdict"),
        *(note(text, kind="warning") for text in view.model.encoder.surprises(view.table)),
        html.Div(
            plain_table(["Columns that moved most", "Now against then", "Shift", ""], columns),
            id="drift-columns",
        ),
        plain_table(["Share of each segment", "Then", "Now"], shares),
        *_unusual(run, view),
    ]
    heading = html.H2("Where the new rows gained and lost")
    return [
        html.Section(
            [heading, html.Div(graph("drift-graph", figure), className="map-frame")], className="map-area"
        ),
        html.Aside(html.Div(panel, className="lower"), className="panel"),
    ]


def _unusual(run: StoredRun, view: RunView) -> list:
    unusual = int(np.count_nonzero(view.placement.scores >= view.model.unusual_from))
    rows = ranked_rows(view, Triage())[: min(unusual, _MOST_LISTED)]
    scored = view.scored(rows)
    lines = [
        html.P([html.Strong(f"{name}, score {number(score, 3)}: "), reason], className="written")
        for name, score, reason in zip(
            view.names(rows), scored["som_outlier_score"], scored["som_outlier_reason"], strict=True
        )
    ]
    title = (
        f"{count(unusual, 'unusual row')}: {percent(unusual / view.model.hits.sum())}, against 5% in training"
    )
    review = dcc.Link(
        "Review them", href=f"outliers?run={run.id}&budget={max(unusual, 1)}", className="button small"
    )
    return [html.Div([html.H2(title), review], className="toolbar"), *lines]


@callback(Input("score-source", "value"), prevent_initial_call=True)
def choose_map(source: str) -> None:
    go(f"score?{urlencode({'model': source})}")


@callback(Input("score-table", "value"), State("score-source", "value"), prevent_initial_call=True)
def score_table(table_id: str | None, source: str) -> None:
    if table_id:
        own = workspace()
        stored = own.table(table_id)
        start(own.score(source, stored.name, stored.upload, stored.recipe.reading))
