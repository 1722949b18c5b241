"""Each limit at its value and just over it, as a workspace meets it, under a cap on memory and time."""

import io
import resource
import signal
import threading
import time
import zipfile

import numpy as np
import pandas as pd
import psutil
import pytest

from som_core import analyze
from som_core.errors import LimitError
from som_core.model_file import model_bytes
from som_core.runtime import jobs, queue, store
from som_core.runtime.shelves import room_of
from som_core.settings import VARIABLES, settings
from tests.runtime.helpers import MINE, TABLE, THEIRS, loaded, stored_files, trained

MB = 1_000_000


@pytest.fixture(autouse=True)
def _capped():
    """2 GB more than the process has, and two minutes."""
    before = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (psutil.Process().memory_info().data + 2_000 * MB, before[1]))
    signal.signal(signal.SIGALRM, lambda *_: pytest.fail("past the cap on time"))
    signal.alarm(120)
    yield
    signal.alarm(0)
    resource.setrlimit(resource.RLIMIT_DATA, before)


def finished(job):
    if (ended := MINE.job(job)).status != "done":
        raise LimitError(ended.message)


def numbers(rows, columns):
    frame = pd.DataFrame(np.random.default_rng(0).random((rows, columns)).round(4)).add_prefix("x")
    return frame.to_csv(index=False).encode()


def file_of(size, workspace=MINE):
    store.put_upload(workspace.id, io.BytesIO(bytes(size)))


def model_of(size):
    file = io.BytesIO(model_bytes(analyze(pd.read_csv(io.BytesIO(TABLE))).model))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(size - sum(member.file_size for member in archive.infolist())))
    MINE.add_model("m.som", io.BytesIO(file.getvalue()))


def fill(workspace, size):
    if not room_of(MINE.id).own:
        file_of(400_000)
    file_of(size - 400_000, workspace)


def add_jobs(count):
    for job in MINE.open_jobs():
        MINE.cancel(job.id)
    for _ in range(count):
        queue.add_job(MINE.id, "test", {})


# The setting's value (None: its default), and what uses that much and `over` more.
CASES = {
    "SOM_MAX_FILE_MB": (1, lambda over: file_of(MB + over)),
    "SOM_MAX_WORKSPACE_MB": (1, lambda over: fill(MINE, MB + over)),
    "SOM_MAX_TOTAL_MB": (1, lambda over: fill(THEIRS, MB + over)),
    "SOM_MAX_MODEL_MB": (1, lambda over: model_of(MB + over)),
    "SOM_MAX_ROWS": (50_000, lambda over: finished(loaded(numbers(50_000 + over, 2)))),
    "SOM_MAX_COLUMNS": (None, lambda over: finished(loaded(numbers(5, 5_000 + over)))),
    "SOM_MAX_MEMORY_MB": (1, lambda over: finished(trained(loaded(numbers(25_000 + over, 10))))),
    "SOM_MAX_NODES": (
        None,
        lambda over: finished(trained(loaded(), grid=(13, 3_077) if over else (200, 200))),
    ),
    "SOM_MAX_ITERATIONS": (MB, lambda over: finished(trained(loaded(), iterations=MB + over))),
    "SOM_MAX_EPOCHS": (500, lambda over: finished(trained(loaded(), epochs=500 + over))),
    "SOM_MAX_WORKSPACE_JOBS": (None, lambda over: add_jobs(10 + over)),
}


def test_no_limit_is_left_out():
    assert {name for name in VARIABLES if "_MAX_" in name} == {*CASES, "SOM_MAX_JOBS", "SOM_MAX_JOB_SECONDS"}


@pytest.mark.parametrize("name", CASES)
def test_a_limit_is_refused_just_over_its_value_and_not_at_it(name, monkeypatch):
    value, use = CASES[name]
    if value:
        monkeypatch.setenv(name, str(value))
    with pytest.raises(LimitError, match=name):
        use(1)
    use(0)
    assert not [path for path in stored_files() if path.suffix == ".part"]


def test_a_run_that_does_not_fit_is_refused_and_fits_once_another_is_deleted(monkeypatch):
    monkeypatch.setenv("SOM_MAX_WORKSPACE_MB", "1")
    first = trained(table := loaded())
    file_of(MB - room_of(MINE.id).own - 100)
    before = stored_files()
    assert "SOM_MAX_WORKSPACE_MB" in MINE.job(trained(table)).message
    assert stored_files() == before
    MINE.delete_run(first)
    finished(trained(table))


def test_the_job_over_the_number_that_may_run_waits():
    add_jobs(settings().max_jobs + 1)
    assert [bool(queue.next_job()) for _ in range(settings().max_jobs + 1)] == [True, True, False]
    assert list(queue.positions().values()) == [1]


def test_a_job_is_ended_past_its_time_even_if_it_never_reports(monkeypatch):
    monkeypatch.setattr(jobs, "_BEAT_SECONDS", 0.02)
    monkeypatch.setattr(jobs, "_GRACE_SECONDS", 0.02)
    now, stuck, seen = time.time(), threading.Event(), []
    monkeypatch.setattr(time, "time", lambda: now)

    def body(job):
        for passed in (settings().max_job_seconds, settings().max_job_seconds + 1):
            monkeypatch.setattr(time, "time", lambda passed=passed: now + passed)
            while (row := MINE.job(job.id)).status == "running" and row.heartbeat != now + passed:
                time.sleep(0.01)
            seen.append(row.status)
        stuck.wait()

    job = queue.add_job(MINE.id, "test", {})
    jobs.perform(queue.next_job(), {"test": body}, if_stuck=stuck.set)
    assert seen == ["running", "failed"]
    assert "SOM_MAX_JOB_SECONDS" in MINE.job(job).message
