"""The matrix that the classifiers' compiled loops read, and the way back to X's coefficients."""

import numpy as np
from scipy import linalg, sparse

from ridgebench.arrays import EPSILON, Floats, Matrix
from ridgebench.linalg.design import DesignMatrix
from ridgebench.linalg.design_rounding import without_rounding
from ridgebench.linalg.matrices import dense, typical_non_zeros
from ridgebench.linalg.symmetric import pivoted_cholesky, symmetric_product
from ridgebench.runtime.memory import require_memory
from ridgebench.solvers.glm.routes import LARGEST_HESSIAN
from ridgebench.solvers.margin.routes import DENSE_SHARE, is_worth_rotating

# X's rounding is removed once fitting it could give a column this much effect on the scores.
_HARMLESS_EFFECT = 1e-2
# A Cholesky factor of the rows' inner products keeps eight digits down to pivots of this share.
_LEAST_PIVOT = 1e-4


class Coordinates:
    """`matrix` gives the same scores and penalties as X, and is quicker to solve.

    It is the design matrix without its weights, as an array or as CSR: with an intercept, the
    columns are shifted and a last one holds ones. If `rotate` says that the penalty is blind to
    rotations, wide dense rows are written in an orthonormal basis of their span, at O(n²d). If
    `largest_C` is enough to fit the rounding of an X that came with a lower `precision`, that
    rounding is removed. None of this looks at the labels, so folds may share it.
    """

    def __init__(
        self,
        X: Matrix,
        weights: Floats | None,
        *,
        intercept: bool,
        rotate: bool,
        precision: float | Floats = EPSILON,
        largest_C: float = 0.0,
    ) -> None:
        count, width = X.shape
        require_memory(
            3 * width, f"A model of {width:,} columns", "number the columns without gaps"
        )
        X = _in_faster_layout(X)
        rotate = rotate and isinstance(X, np.ndarray) and is_worth_rotating(count, width)
        self._design = DesignMatrix(
            X,
            None if weights is None else np.sqrt(weights),
            ones=intercept,
            centre=intercept and rotate,
            always_shift=True,
            drop_empty=True,
        )
        self.matrix = self._design.to_matrix(weighted=False)
        self._span: _RowSpan | None = None
        if rotate:
            self._span = _RowSpan(self.matrix[:, :width], is_centred=intercept)
            self.matrix = np.column_stack([self._span.rows, self.matrix[:, width:]])
        elif np.max(precision) > EPSILON and self._design.width <= LARGEST_HESSIAN:
            self._remove_rounding(precision, largest_C)

    def restore(self, solution: Floats) -> tuple[Floats, Floats]:
        """Turn (outputs, columns of `matrix`) into X's coefficients and the intercepts."""
        if self._span is not None:
            slopes, intercepts = np.hsplit(solution, [self._span.rows.shape[1]])
            solution = np.hstack([self._span.restore(slopes), intercepts])
        coefficients, intercepts = self._design.restore(solution.T)
        return np.ascontiguousarray(coefficients.T), intercepts

    def _remove_rounding(self, precision: float | Floats, C: float) -> None:
        design = self._design
        norms, errors = np.sqrt(design.squared_norms()), np.zeros(design.width)
        sizes = np.hypot(norms[: len(design.shift)], design.total_weight**0.5 * design.shift)
        errors[: len(sizes)] = np.broadcast_to(precision, design.n_features)[design.used] * sizes
        # The gradient along rounding is about `errors`, and C times that is the coefficient.
        if (errors * norms).max() > _HARMLESS_EFFECT * design.total_weight**0.5 / max(C, EPSILON):
            self.matrix = without_rounding(self.matrix, errors, design.sqrt_weights)


class _RowSpan:
    """`rows` is L in X = LQᵀ, where Q has orthonormal columns.

    L is the Cholesky factor of XXᵀ if that keeps enough digits, and Q then stays implicit. QR,
    which costs four times as much, serves otherwise.
    """

    def __init__(self, X: Floats, is_centred: bool) -> None:
        products = symmetric_product(X)
        upper, order = pivoted_cholesky(products, _LEAST_PIVOT**2 * products.diagonal().max())
        factor, rank = upper.T, len(upper)
        self._triangle: Floats | None = None
        if rank >= max(len(X) - is_centred, 1):
            self.rows, self._triangle = factor[np.argsort(order)], factor[:rank]
            self._spanning, self._chosen = X, order[:rank]
        else:
            basis, upper = linalg.qr(X.T, mode="economic", check_finite=False)
            self.rows, self._spanning, self._chosen = upper.T, basis.T, np.arange(len(upper))

    def restore(self, slopes: Floats) -> Floats:
        if self._triangle is not None:
            slopes = linalg.solve_triangular(self._triangle, slopes.T, trans="T", lower=True).T
        mixture = np.zeros((len(slopes), len(self._spanning)))
        mixture[:, self._chosen] = slopes
        return mixture @ self._spanning


def _in_faster_layout(X: Matrix) -> Matrix:
    """Return a well-filled X as an array and a mostly empty one, such as one-hot data, as CSR."""
    if sparse.issparse(X):
        is_thin = 0 < X.nnz < DENSE_SHARE * X.shape[0] * X.shape[1]
        # A private copy, since a read-only array would make numba compile everything again.
        return X.copy() if is_thin else dense(X)
    if not 0 < typical_non_zeros(X) < DENSE_SHARE / 2 * X.shape[1]:
        return X
    # Several times faster than SciPy's conversion.
    rows, columns = np.divmod(np.flatnonzero(X != 0), X.shape[1])
    bounds = np.searchsorted(rows, np.arange(len(X) + 1))
    return sparse.csr_array((X[rows, columns], columns, bounds), X.shape)
