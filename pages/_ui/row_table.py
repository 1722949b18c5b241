"""The table of rows on a page. It asks `/api/rows` for one page at a time; see assets/rows.js."""

from collections.abc import Mapping
from typing import Any

from dash import Input, clientside_callback, dcc, html
from dash_ag_grid import AgGrid

from .row_lists import PAGE_ROWS, Shown
from .shell import script

_NUMBER_TESTS = ["equals", "notEqual", "lessThan", "greaterThan", "inRange", "blank", "notBlank"]
_TWO_DECIMALS = {"valueFormatter": {"function": "somTwoDecimals(params)"}}
_TEXT_TESTS = ["contains", "equals", "notEqual", "blank", "notBlank"]


def grid(name: str, columns: list[dict], options: Mapping[str, Any], **more: Any) -> AgGrid:
    shared = {
        "theme": {"function": "somGridTheme(themeQuartz)"},
        "animateRows": False,
        "enableCellTextSelection": True,
        # Arrows move within a table. Tab leaves it, and does not walk through every cell.
        "tabToNextCell": {"function": "false"},
        "tabToNextHeader": {"function": "false"},
    }
    return AgGrid(
        id=name, columnDefs=columns, dashGridOptions=shared | dict(options), style={"height": "100%"}, **more
    )


def column_definition(place: int, column: Shown) -> dict[str, Any]:
    """Fields are numbered, since the grid reads a dot in a field's name as a path."""
    return {
        "field": f"c{place}",
        "headerName": column.title,
        "headerTooltip": column.title,
        "cellDataType": False,
        "width": column.width or min(max(8 * len(column.title) + 32, 80 if column.numeric else 120), 220),
        **({"type": "rightAligned"} if column.numeric else {"tooltipField": f"c{place}"}),
    }


def row_table(columns: list[Shown], query: Mapping[str, str]) -> html.Div:
    """`query` is added to the address's own options to say which rows are listed."""
    definitions = [
        column_definition(place, column)
        | {
            "context": {"column": column.name},
            **(_TWO_DECIMALS if column.name in ("som_outlier_score", "som_ranked_by") else {}),
            "sortable": column.arrangeable,
            "filter": column.arrangeable
            and ("agNumberColumnFilter" if column.numeric else "agTextColumnFilter"),
            "filterParams": {
                "maxNumConditions": 1,
                "filterOptions": _NUMBER_TESTS if column.numeric else _TEXT_TESTS,
            },
        }
        for place, column in enumerate(columns)
    ]
    paging = {"cacheBlockSize": PAGE_ROWS, "maxBlocksInCache": 20, "suppressMultiSort": True}
    table = grid("row-table", definitions, paging, rowModelType="infinite")
    return html.Div([table, dcc.Store(id="row-query", data=dict(query))], className="row-table")


def download_link() -> html.A:
    """Always the rows that the table lists, in its order."""
    return html.A("Download CSV", id="row-download", className="button small", download="")


clientside_callback(
    script("listRows"),
    Input("row-query", "data", allow_optional=True),
    Input("view", "data"),
    # When it is ready, the grid puts in a source of its own, which asks here. Ours must come after that.
    Input("row-table", "getRowsRequest", allow_optional=True),
)
