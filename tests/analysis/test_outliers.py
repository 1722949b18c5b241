from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from benchmarks.outliers import stability
from som_core import analyze, load, threads
from som_core.analysis.outliers.kernels import centres, complete, reaches, stretch
from som_core.analysis.outliers.ordinary import fit_ordinary
from som_core.recipe import PRESETS
from som_core.tables.subset import take_rows
from tests.planted import KINDS, customers, first_reasons, flagged, plant, with_gaps


def run(table, **options):
    return analyze(table, label=False, features=list(table.columns), **options)


@cache
def planted_run(kind):
    case = plant(kind, seed=11)
    return case, run(case.table)


def expected_values(result, rows):
    return result.model.encoder.decode(result.model.explain(take_rows(result.table, rows)).expected)


def normal(rows, columns):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(rows, columns))).add_prefix("x")


def test_reaches_and_centre_by_hand():
    nodes, mass = np.array([[0], [3], [10]], np.float32), np.array([0.1, 0.3, 0.6], np.float32)
    row = np.array([[1.0]])
    assert reaches(row, nodes, mass, 0.2)[0] == pytest.approx([1, (1 + 4) / 2], rel=0.01)
    assert centres(row, nodes, mass, 0.2)[0] == pytest.approx([0.3 * 3 / 0.4])


@pytest.mark.parametrize("far", [0, 1_000])
def test_reaches_match_a_sort(far):
    rng = np.random.default_rng(0)
    rows, nodes = rng.normal(size=(150, 5)), rng.normal(size=(41, 5)).astype(np.float32)
    nodes[30:] += far
    hits = rng.multinomial(800, np.full(41, 1 / 41))
    squares = np.sort(((rows[:, None] - np.repeat(nodes, hits, axis=0)) ** 2).sum(axis=2), axis=1)
    found = reaches(rows, nodes, (hits / 800).astype(np.float32), 1 / 8)
    assert found == pytest.approx(np.column_stack([squares[:, 0], squares[:, :100].mean(axis=1)]), rel=0.01)


def test_stretch_and_completion_match_linear_algebra():
    rng = np.random.default_rng(0)
    axes = np.ascontiguousarray(np.linalg.qr(rng.normal(size=(6, 3)))[0].T, np.float32)
    gains, rows = np.array([0.5, 1.5, 2], np.float32), rng.normal(size=(70, 6))
    matrix = np.eye(6) + axes.T @ np.diag(gains - 1) @ axes
    assert stretch(rows, axes, gains) == pytest.approx(rows @ matrix, abs=1e-5)
    precision, gappy = matrix @ matrix, np.where(np.arange(6) < 2, np.nan, rows)
    rows[:, :2] = -np.linalg.solve(precision[:2, :2], precision[:2, 2:] @ rows[:, 2:].T).T
    assert complete(gappy, axes, gains) == pytest.approx(rows, abs=0.01)


@pytest.mark.parametrize(("features", "gaps"), [(4, 0), (4, 0.3), (100, 0)])
def test_one_node_gives_the_mahalanobis_distance(features, gaps):
    rng = np.random.default_rng(0)
    rows = (rng.normal(size=(8_000, features)) + rng.normal(size=(8_000, 1))).astype(np.float32)
    gappy = np.where(rng.random(rows.shape) < gaps, np.nan, rows)
    ordinary = fit_ordinary(np.zeros((1, features)), gappy, np.zeros(features, bool))
    true = np.einsum("ij,jk,ik->i", rows[:50], np.linalg.inv(np.eye(features) + 1), rows[:50])
    assert ordinary.reaches(rows[:50])[:, 0] == pytest.approx(true, rel=0.2)


@pytest.mark.parametrize("kind", KINDS)
def test_planted_rows_are_flagged_for_the_right_reason(kind):
    case, result = planted_run(kind)
    assert flagged(result)[case.rows].mean() >= 0.95
    reasons = zip(first_reasons(result, case.rows), case.causes, strict=True)
    assert np.mean([reason in causes for reason, causes in reasons]) >= 0.9


def test_a_ring_is_compared_with_ordinary_rows():
    case, result = planted_run("ring")
    expected = expected_values(result, case.rows)
    assert expected.visits.between(4.5, 7.5).all()
    assert expected.balance.between(1_700, 2_300).all()


def test_the_expected_value_follows_the_other_column_of_a_pair():
    case, result = planted_run("two numbers")
    ratio = expected_values(result, case.rows).spend / case.table.income.to_numpy()[case.rows]
    assert ratio.median() == pytest.approx(0.3, abs=0.03)
    case, result = planted_run("two categories")
    assert set(expected_values(result, case.rows).card) == {"plain"}


@pytest.mark.parametrize(
    "options",
    [{"scaling": "none"}, {"scaling": "min-max"}, {"recipe": PRESETS["Credit fraud tutorial"]}],
    ids=["unscaled", "min-max", "tutorial"],
)
def test_other_scalings_and_poor_maps_still_find_a_ring(options):
    case = plant("ring", seed=11)
    assert flagged(run(case.table, **options))[case.rows].all()


