"""The Dash background callback that runs every job: in processes of this machine, or on Celery workers."""

import os
import sys
from typing import Any

import diskcache
import multiprocess
from dash import CeleryManager, DiskcacheManager, Input, Output, callback

from som_core.runtime import queue, warming
from som_core.runtime.catalogue import make_data_folder
from som_core.runtime.faults import sentence_for
from som_core.runtime.jobs import work
from som_core.runtime.tasks import BODIES
from som_core.settings import settings

from .access import workspace

# A plain fork of a process with threads can hang, or silently skip a kernel.
_METHOD = "forkserver" if "forkserver" in multiprocess.get_all_start_methods() else "spawn"
_NICENESS = 10


@callback(
    Output("job-ended", "data"),
    Input("job-request", "data"),
    background=True,
    interval=250,
    prevent_initial_call=True,
)
def run_in_background(_asked: object) -> None:
    """The browser only says when. The queue says which job, and each was checked when it was added."""
    if hasattr(os, "setpriority"):  # so that pages answer while all cores train
        os.setpriority(os.PRIO_PROCESS, 0, max(os.getpriority(os.PRIO_PROCESS, 0), _NICENESS))
    work(BODIES)


class _ThroughTheQueue:
    """Makes a Dash manager start workers for our queue, and leave the rest to the catalogue."""

    def call_job_fn(self, key: str, job_fn: Any, args: Any, context: Any) -> Any:
        own = workspace().id
        try:
            # The context holds the request's cookie, which a worker has no use for.
            return queue.call_worker(own) and super().call_job_fn(key, job_fn, [None], {})  # type: ignore[misc]
        except Exception as error:
            queue.fail_waiting_jobs(own, sentence_for(error))
            return None

    def job_running(self, job: object) -> bool:
        """The page follows its jobs in the catalogue, so Dash need not wait for the worker."""
        return False

    def terminate_job(self, job: object) -> None:
        """Dash would kill a worker when the page calls the next, though it may have another user's job."""


class _Local(_ThroughTheQueue, DiskcacheManager):
    pass


class _Celery(_ThroughTheQueue, CeleryManager):
    pass


def job_manager() -> DiskcacheManager | CeleryManager:
    if url := settings().redis_url:
        return _Celery(_celery(url.get_secret_value()))
    multiprocess.set_start_method(_METHOD, force=True)
    if _METHOD == "forkserver":
        multiprocess.set_forkserver_preload([f"{__package__}.preload"])
    return _Local(diskcache.Cache(make_data_folder() / "callbacks"))


def _celery(url: str) -> Any:
    from celery import Celery, signals  # in the `team` extra

    signals.worker_init.connect(lambda **_: warming.warm_up(), weak=False)
    celery = Celery("som-explorer", broker=url, backend=url)
    celery.conf.update(
        task_ignore_result=True,
        result_expires=600,
        task_publish_retry_policy={"max_retries": 1},
        broker_transport_options={"max_retries": 1, "socket_timeout": 5, "socket_connect_timeout": 2},
        broker_connection_max_retries=None,
        worker_concurrency=settings().max_jobs,
        worker_prefetch_multiplier=1,
    )
    return celery


def start_job_server() -> None:
    """Start the process that jobs are forked from, and wait until its kernels are loaded."""
    if settings().redis_url:
        return
    # It must find our modules where we did, and not in whatever folder the user is in.
    os.environ.update(PYTHONSAFEPATH="1", PYTHONPATH=os.pathsep.join(os.path.abspath(p) for p in sys.path))  # noqa: PTH100
    first = multiprocess.Process(target=int)
    first.start()
    first.join()


def stop_jobs() -> None:
    """Each tells its user that the server was stopped."""
    for process in multiprocess.active_children():
        process.terminate()
    for process in multiprocess.active_children():
        process.join(4)
        process.kill()
