import numpy as np
import pandas as pd
import pytest
from scipy.sparse.csgraph import floyd_warshall
from scipy.spatial.distance import cdist, pdist, squareform
from scipy.stats import spearmanr

from som_core import analyze, samples
from som_core.views.matrix import faithfulness_of
from som_core.views.run import RunView
from tests.reference import som as reference


def test_the_figures_match_a_plain_computation():
    points = np.random.default_rng(0).random((15, 2))
    names = [f"item {letter}" for letter in "abcdefghijklmno"]
    result = analyze(pd.DataFrame(cdist(points, points), columns=names), grid=(5, 6))
    nodes, weights = result.placement.nodes, result.model.weights
    apart = reference.grid_distances(5, 6, "hexagonal", False)
    paths = floyd_warshall(cdist(weights, weights) * reference.adjacency(apart, "hexagonal"))
    expected = [
        spearmanr(pdist(points), squareform(d[np.ix_(nodes, nodes)].round(9))).statistic
        for d in (apart, paths)
    ]
    found = faithfulness_of(RunView(result))
    assert [found.across_grid, found.along_map, found.classical_mds] == pytest.approx([*expected, 1])
    assert len(found.worst) == 5


def test_a_zero_diagonal_in_a_similarity_matrix_counts_as_the_highest_similarity():
    hollow = samples.materials()
    hollow.iloc[:, 1:] *= 1 - np.eye(21)
    full = hollow.copy()
    full.iloc[:, 1:] += np.eye(21) * hollow.iloc[:, 1:].max().max()
    first, second = analyze(full), analyze(hollow)
    assert second.model.roles.matrix == "similarity"
    assert first.placement.nodes.tolist() == second.placement.nodes.tolist()
    assert second.rows.Wax[18] == 0
    assert len({coding.scale for coding in second.model.encoder.codings}) == 1


def test_flipping_the_meaning_turns_the_correlation_round():
    flipped = faithfulness_of(RunView(analyze(samples.materials(), recipe={"matrix": "distance"})))
    assert flipped.across_grid < 0 < faithfulness_of(RunView(analyze(samples.materials()))).across_grid


@pytest.mark.parametrize(("name", "across"), [("ekman_colours", 0.90), ("eurodist", 0.75)])
def test_the_public_matrices_are_shown_faithfully(shared_data, name, across):
    found = faithfulness_of(RunView(analyze(shared_data / "clusters" / f"matrix_{name}.csv")))
    assert found.across_grid >= across
    assert found.along_map >= 0.90


def test_ekmans_colours_circle_the_centre_in_wavelength_order(shared_data):
    result = analyze(shared_data / "clusters" / "matrix_ekman_colours.csv")
    positions = result.model.grid.positions
    x, y = (positions[result.placement.nodes] - positions.mean(axis=0)).T
    points = x + 1j * y
    turns = np.angle(np.roll(points, -1) / points) / (2 * np.pi)
    assert abs(turns.sum()) == pytest.approx(1)
    assert (turns * turns.sum() >= -1e-9).all()
