"""The Outliers page: the U-matrix with the suspect nodes outlined, and the ranked list of unusual rows."""

import numpy as np
from dash import Input, Output, State, callback, clientside_callback, dcc, html, no_update
from dash.exceptions import PreventUpdate

from som_core.figures.outliers import score_histogram
from som_core.runtime.workspace import StoredRun
from som_core.stability import SCALINGS, SEEDS
from som_core.views.case_details import groups_among, heaviest_excess
from som_core.views.cases import RANKINGS, Triage, listed_cases, ranked_rows, ranking_values
from som_core.views.maps import cases_map
from som_core.views.run import RunView
from som_core.views.selection import selected_nodes
from som_core.wording import count

from ._ui.access import workspace
from ._ui.case_panel import case_details, open_case
from ._ui.controls import action, dropdown, field, graph, note, option, switch, text_box
from ._ui.evidence_panel import evidence_panel
from ._ui.map_area import clear_button, map_area, map_page, wire_map
from ._ui.memory import view_of
from ._ui.page import Options, one_of, open_view, page, read_as, run_to_change, run_to_read
from ._ui.row_lists import shown_columns
from ._ui.row_table import download_link, row_table
from ._ui.shell import script, start

_SCOPES = {"top": "Most unusual", "selected": "On selected nodes"}


@page(needs="run")
def layout(run: StoredRun, options: Options) -> html.Div:
    view = view_of(run)
    scope = switch(option("scope"), _SCOPES, read_as(Triage, options).scope)
    panel = [
        html.Div([html.H2(id="cases-title"), download_link()], className="toolbar"),
        html.Div(id="case-notes"),
        row_table(shown_columns(view, cases=True), {"list": "cases"}),
        html.Div(id="case", className="lower", tabIndex=0),
        dcc.Input(id=option("case"), type="hidden", value=options.get("case", ""), style={"display": "none"}),
    ]
    middle = map_area(
        "outlier-graph", scope, clear_button(), below=html.Div(id="evidence", className="evidence")
    )
    return map_page("Outliers", _controls(view, options), middle, panel, "wide-panel cases")


def _controls(view: RunView, options: Options) -> list:
    triage = read_as(Triage, options)
    budget = text_box(option("budget"), triage.budget, "5%", debounce=True)
    controls = [
        field(
            "Rank by",
            dropdown(option("ranking"), RANKINGS, triage.ranking),
            "A typical row scores about 1. Unusual is no proof of fraud.",
        ),
        field("Budget", budget, "How many to list: 50, or 5%. Or click a bar of the scores."),
        graph("score-histogram", height=96),
    ]
    if view.label:
        levels = view.classes(view.label).levels
        only = dropdown(option("only"), levels, triage.only, "Any")
        fraud = dropdown(option("fraud"), levels, one_of(options, "fraud", levels), "None")
        controls += [
            field(f"Only rows with {view.label}", only, "Such as the approved ones."),
            field(
                "Known fraud",
                fraud,
                f"If a value of {view.label} means it, see how well the ranking finds it.",
            ),
        ]
    check = html.Button("Check stability", id="check-outliers")
    help_text = (
        f"In how many of {SEEDS * len(SCALINGS)} new maps, with other seeds and scalings, is each row listed?"
    )
    return [*controls, field("Stability", check, help_text, "owners")]


@callback(
    Output("outlier-graph-base", "data"),
    Output("score-histogram", "figure"),
    Output("cases-title", "children"),
    Output("case-notes", "children"),
    Output("case", "children"),
    Input("view", "data"),
    Input("job-done", "data"),
)
def show_cases(options: dict | None, _job: str) -> tuple:
    if not options:
        raise PreventUpdate
    run = run_to_read(options)
    view, triage = view_of(run), read_as(Triage, options)
    chosen = selected_nodes(options.get("nodes"), view.grid.size)
    cases, top = listed_cases(view, triage, chosen), listed_cases(view, triage, np.zeros_like(chosen))
    row = open_case(view, cases, options)
    figure = cases_map(view, top, row)
    figure["layout"]["uirevision"] = "cases"
    ranked = ranking_values(view, triage.ranking)[ranked_rows(view, triage)]
    histogram = score_histogram(ranked, len(top)) if len(top) else no_update
    title = _title(view, triage, len(cases), chosen.any())
    return figure, histogram, title, _notes(view, cases), case_details(run, view, triage, cases, row)


def _title(view: RunView, triage: Triage, cases: int, any_chosen: np.bool_) -> str:
    only = "" if triage.only is None else f" with {view.label} = {triage.only}"
    if triage.scope == "top":
        return ("The most unusual row" if cases == 1 else f"The {cases:,} most unusual rows") + only
    return f"{count(cases, 'row')}{only} on the selected nodes" if any_chosen else "Click nodes to pick them"


def _notes(view: RunView, cases: np.ndarray) -> list:
    groups, notes = groups_among(view, cases), []
    links = [
        action(
            f"Group {n} ({(groups == n).sum()} rows)",
            "option",
            "link",
            name="case",
            value=str(cases[groups == n][0]),
        )
        for n in range(1, min(groups.max(initial=0), 4) + 1)
    ]
    if links:
        notes.append(note("Unusual in the same way:", *links))
    if excess := heaviest_excess(view, cases):
        notes.append(note(excess.sentence, kind="warning"))
    return notes


@callback(
    Output("evidence", "children"),
    Input(option("fraud"), "value", allow_optional=True),
    Input(option("ranking"), "value"),
    Input(option("budget"), "value"),
    State("place", "data"),
)
def show_evidence(fraud: str | None, ranking: str, budget: str, place: dict) -> list | None:
    triage = read_as(Triage, {"ranking": ranking, "budget": budget})
    return evidence_panel(open_view(place), triage, str(fraud)) if fraud else None


@callback(Input("check-outliers", "n_clicks"), State("place", "data"), prevent_initial_call=True)
def check_stability(_clicks: int, place: dict) -> None:
    start(workspace().check(run_to_change(place).id, "outliers"))


wire_map("outlier-graph")
clientside_callback(
    script("clickedValue"),
    Output(option("budget"), "value"),
    Input("score-histogram", "clickData"),
    prevent_initial_call=True,
)
clientside_callback(
    script("refreshRows"), Input("job-done", "data"), Input("reviewed", "data"), prevent_initial_call=True
)
