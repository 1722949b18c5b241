import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, StandardScaler

from som_core import SomError
from som_core.tables.encoding import ColumnChoice, fit_encoder
from som_core.tables.read import read_table

RNG = np.random.default_rng(0)
NUMBERS = pd.DataFrame({"a": RNG.normal(50, 9, 500), "b": RNG.lognormal(5, 1, 500)})


def encoded(frame, scaling="standard", **choices):
    table = read_table(frame)
    columns = {c.name: ColumnChoice(**{"kind": c.kind} | choices.get(c.name, {})) for c in table.info.columns}
    encoder = fit_encoder(table, columns, scaling)
    return encoder, encoder.encode(table)


@pytest.mark.parametrize(
    ("scaling", "expected"),
    [
        ("standard", StandardScaler().fit_transform),
        ("min-max", MinMaxScaler().fit_transform),
        ("column-max", MaxAbsScaler().fit_transform),
        ("table-max", lambda frame: frame / frame.max().max()),
        ("robust", lambda frame: (off := frame - frame.median()) / off.abs().mean() / (np.pi / 2) ** 0.5),
        ("none", lambda frame: frame),
    ],
)
def test_scalings_and_their_inverse(scaling, expected):
    encoder, features = encoded(NUMBERS, scaling)
    np.testing.assert_allclose(features, expected(NUMBERS), rtol=1e-5, atol=1e-6)
    np.testing.assert_allclose(encoder.decode(features), NUMBERS, rtol=1e-4)


def test_weight_log_and_fill():
    frame = NUMBERS.assign(c=NUMBERS.a - 50, d=NUMBERS.a.mask(NUMBERS.a > 60))
    encoder, features = encoded(frame, a={"weight": 3}, b={"log": True}, c={"log": True}, d={"fill": "7"})
    assert features[:, 0].std() == pytest.approx(3)
    np.testing.assert_allclose(
        features[:, 1:2], StandardScaler().fit_transform(np.log(frame[["b"]])), atol=1e-5
    )
    np.testing.assert_allclose(encoder.decode(features), frame.fillna(7), rtol=1e-4, atol=1e-4)


def test_a_word_cannot_fill_a_number_column():
    with pytest.raises(SomError, match="a holds numbers"):
        encoded(NUMBERS, a={"fill": "unknown"})


@pytest.mark.parametrize("scaling", ["standard", "min-max"])
@pytest.mark.parametrize("levels", [2, 5, 50])
def test_a_category_counts_about_as_much_as_one_number_column(scaling, levels):
    frame = NUMBERS[["a"]].assign(
        c=[f"level {chr(65 + n % levels % 26)}{'x' * (n % levels // 26)}" for n in range(500)]
    )
    _, features = encoded(frame, scaling, c={"kind": "category"})
    assert features[:, 1:].var(axis=0).sum() == pytest.approx(features[:, 0].var(), rel=0.01)


def test_a_rare_yes_is_no_farther_from_no_than_a_common_one():
    frame = pd.DataFrame({"rare": ["yes"] + ["no"] * 99, "even": ["yes", "no"] * 50})
    _, features = encoded(frame)
    gap = features[0] - features[1]
    assert np.linalg.norm(gap[:2]) == pytest.approx(np.linalg.norm(gap[2:]))


def test_a_gap_in_a_category_is_missing_unless_filled():
    frame = pd.DataFrame({"c": ["x", "y", None, "x"], "n": [1, 2, 3, 4.5]})
    assert np.isnan(encoded(frame, c={"kind": "category"})[1][2, :2]).all()
    encoder, features = encoded(frame, c={"kind": "category", "fill": "Y"})
    assert encoder.decode(features).c.tolist() == ["x", "y", "y", "x"]


def test_an_encoding_past_the_memory_limit_is_refused(monkeypatch):
    table = read_table(pd.DataFrame({"a": RNG.random(250_001)}))
    encoder = fit_encoder(table, {"a": ColumnChoice(kind="number")}, "none")
    at_limit = read_table(table.frame[:-1])
    monkeypatch.setenv("SOM_MAX_MEMORY_MB", "1")
    assert encoder.encode(at_limit).nbytes == 1_000_000
    with pytest.raises(SomError, match="SOM_MAX_MEMORY_MB"):
        encoder.encode(table)
