"""The centred, weighted columns Z of data too wide for a whole Gram matrix."""

import numpy as np
from scipy import sparse

from ridgebench.solvers.elastic_net.moments import centre_rows
from ridgebench.support.arrays import Floats, Indices, Matrix
from ridgebench.support.matrices import dense, squared_row_norms


class Design:
    """Zᵀ = stored − offsets·unitᵀ, a row a feature, with `unit` the weights' roots at length 1.

    Dense data is centred outright. So is a sparse column whose mean exceeds its spread, which is
    more than half full. The other sparse columns keep their zeros and carry their mean in
    `offsets`, where it is too small to cancel any digits.
    """

    def __init__(self, X: Matrix, weights: Floats | None, intercept: bool) -> None:
        """Take over X, which is overwritten."""
        rows, width = X.shape
        roots = np.ones(rows) if weights is None else np.sqrt(weights)
        length = np.linalg.norm(roots)
        self.unit = roots / length
        self.is_sparse = sparse.issparse(X)
        self.offsets, self.means = np.zeros(width), np.zeros(width)
        if not self.is_sparse:
            self.means = centre_rows(X, weights, intercept).mean
            self.stored = X.T
            self.squares = squared_row_norms(self.stored)
            return
        self.stored = columns = X.T.tocsr()
        if weights is not None:
            self.stored = columns.copy()
            self.stored.data *= roots[columns.indices]
        self.squares = squared_row_norms(self.stored)
        if intercept:
            self.offsets = self.stored @ self.unit
            self.means = self.offsets / length
            is_shifted = 2 * self.offsets**2 > self.squares
            self.squares -= self.offsets**2
            if is_shifted.any():
                self._centre_outright(columns, np.flatnonzero(is_shifted), weights)

    def combine(self, columns: Indices, coefficients: Floats) -> Floats:
        """Return Z·β for each row of coefficients on `columns`."""
        used = coefficients.any(axis=0)
        columns, coefficients = columns[used], coefficients[:, used]
        product = coefficients @ self.stored[columns]
        return product - np.outer(coefficients @ self.offsets[columns], self.unit)

    def correlate(self, residuals: Floats) -> Floats:
        """Return Zᵀ·r for each row of centred residuals, which the offsets cannot affect."""
        return residuals @ self.stored.T

    def gram(self, first: Indices, second: Indices) -> Floats:
        product = dense(self.stored[first] @ self.stored[second].T)
        return product - np.outer(self.offsets[first], self.offsets[second])

    def dense_columns(self, columns: Indices) -> Floats:
        return dense(self.stored[columns]).T - np.outer(self.unit, self.offsets[columns])

    def _centre_outright(self, columns: Matrix, shifted: Indices, weights: Floats | None) -> None:
        block = columns[shifted].toarray()
        self.means[shifted] = centre_rows(block.T, weights, True).mean
        self.offsets[shifted] = 0.0
        self.squares[shifted] = squared_row_norms(block)
        order = np.arange(len(self.means))
        order[shifted] = len(order) + np.arange(len(shifted))
        self.stored = sparse.vstack([self.stored, sparse.csr_array(block)], format="csr")[order]
