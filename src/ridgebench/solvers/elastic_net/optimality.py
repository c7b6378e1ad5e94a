"""How far coefficients are from the minimum of ½‖y − Zβ‖² + l1·‖β‖₁ + ½·l2·‖β‖².

In this package `neg_gradient` is the negative gradient of the smooth part, Zᵀ(y − Zβ) − l2·β.
At the minimum it equals l1·sign(βⱼ) where βⱼ ≠ 0, and is at most l1 in size elsewhere.
"""

from typing import Any

from ridgebench.arrays import EPSILON, Floats
from ridgebench.runtime.compiled import compiled, jitable

# The gradient for column j is known to this share of ‖zⱼ‖·‖y‖.
ROUNDING = 32 * EPSILON


@jitable
def magnitude(value: Any, positive: bool) -> Any:
    """Return the size of a value, or 0 if `positive` forbids its sign. Takes arrays too."""
    return (abs(value) + value) / 2 if positive else abs(value)


@jitable
def soft_threshold(value: Any, l1: float, positive: bool) -> Any:
    """Return the value moved l1 towards zero, but not past it. Takes arrays too."""
    size = magnitude(value, positive) - l1
    return size * (size > 0) * (2.0 * (value > 0) - 1.0) + 0.0  # adding 0 turns −0 into 0


def penalties(beta: Floats, l1: Any, l2: Any) -> Any:
    """Return the penalty's value. Takes a row of coefficients for each l1 and l2 too."""
    return l1 * abs(beta).sum(axis=-1) + l2 * (beta * beta).sum(axis=-1) / 2


def objective(residual: Floats, beta: Floats, l1: float, l2: float) -> float:
    return residual @ residual / 2 + penalties(beta, l1, l2)


@compiled
def duality_gap(
    beta: Floats, neg_gradient: Floats, residual_square: float, l1: float, l2: float, positive: bool
) -> float:
    """Return a bound on the objective's distance from its minimum, in O(features).

    It is the smaller of two gaps. One reads the problem as a lasso on [Z; √l2·I] and shrinks the
    residual until no gradient exceeds l1. The other, for l2 > 0, takes the residual as it is and
    sums the Fenchel–Young gaps of the coefficients' penalties.
    """
    largest = 0.0
    for j in range(len(beta)):
        largest = max(largest, magnitude(neg_gradient[j], positive))
    scale = l1 / largest if largest > l1 else 1.0
    as_lasso, by_conjugate = 0.0, 0.0
    for j in range(len(beta)):
        residual_square += l2 * beta[j] ** 2
        as_lasso += l1 * abs(beta[j]) - scale * neg_gradient[j] * beta[j]
        if l2 > 0:
            correlation = neg_gradient[j] + l2 * beta[j]
            excess = soft_threshold(correlation, l1, positive)
            by_conjugate += excess**2 / (2 * l2) + l1 * abs(beta[j])
            by_conjugate += (l2 * beta[j] / 2 - correlation) * beta[j]
    as_lasso += (1 - scale) ** 2 * max(residual_square, 0.0) / 2
    return max(min(as_lasso, by_conjugate) if l2 > 0 else as_lasso, 0.0)
