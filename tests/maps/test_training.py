import itertools

import numpy as np
import pytest

from som_core import SOM, threads
from som_core.maps.online import presentation_order
from tests.reference import som as reference

TOPOLOGIES = list(itertools.product(["hexagonal", "rectangular"], [False, True]))
NEIGHBORHOODS = ["gaussian", "cut_gaussian", "bubble"]
DECAYS = ["exponential", "linear", "asymptotic"]


def problem(shape, gaps, rows=150):
    rng = np.random.default_rng(1)
    data = rng.normal(size=(rows, 5))
    if gaps:
        data[rng.random(data.shape) < 0.15] = np.nan
        data[3] = np.nan
    return data, rng.normal(size=(*shape, 5))


def test_the_worked_update():
    som = SOM(init=np.array([[[0.39, 0.42, 0.45]]]), learning_rate=0.5, iterations=1).fit([[0.7, 0.6, 0.9]])
    np.testing.assert_allclose(som.weights_[0, 0], [0.545, 0.51, 0.675], rtol=1e-6)


@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize("decay", DECAYS)
@pytest.mark.parametrize("neighborhood", NEIGHBORHOODS)
@pytest.mark.parametrize(("topology", "toroidal"), TOPOLOGIES)
class TestAgainstTheReference:
    shape = (6, 13)  # more than one vector of nodes, and not a multiple of four

    def options(self, neighborhood, decay):
        final = None if decay == "asymptotic" else 1.1
        return {"neighborhood": neighborhood, "decay": decay, "sigma": 3.1, "sigma_final": final}

    def test_online(self, topology, toroidal, neighborhood, decay, gaps):
        (data, start), options = problem(self.shape, gaps), self.options(neighborhood, decay)
        som = SOM(None, topology, toroidal, init=start, learning_rate=0.2, iterations=200, **options).fit(
            data
        )
        order = np.concatenate(list(presentation_order(len(data), 200, 8, np.random.default_rng(0))))
        apart = reference.grid_distances(*self.shape, topology, toroidal)
        expected = reference.online(data, order, start.reshape(-1, 5), apart, rate=0.2, **options)
        np.testing.assert_allclose(som.weights_.reshape(-1, 5), expected, atol=2e-5)

    def test_batch(self, topology, toroidal, neighborhood, decay, gaps):
        (data, start), options = problem(self.shape, gaps, rows=400), self.options(neighborhood, decay)
        # From noise the map collapses, some nodes get equal weights, and rounding alone picks among them.
        start = 0.1 * start + np.pad(np.mgrid[-2:2:6j, -2:2:13j].transpose(1, 2, 0), [(0, 0), (0, 0), (0, 3)])
        som = SOM(None, topology, toroidal, init=start, epochs=3, **options).fit(data)
        apart = reference.grid_distances(*self.shape, topology, toroidal)
        expected = reference.batch(data, start.reshape(-1, 5), apart, epochs=3, **options)
        np.testing.assert_allclose(som.weights_.reshape(-1, 5), expected, atol=2e-5)


def test_a_node_far_from_every_row_still_gets_a_mean():
    start = np.linspace(0, 100, 30).reshape(1, 30, 1)
    som = SOM(init=start, sigma=0.5, epochs=1).fit([[0.0], [1.0]])
    np.testing.assert_allclose(som.weights_, 0.5, atol=1e-4)


def test_each_pass_presents_every_row_once():
    order = np.concatenate(list(presentation_order(10, 35, 4, np.random.default_rng(0))))
    assert len(order) == 35
    assert (np.sort(order[:30].reshape(3, 10)) == np.arange(10)).all()


def test_few_iterations_draw_from_the_whole_of_a_sorted_file():
    data = np.repeat([[0.0], [1.0]], 50_000, axis=0)
    som = SOM((1, 2), init=np.array([[[0.4], [0.6]]]), sigma=0.1, learning_rate=0.5, iterations=100).fit(data)
    np.testing.assert_allclose(som.weights_.ravel(), [0, 1], atol=0.01)


@pytest.mark.parametrize("options", [{"algorithm": "batch"}, {"epochs": 2}, {"iterations": 3000}])
def test_one_and_two_threads_give_the_same_map(monkeypatch, options):
    data = np.random.default_rng(0).normal(size=(20_001, 30))
    maps = []
    for count in (1, 2):
        monkeypatch.setattr(threads, "thread_count", lambda count=count: count)
        maps.append(SOM((30, 41), **options).fit(data))
    assert (maps[0].weights_ == maps[1].weights_).all()
    assert (maps[0].labels_ == maps[1].labels_).all()


def test_the_sampled_schedule_keeps_a_group_of_one_row_in_a_thousand():
    rng = np.random.default_rng(0)
    data = rng.normal(size=(100_000, 8))
    data[-100:] = rng.normal(size=(100, 8)) * 0.3 + 8
    som = SOM((20, 20)).fit(data)
    assert (som.plan_.algorithm, som.plan_.epochs) == ("batch", None)
    assert np.isin(som.labels_, som.labels_[-100:]).sum() == 100
    assert som.quantization_error(data[-100:]) <= 1.2 * SOM((20, 20), epochs=24).fit(data).quantization_error(
        data[-100:]
    )


@pytest.mark.parametrize("algorithm", ["online", "batch"])
@pytest.mark.parametrize(("offset", "size"), [(1e9, 1.0), (0.0, 1e-30), (0.0, 1e30)])
def test_neither_offset_nor_size_costs_precision(algorithm, offset, size):
    data = np.random.default_rng(0).normal(size=(300, 3))
    plain = SOM((5, 6), algorithm=algorithm).fit(data).quantization_error(data)
    moved = data * size + offset
    assert SOM((5, 6), algorithm=algorithm).fit(moved).quantization_error(moved) / size == pytest.approx(
        plain, rel=0.05
    )
