"""The Map page's right-hand panel: what is selected or found, and its rows."""

import numpy as np
from dash import Input, Output, State, callback, html

from som_core.describe import describe_grid
from som_core.errors import SettingError
from som_core.tables.subset import pack_rows
from som_core.views.finding import nearest_rows
from som_core.views.glossary import TERMS
from som_core.views.matrix import faithfulness_of
from som_core.views.run import RunView
from som_core.views.selection import selected_nodes
from som_core.wording import brief, count

from .access import workspace
from .controls import action, glossary, option, plain_table
from .health_panel import health_panel
from .map_area import clear_button
from .memory import view_of
from .page import open_view, row_in, run_to_change
from .profile_panel import ranked_columns, written
from .row_lists import shown_columns
from .row_table import download_link, row_table
from .shell import start


def details_panel(view: RunView) -> list:
    buttons = [
        html.H2(id="rows-title"),
        html.Button("Train on these", id="train-selection", className="small owners", hidden=True),
        download_link(),
    ]
    return [
        html.Div(id="details", className="upper", tabIndex=0),
        html.Div(buttons, className="toolbar"),
        row_table(shown_columns(view, cases=False), {}),
    ]


@callback(
    Output("details", "children"),
    Output("rows-title", "children"),
    Output("train-selection", "hidden"),
    Input("selection", "data"),
    Input(option("row"), "value"),
    State("place", "data"),
)
def describe(nodes: str, found: str | None, place: dict) -> tuple:
    view = open_view(place)
    chosen, row = selected_nodes(nodes, view.grid.size), row_in(view, found)
    parts = [] if row is None else _found(view, row)
    if not chosen.any():
        return parts or _whole_map(view), "All rows", True
    profile = view.profile(chosen)
    only = "Node {}, {}".format(*divmod(int(chosen.argmax()), view.grid.cols))
    title = html.H2(only if chosen.sum() == 1 else count(int(chosen.sum()), "node"))
    heading = html.Div([title, clear_button()], className="toolbar")
    return [*parts, heading, written(profile), ranked_columns(profile)], "Selected rows", profile.rows < 2


def _found(view: RunView, row: int) -> list:
    title = html.H2(view.names([row])[0])
    near = nearest_rows(view, row)
    if view.placement.nodes[row] < 0:
        return [title, html.P("This row has no usable value, so it is not on the map.")]

    def node_of(each: int) -> html.Button:
        node = int(view.placement.nodes[each])
        return action("{}, {}".format(*divmod(node, view.grid.cols)), "select", "link", nodes=str(node))

    lines = [[name, node_of(n), brief(near[n])] for n, name in zip(near, view.names(list(near)), strict=True)]
    return [
        title,
        html.P(["Lies on node ", node_of(row), "."]),
        plain_table(["Rows most like it", "Node", "Distance"], lines),
    ]


def _whole_map(view: RunView) -> list:
    hint = (
        "Similar rows lie together. Click a node to see its rows; shift-click or drag a lasso to select more."
    )
    return [
        html.H2(f"{count(len(view.table.frame), 'row')} on a {describe_grid(view.model.plan)} map"),
        html.P(hint, className="muted"),
        *health_panel(view),
        *(_faithfulness(view) if view.roles.matrix else []),
        glossary("What do these words mean?", TERMS),
    ]


def _faithfulness(view: RunView) -> list:
    found = faithfulness_of(view)
    measures = {
        "Straight across the grid": found.across_grid,
        "Along the map's shortest path": found.along_map,
        "Classical MDS, for comparison": found.classical_mds,
    }
    pairs = [
        [
            " and ".join(view.names([pair.first, pair.second])),
            "too far apart" if pair.too_far else "too close",
        ]
        for pair in found.worst
    ]
    return [
        plain_table(
            ["How faithful the map is (1 is best)", "Spearman"],
            [[k, f"{v:.2f}"] for k, v in measures.items()],
        ),
        plain_table(["Worst-placed pairs", "On the grid"], pairs),
    ]


@callback(Input("train-selection", "n_clicks"), State("view", "data"), prevent_initial_call=True)
def train_on_selection(_clicks: int, options: dict) -> None:
    """With the run's own settings, but a grid and sigma that suit the fewer rows."""
    run = run_to_change(options)
    view = view_of(run)
    rows = view.table.frame.index[view.rows_on(selected_nodes(options.get("nodes"), view.grid.size))]
    if len(rows) < 2:
        raise SettingError("Select nodes with at least two rows to train on.")
    chosen = np.zeros(view.table.info.rows, bool)
    chosen[rows] = True
    recipe = view.model.recipe
    recipe = recipe.replace(
        subset=pack_rows(chosen), segments=None, map=recipe.map.replace(grid=None, sigma=None)
    )
    start(workspace().train(run.table_id, recipe, count(len(rows), "selected row")))
