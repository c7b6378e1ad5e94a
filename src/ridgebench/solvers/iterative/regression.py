"""Ridge regression with weights and an offset, reduced to a loss that ignores constants."""

from collections.abc import Callable

import numpy as np

from ridgebench.arrays import Floats, Matrix
from ridgebench.solvers.iterative.linear import EXACT_TOL, IterativeRidge, OffsetPenalty


class IterativeRegression:
    """Minimises Σ wᵢ·(yᵢ − xᵢᵀw − b)² + λ(‖w‖² + b²/bias), where `bias` may be 0 or ∞.

    `targets` are the labels times `sqrt_weights`, and n is the sum of the weights. The best b for
    a given w is s·(ȳ − μᵀw), with s = n·bias/(n·bias + λ). What remains is the loss on centred data
    plus n(1 − s)·(ȳ − μᵀw)².
    """

    def __init__(
        self, X: Matrix, targets: Floats, sqrt_weights: Floats | None, bias: float, penalty: float
    ) -> None:
        constant = np.ones((len(targets), 1)) if sqrt_weights is None else sqrt_weights[:, None]
        total = float(np.vdot(constant, constant))
        shares = constant[:, 0] / total

        def centred(values: Floats) -> Floats:
            return values - constant * (shares @ values)

        kept = penalty / (total * bias + penalty) if bias else 1.0
        self._absorbed = 1 / (1 + penalty / (total * bias)) if bias else 0.0
        # Twice, so that large labels leave nothing along the constant.
        self._labels = centred(centred(targets))
        self._offset = OffsetPenalty(total * kept, shares @ targets)
        self._problem = IterativeRidge(X, centred, penalty, sqrt_weights=sqrt_weights)

    def solve(
        self, observe: Callable[[tuple[Floats, Floats]], None] | None = None
    ) -> tuple[Floats, Floats] | None:
        """Return w and b, or None if iterating fails. Each iterate is shown to `observe`."""
        watch = None if observe is None else lambda w: observe(self._model(w))
        w = self._problem.solve(self._labels, watch, self._offset)
        return None if w is None else self._model(w)

    def solve_exactly(self, steps: int) -> tuple[Floats, Floats] | None:
        """Return w and b, or None unless `steps` reach the optimum to about nine digits."""
        w = self._problem.solve(self._labels, None, self._offset, EXACT_TOL, steps)
        return None if w is None else self._model(w)

    def _model(self, w: Floats) -> tuple[Floats, Floats]:
        coefficients, intercepts = self._problem.design.restore(w)
        return coefficients, self._absorbed * (self._offset.level + intercepts)
