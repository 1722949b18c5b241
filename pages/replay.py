"""The Replay page: watch a run's training again, or step through single online updates."""

from dataclasses import replace
from typing import Any

import numpy as np
from dash import Input, Output, State, callback, clientside_callback, html

from som_core.errors import SettingError
from som_core.figures.curves import schedule_curves
from som_core.figures.layers import Layer, colour_range, u_matrix_layer
from som_core.figures.map import map_figure, pins
from som_core.figures.replay import net_figure, step_figure
from som_core.figures.style import SUSPECT, Figure
from som_core.maps.grid import Grid
from som_core.runtime import store
from som_core.runtime.workspace import StoredRun
from som_core.views.replay import RATE, SIGMA, STEPS, Step, online_step
from som_core.wording import number

from ._ui.access import workspace
from ._ui.controls import action, field, graph, option, plain_table, slider, switch
from ._ui.page import Options, empty_state, one_of, page, place_in, run_to_change, run_to_read
from ._ui.shell import script, start

_MODES = {"replay": "Replay training", "step": "One update at a time"}


@page(needs="run")
def layout(run: StoredRun, options: Options) -> html.Div:
    if run.result.model.on_new_rows:
        text = "These rows were placed on a map that was trained before."
        return empty_state("No training to replay", text, "See their drift", f"score?run={run.id}")
    frames = slider("frame", 0, _last(run, options.get("mode")), 0, updatemode="drag")
    heading = [
        switch(option("mode"), _MODES, one_of(options, "mode", _MODES, "replay")),
        html.Span(action("Play", "play", "primary"), id="play"),
        field("Frame", frames, ""),
    ]
    panes = [
        graph("net-graph"),
        graph("replay-map"),
        html.Div(id="replay-words", className="stack"),
        html.Div(id="replay-figures"),
    ]
    parts = [html.Div(heading, className="heading"), html.Div(panes, className="panes")]
    return html.Div([html.H1("Replay", className="unseen"), *parts], className="replay")


def _last(run: StoredRun, mode: str | None) -> int:
    if run.result.model.on_new_rows:
        raise SettingError("These rows were placed on an earlier map, so there is no training to replay.")
    return STEPS - 1 if mode == "step" else len(store.get_replay(run.id).done) - 1


@callback(
    Output("frame", "max"),
    Output("frame", "value"),
    Input(option("mode"), "value"),
    State("place", "data"),
    prevent_initial_call=True,
)
def change_mode(mode: str, place: dict) -> tuple[int, int]:
    return _last(run_to_read(place), mode), 0


@callback(
    Output("net-graph", "figure"),
    Output("replay-map", "figure"),
    Output("replay-words", "children"),
    Output("replay-figures", "children"),
    Input("frame", "value"),
    State(option("mode"), "value"),
    State("place", "data"),
)
def show_frame(frame: Any, mode: str, place: dict) -> tuple:
    run = run_to_read(place)
    # Just after a change of mode, the slider may be beyond the new mode's end.
    frame = min(place_in(10**6, frame or 0, "frame"), _last(run, mode))
    return _step(run, frame + 1) if mode == "step" else _frame(run, frame)


def _frame(run: StoredRun, frame: int) -> tuple:
    replay, model = store.get_replay(run.id), run.result.model
    plan, done = model.plan, float(replay.done[frame])
    where = (
        f"Iteration {round(done * plan.iterations):,} of {plan.iterations:,}"
        if plan.algorithm == "online"
        else f"{done:.0%} of training"
    )
    sigma = number(float(plan.sigma_at(np.array(done))), 3)
    words = [
        html.H2(f"{where}, sigma {sigma}" + ": press Play" * (frame == 0)),
        html.P(
            "Each row pulls its nearest node, and that node's neighbours, towards itself. Sigma is how far the pull "
            "reaches: a wide one first brings the whole net into order, and a narrow one then fits the details."
        ),
        html.Div(
            html.Button(
                "Train from a random start, to watch it unfold", id="random-start", className="owners"
            ),
            hidden=model.recipe.map.init != "pca",
        ),
    ]
    # One scale for all frames, so that the ridges are seen to form.
    layer = replace(u_matrix_layer(replay.u_matrices[frame]), span=colour_range(replay.u_matrices[-1]))
    return (
        net_figure(model.grid, replay.nets[frame], replay.points),
        _still(model.grid, layer),
        words,
        graph("schedule", schedule_curves(plan, done)),
    )


def _step(run: StoredRun, count: int) -> tuple:
    points = store.get_replay(run.id).points
    step = online_step(points, run.result.model.grid.topology, count)
    best = pins(step.grid, np.array([step.best]), "best node", SUSPECT, "circle", 16)
    words = [
        html.H2(f"Update {count}, on a small map: the row is {_point(step.row)}"),
        html.P(
            "The node nearest to the row is its best node. Every node then moves towards the row: "
            f"after = before + rate × pull × (row − before). Here the rate is {RATE:g} and sigma {SIGMA:g}, "
            "and the pull fades with distance from the best node on the grid."
        ),
    ]
    net = step_figure(step.grid, step.before, step.after, step.row, step.best, points)
    pulls = _still(
        step.grid,
        Layer("The neighbourhood: pull on each node", step.pulls.round(2), span=(0, 1)),
        traces=[best],
    )
    return net, pulls, words, _weights(step)


def _weights(step: Step) -> html.Table:
    strongest = np.unique(-step.pulls.round(3), return_index=True)[1][:4]
    lines = [
        [
            "Node {}, {}".format(*divmod(n, step.grid.cols)) + " (best)" * int(n == step.best),
            f"{step.pulls[n]:.2f}",
            _point(step.before[n]),
            _point(step.after[n]),
        ]
        for n in strongest
    ]
    return plain_table(["Weights", "Pull", "Before", "After"], lines)


def _point(place: np.ndarray) -> str:
    return f"({number(place[0], 3)}; {number(place[1], 3)})"


def _still(grid: Grid, layer: Layer, **more: Any) -> Figure:
    figure = map_figure(
        grid, layer, ["Node {}, {}".format(*divmod(n, grid.cols)) for n in range(grid.size)], **more
    )
    figure["layout"]["dragmode"] = False
    return figure


@callback(Input("random-start", "n_clicks"), State("place", "data"), prevent_initial_call=True)
def train_from_random(clicks: int | None, place: dict) -> None:
    if clicks:
        own, run = workspace(), run_to_change(place)
        recipe = run.result.model.recipe
        start(own.train(run.table_id, recipe.replace(map=recipe.map.replace(init="random")), "random start"))


clientside_callback(
    script("frameShown"), Input("net-graph", "figure"), State("frame", "value"), State("frame", "max")
)
