"""The default map against MiniSom's defaults, and what tuning adds: python -m benchmarks.defaults"""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from minisom import MiniSom
from sklearn.preprocessing import scale

from som_core import SOM, Recipe
from som_core.maps.quality import quantization_error, topographic_error
from som_core.tables.read import read_table
from som_core.tuning import balanced, tune

DATA = Path(__file__).parents[2] / "shared" / "data"
SEEDS = range(3)


def standardised_files() -> Iterator[tuple[str, np.ndarray]]:
    for path in [
        *sorted((DATA / "clusters").glob("*.csv")),
        DATA / "credit" / "Credit_Card_Applications.csv",
    ]:
        table = read_table(path)
        names = [c.name for c in table.info.columns if (c.kind, c.role) == ("number", "feature")]
        if table.info.rows >= 100:
            yield path.stem, np.ascontiguousarray(scale(table.frame[names].dropna().astype(float)))


def against_minisom(rows: np.ndarray, seed: int) -> list[float]:
    ours = SOM(topology="rectangular", random_state=seed).fit(rows)
    grid = ours.plan_.grid
    peer = MiniSom(grid.rows, grid.cols, rows.shape[1], random_seed=seed)
    peer.train(rows, 500 * grid.size, random_order=True)
    weights = peer.get_weights().reshape(grid.size, -1)
    ratio = ours.quantization_error(rows) / quantization_error(rows, weights)
    return [ratio, ours.topographic_error(rows), topographic_error(rows, weights, grid)]


def tuning_gain(rows: np.ndarray, seed: int) -> list[float]:
    """On a quarter of the rows, which neither the tuning nor the maps have seen."""
    unseen, seen = np.split(np.random.default_rng(seed).permutation(rows), [len(rows) // 4])
    trials = tune(read_table(pd.DataFrame(seen)), Recipe(label=False, scaling="none"), 4)
    default, tuned = SOM().fit(seen), SOM(**dict(trials[balanced(trials)].options)).fit(seen)
    ratio = tuned.quantization_error(unseen) / default.quantization_error(unseen)
    return [ratio, tuned.topographic_error(unseen), default.topographic_error(unseen)]


def main() -> None:
    if not DATA.is_dir():
        print("Skipped: the public data files are not in ../shared/data.")
        return
    *files, (_, credit) = standardised_files()
    for measure, rival, seeds in ((against_minisom, "MiniSom", SEEDS), (tuning_gain, "default", [0])):
        found = {name: np.mean([measure(rows, seed) for seed in seeds], axis=0) for name, rows in files}
        table = pd.DataFrame(found, [f"QE / {rival}'s", "TE", f"{rival}'s TE"]).T
        table.loc["mean"] = mean = table.mean()
        print(table.round(3), f"\nMean TE is {mean.iloc[1] / mean.iloc[2]:.2f} of {rival}'s.\n")
    start = time.perf_counter()
    trials = tune(read_table(pd.DataFrame(credit)), Recipe(label=False), 4)
    print(f"Tuning {len(credit)} rows: {len(trials)} trials in {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main()
