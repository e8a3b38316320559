"""Run independent pieces of array work on the cores that the caller allows."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each thread holds a few pieces of work, so this also bounds memory.
MOST_THREADS = 8

_LIMITS = ("VECLIB_MAXIMUM_THREADS", "OMP_NUM_THREADS")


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
    with _cores.claim() as threads:
        if threads == 1:
            for item in remaining:
                collect(work(item))
            return
        # MKL and OpenMP keep a limit for each thread, so every worker must set its own.
        pool = ThreadPoolExecutor(threads, "pysdr", initializer=_limit_to_one_thread)
        try:
            running = deque(pool.submit(work, item) for item in islice(remaining, threads + 1))
            while running:
                collect(running.popleft().result())
                running.extend(pool.submit(work, item) for item in islice(remaining, 1))
        finally:
            pool.shutdown(cancel_futures=True)


def cores() -> int:
    """How many cores the process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def allowed_threads() -> int:
    """How many threads the process's cores and its BLAS limit allow."""
    limits = [pool.num_threads for pool in _libraries().lib_controllers if pool.user_api == "blas"]
    if not limits:  # Apple's Accelerate cannot be asked, so ask the environment.
        settings = (os.environ.get(name, "").partition(",")[0].strip() for name in _LIMITS)
        limits = [int(text) for text in settings if text.isdecimal() and int(text)][:1]
    return int(min(MOST_THREADS, cores(), max(limits, default=MOST_THREADS)))


class _Cores:
    """One call at a time has the cores, and BLAS is held to one thread in the meantime.

    A nested or concurrent call gets one thread, which also keeps two calls from restoring each
    other's BLAS settings.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._limits: Any = None

    @contextmanager
    def claim(self) -> Iterator[int]:
        """Yield how many threads to use."""
        lock = self._lock
        if not lock.acquire(blocking=False):
            yield 1
            return
        try:
            threads = allowed_threads()
            _keep_freed_memory()
            self._limits = _limit_to_one_thread()
            yield threads
        finally:
            self._restore()
            lock.release()

    def reclaim(self) -> None:
        """In a forked child, undo the claim of a thread that did not come along."""
        self._lock = threading.Lock()
        self._restore()

    def _restore(self) -> None:
        if self._limits is not None:
            self._limits.restore_original_limits()
            self._limits = None


def _limit_to_one_thread() -> Any:
    return _libraries().limit(limits=1)


@cache
def _keep_freed_memory() -> None:
    """glibc hands back freed memory beyond twice the largest block that it has seen freed.

    Each piece of work would then fault its arrays in afresh, which doubles a simulation's time. So
    free one large block, as any program with large arrays does. Its pages are never touched.
    """
    np.empty(2**24, np.uint8)


@cache
def _libraries() -> Any:
    return ThreadpoolController()


_cores = _Cores()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_cores.reclaim)
