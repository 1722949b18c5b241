import numpy as np
import pandas as pd
import pytest

from som_core import SomError, analyze
from som_core.views.listing import Arrangement, arrange
from som_core.views.run import RunView


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"n": rng.integers(0, 99, 60_000) / 2, "t": rng.choice(["b", "Ab", "c.", None], 60_000)}
    )
    frame.loc[::9, "n"] = np.nan
    return frame, RunView(analyze(frame, label=False, grid=(3, 3)))


@pytest.mark.parametrize("step", [1, 100])
@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("column", ["n", "t"])
def test_sorting_is_stable_with_gaps_last(table, step, descending, column):
    frame, view = table
    rows = arrange(view, np.arange(60_000)[::step], Arrangement(sort=column, descending=descending), {})
    assert (
        rows.tolist()
        == frame[::step].sort_values(column, ascending=not descending, kind="stable").index.tolist()
    )


@pytest.mark.parametrize(
    ("wanted", "query"),
    [
        ({"column": "n", "test": "lessThan", "value": 3}, "n < 3"),
        ({"column": "n", "test": "inRange", "value": 3, "upper": 4}, "3 <= n <= 4"),
        ({"column": "n", "test": "blank"}, "n != n"),
        ({"column": "t", "test": "contains", "value": "."}, "t == 'c.'"),
        ({"column": "t", "test": "equals", "value": "AB"}, "t == 'Ab'"),
    ],
)
def test_filters(table, wanted, query):
    frame, view = table
    assert (
        arrange(view, np.arange(60_000), Arrangement(filters=[wanted]), {}).tolist()
        == frame.query(query).index.tolist()
    )


@pytest.mark.parametrize(
    "how", [{"sort": "x"}, {"filters": [{"column": "t", "test": "lessThan", "value": 1}]}]
)
def test_what_does_not_fit_is_refused(table, how):
    with pytest.raises(SomError):
        arrange(table[1], np.arange(9), Arrangement(**how), {})
