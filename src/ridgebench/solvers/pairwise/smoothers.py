"""Ridge regression on one side of the pairs, as an operator on any labels."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ridgebench.arguments.inputs import sum_of_squares
from ridgebench.arrays import Floats, Indices
from ridgebench.linalg.products import matrix_product
from ridgebench.solvers.ridge import KernelRidgeProblem, RidgeProblem

# Where H's eigenvalues are all below this, I − M would lose that many digits of H.
SMALL_GAIN = 1e-3


class Smoother:
    """H takes labels to fitted values and M = I − H to residuals. Labels have a row an object."""

    def __init__(self, problem: RidgeProblem, penalty: float) -> None:
        self.problem, self.penalty, self._points = problem, penalty, problem.points
        self.is_kernel = isinstance(problem, KernelRidgeProblem)
        problem.solve(penalty)  # refuses a penalty at which rounding would decide
        self.solver = problem.solver
        self._operator, self._grid = problem.residual_operator(penalty), np.array([penalty])
        trace = self._points.trace() if self.is_kernel else sum_of_squares(self._points)
        self._is_small = trace < SMALL_GAIN * penalty

    @cached_property
    def diagonal(self) -> Floats:
        """The diagonal of M."""
        return self._operator.diagonal()

    @cached_property
    def leverages(self) -> Floats:
        """The diagonal of H, which is KM/λ."""
        if not self._is_small:
            return 1 - self.diagonal
        other = self.matrix if self.is_kernel else self.residuals(self._points)
        return np.vecdot(self._points, other) / self.penalty

    @cached_property
    def matrix(self) -> Floats:
        return self.block(np.arange(len(self._points)))

    def block(self, rows: Indices) -> Floats:
        """Return M[rows, rows]; rows may repeat."""
        distinct, places = np.unique(rows, return_inverse=True)
        return self._operator.block(distinct, distinct).take(places, axis=0).take(places, axis=1)

    def residuals(self, labels: Floats) -> Floats:
        return self._operator.apply(labels)

    def coefficients(self, labels: Floats) -> Floats:
        """Return the dual coefficients for a kernel, and the weights for features."""
        return self.problem.with_labels(labels).solve(self.penalty)[0]

    def fitted(self, labels: Floats) -> Floats:
        if self._is_small:
            return matrix_product(self._points, self.coefficients(labels))
        return labels - self.residuals(labels)

    def leave_one_out(self, labels: Floats) -> Floats:
        return self.problem.with_labels(labels).leave_one_out(self._grid)[0]

    def hold_out_each(self, labels: Floats, folds: Sequence[Indices]) -> list[Floats]:
        """Predict each fold's rows from the other rows. Folds may overlap."""
        return [grid[0] for grid in self.problem.with_labels(labels).hold_out(folds, self._grid)]

    def hold_out(self, labels: Floats, folds: Sequence[Indices]) -> Floats:
        """Return the predictions for disjoint folds as one matrix. Rows in no fold are zero."""
        result = np.zeros(labels.shape)
        result[np.concatenate(folds)] = np.concatenate(self.hold_out_each(labels, folds))
        return result
