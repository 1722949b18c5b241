"""The Export page: a read-only link, a report, the scored rows, the model and its weights."""

from dash import html

from som_core.report import TOP_ROWS
from som_core.runtime.workspace import StoredRun
from som_core.wording import count

from ._ui.controls import download
from ._ui.page import Options, centred, page
from ._ui.sharing import share_panel


@page(needs="run")
def layout(run: StoredRun, options: Options) -> html.Div:
    def offer(title: str, about: str, *buttons: html.A) -> html.Section:
        return html.Section(
            [html.H2(title), html.P(about, className="muted"), html.Div(buttons, className="buttons")],
            className="offer",
        )

    def link(title: str, route: str, **query: str) -> html.A:
        return download(title, route, run.id, "", **query)

    offers = [
        offer(
            "Report",
            "One HTML file that opens offline, with the maps, segments, health and methods. With rows, it includes "
            f"IDs, the values on each node, and the {TOP_ROWS} most unusual rows. Without, it holds no single row.",
            link("Report with rows", "report.html", rows="yes"),
            link("Report without rows", "report.html"),
        ),
        offer(
            "Scored rows",
            f"All {count(len(run.result.table.frame), 'row')}, with node, segment, outlier score and review.",
            link("CSV", "rows.csv"),
            link("Parquet", "rows.parquet"),
        ),
        offer(
            "Model",
            "The map, its encoding and your segments, to score new rows with. It holds no rows or IDs. "
            "The weights are one line for each node, in the table's own units.",
            link("Model file", "model.som"),
            link("Weights as CSV", "weights.csv"),
        ),
    ]
    cards = html.Div([None if run.shared else share_panel(run), *offers], className="offers")
    return centred(html.H1("Share & export"), cards, style="broad")
