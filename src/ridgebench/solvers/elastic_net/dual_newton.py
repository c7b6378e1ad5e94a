"""Newton's method on the dual, for ridge-like mixes that keep more columns than there are rows.

Descent crawls there if the columns are correlated. For l2 > 0 the residual θ minimises

    ½‖θ‖² − yᵀθ + ½·l2·‖β(θ)‖²,   β(θ) = soft_threshold(Zᵀθ, l1)/l2,

which is piecewise quadratic with Hessian I + Z_S·Z_Sᵀ/l2 on the support S of β(θ) (Li, Sun and Toh
2018). A step costs O(n²k) on dense columns; on sparse ones it is taken by conjugate gradients.
"""

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from ridgebench.arrays import EPSILON, Floats, Indices
from ridgebench.runtime.interrupts import check_interrupt
from ridgebench.solvers.elastic_net.columns import WorkingColumns
from ridgebench.solvers.elastic_net.optimality import duality_gap, soft_threshold
from ridgebench.solvers.elastic_net.routes import LARGEST_GRAM
from ridgebench.solvers.elastic_net.settings import Settings

_MOST_STEPS = 60
_MOST_HALVINGS = 40


def newton_on_dual(
    columns: WorkingColumns, y: Floats, l1: float, l2: float, settings: Settings, beta: Floats
) -> tuple[float, int]:
    """Return the gap and the steps; `beta` is replaced only if the gap meets the tolerance."""

    def coefficients(correlations: Floats) -> Floats:
        return soft_threshold(correlations, l1, settings.positive) / l2

    def dual(theta: Floats, trial: Floats) -> float:
        return float(theta @ (theta / 2 - y) + l2 * (trial @ trial) / 2)

    theta, gap = y - columns.combine(beta[None])[0], np.inf
    for steps in range(1, min(_MOST_STEPS, settings.max_iter) + 1):
        check_interrupt()
        correlations = columns.stored @ theta
        trial = coefficients(correlations)
        residual = y - columns.combine(trial[None])[0]
        neg_gradient = columns.stored @ residual - l2 * trial
        gap = duality_gap(trial, neg_gradient, residual @ residual, l1, l2, settings.positive)
        if gap <= settings.tol * (y @ y):
            beta[:] = trial
            return gap, steps
        direction = _direction(columns, np.flatnonzero(trial), l2, residual - theta)
        change = columns.stored @ direction
        value, slope = dual(theta, trial), (theta - residual) @ direction
        for length in 0.5 ** np.arange(_MOST_HALVINGS):
            moved = theta + length * direction
            goal = value + 1e-4 * length * slope + 8 * EPSILON * abs(value)
            if dual(moved, coefficients(correlations + length * change)) <= goal:
                break
        theta = moved
    return gap, steps


def _direction(columns: WorkingColumns, support: Indices, l2: float, descent: Floats) -> Floats:
    stored, offsets, rows = columns.stored[support], columns.offsets[support], len(descent)
    if isinstance(stored, np.ndarray) and rows <= LARGEST_GRAM:
        hessian = stored.T @ stored
        hessian.ravel()[:: rows + 1] += l2 + 8 * EPSILON * hessian.diagonal()
        direction = np.linalg.solve(hessian, l2 * descent)
    else:
        transposed = stored.T

        def times(vector: Floats) -> Floats:
            check_interrupt()
            loads = (stored @ vector - offsets * (columns.unit @ vector)) / l2
            return vector + transposed @ loads - (offsets @ loads) * columns.unit

        operator = LinearOperator((rows, rows), times, dtype=float)
        direction = cg(operator, descent, rtol=1e-3, maxiter=500)[0]
    return direction
