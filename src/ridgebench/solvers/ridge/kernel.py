"""Kernel ridge regression."""

import numpy as np

from ridgebench.solvers.ridge.dual import Dual
from ridgebench.solvers.ridge.problem import RidgeProblem
from ridgebench.support.arrays import Floats, Indices


class KernelRidge(RidgeProblem):
    """f = K·coefficients, for a symmetric positive semi-definite K."""

    def __init__(
        self, K: Floats, Y: Floats, weights: Floats | None = None, intercept: bool = False
    ) -> None:
        super().__init__(K, Y, weights, intercept)

    def restricted(self, rows: Indices) -> "KernelRidge":
        weights = None if self.weights is None else self.weights[rows]
        return KernelRidge(self.points[np.ix_(rows, rows)], self.Y[rows], weights, self.intercept)

    def _make_route(self) -> Dual:
        return Dual(self.points, self._targets, self._roots, self.intercept)

    def _coefficient_places(self, rows: Indices) -> Indices:
        return rows
