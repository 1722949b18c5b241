import json

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from som_core import Recipe, SomError, analyze, load, samples, threads
from som_core.recipe import PRESETS
from som_core.tables.subset import pack_rows

RESULTS = ["som_row", "som_col", "som_segment", "som_segment_name", "som_outlier_score", "som_outlier_reason"]


@pytest.fixture(scope="module")
def result(applications):
    return analyze(applications)


def test_scored_rows_hold_the_input_and_the_results(result, applications):
    rows, original = result.rows, pd.read_csv(applications)
    assert list(rows) == [*original, *RESULTS]
    assert rows[list(original)].astype(object).equals(original.astype(object))
    assert (rows[RESULTS[:3]].dtypes == "Int64").all()
    assert set(rows.index[rows.som_outlier_reason.notna()]) == set(rows.som_outlier_score.nlargest(75).index)


def test_a_row_lies_on_its_nearest_node(result):
    features, weights = result.model.encoder.encode(result.table), result.model.weights
    nearest = np.linalg.norm(features[:, None] - weights, axis=2).argmin(axis=1)
    assert (result.rows.som_row * result.model.grid.cols + result.rows.som_col == nearest).all()


def test_neither_id_nor_label_is_trained_on(result, applications):
    scrambled = pd.read_csv(applications)
    for name in ("Application", "Class"):
        scrambled[name] = scrambled[name].to_numpy()[::-1]
    assert_frame_equal(analyze(scrambled).rows[RESULTS], result.rows[RESULTS])


def test_one_and_two_threads_give_the_same_rows(monkeypatch):
    frame, rows = samples.credit_applications(30_000), []
    for count in (1, 2):
        monkeypatch.setattr(threads, "thread_count", lambda count=count: count)
        rows.append(analyze(frame).rows)
    assert_frame_equal(*rows, check_exact=True)


@pytest.mark.parametrize(
    ("options", "trained", "label"),
    [
        ({}, "abc", "class"),
        ({"label": False}, [*"abc", "class"], None),
        ({"label": "a", "ignore": ["class"]}, "bc", "a"),
        ({"ignore": "b"}, "ac", "class"),
        ({"features": ["C", "class"]}, ["c", "class"], None),
        ({"recipe": {"columns": {"b": {"role": "id"}}}}, "ac", "class"),
    ],
)
def test_roles_follow_the_arguments(options, trained, label):
    model = analyze(samples.iris().iloc[:, 1:].set_axis([*"abc", "class"], axis=1), **options).model
    assert (model.encoder.names, model.roles.label) == (list(trained), label)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"label": "nope"}, "no column 'nope'"),
        ({"label": "species", "ignore": ["species"]}, "two roles"),
        ({"features": []}, "nothing to train on"),
        ({"scaling": "big"}, "scaling cannot be 'big'"),
        ({"segments": 0}, "segments cannot be 0"),
        ({"sigmar": 1}, "no setting called sigmar"),
        ({"recipe": {"reading": {"header_row": -1}}}, "header row"),
        ({"recipe": "absent.json"}, "not a recipe"),
        ({"recipe": ' {"segments": 3,}'}, "not valid JSON.*column 17"),
        ({"recipe": {"matrix": "distance"}}, "no distance matrix"),
    ],
)
def test_a_bad_argument_gets_a_sentence(options, words):
    with pytest.raises(SomError, match=words):
        analyze(samples.iris(), **options)


def test_gaps_infinity_constant_and_empty_columns_lose_no_row(tmp_path):
    frame = samples.iris().assign(same=1, empty=None, id=[f"{n:04}" for n in range(150)])
    frame.iloc[0, 0], frame.iloc[1, 1], frame.iloc[2, :4] = np.nan, np.inf, np.nan
    frame.to_csv(tmp_path / "gaps.csv", index=False)
    result = analyze(tmp_path / "gaps.csv")
    rows = result.rows
    assert np.isfinite(result.model.weights).all()
    assert rows.id.tolist() == frame.id.tolist()
    assert rows.index[rows.som_outlier_score.isna()].tolist() == [2]
    assert rows.loc[2, RESULTS[:5]].isna().all()
    assert "No usable value" in rows.som_outlier_reason[2]
    assert rows.som_segment[0] == rows.som_segment[1] == rows.som_segment[3]
    assert all(name in " ".join(result.table.info.notes) for name in ("sepal width", "same", "empty"))


def test_results_line_up_with_a_frame_that_was_filtered_or_sorted():
    frame = samples.iris().sample(frac=0.5, random_state=0)
    result = analyze(frame)
    for rows in (result.rows, result.model.score(frame)):
        assert frame.assign(same=rows.species).eval("same == species").all()


def test_codes_keep_their_zeros_in_the_scored_rows(tmp_path):
    codes = {
        "zip": [f"{n % 50 * 400:05}" for n in range(150)],
        "phone": [f"+4930{n % 70:06}" for n in range(150)],
    }
    samples.iris().assign(**codes).to_csv(tmp_path / "t.csv", index=False)
    assert analyze(tmp_path / "t.csv").rows[list(codes)].to_dict("list") == codes


