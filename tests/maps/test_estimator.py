import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from som_core import SOM, SomError

DATA = np.random.default_rng(0).normal(size=(400, 3)) * [3, 2, 1]


@parametrize_with_checks([SOM(grid=(3, 4))])
def test_it_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


def test_it_works_in_a_pipeline():
    pipeline = make_pipeline(StandardScaler(), SOM(grid=(3, 4))).fit(DATA)
    assert (pipeline.predict(DATA) == pipeline[-1].labels_).all()
    assert (pipeline.transform(DATA).argmin(axis=1) == pipeline[-1].labels_).all()


def test_the_default_grid_follows_the_rows_and_their_main_axes():
    rows, cols, _ = SOM().fit(DATA).weights_.shape
    assert rows * cols == pytest.approx(5 * 400**0.5, rel=0.1)
    assert cols / rows == pytest.approx(1.5, rel=0.15)
    assert SOM(toroidal=True).fit(DATA[:250]).weights_.shape[0] % 2 == 0


@pytest.mark.parametrize(
    ("options", "rows", "algorithm"),
    [
        ({}, 400, "online"),
        ({}, 20_000, "batch"),
        ({"epochs": 2}, 400, "batch"),
        ({"iterations": 50}, 20_000, "online"),
        ({"learning_rate": 0.1, "grid": (3, 3)}, 20_000, "online"),
    ],
)
def test_auto_follows_the_settings_and_then_the_size(options, rows, algorithm):
    assert SOM(**options).fit(np.resize(DATA, (rows, 3))).plan_.algorithm == algorithm


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"algorithm": "batch", "learning_rate": 0.1}, "mixed"),
        ({"algorithm": "online", "epochs": 3}, "mixed"),
        ({"iterations": 10, "epochs": 3}, "mixed"),
        ({"decay": "asymptotic", "sigma_final": 1}, "no final sigma"),
        ({"sigma": 1, "sigma_final": 2}, "above sigma"),
        ({"grid": (3, 4), "toroidal": True}, "even number of rows"),
        ({"grid": (0, 4)}, "grid cannot be 0"),
        ({"sigma": float("nan")}, "sigma cannot be nan"),
        ({"learning_rate": 2}, "learning rate cannot be 2"),
        ({"iterations": 1.5}, "iterations cannot be 1.5"),
        ({"topology": "round"}, "'hexagonal' or 'rectangular'"),
        ({"grid": (2, 2), "init": np.zeros((2, 3, 3))}, "shape"),
    ],
)
def test_a_bad_setting_is_refused_by_name(options, words):
    with pytest.raises(SomError, match=words):
        SOM(**options).fit(DATA)


@pytest.mark.parametrize(
    ("limit", "at", "over"),
    [
        ("SOM_MAX_NODES", {"grid": (3, 4)}, {"grid": (1, 13)}),
        ("SOM_MAX_ITERATIONS", {"iterations": 12}, {"iterations": 13}),
        ("SOM_MAX_EPOCHS", {"epochs": 12}, {"epochs": 13}),
    ],
)
def test_limits_hold_at_their_edge(monkeypatch, limit, at, over):
    monkeypatch.setenv(limit, "12")
    SOM(**at).fit(DATA)
    with pytest.raises(SomError, match=limit):
        SOM(**over).fit(DATA)


@pytest.mark.parametrize("init", ["pca", "sample", "random"])
@pytest.mark.parametrize("algorithm", ["online", "batch"])
@pytest.mark.parametrize(
    "data",
    [[[1.0]], [[1, 2], [1, 2]], [[1, np.nan, 5], [2, np.nan, 5], [np.nan, np.nan, np.nan]], DATA[:3]],
    ids=["one value", "twins", "gaps and a constant", "more nodes than rows"],
)
def test_awkward_data_gives_finite_weights(init, algorithm, data):
    som = SOM((4, 4), init=init, algorithm=algorithm).fit(data)
    assert np.isfinite(som.weights_).all()
    assert np.isfinite([som.quantization_error(data), som.topographic_error(data)]).all()


@pytest.mark.parametrize(
    ("data", "words"), [([[1], [np.inf]], "infinity"), ([[np.nan]], "every value is missing")]
)
def test_unusable_data_is_refused(data, words):
    with pytest.raises(SomError, match=words):
        SOM().fit(data)


def test_the_starts_are_what_they_say():
    starts = {}
    for init in ("sample", "random"):
        SOM((5, 5), init=init).fit(
            DATA, progress=lambda _, weights, init=init: starts.setdefault(init, weights)
        )
    assert all((DATA == weight).all(axis=1).any() for weight in starts["sample"])  # noqa: SIM300
    assert ((starts["random"] >= DATA.min(axis=0)) & (starts["random"] <= DATA.max(axis=0))).all()
    assert not np.isin(starts["random"], DATA).any()


def test_the_seed_decides_the_map_and_watching_does_not():
    done = []
    watched = SOM(random_state=5).fit(DATA, progress=lambda share, _: done.append(share))
    assert (done[0], done[-1], done) == (0, 1, sorted(done))
    assert (watched.weights_ == SOM(random_state=5).fit(DATA).weights_).all()
    assert (watched.weights_ != SOM(random_state=6).fit(DATA).weights_).any()
