"""Coordinate descent, for more non-zero coefficients than are worth factorising.

A sweep sets each coefficient to its own minimum, and costs one pass over the columns' stored
values. Every few sweeps, Anderson extrapolation jumps to the combination of the last iterates
whose steps cancel best, if that lowers the objective (Bertrand and Massias 2021).
"""

from typing import Any

import numpy as np

from ridgebench.arrays import Floats, Indices
from ridgebench.runtime.compiled import compiled
from ridgebench.runtime.interrupts import check_interrupt
from ridgebench.solvers.elastic_net.columns import WorkingColumns
from ridgebench.solvers.elastic_net.optimality import (
    ROUNDING,
    duality_gap,
    objective,
    soft_threshold,
)
from ridgebench.solvers.elastic_net.settings import Settings

_SWEEPS = 5


def descend(
    columns: WorkingColumns, y: Floats, l1: float, l2: float, settings: Settings, beta: Floats
) -> tuple[float, int]:
    """Improve `beta`, the coefficients of `columns`, in place; return the gap and the sweeps."""
    stored, offsets, squares = columns.stored, columns.offsets, columns.squares
    if isinstance(stored, np.ndarray):
        layout = stored.ravel(), None, np.arange(len(columns) + 1) * len(y)
    else:
        layout = stored.data, stored.indices, stored.indptr
    transposed = stored.T

    def centred(residual: Floats, beta: Floats) -> Floats:
        return residual + (offsets @ beta) * columns.unit

    def value(residual: Floats, beta: Floats) -> float:
        return objective(centred(residual, beta), beta, l1, l2)

    residual = y - transposed @ beta  # of the stored values, without their offsets
    iterates = np.empty((_SWEEPS + 1, len(beta)))
    sweeps, noise = 0, ROUNDING * np.sqrt(squares.clip(min=0) * (y @ y))
    while True:
        check_interrupt()
        count = min(_SWEEPS, settings.max_iter - sweeps)
        iterates[0] = beta
        _sweep(
            *layout, offsets, squares, l1, l2, settings.positive, beta, residual, iterates, count
        )
        sweeps += count
        if count == _SWEEPS and (leap := _extrapolate(iterates)) is not None:
            leap_residual = y - transposed @ leap
            if value(leap_residual, leap) < value(residual, beta):
                beta[:], residual = leap, leap_residual
        true_residual = centred(residual, beta)
        neg_gradient = stored @ true_residual - l2 * beta
        # Within rounding of its bound, a gradient is there; else a tiny l1 could never be met.
        bound = np.where(beta != 0, l1 * np.sign(beta), neg_gradient.clip(-l1, l1))
        neg_gradient -= (neg_gradient - bound).clip(-noise, noise)
        gap = duality_gap(
            beta, neg_gradient, true_residual @ true_residual, l1, l2, settings.positive
        )
        if gap <= settings.tol * (y @ y) or sweeps >= settings.max_iter:
            return gap, sweeps


def _extrapolate(iterates: Floats) -> Floats | None:
    steps = np.diff(iterates, axis=0)
    products = steps @ steps.T
    if not products.any():
        return None
    shares = np.linalg.solve(
        products / products.trace() + 1e-13 * np.eye(len(steps)), np.ones(len(steps))
    )
    leap = shares @ iterates[1:] / shares.sum()
    return np.where(leap * iterates[-1] > 0, leap, 0.0)


@compiled
def _sweep(
    values: Floats,
    rows: Any,
    bounds: Indices,
    offsets: Floats,
    squares: Floats,
    l1: float,
    l2: float,
    positive: bool,
    beta: Floats,
    residual: Floats,
    iterates: Floats,
    count: int,
) -> None:
    """Run `count` sweeps; all but the first skip zeros. `rows` is None for dense columns."""
    level = 0.0
    for j in range(len(beta)):
        level += offsets[j] * beta[j]
    for sweep in range(count):
        for j in range(len(beta)):
            if squares[j] > 0 and (sweep == 0 or beta[j] != 0):
                start, stop = np.uint64(bounds[j]), np.uint64(bounds[j + 1])
                correlation = offsets[j] * level + squares[j] * beta[j]
                for entry in range(start, stop):
                    row = entry - start if rows is None else np.uint64(rows[entry])
                    correlation += values[entry] * residual[row]
                value = soft_threshold(correlation, l1, positive) / (squares[j] + l2)
                change = value - beta[j]
                if change != 0:
                    beta[j] = value
                    level += offsets[j] * change
                    for entry in range(start, stop):
                        row = entry - start if rows is None else np.uint64(rows[entry])
                        residual[row] -= change * values[entry]
            iterates[sweep + 1, j] = beta[j]
