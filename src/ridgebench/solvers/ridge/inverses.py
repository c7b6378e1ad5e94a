"""The residual operator M = λ·Z·Zᵀ, from a factor Z of (K + λI)⁻¹.

K is weighted here: diag(u)·K·diag(u), with u the square-root weights. With an intercept, Z lacks
one direction, so that M·u = 0.
"""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
from scipy.linalg import blas, lapack

from ridgebench.arrays import Floats, Indices
from ridgebench.linalg.matrices import squared_row_norms
from ridgebench.linalg.panels import triangular_inverse
from ridgebench.linalg.products import matrix_product
from ridgebench.linalg.symmetric import cholesky, smallest_eigenvalue, symmetric_product
from ridgebench.runtime.progress import tracked
from ridgebench.runtime.threads import blas_threads_for
from ridgebench.solvers.ridge.latest import remembers_latest
from ridgebench.solvers.ridge.residuals import Residuals, map_folds, solve_or_nan


class Inverse(Residuals):
    @abstractmethod
    def is_positive_at(self, penalty: float) -> bool:
        """Tell whether K + λI is positive definite as this factorisation has it."""

    @abstractmethod
    def _inverse_factor(self, penalty: float) -> Floats:
        """Return Z."""

    def apply(self, penalty: float, values: Floats) -> Floats:
        columns = values.reshape(len(values), -1)
        return penalty * self.duals(penalty, columns).reshape(values.shape)

    def diagonal(self, penalty: float) -> Floats:
        return penalty * squared_row_norms(self._inverse_factor(penalty))

    def block(self, penalty: float, rows: Indices, columns: Indices) -> Floats:
        Z = self._inverse_factor(penalty)
        if rows is columns:
            return penalty * symmetric_product(Z[rows])
        return penalty * matrix_product(Z[rows], Z[columns].T)

    def leave_one_out(self, penalties: Floats, targets: Floats) -> Floats:
        result = np.empty((len(penalties), *targets.shape))
        for predictions, penalty in zip(result, tracked(penalties, "Penalties"), strict=True):
            residuals = self.duals(penalty, targets) * (penalty / self.diagonal(penalty))[:, None]
            np.subtract(targets, residuals, out=predictions)
        return result

    def hold_out(
        self, folds: Sequence[Indices], penalties: Floats, targets: Floats
    ) -> list[Floats]:
        by_penalty = [self._hold_out_at(folds, p, targets) for p in tracked(penalties, "Penalties")]
        return [np.array(predictions) for predictions in zip(*by_penalty, strict=True)]

    def _hold_out_at(
        self, folds: Sequence[Indices], penalty: float, targets: Floats
    ) -> list[Floats]:
        Z, duals = self._inverse_factor(penalty), self.duals(penalty, targets)

        def predict(fold: Indices) -> Floats:
            return targets[fold] - solve_or_nan(symmetric_product(Z[fold]), duals[fold])

        return map_folds(predict, folds, len(Z))


class CholeskyInverse(Inverse):
    """Z = S·L⁻ᵀ·(I − v·vᵀ), where L·Lᵀ = S·(K + λI)·S has a diagonal near 1, and v ∝ L⁻¹·S·u.

    K is not centred, so that every row keeps its digits however small it is beside the others.
    """

    def __init__(self, K: Floats, sqrt_weights: Floats, intercept: bool) -> None:
        self._K, self._sqrt_weights, self._intercept = K, sqrt_weights, intercept

    def is_positive_at(self, penalty: float) -> bool:
        return self._factor(penalty) is not None

    @remembers_latest
    def smallest_eigenvalue(self, penalty: float) -> float:
        """Estimate that of L·Lᵀ."""
        return smallest_eigenvalue(self._factor(penalty))

    @remembers_latest
    def duals(self, penalty: float, targets: Floats) -> Floats:
        factor, scales = self._factor(penalty), self._scales(penalty)[:, None]
        with blas_threads_for(2 * targets.size * len(targets)):
            half = lapack.dtrtrs(factor, scales * targets, lower=True)[0]
            half = without_direction(half, self._constant_direction(penalty))
            return scales * lapack.dtrtrs(factor, half, lower=True, trans=True, overwrite_b=True)[0]

    @remembers_latest
    def _inverse_factor(self, penalty: float) -> Floats:
        factor = self._factor(penalty)
        assert factor is not None
        inverse = triangular_inverse(factor)
        inverse *= self._scales(penalty)
        return without_direction(inverse, self._constant_direction(penalty)).T

    @remembers_latest
    def _factor(self, penalty: float) -> Floats | None:
        scales = self._scales(penalty)
        matrix = self._K * (scales * self._sqrt_weights)
        matrix *= (scales * self._sqrt_weights)[:, None]
        np.fill_diagonal(matrix, matrix.diagonal() + penalty * scales**2)
        return cholesky(matrix, overwrite=True)

    def _scales(self, penalty: float) -> Floats:
        """Return S as powers of two, which round nothing."""
        exponents = np.frexp(self._K.diagonal() * self._sqrt_weights**2 + penalty)[1]
        return np.ldexp(1.0, -(exponents // 2))

    def _constant_direction(self, penalty: float) -> Floats | None:
        if not self._intercept:
            return None
        constant = self._scales(penalty) * self._sqrt_weights
        direction = blas.dtrsv(self._factor(penalty), constant, lower=True)
        return direction / blas.dnrm2(direction)


def without_direction(columns: Floats, unit: Floats | None) -> Floats:
    """Remove a unit vector, if any, from each column; in place for Fortran order."""
    if unit is None:
        return columns
    shares = blas.dgemv(1.0, columns, unit, trans=True)
    return blas.dger(-1.0, unit, shares, a=columns, overwrite_a=True)
