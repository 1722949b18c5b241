import numpy as np
import pytest
from scipy.spatial.distance import pdist

from som_core import Recipe, samples
from som_core.pipeline import train
from som_core.tables.read import read_table
from som_core.views.replay import online_step
from tests.reference import som as reference


@pytest.mark.parametrize("algorithm", ["online", "batch"])
def test_the_last_frame_is_the_trained_map(algorithm):
    table = read_table(samples.iris().iloc[:, :2])
    result = train(table, Recipe(map={"init": "random", "algorithm": algorithm}), lambda *_: None)
    replay, model = result.replay, result.model
    assert (replay.done[0], replay.done[-1], 12 < len(replay.done) <= 60) == (0, 1, True)
    np.testing.assert_allclose(replay.u_matrices[-1], model.grid.u_matrix(model.weights), rtol=1e-5)
    np.testing.assert_allclose(
        pdist(replay.nets[-1]), pdist(model.weights), atol=1e-5
    )  # two columns only turn
    assert replay.u_matrices[-1].mean() < replay.u_matrices[0].mean() / 3


@pytest.mark.parametrize("topology", ["hexagonal", "rectangular"])
def test_a_step_is_the_textbook_update(topology):
    points = np.random.default_rng(0).normal(size=(50, 2)).astype(np.float32)
    step = online_step(points, topology, 7)
    pulls = reference.pull("gaussian", reference.grid_distances(4, 5, topology, False)[step.best], 1)
    np.testing.assert_allclose(
        step.after, step.before + 0.5 * pulls[:, None] * (step.row - step.before), atol=1e-5
    )
    np.testing.assert_allclose(step.pulls, pulls, atol=1e-4)
    assert (step.before == online_step(points, topology, 6).after).all()
