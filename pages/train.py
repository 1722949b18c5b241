"""The Train page: the map's settings, each automatic until it is touched, and the progress of training."""

from collections.abc import Mapping
from typing import Any

from dash import ALL, Input, Output, State, callback, clientside_callback, ctx, dcc, html, no_update
from dash.exceptions import PreventUpdate

from som_core.describe import cautions, describe_grid, describe_training
from som_core.errors import SomError
from som_core.figures.curves import error_curve
from som_core.maps.options import MapOptions
from som_core.maps.plan import Plan, plan_for
from som_core.pipeline import options_for, preview_survey
from som_core.recipe import PRESETS, Recipe, roles_for
from som_core.runtime.workspace import StoredTable
from som_core.wording import count, number

from ._ui import tuning_panel  # noqa: F401  (its callbacks fill `tuning`)
from ._ui.access import workspace
from ._ui.controls import SCALINGS, action, advanced, dropdown, field, graph, note, text_box, typed_number
from ._ui.memory import remember
from ._ui.page import Options, choice, page
from ._ui.shell import script, start

_NUMBERS = {  # setting: label, whether it is whole, help
    "rows": ("Grid rows", True, "More nodes show finer detail."),
    "cols": ("Grid columns", True, "Wider suits data with one main trend."),
    "sigma": ("Sigma", False, "How far a row's pull reaches at first, in nodes."),
    "learning_rate": ("Learning rate", False, "How far one row moves a node, up to 1."),
    "iterations": ("Iterations", True, "How many rows are presented, one at a time."),
    "sigma_final": ("Final sigma", False, "Lower fits closer; higher is smoother."),
    "epochs": ("Epochs", True, "Full passes, for batch training."),
    "random_state": ("Seed", True, "The same seed gives the same map."),
}
_MENUS: dict[str, tuple[str, Mapping[Any, str], str]] = {
    "topology": (
        "Node shape",
        {"hexagonal": "Hexagonal", "rectangular": "Rectangular"},
        "6 neighbours, or 8.",
    ),
    "scaling": ("Scaling", SCALINGS, "Brings number columns to a common size."),
    "algorithm": (
        "Algorithm",
        {"auto": "Automatic", "online": "Online", "batch": "Batch"},
        "Row by row, or all at once.",
    ),
    "neighborhood": (
        "Neighbourhood",
        {"gaussian": "Gaussian", "cut_gaussian": "Gaussian, cut at sigma", "bubble": "Bubble"},
        "How the pull fades with distance.",
    ),
    "decay": (
        "Decay",
        {"exponential": "Exponential", "linear": "Linear", "asymptotic": "Asymptotic"},
        "How sigma and the rate fall.",
    ),
    "init": (
        "Start",
        {"pca": "Main axes (PCA)", "sample": "Random rows", "random": "Random values"},
        "The first weights.",
    ),
    "edges": ("Edges", {"open": "Open", "joined": "Joined (torus)"}, "Whether opposite edges meet."),
}
_MAIN = ["rows", "cols", "sigma", "learning_rate", "iterations", "topology"]
_ADVANCED = [
    "scaling",
    "algorithm",
    "sigma_final",
    "epochs",
    "neighborhood",
    "decay",
    "init",
    "edges",
    "random_state",
]
_TUNING_SECONDS = 4
_SETTINGS = _MAIN + _ADVANCED
_PRESETS = {"Automatic": Recipe(), **PRESETS}


def _each(kind: type, prop: str, names: Any = _SETTINGS) -> dict[str, Any]:
    return {name: kind(f"setting-{name}", prop) for name in names}


@page(needs="table")
def layout(stored: StoredTable, options: Options) -> html.Div:
    recipe = stored.recipe
    plan, values = _plan(stored, recipe), _values(stored, recipe)
    hints = _hints(plan)

    def control(name: str) -> html.Div:
        if name in _MENUS:
            label, titles, help_text = _MENUS[name]
            return field(label, dropdown(f"setting-{name}", titles, values[name]), help_text)
        label, _, help_text = _NUMBERS[name]
        return field(
            label, text_box(f"setting-{name}", values[name], hints[name], inputMode="numeric"), help_text
        )

    presets = [html.Button(name, id={"preset": name}, className="small") for name in _PRESETS]
    is_advanced = any(values[name] != _values(stored, Recipe())[name] for name in _ADVANCED)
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
        html.Div([control(name) for name in _MAIN], className="fields"),
        advanced(*(control(name) for name in _ADVANCED), is_open=is_advanced),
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


