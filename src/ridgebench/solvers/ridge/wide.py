"""Linear ridge regression on more columns than rows, through the rows' inner products."""

import math
from functools import cached_property

import numpy as np
from scipy import linalg, sparse

from ridgebench.arrays import EPSILON, Indices, Matrix
from ridgebench.linalg.design import DesignMatrix
from ridgebench.linalg.matrices import ComputedRows, dense, is_truly_sparse
from ridgebench.linalg.products import row_products
from ridgebench.solvers.ridge.dual import Dual
from ridgebench.solvers.ridge.eigen import KernelFeatures
from ridgebench.solvers.ridge.primal import Primal
from ridgebench.solvers.ridge.route import MappedRoute, Route
from ridgebench.solvers.ridge.thresholds import CLEAR_GAP, DOMINANT_COLUMN, SAFE_WIDE_EIGENVALUE


class Wide:
    """The routes through the rows' inner products, in O(n²·d + n³) or less for sparse rows."""

    def __init__(self, X: Matrix, primal: Primal, targets: int) -> None:
        self._targets = targets
        self._X, self._primal, self._sqrt_weights = X, primal, primal.design.sqrt_weights
        self._intercept = primal.bias == math.inf
        self._shift = primal.design.shift if self._intercept and primal.design.shift.any() else None

    def route(self, name: str) -> Route:
        if name == "low_rank":
            return self._low_rank
        inner = self.dual.route(name.removeprefix("dual_"))
        return MappedRoute(name, inner, [self._transposed], self._shift, self._constant)

    @cached_property
    def dual(self) -> Dual:
        columns = self._transposed
        K = columns.gram() if isinstance(columns, DesignMatrix) else row_products(columns.T)
        # A free intercept absorbs any constant, and this one keeps K regular where X is centred.
        self._constant = np.median(K.diagonal()) / len(K) if self._intercept else self._primal.bias
        K += self._constant
        return Dual(K, self._sqrt_weights, self._intercept, self._targets)

    @cached_property
    def safe_share(self) -> float:
        """The share of the trace that an eigenvalue needs, also to stand above X's rounding."""
        shift, trace = self._primal.design.shift, self.dual.trace or 1.0
        unshifted = trace + self._primal.design.total_weight * (shift @ shift)
        rounding = np.max(self._primal.precision) ** 2 * unshifted / trace
        return max(SAFE_WIDE_EIGENVALUE, CLEAR_GAP * rounding)

    @cached_property
    def _transposed(self) -> Matrix:
        """(X − shift)ᵀ. Where that would copy a dense X, it is computed in blocks of columns."""
        X, shift = self._X, self._shift
        if not isinstance(X, np.ndarray) or (shift is None and X.dtype == float):
            return self._shifted.T
        shifts = np.zeros(X.shape[1]) if shift is None else shift
        return DesignMatrix(ComputedRows(X.T.shape, lambda part: (X[:, part] - shifts[part]).T))

    @cached_property
    def _shifted(self) -> Matrix:
        X = self._X if self._shift is None else self._primal.design.load()
        return X if is_truly_sparse(self._X) else dense(X)

    @cached_property
    def _low_rank(self) -> Route:
        """Fit the dominant sparse columns beside at most n with the others' inner products."""
        X = sparse.csr_array(self._shifted)
        dominant, others = _dominant_columns(X), X.copy()
        others.data[np.isin(X.indices, dominant)] = 0.0
        precision = np.broadcast_to(self._primal.precision, X.shape[1])
        own = KernelFeatures(row_products(others), max(EPSILON, precision.max() ** 2))
        features, bias = np.hstack([dense(X[:, dominant]), own.features]), self._primal.bias
        design = DesignMatrix(features, self._sqrt_weights, ones=bias > 0)
        primal = Primal(design, bias, np.append(precision[dominant], own.precision), own.noise)
        picked = sparse.eye_array(X.shape[1], format="csc")[:, dominant]
        maps = (
            sparse.hstack([picked, others.T]),
            linalg.block_diag(np.eye(len(dominant)), own.to_duals),
        )
        return MappedRoute("low_rank", primal.svd, maps, self._shift)


def _dominant_columns(X: Matrix) -> Indices:
    """Return the largest columns, n at most, beside which a sum would lose all the others."""
    squares = np.bincount(X.indices, X.data**2, X.shape[1])
    order = np.argsort(squares)[X.shape[1] - np.count_nonzero(squares) :]
    steps = (
        np.flatnonzero(squares[order[1:]] > DOMINANT_COLUMN * np.cumsum(squares[order[:-1]])) + 1
    )
    return order[steps[steps >= len(order) - X.shape[0]].min(initial=len(order)) :]
