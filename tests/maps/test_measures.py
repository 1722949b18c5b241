import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from minisom import MiniSom

from som_core import SOM
from som_core.maps.grid import Grid
from som_core.maps.search import nearest_nodes
from tests.reference import som as reference


def map_with(weights, **options):
    som = SOM(init=weights, epochs=1, **options).fit(weights.reshape(-1, weights.shape[2]))
    som.weights_ = weights
    return som


def lattice(rows, cols):
    return np.stack(np.mgrid[:rows, :cols], axis=2).astype(float)


def test_the_worked_errors():
    som, rows = map_with(lattice(3, 2), topology="rectangular"), [[0.1, 0.2], [1.4, 0.3], [2, 2]]
    assert som.quantization_error(rows) == pytest.approx(0.5745356)
    assert som.topographic_error(rows) == 0


def test_an_even_lattice_has_a_flat_u_matrix():
    np.testing.assert_allclose(map_with(lattice(4, 5), topology="rectangular").u_matrix(), 1)


@pytest.mark.parametrize("shape", [(7, 7), (4, 9), (10, 3)])
def test_both_errors_agree_with_minisom(shape):
    data = np.random.default_rng(0).normal(size=(500, 4))
    peer = MiniSom(*shape, 4, random_seed=0)
    peer.train(data, 800, random_order=True)
    som = map_with(peer.get_weights(), topology="rectangular")
    assert som.quantization_error(data) == pytest.approx(peer.quantization_error(data))
    assert som.topographic_error(data) == pytest.approx(peer.topographic_error(data))
    assert 0 < som.topographic_error(data) < 1


@given(st.integers(1, 7), st.integers(2, 7), st.sampled_from(["hexagonal", "rectangular"]), st.booleans())
def test_one_adjacency_serves_the_edges_the_u_matrix_and_the_error(rows, cols, topology, toroidal):
    rows += rows % 2 * (toroidal and topology == "hexagonal")
    rng = np.random.default_rng(rows * cols)
    weights, data = rng.normal(size=(rows * cols, 3)), rng.normal(size=(40, 3))
    apart = reference.grid_distances(rows, cols, topology, toroidal)
    near = reference.adjacency(apart, topology)
    assert Grid(rows, cols, topology, toroidal).edges.tolist() == np.argwhere(np.triu(near)).tolist()
    som = map_with(weights.reshape(rows, cols, 3), topology=topology, toroidal=toroidal)
    np.testing.assert_allclose(som.u_matrix().ravel(), reference.u_matrix(weights, apart, topology))
    pairs = [tuple(reference.row_distances(row, weights).argsort()[:2]) for row in data]
    assert som.topographic_error(data) == pytest.approx(np.mean([not near[pair] for pair in pairs]))


@given(
    st.integers(1, 200), st.integers(1, 70), st.integers(1, 9), st.sampled_from([0, 0.3]), st.integers(0, 99)
)
def test_the_nearest_nodes_are_exact(count, nodes, features, gaps, seed):
    rng = np.random.default_rng(seed)
    rows, weights = rng.normal(size=(count, features)), rng.normal(size=(nodes, features))
    rows[rng.random(rows.shape) < gaps] = np.nan
    for row, found in zip(rows, nearest_nodes(rows, weights, 3), strict=True):
        if np.isnan(row).all():
            assert (found == -1).all()
        else:
            apart = reference.row_distances(row, weights)
            np.testing.assert_allclose(apart[found], np.sort(apart)[:3], atol=1e-5)


@pytest.mark.parametrize("gaps", [0, 0.4])
@pytest.mark.parametrize("features", [1, 3, 20])
def test_skipping_far_groups_of_nodes_changes_no_best_node(gaps, features):
    rng = np.random.default_rng(features)
    rows = (
        rng.normal(size=(9, features))[rng.integers(9, size=40_000)] * 4 + rng.normal(size=(40_000, features))
    ).round()
    weights = rows[:300].copy()  # with twins and ties
    rows[rng.random(rows.shape) < gaps] = np.nan
    rows[:5] *= 1e25
    assert (nearest_nodes(rows, weights)[:, 0] == nearest_nodes(rows, weights, 2)[:, 0]).all()
    some = rows[-300:][~np.isnan(rows[-300:]).all(axis=1)]
    found = nearest_nodes(np.vstack([rows, some]), weights)[len(rows) :, 0]
    assert found.tolist() == [reference.row_distances(row, weights).argmin() for row in some]


def test_tight_groups_far_apart_keep_their_best_nodes():
    rng = np.random.default_rng(0)
    weights = rng.normal(size=(40, 4)) + np.repeat([-1e4, 1e4], 20)[:, None]
    assert nearest_nodes(weights + 0.01, weights)[:, 0].tolist() == list(range(40))


def test_distances_over_the_present_features_are_rescaled_to_all():
    som = map_with(lattice(2, 2))
    np.testing.assert_allclose(som.transform([[3, np.nan]]), np.array([[3, 3, 2, 2]]) * 2**0.5)
    assert np.isnan(som.transform([[np.nan, np.nan]])).all()
    assert som.predict([[np.nan, np.nan], [1, np.nan]]).tolist() == [-1, 2]
