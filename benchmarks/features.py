"""Time every feature of the command and the API on tables of several kinds: python -m benchmarks.features"""

import contextlib
import io
import tempfile
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import click
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.data import TABLES
from benchmarks.measure import timed
from som_core import analyze, load, stability
from som_core.cli import commands
from som_core.tables.export import write_rows
from som_core.tuning import tune

SMALL, LARGE = 2_000, 100_000
TUNING_SECONDS = 2
Work = Callable[[], object]


def _command(*arguments: object) -> Work:
    def run() -> None:
        with contextlib.redirect_stdout(io.StringIO()):
            commands([str(argument) for argument in arguments], standalone_mode=False)

    return run


def _stopped_at(share: float, check: Callable[[stability.Report], object]) -> Work:
    """A check repeats one piece of work, and run to their ends the checks would take longer than all the rest."""

    def report(done: float) -> None:
        if done >= share:
            raise InterruptedError

    def run() -> None:
        with contextlib.suppress(InterruptedError):
            check(report)

    return run


def _features(path: Path) -> Iterator[tuple[str, Work]]:
    """`replace(run)` is a copy that has remembered nothing, so that each feature pays for all that it needs."""
    out, model = path.with_name("out"), path.with_suffix(".som")
    run = analyze(path)
    yield "`pandas.read_csv`", lambda: pd.read_csv(path)
    yield "`inspect`", _command("inspect", path)
    yield "`analyze`", lambda: analyze(path)
    yield "`result.rows`", lambda: run.rows
    yield "Rows as CSV", lambda: write_rows(run.rows, out.with_suffix(".csv"))
    yield "Rows as Parquet", lambda: write_rows(run.rows, out.with_suffix(".parquet"))
    yield "Weights as CSV", lambda: write_rows(run.model.weights_table(), out.with_suffix(".csv"))
    yield "`model.save`", lambda: run.model.save(model)
    yield "`load`", lambda: load(model)
    yield "`model.score`", lambda: run.model.score(path)
    yield "`train --rows`", _command("train", path, "--rows", out.with_suffix(".csv"))
    yield "`score --rows`", _command("score", model, path, "--rows", out.with_suffix(".csv"))
    yield "Health check", lambda: replace(run).findings
    yield "Report", lambda: replace(run).save_report(out.with_suffix(".html"))
    for name in ("map", "names", "planes", "segments", "outliers"):
        yield f"`figures.{name}`", lambda name=name: getattr(replace(run).figures, name)()  # type: ignore[misc]
    yield f"Tuning, given {TUNING_SECONDS} s", lambda: tune(run.table, run.model.recipe, TUNING_SECONDS)
    yield "Segment stability, 3 of 10 refits", _stopped_at(3 / 10, partial(stability.segment_stability, run))
    yield "Outlier stability, 3 of 9 refits", _stopped_at(3 / 9, partial(stability.outlier_scores, run))


def _seconds(table: pd.DataFrame) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        pyarrow.csv.write_csv(pa.Table.from_pandas(table, preserve_index=False), path)
        return {feature: timed(work, 1)[0] for feature, work in _features(path)}


@click.command()
@click.argument("kinds", nargs=-1, type=click.Choice(list(TABLES)))
@click.option("--rows", default=LARGE, help="Of the large tables.")
def main(kinds: tuple[str, ...], rows: int) -> None:
    warnings.simplefilter("ignore", UserWarning)
    kinds = kinds or tuple(TABLES)
    _seconds(TABLES["gappy"](200))  # loads the libraries and the kernels
    cells = defaultdict(list)
    for kind in kinds:
        small, large = _seconds(TABLES[kind](SMALL)), _seconds(TABLES[kind](rows))
        for feature in small:
            cells[feature].append(f"{small[feature]:.2f} / {large[feature]:.2f}")
    print(f"Seconds on {SMALL:,} / {rows:,} rows, in a warm process. The wide table has a tenth as many.\n")
    for first, rest in {"Feature": kinds, "---": ["---:"] * len(kinds), **cells}.items():
        print(f"| {first} | {' | '.join(rest)} |")


if __name__ == "__main__":
    main()
