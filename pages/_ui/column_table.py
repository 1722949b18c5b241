"""The table of columns on the Data page, and the one-click suggestions above it. Its cells are in assets/cells.js."""

from typing import Any, Literal, get_args

from dash import ALL, Input, Output, State, callback, ctx, dcc, html
from dash.exceptions import PreventUpdate

from som_core.choices import Choices
from som_core.errors import SomError
from som_core.recipe import Roles, roles_for
from som_core.runtime.workspace import StoredTable
from som_core.tables.encoding import ColumnChoice, fit_encoder
from som_core.tables.table import Column, Kind
from som_core.wording import count, listing, percent

from .access import workspace
from .controls import note, typed_number
from .page import place_in, read_as
from .row_table import grid
from .shell import show_error, start

_ROLES = {"feature": "Feature", "label": "Label", "id": "ID", "ignored": "Ignored"}
_ROW_HEIGHT = 32


class _Edit(Choices):
    place: str | int
    setting: Literal["role", "kind", "weight", "log", "fill"]
    value: str | bool | float


def column_table(stored: StoredTable) -> html.Div:
    def column(
        name: str, title: str, width: int, help_text: str, cell: str | None = None, **params: Any
    ) -> dict:
        drawn = {"cellRenderer": cell, "cellRendererParams": params} if cell else {"tooltipField": name}
        return {"field": name, "headerName": title, "width": width, "headerTooltip": help_text, **drawn}

    kinds = {kind: kind.capitalize() for kind in get_args(Kind)}
    columns = [
        column("name", "Column", 180, "Its name in the file.") | {"flex": 2, "minWidth": 130},
        column(
            "role",
            "Role",
            112,
            "Only features are trained on. The label colours the map.",
            "Menu",
            titles=_ROLES,
        ),
        column("kind", "Kind", 120, "What the cells hold.", "Menu", titles=kinds),
        column("histogram", "Values", 104, "Their spread, or the commonest ones.", "Bars"),
        column("missing", "Missing", 92, "The share of rows with no value."),
        column("weight", "Weight", 76, "2 makes differences in this column count double.", "Box"),
        column("log", "Log", 52, "Train on the logarithm: good for skewed amounts.", "Tick"),
        column("fill", "Fill gaps", 96, "Left empty, a row is placed by its other values.", "Box"),
        column("reason", "Why not trained on", 180, "The reason for the suggested role.")
        | {"flex": 3, "minWidth": 150},
    ]
    rows = _rows(stored)
    table = grid(
        "column-table",
        columns,
        {"rowHeight": _ROW_HEIGHT, "tabToNextCell": None},  # a form, so Tab goes from cell to cell
        rowData=rows,
        getRowId="params.data.place",
        defaultColDef={
            "sortable": False,
            "cellDataType": False,
            "suppressKeyboardEvent": {"function": "somCellKeys(params)"},
        },
    )
    return html.Div(
        [table, dcc.Store(id="column-edit")], style={"height": min(len(rows), 40) * _ROW_HEIGHT + 36}
    )


def role_line(roles: Roles) -> str:
    parts = [f"{count(len(roles.named('feature')), 'feature')} to train on"]
    parts += [f"{title}: {name}" for title, name in (("label", roles.label), ("ID", roles.id)) if name]
    return " · ".join(parts)


def suggestions(stored: StoredTable) -> list:
    found = []
    for code, names in _missing_codes(stored).items():
        button = html.Button(f"Treat {code} as missing", id={"missing-code": code}, className="small")
        found.append(note(f"{code} looks like a code for “no value” in {listing(names, 3)}.", button))
    if coded := _coded(stored):
        button = html.Button("Treat as categories", id={"as-categories": "all"}, className="small")
        found.append(note(f"The whole numbers in {listing(coded, 8)} may be codes, not amounts.", button))
    return found


