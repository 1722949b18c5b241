"""The Score page: place a new file's rows on a map, and see how they have drifted."""

from contextlib import suppress
from urllib.parse import urlencode

import numpy as np
from dash import Input, State, callback, dcc, html

from som_core.errors import NotFoundError
from som_core.figures.style import segment_colour
from som_core.runtime.workspace import StoredRun
from som_core.views.cases import Triage, ranked_rows
from som_core.views.drift import drift_of, gain_layer
from som_core.views.maps import map_of
from som_core.views.run import RunView
from som_core.wording import count, listing, number, percent, shortened

from ._ui.access import workspace
from ._ui.controls import download, drop_zone, dropdown, field, graph, note, plain_table, typed_text
from ._ui.map_area import map_page
from ._ui.memory import view_of
from ._ui.page import Options, Place, centred, empty_state, page
from ._ui.shell import go, start

_MOST_LISTED = 10
_SHIFT = (
    "Shift is the population stability index: 0.1 is moderate, and 0.25 large. A marked one is beyond chance."
)


@page(needs="nothing", shared=True)
def layout(place: Place, options: Options) -> html.Div:
    run = None if options.get("model") else place.run
    scored = run if run and run.result.model.on_new_rows else None
    if run and run.shared:
        if scored:
            return _drift(scored, None)
        text = "To score rows on a shared map, download its model file and add it on your Runs page."
        return empty_state("This run is read-only", text, "Get its model file", f"export?run={run.id}")
    sources = _sources()
    if scored:
        source = _source_of(scored, sources)
        return _drift(scored, _controls({source: f"The map of {scored.table_name}"} | sources, source))
    if not sources and not options.get("model"):
        text = "Train a map, or add a model file on the Runs page."
        return empty_state("No map yet", text, "Choose a table", "./")
    source = options.get("model") or (run.id if run else next(iter(sources)))
    intro = "New rows get a node, a segment and an outlier score from the map as it is. You then see how they differ."
    return centred(html.H1("Score new rows"), html.P(intro, className="lead"), *_controls(sources, source))


def _sources() -> dict[str, str]:
    """The maps that can score rows. A run of scored rows has its table's id, and is no map of its own."""
    own = workspace()
    runs = [run for table in own.tables() for run in own.runs(table.id) if run.id != table.id]
    return {model.id: model.name for model in own.models()} | {
        r.id: f"{r.table_name} · {r.name}" for r in runs
    }


def _source_of(scored: StoredRun, sources: dict[str, str]) -> str:
    """If that map was deleted, the run's own copy of it."""
    with suppress(NotFoundError):
        if (source := workspace().job(scored.id).order["source"]) in sources:
            return source
    return scored.id


def _controls(sources: dict[str, str], source: str) -> list:
    own = workspace()
    needed, tables = own.model(source).encoder.names, {table.id: table.name for table in own.tables()}
    names = listing([shortened(name, 30) for name in needed], 4)
    about = f"It needs {count(len(needed), 'column')}, matched by name: {names}."
    return [
        field("Map", dropdown("score-source", sources, source), about),
        drop_zone("Drop new rows here, or click to choose", f"api/upload?score={source}"),
        field(
            "Or a table that you have",
            dropdown("score-table", tables, None, "Choose"),
            "Read as on the Data page.",
        ),
    ]


def _drift(run: StoredRun, controls: list | None) -> html.Div:
    view = view_of(run)
    drift, segments = drift_of(view), view.model.segments
    figure = map_of(view, gain_layer(view), view.label, segments=segments.of_node)
    figure["layout"]["dragmode"] = False
    columns = [
        [s.name, s.words, html.Span(f"{s.size:.2f}", className="alarming" if s.alarming else "muted")]
        for s in drift.columns[:_MOST_LISTED]
    ]
    shares = [
        [
            html.Span(f"{n}: {name}", className="key", style={"--key": segment_colour(n)}),
            *map(percent, drift.segment_shares[:, n]),
        ]
        for n, name in enumerate(segments.names)
    ]
    rows = download("Download scored rows", "rows.csv", run.id)
    panel = [
        html.Div([html.H2(f"{count(len(view.table.frame), 'new row')}"), rows], className="toolbar"),
        html.Div(note(drift.verdict, kind="warning" * drift.alarming), id="drift-verdict"),
        *(note(text, kind="warning") for text in view.model.encoder.surprises(view.table)),
        html.Div(
            plain_table(["Moved most", "Now against then", "Shift"], columns, "wordy"), id="drift-columns"
        ),
        html.Small(_SHIFT),
        plain_table(["Share of each segment", "Then", "Now"], shares),
        *_unusual(run, view),
    ]
    heading = html.H2("Where the new rows gained and lost")
    shown = html.Div(graph("drift-graph", figure), className="map-frame")
    middle = html.Section([heading, shown], className="map-area")
    return map_page("Scored rows", controls, middle, [html.Div(panel, className="lower")], "wide-panel")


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
    go(f"score?{urlencode({'model': typed_text(source)})}")


@callback(Input("score-table", "value"), State("score-source", "value"), prevent_initial_call=True)
def score_table(table_id: str | None, source: str) -> None:
    if table_id:
        own = workspace()
        stored = own.table(table_id)
        start(own.score(source, stored.name, stored.upload, stored.recipe.reading))
