import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score, silhouette_score

from som_core import SomError, analyze, samples
from som_core.analysis.segments.agreement import k_means
from som_core.stability import segment_stability
from som_core.views.run import RunView
from som_core.views.segments import (
    compared_with_k_means,
    divided,
    label_agreement,
    label_counts,
    renamed,
    rules_of,
    with_selection,
)


@pytest.fixture(scope="module")
def corners():
    """Three groups of falling size, and a label that follows `spend` alone."""
    rng = np.random.default_rng(0)
    centres = np.repeat([[90, 10], [20, 80], [20, 10]], [200, 150, 100], axis=0)
    frame = pd.DataFrame(rng.normal(centres, 4), columns=["income", "spend"])
    return analyze(frame.assign(label=np.where(frame.spend > 45, "big", "small")), segments=3)


def test_the_worked_k_means_example():
    clusters = k_means(np.array([[1, 1], [1, 0], [0, 2], [2, 4], [3, 5]], float), 2)
    assert clusters.of_row.tolist() == [0, 0, 0, 1, 1]
    np.testing.assert_allclose(clusters.centroids, [[2 / 3, 1], [2.5, 4.5]])


def test_names_say_what_sets_a_segment_apart(corners):
    names = [set(name.split(", ")) for name in corners.model.segments.names]
    assert names == [{"high income", "low spend"}, {"high spend", "low income"}, {"low income", "low spend"}]
    assert divided(RunView(corners), "structure", 3).names == corners.model.segments.names


def test_a_rule_has_the_precision_and_coverage_that_it_claims():
    frame = samples.credit_applications().rename(columns=lambda name: name.replace(" ", "_"))
    frame.loc[::11, "Income"] = np.nan
    result = analyze(frame, segments=7)
    rules = rules_of(RunView(result))
    for segment, rule in enumerate(rules):
        query = (
            re.sub(r"[“”]", "'", rule.text)
            .replace("≤", "<=")
            .replace(" is not ", " != ")
            .replace(" is ", " == ")
        )
        meets, member = frame.eval(re.sub(r"(?<=\d),", "", query)), result.rows.som_segment == segment
        assert (rule.precision, rule.coverage) == pytest.approx((member[meets].mean(), meets[member].mean()))
    assert np.mean([rule.precision for rule in rules]) > 0.8


def test_the_label_and_k_means_comparisons(corners):
    view, rows = RunView(corners), corners.rows
    assert (
        label_counts(view).to_numpy().tolist()
        == pd.crosstab(rows.som_segment, rows.label.astype(str)).to_numpy().tolist()
    )
    found = label_agreement(view)
    assert (found.segments, found.column) == (
        pytest.approx(adjusted_rand_score(rows.label, rows.som_segment)),
        "spend",
    )
    numbers = rows[["income", "spend"]]
    expected = silhouette_score((numbers - numbers.mean()) / numbers.std(), rows.som_segment.astype(int))
    assert [each.silhouette for each in compared_with_k_means(view)] == pytest.approx(
        [expected] * 2, abs=1e-4
    )


def test_a_selection_becomes_a_segment_and_may_swallow_one(corners):
    view = RunView(corners)
    old = view.model.segments
    chosen = old.of_node == 1
    chosen[np.flatnonzero((old.of_node == 0) & (view.model.hits > 0))[0]] = True
    new = with_selection(view, chosen)
    assert new.names[:2] == (old.names[0], old.names[2])
    assert ((new.of_node == 2) == chosen).all()
    with pytest.raises(SomError, match="hold rows"):
        with_selection(view, view.model.hits == 0)


def test_a_name_must_be_its_own(corners):
    segments = corners.model.segments
    assert renamed(segments, 1, " Big  spenders").names[1] == "Big spenders"
    for name in (" ", segments.names[0]):
        with pytest.raises(SomError, match="name of its own"):
            renamed(segments, 1, name)


def test_real_groups_are_stable_and_slices_of_a_ball_are_not(corners):
    real = segment_stability(corners, lambda _: None)
    ball = analyze(pd.DataFrame(np.random.default_rng(0).normal(size=(400, 6))), segments=3)
    assert min(real["segments"].min(), real["rows"].mean()) > 0.95
    assert segment_stability(ball, lambda _: None)["segments"].mean() < 0.6