def _missing_codes(stored: StoredTable) -> dict[str, list[str]]:
    codes: dict[str, list[str]] = {}
    for column in stored.table.info.columns:
        if column.likely_missing_code:
            codes.setdefault(column.likely_missing_code, []).append(column.name)
    return codes


def _coded(stored: StoredTable) -> list[str]:
    info = stored.table.info
    roles = roles_for(stored.recipe, info).columns
    unsettled = [c for c in info.columns if not stored.recipe.columns.get(c.name, ColumnChoice()).kind]
    return [c.name for c in unsettled if c.looks_like_codes and roles[c.name].role == "feature"]


def _rows(stored: StoredTable) -> list[dict[str, Any]]:
    info = stored.table.info
    roles = roles_for(stored.recipe, info)
    return [
        _row(place, column, roles.columns[column.name], info.rows)
        for place, column in enumerate(info.columns)
    ]


def _row(place: int, column: Column, choice: ColumnChoice, rows: int) -> dict[str, Any]:
    trained = choice.role == "feature"
    return {
        **{"place": str(place), "name": column.name, "role": choice.role, "kind": choice.kind},
        "histogram": column.histogram,
        "missing": percent(column.missing / rows) if column.missing else "",
        # None hides a control that has no effect on this column.
        "weight": f"{choice.weight:g}" if trained else None,
        "log": choice.log if trained and choice.kind == "number" else None,
        "fill": str(choice.fill or "") if trained and column.missing else None,
        "reason": "" if trained else column.reason if choice.role == column.role else "Your choice",
    }


def _change(stored: StoredTable, edit: _Edit) -> None:
    columns, choices = stored.table.info.columns, dict(stored.recipe.columns)
    name, setting = columns[place_in(len(columns), edit.place, "column")].name, edit.setting
    value: Any = edit.value
    if setting == "weight":
        value = 1.0 if (weight := typed_number(value, "weight")) is None else weight
    if setting == "fill":
        value = str(value).strip() or None
    if (setting, value) == ("role", "label"):
        former = roles_for(stored.recipe, stored.table.info).label
        if former not in (None, name):
            choices[former] = choices.get(former, ColumnChoice()).replace(role="ignored")
    choices[name] = choices.get(name, ColumnChoice()).replace(**{setting: value})
    if setting == "kind" and value != "number":
        choices[name] = choices[name].replace(log=False)
    roles = roles_for(stored.recipe.replace(columns=choices), stored.table.info)
    if roles.columns[name].role == "feature":  # refuse now what training would refuse later
        fit_encoder(stored.table, {name: roles.columns[name]}, roles.scaling)
    workspace().choose(stored.id, columns=choices)


@callback(
    Output("column-table", "rowData"),
    Output("role-line", "children"),
    Output("suggestions", "children"),
    Input("column-edit", "data"),
    Input({"as-categories": ALL}, "n_clicks"),
    State("table-id", "data"),
    prevent_initial_call=True,
)
def change_columns(edit: dict | None, clicks: list, table_id: str) -> tuple:
    own = workspace()
    stored = own.table(table_id)
    if ctx.triggered_id == "column-edit" and edit:
        try:
            _change(stored, read_as(_Edit, edit))
        except SomError as error:
            show_error(error)  # and the cell goes back to what it was
    elif any(clicks):
        choices = stored.recipe.columns
        coded = {
            n: choices.get(n, ColumnChoice()).replace(kind="category", log=False) for n in _coded(stored)
        }
        own.choose(table_id, columns=choices | coded)
    else:
        raise PreventUpdate
    stored = own.table(table_id)
    return _rows(stored), role_line(roles_for(stored.recipe, stored.table.info)), suggestions(stored)


@callback(Input({"missing-code": ALL}, "n_clicks"), State("table-id", "data"), prevent_initial_call=True)
def treat_as_missing(clicks: list, table_id: str) -> None:
    if any(clicks):
        own = workspace()
        codes = (*own.table(table_id).recipe.reading.missing, ctx.triggered_id["missing-code"])
        start(own.read_again(table_id, missing=codes))
