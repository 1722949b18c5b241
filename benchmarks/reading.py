"""Time and peak memory of `read_table` against a bare `pandas.read_csv`: python -m benchmarks.reading"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from benchmarks.measure import in_new_process, peak_megabytes
from som_core.tables.read import read_table
from som_core.tables.storage import load_table, save_table

COLUMNS, WIDE_COLUMNS, REPEATS = 20, 2_000, 3
Maker = Callable[[np.random.Generator, int], pa.Array]


def _rounded(random: np.random.Generator, rows: int) -> pa.Array:
    return pa.array(random.normal(size=rows).round(4))


def _long(random: np.random.Generator, rows: int) -> pa.Array:
    return pa.array(random.normal(size=rows))


def _gappy(random: np.random.Generator, rows: int) -> pa.Array:
    return pa.array(random.normal(size=rows).round(4), mask=random.random(rows) < 0.1)


def _category(random: np.random.Generator, rows: int) -> pa.Array:
    return pa.array([f"level {name}" for name in "abcdefgh"]).take(random.integers(8, size=rows))


def _decimal_comma(random: np.random.Generator, rows: int) -> pa.Array:
    return pc.replace_substring(_rounded(random, rows).cast(pa.string()), ".", ",")


def _currency(random: np.random.Generator, rows: int) -> pa.Array:
    prices = pa.array([f"${price:,.2f}" for price in random.lognormal(7, 1, 200_000)])
    return prices.take(random.integers(len(prices), size=rows))


# Each case: its columns, and the separator, which pandas is told.
CASES: dict[str, tuple[list[Maker], str]] = {
    "clean": ([_rounded] * COLUMNS, ","),
    "long-decimals": ([_long] * COLUMNS, ","),
    "gaps": ([_gappy] * COLUMNS, ","),
    "wide": ([_rounded] * WIDE_COLUMNS, ","),
    "categories": ([_category] * 16 + [_rounded] * 4, ","),
    "decimal-comma": ([_decimal_comma] * COLUMNS, ";"),
    "currency": ([_currency] * 5 + [_rounded] * 15, ";"),
}


def _write(case: str, cells: int, path: Path) -> None:
    makers, separator = CASES[case]
    random = np.random.default_rng(0)
    table = pa.table({f"x{i}": make(random, cells // len(makers)) for i, make in enumerate(makers)})
    pyarrow.csv.write_csv(table, path, pyarrow.csv.WriteOptions(delimiter=separator, quoting_style="none"))


def _measure(reader: str, path: Path, separator: str) -> tuple[float, float]:
    """The best of a few times in seconds, and the process's peak memory in MB after the first."""
    times, peaks = [], []
    for _ in range(REPEATS):
        start = time.perf_counter()
        read_table(path) if reader == "ours" else pd.read_csv(path, sep=separator)
        times.append(time.perf_counter() - start)
        peaks.append(peak_megabytes())
    return min(times), peaks[0]


def _load_seconds(path: Path) -> float:
    folder = path.with_suffix("")
    save_table(read_table(path), folder)
    start = time.perf_counter()
    load_table(folder)
    return time.perf_counter() - start


@click.command()
@click.argument("cases", nargs=-1, type=click.Choice(list(CASES)))
@click.option("--rows", default=1_000_000, help="Rows of 20 columns; the wide case has as many cells.")
def main(cases: tuple[str, ...], rows: int) -> None:
    print(f"{'case':14}{'ours':>8}{'pandas':>8}{'ratio':>7}{'ours':>9}{'pandas':>9}{'ratio':>7}{'reload':>9}")
    for case in cases or CASES:
        with tempfile.TemporaryDirectory() as folder:
            path, separator = Path(folder, "table.csv"), CASES[case][1]
            _write(case, rows * COLUMNS, path)
            seconds, peak = in_new_process(_measure, "ours", path, separator)
            base_seconds, base_peak = in_new_process(_measure, "pandas", path, separator)
            print(
                f"{case:14}{seconds:6.2f} s{base_seconds:6.2f} s{seconds / base_seconds:7.2f}"
                f"{peak:6.0f} MB{base_peak:6.0f} MB{peak / base_peak:7.2f}{1000 * _load_seconds(path):6.0f} ms"
            )


if __name__ == "__main__":
    main()
