"""One browser's tables, runs and jobs. Every page and download reaches data through `Workspace`."""

import secrets
import time
from dataclasses import dataclass, replace
from functools import cached_property
from typing import IO, Any, Literal

import sqlalchemy as sa

from som_core.errors import NotFoundError, SettingError
from som_core.model import Model
from som_core.pipeline import Result
from som_core.recipe import Recipe, roles_for
from som_core.runtime import queue, removal, store
from som_core.runtime.catalogue import change, fetch, jobs, models, new_id, runs, shares, tables
from som_core.runtime.queue import ACTIVE, add_job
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
    table_name: str
    upload: str
    shared: bool  # another workspace's, seen through a link

    @cached_property
    def result(self) -> Result:
        """With the user's own segments, if they have changed them."""
        result, segments = store.get_run(self.id, self.table_id), segments_of(self.id)
        return replace(result, model=replace(result.model, segments=segments)) if segments else result


@dataclass(frozen=True)
class Workspace:
    id: str
    links: tuple[str, ...] = ()  # the secrets of the share links that this browser has opened

    def table(self, table_id: str) -> StoredTable:
        return _stored_table(self._own(tables, table_id))

    def tables(self) -> list[StoredTable]:
        """Newest first."""
        return [_stored_table(row) for row in self._all(tables)]

    def run(self, run_id: str) -> StoredRun:
        """One's own, which one may change."""
        run = self.viewed_run(run_id)
        if run.shared:
            raise NotFoundError("This run is shared with you to look at; only its owner can change it.")
        return run

    def viewed_run(self, run_id: str) -> StoredRun:
        """One's own, or one that a link shares. Only for reading."""
        linked = runs.c.id.in_(sa.select(shares.c.run).where(shares.c.id.in_(self.links)))
        found = self._runs(runs.c.id == str(run_id), (runs.c.workspace == self.id) | linked)
        if not found:
            raise NotFoundError(
                "That run is not in your workspace" + ", or is no longer shared" * bool(self.links) + "."
            )
        return found[0]

    def runs(self, table_id: str) -> list[StoredRun]:
        """Newest first."""
        return self._runs(runs.c.table_id == table_id, runs.c.workspace == self.id)

    def share(self, run_id: str) -> None:
        """Make the run's read-only link, in place of any that it had."""
        link = {"id": secrets.token_urlsafe(18), "run": self.run(run_id).id}
        change(
            shares.delete().filter_by(run=run_id),
            shares.insert().values(**link, workspace=self.id, created=time.time()),
        )

    def revoke(self, run_id: str) -> None:
        change(shares.delete().filter_by(run=self.run(run_id).id))

    def link_of(self, run_id: str) -> str | None:
        return next((share.id for share in self._all(shares, shares.c.run == run_id)), None)

    def models(self) -> list[Any]:
        """The model files that were added; newest first."""
        return self._all(models)

    def model(self, source: str) -> Model:
        """An added model, or a run's."""
        added = self._all(models, models.c.id == str(source))
        return store.get_added_model(added[0].id) if added else self.run(source).result.model

    def add_model(self, name: str, stream: IO[bytes]) -> str:
        store.put_model(self.id, model_id := new_id(), stream)
        change(
            models.insert().values(id=model_id, workspace=self.id, created=time.time(), name=_tidied(name))
        )
        return model_id

    def delete_model(self, model_id: str) -> None:
        removal.delete_model(self.id, self._own(models, model_id).id)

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
        return self._read(name, store.put_upload(self.id, stream), recipe)

    def read_again(self, source: str, **options: Any) -> str:
        """Read a table's file with other options; or, given its job, a file that could not be read."""
        if self._all(tables, tables.c.id == str(source)):
            stored = self.table(source)
            name, upload, recipe = stored.name, stored.upload, stored.recipe
        else:
            name, upload, recipe = self.reading_job(source)
        return self._read(name, upload, recipe.replace(reading=dict(recipe.reading) | options, matrix=None))

    def reading_job(self, job_id: str) -> tuple[str, str, Recipe]:
        """The file's name, its upload and its recipe."""
        order = self._own(jobs, job_id, jobs.c.kind == "read").order
        return order["name"], order["upload"], Recipe(**order["recipe"])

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
        table = self._own(tables, table_id)
        finished = self._all(jobs, jobs.c.kind == "tune", jobs.c.status == "done")
        return next((job for job in finished if job.order["table"] == table.id), None)

    def check(self, run_id: str, kind: Literal["outliers", "segments"]) -> str:
        """Returns the id of the job that tests how stable they are."""
        return add_job(self.id, kind, {"run": self.run(run_id).id})

    def rename_run(self, run_id: str, name: str) -> None:
        if not name.strip():
            raise SettingError("A run needs a name.")
        change(runs.update().where(runs.c.id == self.run(run_id).id).values(name=_tidied(name)))

    def delete_run(self, run_id: str) -> None:
        removal.delete_run(self.id, self.run(run_id).id)

    def delete_table(self, table_id: str) -> None:
        removal.delete_table(self.id, self._own(tables, table_id))

    def job(self, job_id: str) -> Any:
        return self._own(jobs, job_id)

    def retry(self, job_id: str) -> str:
        job = self.job(job_id)
        if job.status != "failed":
            raise SettingError("Only a job that failed can be tried again.")
        return add_job(self.id, job.kind, job.order)

    def open_jobs(self, *watched: str) -> list[Any]:
        """Those still going, those whose end the user has not been told of, and the `watched`; newest first."""
        queue.fail_silent_jobs()
        return self._all(jobs, jobs.c.status.in_(ACTIVE) | ~jobs.c.seen | jobs.c.id.in_(watched))

    def mark_seen(self, *job_ids: str) -> None:
        change(jobs.update().where(jobs.c.workspace == self.id, jobs.c.id.in_(job_ids)).values(seen=True))

    def cancel(self, job_id: str) -> None:
        queue.end_job(self.job(job_id).id, "cancelled", "Cancelled.")

    def _read(self, name: str, upload: str, recipe: Recipe) -> str:
        return add_job(
            self.id,
            "read",
            {"name": _tidied(name), "upload": upload, "recipe": recipe.model_dump(mode="json")},
        )

    def _runs(self, *conditions: Any) -> list[StoredRun]:
        own = (runs.c[name] for name in ("id", "name", "table_id", "created", "seconds"))
        query = sa.select(*own, tables.c.name, tables.c.upload, runs.c.workspace != self.id)
        query = query.where(tables.c.id == runs.c.table_id, *conditions).order_by(runs.c.created.desc())
        return [StoredRun(*row) for row in fetch(query)]

    def _own(self, kind: sa.Table, wanted: str, *conditions: Any) -> Any:
        found = self._all(kind, kind.c.id == str(wanted), *conditions)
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
