"""The Train page: the map's settings, each automatic until it is touched, and the progress of training."""

from dash import ALL, Input, Output, State, callback, clientside_callback, ctx, dcc, html, no_update
from dash.exceptions import PreventUpdate

from som_core.describe import cautions, describe_grid, describe_training
from som_core.errors import SomError
from som_core.figures.curves import error_curve
from som_core.maps.plan import Plan
from som_core.recipe import PRESETS, Recipe, roles_for
from som_core.runtime.workspace import StoredTable
from som_core.wording import count

from ._ui import tuning_panel  # noqa: F401  (its callbacks fill `tuning`)
from ._ui.access import workspace
from ._ui.controls import action, field, graph, note, text_box, typed_number
from ._ui.page import Options, choice, page
from ._ui.settings_form import NUMBERS, each_setting, hints_of, plan_of, recipe_of, settings_form, values_of
from ._ui.shell import script, start

_TUNING_SECONDS = 4
_PRESETS = {"Automatic": Recipe(), **PRESETS}


@page(needs="table")
def layout(stored: StoredTable, options: Options) -> html.Div:
    recipe = stored.recipe
    plan = plan_of(stored, recipe)
    presets = [html.Button(name, id={"preset": name}, className="small") for name in _PRESETS]
    tuning = [
        field("Not sure?", html.Button("Tune for me", id="tune-button"), "Tries grid sizes and schedules."),
        field(
            "Time budget",
            text_box("tune-seconds", placeholder=f"{_TUNING_SECONDS} seconds"),
            "In seconds; it may end sooner.",
        ),
    ]
    form = [
        html.H1("Train a map"),
        field(
            "Presets",
            html.Div(presets, className="buttons"),
            "Automatic suits most tables; the others repeat two well-known studies. An empty box stays automatic.",
        ),
        *settings_form(stored, plan),
        html.Div(tuning, className="fields tune"),
    ]
    buttons = [
        html.Button("Train", id="train-button", className="primary large"),
        html.Span(action("Cancel", "cancel", "large"), id="train-cancel", hidden=True),
        html.Progress(id="train-progress", max="1", value="0", title="Training done"),
        html.Span(id="train-status", className="muted"),
    ]
    last = next(iter(workspace().runs(stored.id)), None)
    progress = [
        html.Div(buttons, className="buttons"),
        html.Div(_summary(stored, recipe, plan), id="plan-summary"),
        html.Div(id="tuning", className="stack"),
        html.H2("Error while training"),
        html.Div(
            graph("error-curve", error_curve(workspace().job(last.id).curve if last else [])),
            className="curve",
        ),
        dcc.Store(id="train-table", data=stored.id),
    ]
    return html.Div(
        [html.Section(form, className="side"), html.Section(progress, className="sheet")],
        className="two-columns train",
    )


def _summary(stored: StoredTable, recipe: Recipe, plan: Plan) -> list:
    info = stored.table.info
    columns = count(len(roles_for(recipe, info).named("feature")), "column")
    why = " Batch training suits this table; typing a learning rate or iterations switches to online."
    automatic_batch = plan.algorithm == "batch" and not recipe.map.wants_batch
    return [
        html.H2(f"A {describe_grid(plan)} map of {count(info.rows, 'row')} and {columns}"),
        html.P(f"{describe_training(plan).capitalize()}.{why * automatic_batch}", className="muted"),
        *(note(text, kind="warning") for text in cautions(plan, info.rows)),
    ]


@callback(
    output={
        "hints": each_setting(Output, "placeholder", NUMBERS),
        "summary": Output("plan-summary", "children"),
    },
    inputs={"values": each_setting(Input, "value"), "table_id": State("train-table", "data")},
    prevent_initial_call=True,
)
def keep_settings(values: dict, table_id: str) -> dict:
    stored = workspace().table(table_id)
    try:
        recipe = recipe_of(stored, values)
        plan = plan_of(stored, recipe)
    except SomError as error:
        return {"hints": dict.fromkeys(NUMBERS, no_update), "summary": note(str(error), kind="error")}
    workspace().choose(table_id, map=recipe.map, scaling=recipe.scaling)
    return {"hints": hints_of(plan), "summary": _summary(stored, recipe, plan)}


@callback(
    output=each_setting(Output, "value"),
    inputs={"clicks": Input({"preset": ALL}, "n_clicks"), "table_id": State("train-table", "data")},
    prevent_initial_call=True,
)
def apply_preset(clicks: list, table_id: str) -> dict:
    if not any(clicks):
        raise PreventUpdate
    return values_of(workspace().table(table_id), choice(_PRESETS, ctx.triggered_id["preset"], "preset"))


@callback(
    inputs={
        "_clicks": Input("train-button", "n_clicks"),
        "values": each_setting(State, "value"),
        "table_id": State("train-table", "data"),
    },
    prevent_initial_call=True,
)
def begin_training(_clicks: int, values: dict, table_id: str) -> None:
    own = workspace()
    start(own.train(table_id, recipe_of(own.table(table_id), values)))


@callback(
    inputs={
        "_clicks": Input("tune-button", "n_clicks"),
        "values": each_setting(State, "value"),
        "seconds": State("tune-seconds", "value"),
        "table_id": State("train-table", "data"),
    },
    prevent_initial_call=True,
)
def begin_tuning(_clicks: int, values: dict, seconds: str, table_id: str) -> None:
    own, budget = workspace(), typed_number(seconds, "time budget")
    start(
        own.tune(
            table_id, recipe_of(own.table(table_id), values), _TUNING_SECONDS if budget is None else budget
        )
    )


clientside_callback(
    script("showTraining"),
    Output("train-button", "disabled"),
    Output("train-cancel", "hidden"),
    Output("train-progress", "value"),
    Output("train-status", "children"),
    Output("error-curve", "figure"),
    Input("jobs", "data"),
    State("error-curve", "figure"),
)
