"""What the rankers share: no bias, queries, preferences and held-out predictions."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from ridgebench.learner.design import Design
from ridgebench.predictor.linear import without_single_output
from ridgebench.predictor.pairwise import as_pairs
from ridgebench.solvers.ranking.preferences import Preferences
from ridgebench.support.arrays import Floats, Indices
from ridgebench.utilities.cross_validation import map_ids


def ranking_design(
    X: Any, kernel: str, basis_vectors: Any, parameters: dict[str, Any], *, copy: bool = True
) -> Design:
    if kernel == "LinearKernel" and np.any(parameters.get("bias", 0) != 0):
        raise ValueError("bias must be 0 or left out: a constant does not change a ranking")
    return Design(X, kernel, basis_vectors, parameters, default_bias=0.0, copy=copy)


def as_queries(qids: Any, name: str, rows: int) -> Indices:
    """Number each row's query in order of first appearance. A query's rows may be scattered."""
    try:
        groups = map_ids(qids)
    except ValueError as error:
        raise ValueError(f"{name} must hold one query id a row: {error}") from None
    sizes = list(map(len, groups))
    if sum(sizes) != rows:
        raise ValueError(f"{name} must hold an id for each of the {rows} rows, got {sum(sizes)}")
    if len(groups) == rows:
        raise ValueError(f"{name} gives each row a query of its own, which leaves nothing to rank")
    queries = np.empty(rows, np.intp)
    queries[list(chain.from_iterable(groups))] = np.arange(len(groups)).repeat(sizes)
    return queries


def tie_equal_rows(classes: Indices, folds: Sequence[Indices], predictions: list[Floats]) -> None:
    """Give a fold's equal rows one prediction, so that rounding cannot break their tie."""
    if classes.max() == len(classes) - 1:
        return
    for fold, values in zip(folds, predictions, strict=True):
        _, firsts, places = np.unique(classes[fold], return_index=True, return_inverse=True)
        values[:] = values[:, firsts[places]]


def by_grid_point(predictions: list[Floats]) -> list[list[Floats]]:
    """Return held-out predictions as [grid point][fold]."""
    return list(map(list, zip(*map(without_single_output, predictions), strict=True)))


def as_preferences(lists: dict[str, Any], rows: int) -> Preferences:
    starts, ends = as_pairs(lists, (rows, rows))
    if (starts == ends).any():
        raise ValueError(f"{' and '.join(lists)} prefer a row to itself")
    return Preferences(starts, ends, rows)
