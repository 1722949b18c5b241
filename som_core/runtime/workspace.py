"""One browser's tables, runs and jobs. Every page and download reaches data through `Workspace._own`."""

import time
from dataclasses import dataclass, replace
from functools import cached_property
from typing import IO, Any, Literal

import sqlalchemy as sa

from som_core.errors import NotFoundError, SettingError
from som_core.model import Model
from som_core.pipeline import Result
from som_core.recipe import Recipe, roles_for
from som_core.runtime import store
from som_core.runtime.catalogue import change, divisions, fetch, jobs, models, new_id, reviews, runs, tables
from som_core.runtime.jobs import ACTIVE, add_job, cancel_job, fail_silent_jobs
from som_core.runtime.records import segments_of
from som_core.tables.options import ReadOptions
from som_core.tables.table import Table


@dataclass(frozen=True)
class StoredTable:
    id: str
    name: str
    upload: str
    recipe: Recipe  # the choices made so far, for the next run

    @property
    def table(self) -> Table:
        return store.get_table(self.id)


@dataclass(frozen=True)
class StoredRun:
    id: str
    name: str
    table_id: str
    created: float
    seconds: float

    @cached_property
    def result(self) -> Result:
        """With the user's own segments, if they have changed them."""
        result, segments = store.get_run(self.id, self.table_id), segments_of(self.id)
        return replace(result, model=replace(result.model, segments=segments)) if segments else result