def _values(stored: StoredTable, recipe: Recipe) -> dict[str, Any]:
    """What the controls hold for a recipe."""
    values = dict(recipe.map) | dict(zip(("rows", "cols"), recipe.map.grid or (None, None), strict=True))
    values |= {
        "edges": "joined" if recipe.map.toroidal else "open",
        "random_state": recipe.map.random_state or None,
    }
    values["scaling"] = roles_for(stored.recipe.replace(scaling=recipe.scaling), stored.table.info).scaling
    typed = {name: "" if values[name] is None else str(values[name]).removesuffix(".0") for name in _NUMBERS}
    return {name: values[name] for name in _MENUS} | typed


def _recipe(stored: StoredTable, values: Mapping[str, Any]) -> Recipe:
    """The recipe that the controls ask for."""
    given = {
        name: typed_number(values[name], label.lower(), whole) for name, (label, whole, _) in _NUMBERS.items()
    }
    given |= {name: values[name] for name in _MENUS}
    rows, cols, scaling, edges = (given.pop(name) for name in ("rows", "cols", "scaling", "edges"))
    options = MapOptions(
        **{name: v for name, v in given.items() if v is not None}, toroidal=edges == "joined"
    )
    recipe = stored.recipe.replace(map=options, scaling=scaling)
    if rows is None and cols is None:
        return recipe
    automatic = _plan(stored, recipe).grid
    grid = (automatic.rows if rows is None else rows, automatic.cols if cols is None else cols)
    return recipe.replace(map=options.replace(grid=grid))


def _plan(stored: StoredTable, recipe: Recipe) -> Plan:
    data = recipe.replace(map=MapOptions())
    survey = remember(
        stored.id, ("survey", data.model_dump_json()), lambda: preview_survey(stored.table, data)
    )
    return plan_for(options_for(recipe.map, roles_for(recipe, stored.table.info), survey), survey)


def _hints(plan: Plan) -> dict[str, str]:
    """The automatic value of each box. Batch training uses no rate or iterations until one of them is typed."""
    values = vars(plan) | {"rows": plan.grid.rows, "cols": plan.grid.cols, "random_state": 0, "epochs": 0}
    hints = {name: f"{number(values[name], 4)} (auto)" for name in _NUMBERS}
    if plan.algorithm == "batch":
        hints |= {name: f"{number(values[name])} if online" for name in ("learning_rate", "iterations")}
    return hints | {"epochs": "Automatic" if plan.algorithm == "batch" else "Batch only"}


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
    output={"hints": _each(Output, "placeholder", _NUMBERS), "summary": Output("plan-summary", "children")},
    inputs={"values": _each(Input, "value"), "table_id": State("train-table", "data")},
    prevent_initial_call=True,
)
def keep_settings(values: dict, table_id: str) -> dict:
    stored = workspace().table(table_id)
    try:
        recipe = _recipe(stored, values)
        plan = _plan(stored, recipe)
    except SomError as error:
        return {"hints": dict.fromkeys(_NUMBERS, no_update), "summary": note(str(error), kind="error")}
    workspace().choose(table_id, map=recipe.map, scaling=recipe.scaling)
    return {"hints": _hints(plan), "summary": _summary(stored, recipe, plan)}


@callback(
    output=_each(Output, "value"),
    inputs={"clicks": Input({"preset": ALL}, "n_clicks"), "table_id": State("train-table", "data")},
    prevent_initial_call=True,
)
def apply_preset(clicks: list, table_id: str) -> dict:
    if not any(clicks):
        raise PreventUpdate
    return _values(workspace().table(table_id), choice(_PRESETS, ctx.triggered_id["preset"], "preset"))


@callback(
    inputs={
        "_clicks": Input("train-button", "n_clicks"),
        "values": _each(State, "value"),
        "table_id": State("train-table", "data"),
    },
    prevent_initial_call=True,
)
def begin_training(_clicks: int, values: dict, table_id: str) -> None:
    own = workspace()
    start(own.train(table_id, _recipe(own.table(table_id), values)))


@callback(
    inputs={
        "_clicks": Input("tune-button", "n_clicks"),
        "values": _each(State, "value"),
        "seconds": State("tune-seconds", "value"),
        "table_id": State("train-table", "data"),
    },
    prevent_initial_call=True,
)
def begin_tuning(_clicks: int, values: dict, seconds: str, table_id: str) -> None:
    own, budget = workspace(), typed_number(seconds, "time budget")
    start(
        own.tune(
            table_id, _recipe(own.table(table_id), values), _TUNING_SECONDS if budget is None else budget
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
