"""Ridge regression, and its exact hold-out predictions for a whole grid of penalties."""

from ridgebench.solvers.ridge.kernel import KernelRidge
from ridgebench.solvers.ridge.linear import LinearRidge
from ridgebench.solvers.ridge.problem import RidgeProblem

__all__ = ["KernelRidge", "LinearRidge", "RidgeProblem"]
