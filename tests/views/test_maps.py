import itertools
import json
import re

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from som_core import SomError, analyze, samples
from som_core.figures.name_layout import Stack, place_names, text_width
from som_core.figures.names import Viewport, names_in_3d, with_names
from som_core.figures.planes import planes_figure
from som_core.figures.tiles import borders
from som_core.maps.grid import Grid
from som_core.views.finding import find_rows, nearest_rows
from som_core.views.maps import layer_choices, layer_for, map_of, node_names, planes_of
from som_core.views.run import RunView
from som_core.views.selection import selected_nodes, selection_text


@pytest.fixture(scope="module")
def run():
    frame = samples.credit_applications(600)
    frame["Noise"] = np.random.default_rng(0).normal(size=600)
    frame.loc[::7, "Income"] = np.nan
    result = analyze(frame, ignore=["Noise"], label="Class", grid=(9, 14))
    return RunView(result), result.rows.assign(node=result.placement.nodes)


def test_layers_match_a_group_by(run):
    view, rows = run
    by_node = rows.groupby("node")
    expected = {
        "hits": by_node.size(),
        "column:Income": by_node.Income.mean(),
        "column:Noise": by_node.Noise.mean(),
        "rate:1:Class": (rows.Class == "planted fraud").groupby(rows.node).mean(),
        "column:Home": ((rows.Home == "rents").groupby(rows.node).mean() > 0.5),
        "distance": pd.Series(view.placement.distances).groupby(rows.node).mean(),
    }
    assert (view.model.hits == 0).any()
    for key, values in expected.items():
        np.testing.assert_allclose(
            layer_for(view, key).values, values.astype(float).reindex(range(126)), rtol=1e-5
        )


def test_every_view_is_a_valid_figure(run):
    view, _ = run
    nothing, floor = np.zeros(view.grid.size, bool), layer_for(view, "u-matrix")
    figures = [
        map_of(view, layer_for(view, key), "Home", "pies") for key in list(layer_choices(view, "Home"))[:8]
    ]
    figures += [
        with_names(map_of(view, floor, "Class", "markers"), view.grid, node_names(view, "Home"), Viewport()),
        names_in_3d(view.grid, node_names(view, "Application"), floor, nothing),
        planes_figure(view.grid, planes_of(view), 700, ~nothing),
    ]
    for figure in figures:
        assert go.Figure(figure).data
        assert not any("nan" in shape["path"] for shape in figure["layout"].get("shapes", []))


def test_a_mean_from_few_rows_is_muted_and_an_empty_node_is_not_filled(run):
    view, _ = run
    shapes = map_of(view, layer_for(view, "column:Age"), None)["layout"]["shapes"]
    tiles = {
        full: sum(s["path"].count("Z") for s in shapes if "opacity" in s and (s["opacity"] == 1) == full)
        for full in (True, False)
    }
    assert tiles == {True: (view.model.hits >= 3).sum(), False: np.isin(view.model.hits, [1, 2]).sum()}


def test_users_text_stays_text_in_figures():
    markup = '<a href="x">%{y}</a>'
    frame = samples.iris().rename(columns={"species": "class", "sepal width (cm)": f"{markup}w"})
    view = RunView(analyze(frame.replace("setosa", markup)))
    base = map_of(
        view, layer_for(view, f"column:{markup}w"), "class", "markers", segments=view.model.segments.of_node
    )
    names = node_names(view, "class")
    figures = [
        with_names(base, view.grid, names, Viewport(4000, 4000)),
        map_of(view, layer_for(view, "segments"), None),
        names_in_3d(view.grid, names, layer_for(view, "hits"), np.zeros(view.grid.size, bool)),
        planes_figure(view.grid, planes_of(view), 700, np.zeros(view.grid.size, bool)),
    ]
    for figure in figures:
        text = json.dumps([{k: v for k, v in trace.items() if k != "customdata"} for trace in figure["data"]])
        assert "&lt;a href" in text
        assert "<a" not in text + json.dumps(figure["layout"])


