"""Compiled products over pairs that are stored as compressed rows.

Both walk the dense operands in strips of columns. A packed strip stays in a core's cache while
all the pairs visit it; whole rows would come from main memory once for every pair.
"""

import numpy as np

from ridgebench.solvers.compiled import compiled, internal
from ridgebench.support.arrays import Floats, Indices
from ridgebench.support.threads import map_in_threads

_STRIP = 32
# Strips are dealt into a fixed number of shares, so sums do not depend on the thread count.
_SHARES = 8
_WORK_A_SHARE = 2**22


def dots(bounds: Indices, columns: Indices, left: Floats, right: Floats) -> Floats:
    """Return ⟨left[i], right[j]⟩ for each stored pair (i, j)."""
    left, operand = np.ascontiguousarray(left), _any_order(right)
    parts = map_in_threads(
        lambda share: _dots(bounds, columns, left, *operand, *share),
        _shares(left.shape[1], len(columns)),
    )
    return sum(parts[1:], parts[0])


def spread(bounds: Indices, columns: Indices, values: Floats, right: Floats) -> Floats:
    """Return the product of the stored sparse matrix with `right`."""
    result, operand = np.empty((len(bounds) - 1, right.shape[1])), _any_order(right)
    map_in_threads(
        lambda share: _spread(bounds, columns, values, *operand, result, *share),
        _shares(right.shape[1], len(columns)),
    )
    return result


def _any_order(matrix: Floats) -> tuple[Floats, bool]:
    """Return a row-major array and whether it is the transpose, to copy and compile only once."""
    if matrix.flags.f_contiguous:
        return matrix.T, True
    return np.ascontiguousarray(matrix), False


def _shares(width: int, pairs: int) -> list[tuple[int, int]]:
    count = min(max(width * pairs // _WORK_A_SHARE, 1), _SHARES)
    step = _STRIP * -(-width // (_STRIP * count))
    return [(start, min(start + step, width)) for start in range(0, width, step)]


@internal
def _pack(matrix: Floats, is_transposed: bool, start: int, size: int, strip: Floats) -> None:
    for j in range(len(strip)):
        for k in range(size):
            strip[j, k] = matrix[start + k, j] if is_transposed else matrix[j, start + k]
        for k in range(size, _STRIP):
            strip[j, k] = 0.0


@compiled
def _dots(
    bounds: Indices,
    columns: Indices,
    left: Floats,
    right: Floats,
    is_transposed: bool,
    first: int,
    last: int,
) -> Floats:
    result, row = np.zeros(len(columns)), np.zeros(_STRIP)
    strip = np.empty((right.shape[1] if is_transposed else right.shape[0], _STRIP))
    for start in range(first, last, _STRIP):
        size = min(_STRIP, last - start)
        _pack(right, is_transposed, start, size, strip)
        for i in range(len(bounds) - 1):
            for k in range(size):
                row[k] = left[i, start + k]
            for pair in range(np.uintp(bounds[i]), np.uintp(bounds[i + 1])):
                j, total = np.uintp(columns[pair]), 0.0
                for k in range(_STRIP):
                    total += row[k] * strip[j, k]
                result[pair] += total
    return result


@compiled
def _spread(
    bounds: Indices,
    columns: Indices,
    values: Floats,
    right: Floats,
    is_transposed: bool,
    result: Floats,
    first: int,
    last: int,
) -> None:
    row = np.empty(_STRIP)
    strip = np.empty((right.shape[1] if is_transposed else right.shape[0], _STRIP))
    for start in range(first, last, _STRIP):
        size = min(_STRIP, last - start)
        _pack(right, is_transposed, start, size, strip)
        for i in range(len(bounds) - 1):
            for k in range(_STRIP):
                row[k] = 0.0
            for pair in range(np.uintp(bounds[i]), np.uintp(bounds[i + 1])):
                j, value = np.uintp(columns[pair]), values[pair]
                for k in range(_STRIP):
                    row[k] += value * strip[j, k]
            for k in range(size):
                result[i, start + k] = row[k]
