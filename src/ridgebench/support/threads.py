"""Spread independent pieces of work over the threads that the caller allows BLAS.

One setting (`OMP_NUM_THREADS`, `threadpoolctl.threadpool_limits`) then limits the whole library.
The work must release the GIL: NumPy, SciPy's sparse products, or numba with `nogil=True`.
"""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any, TypeVar

import scipy.linalg  # noqa: F401  (its BLAS must be loaded before the pools are listed)
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

# A block of this many float64 values, and a product of it, stay in a core's cache.
BLOCK_VALUES = 2**16
_UNCHANGED = nullcontext()


@cache
def _blas_pools() -> list[Any]:
    return ThreadpoolController().select(user_api="blas").lib_controllers


class _Shared:
    """BLAS limits are process-wide, so the first to enter sets them and the last restores them."""

    def __init__(self) -> None:
        self.helpers = ThreadPoolExecutor(os.cpu_count(), thread_name_prefix="ridgebench")
        self._lock = threading.Lock()
        self._users = 0
        self._limits: list[int] = []

    def __enter__(self) -> None:
        with self._lock:
            self._users += 1
            if self._users == 1:
                self._limits = [pool.num_threads for pool in _blas_pools()]
                self._set([1] * len(self._limits))

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._set(self._limits)

    def _set(self, limits: list[int]) -> None:
        if max(self._limits, default=1) > 1:
            for pool, limit in zip(_blas_pools(), limits, strict=True):
                pool.set_num_threads(limit)


_shared = _Shared()
if hasattr(os, "register_at_fork"):  # a child has none of its parent's threads
    os.register_at_fork(after_in_child=lambda: globals().update(_shared=_Shared()))


def thread_count() -> int:
    """Return how many threads the caller allows; one inside work that is already spread."""
    return min([pool.num_threads for pool in _blas_pools()], default=1)


def single_threaded_blas() -> AbstractContextManager[Any]:
    """Keep BLAS on one thread, for algebra too small to repay waking the others."""
    return _shared


def blas_threads_for(order: int) -> AbstractContextManager[Any]:
    """Keep BLAS on one thread for a matrix of this order, where more would cost more than save.

    NumPy and SciPy each have a pool whose woken threads spin for a while, against the other's.
    """
    # Below the lower bound BLAS stays on one thread by itself.
    return _shared if 40 < order < 400 else _UNCHANGED


def map_in_threads(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Return `work(item)` for each item in order, so sums do not depend on the thread count."""
    workers = min(thread_count(), len(items)) if len(items) > 1 else 1
    if workers == 1:
        return [work(item) for item in items]
    results: list[Any] = [None] * len(items)
    places = list(range(len(items)))[::-1]

    def take_turns() -> None:
        try:
            while True:
                try:
                    place = places.pop()
                except IndexError:
                    return
                results[place] = work(items[place])
        finally:
            places.clear()  # after an error or an interrupt, the others stop too

    with _shared:
        turns = [_shared.helpers.submit(take_turns) for _ in range(workers - 1)]
        try:
            take_turns()
        finally:
            started = [turn for turn in turns if not turn.cancel()]
            wait(started)
    for turn in started:
        turn.result()
    return results


def row_blocks(rows: int, width: int, *, least: int = 256) -> list[slice]:
    """Cut `rows` rows of `width` values into cache-sized slices of at least `least` rows."""
    step = max(BLOCK_VALUES // max(width, 1), least)
    if 0 < rows <= step:
        return [slice(0, rows)]
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]
