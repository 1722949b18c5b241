import threading
import time

import pytest

from som_core import Recipe, SomError
from som_core.runtime import jobs, queue
from som_core.runtime.tasks import BODIES
from tests.runtime.helpers import MINE, TABLE, THEIRS, loaded, stored_files, trained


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
    for attempt in (THEIRS.run, THEIRS.job, THEIRS.cancel, THEIRS.delete_run, THEIRS.retry, THEIRS.share):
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


def test_a_cancelled_job_stops_and_leaves_nothing():
    table, before = loaded(), stored_files()

    def cancel_midway(job, **order):
        job.report = lambda *_: MINE.cancel(job.id)
        BODIES["train"](job, **order)

    job = MINE.train(table, Recipe())
    jobs.perform(queue.next_job(), {"train": cancel_midway})
    assert (MINE.job(job).status, MINE.runs(table), stored_files()) == ("cancelled", [], before)


def test_a_run_never_takes_the_name_of_another():
    table = loaded()
    first, _ = trained(table), trained(table)
    MINE.delete_run(first)
    trained(table)
    assert [run.name for run in MINE.runs(table)] == ["Run 3", "Run 2"]


def test_an_unexpected_fault_is_logged_without_the_value_that_it_quotes(caplog):
    job, cell = queue.add_job(MINE.id, "test", {}), "sec" + "ret"
    jobs.perform(queue.next_job(), {"test": lambda _: {}[cell]})
    assert MINE.job(job).status == "failed"
    assert cell not in MINE.job(job).message + caplog.text
    assert "KeyError" in caplog.text


def test_the_queue_takes_turns_between_workspaces(monkeypatch):
    monkeypatch.setenv("SOM_MAX_JOBS", "1")
    added = {name: queue.add_job(name[0], "test", {}) for name in ("a1", "a2", "a3")}
    running = queue.next_job()
    added |= {name: queue.add_job(name[0], "test", {}) for name in ("b1", "b2", "c1")}
    names, order = {job: name for name, job in added.items()}, []
    assert {names[job]: n for job, n in queue.positions().items()} == {
        "b1": 1,
        "c1": 2,
        "a2": 3,
        "b2": 4,
        "a3": 5,
    }
    while running and len(order) < 9:
        order.append(names[running.id])
        jobs.Job(running).finish()
        if order[-1][0] == "c":  # a user who comes straight back waits for the next round
            names[queue.add_job("c", "test", {})] = "c"
        running = queue.next_job()
    assert order == ["a1", "b1", "c1", "a2", "b2", "c", "a3", "c", "c"]


def test_workers_side_by_side_take_each_job_once_and_keep_to_the_limit():
    running, seen = set(), []

    def body(job):
        running.add(job.id)
        seen.append((job.id, len(running)))
        time.sleep(0.1)
        running.remove(job.id)
        job.finish()

    def worker():
        while row := queue.next_job():
            jobs.perform(row, {"test": body})

    added = [queue.add_job(MINE.id, "test", {}) for _ in range(8)]
    threads = [threading.Thread(target=worker) for _ in range(5)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(job for job, _ in seen) == sorted(added)
    assert max(at_once for _, at_once in seen) <= 2


def test_a_waiting_job_fails_only_if_a_worker_was_called_and_none_is_there(monkeypatch):
    first, second = (queue.add_job(MINE.id, "test", {}) for _ in range(2))
    assert not queue.call_worker(THEIRS.id)
    assert queue.call_worker(MINE.id)
    queue.next_job()
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + 31)
    assert {job.id: job.status for job in MINE.open_jobs()} == {first: "failed", second: "waiting"}
    assert queue.call_worker(MINE.id)
    monkeypatch.setattr(time, "time", lambda: now + 62)
    assert "No worker" in MINE.open_jobs()[0].message
