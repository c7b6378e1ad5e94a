"""Kernel ridge regression."""

import warnings

import numpy as np

from ridgebench.solvers.ridge.dual import Dual
from ridgebench.solvers.ridge.problem import RidgeProblem
from ridgebench.support.arrays import Floats, Indices

# Rounding K's entries moves its eigenvalues by about a thousandth of this share of its trace.
_DROWNED_PENALTY = 1e-13
_LARGE_ENTRY = 1e6


def warn_if_drowned(K: Floats, penalty: float) -> None:
    """Warn of a polynomial kernel matrix whose low-order terms are lost in its rounding."""
    if K.trace() > max(penalty / _DROWNED_PENALTY, _LARGE_ENTRY * len(K)):
        warnings.warn(
            f"The polynomial kernel's values reach {K.diagonal().max():.0e}, so their rounding "
            f"outweighs the penalty {penalty:g} and may decide the fit; centre and scale X",
            RuntimeWarning,
            stacklevel=4,
        )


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
