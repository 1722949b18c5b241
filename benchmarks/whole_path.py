"""From a CSV file to scored rows, against a bare `pandas.read_csv`: python -m benchmarks.whole_path"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.data import curved_clusters, write_table
from benchmarks.measure import in_new_process, peak_megabytes, timed


def _read(path: Path) -> tuple[float, float]:
    pd.read_csv(path)
    return peak_megabytes(), timed(lambda: len(pd.read_csv(path)))[0]


def _analyze(path: Path, options: dict[str, Any]) -> tuple[float, float]:
    """The process's peak memory, libraries included, and the time once kernels are loaded."""
    from som_core import analyze

    _ = analyze(path, **options).rows.shape
    return peak_megabytes(), timed(lambda: analyze(path, **options).rows.shape, 2)[0]


def _export(path: Path) -> float:
    from som_core import analyze
    from som_core.tables.export import write_rows

    return timed(partial(write_rows, analyze(path).rows, path.with_name("scored.csv")))[0]


def against_read_csv(path: Path) -> None:
    (base_peak, base), (peak, seconds) = in_new_process(_read, path), in_new_process(_analyze, path, {})
    export = in_new_process(_export, path)
    print(f"1,000,000 x 20: pandas.read_csv {base:.2f} s, {base_peak:.0f} MB")
    print(f"  analyze {seconds:.2f} s ({seconds / base:.1f}x), {peak:.0f} MB ({peak / base_peak:.2f}x)")
    print(f"  export as CSV {export:.2f} s ({export / base:.1f}x)")


def harder_cases(path: Path) -> None:
    from som_core import SOM

    data = curved_clusters(1_000_000, 20)
    gappy = np.where(np.random.default_rng(0).random(data.shape) < 0.1, np.nan, data)
    gappy_path = write_table(path.with_name("gaps.csv"), 1_000_000, 20, gaps=0.1)
    plain: dict[str, Any] = {"grid": (30, 30), "topology": "rectangular"}
    cases = {
        "plain": (data, path, plain),
        "hexagonal": (data, path, plain | {"topology": "hexagonal"}),
        "toroidal": (data, path, plain | {"toroidal": True}),
        "10% gaps": (gappy, gappy_path, plain),
    }
    times = {
        name: np.array([timed(partial(SOM(**options).fit, rows))[0], _analyze(file, options)[1]])
        for name, (rows, file, options) in cases.items()
    }
    for name, (fit, whole) in times.items():
        ratios = times[name] / times["plain"]
        print(f"  {name:10} fit {fit:.2f} s ({ratios[0]:.2f}x), analyze {whole:.2f} s ({ratios[1]:.2f}x)")


def growth(folder: Path) -> None:
    sizes = [(rows, 20, None) for rows in (10_000, 50_000, 100_000, 500_000, 1_000_000, 5_000_000)]
    shapes = [(20_000, columns, None) for columns in (2, 10, 100, 1_000)]
    grids = [(100_000, 20, (side, side)) for side in (5, 10, 30, 100)]
    found: dict[tuple, np.ndarray] = {}
    print("analyze by size, and against a tenth of the rows")
    for rows, columns, grid in [*sizes, *shapes, *grids]:
        path = write_table(folder / "size.csv", rows, columns)
        peak, seconds = found[rows, columns, grid] = np.array(in_new_process(_analyze, path, {"grid": grid}))
        tenth = found.get((rows // 10, columns, grid))
        more = "" if tenth is None else f"   time {seconds / tenth[1]:.1f}x, memory {peak / tenth[0]:.1f}x"
        print(
            f"  {rows:9,} x {columns:<5,} grid {grid or 'automatic'!s:11}{seconds:6.2f} s{peak:6.0f} MB{more}",
            flush=True,
        )


def start_up(folder: Path) -> None:
    command, path = Path(sys.executable).with_name("som-explorer"), write_table(folder / "small.csv", 690, 15)
    runs: dict[str, list] = {
        "--help": ["--help"],
        "train, 690 rows": ["train", path, "--rows", folder / "out.csv"],
    }
    for name, arguments in runs.items():
        seconds, _ = timed(partial(subprocess.run, [command, *arguments], check=True, capture_output=True), 5)
        print(f"som-explorer {name}: {seconds:.2f} s")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        path = write_table(Path(name, "table.csv"), 1_000_000, 20)
        start_up(path.parent)
        against_read_csv(path)
        harder_cases(path)
        growth(path.parent)


if __name__ == "__main__":
    main()
