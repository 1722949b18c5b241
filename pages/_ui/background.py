"""The Dash background callback that runs every job, and the processes that it runs in."""

import os
import sys

import diskcache
import multiprocess
import psutil
from dash import DiskcacheManager, Input, Output, callback

from som_core.runtime.tasks import run_job
from som_core.settings import settings

# A plain fork of a process with threads can hang, or silently skip a kernel.
_METHOD = "forkserver" if "forkserver" in multiprocess.get_all_start_methods() else "spawn"


@callback(
    Output("job-ended", "data"),
    Input("job-request", "data"),
    background=True,
    interval=250,
    prevent_initial_call=True,
)
def run_in_background(job_id: str) -> None:
    """The job was checked against its workspace when it was made, and it reports through the catalogue."""
    run_job(str(job_id))


class _Manager(DiskcacheManager):
    def terminate_job(self, job: object) -> None:
        """Dash would kill a job when the next one starts. Ours end themselves, also when cancelled."""

    def job_running(self, job: object) -> bool:
        try:
            return super().job_running(job)
        except psutil.NoSuchProcess:
            return False


def job_manager() -> DiskcacheManager:
    multiprocess.set_start_method(_METHOD, force=True)
    if _METHOD == "forkserver":
        multiprocess.set_forkserver_preload([f"{__package__}.preload"])
    folder = settings().data_dir
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return _Manager(diskcache.Cache(folder / "callbacks"))


def start_job_server() -> None:
    """Start the process that jobs are forked from, and wait until its kernels are loaded."""
    # It must find our modules where we did, and not in whatever folder the user is in.
    os.environ.update(PYTHONSAFEPATH="1", PYTHONPATH=os.pathsep.join(os.path.abspath(p) for p in sys.path))  # noqa: PTH100
    first = multiprocess.Process(target=int)
    first.start()
    first.join()
