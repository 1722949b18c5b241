"""20 users upload, train and browse at once, against gunicorn with 2 workers: python -m benchmarks.load"""

import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from tests.servers import Server
from tests.team.crowd import crowd

USERS, ROUNDS, JOBS_EACH = 20, 5, 5


def resting_megabytes(server: Server) -> float:
    """Of all the server's processes, with shared pages counted once."""
    time.sleep(2)
    master = psutil.Process(server.process.pid)
    return sum(each.memory_full_info().pss for each in [master, *master.children(recursive=True)]) / 1e6


def main() -> None:
    visits = []
    with tempfile.TemporaryDirectory() as name, Server(Path(name)) as server:
        start = time.perf_counter()
        for _ in range(ROUNDS):
            visits += crowd(server.address, USERS, JOBS_EACH)
            print(f"After {len(visits) * JOBS_EACH} jobs: {resting_megabytes(server):,.0f} MB")
        seconds = time.perf_counter() - start
    ends = [status for visit in visits for status in visit.jobs]
    statuses = [status for visit in visits for status in visit.client.statuses]
    browsing = np.concatenate([visit.browsing for visit in visits])
    print(f"{ends.count('done')} of {len(ends)} jobs done in {seconds:.0f} s")
    print(
        f"{sum(visit.wrong_results() for visit in visits)} of {sum(len(v.runs) for v in visits)} results wrong"
    )
    print(f"{sum(status >= 500 for status in statuses)} of {len(statuses):,} answers were 5xx")
    median, tail = np.percentile(browsing, [50, 95])
    print(f"Browsing, {len(browsing):,} requests: median {median:.2f} s, 95th percentile {tail:.2f} s")


if __name__ == "__main__":
    main()
