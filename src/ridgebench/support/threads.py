"""Spread independent pieces of work over the threads that the caller allows BLAS.

One setting (`OMP_NUM_THREADS`, `threadpoolctl.threadpool_limits`) then limits the whole library.
The work must release the GIL: NumPy, SciPy's sparse products, or numba with `nogil=True`.
"""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any, TypeVar

import scipy.linalg  # noqa: F401  (its BLAS must be loaded before the pools are listed)
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

# A block of this many float64 values, and a product of it, stay in a core's cache.
BLOCK_VALUES = 2**16

_spreading = threading.Lock()


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def thread_count() -> int:
    """Return how many threads the caller allows."""
    return min((pool.num_threads for pool in _blas().lib_controllers), default=1)


def single_threaded_blas() -> AbstractContextManager[Any]:
    """Keep BLAS on one thread, for algebra too small to repay waking the others."""
    return _blas().limit(limits=1)


def blas_threads_for(order: int) -> AbstractContextManager[Any]:
    """Keep BLAS on one thread for a matrix of this order, where more would cost more than save.

    NumPy and SciPy each have a pool whose woken threads spin for a while, against the other's.
    """
    # Below the lower bound BLAS stays on one thread by itself.
    return single_threaded_blas() if 40 < order < 400 and not _spreading.locked() else nullcontext()


def map_in_threads(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Return `work(item)` for each item in order, so sums do not depend on the thread count."""
    workers = min(thread_count(), len(items)) if len(items) > 1 else 1
    # BLAS limits are process-wide, so one call spreads at a time and nested calls run in place.
    if workers == 1 or not _spreading.acquire(blocking=False):
        return [work(item) for item in items]
    try:
        with single_threaded_blas(), ThreadPoolExecutor(workers) as pool:
            return list(pool.map(work, items))
    finally:
        _spreading.release()


def row_blocks(rows: int, width: int, *, least: int = 256) -> list[slice]:
    """Cut `rows` rows of `width` values into cache-sized slices of at least `least` rows."""
    step = max(BLOCK_VALUES // max(width, 1), least)
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]
