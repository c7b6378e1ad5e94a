"""Make folds: lists of row indices to hold out together."""

import numbers
import random
from collections import defaultdict
from typing import Any

import numpy as np

from ridgebench.support.inputs import as_count
from ridgebench.support.memory import require_memory


def map_ids(ids: Any) -> list[list[int]]:
    """Return the rows of each distinct id, wherever they stand, in order of first appearance."""
    # Objects keep apart the ids that a common type would merge, such as 1 and "1".
    array = np.asarray(ids, dtype=None if hasattr(ids, "dtype") else object)
    if array.ndim == 0 or array.size == 0 or array.shape[1:] not in ((), (1,)):
        raise ValueError(f"ids must be a non-empty list, one id a row, got shape {array.shape}")
    array = array.ravel()
    folds: dict[Any, list[int]] = defaultdict(list)
    try:
        # Ids usually come in runs, and a run costs one step here.
        starts = [0, *((array[1:] != array[:-1]).nonzero()[0] + 1).tolist()]
        runs = map(range, starts, [*starts[1:], len(array)])
        for group, rows in zip(array[starts].tolist(), runs, strict=True):
            folds[group] += rows
        complete = all(group is not None and group == group and group != np.inf for group in folds)
    except TypeError:
        complete = False
    if not complete or -np.inf in folds:
        raise ValueError("ids must hold a finite number or a string for every row")
    return list(folds.values())


def random_folds(ssize: int, k: int, seed: int | None = None) -> list[list[int]]:
    """Deal range(ssize) into `k` random folds, the larger ones first.

    Without a seed, the folds follow `random.seed`.
    """
    size, count = as_count(ssize, "ssize"), as_count(k, "k")
    if count > size:
        raise ValueError(f"k must be at most ssize, {size}, got {count}")
    if seed is not None and not (isinstance(seed, numbers.Integral) and seed >= 0):
        raise ValueError(f"seed must be None or a whole number from 0 on, got {seed!r}")
    require_memory(6 * size, f"Folds of {size:,} rows", "check ssize")
    generator = np.random.default_rng(random.getrandbits(64) if seed is None else seed)
    order = generator.permutation(size)
    return [order[fold::count].tolist() for fold in range(count)]
