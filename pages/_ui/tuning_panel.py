"""What "Tune for me" found, on the Train page. Any of its trials can be trained as a run."""

from typing import Any

import numpy as np
from dash import Input, Output, State, callback, ctx, html

from som_core.figures.curves import trade_off
from som_core.recipe import Recipe
from som_core.runtime.tasks import trials_of
from som_core.tuning import balanced

from .access import workspace
from .controls import graph
from .page import place_in
from .shell import start


@callback(
    Output("tuning", "children"),
    Input("train-table", "data", allow_optional=True),
    Input("job-done", "data"),
)
def show_tuning(table_id: str, _job: str) -> list | None:
    job = workspace().last_tuning(table_id)
    if job is None:
        return None
    trials = trials_of(job)
    best, first = trials[balanced(trials)], trials[0]
    change = best.quantization_error / (first.quantization_error or 1) - 1
    words = (
        f"Of {len(trials)} tried, the balanced one is {best.title}. On held-out rows, against the automatic map: "
        f"quantization error {change:+.0%}, "
        f"topographic error {best.topographic_error:.1%} against {first.topographic_error:.1%}."
    )
    errors = np.array([(trial.quantization_error, trial.topographic_error) for trial in trials])
    button = html.Button("Open the balanced one", id="open-balanced", className="small")
    return [
        html.Div([html.H2("Tuning"), button], className="toolbar"),
        html.P(words),
        graph(
            "trade-off", trade_off([trial.title for trial in trials], errors, balanced(trials)), height=300
        ),
    ]


@callback(
    Input("open-balanced", "n_clicks"),
    Input("trade-off", "clickData"),
    State("train-table", "data"),
    prevent_initial_call=True,
)
def open_trial(clicks: int | None, click: dict | None, table_id: str) -> None:
    own = workspace()
    if (clicks or click) and (job := own.last_tuning(table_id)):
        trials = trials_of(job)
        clicked = ctx.triggered_id == "trade-off"
        place = place_in(len(trials), _clicked(click), "trial") if clicked else balanced(trials)
        start(own.train(table_id, Recipe(**job.order["recipe"]).replace(map=trials[place].options), "tuned"))


def _clicked(click: Any) -> Any:
    match click:
        case {"points": [{"customdata": place}, *_]}:
            return place
