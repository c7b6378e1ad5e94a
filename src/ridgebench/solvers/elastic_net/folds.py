"""The problems of a cross-validation, with the data read once where the folds allow it."""

from collections.abc import Sequence

import numpy as np

from ridgebench.arrays import EPSILON, Floats, Indices, Matrix
from ridgebench.runtime.threads import map_in_threads
from ridgebench.solvers.elastic_net.moments import Moments, merge
from ridgebench.solvers.elastic_net.problem import ElasticNetProblem, Path
from ridgebench.solvers.elastic_net.routes import (
    MOST_SHARED_FOLDS,
    MOST_SHARED_VALUES,
    WORTH_THREADS,
    choose_route,
)


class FoldProblems:
    """The problem on all rows, and on each split's training rows.

    If the data is tall and the test sets partition it, each test set's moments are taken once. Any
    training set's are then a sum of those, and a test set's squared error a quadratic form.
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
        most_folds = min(MOST_SHARED_FOLDS, MOST_SHARED_VALUES / X.shape[1] ** 2)
        may_share = len(splits) <= most_folds and choose_route(X, True) == "gram"
        if may_share and _is_partition(splits, len(Y), weights):
            is_long = X.size * X.shape[1] > WORTH_THREADS
            tests = [self._problem(test, []) for _, test in splits]
            spread = map_in_threads if is_long else map
            self._parts = list(spread(ElasticNetProblem.find_moments, tests))
        self.whole = self._problem(None, self._parts)

    def training(self, fold: int) -> ElasticNetProblem:
        return self._problem(self._splits[fold][0], self._parts[:fold] + self._parts[fold + 1 :])

    def squared_errors(self, fold: int, path: Path) -> Floats | None:
        """Return each penalty's mean squared test error in O(d²), or None to use the rows."""
        if not self._parts or len(self._splits[fold][1]) < self.whole.width:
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

    def _problem(self, rows: Indices | None, parts: list[Moments]) -> ElasticNetProblem:
        moments = merge(parts, self._intercept) if parts else None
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
