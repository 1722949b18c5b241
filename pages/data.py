"""The Data page: bring a table in, see how it was read, and choose each column's role."""

import io
from typing import Any

from dash import ALL, Input, Output, State, callback, clientside_callback, ctx, dcc, html

from som_core.recipe import Recipe, roles_for
from som_core.runtime.workspace import StoredTable
from som_core.samples import SAMPLES
from som_core.tables.export import csv_pieces

from ._ui.access import workspace
from ._ui.column_table import column_table, role_line, suggestions
from ._ui.controls import SCALINGS, drop_zone, dropdown, field, note, switch
from ._ui.page import Options, Place, centred, choice, page
from ._ui.reading_form import reading_form
from ._ui.row_lists import MOST_SHOWN, Shown, as_records
from ._ui.row_table import column_definition, grid
from ._ui.shell import script, start

_PREVIEW_ROWS = 50
_STEPS = {
    "Make a map": "Each row lands on a node of a grid, near the rows that are most like it.",
    "Question it": "Select a region to read what sets its rows apart, or colour it by any column.",
    "Act on it": "Name the segments, review the unusual rows, and score the next file.",
}
_MATRIX = {"similarity": "High means alike", "distance": "High means far apart", "none": "Not a matrix"}


@page(needs="nothing")
def layout(place: Place, options: Options) -> html.Div:
    failed = _failed_reading(options["failed"]) if options.get("failed") else None
    if place.table is None:
        intro = "A self-organizing map puts similar rows side by side, so that groups and oddities show."
        steps = [html.Li([html.Strong(title), html.Small(text)]) for title, text in _STEPS.items()]
        welcome = [html.H1("Turn a table into a map"), html.P(intro, className="lead"), failed, *_sources()]
        welcome += [html.H2("What comes next"), html.Ol(steps, className="steps")]
        return centred(*welcome)
    details = _details(place.table, with_form=failed is None)
    return html.Div(
        [html.Aside(_sources(), className="side"), html.Section([failed, *details], className="sheet")],
        className="two-columns sheet-first",
    )


def _sources() -> list:
    samples = [
        html.Button(
            [html.Strong(sample.title), html.Small(sample.about)], id={"sample": name}, className="card"
        )
        for name, sample in SAMPLES.items()
    ]
    return [
        drop_zone("Drop a file here, or click to choose", "api/upload?"),
        html.H2("Or try a sample"),
        html.Div(samples, className="samples"),
    ]


def _failed_reading(job_id: str) -> html.Div:
    job, (name, _, recipe) = workspace().job(job_id), workspace().reading_job(job_id)
    title = html.Strong(f"{name} could not be read. ")
    form = reading_form(job.id, recipe.reading, None)
    return html.Div([note(title, job.message, kind="error"), form], className="failed")


def _details(stored: StoredTable, with_form: bool) -> list:
    table, recipe = stored.table, stored.recipe
    info, roles = table.info, roles_for(stored.recipe, table.info)
    onward = [
        dcc.Link("Choose settings", href=f"train?table={stored.id}", className="button"),
        html.Button("Make a map", id="make-map", className="primary"),
    ]
    heading = [
        html.H1(stored.name),
        html.Div(onward, className="buttons"),
    ]
    tools = [
        html.H2("Columns"),
        html.Span(role_line(roles), id="role-line", className="muted"),
        field("Scaling", dropdown("table-scaling", SCALINGS, roles.scaling), ""),
    ]
    matrix = switch("matrix-kind", _MATRIX, roles.matrix or "none")
    return [
        html.Div(heading, className="heading"),
        html.P(info.summary, id="reading-line", className="muted"),
        reading_form(stored.id, recipe.reading, info) if with_form else None,
        html.Ul([html.Li(text) for text in info.notes], className="notes") if info.notes else None,
        html.Div(suggestions(stored), id="suggestions"),
        field("This is a matrix of items against themselves", matrix, "") if info.matrix else None,
        _preview(stored),
        html.Div(tools, className="heading"),
        column_table(stored),
        dcc.Store(id="table-id", data=stored.id),
    ]


def _preview(stored: StoredTable) -> html.Div:
    table = stored.table
    head = table.frame.iloc[:_PREVIEW_ROWS, :MOST_SHOWN].copy()
    for name in set(roles_for(stored.recipe, table.info).named("id")) & set(head):
        head[name] = table.as_written(name).iloc[:_PREVIEW_ROWS]
    columns = [
        column_definition(n, Shown(name, name, head[name].dtype.kind in "iuf")) for n, name in enumerate(head)
    ]
    preview = grid("preview", columns, {}, rowData=as_records(head), defaultColDef={"sortable": False})
    return html.Div(preview, className="preview")


@callback(Input({"sample": ALL}, "n_clicks"), prevent_initial_call=True)
def load_sample(clicks: list) -> None:
    if any(clicks):
        sample = choice(SAMPLES, ctx.triggered_id["sample"], "sample")
        start(workspace().upload(sample.title, io.BytesIO(b"".join(csv_pieces([sample.make()]))), Recipe()))


@callback(Input("make-map", "n_clicks"), State("table-id", "data"), prevent_initial_call=True)
def make_map(_clicks: int, table_id: str) -> None:
    own = workspace()
    start(own.train(table_id, own.table(table_id).recipe))


@callback(Input("table-scaling", "value"), State("table-id", "data"), prevent_initial_call=True)
def choose_scaling(scaling: str, table_id: str) -> None:
    workspace().choose(table_id, scaling=scaling)


@callback(
    Output("table-scaling", "value"),
    Input("matrix-kind", "value"),
    State("table-id", "data"),
    prevent_initial_call=True,
)
def choose_matrix(kind: str, table_id: str) -> Any:
    own = workspace()
    recipe = own.choose(table_id, matrix=False if kind == "none" else kind, scaling=None)
    return roles_for(recipe, own.table(table_id).table.info).scaling


clientside_callback(script("isTraining"), Output("make-map", "disabled"), Input("jobs", "data"))