def test_copies_of_the_commonest_row_get_no_reason():
    rows = analyze(samples.iris().iloc[[0] * 500 + [60, 70, 120]]).rows
    assert rows.index[rows.som_outlier_reason.notna()].tolist() == [60, 70, 120]


@pytest.mark.parametrize(
    ("change", "scaling"),
    [
        (lambda x: x * 1e-200, "standard"),
        (lambda x: x + 1.7e9, "none"),
        (lambda x: x + 1.7e9, "column-max"),
        (lambda x: (10 * x).astype(">i4"), "standard"),
    ],
    ids=["tiny", "timestamps", "timestamps by maximum", "big-endian"],
)
def test_a_map_follows_numbers_of_any_size_and_type(change, scaling):
    values = samples.iris().iloc[:, 2]
    result = analyze(change(values).to_frame(), scaling=scaling, label=False)
    assert np.corrcoef(result.model.weights[result.placement.nodes, 0], values)[0, 1] > 0.99
    assert len(result.rows) == len(values)


def test_huge_numbers_can_be_drawn():
    assert analyze((samples.iris().iloc[:, :4] - 3) * 1e200).figures.planes().data


def test_one_row_is_too_few():
    with pytest.raises(SomError, match="only one row"):
        analyze(samples.iris()[:1])


def test_a_result_tells_what_it_found_and_what_it_left_out(result, tmp_path):
    text, sizes = repr(result), result.rows.som_segment_name.value_counts()
    assert "Left out of training: Application." in text
    assert all(f"{name} ({size} rows)" in text for name, size in sizes.items())
    result.save_report(tmp_path / "report.html")
    assert "som-explorer train applications.csv" in (tmp_path / "report.html").read_text("utf-8")


def test_a_figure_finds_its_column_in_any_case_and_refuses_a_wrong_choice(result):
    assert result.figures.map("income") == result.figures.map("Income") != result.figures.map()
    with pytest.raises(SomError, match="markers cannot be 'dots'"):
        result.figures.map(markers="dots")


def test_earlier_results_are_replaced_and_not_trained_on(result):
    assert_frame_equal(analyze(result.rows).rows[RESULTS], result.rows[RESULTS])


def test_a_recipe_file_repeats_a_run(tmp_path):
    first = analyze(samples.iris(), grid=(4, 5), scaling="robust", segments=2, random_state=3)
    (tmp_path / "recipe.json").write_text(first.model.recipe.model_dump_json())
    assert_frame_equal(analyze(samples.iris(), recipe=tmp_path / "recipe.json").rows, first.rows)


def test_a_subset_trains_on_just_those_rows():
    frame = samples.iris()
    chosen = (frame.species != "setosa").to_numpy()
    rows = analyze(frame, recipe=Recipe(subset=pack_rows(chosen))).rows
    assert rows.index.tolist() == list(range(50, 150))
    assert rows.som_col.tolist() == analyze(frame[chosen].reset_index(drop=True)).rows.som_col.tolist()


def test_the_presets_hold_the_founding_settings(applications):
    credit = analyze(applications, recipe=PRESETS["Credit fraud tutorial"])
    plan, features = credit.model.plan, credit.model.encoder.encode(credit.table)
    assert (plan.grid.size, plan.sigma, plan.learning_rate, plan.iterations) == (100, 1, 0.5, 100)
    assert (plan.grid.topology, plan.decay, features[:, 0].min(), features[:, 0].max()) == (
        "rectangular",
        "asymptotic",
        0,
        1,
    )
    materials = analyze(samples.materials(), recipe=PRESETS["Materials study"])
    plan = materials.model.plan
    assert (plan.sigma, plan.sigma_final, plan.learning_rate, plan.iterations) == (5, 1, 0.01, 10_000)
    np.testing.assert_allclose(
        materials.model.encoder.encode(materials.table), samples.materials().iloc[:, 1:] / 10, rtol=1e-6
    )


def test_new_rows_are_matched_by_name(result, applications, tmp_path):
    result.model.save(tmp_path / "m.som")
    frame = pd.read_csv(applications)
    shuffled = frame.iloc[:200, ::-1].rename(columns={"Income": " INCOME"}).assign(extra=1)
    scored = load(tmp_path / "m.som").score(shuffled)
    assert_frame_equal(scored[RESULTS[:5]], result.rows.loc[:199, RESULTS[:5]])
    with pytest.raises(SomError, match="no column 'Age'"):
        result.model.score(frame.drop(columns="Age"))


def test_a_new_level_is_scored_and_reported(result, applications):
    with pytest.warns(UserWarning, match="Occupation.*'astronaut'"):
        scored = result.model.score(pd.read_csv(applications).head(3).assign(Occupation="astronaut"))
    assert scored.som_outlier_score.notna().all()


def test_every_public_file_trains_or_says_why_not(shared_data):
    refused = []
    for name, facts in json.loads((shared_data / "expected.json").read_text()).items():
        try:
            rows = analyze(shared_data / name).rows
        except SomError as error:
            assert "nothing to train on" in str(error)  # noqa: PT017
            refused.append(facts["number_columns"])
            continue
        assert len(rows) == facts["rows"], name
        assert np.isfinite(rows.som_outlier_score[rows.som_row.notna()]).all(), name
    assert not any(refused)
