"""The exact solver: an active-set method on the Gram matrix G = ZᵀZ.

With the signs s of the non-zero coefficients S fixed, the minimum solves the linear system
(G_SS + l2·I)·β = Z_Sᵀy − l1·s. A round walks towards it, dropping each coefficient that reaches
zero on the way, then admits the columns whose gradient exceeds l1. The objective falls in every
round, so the method ends, at the exact minimum (Osborne, Presnell and Turlach 2000).

For k active columns of m, a change of S costs O(k²), a round O(km) and a change of l2 O(k³).
"""

import math

import numpy as np

from ridgebench.arrays import EPSILON, Floats, Indices
from ridgebench.runtime.compiled import add_scaled, compiled, inlined
from ridgebench.runtime.interrupts import check_interrupt
from ridgebench.solvers.elastic_net import cholesky
from ridgebench.solvers.elastic_net.optimality import duality_gap, magnitude

# The gradient for column j is known to this share of ‖zⱼ‖·(‖y‖ + Σ‖zᵢ‖·|βᵢ|).
_ROUNDING = 16 * EPSILON
# A column that the active ones explain to within this share is admitted only on its own.
_NEARLY_DEPENDENT = 1e-9
# One that they explain to within this share is left out of a new factor.
_DEPENDENT = 1e-12


@compiled
def advance(beta: Floats, members: Indices, signs: Floats, size: int, goal: Floats) -> int:
    """Move the members towards `goal` until one reaches zero; return its position, or −1."""
    step, blocking = 1.0, -1
    for i in range(size):
        if goal[i] * signs[i] <= 0:
            now = beta[members[i]]
            reach = now / (now - goal[i]) if now * signs[i] > 0 else 0.0
            if reach <= step:
                step, blocking = reach, i
    for i in range(size):
        now = beta[members[i]]
        beta[members[i]] = goal[i] if blocking < 0 else now + step * (goal[i] - now)
    if blocking >= 0:
        beta[members[blocking]] = 0.0
    return blocking


@compiled
def follow_exactly(
    gram: Floats,
    cross: Floats,
    square: float,
    l1s: Floats,
    l2s: Floats,
    positive: bool,
    tol: float,
    max_iter: int,
    beta: Floats,
    factor: Floats,
    members: Indices,
    size: int,
    factored_l2: float,
    values: Floats,
    gaps: Floats,
    rounds: Indices,
) -> int:
    """Solve each penalty from the one before, and return the final number of members.

    `factor` belongs to the first `size` members and `factored_l2`; NaN asks for a new one.
    """
    width = len(cross)
    norms, signs, neg_gradient = np.empty(width), np.empty(width), np.empty(width)
    violations, work = np.empty(width), np.empty(width)
    for j in range(width):
        norms[j] = math.sqrt(gram[j, j])
    for k in range(len(l1s)):
        l1, l2 = l1s[k], l2s[k]
        if l2 != factored_l2:
            size, factored_l2 = 0, l2
            for j in range(width):
                # Many dependent columns would ruin the factor, so start without them.
                is_used = beta[j] != 0 and norms[j] > 0
                if is_used and _admit(gram, l2, j, factor, members, size, work) > _DEPENDENT:
                    size += 1
                else:
                    beta[j] = 0.0
        for i in range(size):
            signs[i] = math.copysign(1.0, beta[members[i]])

        batch, admitted, stalled = 4, 0, 0
        while True:
            rounds[k] += 1
            check_interrupt(2.0 * size * width)
            before = size
            size = _settle(cross, l1, beta, factor, members, signs, size, work)
            if admitted:  # be bolder while newcomers stay
                batch = max(2 * admitted - 2 * (before - size), 1)
            extent = _find_neg_gradient(gram, cross, l2, norms, beta, members, size, neg_gradient)
            extent += math.sqrt(square)
            # Exchanges that never end are rounding at work: leave them to the orthogonal solver.
            stalled = stalled + 1 if size <= before - admitted else 0
            if rounds[k] >= max_iter or stalled > 50 + 2 * width:
                break
            for j in range(width):
                excess = magnitude(neg_gradient[j], positive) - l1
                is_due = beta[j] == 0 and excess > _ROUNDING * extent * norms[j]
                violations[j] = excess / norms[j] if is_due else 0.0
            admitted = _admit_worst_violators(
                gram, l2, violations, batch, factor, members, size, work
            )
            if not admitted:
                break
            for i in range(size, size + admitted):
                signs[i] = math.copysign(1.0, neg_gradient[members[i]])
            size += admitted

        residual_square = square
        for j in range(width):
            values[k, j] = beta[j]
            residual_square -= beta[j] * (cross[j] + neg_gradient[j] + l2 * beta[j])
            # An active gradient within rounding of ±l1 is there. An idle one gets no such credit.
            noise = _ROUNDING * extent * norms[j]
            if beta[j] == 0:
                neg_gradient[j] += noise if positive else math.copysign(noise, neg_gradient[j])
            elif abs(neg_gradient[j] - math.copysign(l1, beta[j])) <= noise + _ROUNDING * l1:
                neg_gradient[j] = math.copysign(l1, beta[j])
        # The last term is what rounding in G may hide. It is large only on ill-conditioned data.
        gaps[k] = (
            duality_gap(beta, neg_gradient, residual_square, l1, l2, positive) + EPSILON * extent**2
        )
        if not gaps[k] <= tol * square:
            factored_l2 = math.nan
    return size


