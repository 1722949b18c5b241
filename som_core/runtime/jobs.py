"""A job's life in the catalogue: new -> waiting -> running -> done, failed or cancelled.

The catalogue is the only link between a job and the pages, so a reload or another worker sees the same state.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa

from som_core.errors import SomError
from som_core.runtime.catalogue import change, engine, fetch, jobs, new_id
from som_core.settings import settings

ACTIVE = ("new", "waiting", "running")
SILENT_SECONDS = 20.0  # a job with no heartbeat for this long has died
_BEAT_SECONDS = 2.0
_REPORT_SECONDS = 0.1


class CancelledError(Exception):
    """Raised inside a job that is no longer wanted."""


class Job:
    """What a job's body sees of itself."""

    def __init__(self, row: Any) -> None:
        self.id: str = row.id
        self.workspace: str = row.workspace
        self._curve: list[tuple[float, float]] = []
        self._reported = 0.0

    def report(self, done: float, error: float | None = None) -> None:
        if error is not None and error == error:
            self._curve.append((float(done), error))
        if done >= 1 or time.monotonic() - self._reported > _REPORT_SECONDS:
            self._reported = time.monotonic()
            curve = self._curve[:: 1 + len(self._curve) // 200]
            if not change(_move(self.id, "running").values(progress=float(done), curve=curve)):
                raise CancelledError

    def finish(self, *statements: sa.Executable, outcome: object = None) -> None:
        """Record the job's product and its end together, unless it was cancelled first."""
        with engine().begin() as connection:
            end = _move(self.id, "running").values(status="done", progress=1.0, outcome=outcome)
            if not connection.execute(end).rowcount:
                raise CancelledError
            for statement in statements:
                connection.execute(statement)


def add_job(workspace: str, kind: str, order: dict[str, Any]) -> str:
    job_id, now = new_id(), time.time()
    row = {"id": job_id, "workspace": workspace, "kind": kind, "order": order, "status": "new"}
    change(jobs.insert().values(**row, created=now, heartbeat=now))
    return job_id


def cancel_job(job_id: str) -> None:
    change(_move(job_id, *ACTIVE).values(status="cancelled", message="Cancelled."))


def fail_silent_jobs() -> None:
    silent = jobs.c.status.in_(ACTIVE) & (jobs.c.heartbeat < time.time() - SILENT_SECONDS)
    if fetch(sa.select(jobs.c.id).where(silent)):
        message = "The job stopped unexpectedly, perhaps for lack of memory or by a restart. Try it again."
        change(jobs.update().where(silent).values(status="failed", message=message))


def perform(job_id: str, bodies: dict[str, Callable[..., None]]) -> None:
    """Run the job in this process, unless another has taken it."""
    if not change(_move(job_id, "new").values(status="waiting", heartbeat=time.time())):
        return
    row = fetch(sa.select(jobs).where(jobs.c.id == job_id))[0]
    try:
        with _heartbeat(job_id):
            _wait_for_turn(row)
            bodies[row.kind](Job(row), **row.order)
    except CancelledError:
        pass
    except Exception as error:
        change(_move(job_id, *ACTIVE).values(status="failed", message=sentence_for(error)))


def sentence_for(error: Exception) -> str:
    """What to tell the user. A fault that is not theirs is logged."""
    if isinstance(error, SomError):
        return str(error)
    logging.getLogger("som_explorer").error("Unexpected fault", exc_info=error)
    if isinstance(error, MemoryError):
        return "The server ran out of memory."
    if isinstance(error, OSError):
        return f"The server could not use its data folder: {error.strerror or 'a file is damaged'}."
    return "Something went wrong on the server; its log has the details. Your earlier work is safe."


def _move(job_id: str, *statuses: str) -> sa.Update:
    return jobs.update().where(jobs.c.id == job_id, jobs.c.status.in_(statuses))


def _wait_for_turn(row: Any) -> None:
    other = jobs.alias()
    earlier = (other.c.status == "waiting") & (other.c.created < row.created)
    ahead = sa.select(sa.func.count()).where((other.c.status == "running") | earlier).scalar_subquery()
    while not change(_move(row.id, "waiting").where(ahead < settings().max_jobs).values(status="running")):
        if not fetch(sa.select(jobs.c.id).where(jobs.c.id == row.id, jobs.c.status == "waiting")):
            raise CancelledError
        fail_silent_jobs()
        time.sleep(0.1)


@contextmanager
def _heartbeat(job_id: str) -> Iterator[None]:
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(_BEAT_SECONDS):
            change(_move(job_id, *ACTIVE).values(heartbeat=time.time()))

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
