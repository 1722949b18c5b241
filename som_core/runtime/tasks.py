"""The bodies of the jobs."""

import re
import time
from collections.abc import Callable
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from som_core.pipeline import train
from som_core.recipe import Recipe
from som_core.runtime import store
from som_core.runtime.catalogue import runs, tables
from som_core.runtime.jobs import Job
from som_core.runtime.records import outlier_check, segment_check
from som_core.runtime.shelves import path_of
from som_core.runtime.workspace import Workspace
from som_core.scoring import applied
from som_core.stability import outlier_scores, segment_stability
from som_core.tables.options import ReadOptions
from som_core.tables.read import read_table
from som_core.tuning import Trial, tune

_TRIALS = TypeAdapter(list[Trial])


def read(job: Job, name: str, upload: str, recipe: dict[str, Any]) -> None:
    choices = Recipe(**recipe)
    table = read_table(path_of("uploads", upload), choices.reading, job.report)
    kept = {column: choice for column, choice in choices.columns.items() if column in table.frame}
    store.put_table(job.workspace, job.id, table)
    draft = choices.replace(columns=kept).model_dump(mode="json")
    _record(job, tables.insert().values(name=name, upload=upload, recipe=draft))


def train_map(job: Job, table: str, recipe: dict[str, Any], note: str = "") -> None:
    started = time.perf_counter()
    store.put_run(job.workspace, job.id, train(store.get_table(table), Recipe(**recipe), job.report))
    earlier = [run.name for run in Workspace(job.workspace).runs(table)]
    numbers = [int(found[1]) for name in earlier if (found := re.match(r"Run ([0-9]+)", name))]
    name = f"Run {max([len(earlier), *numbers]) + 1}" + f" ({note})" * bool(note)
    _record(job, runs.insert().values(name=name, table_id=table, seconds=time.perf_counter() - started))


def tune_map(job: Job, table: str, recipe: dict[str, Any], seconds: float) -> None:
    trials = tune(store.get_table(table), Recipe(**recipe), seconds, job.report)
    job.finish(outcome=_TRIALS.dump_python(trials, mode="json"))


def trials_of(tuning: Any) -> list[Trial]:
    return _TRIALS.validate_python(tuning.outcome)


def check_outliers(job: Job, run: str) -> None:
    result = Workspace(job.workspace).run(run).result
    store.put_check(job.workspace, outlier_check(run), outlier_scores(result, job.report))
    job.finish()


def check_segments(job: Job, run: str) -> None:
    result = Workspace(job.workspace).run(run).result
    store.put_check(
        job.workspace, segment_check(run, result.model.segments), segment_stability(result, job.report)
    )
    job.finish()


def score(job: Job, source: str, name: str, upload: str, reading: dict[str, Any]) -> None:
    started, options = time.perf_counter(), ReadOptions(**reading)
    table = read_table(path_of("uploads", upload), options, lambda share: job.report(0.6 * share))
    result = applied(Workspace(job.workspace).model(source), table)
    store.put_table(job.workspace, job.id, table)
    store.put_run(job.workspace, job.id, result)
    draft = result.model.recipe.replace(reading=options, features=None).model_dump(mode="json")
    _record(
        job,
        tables.insert().values(name=name, upload=upload, recipe=draft),
        runs.insert().values(name="Scored rows", table_id=job.id, seconds=time.perf_counter() - started),
    )


def _record(job: Job, *inserts: sa.Insert) -> None:
    job.finish(*(each.values(id=job.id, workspace=job.workspace, created=time.time()) for each in inserts))


BODIES: dict[str, Callable[..., None]] = {
    "read": read,
    "train": train_map,
    "tune": tune_map,
    "score": score,
    "outliers": check_outliers,
    "segments": check_segments,
}
