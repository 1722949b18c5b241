import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import cut_tree, ward
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from benchmarks import shapes
from som_core import SOM, analyze, load
from som_core.analysis.segments.centres import k_means, merged_groups, ward_merges
from som_core.analysis.segments.graph import CellGraph
from som_core.analysis.segments.segmenter import fit_segmenter
from som_core.analysis.segments.structure import TOLL, divisions
from som_core.analysis.trained import TrainedMap
from som_core.errors import SettingError
from som_core.tables.encoding import Encoder

METHODS = ("structure", "ward", "k-means")


def rng(seed=0):
    return np.random.default_rng(seed)


def trained_on(rows, **options):
    rows = np.asarray(rows, np.float32)
    som = SOM(**options).fit(rows)
    grid = som.plan_.grid
    return TrainedMap(Encoder(()), grid, som.weights_.reshape(grid.size, -1), rows, som.labels_)


def suggested_segments(rows, **options):
    trained = trained_on(rows, **options)
    segmenter = fit_segmenter(trained)
    return segmenter, segmenter.cut(segmenter.suggested)[trained.best]


def blobs(sizes, features=6):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    return 10 * np.eye(len(sizes), features)[truth] + rng().normal(size=(len(truth), features)), truth


@pytest.mark.parametrize("seed", range(5))
def test_weighted_ward_equals_scipy_on_repeated_points(seed):
    points, hits = rng(seed).normal(size=(40, 3)), rng(seed).integers(1, 9, 40)
    tree, merges = ward(np.repeat(points, hits, axis=0)), ward_merges(points, hits)
    for count in (2, 5, 17, 39):
        ours = np.repeat(merged_groups(merges, 40, count), hits)
        assert adjusted_rand_score(cut_tree(tree, count)[:, 0], ours) == 1


def test_weighted_k_means_equals_scikit_learn_from_the_same_start():
    points, hits, start = rng().normal(size=(80, 3)), rng().integers(1, 50, 80), np.arange(80) % 4
    centres = [np.average(points[start == s], axis=0, weights=hits[start == s]) for s in range(4)]
    expected = KMeans(4, init=np.array(centres), n_init=1, tol=0).fit_predict(points, sample_weight=hits)
    assert k_means(points, hits, start).tolist() == expected.tolist()


def test_a_chain_of_four_cells_worked_by_hand():
    links = np.array([[40, 10, 0, 0], [10, 40, 1, 0], [0, 1, 40, 10], [0, 0, 10, 40]], float)
    graph = CellGraph(links, np.zeros((4, 4)), links.sum(axis=1), np.empty(0), np.zeros((4, 2, 2)))
    _, two = divisions(graph, 2)
    assert adjusted_rand_score(two.segments, [0, 0, 1, 1]) == 1
    assert two.clarity == pytest.approx(1 - ((1 + TOLL) * 2 / 101) / ((10 + TOLL) * 2 / 50))


@pytest.mark.parametrize("make", [shapes.rings, shapes.chainlink, shapes.many_blobs])
def test_finds_shapes_and_their_number(make):
    rows, truth = make(rng(7))
    segmenter, segments = suggested_segments(rows)
    assert (segmenter.suggested, segmenter.soft) == (truth.max() + 1, False)
    assert adjusted_rand_score(truth, segments) > 0.95


@pytest.mark.parametrize(
    "options", [{}, {"toroidal": True}, {"grid": (3, 3)}, {"grid": (30, 30), "epochs": 3}]
)
def test_finds_groups_in_sorted_rows_with_gaps_on_any_grid(options):
    rows, truth = blobs([4000, 2000, 1000, 500])
    rows[:, 4:][rng().random((len(rows), 2)) < 0.3] = np.nan
    rows[::100] = np.nan
    placed = ~np.isnan(rows).all(axis=1)
    _, segments = suggested_segments(rows, **options)
    assert (segments == truth)[placed].mean() > 0.99


NO_GROUPS = {
    "uniform": (rng().random((1500, 2)), {}),
    "normal": (rng().normal(size=(1000, 10)), {}),
    "skewed": (rng().lognormal(0, 1, (1500, 5)), {}),
    "ratings": (rng().integers(1, 6, (2000, 3)), {}),
    "far strays": (np.vstack([rng().normal(size=(1000, 4)), rng().normal(30, 1, (6, 4))]), {}),
    "few nodes": (rng().random((3000, 2)), {"grid": (3, 3)}),
}


@pytest.mark.parametrize(("rows", "options"), NO_GROUPS.values(), ids=NO_GROUPS)
def test_no_real_groups_give_a_soft_and_balanced_division(rows, options):
    segmenter, segments = suggested_segments(rows, **options)
    shares = np.bincount(segments) / len(rows)
    assert segmenter.soft
    assert 3 <= len(shares) <= 6
    assert 0.04 < shares.min() <= shares.max() < 0.7


def test_keeps_a_large_group_whole_beside_small_ones():
    rows, truth = shapes.unequal_sizes(rng(7))
    trained = trained_on(rows)
    assert adjusted_rand_score(truth, fit_segmenter(trained).cut(3)[trained.best]) > 0.95


