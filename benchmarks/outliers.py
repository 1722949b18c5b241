"""Accuracy, stability, fairness and speed of the outlier score: python -m benchmarks.outliers"""

import time
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.ensemble import IsolationForest
from sklearn.metrics import average_precision_score, roc_auc_score

from som_core import analyze
from som_core.analysis.outliers.score import fit_outliers
from som_core.analysis.trained import TrainedMap
from som_core.recipe import PRESETS
from som_core.threads import thread_count
from tests.planted import KINDS, customers, first_reasons, flagged, plant, with_gaps

DATA = Path(__file__).parents[2] / "shared" / "data"
SEEDS = range(3)

Problem = tuple[str, pd.DataFrame, np.ndarray]  # a name, a table, and which rows are outliers


def public_sets() -> Iterator[Problem]:
    for path in sorted((DATA / "outliers").glob("*.csv")):
        table = pd.read_csv(path)
        yield path.stem, table.drop(columns="label"), table["label"].to_numpy()


def thinned_classes() -> Iterator[Problem]:
    """Each class of scikit-learn's bundled sets in turn, thinned to a twentieth of the other rows."""
    rng = np.random.default_rng(0)
    for name in ("iris", "wine", "breast_cancer", "digits"):
        table, classes = getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=True)
        for odd in np.unique(classes):
            others = np.flatnonzero(classes != odd)
            few = rng.choice(np.flatnonzero(classes == odd), len(others) // 20, replace=False)
            rows = rng.permutation([*others, *few])
            yield name, table.iloc[rows].reset_index(drop=True), classes.to_numpy()[rows] == odd


def accuracy(problems: Iterable[Problem]) -> pd.DataFrame:
    lines = []
    for name, table, truth in problems:
        for seed in SEEDS:
            ours = analyze(table, label=False, random_state=seed).placement.scores
            forest = -IsolationForest(random_state=seed).fit(table).score_samples(table)
            measures = (roc_auc_score, average_precision_score)
            lines.append([name, *(100 * measure(truth, s) for measure in measures for s in (ours, forest))])
    columns = ["set", "AUROC", "forest's AUROC", "average precision", "forest's average precision"]
    means = pd.DataFrame(lines, columns=columns).groupby("set").mean()
    means.loc["mean"] = means.mean()
    return means.round(1)


def stability(**options: Any) -> float:
    """The mean Jaccard index of the credit file's top 5% over 10 seeds."""
    path = DATA / "credit" / "Credit_Card_Applications.csv"
    tops = [flagged(analyze(path, random_state=seed, **options)) for seed in range(10)]
    return float(np.mean([(a & b).sum() / (a | b).sum() for a, b in combinations(tops, 2)]))


def planted() -> pd.DataFrame:
    lines = []
    for kind in KINDS:
        for seed in SEEDS:
            case = plant(kind, 100 + seed)
            result = analyze(case.table, label=False, random_state=seed)
            reasons = zip(first_reasons(result, case.rows), case.causes, strict=True)
            lines.append([kind, flagged(result)[case.rows].mean(), np.mean([a in b for a, b in reasons])])
    table = pd.DataFrame(lines, columns=["planted", "% in the top 5%", "% with the right first reason"])
    return (100 * table.groupby("planted", sort=False).mean()).round(1)


def fairness() -> pd.Series:
    """The percentage of ordinary groups that is in the top 5%; 5 is even."""
    lines = []
    for seed in SEEDS:
        table, some = customers(100 + seed, 8_000), np.arange(2_000)
        top = flagged(analyze(table, label=False, random_state=seed))
        line = {
            "a level of 3%": top[table.language == "Welsh"].mean(),
            "a level of 12%": top[table.language == "Spanish"].mean(),
            "a 0/1 column with 2% ones": top[table.staff == 1].mean(),
        }
        for share in (0.1, 0.3, 0.6, 0.85):
            result = analyze(with_gaps(table, some, share, seed), label=False, random_state=seed)
            line[f"rows with {share:.0%} gaps"] = flagged(result)[some].mean()
        lines.append(line)
    return (100 * pd.DataFrame(lines).mean()).round(1)


def seconds() -> float:
    """To fit, score 1,000,000 rows of 20 numbers, and explain 5% of them."""
    values = np.random.default_rng(0).standard_normal((1_000_000, 20), np.float32)
    result = analyze(pd.DataFrame(values).add_prefix("x"), label=False)
    model, best = result.model, result.placement.nodes
    rows = model.encoder.encode(result.table)
    start = time.perf_counter()
    outliers = fit_outliers(TrainedMap(model.encoder, model.grid, model.weights, rows, best))
    scores = outliers.score(rows, best, model.encoder)
    outliers.explain(rows[scores >= model.unusual_from], model.encoder)
    return time.perf_counter() - start


def main() -> None:
    if DATA.is_dir():
        print("Public sets", accuracy(public_sets()).to_string(), sep="\n", end="\n\n")
        print("Jaccard index of the credit file's top 5% over 10 seeds")
        print(f"random start     {stability(init='random'):.2f}")
        print(f"default start    {stability():.2f}")
        print(f"tutorial preset  {stability(recipe=PRESETS['Credit fraud tutorial']):.2f}\n")
    else:
        print("Public sets and the credit file are skipped: they are not in ../shared/data.\n")
    print("Thinned classes", accuracy(thinned_classes()).to_string(), sep="\n", end="\n\n")
    print(planted().to_string(), end="\n\n")
    print("% of an ordinary group in the top 5%", fairness().to_string(), sep="\n", end="\n\n")
    print(f"1,000,000 x 20 on {thread_count()} thread(s): {seconds():.2f} s")


if __name__ == "__main__":
    main()
