"""What the tests of faults share."""

import psutil

from tests.servers import until
from tests.team.client import LONG, Client

SILENT_SECONDS = 8


class Veteran(Client):
    """A user with finished work to lose."""

    def __init__(self, address, content):
        super().__init__(address)
        self.table = self.done(self.upload(content))
        self.run = self.done(self.train(self.table))
        self.finished = self.rows(self.run)

    def check_retry(self, job):
        again = self.retry(job)
        until(lambda: self.job(again)["progress"] > 0)
        self.post(f"/api/jobs/{again}/cancel")

    def check_recovery(self):
        until(lambda: not any(job["active"] for job in self.post("/api/jobs")))
        assert self.rows(self.run).equals(self.finished)
        assert self.rows(self.done(self.train(self.table))).equals(self.finished)


def midway(user):
    job = user.train(user.table, **LONG)
    until(lambda: user.job(job)["progress"] > 0)
    return job


def busiest(service):
    """Of the processes that the service started: the one that is training."""
    return max(
        psutil.Process(service.process.pid).children(recursive=True), key=lambda each: each.cpu_percent(0.1)
    )
