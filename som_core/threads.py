"""Share independent pieces of work between threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar

from joblib import cpu_count
from threadpoolctl import ThreadpoolController

from som_core.settings import settings

Item = TypeVar("Item")
Result = TypeVar("Result")
_MOST_IN_ORDER = 4  # more threads only hold more items in memory
_WORTH_A_THREAD = 20_000_000  # multiply-adds; less is done before a thread has started


@cache
def thread_count() -> int:
    """joblib's count respects CPU affinity and a container's quota."""
    return settings().threads or cpu_count()


def in_parts(work: Callable[[int, int], object], count: int, cost_each: int) -> None:
    """Call `work(start, stop)` on parts of range(count). It must release the GIL and write only its own part."""
    threads = min(thread_count(), count, count * cost_each // _WORTH_A_THREAD)
    if threads <= 1:
        work(0, count)
        return
    bounds = [count * part // threads for part in range(threads + 1)]
    # A pool for each call: one kept between calls would hang in a forked job.
    with ThreadPoolExecutor(threads - 1) as pool:
        others = pool.map(work, bounds[1:-1], bounds[2:])
        work(0, bounds[1])
        list(others)


def in_order(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`. Unlike `Executor.map`, it takes only a few items ahead of the results.

    For work in Arrow and NumPy, which release the GIL.
    """
    threads = min(thread_count(), _MOST_IN_ORDER)
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()


def single_blas_thread() -> AbstractContextManager[Any]:
    """BLAS rounds differently on each number of threads, and its idle threads spin against ours."""
    return _controller().limit(limits=1)