def test_the_profile_matches_the_rows(run):
    view, rows = run
    chosen = np.arange(126) % 14 < 4
    inside = rows.node % 14 < 4
    profile = view.profile(chosen)
    found = {each.name: each for each in profile.differences}
    a, b = rows.Income[inside].dropna(), rows.Income[~inside].dropna()
    pooled = np.sqrt(((len(a) - 1) * a.var() + (len(b) - 1) * b.var()) / (len(a) + len(b) - 2))
    income, home = found["Income"], found["Home"]
    assert (income.inside, income.outside, income.effect) == pytest.approx(
        (a.mean(), b.mean(), (a.mean() - b.mean()) / pooled)
    )
    assert (home.inside, home.outside) == pytest.approx(
        [(rows.Home[side] == home.level).mean() for side in (inside, ~inside)]
    )
    assert profile.size == f"{inside.sum()} rows, {inside.mean():.0%}."
    assert (np.diff([abs(each.effect) for each in profile.differences]) <= 0).all()
    assert view.profile(chosen | True).description == "That is the whole table."


def test_noise_is_not_explained_and_related_planes_are_adjacent(run):
    assert run[0].summary("Noise").explained < 0.1 < 0.7 < run[0].summary("Age").explained
    rng = np.random.default_rng(0)
    a, b, c = rng.normal(size=(3, 500))
    frame = (
        pd.DataFrame({"a1": a, "b1": b, "c1": c, "a2": 9 - a, "b2": 3 * b, "c2": c + 50})
        + rng.normal(size=(500, 6)) / 9
    )
    planes = planes_of(RunView(analyze(frame)))
    assert len(list(itertools.groupby(plane.column[0] for plane in planes))) == 3
    assert next(plane for plane in planes if plane.column == "c2").values.mean() == pytest.approx(50, abs=0.3)


def test_search_finds_a_row_and_its_nearest():
    frame = samples.credit_applications(300)
    view = RunView(analyze(frame))
    assert find_rows(view, " a-00012") == {11: "A-00012"}
    assert list(find_rows(view, "0029")) == [28, *range(289, 299)]
    features = view.encoded(np.arange(300))
    assert list(nearest_rows(view, 11)) == cdist(features[[11]], features)[0].argsort()[1:6].tolist()


@given(st.lists(st.booleans(), min_size=1, max_size=40))
def test_a_selection_survives_the_address(chosen):
    assert selected_nodes(selection_text(np.array(chosen)), len(chosen)).tolist() == chosen


@pytest.mark.parametrize("text", ["9", "2-9", "x", "-1"])
def test_a_selection_off_the_map_is_refused(text):
    with pytest.raises(SomError, match="does not fit"):
        selected_nodes(text, 9)


@pytest.mark.parametrize(("topology", "sides"), [("hexagonal", (6, 10)), ("rectangular", (4, 6))])
def test_an_outline_has_only_the_outer_sides(topology, sides):
    grid = Grid(3, 4, topology)
    outlines = [borders(grid, np.isin(np.arange(12), nodes), outside=0) for nodes in ([0], [3, 7])]
    assert tuple(len(re.findall("M", outline)) for outline in outlines) == sides


@given(
    st.lists(st.lists(st.text("WMil Aa語", min_size=1, max_size=14), max_size=6), min_size=30, max_size=30),
    st.integers(12, 120),
)
def test_placed_names_never_overlap(names, spacing):
    stacks = [
        Stack((n % 6 + 0.5) * spacing, (n // 6 + 0.5) * spacing, each, len(each))
        for n, each in enumerate(names)
        if each
    ]
    blocks, size = place_names(stacks, 6 * spacing, 5 * spacing, spacing)
    boxes = [
        (b.x, b.line_y(n, size), text_width(text) * size) for b in blocks for n, text in enumerate(b.lines)
    ]
    for (x1, y1, w1), (x2, y2, w2) in itertools.combinations(boxes, 2):
        assert abs(x1 - x2) >= (w1 + w2) / 2 or abs(y1 - y2) >= 1.25 * size