def test_a_small_real_group_is_not_suggested_but_is_found_on_request():
    rows, truth = blobs([1940, 60])
    trained = trained_on(rows)
    segmenter = fit_segmenter(trained)
    assert segmenter.suggested > 2
    assert segmenter.cut(2)[trained.best].tolist() == truth.tolist()


AWKWARD = {
    "one row": ([[1, 2]], {}),
    "two rows": ([[1, 2], [3, 1]], {}),
    "three rows": ([[1], [2], [9]], {}),
    "equal rows": (np.ones((30, 3)), {}),
    "three values": (np.tile(np.eye(3), (50, 1)), {}),
    "one node": (rng().random((50, 2)), {"grid": (1, 1)}),
    "two nodes": (rng().random((50, 2)), {"grid": (1, 2)}),
    "named items": (rng().random((14, 14)), {}),
    "a lattice of ties": (np.indices((12, 12)).reshape(2, -1).T, {"grid": (20, 20)}),
    "barely trained": (rng().random((400, 5)), {"iterations": 5, "init": "random"}),
    "a huge value": (np.vstack([rng().random((200, 2)), [1e15, 0]]), {}),
    "wide": (rng().random((60, 2000)), {"epochs": 2}),
    "more nodes than cells": (rng().random((2000, 3)), {"grid": (22, 22), "epochs": 3}),
}


@pytest.mark.parametrize(("rows", "options"), AWKWARD.values(), ids=AWKWARD)
def test_every_cut_has_its_count_in_order_of_size(rows, options):
    trained = trained_on(rows, **options)
    segmenter = fit_segmenter(trained)
    assert segmenter.most == len(set(trained.best))
    assert len(segmenter.counts) == len(segmenter.evidence)
    assert all(0 <= figure <= 1 for figure in segmenter.evidence)
    for method in METHODS:
        for count in {*range(1, min(segmenter.most, 100) + 1), segmenter.suggested}:
            of_node = segmenter.cut(count, method)
            sizes = np.bincount(of_node, trained.hits)
            assert (len(of_node), len(sizes)) == (trained.grid.size, count)
            assert sizes.min() > 0
            assert (np.diff(sizes) <= 0).all()
    for count in (0, segmenter.most + 1):
        with pytest.raises(SettingError, match=f"from 1 to {segmenter.most},"):
            segmenter.cut(count)


def test_an_empty_node_joins_the_most_similar_node_with_rows():
    trained = trained_on(blobs([30, 20, 10])[0], grid=(10, 10))
    of_node, held = fit_segmenter(trained).cut(3), trained.hits > 0
    apart = np.linalg.norm(trained.weights[~held, None] - trained.weights[held], axis=2)
    assert of_node[~held].tolist() == of_node[held][apart.argmin(axis=1)].tolist()
    assert len(set(of_node[~held])) == 3


def test_finds_groups_among_categories_alone():
    truth = np.arange(600) % 3
    answers = np.where(rng().random((600, 10)) < 0.8, truth[:, None], rng(1).integers(3, size=(600, 10)))
    frame = pd.DataFrame(np.array(["red", "green", "blue"])[answers]).add_prefix("q")
    assert adjusted_rand_score(truth, analyze(frame, label=False).rows["som_segment"]) > 0.9


def test_combinations_of_levels_are_not_suggested_one_by_one():
    frame = pd.DataFrame(rng().choice(["yes", "no"], (1500, 4))).add_prefix("q")
    frame["amount"] = rng().normal(size=1500)
    assert analyze(frame, label=False).model.segmenter.suggested <= 8


def test_a_saved_model_cuts_alike(tmp_path):
    model = analyze(pd.DataFrame(rng().random((300, 3))).add_prefix("x"), label=False).model
    model.save(tmp_path / "model.som")
    ours, loaded = model.segmenter, load(tmp_path / "model.som").segmenter
    assert (loaded.counts, loaded.evidence, loaded.soft) == (ours.counts, ours.evidence, ours.soft)
    for method in METHODS:
        for count in (4, 40):
            assert loaded.cut(count, method).tolist() == ours.cut(count, method).tolist()


def test_a_new_process_on_one_or_two_threads_cuts_alike():
    script = """
import numpy as np, pandas as pd, som_core
frame = pd.DataFrame(np.random.default_rng(0).random((8000, 12))).add_prefix("x")
segmenter = som_core.analyze(frame, label=False).model.segmenter
print(segmenter.evidence, [segmenter.cut(n, m).tolist() for n in (5, 30, 80) for m in ("structure", "k-means")])
"""
    names = ("SOM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")
    one, two = (
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | dict.fromkeys(names, threads)
        )
        for threads in "12"
    )
    assert one == two


@pytest.mark.parametrize(
    "name",
    [
        "wild/Telco-Customer-Churn.csv",
        "clusters/Mall_Customers.csv",
        "clusters/wholesale_customers.csv",
        "clusters/german_credit.csv",
        "credit/Credit_Card_Applications.csv",
    ],
)
def test_business_tables_get_a_few_sizeable_segments(shared_data, name):
    shares = analyze(shared_data / name).rows["som_segment"].value_counts(normalize=True)
    assert 2 <= len(shares) <= 6
    assert 0.04 < shares.min() <= shares.max() < 0.8
