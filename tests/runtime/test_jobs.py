import io
import threading
import time

import pytest

from som_core import Recipe, SomError
from som_core.runtime import jobs, store
from som_core.runtime.tasks import run_job
from som_core.runtime.workspace import Workspace

MINE, THEIRS = Workspace("mine"), Workspace("theirs")
TABLE = b"a,b\n1,2\n3,5\n4,1\n"


def loaded(content=TABLE, name="t.csv"):
    job = MINE.upload(name, io.BytesIO(content), Recipe())
    run_job(job)
    return job


def trained(table):
    job = MINE.train(table, Recipe())
    run_job(job)
    return job


def stored_files():
    return [
        path for shelf in ("uploads", "tables", "runs") for path in store.path_of(shelf, "x").parent.iterdir()
    ]


def test_a_finished_job_leaves_a_run_and_its_error_curve():
    run = trained(loaded())
    curve = MINE.job(run).curve
    assert (MINE.job(run).status, len(MINE.run(run).result.rows)) == ("done", 3)
    assert (curve[0][0], curve[-1][0]) == (0, 1)
    assert curve[-1][1] == pytest.approx(MINE.run(run).result.model.quality.quantization_error)


def test_another_workspace_reaches_nothing():
    table = loaded()
    run = trained(table)
    assert THEIRS.tables() == THEIRS.runs(table) == THEIRS.open_jobs() == []
    for attempt in (THEIRS.table, THEIRS.choose, THEIRS.delete_table, THEIRS.read_again):
        with pytest.raises(SomError, match="not in your workspace"):
            attempt(table)
    for attempt in (THEIRS.run, THEIRS.job, THEIRS.cancel, THEIRS.delete_run, THEIRS.mark_seen):
        with pytest.raises(SomError, match="not in your workspace"):
            attempt(run)


def test_a_bad_file_fails_with_its_cause_and_earlier_work_stays():
    good, bad = loaded(), loaded(b"")
    assert (MINE.job(bad).status, MINE.job(bad).message) == ("failed", "The file is empty.")
    assert [table.id for table in MINE.tables()] == [good]


def test_a_corrected_file_under_the_same_name_is_used():
    loaded()
    loaded(TABLE + b"9,9\n")
    assert [table.table.info.rows for table in MINE.tables()] == [4, 3]


def test_an_upload_is_refused_just_past_the_limit(monkeypatch):
    monkeypatch.setenv("SOM_MAX_FILE_MB", "1")
    with pytest.raises(SomError, match="SOM_MAX_FILE_MB"):
        MINE.upload("t", io.BytesIO(b"x" * 1_000_001), Recipe())
    assert stored_files() == []
    MINE.upload("t", io.BytesIO(b"x" * 1_000_000), Recipe())
    assert len(stored_files()) == 1


def test_a_cancelled_job_stops_and_leaves_nothing():
    steps = []

    def body(job):
        MINE.cancel(job.id)
        job.report(0.5)
        steps.append("went on")

    job = jobs.add_job(MINE.id, "test", {})
    jobs.perform(job, {"test": body})
    assert (steps, MINE.job(job).status) == ([], "cancelled")


def test_a_job_runs_once_however_often_it_is_started():
    table = loaded()
    run_job(trained(table))
    assert [run.name for run in MINE.runs(table)] == ["Run 1"]


def test_a_job_without_a_heartbeat_is_reported(monkeypatch):
    job = MINE.train(loaded(), Recipe())
    assert MINE.open_jobs()[0].status == "new"
    monkeypatch.setattr(jobs, "SILENT_SECONDS", -1)
    assert "stopped unexpectedly" in MINE.open_jobs()[0].message
    run_job(job)
    assert MINE.job(job).status == "failed"


def test_an_unexpected_fault_is_logged_and_not_shown(caplog):
    job = jobs.add_job(MINE.id, "test", {})
    jobs.perform(job, {"test": lambda _: {}["secret"]})
    assert MINE.job(job).status == "failed"
    assert "secret" not in MINE.job(job).message
    assert "KeyError" in caplog.text


def test_no_more_jobs_run_at_once_than_the_limit(monkeypatch):
    monkeypatch.setenv("SOM_MAX_JOBS", "2")
    running, most = set(), []

    def body(job):
        running.add(job.id)
        most.append(len(running))
        time.sleep(0.15)
        running.remove(job.id)
        job.finish()

    added = [jobs.add_job(MINE.id, "test", {}) for _ in range(6)]
    threads = [threading.Thread(target=jobs.perform, args=(job, {"test": body})) for job in added]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (len(most), max(most) <= 2) == (6, True)


def test_deleting_a_table_removes_all_that_came_from_it():
    table = loaded()
    again = MINE.read_again(table, missing=["5"])
    run_job(again)
    trained(table)
    MINE.delete_table(table)
    assert len(stored_files()) == 2  # the other reading, and the file that it needs
    assert MINE.table(again).table.column("b").missing == 1
    MINE.delete_table(again)
    assert stored_files() == []
