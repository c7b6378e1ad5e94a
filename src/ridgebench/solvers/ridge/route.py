"""What a problem asks of a way of solving it, and what that way offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from ridgebench.arrays import Floats, Matrix
from ridgebench.linalg.matrices import dense
from ridgebench.linalg.products import matrix_product
from ridgebench.solvers.ridge.residuals import Residuals

# The coefficients, a column an output, and the offsets.
Model = tuple[Floats, Floats]


class Request(NamedTuple):
    """Fits at so many `penalties` from `smallest` on, and with `holds_out` their hold-outs.

    `wants_eigenvectors` rules out the tridiagonal and band forms, which have none.
    """

    smallest: float
    penalties: int
    holds_out: bool
    wants_eigenvectors: bool = False


class Route(ABC):
    """One factorisation, for any `targets`: labels times the square roots of their weights."""

    name: str
    residuals: Residuals

    @abstractmethod
    def solve(self, penalty: float, targets: Floats) -> Model: ...

    @abstractmethod
    def influence(self, points: Matrix, penalty: float) -> Floats:
        """Return the matrix that takes the targets to the predictions at `points`."""


@dataclass
class MappedRoute(Route):
    """Follows `inner` on the points (x − shift)·maps[0]·maps[1]⋯ + constant."""

    name: str
    inner: Route
    maps: Sequence[Matrix]
    shift: Floats | None = None
    constant: float = 0.0

    def __post_init__(self) -> None:
        self.residuals = self.inner.residuals

    def solve(self, penalty: float, targets: Floats) -> Model:
        coefficients, offsets = self.inner.solve(penalty, targets)
        offsets = offsets + self.constant * coefficients.sum(axis=0)
        for matrix in reversed(self.maps):
            coefficients = matrix_product(matrix, coefficients)
        return coefficients, offsets if self.shift is None else offsets - self.shift @ coefficients

    def influence(self, points: Matrix, penalty: float) -> Floats:
        if self.shift is not None:
            points = dense(points) - self.shift
        mapped = dense(reduce(matrix_product, self.maps, points))
        return self.inner.influence(mapped + self.constant, penalty)
