"""Delete a thing with all that derives from it. The caller got the thing from its workspace.

Cached views go first: if the cache cannot be reached, nothing is deleted, and the user can try again.
"""

import time
from typing import Any

import sqlalchemy as sa

from som_core.runtime import store
from som_core.runtime.cache import view_cache
from som_core.runtime.catalogue import (
    change,
    divisions,
    fetch,
    files,
    jobs,
    models,
    reviews,
    runs,
    shares,
    tables,
)
from som_core.runtime.queue import ACTIVE
from som_core.runtime.shelves import remove_files

_FRESH_SECONDS = 10  # an upload gets its job a moment after it is stored


def delete_model(workspace: str, model_id: str) -> None:
    change(models.delete().filter_by(id=model_id))
    remove_files(files.c.workspace == workspace, files.c.id == model_id)


def delete_run(workspace: str, run_id: str) -> None:
    view_cache().clear()
    _delete_run(workspace, run_id)


def delete_table(workspace: str, table: Any) -> None:
    """With its runs; and with the file and its reviews, unless another table was read from it."""
    view_cache().clear()
    _delete_jobs(workspace, table.id)
    for run in fetch(sa.select(runs.c.id).filter_by(table_id=table.id)):
        _delete_run(workspace, run.id)
    change(tables.delete().filter_by(id=table.id))
    remove_files(files.c.id == table.id)
    _delete_if_unused(workspace, table.upload)


def delete_unused_uploads(workspace: str) -> None:
    """A file that could not be read is kept for another try, until the next one arrives."""
    read = sa.select(tables.c.upload).filter_by(workspace=workspace)
    uploads = sa.select(files.c.id).filter_by(workspace=workspace, shelf="uploads")
    for upload in fetch(
        uploads.where(files.c.id.not_in(read), files.c.created < time.time() - _FRESH_SECONDS)
    ):
        _delete_if_unused(workspace, upload.id)


def delete_workspace(workspace: str) -> None:
    view_cache().clear()
    own_runs = sa.select(runs.c.id).filter_by(workspace=workspace)
    own_files = sa.select(files.c.id).filter_by(workspace=workspace)
    change(
        divisions.delete().where(divisions.c.run.in_(own_runs)),
        reviews.delete().where(reviews.c.upload.in_(own_files)),
        *(kind.delete().filter_by(workspace=workspace) for kind in (jobs, shares, runs, tables, models)),
    )
    remove_files(files.c.workspace == workspace)


def _delete_run(workspace: str, run_id: str) -> None:
    _delete_jobs(workspace, run_id)
    change(
        *(kind.delete().filter_by(run=run_id) for kind in (divisions, shares)),
        runs.delete().filter_by(id=run_id),
    )
    store.close_files()
    remove_files(files.c.shelf.in_(["runs", "checks"]), files.c.id.startswith(run_id))


def _delete_if_unused(workspace: str, upload: str) -> None:
    store.close_files()
    read = fetch(sa.select(tables.c.id).filter_by(upload=upload))
    if not read and not any(job.status in ACTIVE for job in _jobs_on(workspace, upload)):
        _delete_jobs(workspace, upload)
        change(reviews.delete().filter_by(upload=upload))
        remove_files(files.c.id == upload)


def _delete_jobs(workspace: str, subject: str) -> None:
    """One that is running stops, as if cancelled."""
    change(jobs.delete().where(jobs.c.id.in_([job.id for job in _jobs_on(workspace, subject)])))


def _jobs_on(workspace: str, subject: str) -> list[Any]:
    """The job that made it, and those that work on it."""
    own = fetch(sa.select(jobs.c.id, jobs.c.order, jobs.c.status).filter_by(workspace=workspace))
    return [job for job in own if subject in (job.id, *map(job.order.get, ("table", "run", "upload")))]
