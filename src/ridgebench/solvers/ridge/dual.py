"""The routes through an n × n kernel matrix, in O(n³)."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ridgebench.arrays import EPSILON, Floats, Matrix
from ridgebench.linalg.design import DesignMatrix
from ridgebench.linalg.matrices import dense
from ridgebench.runtime.memory import require_memory
from ridgebench.runtime.threads import blas_threads_for, row_blocks
from ridgebench.solvers.ridge.basis import Basis
from ridgebench.solvers.ridge.eigen import zero_rows
from ridgebench.solvers.ridge.inverses import CholeskyInverse, Inverse
from ridgebench.solvers.ridge.residuals import Residuals
from ridgebench.solvers.ridge.route import Model, Request, Route
from ridgebench.solvers.ridge.spectral import Spectral
from ridgebench.solvers.ridge.thresholds import (
    BAND_ROWS,
    BAND_ROWS_A_SOLVE,
    BAND_WIDTH,
    GRADED_WEIGHTS,
    MANY_PENALTIES,
    SAFE_KERNEL_EIGENVALUE,
    TRIDIAGONAL_ROWS,
)

_WAY_OUT = "use a reduced set (basis_vectors or n_basis) of a few thousand rows at most"


def penalty_range(trace: float) -> tuple[float, float]:
    """Return the penalties worth trying on a kernel matrix with this weighted trace."""
    return (10 * SAFE_KERNEL_EIGENVALUE * trace, 10 * trace) if trace else (1.0, 1.0)


class Dual:
    """A kernel matrix with weights, and its factorisations, each made when it is first used.

    `targets` counts those that the factorisations will serve in all.
    """

    def __init__(
        self, K: Floats, sqrt_weights: Floats | None, intercept: bool, targets: int
    ) -> None:
        require_memory(2.0 * len(K) ** 2, f"A kernel fit to {len(K):,} rows", _WAY_OUT)
        self.K, self.intercept, self._is_weighted = K, intercept, sqrt_weights is not None
        self._targets = targets
        self.sqrt_weights = np.ones(len(K)) if sqrt_weights is None else sqrt_weights
        weights = self.sqrt_weights**2
        self.diagonal = K.diagonal() * weights
        self._is_graded = weights.max() > GRADED_WEIGHTS * weights.min()
        # A few very heavy rows do not set the scale of the penalties.
        self.trace = len(K) * float((np.median if self._is_graded else np.mean)(self.diagonal))
        self.cholesky = CholeskyInverse(K, self.sqrt_weights, intercept)

    def well_conditioned(self, request: Request, safe_share: float) -> str | None:
        """Name the quickest route on which no eigenvalue is under `safe_share` of the trace."""
        penalty, count = request.smallest, len(self.K)
        if request.penalties >= MANY_PENALTIES and not self._is_graded:
            shortfall = safe_share * self.trace - penalty
            if shortfall < 0 or shortfall < self._smallest_eigenvalue:
                if count < TRIDIAGONAL_ROWS or request.wants_eigenvectors:
                    return "eigen"
                fewest = BAND_ROWS_A_SOLVE * max(request.penalties, self._targets)
                name = "band" if count >= max(BAND_ROWS, fewest) else "tridiagonal"
                if getattr(self, name).is_positive_at(penalty):
                    return name
        # Cholesky is judged at a unit diagonal, where the trace is the number of rows.
        if penalty > safe_share * count * self.diagonal.max():
            return "cholesky" if self.cholesky.is_positive_at(penalty) else None
        is_safe = self.cholesky.smallest_eigenvalue(penalty) > safe_share * count
        return "cholesky" if is_safe and not zero_rows(self.K).any() else None

    def route(self, name: str) -> "DualRoute":
        """Return the route "cholesky", "tridiagonal", "band" or "eigen"."""
        return DualRoute(name, getattr(self, name), self)

    @cached_property
    def tridiagonal(self) -> Inverse:
        return self._reduced(1)

    @cached_property
    def band(self) -> Inverse:
        return self._reduced(BAND_WIDTH)

    def _reduced(self, width: int) -> Inverse:
        from ridgebench.solvers.ridge.band import BandInverse  # loads numba

        return BandInverse(*self._centred(sign=1), width)

    @cached_property
    def eigen(self) -> Residuals:
        matrix, constant = self._centred(sign=-1)  # a negative eigenvalue cannot mix with K's own
        with blas_threads_for(10 * len(matrix) ** 3):
            values, vectors = np.linalg.eigh(matrix)
        values = values.clip(min=0)
        if constant is not None:
            values[0], vectors[:, 0] = math.inf, constant
        return Spectral(Basis(DesignMatrix(vectors), None, math.inf), values)

    @cached_property
    def _smallest_eigenvalue(self) -> float:
        return self.cholesky.smallest_eigenvalue(0.0) * self.diagonal.min()

    def _centred(self, sign: int) -> tuple[Floats, Floats | None]:
        """Return a copy of K, weighted and for an intercept centred, and the unit constant vector.

        Centring makes that an eigenvector. Its eigenvalue is moved from 0 to the `sign`'s side.
        """
        K, u = self.K, self.sqrt_weights
        require_memory(3.0 * len(K) ** 2, f"A grid of penalties on {len(K):,} rows", _WAY_OUT)
        self.cholesky = CholeskyInverse(K, u, self.intercept)  # frees its factors
        if not self.intercept:
            return K * np.outer(u, u) if self._is_weighted else K.copy(), None
        total = u @ u
        means = np.einsum("ij,j->i", K, u**2 / total)
        halves = means - means @ u**2 / (2 * total)
        mean_eigenvalue = (K.diagonal() - 2 * halves) @ u**2 / len(K)
        eigenvalue = max(mean_eigenvalue, math.sqrt(EPSILON) * self.trace) or 1.0
        halves -= sign * eigenvalue / (2 * total)
        result = np.empty(K.shape)
        for rows in row_blocks(len(K), len(K), least=8):
            block = np.subtract(K[rows], halves, out=result[rows])
            block -= halves[rows, None]
            block *= u
            block *= u[rows, None]
        return result, u / math.sqrt(total)


@dataclass
class DualRoute(Route):
    """The coefficients are u·M·targets / λ, with u the square-root weights.

    The intercept is what one row's label leaves after its prediction and its residual.
    """

    name: str
    residuals: Residuals
    dual: Dual

    def solve(self, penalty: float, targets: Floats) -> Model:
        duals, u = self.residuals.duals(penalty, targets), self.dual.sqrt_weights
        coefficients = u[:, None] * duals
        if not self.dual.intercept:
            return coefficients, np.zeros(targets.shape[1])
        row = self._smallest_row(penalty)
        fitted = (targets[row] - penalty * duals[row]) / u[row]
        return coefficients, fitted - self.dual.K[row] @ coefficients

    def influence(self, points: Matrix, penalty: float) -> Floats:
        u, row = self.dual.sqrt_weights, self._smallest_row(penalty)
        label = (np.arange(len(u)) == row) * self.dual.intercept / u
        columns = (dense(points) - self.dual.intercept * self.dual.K[row]) * u - penalty * label
        return self.residuals.duals(penalty, columns.T).T + label

    def _smallest_row(self, penalty: float) -> int:
        """Return the row whose equation has the least rounding error."""
        return int(np.argmin((self.dual.diagonal + penalty) / self.dual.sqrt_weights**2))
