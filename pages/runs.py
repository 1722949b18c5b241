"""The Runs page: the workspace's tables and runs, to open, rename, reuse, download or delete."""

from typing import Any

from dash import ALL, Input, callback, ctx, dcc, html

from som_core.describe import describe_grid, describe_training
from som_core.runtime import store
from som_core.runtime.workspace import StoredRun, StoredTable
from som_core.wording import count, number

from ._ui.access import workspace
from ._ui.controls import download, drop_zone, field, plain_table, text_box, typed_text
from ._ui.page import Options, Place, choice, page
from ._ui.sharing import workspace_panel
from ._ui.shell import go

_HEADS = ["Run", "Quantization error", "Topographic error", "Time", ""]


@page(needs="nothing")
def layout(_place: Place, options: Options) -> html.Div:
    own = workspace()
    tables = own.tables()
    first = html.P(["No table yet. ", dcc.Link("Choose a table", href="./")])
    adding = drop_zone("Add a model file", "api/upload?model", "A .som file from Share & export")
    side = html.Aside(
        [html.H2("Model files"), adding, *map(_model, own.models()), *workspace_panel()], className="side"
    )
    sheet = [html.H1("Your tables and runs"), *map(_section, tables), None if tables else first]
    return html.Div([side, html.Section(sheet, className="sheet")], className="two-columns sheet-first")


def _model(model: Any) -> html.Div:
    buttons = [
        dcc.Link("Score new rows", href=f"score?model={model.id}", className="button small"),
        _delete("model", model.id, f"Delete {model.name}?"),
    ]
    return html.Div([html.Strong(model.name), html.Div(buttons, className="buttons")], className="offer")


def _section(stored: StoredTable) -> html.Section:
    info, runs = stored.table.info, workspace().runs(stored.id)
    heading = [
        html.H2(dcc.Link(stored.name, href=f"./?table={stored.id}")),
        html.Span(f"{count(info.rows, 'row')} × {count(len(info.columns), 'column')}", className="muted"),
        _delete(
            "table", stored.id, f"Delete {stored.name}, with its {count(len(runs), 'run')} and its reviews?"
        ),
    ]
    first = html.P(dcc.Link("Train its first map", href=f"train?table={stored.id}"))
    body = plain_table(_HEADS, (_line(run, alone=len(runs) == 1) for run in runs), "runs") if runs else first
    return html.Section([html.Div(heading, className="heading"), body], className="runs-of")


def _line(run: StoredRun, alone: bool) -> list:
    model = store.get_model(run.id)
    settings = f"{describe_grid(model.plan)}; {describe_training(model.plan)}"
    buttons = [
        dcc.Link("Open", href=f"map?run={run.id}", className="button small"),
        None if alone else dcc.Link("Compare", href=f"compare?run={run.id}", className="button quiet small"),
        dcc.Link(
            "Shared" if workspace().link_of(run.id) else "Share",
            href=f"export?run={run.id}",
            className="button quiet small",
        ),
        html.Button("Reuse settings", id={"reuse": run.id}, className="quiet small"),
        download("Model file", "model.som", run.id, "quiet small"),
        _delete("run", run.id, f"Delete {run.name}?"),
    ]
    return [
        field("Name", text_box({"run-name": run.id}, run.name, debounce=True, maxLength=100), settings),
        number(model.quality.quantization_error, 3),
        f"{model.quality.topographic_error:.1%}",
        f"{run.seconds:.1f} s",
        html.Div(buttons, className="buttons"),
    ]


def _delete(kind: str, subject: str, question: str) -> html.Div:
    button = html.Button("Delete" if kind != "table" else "Delete table", className="quiet small danger")
    return html.Div(dcc.ConfirmDialogProvider(button, id={"delete": kind, "id": subject}, message=question))


@callback(Input({"run-name": ALL}, "value"), prevent_initial_call=True)
def rename(_names: list) -> None:
    for changed, subject in zip(ctx.triggered, ctx.triggered_prop_ids.values(), strict=False):
        workspace().rename_run(subject["run-name"], typed_text(changed["value"]))


@callback(Input({"reuse": ALL}, "n_clicks"), prevent_initial_call=True)
def reuse(clicks: list) -> None:
    if any(clicks):
        own = workspace()
        run = own.run(ctx.triggered_id["reuse"])
        own.choose(run.table_id, **dict(store.get_model(run.id).recipe.replace(subset=None)))
        go(f"train?table={run.table_id}")


@callback(Input({"delete": ALL, "id": ALL}, "submit_n_clicks"), prevent_initial_call=True)
def delete(clicks: list) -> None:
    if any(clicks):
        own, subject = workspace(), ctx.triggered_id
        ways = {"table": own.delete_table, "run": own.delete_run, "model": own.delete_model}
        choice(ways, subject["delete"], "thing to delete")(subject["id"])
        go(f"runs?deleted={subject['id']}")
