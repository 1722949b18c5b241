import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from som_core import SomError, analyze, load
from som_core.model_file import VERSION


@pytest.fixture(scope="module")
def saved(applications, tmp_path_factory):
    result, path = analyze(applications), tmp_path_factory.mktemp("models") / "m.som"
    result.model.save(path)
    return result, path


def test_a_loaded_model_gives_the_same_rows(saved, applications):
    result, path = saved
    assert_frame_equal(load(path).score(applications), result.rows, check_exact=True)


def test_it_holds_no_ids(saved):
    assert b"Occupation" in saved[1].read_bytes()
    assert b"A-0" not in zipfile.ZipFile(saved[1]).read("model.json")


@pytest.mark.parametrize("content", [lambda whole: whole[:-40], lambda _: b"a,b\n1,2\n", lambda _: b""])
def test_a_damaged_or_foreign_file_is_refused(saved, tmp_path, content):
    (tmp_path / "bad.som").write_bytes(content(saved[1].read_bytes()))
    with pytest.raises(SomError, match="not a SOM Explorer model"):
        load(tmp_path / "bad.som")


@pytest.mark.parametrize(("padding", "words"), [(0, "newer SOM Explorer"), (1_000_000, "SOM_MAX_MODEL_MB")])
def test_a_newer_or_oversized_file_is_refused(tmp_path, monkeypatch, padding, words):
    monkeypatch.setenv("SOM_MAX_MODEL_MB", "1")
    with zipfile.ZipFile(tmp_path / "m.som", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "model.json", json.dumps({"format": "som-explorer model", "version": 99}) + " " * padding
        )
    with pytest.raises(SomError, match=words):
        load(tmp_path / "m.som")


def test_a_file_whose_parts_do_not_fit_is_refused(saved, tmp_path):
    with zipfile.ZipFile(saved[1]) as source, zipfile.ZipFile(tmp_path / "m.som", "w") as changed:
        for name in source.namelist():
            changed.writestr(name, source.read(name).replace(b'"cols": ', b'"cols": 1'))
    with pytest.raises(SomError, match="damaged"):
        load(tmp_path / "m.som")


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_file_of_each_format_version_scores_as_it_did(version):
    folder = Path(__file__).parent / "fixtures"
    expected = pd.read_csv(folder / f"model-{version}-scored.csv")
    scored = load(folder / f"model-{version}.som").score(expected.filter(regex="^(?!som_)"))
    for name in ("som_row", "som_col", "som_segment_name"):
        assert scored[name].tolist() == expected[name].tolist()
    np.testing.assert_allclose(scored.som_outlier_score, expected.som_outlier_score, rtol=1e-3)


def test_the_weights_are_in_original_units(saved):
    result, _ = saved
    weights = result.model.weights_table()
    assert len(weights) == result.model.grid.size
    assert np.average(weights.Income, weights=weights.som_hits) == pytest.approx(
        result.rows.Income.mean(), rel=0.02
    )
    assert set(weights.Home) == {"owns", "rents"}


@pytest.mark.parametrize(
    ("name", "words"), [(".", "it is a folder"), ("absent/m.som", "folder does not exist")]
)
def test_saving_where_no_file_can_be_names_the_cause(tmp_path, applications, name, words):
    with pytest.raises(SomError, match=words):
        analyze(applications).model.save(tmp_path / name)
