"""Run independent pieces of array work on the cores that the caller allows."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import chain, islice
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each thread holds a few pieces of work, so this also bounds memory.
MOST_THREADS = 8

_team = threading.Lock()


def pieces(total: int, size: int) -> Iterator[slice]:
    """Cut ``range(total)`` into near-equal slices of at most ``size``."""
    count = -(-total // max(size, 1))
    if 1 < count < total:
        count += count % 2  # With an odd piece over, one thread would finish alone.
    return (slice(i * total // count, (i + 1) * total // count) for i in range(count))


def in_order(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    collect: Callable[[Result], object] = lambda result: None,
) -> None:
    """Do ``collect(work(item))`` for each item, with only ``work`` on other threads.

    Items are taken and results collected in order, a few at a time, so the outcome does not
    depend on the number of threads, memory stays bounded, and Ctrl-C is prompt.
    """
    remaining = iter(items)
    head = list(islice(remaining, 2))
    if len(head) == 1:
        collect(work(head[0]))
        return
    remaining = chain((head.pop(0) for _ in range(len(head))), remaining)
    with _claim_cores() as threads:
        if threads == 1:
            for item in remaining:
                collect(work(item))
            return
        from concurrent.futures import ThreadPoolExecutor

        pool = ThreadPoolExecutor(threads, thread_name_prefix="pysdr")
        try:
            running = deque(pool.submit(work, item) for item in islice(remaining, threads + 1))
            while running:
                collect(running.popleft().result())
                running.extend(pool.submit(work, item) for item in islice(remaining, 1))
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def _claim_cores() -> Iterator[int]:
    """Yield how many threads to use, with BLAS held to one thread in the meantime.

    One call at a time has the cores. A nested or concurrent call gets one thread, which also
    keeps two calls from restoring each other's BLAS settings.
    """
    if not _team.acquire(blocking=False):
        yield 1
        return
    try:
        blas = _blas()
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        limits = [library.num_threads for library in blas.lib_controllers]
        with blas.limit(limits=1):
            yield min(MOST_THREADS, cores or 1, max(limits, default=MOST_THREADS))
    finally:
        _team.release()


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