@dataclass(frozen=True)
class Workspace:
    id: str

    def table(self, table_id: str) -> StoredTable:
        return _stored_table(self._own(tables, table_id))

    def tables(self) -> list[StoredTable]:
        """Newest first."""
        return [_stored_table(row) for row in self._all(tables)]

    def run(self, run_id: str) -> StoredRun:
        return _stored_run(self._own(runs, run_id))

    def runs(self, table_id: str) -> list[StoredRun]:
        """Newest first."""
        return [_stored_run(row) for row in self._all(runs, runs.c.table_id == table_id)]

    def models(self) -> list[Any]:
        """The model files that were added; newest first."""
        return self._all(models)

    def model(self, source: str) -> Model:
        """An added model, or a run's."""
        added = self._all(models, models.c.id == source)
        return store.get_added_model(added[0].id) if added else self.run(source).result.model

    def add_model(self, name: str, stream: IO[bytes]) -> str:
        store.put_model(model_id := new_id(), stream)
        change(
            models.insert().values(id=model_id, workspace=self.id, created=time.time(), name=_tidied(name))
        )
        return model_id

    def delete_model(self, model_id: str) -> None:
        change(models.delete().filter_by(id=self._own(models, model_id).id))
        store.remove("models", model_id)

    def score(self, source: str, name: str, upload: str, reading: ReadOptions) -> str:
        """Returns the id of the job, which will be that of the new table and of its run."""
        reading = self.model(source).reading_with(reading)
        order = {
            "source": source,
            "name": _tidied(name),
            "upload": upload,
            "reading": reading.model_dump(mode="json"),
        }
        return add_job(self.id, "score", order)

    def upload(self, name: str, stream: IO[bytes], recipe: Recipe) -> str:
        """Store a file, and return the id of the job that will read it."""
        upload = store.put_upload(self.id, stream)
        return self._read(name, upload, recipe)

    def read_again(self, job_id: str, **options: Any) -> str:
        """Read the file of an earlier reading job, which may have failed, with other options."""
        job = self.job(job_id)
        if job.kind != "read":
            raise NotFoundError("That file is not in your workspace.")
        recipe = self.table(job_id).recipe if job.status == "done" else Recipe(**job.order["recipe"])
        reading = dict(recipe.reading) | options
        return self._read(
            job.order["name"], job.order["upload"], recipe.replace(reading=reading, matrix=None)
        )

    def choose(self, table_id: str, **changes: Any) -> Recipe:
        """Change the choices for the table's next run, if they are valid."""
        stored = self.table(table_id)
        recipe = stored.recipe.replace(**changes)
        roles_for(recipe, stored.table.info)
        change(tables.update().where(tables.c.id == table_id).values(recipe=recipe.model_dump(mode="json")))
        return recipe

    def train(self, table_id: str, recipe: Recipe, note: str = "") -> str:
        """Returns the id of the job, which will be the run's too."""
        recipe.map.check_limits()
        roles_for(recipe, self.table(table_id).table.info).features()
        return add_job(
            self.id, "train", {"table": table_id, "recipe": recipe.model_dump(mode="json"), "note": note}
        )

    def tune(self, table_id: str, recipe: Recipe, seconds: float) -> str:
        if not 1 <= seconds <= 600:
            raise SettingError("The time for tuning must be from 1 to 600 seconds.")
        order = {
            "table": self.table(table_id).id,
            "recipe": recipe.model_dump(mode="json"),
            "seconds": seconds,
        }
        return add_job(self.id, "tune", order)

    def last_tuning(self, table_id: str) -> Any:
        """The job, or None."""
        finished = self._all(jobs, jobs.c.kind == "tune", jobs.c.status == "done")
        return next((job for job in finished if job.order["table"] == table_id), None)

    def check(self, run_id: str, kind: Literal["outliers", "segments"]) -> str:
        """Returns the id of the job that tests how stable they are."""
        return add_job(self.id, kind, {"run": self.run(run_id).id})

    def rename_run(self, run_id: str, name: str) -> None:
        if not name.strip():
            raise SettingError("A run needs a name.")
        change(runs.update().where(runs.c.id == self.run(run_id).id).values(name=_tidied(name)))

    def delete_run(self, run_id: str) -> None:
        self._cancel_work_on(run=self.run(run_id).id)
        change(divisions.delete().filter_by(run=run_id), runs.delete().filter_by(id=run_id))
        store.remove("runs", run_id)
        store.remove("checks", run_id)

    def delete_table(self, table_id: str) -> None:
        """With its runs; and with the file and its reviews, unless another table was read from it."""
        upload = self.table(table_id).upload
        self._cancel_work_on(table=table_id)
        for run in self.runs(table_id):
            self.delete_run(run.id)
        change(tables.delete().filter_by(id=table_id))
        store.remove("tables", table_id)
        if not self._all(tables, tables.c.upload == upload):
            change(reviews.delete().filter_by(upload=upload))
            store.remove("uploads", upload)

    def job(self, job_id: str) -> Any:
        return self._own(jobs, job_id)

    def open_jobs(self) -> list[Any]:
        """Those still going, and those whose end the user has not been told of; newest first."""
        fail_silent_jobs()
        return self._all(jobs, jobs.c.status.in_(ACTIVE) | ~jobs.c.seen)

    def mark_seen(self, job_id: str) -> None:
        change(jobs.update().where(jobs.c.id == self.job(job_id).id).values(seen=True))

    def cancel(self, job_id: str) -> None:
        cancel_job(self.job(job_id).id)

    def _cancel_work_on(self, **subject: str) -> None:
        for job in self._all(jobs, jobs.c.status.in_(ACTIVE)):
            if subject.items() <= job.order.items():
                cancel_job(job.id)

    def _read(self, name: str, upload: str, recipe: Recipe) -> str:
        return add_job(
            self.id,
            "read",
            {"name": _tidied(name), "upload": upload, "recipe": recipe.model_dump(mode="json")},
        )

    def _own(self, kind: sa.Table, wanted: str) -> Any:
        found = self._all(kind, kind.c.id == str(wanted))
        if not found:
            raise NotFoundError(f"That {kind.name[:-1]} is not in your workspace.")
        return found[0]

    def _all(self, kind: sa.Table, *conditions: Any) -> list[Any]:
        return fetch(
            sa.select(kind).where(kind.c.workspace == self.id, *conditions).order_by(kind.c.created.desc())
        )


def _tidied(name: str) -> str:
    return " ".join(name.split())[:200] or "Unnamed"


def _stored_table(row: Any) -> StoredTable:
    return StoredTable(row.id, row.name, row.upload, Recipe(**row.recipe))


def _stored_run(row: Any) -> StoredRun:
    return StoredRun(row.id, row.name, row.table_id, row.created, row.seconds)
