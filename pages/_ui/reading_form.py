"""Override how a file is read."""

from typing import Any

from dash import ALL, Input, State, callback, ctx, dcc, html

from som_core.tables.options import ReadOptions
from som_core.tables.table import TableInfo

from .access import workspace
from .controls import advanced, dropdown, field, text_box, typed_number
from .shell import start

_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Pipe", " ": "Spaces"}
_DECIMALS = {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}


def reading_form(job_id: str, chosen: ReadOptions, info: TableInfo | None) -> html.Details:
    """`info` is None if the reading failed. An empty control shows what was found, and stays automatic."""
    found = info.options if info else ReadOptions()

    def automatic(value: Any) -> str:
        return "Automatic" if value is None else f"{value} (found)"

    def box(name: str, value: Any, placeholder: str) -> dcc.Input:
        return text_box({"reading": name}, value, placeholder)

    def menu(name: str, titles: dict, value: Any) -> dcc.Dropdown:
        return dropdown({"reading": name}, titles, getattr(chosen, name), automatic(titles.get(value)))

    sheets = {sheet: sheet for sheet in info.sheets} if info else {}
    sheet = menu("sheet", sheets, found.sheet) if info else box("sheet", chosen.sheet, "Automatic")
    return advanced(
        field("Sheet", sheet, "Of a workbook.") if sheets or not info else None,
        field("Separator", menu("separator", _SEPARATORS, found.separator), "Between the cells."),
        field("Decimal mark", menu("decimal", _DECIMALS, info and info.decimal), "Within numbers."),
        field(
            "Header row",
            box("header_row", chosen.header_row, automatic(found.header_row)),
            "Its line; 0 if none.",
        ),
        field("Encoding", box("encoding", chosen.encoding, automatic(found.encoding)), "Such as cp1250."),
        field("Missing-value codes", box("missing", "; ".join(chosen.missing), "None"), "Such as -200; n.a."),
        html.Button("Read again", id="read-again"),
        dcc.Store(id="reading-job", data=job_id),
        title="Change how the file is read",
        is_open=info is None,
    )


@callback(
    Input("read-again", "n_clicks"),
    State({"reading": ALL}, "value"),
    State("reading-job", "data"),
    prevent_initial_call=True,
)
def read_again(_clicks: int, _values: list, job_id: str) -> None:
    options = {state["id"]["reading"]: state.get("value") or None for state in ctx.states_list[0]}
    options["header_row"] = typed_number(options["header_row"], "header row", whole=True)
    options["missing"] = [code.strip() for code in (options["missing"] or "").split(";") if code.strip()]
    start(workspace().read_again(job_id, **options))
