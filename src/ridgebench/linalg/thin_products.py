"""The product of a few vectors with a large matrix, in one pass over it.

BLAS first repacks the large matrix, which costs several times the arithmetic of such a product.
"""

import numpy as np

from ridgebench.arrays import Floats, Matrix
from ridgebench.runtime.compiled import add_scaled, compiled, dot
from ridgebench.runtime.threads import map_in_threads, row_blocks

_FEW = 8
_LARGE = 2**18
# This many columns of the result stay in the fastest cache.
_TILE = 512
# With no more columns than that, threads share out parts of this many values.
_TALL_PART = 2**19


def thin_product(vectors: Floats, X: Matrix) -> Floats:
    """Return vectors·X in C order."""
    if not isinstance(X, np.ndarray):
        return np.ascontiguousarray((X.T @ vectors.T).T)
    is_thin = 1 < len(vectors) <= _FEW or X.dtype == np.float32  # which @ would convert whole
    if X.size < _LARGE or not is_thin or not X.flags.forc:
        return vectors @ X
    vectors, out = np.ascontiguousarray(vectors), np.zeros((len(vectors), X.shape[1]))
    by_rows = X.flags.c_contiguous
    matrix = X.view() if by_rows else X.T
    matrix.flags.writeable = False  # one compilation, whether or not the caller's array is
    if by_rows and X.shape[1] <= _TILE and X.size > 2 * _TALL_PART:
        parts = row_blocks(*X.shape, least=_TALL_PART // X.shape[1])
        return np.sum(map_in_threads(lambda p: thin_product(vectors[:, p], X[p]), parts), axis=0)
    multiply = _add_rows if by_rows else _dot_columns
    starts = range(0, X.shape[1], _TILE)
    map_in_threads(lambda start: multiply(vectors, matrix, start, out), starts)
    return out


@compiled
def _add_rows(vectors: Floats, X: Floats, start: int, out: Floats) -> None:
    stop, whole = start + _TILE, len(X) // 8 * 8
    for p in range(len(vectors)):
        for i in range(whole, len(X)):
            add_scaled(out[p, start:stop], vectors[p, i], X[i, start:stop])
    for i in range(0, whole, 8):
        for p in range(len(vectors)):
            v, sums = vectors[p, i:], out[p, start:stop]
            a, b, c, d, e, f, g, h = v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]
            for k in range(len(sums)):
                j = np.uint64(start + k)
                first = a * X[i, j] + b * X[i + 1, j] + c * X[i + 2, j] + d * X[i + 3, j]
                second = e * X[i + 4, j] + f * X[i + 5, j] + g * X[i + 6, j] + h * X[i + 7, j]
                sums[k] += first + second


@compiled
def _dot_columns(vectors: Floats, columns: Floats, start: int, out: Floats) -> None:
    stop = min(start + _TILE, len(columns))
    whole = stop // 4 * 4
    for j in range(whole, stop):
        for p in range(len(vectors)):
            out[p, j] = dot(vectors[p], columns[j])
    for j in range(start, whole, 4):
        four = columns[j : j + 4]
        for p in range(len(vectors)):
            a = b = c = d = 0.0
            for i in range(columns.shape[1]):
                a += vectors[p, i] * four[0, i]
                b += vectors[p, i] * four[1, i]
                c += vectors[p, i] * four[2, i]
                d += vectors[p, i] * four[3, i]
            out[p, j], out[p, j + 1], out[p, j + 2], out[p, j + 3] = a, b, c, d