@inlined
def _admit(
    gram: Floats, l2: float, j: int, factor: Floats, members: Indices, size: int, work: Floats
) -> float:
    for i in range(size):
        work[i] = gram[j, members[i]]
    members[size] = j
    check_interrupt(2.0 * size * size)
    return cholesky.append(factor, size, work, gram[j, j] + l2)


@inlined
def _admit_worst_violators(
    gram: Floats,
    l2: float,
    violations: Floats,
    batch: int,
    factor: Floats,
    members: Indices,
    size: int,
    work: Floats,
) -> int:
    admitted = 0
    for _ in range(batch):
        best, most = -1, 0.0
        for j in range(len(violations)):
            if violations[j] > most:
                best, most = j, violations[j]
        if best < 0:
            break
        violations[best] = 0.0
        if _admit(gram, l2, best, factor, members, size + admitted, work) > _NEARLY_DEPENDENT:
            admitted += 1
        elif not admitted:
            return 1
    return admitted


@inlined
def _settle(
    cross: Floats,
    l1: float,
    beta: Floats,
    factor: Floats,
    members: Indices,
    signs: Floats,
    size: int,
    goal: Floats,
) -> int:
    """Minimise over the members with their signs kept; return how many remain."""
    while True:
        check_interrupt(8.0 * size * size)
        for i in range(size):
            goal[i] = cross[members[i]] - l1 * signs[i]
        cholesky.solve(factor, size, goal)
        blocking = advance(beta, members, signs, size, goal)
        if blocking < 0:
            return size
        cholesky.remove(factor, size, blocking)
        size -= 1
        for i in range(blocking, size):
            members[i], signs[i] = members[i + 1], signs[i + 1]


@inlined
def _find_neg_gradient(
    gram: Floats,
    cross: Floats,
    l2: float,
    norms: Floats,
    beta: Floats,
    members: Indices,
    size: int,
    neg_gradient: Floats,
) -> float:
    """Fill `neg_gradient`, and return Σ‖zⱼ‖·|βⱼ|, which sets their rounding error."""
    for j in range(len(cross)):
        neg_gradient[j] = cross[j] - l2 * beta[j]
    extent = 0.0
    for i in range(size):
        extent += norms[members[i]] * abs(beta[members[i]])
    for i in range(size % 4):
        add_scaled(neg_gradient, -beta[members[i]], gram[members[i]])
    for i in range(size % 4, size, 4):  # four rows a pass: the loop is bound by its stores
        a, b, c, d = members[i], members[i + 1], members[i + 2], members[i + 3]
        p, q, r, s = beta[a], beta[b], beta[c], beta[d]
        for j in range(len(cross)):
            neg_gradient[j] -= p * gram[a, j] + q * gram[b, j] + r * gram[c, j] + s * gram[d, j]
    return extent
