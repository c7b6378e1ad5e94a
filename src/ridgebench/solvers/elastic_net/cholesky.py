"""An upper Cholesky factor R that gains and loses columns, each in O(size²).

Loops count in unsigned integers: numba vectorises only indices that cannot be negative.
"""

import math

import numpy as np

from ridgebench.arrays import EPSILON, Floats
from ridgebench.runtime.compiled import inlined


@inlined
def append(factor: Floats, size: int, column: Floats, diagonal: float) -> float:
    """Add a column of RᵀR, and return the share of `diagonal` that the others do not explain.

    A dependent column gets a pivot at the level of rounding. The next solve then points far
    along the null direction, which is the exchange of columns that a lasso needs there.
    """
    _solve_transposed(factor, size, column)
    remainder = diagonal
    for i in range(size):
        factor[i, size] = column[i]
        remainder -= column[i] ** 2
    factor[size, size] = math.sqrt(max(remainder, 4 * EPSILON * diagonal))
    return remainder / diagonal


@inlined
def remove(factor: Floats, size: int, position: int) -> None:
    """Drop a column, and restore the triangle by Givens rotations."""
    one, last = np.uint64(1), np.uint64(size - 1)
    for i in range(size):
        for j in range(np.uint64(max(position, i - 1)), last):
            factor[i, j] = factor[i, j + one]
    for i in range(position, size - 1):
        length = math.hypot(factor[i, i], factor[i + 1, i])
        cosine, sine = factor[i, i] / length, factor[i + 1, i] / length
        for j in range(np.uint64(i), last):
            upper, lower = factor[i, j], factor[i + 1, j]
            factor[i, j] = cosine * upper + sine * lower
            factor[i + 1, j] = cosine * lower - sine * upper


@inlined
def solve(factor: Floats, size: int, vector: Floats) -> None:
    """Overwrite `vector` with (RᵀR)⁻¹·vector."""
    _solve_transposed(factor, size, vector)
    for i in range(size - 1, -1, -1):
        total = 0.0
        for j in range(np.uint64(i + 1), np.uint64(size)):
            total += factor[i, j] * vector[j]
        vector[i] = (vector[i] - total) / factor[i, i]


@inlined
def _solve_transposed(factor: Floats, size: int, vector: Floats) -> None:
    for i in range(size):
        value = vector[i] = vector[i] / factor[i, i]
        for j in range(np.uint64(i + 1), np.uint64(size)):
            vector[j] -= value * factor[i, j]
