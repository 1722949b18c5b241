"""A run's verdict and figures, and a button for each fault that retrains without it."""

from itertools import groupby

from dash import ALL, Input, State, callback, ctx, html

from som_core.describe import quality_figures
from som_core.health import Finding, verdict
from som_core.views.glossary import TERMS
from som_core.views.run import RunView

from .access import workspace
from .controls import note
from .memory import view_of
from .page import run_to_change
from .shell import start


def health_panel(view: RunView) -> list:
    figures = [
        html.Div([html.Strong(value), html.Small(title)], title=TERMS.get(title.capitalize()))
        for title, value in quality_figures(view.model).items()
    ]
    findings = [_finding(list(same)) for _, same in groupby(view.findings, lambda f: (f.fix, f.recipe))]
    line = "These are new rows on an earlier map." if view.model.on_new_rows else verdict(view.findings)
    return [
        html.Strong(line, id="verdict-line"),
        html.Div(figures, className="figures"),
        *findings,
    ]


def _finding(same: list[Finding]) -> html.Div:
    """Faults with one fix share its button."""
    button = html.Button(same[0].fix, id={"fix": same[0].kind}, className="small owners")
    return note(*(html.P(found.text) for found in same), button, kind="warning finding")


@callback(Input({"fix": ALL}, "n_clicks"), State("place", "data"), prevent_initial_call=True)
def fix(clicks: list, place: dict) -> None:
    if any(clicks):
        run = run_to_change(place)
        for found in view_of(run).findings:
            if found.kind == ctx.triggered_id["fix"]:
                start(workspace().train(run.table_id, found.recipe, f"fixed: {found.kind}"))
