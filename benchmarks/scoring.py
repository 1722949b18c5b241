"""Speed and peak memory of `som-explorer score`, by the size of the file: python -m benchmarks.scoring"""

import sys
import tempfile
from pathlib import Path

import som_core
from benchmarks.data import write_table
from benchmarks.measure import in_new_process, peak_megabytes, timed
from som_core import cli


def _score(folder: Path) -> tuple[float, float]:
    sys.argv[1:] = [
        "score",
        str(folder / "m.som"),
        str(folder / "new.csv"),
        "--rows",
        str(folder / "out.csv"),
    ]
    return timed(cli.main, 1)[0], peak_megabytes()


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        som_core.analyze(write_table(folder / "old.csv", 100_000, 20)).model.save(folder / "m.som")
        for rows in (1_000_000, 10_000_000):
            write_table(folder / "new.csv", rows, 20)
            seconds, peak = in_new_process(_score, folder)
            print(f"{rows:10,} x 20: {seconds:5.1f} s, {rows / seconds:7,.0f} rows a second, {peak:.0f} MB")


if __name__ == "__main__":
    main()
