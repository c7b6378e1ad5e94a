"""The Gaussian kernel."""

from typing import Any

import numpy as np
from scipy import sparse

from ridgebench.arguments.inputs import as_positive
from ridgebench.arrays import COMPILED_FROM, Floats, Matrix
from ridgebench.kernel.base import Kernel
from ridgebench.kernel.widths import WIDTH_FACTORS, mean_deviation
from ridgebench.linalg.matrices import dense, is_truly_sparse, squared_row_norms, typical_non_zeros
from ridgebench.linalg.products import BlockFunction, inner_products
from ridgebench.runtime.threads import row_blocks

# Expanding ‖x − z‖² loses as many digits as gamma·‖x‖² has. Up to this size that is harmless.
_HARMLESS_SIZE = 1e3
# Below this share of non-zeros, as in one-hot rows, skipping the zeros beats a matrix product.
_THIN_SHARE = 0.2


class GaussianKernel(Kernel):
    """The kernel k(x, z) = exp(−gamma·‖x − z‖²), which estimators call "rbf".

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n_train, n_features)
        The training rows, which are copied.
    gamma : float, default=1.0
        How fast the kernel falls with distance.
    """

    names = ("rbf",)

    def __init__(self, X: Any, gamma: float = 1.0) -> None:
        super().__init__(X)
        self.gamma = as_positive(gamma, "gamma")

    @classmethod
    def gamma_grid(cls, X: Matrix, shares: Floats) -> Floats:
        # The divisor is the mean squared distance between rows.
        return WIDTH_FACTORS / (2 * mean_deviation(X, shares, 2) or 1.0)

    def block_function(self) -> BlockFunction:
        from ridgebench.linalg.loops import exponentiate_clamped, gaussian_of_thin_rows

        if (thin := self._thin_training_rows()) is not None:
            return lambda rows, out: gaussian_of_thin_rows(
                np.ascontiguousarray(dense(rows)), *thin, self.gamma, out
            )
        exponents = self._exponent_function()

        def evaluate(rows: Matrix, out: Floats) -> Floats:
            exponentiate_clamped(exponents(rows, out))
            return out

        return evaluate

    def _function_for(self, rows: Matrix) -> BlockFunction:
        if rows.shape[0] * self.train_X.shape[0] >= COMPILED_FROM:  # repays loading numba
            return self.block_function()
        exponents = self._exponent_function()
        return lambda rows, out: np.exp(np.minimum(exponents(rows, out), 0.0, out=out), out=out)

    def _thin_training_rows(self) -> tuple[Floats, Floats] | None:
        """Return the training columns and each gamma·‖z‖², if mostly zero and near the origin."""
        share = typical_non_zeros(self.train_X) / self.train_X.shape[1]
        if is_truly_sparse(self.train_X) or share > _THIN_SHARE:
            return None
        sizes = self.gamma * squared_row_norms(self.train_X)
        if sizes.max() > _HARMLESS_SIZE:
            return None
        return np.ascontiguousarray(dense(self.train_X).T), sizes

    def _exponent_function(self) -> BlockFunction:
        """Return the function that gives −gamma·‖x − z‖², which rounding may lift above zero.

        The distances come from one matrix product. Pairs that are close compared with their
        distance from the centre are then subtracted directly.
        """
        gamma, stays_sparse = self.gamma, is_truly_sparse(self.train_X)
        train = self.train_X if stays_sparse else dense(self.train_X)
        expand, sizes = (_sparse_expansion if stays_sparse else _centred_expansion)(train, gamma)
        if sizes.max() <= _HARMLESS_SIZE:
            return expand

        def evaluate(rows: Matrix, out: Floats) -> Floats:
            rows = sparse.csr_array(rows) if stays_sparse else dense(rows)
            is_far = expand(rows, out) < -sizes / _HARMLESS_SIZE
            near_rows, near_train = np.nonzero(~is_far)
            for chunk in row_blocks(len(near_rows), train.shape[1]):
                i, j = near_rows[chunk], near_train[chunk]
                out[i, j] = -gamma * squared_row_norms(rows[i] - train[j])
            return out

        return evaluate


def _centred_expansion(train: Floats, gamma: float) -> tuple[BlockFunction, Floats]:
    """Return the function for gamma·[x, ‖x‖², 1]·[2z, −1, −‖z‖²], and each gamma·‖z‖²."""
    centre = train.sum(axis=0) / len(train)
    shifted = train - centre
    sizes = gamma * squared_row_norms(shifted)
    partners = np.empty((len(train), train.shape[1] + 2))
    np.multiply(shifted, 2 * gamma, out=partners[:, :-2])
    partners[:, -2], partners[:, -1] = -gamma, -sizes

    def expand(rows: Matrix, out: Floats) -> Floats:
        extended = np.empty((len(out), partners.shape[1]))
        extended[:, -2] = squared_row_norms(np.subtract(dense(rows), centre, out=extended[:, :-2]))
        extended[:, -1] = 1.0
        return np.matmul(extended, partners.T, out=out)

    return expand, sizes


def _sparse_expansion(train: Matrix, gamma: float) -> tuple[BlockFunction, Floats]:
    """The same without centring, which would fill the zeros."""
    products, sizes = inner_products(train), gamma * squared_row_norms(train)

    def expand(rows: Matrix, out: Floats) -> Floats:
        np.multiply(products(rows, out), 2 * gamma, out=out)
        out -= sizes
        out -= gamma * squared_row_norms(rows)[:, None]
        return out

    return expand, sizes
