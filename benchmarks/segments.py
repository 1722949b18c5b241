"""How well the segments match known groups, beside k-means and HDBSCAN: `python -m benchmarks.segments`."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.preprocessing import scale

from benchmarks.shapes import SHAPES, Labelled
from som_core import analyze

DATA = Path(__file__).parents[2] / "shared" / "data" / "clusters"
SEEDS = (0, 1, 2)
_K_MEANS_COUNTS = range(2, 21)
_RIVALS_UNTOLD = ["silhouette", "HDBSCAN"]


def public_sets() -> dict[str, Labelled]:
    frames = {path.stem: pd.read_csv(path) for path in [*sorted(DATA.glob("fcps_*.csv")), DATA / "iris.csv"]}
    frames |= {name: pd.read_csv(DATA / f"{name}.csv", header=None) for name in ("wine", "digits")}
    frames["penguins"] = pd.read_csv(DATA / "penguins.csv").iloc[:, [2, 3, 4, 5, 0]].dropna()
    return {name: (f.iloc[:, :-1].to_numpy(float), f.iloc[:, -1].to_numpy()) for name, f in frames.items()}


def rival_scores(rows: np.ndarray, truth: np.ndarray, seed: int) -> dict[str, float]:
    rows = scale(rows)
    count = len(set(truth))
    tried = {k: KMeans(k, n_init=10, random_state=seed).fit_predict(rows) for k in {*_K_MEANS_COUNTS, count}}
    chosen = max(_K_MEANS_COUNTS, key=lambda k: silhouette_score(rows, tried[k]))
    return {
        "k-means": adjusted_rand_score(truth, tried[count]),
        "silhouette": adjusted_rand_score(truth, tried[chosen]),
        "HDBSCAN": adjusted_rand_score(truth, HDBSCAN(copy=True).fit_predict(rows)),
    }


def own_scores(rows: np.ndarray, truth: np.ndarray, seed: int) -> dict[str, float]:
    frame = pd.DataFrame(rows).add_prefix("x")
    count = len(set(truth))
    told = analyze(frame, label=False, random_state=seed, segments=count)
    untold = analyze(frame, label=False, random_state=seed)
    return {
        "groups": count,
        "found": untold.model.segmenter.suggested,
        "given": adjusted_rand_score(truth, told.rows["som_segment"]),
        "not given": adjusted_rand_score(truth, untold.rows["som_segment"]),
    }


def measure(runs: list[tuple[str, int, Labelled]]) -> pd.DataFrame:
    """One row for each set: its adjusted Rand indices, as means over the seeds."""
    scores = [
        {"set": name} | own_scores(*data, seed) | rival_scores(*data, seed) for name, seed, data in runs
    ]
    means = pd.DataFrame(scores).groupby("set", sort=False).mean()
    return means[["groups", "given", "k-means", "found", "not given", *_RIVALS_UNTOLD]]


def report(title: str, scores: pd.DataFrame) -> None:
    mean, lead = scores.mean(), scores["given"] - scores["k-means"]
    rival = mean[_RIVALS_UNTOLD].idxmax()
    print(f"\n{title}")
    worst = scores.loc[lead.idxmin()]
    comparisons: list[tuple[str, float, float, float]] = [
        ("Number given, against k-means", mean["given"], mean["k-means"], 0.15),
        (f"Its worst set, {lead.idxmin()}", worst["given"], worst["k-means"], -0.10),
        (f"Number not given, against {rival}", mean["not given"], mean[rival], 0.10),
    ]
    for what, ours, theirs, target in comparisons:
        verdict = "met" if ours - theirs >= target else "MISSED"
        print(f"  {what}: {ours:.3f} - {theirs:.3f} = {ours - theirs:+.3f} (target {target:+.2f}, {verdict})")
    best_each = scores[_RIVALS_UNTOLD].max(axis=1).mean()
    print(
        f"  With the truth choosing the better of those two rivals for each set, they reach {best_each:.3f}"
    )


def main() -> None:
    parts = {}
    if DATA.is_dir():
        parts["Public files"] = measure([(n, s, data) for n, data in public_sets().items() for s in SEEDS])
    else:
        print("Skipping the public files: they are not in ../shared/data/clusters.")
    parts["Generated shapes"] = measure(
        [(make.__name__, seed, make(np.random.default_rng(seed))) for make in SHAPES for seed in SEEDS]
    )
    every = pd.concat(parts.values())
    print(every.round(2).to_string())
    for title, scores in (parts | {"All sets": every}).items():
        report(title, scores)


if __name__ == "__main__":
    main()
