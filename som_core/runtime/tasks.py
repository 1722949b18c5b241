"""The bodies of the jobs."""

import time
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from som_core.pipeline import train
from som_core.recipe import Recipe
from som_core.runtime import store
from som_core.runtime.catalogue import fetch, runs, tables
from som_core.runtime.jobs import CancelledError, Job, perform
from som_core.runtime.records import outlier_check, segment_check
from som_core.runtime.workspace import Workspace
from som_core.scoring import applied
from som_core.stability import outlier_scores, segment_stability
from som_core.tables.options import ReadOptions
from som_core.tables.read import read_table
from som_core.tuning import Trial, tune

_TRIALS = TypeAdapter(list[Trial])


def read(job: Job, name: str, upload: str, recipe: dict[str, Any]) -> None:
    choices = Recipe(**recipe)
    table = read_table(store.path_of("uploads", upload), choices.reading, job.report)
    kept = {column: choice for column, choice in choices.columns.items() if column in table.frame}
    store.put_table(job.id, table)
    draft = choices.replace(columns=kept).model_dump(mode="json")
    _record(job, tables.insert().values(name=name, upload=upload, recipe=draft))


def train_map(job: Job, table: str, recipe: dict[str, Any], note: str = "") -> None:
    started = time.perf_counter()
    store.put_run(job.id, train(store.get_table(table), Recipe(**recipe), job.report))
    earlier = len(fetch(sa.select(runs.c.id).where(runs.c.table_id == table)))
    name = f"Run {earlier + 1}" + f" ({note})" * bool(note)
    _record(job, runs.insert().values(name=name, table_id=table, seconds=time.perf_counter() - started))


def tune_map(job: Job, table: str, recipe: dict[str, Any], seconds: float) -> None:
    trials = tune(store.get_table(table), Recipe(**recipe), seconds, job.report)
    job.finish(outcome=_TRIALS.dump_python(trials, mode="json"))


def trials_of(tuning: Any) -> list[Trial]:
    return _TRIALS.validate_python(tuning.outcome)


def check_outliers(job: Job, run: str) -> None:
    result = Workspace(job.workspace).run(run).result
    store.put_check(outlier_check(run), outlier_scores(result, job.report))
    job.finish()


def check_segments(job: Job, run: str) -> None:
    result = Workspace(job.workspace).run(run).result
    store.put_check(segment_check(run, result.model.segments), segment_stability(result, job.report))
    job.finish()


def score(job: Job, source: str, name: str, upload: str, reading: dict[str, Any]) -> None:
    started, options = time.perf_counter(), ReadOptions(**reading)
    table = read_table(store.path_of("uploads", upload), options, lambda share: job.report(0.6 * share))
    result = applied(Workspace(job.workspace).model(source), table)
    store.put_table(job.id, table)
    store.put_run(job.id, result)
    draft = result.model.recipe.replace(reading=options, features=None).model_dump(mode="json")
    _record(
        job,
        tables.insert().values(name=name, upload=upload, recipe=draft),
        runs.insert().values(name="Scored rows", table_id=job.id, seconds=time.perf_counter() - started),
    )


def _record(job: Job, *inserts: sa.Insert) -> None:
    try:
        job.finish(
            *(each.values(id=job.id, workspace=job.workspace, created=time.time()) for each in inserts)
        )
    except CancelledError:
        store.remove("tables", job.id)
        store.remove("runs", job.id)
        raise


def run_job(job_id: str) -> None:
    perform(
        job_id,
        {
            "read": read,
            "train": train_map,
            "tune": tune_map,
            "score": score,
            "outliers": check_outliers,
            "segments": check_segments,
        },
    )
