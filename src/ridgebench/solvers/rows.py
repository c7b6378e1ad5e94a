"""Products with a matrix X that read each row once, dense or sparse, from one compiled form.

Coefficients are flat: one run of `width` values for each output.
"""

from typing import Any, NamedTuple

import numpy as np

from ridgebench.arrays import Floats, Matrix
from ridgebench.runtime.compiled import add_gram, compiled, inlined, internal
from ridgebench.runtime.interrupts import check_interrupt
from ridgebench.solvers.losses import MarginLoss

_NO_COLUMNS = np.empty(0, np.uint32)
_BLOCK_ROWS = 256


class Rows(NamedTuple):
    """Row i holds `values[bounds[i]:bounds[i + 1]]`. A dense matrix lists no `columns`.

    The indices are unsigned, which spares the loops numba's handling of negative ones.
    """

    values: Floats
    columns: Any
    bounds: Any
    width: int


def as_rows(matrix: Matrix) -> Rows:
    count, width = matrix.shape
    if isinstance(matrix, np.ndarray):
        bounds = np.arange(0, (count + 1) * width, width, dtype=np.uint64)
        return Rows(matrix.ravel(), _NO_COLUMNS, bounds, width)
    columns = matrix.indices.astype(np.int32, copy=False).view(np.uint32)
    return Rows(matrix.data, columns, matrix.indptr.astype(np.uint64), width)


@inlined
def row_dot(rows: Rows, i: int, vector: Floats, output: int) -> float:
    start, stop, offset = rows.bounds[i], rows.bounds[i + 1], np.uint64(output * rows.width)
    total = 0.0
    if len(rows.columns):
        for entry in range(start, stop):
            total += rows.values[entry] * vector[offset + rows.columns[entry]]
    else:
        for j in range(stop - start):
            total += rows.values[start + j] * vector[offset + j]
    return total


@inlined
def add_row(rows: Rows, i: int, scale: float, vector: Floats, output: int) -> None:
    start, stop, offset = rows.bounds[i], rows.bounds[i + 1], np.uint64(output * rows.width)
    if len(rows.columns):
        for entry in range(start, stop):
            vector[offset + rows.columns[entry]] += scale * rows.values[entry]
    else:
        for j in range(stop - start):
            vector[offset + j] += scale * rows.values[start + j]


@compiled
def multiply(rows: Rows, coefficients: Floats, scores: Floats) -> None:
    """Set `scores`, (outputs, rows), to those of the coefficients."""
    for i in range(scores.shape[1]):
        for c in range(len(scores)):
            scores[c, i] = row_dot(rows, i, coefficients, c)


@compiled
def add_gradient(rows: Rows, slopes: Floats, out: Floats) -> None:
    """Add Xᵀ·slopes."""
    for i in range(slopes.shape[1]):
        for c in range(len(slopes)):
            if slopes[c, i]:
                add_row(rows, i, slopes[c, i], out, c)


@internal
def add_hessian_product(
    rows: Rows, loss: MarginLoss, curvatures: Floats, vector: Floats, out: Floats
) -> None:
    outputs, count = curvatures.shape
    if outputs == 1:
        only = outputs - 1  # a literal 0 would make numba compile the row functions again
        for i in range(count):
            if curvatures[0, i]:
                add_row(rows, i, curvatures[0, i] * row_dot(rows, i, vector, only), out, only)
        return
    moves = np.empty(outputs)
    for i in range(count):
        mean = 0.0
        for c in range(outputs):
            moves[c] = row_dot(rows, i, vector, c)
            mean += curvatures[c, i] * moves[c]
        for c in range(outputs):
            add_row(rows, i, loss.weights[i] * curvatures[c, i] * (moves[c] - mean), out, c)


@internal
def add_hessian_diagonal(
    rows: Rows, loss: MarginLoss, curvatures: Floats, share: float, out: Floats
) -> None:
    for i in range(curvatures.shape[1]):
        start, stop = rows.bounds[i], rows.bounds[i + 1]
        for c in range(len(curvatures)):
            scale, offset = share * curvatures[c, i], np.uint64(c * rows.width)
            if len(curvatures) > 1:
                scale *= loss.weights[i] * (1 - curvatures[c, i])
            if scale:
                for j in range(stop - start):
                    column = rows.columns[start + j] if len(rows.columns) else j
                    out[offset + column] += scale * rows.values[start + j] ** 2


@compiled
def hessian(rows: Rows, loss: MarginLoss, curvatures: Floats, sample: float) -> Floats:
    """Return the loss's Hessian in the coefficients; only its lower triangle is filled.

    A finite `sample` gives an estimate from about that many rows.

    For the multinomial loss, block (a, b) is −Xᵀ·diag(weight·pₐ·p_b)·X and each row of blocks sums
    to zero, which gives the diagonal blocks with no cancellation.
    """
    outputs, count = curvatures.shape
    width = rows.width
    if outputs == 1:
        return _weighted_gram(rows, curvatures[0], sample)
    result, weights = np.zeros((outputs * width, outputs * width)), np.empty(count)
    for a in range(outputs):
        for b in range(a):
            for i in range(count):
                weights[i] = loss.weights[i] * curvatures[a, i] * curvatures[b, i]
            gram = _weighted_gram(rows, weights, 2 * sample / outputs)
            for j in range(width):
                for k in range(j + 1):
                    result[a * width + j, a * width + k] += gram[j, k]
                    result[b * width + j, b * width + k] += gram[j, k]
                    result[a * width + j, b * width + k] = -gram[j, k]
                    result[a * width + k, b * width + j] = -gram[j, k]
    return result


@internal
def _weighted_gram(rows: Rows, weights: Floats, sample: float) -> Floats:
    """Return the lower triangle of Xᵀ·diag(weights)·X. Sparse rows have ascending columns.

    Rows lighter than the total over `sample` pool their weight until one of them carries that much.
    """
    values, columns, bounds, width = rows
    gram = np.zeros((width, width))
    block = np.empty((0 if len(columns) else min(_BLOCK_ROWS, len(weights)), width))
    least, pooled, filled = 0.0, 0.0, 0
    for i in range(len(weights)):
        least += weights[i]
    least /= sample
    for i in range(len(weights)):
        start, stop, weight = bounds[i], bounds[i + 1], weights[i]
        if weight < least:
            pooled += weight
            weight = least if pooled >= least else 0.0
            pooled -= weight
        if weight and len(columns):
            for entry in range(start, stop):
                scale, column = weight * values[entry], columns[entry]
                for other in range(start, entry + np.uint64(1)):
                    gram[column, columns[other]] += scale * values[other]
        elif weight:
            sqrt_weight = np.sqrt(weight)
            for j in range(stop - start):
                block[filled, j] = sqrt_weight * values[start + j]
            filled += 1
        if filled and (filled == len(block) or i == len(weights) - 1):
            add_gram(block, filled, gram)
            filled = 0
        if i % _BLOCK_ROWS == 0:
            check_interrupt(_BLOCK_ROWS * (len(values) / len(weights)) ** 2)
    return gram
