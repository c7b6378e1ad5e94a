"""The penalty: a group lasso and a ridge term within bounds. The lasso has groups of one."""

import math
from typing import NamedTuple

import numpy as np

from ridgebench.arrays import Floats, Indices
from ridgebench.runtime.compiled import compiled, inlined


class Penalty(NamedTuple):
    """l1·Σ lasso·‖w of a group‖ + l2·Σ ridge·w²/2, for lower ≤ w ≤ upper.

    Every array has a value for each unknown, and the members of a group are neighbours.
    """

    groups: Indices
    lasso: Floats
    ridge: Floats
    lower: Floats
    upper: Floats

    def of(self, unknowns: Indices) -> "Penalty":
        """Return the penalty on some whole groups."""
        return Penalty._make(values[unknowns] for values in self)


@inlined
def group_end(penalty: Penalty, first: int) -> int:
    end = first + 1
    while end < len(penalty.groups) and penalty.groups[end] == penalty.groups[first]:
        end += 1
    return end


@inlined
def _norm(w: Floats, first: int, end: int) -> float:
    square = 0.0
    for j in range(first, end):
        square += w[j] * w[j]
    return abs(w[first]) if end == first + 1 else math.sqrt(square)


@compiled
def along_step(
    penalty: Penalty, l1: float, l2: float, old: Floats, new: Floats
) -> tuple[float, float, float]:
    """Return a, b and c: at old + t·(new − old) the penalty is at most a + b·t + c·t²/2.

    The L1 term is replaced by its chord, so this is exact at t = 0 and t = 1.
    """
    value = linear = quadratic = 0.0
    first = 0
    while first < len(old):
        end, growth = group_end(penalty, first), 0.0
        for j in range(first, end):
            ridge, move = l2 * penalty.ridge[j], new[j] - old[j]
            value += ridge * old[j] * old[j] / 2
            linear += ridge * old[j] * move
            quadratic += ridge * move * move
            growth += move * (new[j] + old[j])
        before = _norm(old, first, end)
        value += l1 * penalty.lasso[first] * before
        if growth:  # the difference of the two norms, without its cancellation
            linear += l1 * penalty.lasso[first] * growth / (before + _norm(new, first, end))
        first = end
    return value, linear, quadratic


@compiled
def violations(penalty: Penalty, l1: float, l2: float, w: Floats, gradient: Floats) -> Floats:
    """Return the objective's steepest descent within each unknown's group, in units of l1.

    It is 0 at the minimum, or negative for a group at zero: l1 may fall by that much before the
    group enters.
    """
    groups, lasso, ridge, lower, upper = penalty
    result, members = np.empty(len(w)), 0
    for j in range(len(w)):  # as if each stood alone; this loop vectorises
        kink = l1 * lasso[j] * ((w[j] > 0) - 1.0 * (w[j] < 0))
        steepest = _unless_held(gradient[j] + l2 * ridge[j] * w[j] + kink, w[j], lower[j], upper[j])
        result[j] = _in_units_of_l1(steepest, lasso[j], l1, w[j])
    for j in range(len(w) - 1):
        members += groups[j] == groups[j + 1]
    first = 0
    while members and first < len(w):
        end, square = group_end(penalty, first), 0.0
        size = _norm(w, first, end)
        for j in range(first, end):
            rate = l2 * ridge[j] + l1 * lasso[j] / size if size else 0.0
            square += _unless_held(gradient[j] + rate * w[j], w[j], lower[j], upper[j]) ** 2
        for j in range(first, end):
            result[j] = _in_units_of_l1(math.sqrt(square), lasso[j], l1, size)
        first = end
    return result


@inlined
def _unless_held(slope: float, w: float, lower: float, upper: float) -> float:
    return max(slope * (w > lower), -slope * (w < upper))


@inlined
def _in_units_of_l1(steepest: float, lasso: float, l1: float, size: float) -> float:
    return steepest / lasso - l1 * (size == 0) if lasso else steepest


@inlined
def shrink(
    penalty: Penalty, threshold: float, first: int, end: int, curvatures: Floats, z: Floats
) -> None:
    """Overwrite a group's z with the minimum of Σ(curvature·x²/2 − z·x) + threshold·‖x‖."""
    if end == first + 1:
        x = math.copysign(max(abs(z[first]) - threshold, 0.0), z[first]) / curvatures[first]
        z[first] = min(max(x, penalty.lower[first]), penalty.upper[first])
        return
    for j in range(first, end):
        if (penalty.upper[j] if z[j] > 0 else penalty.lower[j]) == 0:
            z[j] = 0.0
    # x = radius·z / (curvature·radius + threshold), clipped, where the radius is ‖x‖.
    radius = 0.0 if threshold else 1.0
    for _ in range(100 if 0 < threshold < _norm(z, first, end) else 0):
        square = fall = 0.0
        for j in range(first, end):
            divisor = curvatures[j] * radius + threshold
            share, bound = z[j] / divisor, penalty.upper[j] if z[j] > 0 else penalty.lower[j]
            if radius * abs(share) > abs(bound):
                share, divisor = bound / radius, curvatures[j] * radius
            square += share * share
            fall += share * share * curvatures[j] / divisor
        step = square * (math.sqrt(square) - 1) / fall  # Newton's, on ‖x‖⁻¹·radius = 1
        radius = max(radius + step, radius / 10)
        if abs(step) <= 1e-14 * radius:
            break
    for j in range(first, end):
        x = radius * z[j] / (curvatures[j] * radius + threshold)
        z[j] = min(max(x, penalty.lower[j]), penalty.upper[j])


class Support:
    """The `free` unknowns, in which the penalty is smooth at w, and its derivatives in them."""

    def __init__(self, penalty: Penalty, l1: float, l2: float, w: Floats) -> None:
        group = np.cumsum(np.diff(penalty.groups, prepend=-1) != 0)
        sizes, lasso = np.sqrt(np.bincount(group, w * w))[group], l1 * penalty.lasso
        self.has_kink = (np.bincount(group)[group] == 1) & (lasso > 0)
        is_inside = (penalty.lower < w) & (w < penalty.upper)
        free = self.free = np.flatnonzero(((sizes > 0) | (lasso == 0)) & is_inside)
        sizes, ridge = np.where(sizes, sizes, 1.0)[free], l2 * penalty.ridge[free]
        self._groups, self._directions = group[free], w[free] / sizes
        self.gradient = ridge * w[free] + lasso[free] * self._directions
        self.bends = lasso[free] / sizes * ~self.has_kink[free]  # of a norm, across its direction
        self.diagonal = ridge + self.bends

    def add_hessian(self, matrix: Floats) -> Floats:
        matrix[np.diag_indices(len(matrix))] += self.diagonal
        if self.bends.any():
            rows, columns = np.nonzero(self._groups[:, None] == self._groups)
            matrix[rows, columns] -= (self.bends * self._directions)[rows] * self._directions[
                columns
            ]
        return matrix
