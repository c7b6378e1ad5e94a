"""Coordinate ascent on a linear SVM's dual, which gives Newton's method a good start.

On wide data Newton's method drops rows from the margin only a few at a time, and this finds the
support vectors in a few passes (Hsieh and others, 2008). It proves nothing: a test follows.
"""

import numpy as np

from ridgebench.arrays import Floats
from ridgebench.runtime.compiled import compiled
from ridgebench.runtime.interrupts import check_interrupt
from ridgebench.solvers.losses import MarginLoss
from ridgebench.solvers.rows import Rows, add_row, row_dot


@compiled
def dual_ascent(
    rows: Rows,
    loss: MarginLoss,
    C: float,
    intercept: bool,
    passes: float,
    alphas: Floats,
    w: Floats,
) -> None:
    """Improve the multipliers `alphas` and w = Σ alphaᵢ·yᵢ·xᵢ, in at most `passes` over all rows.

    The intercept is the multiplier of Σ alphaᵢ·yᵢ = 0. Within a pass it moves as if it were
    penalised about its last value; between passes that centre moves.
    """
    count, last, is_hinge = len(alphas), len(w) - 1, loss.cap < np.inf
    norms, order = np.empty(count), np.empty(count, np.intp)
    usable, balance, typical = 0, 0.0, 0.0
    for i in range(count):
        norms[i] = -1.0 if intercept else 0.0
        for entry in range(rows.bounds[i], rows.bounds[i + 1]):
            norms[i] += rows.values[entry] * rows.values[entry]
        balance += alphas[i] * loss.targets[i]
        if loss.weights[i] > 0:
            order[usable] = i
            typical += norms[i]
            usable += 1
    intercept_step = 0.05 * typical / usable if intercept else 0.0
    active, visits, worst, state = usable, 0.0, np.inf, 1
    while visits < passes * count:
        visits += active + 10
        check_interrupt(4.0 * len(rows.values) * active / count)
        w[last] += 0.5 * intercept_step * balance
        threshold, worst, position, shortfall = worst, 0.0, 0, 0.0
        while position < active:
            state = (state * 48271) % 2147483647  # a fixed shuffle: sorted rows converge slowly
            drawn = position + (state * (active - position) >> 31)
            i, order[drawn] = order[drawn], order[position]
            order[position] = i
            cost = C * loss.weights[i]
            cap, softness = (cost, 0.0) if is_hinge else (np.inf, 0.5 / cost)
            slope = loss.targets[i] * row_dot(rows, i, w, 0) - 1 + softness * alphas[i]
            position += 1
            if (slope > 0 and alphas[i] == 0) or (slope < 0 and alphas[i] == cap):
                if abs(slope) > threshold:  # far on its own side: set aside
                    active, position = active - 1, position - 1
                    order[position], order[active] = order[active], i
                continue
            worst, shortfall = max(worst, abs(slope)), shortfall + softness * alphas[i]
            alpha = min(
                max(alphas[i] - slope / (norms[i] + intercept_step + softness + 1e-300), 0.0), cap
            )
            move, alphas[i] = (alpha - alphas[i]) * loss.targets[i], alpha
            offset = w[last]
            add_row(rows, i, move, w, 0)
            if intercept:
                w[last], balance = offset + intercept_step * move, balance + move
        # The squared hinge's margins matter on the scale of their own shortfall from 1.
        if worst <= (1e-8 if is_hinge else 1e-3 * shortfall / max(active, 1)):
            if threshold == np.inf:
                return
            active, worst = usable, np.inf
