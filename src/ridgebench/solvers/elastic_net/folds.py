"""The problems of a cross-validation, with the data read once where the folds allow it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ridgebench.arrays import EPSILON, Floats, Indices, Matrix
from ridgebench.runtime.threads import map_in_threads
from ridgebench.solvers.elastic_net.moments import Moments, merge, without
from ridgebench.solvers.elastic_net.problem import ElasticNetProblem, Path
from ridgebench.solvers.elastic_net.routes import (
    FEWEST_SHARED_VALUES,
    MOST_SHARED_FOLDS,
    MOST_SHARED_VALUES,
    WORTH_THREADS,
    choose_route,
)


class FoldProblems:
    """The problem on all rows, and on each split's training rows.

    If the data is tall and the test sets partition it, each test set's moments are taken once. Any
    training set's are then a sum of those, and a test set's squared error a quadratic form.
    Where they would take more room than the data, each is subtracted from the whole in its turn.
    """

    def __init__(
        self,
        X: Matrix,
        Y: Floats,
        weights: Floats | None,
        intercept: bool,
        splits: Sequence[tuple[Indices, Indices]],
        precision: float | Floats = EPSILON,
    ) -> None:
        self._precision = precision
        self._data, self._splits, self._intercept = (X, Y, weights, intercept), splits, intercept
        self._parts: list[Moments] = []
        self._total: Moments | None = None
        rows, width = X.shape
        if choose_route(X, True) == "gram" and _is_partition(splits, rows, weights):
            room = min(max(rows * width, FEWEST_SHARED_VALUES), MOST_SHARED_VALUES)
            if len(splits) <= min(MOST_SHARED_FOLDS, room / width**2):
                spread: Any = map_in_threads if X.size * width > WORTH_THREADS else map
                self._parts = list(spread(self._moments_of, [test for _, test in splits]))
            self._total = merge(self._parts, intercept) if self._parts else self._moments_of(None)
        self.whole = self._problem(None, self._total)

    def training(self, fold: int) -> ElasticNetProblem:
        (train, test), moments = self._splits[fold], None
        if self._parts:
            moments = merge(self._parts[:fold] + self._parts[fold + 1 :], self._intercept)
        elif self._total:
            moments = without(self._total, self._moments_of(test))
        return self._problem(train, moments)

    def squared_errors(self, fold: int, path: Path) -> Floats | None:
        """Return each penalty's mean squared test error in O(d²), or None to use the rows."""
        if not self._parts:
            return None
        gram, cross, squares, weight, shift, offsets = self._parts[fold]
        width, values, means = len(gram), path.values, shift + offsets
        flat = values.reshape(-1, width)
        spread = squares + np.vecdot(values, (flat @ gram).reshape(values.shape) - 2 * cross)
        bias = means[width:] - np.vecdot(values, means[:width]) - path.intercepts
        errors = (spread / weight + bias**2).mean(axis=1)
        extent = np.sqrt(squares) + np.vecdot(np.abs(values), np.sqrt(gram.diagonal()))
        rounding = EPSILON * (extent**2).mean(axis=1) / weight
        return errors if (rounding <= 1e-10 * errors).all() else None

    def _moments_of(self, rows: Indices | None) -> Moments:
        return self._problem(rows, None).find_moments()

    def _problem(self, rows: Indices | None, moments: Moments | None) -> ElasticNetProblem:
        return ElasticNetProblem(
            *self._data, precision=self._precision, many_penalties=True, rows=rows, moments=moments
        )


def _is_partition(
    splits: Sequence[tuple[Indices, Indices]], rows: int, weights: Floats | None
) -> bool:
    def covers_once(pieces: Sequence[Indices]) -> bool:
        return bool((np.bincount(np.concatenate(pieces), minlength=rows) == 1).all())

    tests = [test for _, test in splits]
    have_weight = weights is None or all(weights[test].any() for test in tests)
    return have_weight and covers_once(tests) and all(map(covers_once, splits))
