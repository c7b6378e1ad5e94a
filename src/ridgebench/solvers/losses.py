"""The losses with their first two derivatives, and the line search on them.

Scores, slopes and curvatures are (outputs, rows); only the multinomial loss has several outputs.
"""

import math
from typing import NamedTuple

import numpy as np

from ridgebench.arrays import Floats
from ridgebench.linalg.elementary import exp_below_zero, log1p_below_one
from ridgebench.runtime.compiled import compiled, internal

RAMP, LOGISTIC, MULTINOMIAL = range(3)
# A loss that grows by no more than this factor has not grown, to within rounding.
_SAME = 1 + 1e-13


class MarginLoss(NamedTuple):
    """Σᵢ weightᵢ·loss(targetᵢ, scoreᵢ). Targets are ±1, or class numbers for MULTINOMIAL.

    RAMP is the loss whose slope has the size clip(shiftᵢ + stiffness·(1 − margin), 0, cap): the
    squared hinge for (0, 2, ∞), and the hinge's augmented Lagrangian for (multiplierᵢ, σ, 1).
    """

    kind: int
    targets: Floats
    weights: Floats
    shifts: Floats
    stiffness: float = 2.0
    cap: float = math.inf


class Point(NamedTuple):
    """Each row's score and the loss's derivatives there.

    For MULTINOMIAL `curvatures` holds the probabilities p: a Hessian is weight·(diag p − ppᵀ).
    """

    scores: Floats
    slopes: Floats
    curvatures: Floats


@compiled
def evaluate(
    loss: MarginLoss, point: Point, change: Floats, step: float
) -> tuple[float, float, float]:
    """Fill in the derivatives at scores + step·change, and leave the scores as they are.

    Return the loss there, and its first and second derivatives with respect to `step`.
    """
    if loss.kind == MULTINOMIAL:
        return _multinomial(loss, point, change, step)
    targets, weights, shifts, stiffness = loss.targets, loss.weights, loss.shifts, loss.stiffness
    scores, slopes, curvatures = point.scores[0], point.slopes[0], point.curvatures[0]
    moves = change[0]
    value = first = second = 0.0
    if loss.kind == LOGISTIC:
        for i in range(len(targets)):
            margin = targets[i] * (scores[i] + step * moves[i])
            odds = exp_below_zero(-abs(margin))
            likelier = 1 / (1 + odds)
            value += weights[i] * (log1p_below_one(odds) + max(-margin, 0.0))
            slopes[i] = -weights[i] * targets[i] * likelier * (odds if margin > 0 else 1.0)
            curvatures[i] = weights[i] * odds * likelier * likelier
    else:
        for i in range(len(targets)):
            unclipped = shifts[i] + stiffness * (1 - targets[i] * (scores[i] + step * moves[i]))
            size = min(max(unclipped, 0.0), loss.cap)
            value += weights[i] * size * (unclipped - size / 2)
            slopes[i] = -weights[i] * targets[i] * size
            curvatures[i] = weights[i] * (stiffness if size == unclipped else 0.0)
        value /= stiffness
    for i in range(len(targets)):
        first += slopes[i] * moves[i]
        second += curvatures[i] * moves[i] * moves[i]
    return value, first, second


@internal
def _multinomial(
    loss: MarginLoss, point: Point, change: Floats, step: float
) -> tuple[float, float, float]:
    scores, slopes, shares = point
    classes, rows = scores.shape
    value = first = second = 0.0
    for i in range(rows):
        top = -np.inf
        for c in range(classes):
            shares[c, i] = scores[c, i] + step * change[c, i]
            top = max(top, shares[c, i])
        for c in range(classes):
            shares[c, i] -= top
        value -= loss.weights[i] * shares[int(loss.targets[i]), i]
    for c in range(classes):
        for i in range(rows):
            shares[c, i] = exp_below_zero(shares[c, i])
    for i in range(rows):
        weight, target = loss.weights[i], int(loss.targets[i])
        # The other classes are summed apart, since 1 − p loses its digits as p nears 1.
        others = 0.0
        for c in range(classes):
            others += shares[c, i] if c != target else 0.0
        own = shares[target, i]
        value += weight * math.log1p(others if own == 1 else others + own - 1)
        scale = 1 / (others + own)
        mean = square = 0.0
        for c in range(classes):
            shares[c, i] *= scale
            slopes[c, i] = weight * shares[c, i]
            move = change[c, i] - change[target, i]
            mean += shares[c, i] * move
            square += shares[c, i] * move * move
        slopes[target, i] = -weight * others * scale
        first += weight * mean
        second += weight * (square - mean * mean)
    return value, first, second


@compiled
def line_search(
    loss: MarginLoss,
    point: Point,
    change: Floats,
    before: float,
    descent: float,
    linear: float,
    quadratic: float,
    longest: float,
) -> tuple[float, float]:
    """Move `point` to about the minimum of loss(t) + linear·t + quadratic·t²/2 on (0, longest].

    At 0 the loss is `before` and the slope is −`descent`. Newton's method on the slope, kept inside
    a bracket, works down to rounding. Return the step and the loss.
    """
    low, high, step = 0.0, np.inf, 1.0
    for trial in range(60):
        value, first, second = evaluate(loss, point, change, step)
        first += linear + step * quadratic
        # A loss that levels off has a small slope far past its minimum too.
        has_fallen = first <= 0 or value + step * (linear + step * quadratic / 2) <= before * _SAME
        if (
            (has_fallen and abs(first) <= 0.1 * descent)
            or (first < 0 and step == longest)
            or trial == 59
        ):
            break
        if first < 0:
            low = step
        else:
            high = step
        if high - low <= 1e-3 * low:
            break
        step = min(step - first / (second + quadratic), 10 * step, longest)
        if not low < step < 0.9 * high + 0.1 * low:
            step = (low + high) / 2 if low else high / 4
    for c in range(len(change)):
        for i in range(change.shape[1]):
            point.scores[c, i] += step * change[c, i]
    return step, value


@compiled
def is_settled(loss: MarginLoss, before: Floats, after: Floats, small_steps: int) -> bool:
    """Tell whether a run of steps with small decrements has reached the minimum.

    One row with a huge entry can make the decrement small by its curvature alone, which then
    fades. So no row's curvature may have halved in the last step, within a bounded run.
    """
    if small_steps >= (4 if loss.kind == RAMP else 100):
        return True
    for c in range(len(before)):
        for i in range(before.shape[1]):
            if after[c, i] < before[c, i] / 2 and loss.weights[i]:
                return False
    return True
