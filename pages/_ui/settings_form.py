"""The Train page's controls: from a recipe to what they hold, and back."""

from collections.abc import Mapping
from typing import Any

from dash import html

from som_core.maps.options import MapOptions
from som_core.maps.plan import Plan, plan_for
from som_core.pipeline import options_for, preview_survey
from som_core.recipe import Recipe, roles_for
from som_core.runtime.workspace import StoredTable
from som_core.wording import number

from .controls import SCALINGS, advanced, dropdown, field, text_box, typed_number
from .memory import remember

NUMBERS = {  # setting: label, whether it is whole, help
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
_SETTINGS = _MAIN + _ADVANCED


def each_setting(kind: type, prop: str, names: Any = _SETTINGS) -> dict[str, Any]:
    """A callback's `Input`, `Output` or `State` for each control."""
    return {name: kind(f"setting-{name}", prop) for name in names}


def settings_form(stored: StoredTable, plan: Plan) -> list:
    values, hints = values_of(stored, stored.recipe), hints_of(plan)

    def control(name: str) -> html.Div:
        if name in _MENUS:
            label, titles, help_text = _MENUS[name]
            return field(label, dropdown(f"setting-{name}", titles, values[name]), help_text)
        label, _, help_text = NUMBERS[name]
        return field(
            label, text_box(f"setting-{name}", values[name], hints[name], inputMode="numeric"), help_text
        )

    is_advanced = any(values[name] != values_of(stored, Recipe())[name] for name in _ADVANCED)
    return [
        html.Div([control(name) for name in _MAIN], className="fields"),
        advanced(*(control(name) for name in _ADVANCED), is_open=is_advanced),
    ]


def values_of(stored: StoredTable, recipe: Recipe) -> dict[str, Any]:
    """What the controls hold for a recipe."""
    values = dict(recipe.map) | dict(zip(("rows", "cols"), recipe.map.grid or (None, None), strict=True))
    values |= {
        "edges": "joined" if recipe.map.toroidal else "open",
        "random_state": recipe.map.random_state or None,
    }
    values["scaling"] = roles_for(stored.recipe.replace(scaling=recipe.scaling), stored.table.info).scaling
    typed = {name: "" if values[name] is None else str(values[name]).removesuffix(".0") for name in NUMBERS}
    return {name: values[name] for name in _MENUS} | typed


def recipe_of(stored: StoredTable, values: Mapping[str, Any]) -> Recipe:
    """The recipe that the controls ask for."""
    given = {
        name: typed_number(values[name], label.lower(), whole) for name, (label, whole, _) in NUMBERS.items()
    }
    given |= {name: values[name] for name in _MENUS}
    rows, cols, scaling, edges = (given.pop(name) for name in ("rows", "cols", "scaling", "edges"))
    options = MapOptions(
        **{name: v for name, v in given.items() if v is not None}, toroidal=edges == "joined"
    )
    recipe = stored.recipe.replace(map=options, scaling=scaling)
    if rows is None and cols is None:
        return recipe
    automatic = plan_of(stored, recipe).grid
    grid = (automatic.rows if rows is None else rows, automatic.cols if cols is None else cols)
    return recipe.replace(map=options.replace(grid=grid))


def plan_of(stored: StoredTable, recipe: Recipe) -> Plan:
    data = recipe.replace(map=MapOptions())
    survey = remember(
        stored.id, ("survey", data.model_dump_json()), lambda: preview_survey(stored.table, data)
    )
    return plan_for(options_for(recipe.map, roles_for(recipe, stored.table.info), survey), survey)


def hints_of(plan: Plan) -> dict[str, str]:
    """The automatic value of each box. Batch training uses no rate or iterations until one of them is typed."""
    values = vars(plan) | {"rows": plan.grid.rows, "cols": plan.grid.cols, "random_state": 0, "epochs": 0}
    hints = {name: f"{number(values[name], 4)} (auto)" for name in NUMBERS}
    if plan.algorithm == "batch":
        hints |= {name: f"{number(values[name])} if online" for name in ("learning_rate", "iterations")}
    return hints | {"epochs": "Automatic" if plan.algorithm == "batch" else "Batch only"}
