import html
import re
import shlex
import sys

import pandas as pd
import plotly.graph_objects as go
import pytest

from som_core import analyze, cli, samples


@pytest.fixture(scope="module")
def result(applications):
    return analyze(applications, ignore=["Age"], grid=(30, 30), scaling="robust", segments=3)


def body_of(result, path, **options):
    result.save_report(path, **options)
    return path.read_text().split("<script>")[0]


def test_rows_can_be_left_out(result, tmp_path):
    top = result.rows.loc[result.rows.som_outlier_score.idxmax()]
    full, bare = (body_of(result, tmp_path / "r.html", rows=rows) for rows in (True, False))
    assert top.Application in full
    assert html.escape(top.som_outlier_reason) in full
    assert all(name in bare for name in result.model.segments.names)
    for trace_of_a_row in ("A-0", "similar rows have", ", high\\u003cbr"):
        assert (trace_of_a_row in full, trace_of_a_row in bare) == (True, False)


def test_its_command_repeats_the_run(result, applications, tmp_path, monkeypatch):
    command = re.search(
        r'id="command">(.*)</pre>', body_of(result, tmp_path / "r.html", name=str(applications))
    )[1]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", shlex.split(html.unescape(command)))
    cli.main()
    pd.testing.assert_frame_equal(
        pd.read_csv("scored.csv"), result.rows, check_dtype=False, check_categorical=False
    )


def test_a_notebook_gets_plotly_figures():
    figures = analyze(samples.materials()).figures
    made = [
        figures.map("Wax"),
        figures.map("hits"),
        figures.names(),
        figures.planes(),
        figures.segments(),
        figures.outliers(3),
    ]
    assert all(isinstance(figure, go.Figure) for figure in made)
    assert (
        sorted(next(trace for trace in made[2].data if trace.name == "names").text)
        == samples.materials().Material.tolist()
    )
