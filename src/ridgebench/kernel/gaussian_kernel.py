"""The Gaussian kernel."""

from typing import Any

import numpy as np
from scipy import sparse

from ridgebench.kernel.base import BlockFunction, Kernel, inner_products
from ridgebench.support.arrays import Floats, Matrix
from ridgebench.support.inputs import as_positive
from ridgebench.support.matrices import dense, is_truly_sparse, squared_row_norms
from ridgebench.support.threads import row_blocks

# Expanding ‖x − z‖² loses as many digits as gamma·‖x‖² has. Up to this size that is harmless.
_HARMLESS_SIZE = 1e3


class GaussianKernel(Kernel):
    """k(x, z) = exp(−gamma·‖x − z‖²)."""

    def __init__(self, X: Any, gamma: float = 1.0) -> None:
        super().__init__(X)
        self.gamma = as_positive(gamma, "gamma")

    def block_function(self) -> BlockFunction:
        exponents = self.exponent_function()
        return lambda rows, out: np.exp(exponents(rows, out), out=out)

    def exponent_function(self) -> BlockFunction:
        """Return the function that gives −gamma·‖x − z‖², from which any smaller gamma follows.

        The distances come from one matrix product of centred rows. Pairs that are close compared
        with their distance from the centre are then subtracted directly.
        """
        gamma, train = self.gamma, self.train_X
        stays_sparse = is_truly_sparse(train)
        if not stays_sparse:
            train = dense(train)
            centre = train.mean(axis=0)

        def extended(rows: Matrix) -> Matrix:
            """Return [x, ‖x‖², 1]: against [2z, −1, −‖z‖²] its product is the whole expansion."""
            if stays_sparse:
                ends = np.column_stack([squared_row_norms(rows), np.ones(rows.shape[0])])
                return sparse.hstack([sparse.csr_array(rows), sparse.csr_array(ends)], "csr")
            result = np.empty((rows.shape[0], rows.shape[1] + 2))
            result[:, -2] = squared_row_norms(np.subtract(dense(rows), centre, out=result[:, :-2]))
            result[:, -1] = 1.0
            return result

        shifted = train if stays_sparse else train - centre
        sizes = gamma * squared_row_norms(shifted)
        ends = np.column_stack([np.full(len(sizes), -gamma), -sizes])
        if stays_sparse:
            partners = sparse.hstack([2 * gamma * shifted, sparse.csr_array(ends)], "csr")
        else:
            partners = np.hstack([2 * gamma * shifted, ends])
        products = inner_products(partners)
        cancels = sizes.max() > _HARMLESS_SIZE

        def evaluate(rows: Matrix, out: Floats) -> Floats:
            products(extended(rows), out)
            if cancels:
                rows = sparse.csr_array(rows) if stays_sparse else dense(rows)
                near_rows, near_train = np.nonzero(out > -sizes / _HARMLESS_SIZE)
                for chunk in row_blocks(len(near_rows), train.shape[1]):
                    i, j = near_rows[chunk], near_train[chunk]
                    out[i, j] = -gamma * squared_row_norms(rows[i] - train[j])
            return np.minimum(out, 0.0, out=out)

        return evaluate