def test_a_minority_is_not_suspect():
    table = customers(seed=11, count=8_000)
    result = run(table)
    assert flagged(result)[table.language == "Welsh"].mean() < 0.1
    assert flagged(result)[table.staff == 1].mean() < 0.1
    assert np.median(result.placement.scores) == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("share", [0.1, 0.3, 0.6])
def test_gaps_do_not_flag_a_row(share):
    some = np.arange(1_000)
    top = flagged(run(with_gaps(customers(seed=11, count=4_000), some, share, seed=0)))
    assert 0.025 < top[some].mean() < 0.075


def test_gaps_do_not_hide_a_row():
    case = plant("lone", seed=11)
    table = with_gaps(case.table, case.rows, 0.4, seed=0)
    for row, (column,) in zip(case.rows, case.causes, strict=True):
        table.loc[row, column] = case.table.loc[row, column]
    assert flagged(run(table))[case.rows].mean() >= 0.95


@pytest.mark.parametrize("wild", [1e5, 1e12, 1e100])
def test_one_wild_value_comes_first(wild):
    table = normal(300, 4)
    table.loc[7, "x2"] = wild
    result = run(table)
    assert result.placement.scores.argmax() == 7
    assert first_reasons(result, np.array([7])) == ["x2"]


def test_one_wild_value_does_not_hide_a_milder_one():
    table = normal(1_000, 4)
    table.loc[[7, 8], "x2"] = [1e6, 8]
    assert np.argsort(-run(table).placement.scores)[:2].tolist() == [7, 8]


def test_a_row_has_the_same_result_in_any_batch_and_on_any_threads(tmp_path, monkeypatch):
    table = with_gaps(customers(seed=11, count=20_000), np.arange(0, 20_000, 100), 0.3, seed=0)
    result = run(table, grid=(12, 12))
    result.model.save(tmp_path / "model.som")
    model = load(tmp_path / "model.som")
    rows, best = model.encoder.encode(result.table), result.placement.nodes
    for count in (1, 2):
        monkeypatch.setattr(threads, "thread_count", lambda count=count: count)
        assert np.array_equal(model.outliers.score(rows, best, model.encoder), result.placement.scores)
    whole = model.outliers.explain(rows[:500], model.encoder)
    for some in ([0], [1], [301, 200, 7]):
        scores = model.outliers.score(rows[some], best[some], model.encoder)
        assert np.array_equal(scores, result.placement.scores[some])
        part = model.outliers.explain(rows[some], model.encoder)
        assert np.array_equal(part.shares, whole.shares[some])
        assert np.array_equal(part.expected, whole.expected[some])


def test_an_unseen_level_is_scored_and_an_empty_row_is_not():
    case, result = planted_run("lone")
    new = with_gaps(case.table[:200].assign(language="Manx"), np.array([0]), 1.0, seed=0)
    with pytest.warns(UserWarning, match="Manx"):
        scores = result.model.score(new).som_outlier_score.to_numpy()
    assert np.isnan(scores[0])
    assert np.median(scores[1:] / result.placement.scores[1:200]) == pytest.approx(1, abs=0.05)


SMALL = customers(seed=0, count=200)
AWKWARD = {
    "one row": (SMALL[:1], {}),
    "two rows": (SMALL[:2], {}),
    "three rows": (SMALL[:3], {}),
    "one node": (SMALL, {"grid": (1, 1)}),
    "a line of nodes": (SMALL, {"grid": (200, 1)}),
    "10,000 nodes": (SMALL, {"grid": (100, 100), "epochs": 1}),
    "constant": (normal(50, 3) * 0, {}),
    "duplicates": (SMALL.iloc[[0] * 90 + list(range(10))], {}),
    "only categories": (SMALL[["job", "plan", "card"]], {}),
    "one category": (SMALL[["job"]], {}),
    "mostly gaps": (with_gaps(SMALL, np.arange(200), 0.9, seed=0), {}),
    "huge and unscaled": (normal(100, 3) * 1e20, {"scaling": "none"}),
    "2,000 features": ((normal(100, 2_000) > 1).astype(int).assign(x0=np.sqrt(range(100))), {"grid": (2, 2)}),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_tables_have_finite_scores_and_reasons(name):
    table, options = AWKWARD[name]
    result = run(table, **options)
    assert np.array_equal(np.isfinite(result.placement.scores), table.notna().any(axis=1))
    explanation = result.model.explain(result.table)
    assert np.isfinite(explanation.expected).all()
    assert explanation.shares.min() >= 0
    assert explanation.shares.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(("name", "lowest"), [("cardio", 0.9), ("letter", 0.8), ("annthyroid", 0.85)])
def test_public_outliers_rank_high(shared_data, name, lowest):
    table = pd.read_csv(shared_data / "outliers" / f"{name}.csv")
    truth = table.pop("label")
    assert roc_auc_score(truth, run(table).placement.scores) > lowest


@pytest.mark.usefixtures("shared_data")
def test_random_starts_flag_the_same_credit_applications():
    assert stability(init="random") >= 0.8
