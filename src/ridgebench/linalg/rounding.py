"""Take the rounding of float32 or float16 input out of a matrix, so that no model can fit it."""

import math

import numpy as np

from ridgebench.arguments.inputs import sum_of_squares
from ridgebench.arrays import EPSILON, Floats, Matrix
from ridgebench.linalg.matrices import dense
from ridgebench.linalg.symmetric import symmetric_product

# A tall sparse matrix is examined up to this many columns and values, zeros included, which takes
# seconds at most.
_DENSE_COLUMNS, _DENSE_VALUES = 1000, 2**24


def may_fit_rounding(X: Matrix, precision: float | Floats, penalty: float = 0.0) -> bool:
    """Tell whether the rounding of X could reach a fit, and X is small enough to rule that out."""
    (rows, width), is_dense = X.shape, isinstance(X, np.ndarray)
    is_small = width <= min(rows, _DENSE_COLUMNS) and rows * width <= _DENSE_VALUES
    if (coarsest := np.max(precision)) <= EPSILON or not (is_dense or is_small):
        return False
    # A penalty that is a hundred times the squared rounding errors keeps them out.
    return penalty < 100 * coarsest**2 * sum_of_squares(X if is_dense else X.data)


def truncated_to_precision(
    given: Matrix, is_kernel: bool, precision: float | Floats, *, centre: bool = False
) -> Matrix:
    """Remove the directions of a matrix that only rounding to `precision` has filled.

    With `centre`, columns that add up to a constant count as dependent too.
    """
    if not may_fit_rounding(given, precision):
        return given
    matrix, precision = dense(given).astype(float, copy=False), float(np.max(precision))
    if is_kernel:
        unit, lengths = unit_diagonal(matrix)
        values, vectors = np.linalg.eigh(unit)
        floor = 2 * max(precision * np.linalg.norm(unit) / math.sqrt(len(unit)), -values[0])
        root = (lengths[:, None] * vectors * np.sqrt(abs(values)))[:, values > floor]
        return matrix if values[0] > floor else symmetric_product(root)
    (rows, width), lengths = matrix.shape, np.linalg.norm(matrix, axis=0)
    means = matrix.mean(axis=0) * centre
    units = (matrix - means) / np.where(lengths > 0, lengths, 1.0)
    floor = precision * (1 + math.sqrt(width / rows)) / 2
    gram = symmetric_product(units.T if width < rows else units)
    if np.linalg.eigvalsh(gram)[0] > floor:  # far above floor², and cheaper to see than by an SVD
        return given
    left, values, right = np.linalg.svd(units, full_matrices=False)
    return means + (left * (values * (values > floor))) @ (right * lengths)


def unit_diagonal(K: Floats) -> tuple[Floats, Floats]:
    """Return a kernel matrix scaled to a unit diagonal, and the lengths it was divided by."""
    lengths = np.sqrt(np.where(K.diagonal() > 0, K.diagonal(), 1.0))
    return K / lengths / lengths[:, None], lengths
