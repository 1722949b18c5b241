import json
import zipfile

import pytest
from pandas.testing import assert_frame_equal

from som_core import SomError, analyze, load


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
