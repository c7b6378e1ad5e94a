"""Each family's loss: half its mean deviance, as a function of the (outputs, rows) scores."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from ridgebench.arrays import Floats
from ridgebench.solvers import losses as margin
from ridgebench.solvers.losses import Point

# exp of this is finite, so that a row of weight zero adds zero.
_LARGEST_EXPONENT = 700.0


@dataclass
class Curvature:
    """The Hessian in the scores. Off its diagonal, each row's block is −coupling·couplingᵀ."""

    diagonal: Floats
    coupling: Floats  # has no rows if the outputs are independent

    def times(self, vectors: Floats, source: int, target: int) -> Floats:
        """Multiply (vectors, rows) by the part that links an output to itself or a coupled one."""
        weights = self.diagonal[source]
        if source != target:
            weights = -self.coupling[source] * self.coupling[target]
        return vectors * weights.astype(vectors.dtype)


class Loss(ABC):
    """`weights` add up to 1."""

    outputs = 1

    def __init__(self, y: Floats, weights: Floats) -> None:
        self.y, self.weights = y, weights

    @abstractmethod
    def evaluate(self, point: Point, change: Floats, step: float) -> tuple[float, float]:
        """Fill in the derivatives at scores + step·change; return the loss and its slope there."""

    def curvature(self, point: Point) -> Curvature:
        return Curvature(point.curvatures.copy(), np.empty((0, 0)))

    def total_curvature(self, point: Point) -> float:
        return point.curvatures.sum()

    def has_faded(self, before: Point, after: Point) -> bool:
        """Tell whether the curvature may have halved in some direction."""
        return bool((after.curvatures < before.curvatures / 2).any())

    def first_intercepts(self, offset: Floats) -> Floats | float:
        return 0.0

    def at(self, scores: Floats) -> tuple[float, Point]:
        """Return the loss, and the point with its derivatives."""
        point = Point(np.array(scores, order="C"), np.empty(scores.shape), np.empty(scores.shape))
        return self.evaluate(point, point.scores, 0.0)[0], point


class Gaussian(Loss):
    def __init__(self, y: Floats, weights: Floats) -> None:
        super().__init__(np.ascontiguousarray(y.reshape(len(y), -1).T), weights)
        self.outputs = len(self.y)

    def evaluate(self, point: Point, change: Floats, step: float) -> tuple[float, float]:
        residuals = point.scores - self.y + step * change
        point.slopes[:], point.curvatures[:] = self.weights * residuals, self.weights
        return float(np.vdot(point.slopes, residuals)) / 2, float(np.vdot(point.slopes, change))

    def first_intercepts(self, offset: Floats) -> Floats:
        return (self.y - offset) @ self.weights


class Poisson(Loss):
    def __init__(self, y: Floats, weights: Floats) -> None:
        super().__init__(y, weights)
        self._counts = weights * y
        self._logarithms = np.log(y, where=y > 0, out=np.zeros(len(y)))

    def evaluate(self, point: Point, change: Floats, step: float) -> tuple[float, float]:
        scores, means = point.scores[0] + step * change[0], point.curvatures[0]
        np.multiply(self.weights, np.exp(np.minimum(scores, _LARGEST_EXPONENT)), out=means)
        slopes = np.subtract(means, self._counts, out=point.slopes[0])
        value = slopes.sum() - self._counts @ (scores - self._logarithms)
        return value, float(slopes @ change[0])

    def first_intercepts(self, offset: Floats) -> float:
        top = offset.max()
        return np.log(self._counts.sum() / (self.weights @ np.exp(offset[0] - top))) - top


class Binomial(Loss):
    """y holds 0 and 1."""

    _kind = margin.LOGISTIC

    def __init__(self, y: Floats, weights: Floats) -> None:
        super().__init__(y, weights)
        self._loss = margin.MarginLoss(self._kind, 2.0 * y - 1, weights, np.zeros(len(y)))

    def evaluate(self, point: Point, change: Floats, step: float) -> tuple[float, float]:
        return margin.evaluate(self._loss, point, change, step)[:2]


class SquaredHinge(Binomial):
    _kind = margin.RAMP


class Multinomial(Binomial):
    """y holds class numbers. A point's `curvatures` are the probabilities."""

    def __init__(self, y: Floats, weights: Floats, classes: int) -> None:
        self.y, self.weights, self.outputs = y, weights, classes
        self._loss = margin.MarginLoss(margin.MULTINOMIAL, y.astype(float), weights, np.empty(0))

    def curvature(self, point: Point) -> Curvature:
        shares, is_likely = point.curvatures, point.curvatures > 0.5
        # The other classes are summed, since 1 − p loses its digits as p nears 1.
        others = np.where(is_likely, (shares * ~is_likely).sum(axis=0), 1 - shares)
        return Curvature(self.weights * shares * others, np.sqrt(self.weights) * shares)

    def total_curvature(self, point: Point) -> float:
        return float(np.vdot(point.curvatures * self.weights, 1 - point.curvatures))
