"""A run's verdict and figures, and a button for each fault that retrains without it."""

from dash import ALL, Input, State, callback, ctx, html

from som_core.describe import quality_figures
from som_core.health import verdict
from som_core.views.run import RunView

from .access import workspace
from .controls import note
from .memory import view_of
from .shell import start


def health_panel(view: RunView) -> list:
    figures = [
        html.Div([html.Strong(value), html.Small(title)])
        for title, value in quality_figures(view.model).items()
    ]
    findings = [
        note(
            html.P(found.text),
            html.Button(found.fix, id={"fix": found.kind}, className="small owners"),
            kind="warning finding",
        )
        for found in view.findings
    ]
    line = "These are new rows on an earlier map." if view.model.on_new_rows else verdict(view.findings)
    return [
        html.Strong(line, id="verdict-line"),
        html.Div(figures, className="figures"),
        *findings,
    ]


@callback(Input({"fix": ALL}, "n_clicks"), State("place", "data"), prevent_initial_call=True)
def fix(clicks: list, place: dict) -> None:
    if any(clicks):
        own = workspace()
        run = own.run(place["ids"]["run"])
        for found in view_of(run).findings:
            if found.kind == ctx.triggered_id["fix"]:
                start(own.train(run.table_id, found.recipe, f"fixed: {found.kind}"))
