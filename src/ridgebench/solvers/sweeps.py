"""Block coordinate descent on a penalised quadratic, given the lower triangle of its Hessian."""

import math

import numpy as np

from ridgebench.arrays import Floats
from ridgebench.runtime.compiled import compiled, inlined
from ridgebench.runtime.interrupts import check_interrupt
from ridgebench.solvers.penalty import Penalty, group_end, shrink

# Descent ends when a sweep gains this share of all before it, and leaves the rest to its caller.
ROUGH_GAIN = 1e-2
# Longer steps slow an easy descent down, and speed up one that needs more sweeps than this.
_PLAIN_SWEEPS, _OVER_RELAXATION = 12, 1.4
# Rows are read four at a time, which keeps more of them on their way from memory.
_ROWS = 4


@inlined
def coordinate_model(
    penalty: Penalty, l1: float, l2: float, j: int, w: Floats, slope: float, bend: float
) -> tuple[float, float]:
    """Return one unknown's curvature and z for `shrink`."""
    ridge = l2 * penalty.ridge[j]
    if bend + ridge <= 0:  # flat: any move downhill serves, and the line search shortens it
        bend = max(abs(slope), l1 * penalty.lasso[j], 1e-300) / (1 + abs(w[j])) - ridge
    return bend + ridge, bend * w[j] - slope


@compiled
def sweep_hessian(
    hessian: Floats,
    penalty: Penalty,
    l1: float,
    l2: float,
    slopes: Floats,
    w: Floats,
    most: int,
    earlier_gain: float,
) -> tuple[int, float]:
    """Update w and its `slopes`, reading the triangle once a sweep; return the sweeps and gain.

    `earlier[j]` is the change in slopes[j] from the moves of the unknowns before j's block, and
    `later[j]` that from the unknowns from j on.
    """
    size, total, sweeps, first = len(w), 0.0, 0, 0
    bends, curvatures, z = np.zeros(size), np.empty(size), np.empty(size)
    work = np.zeros((4, size + _ROWS), hessian.dtype)
    moves, steps, earlier, later = work[0], work[1], work[2], work[3]
    while first < size:  # a diagonal that bounds each group's block, after Gershgorin
        end = group_end(penalty, first)
        for j in range(first, end):
            for k in range(first, end):
                if hessian[j, j] > 0 and hessian[k, k] > 0:
                    entry = hessian[max(j, k), min(j, k)]
                    bends[j] += abs(entry) * math.sqrt(hessian[j, j] / hessian[k, k])
        first = end
    while sweeps < most:
        check_interrupt(2.0 * size * size)
        gain, first, sweeps = 0.0, 0, sweeps + 1
        reach = 1.0 if sweeps <= _PLAIN_SWEEPS else _OVER_RELAXATION
        while first < size:
            start, stop = first, group_end(penalty, min(first + _ROWS, size) - 1)
            _multiply_rows(hessian, start, stop, moves, earlier)
            while first < stop:
                end = group_end(penalty, first)
                for j in range(first, end):
                    slope = slopes[j] + earlier[j] + later[j]
                    for k in range(np.uint64(start), np.uint64(j)):
                        slope += hessian[j, k] * moves[k]
                    bend = bends[j] / reach
                    curvatures[j], z[j] = coordinate_model(penalty, l1, l2, j, w, slope, bend)
                shrink(penalty, l1 * penalty.lasso[first], first, end, curvatures, z)
                for j in range(first, end):
                    steps[j] = move = z[j] - w[j]
                    w[j] = z[j]
                    moves[j] += move
                    gain += curvatures[j] * move * move / 2
                    for k in range(np.uint64(start), np.uint64(j + 1)):
                        later[k] += steps[j] * hessian[j, k]
                first = end
            _add_rows(hessian, start, stop, steps, later)
        total += gain
        if gain <= ROUGH_GAIN * (earlier_gain + total):
            break
    for j in range(size):
        change = later[j]
        for k in range(j):
            change += hessian[j, k] * moves[k]
        slopes[j] += change
    return sweeps, total


@inlined
def _multiply_rows(matrix: Floats, start: int, stop: int, vector: Floats, out: Floats) -> None:
    """Set out[start:stop] to matrix[start:stop, :start]·vector, and spoil up to three more."""
    for i in range(start, stop, _ROWS):
        j, m, n = min(i + 1, stop - 1), min(i + 2, stop - 1), min(i + 3, stop - 1)
        p, q, r, s = matrix[i], matrix[j], matrix[m], matrix[n]
        a = b = c = d = matrix.dtype.type(0)
        for k in range(start):
            a += p[k] * vector[k]
            b += q[k] * vector[k]
            c += r[k] * vector[k]
            d += s[k] * vector[k]
        out[i], out[i + 1], out[i + 2], out[i + 3] = a, b, c, d


@inlined
def _add_rows(matrix: Floats, start: int, stop: int, factors: Floats, out: Floats) -> None:
    """Add factors[start:stop]·matrix[start:stop, :start], and clear those factors."""
    for i in range(start, stop, _ROWS):
        j, m, n = min(i + 1, stop - 1), min(i + 2, stop - 1), min(i + 3, stop - 1)
        p, q, r, s = matrix[i], matrix[j], matrix[m], matrix[n]
        a, b, c, d = factors[i], factors[i + 1], factors[i + 2], factors[i + 3]
        factors[i] = factors[i + 1] = factors[i + 2] = factors[i + 3] = 0
        for k in range(start if a or b or c or d else 0):
            out[k] += a * p[k] + b * q[k] + c * r[k] + d * s[k]
