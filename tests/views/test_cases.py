import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from som_core import SomError, analyze, samples
from som_core.analysis.outliers.evidence import evidence_for
from som_core.stability import outlier_scores
from som_core.views.case_details import causes_of, evidence_of, groups_among, heaviest_excess, times_flagged
from som_core.views.cases import Triage, budget_rows, listed_cases
from som_core.views.run import RunView


@pytest.fixture(scope="module")
def result():
    frame = samples.credit_applications()
    frame["Origin"] = np.where((frame.Class != "genuine") | (frame.index % 50 == 0), "abroad", "home")
    return analyze(frame, label="Class", ignore=["Origin"])


def top(view, **triage):
    return listed_cases(view, Triage(**triage), np.zeros(view.grid.size, bool))


@pytest.mark.parametrize(
    ("budget", "rows"), [("5%", 35), (" 0,5 %", 4), ("12", 12), ("1,000", 690), ("10%", 69)]
)
def test_a_budget_is_a_number_or_a_share(budget, rows):
    assert budget_rows(budget, 690) == rows


@pytest.mark.parametrize("budget", ["0", "101%", "-3", "many", "2.5"])
def test_a_bad_budget_is_refused(budget):
    with pytest.raises(SomError, match="such as 50 or 5%"):
        budget_rows(budget, 690)


def test_the_budget_applies_within_the_label_filter(result):
    genuine = result.rows[result.rows.Class == "genuine"]
    assert (
        top(RunView(result), only="genuine", budget="20").tolist()
        == genuine.som_outlier_score.nlargest(20).index.tolist()
    )


def test_the_u_matrix_recipe_lists_the_brightest_nodes(result):
    view = RunView(result)
    heights = np.where(view.model.hits > 0, view.grid.u_matrix(view.model.weights), 0)
    assert view.placement.nodes[top(view, ranking="u-matrix")[0]] == heights.argmax()


def test_the_ring_is_one_group(result):
    view = RunView(result)
    cases = top(view)
    groups, ring = (
        groups_among(view, cases),
        (result.rows["Years at address"] == 0) & (result.rows["Open accounts"] == 11),
    )
    (group,) = set(groups[ring[cases]])
    assert group > 0
    assert set(cases[groups == group]) == set(ring.index[ring])


def test_a_cause_is_in_original_units(result):
    row = (result.rows["Amount requested"] / result.rows.Income).idxmax()
    cause = causes_of(RunView(result), row)[0]
    assert (cause.column, cause.actual) == ("Amount requested", f"{result.rows['Amount requested'][row]:,}")
    assert result.rows.som_outlier_reason[row].startswith(
        f"{cause.column} {cause.actual}, similar rows have {cause.expected}"
    )


def test_an_over_represented_category_is_named(result):
    view = RunView(result)
    found = heaviest_excess(view, np.flatnonzero(result.rows.Class != "genuine")[:20:1])
    assert (found.flagged, found.level) == (1, "abroad")
    assert heaviest_excess(view, np.arange(1, 1500, 17)) is None


def test_evidence_matches_a_count_and_scikit_learn(result):
    ours, forest = evidence_of(RunView(result), Triage(), "planted fraud")
    known = result.rows.Class == "planted fraud"
    found = known[result.rows.som_outlier_score.nlargest(75).index].sum()
    assert ours.at(75) == pytest.approx((found / 75, found / 30, found / 75 / 0.02))
    assert ours.auroc == pytest.approx(roc_auc_score(known, result.rows.som_outlier_score))
    assert (ours.beats_chance, forest.beats_chance) == (True, True)


def test_a_ranking_of_noise_does_not_beat_chance():
    rng = np.random.default_rng(0)
    assert not evidence_for(rng.random(20_000), rng.random(20_000) < 0.06).beats_chance


def test_refits_flag_plain_frauds_every_time_and_ordinary_rows_never(result):
    view, scores = RunView(result), outlier_scores(result, lambda _: None)["scores"]
    order = top(view, budget="100%")
    assert len(np.unique(scores[:, 0])) == 9
    assert times_flagged(view, Triage(), scores, order[[0, -1]], 75).tolist() == [9, 0]
