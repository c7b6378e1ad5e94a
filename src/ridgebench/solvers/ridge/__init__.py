"""Ridge regression, and its exact hold-out predictions for a whole grid of penalties.

A `RidgeProblem` (problem.py) takes care of weights and label means, and asks its subclass for a
`Route`, which is one factorisation. `LinearRidge._choose` and `KernelRidge._choose_route` pick it,
by the numbers in thresholds.py. The routes are in primal.py (of the features) and dual.py (of a
kernel matrix). Each offers a `Residuals` operator, from which all hold-out predictions follow.
"""

from ridgebench.solvers.ridge.kernel import KernelRidgeProblem, RoundingError
from ridgebench.solvers.ridge.linear import LinearRidgeProblem
from ridgebench.solvers.ridge.problem import LOOP, RidgeProblem

__all__ = ["LOOP", "KernelRidgeProblem", "LinearRidgeProblem", "RidgeProblem", "RoundingError"]
