"""The queue of jobs, in the catalogue: waiting -> running -> done, failed or cancelled.

It is fair between workspaces. A job's turn is the round now being served, or the one after its workspace's last
job if that is later. So whoever adds ten jobs holds up each other user by one.
"""

import time
from typing import Any

import sqlalchemy as sa

from som_core.errors import LimitError
from som_core.runtime.catalogue import change, fetch, files, jobs, new_id, writing
from som_core.runtime.shelves import remove_files
from som_core.settings import settings

ACTIVE = ("waiting", "running")
_WAITING, _RUNNING = (jobs.c.status == status for status in ACTIVE)
_IN_ORDER = sa.select(jobs.c.id).where(_WAITING).order_by(jobs.c.turn, jobs.c.created)
_WORKER_IS_THERE = jobs.update().where(_WAITING, jobs.c.heartbeat.is_not(None)).values(heartbeat=None)
_SILENCE = {
    "waiting": "No worker took up the job. Try it again, or tell the server's operator.",
    "running": "The job stopped unexpectedly, perhaps for lack of memory or by a restart. Try it again.",
}


def add_job(workspace: str, kind: str, order: dict[str, Any]) -> str:
    own, started, limit = (
        jobs.c.workspace == workspace,
        jobs.c.started.is_not(None),
        settings().max_workspace_jobs,
    )
    last_turn = sa.select(sa.func.coalesce(sa.func.max(jobs.c.turn), 0))
    with writing() as connection:
        if connection.scalars(_count(own, _WAITING | _RUNNING)).one() >= limit:
            raise LimitError(
                f"You have {limit} jobs going, which is the limit (SOM_MAX_WORKSPACE_JOBS); wait for one to end."
            )
        turn = max(
            connection.scalars(last_turn.where(started)).one(),
            connection.scalars(last_turn.where(own, started | _WAITING)).one() + 1,
        )
        job = {"id": new_id(), "workspace": workspace, "kind": kind, "order": order, "status": "waiting"}
        connection.execute(jobs.insert().values(**job, turn=turn, created=time.time()))
    return str(job["id"])


def positions() -> dict[str, int]:
    """Of each waiting job: 1 is the next to get a place, and 0 has one, and needs only a worker."""
    free = max(settings().max_jobs - fetch(_count(_RUNNING))[0][0], 0)
    return {job.id: max(place - free, 0) for place, job in enumerate(fetch(_IN_ORDER), 1)}


def call_worker(workspace: str) -> bool:
    """Whether a worker should start for this workspace. If so, its jobs fail unless one soon answers."""
    own = jobs.c.workspace == workspace
    if 0 not in positions().values() or not fetch(_count(own, _WAITING))[0][0]:
        return False
    change(jobs.update().where(own, _WAITING, jobs.c.heartbeat.is_(None)).values(heartbeat=time.time()))
    return True


def next_job() -> Any:
    """Mark the next job as running and return it, if there is one and a place is free."""
    with writing() as connection:
        connection.execute(_WORKER_IS_THERE)
        free = connection.scalars(_count(_RUNNING)).one() < settings().max_jobs
        return connection.execute(_start(_IN_ORDER.limit(1).scalar_subquery())).first() if free else None


def take_job(job_id: str) -> Any:
    """The same for one job, out of turn."""
    with writing() as connection:
        return connection.execute(_start(job_id)).one()


def running(job_id: str) -> sa.Update:
    """An update that touches nothing once the job was cancelled, deleted or given up."""
    return jobs.update().where(jobs.c.id == job_id, _RUNNING)


def beat(job_id: str) -> bool:
    """Whether the job is still wanted."""
    return bool(change(_WORKER_IS_THERE, running(job_id).values(heartbeat=time.time())))


def end_job(job_id: str, status: str, message: str, *only_if: sa.ColumnElement[bool]) -> None:
    active = jobs.update().where(jobs.c.id == job_id, _WAITING | _RUNNING, *only_if)
    change(active.values(status=status, message=message))
    discard_unless_done(job_id)


def discard_unless_done(job_id: str) -> None:
    """Remove the files of a job that ended without recording them."""
    kept = sa.exists().where(jobs.c.id == job_id, jobs.c.status.in_([*ACTIVE, "done"]))
    remove_files(files.c.id == job_id, ~kept)


def fail_waiting_jobs(workspace: str, message: str) -> None:
    change(
        jobs.update().where(jobs.c.workspace == workspace, _WAITING).values(status="failed", message=message)
    )


def fail_silent_jobs() -> None:
    silent = jobs.c.heartbeat < time.time() - settings().silent_seconds
    for job in fetch(sa.select(jobs.c.id, jobs.c.status).where(_WAITING | _RUNNING, silent)):
        end_job(job.id, "failed", _SILENCE[job.status], silent)


def _start(job_id: Any) -> sa.Executable:
    now = time.time()
    chosen = jobs.update().where(jobs.c.id == job_id, _WAITING)
    return chosen.values(status="running", started=now, heartbeat=now).returning(jobs)


def _count(*conditions: sa.ColumnElement[bool]) -> sa.Select:
    return sa.select(sa.func.count()).select_from(jobs).where(*conditions)
