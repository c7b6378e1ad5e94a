"""A linear classifier's objective, and the answer of its solvers."""

from typing import NamedTuple

import numpy as np

from ridgebench.arrays import Floats


class Problem(NamedTuple):
    """Minimise (1 − l1_ratio)/2·‖w‖² + l1_ratio·‖w‖₁ + C·Σᵢ weightᵢ·loss(yᵢ, xᵢ·w).

    `loss` is "logistic", "squared_hinge" or "hinge". With `intercept` the last column is not
    penalised. A `solver` overrides the choice of `routes.choose_route`.
    """

    loss: str
    l1_ratio: float
    intercept: bool
    tol: float
    max_iter: int
    solver: str | None = None

    def penalised(self, width: int, outputs: int = 1) -> Floats:
        """Return 1 for each penalised coefficient and 0 for each intercept."""
        flags = np.ones(outputs * width)
        flags[width - 1 :: width] = not self.intercept
        return flags


class ClassifierPath(NamedTuple):
    """For each C: the coefficients, output by output; the steps taken; the relative optimality."""

    solutions: Floats
    steps: Floats
    optimality: Floats
    solver: str = ""

    @classmethod
    def empty(cls, settings: int, size: int) -> "ClassifierPath":
        return cls(np.empty((settings, size)), np.zeros(settings), np.full(settings, np.inf))
