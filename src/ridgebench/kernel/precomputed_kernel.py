"""Kernel values that the caller computed."""

from typing import Any

import numpy as np
from scipy.linalg import lapack

from ridgebench.support.arrays import Floats, Matrix
from ridgebench.support.inputs import as_count, as_floats, as_test_matrix
from ridgebench.support.matrices import dense
from ridgebench.support.threads import row_blocks

# Relative to the largest entry. It lets through a matrix that was computed in float32.
_ROUNDING = 1e-6


class PrecomputedKernel:
    """Stands for a kernel on `size` training rows whose values the caller passes, test × train."""

    def __init__(self, size: int) -> None:
        self.size = as_count(size, "size")

    def getKM(self, K_test: Any) -> Floats:
        return self.matrix(self.checked(K_test))

    def checked(self, K_test: Any) -> Matrix:
        return as_test_matrix(K_test, "The precomputed test kernel X", self.size)

    def matrix(self, rows: Matrix) -> Floats:
        return dense(rows)

    def product(self, rows: Matrix, coefficients: Floats) -> Floats:
        return rows @ coefficients


def as_kernel_matrix(values: Any, name: str) -> Floats:
    """Return a private, exactly symmetric copy, refusing what is not a kernel matrix."""
    given = as_floats(values, name)
    if given.ndim != 2 or given.shape[0] != given.shape[1] or given.size == 0:
        raise ValueError(f"{name} must be a square kernel matrix, got shape {given.shape}")
    size = len(given)
    slack = _ROUNDING * max(given.max(), -given.min(), np.finfo(float).tiny)
    matrix = np.empty((size, size))
    for block in row_blocks(size, size, least=16):
        half_difference = (given[:, block].T - given[block]) / 2
        if np.abs(half_difference).max() > slack:
            raise ValueError(f"{name} is not a kernel matrix: it is not symmetric")
        np.add(given[block], half_difference, out=matrix[block])
    shifted = matrix.copy()
    shifted.flat[:: size + 1] += slack * np.sqrt(size)
    if lapack.dpotrf(shifted.T, lower=True, clean=False, overwrite_a=True)[1]:
        raise ValueError(
            f"{name} is not a kernel matrix: it is not positive semi-definite. "
            "Similarities that are no kernel can serve as features instead"
        )
    return matrix
