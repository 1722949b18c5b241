"""Many users upload, train and browse at once. The test and the benchmark both run this."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from som_core import analyze, samples
from tests.team.client import Client

_JOBS_A_TABLE = 5


@dataclass
class Visit:
    client: Client
    jobs: list = field(default_factory=list)  # how each ended
    runs: list = field(default_factory=list)  # its table, its settings, and the rows that were downloaded
    browsing: list = field(default_factory=list)  # seconds for each request

    def wrong_results(self):
        """How many downloads differ from what the API gives for that user's table and settings."""
        columns = ["Application", "som_row", "som_col", "som_segment"]
        return sum(
            rows[columns].to_numpy().tolist() != analyze(table, **options).rows[columns].to_numpy().tolist()
            for table, options, rows in self.runs
        )


def crowd(address, users, jobs_each):
    with ThreadPoolExecutor(users) as pool:
        return list(pool.map(lambda user: _visit(address, user, jobs_each), range(users)))


def _visit(address, user, jobs):
    visit, last_run = Visit(client := Client(address)), None
    for number in range(jobs):
        if number % _JOBS_A_TABLE == 0:
            frame = _table(user, number)
            job = table = client.upload(frame.to_csv(index=False).encode())
            visit.jobs.append(client.ended(job)["status"])
            continue
        job = client.train(table, rows=6 + user % 7, cols=8 + number % 5, random_state=number)
        if last_run:  # while the next waits and trains
            _browse(visit, last_run)
        visit.jobs.append(client.ended(job)["status"])
        _browse(visit, last_run := job)
        options = {"grid": (6 + user % 7, 8 + number % 5), "random_state": number}
        visit.runs.append((frame, options, client.rows(job)))
    return visit


def _table(user, number):
    frame = samples.credit_applications(700 + 40 * user + number)
    return frame.assign(Application=f"U{user}-" + frame.Application)


def _browse(visit, run):
    client = visit.client
    for request in (
        lambda: client.page("/map", run=run),
        lambda: client.draw(run),
        lambda: client.draw(run, "column:Income"),
        lambda: client.get("/api/rows", run=run, nodes="0-9").json()["count"],
        lambda: client.call({"view.data": {"run": run}, "job-done.data": None}),
    ):
        start = time.perf_counter()
        request()
        visit.browsing.append(time.perf_counter() - start)
        time.sleep(0.2)
