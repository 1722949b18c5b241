"""Run jobs in this process. The catalogue is their only link to the pages, so any web worker sees the same state."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import sqlalchemy as sa

from som_core.runtime import queue
from som_core.runtime.catalogue import change, writing
from som_core.runtime.faults import sentence_for
from som_core.settings import settings

Bodies = Mapping[str, Callable[..., None]]
_BEAT_SECONDS = 1.0
_GRACE_SECONDS = 3.0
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
        if error is not None and abs(error) < float("inf"):
            self._curve.append((float(done), error))
        if done >= 1 or time.monotonic() - self._reported > _REPORT_SECONDS:
            self._reported = time.monotonic()
            curve = self._curve[:: 1 + len(self._curve) // 200]
            if not change(queue.running(self.id).values(progress=float(done), curve=curve)):
                raise CancelledError

    def finish(self, *statements: sa.Executable, outcome: object = None) -> None:
        """Record the job's product and its end together, unless it was cancelled first."""
        with writing() as connection:
            end = queue.running(self.id).values(status="done", progress=1.0, outcome=outcome)
            if not connection.execute(end).rowcount:
                raise CancelledError
            for statement in statements:
                connection.execute(statement)


def work(bodies: Bodies) -> None:
    """Serve the queue until it has no job for this process, which must be one that may be ended."""
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        queue.fail_silent_jobs()
        while row := queue.next_job():
            perform(row, bodies, if_stuck=lambda: os._exit(1))
    except KeyboardInterrupt:
        os._exit(0)
    except Exception as error:
        sentence_for(error)  # for its log: the job is reported once it falls silent
    finally:
        signal.signal(signal.SIGTERM, usual)


def perform(row: Any, bodies: Bodies, if_stuck: Callable[[], object] = lambda: None) -> None:
    """Once unwanted, a job stops at its next report; `if_stuck` is for one that makes none."""
    try:
        with _watched(row, if_stuck):
            bodies[row.kind](Job(row), **row.order)
    except CancelledError:
        queue.discard_unless_done(row.id)
    except KeyboardInterrupt:
        queue.end_job(row.id, "failed", "The server was stopped during the job. Try it again.")
        raise
    except Exception as error:
        queue.end_job(row.id, "failed", sentence_for(error))


@contextmanager
def _watched(row: Any, if_stuck: Callable[[], object]) -> Iterator[None]:
    ended, limit = threading.Event(), settings().max_job_seconds

    def watch() -> None:
        while not ended.wait(_BEAT_SECONDS):
            with suppress(sa.exc.DBAPIError):  # the catalogue may be back for the next beat
                if time.time() - row.started > limit:
                    message = f"The job took longer than the limit of {limit:,} s (SOM_MAX_JOB_SECONDS)."
                    queue.end_job(row.id, "failed", message)
                if not queue.beat(row.id):
                    break
        if not ended.wait(_GRACE_SECONDS):
            if_stuck()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
