"""Run a function over blocks or columns on a few threads. Arrow and NumPy release the GIL."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from som_core.settings import Settings

Item = TypeVar("Item")
Result = TypeVar("Result")
MOST_THREADS = 4  # more only hold more blocks in memory


def in_order(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`. Unlike `Executor.map`, it takes only a few items ahead of the results."""
    threads = min(Settings().threads or os.cpu_count() or 1, MOST_THREADS)
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
