"""Ranking all rows against each other."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np

from ridgebench.arrays import Floats, Indices
from ridgebench.linalg.matrices import centred
from ridgebench.solvers.ridge import KernelRidgeProblem, RidgeProblem
from ridgebench.solvers.ridge.latest import remembers_latest
from ridgebench.solvers.ridge.thresholds import TINY_PREDICTION


class GlobalRanking:
    """Minimises Σ (rᵢ − rⱼ)² + λ‖f‖² over unordered pairs, where r = y − f(x).

    On m rows that sum is m·Σ (rᵢ − r̄)². So f is ridge regression with a free intercept and the
    penalty λ/m, less the intercept; without h rows, the penalty is λ/(m − h).

    The model without some rows equals the full one with their labels replaced by its predictions.
    Its intercept b is linear in the labels, gᵀy, and so follows from the held-out residuals.

    Subtracting b cancels for a row that the kernel puts far from all others. But f is also the fit
    to y − b without an intercept, so it is P(y) − b·P(1), where P is that problem's hold-out.
    """

    def __init__(self, Y: Floats, ridge: Callable[..., RidgeProblem]) -> None:
        """`ridge(Y, intercept)` makes a ridge problem on the rows."""
        self.Y, self._count, self._ridge = Y, len(Y), ridge
        self.problem = ridge(centred(Y), intercept=True)

    def expect(self, penalties: int) -> None:
        self.problem.expect(penalties)

    def solve(self, penalty: float) -> tuple[Floats, float]:
        """Return the coefficients and the offset, which is 0."""
        coefficients = self.problem.solve(penalty / self._count)[0]
        self.solver = self.problem.solver
        return coefficients, 0.0

    def leave_one_out(self, penalties: Floats) -> Floats:
        """Return (penalties, rows, outputs) predictions."""
        if self._count <= 2:
            return np.zeros((len(penalties), *self.Y.shape))
        grid = penalties / (self._count - 1)
        predictions = self.problem.leave_one_out(grid)
        weights, intercepts = self._intercepts(*grid)
        intercepts = intercepts - weights * (self.problem.Y - predictions)
        return self._scores(predictions, intercepts, lambda plain: plain.leave_one_out(grid))

    def hold_out(self, folds: Sequence[Indices], penalties: Floats) -> list[Floats]:
        """Return (penalties, rows, outputs) predictions for each fold."""
        results: dict[int, Floats] = {}
        for size in sorted(set(map(len, folds))):
            places = [k for k, fold in enumerate(folds) if len(fold) == size]
            scores = self._hold_out_equal(np.array([folds[k] for k in places]), penalties)
            results.update(zip(places, scores, strict=True))
        return [results[k] for k in range(len(folds))]

    def leave_pair_out(self, first: Indices, second: Indices, penalty: float) -> Floats:
        """Return the predictions for both rows of each pair, (2, pairs, outputs)."""
        if self._count <= 3:
            return np.zeros((2, len(first), self.Y.shape[1]))
        share, rows = penalty / (self._count - 2), np.array([first, second])
        predictions = self.problem.leave_pair_out(first, second, share)
        (weights,), (intercept,) = self._intercepts(share)
        intercepts = intercept - (weights[rows] * (self.problem.Y[rows] - predictions)).sum(axis=0)
        return self._scores(
            predictions, intercepts, lambda plain: plain.leave_pair_out(first, second, share)
        )

    def concordance(self, penalty: float, classes: Indices) -> Floats:
        """Return each output's leave-pair-out concordance, which no intercept changes."""
        if self._count <= 3:
            return np.full(self.Y.shape[1], 0.5)
        close_pairs = partial(self.leave_pair_out, penalty=penalty)
        return self.problem.concordance(penalty / (self._count - 2), classes, close_pairs)

    def _hold_out_equal(self, folds: Indices, penalties: Floats) -> Floats:
        """Hold out each row of `folds`, and return (folds, penalties, rows, outputs)."""
        count, size = folds.shape
        if self._count - size < 2:  # no pair is left to learn from
            return np.zeros((count, len(penalties), size, self.Y.shape[1]))
        grid = penalties / (self._count - size)

        def held_out(problem: RidgeProblem) -> Floats:
            return np.array(problem.hold_out(list(folds), grid))

        predictions, (weights, intercepts) = held_out(self.problem), self._intercepts(*grid)
        lost = weights[:, folds].transpose(1, 0, 3, 2) @ (
            self.problem.Y[folds][:, None] - predictions
        )
        return self._scores(predictions, intercepts - lost, held_out)

    def _scores(
        self, predictions: Floats, intercepts: Floats, held_out: Callable[[RidgeProblem], Floats]
    ) -> Floats:
        """Return held-out predictions less their intercepts. `held_out` repeats that hold-out."""
        scores = predictions - intercepts
        is_tiny = abs(scores) < TINY_PREDICTION * abs(self.problem.Y).max(axis=0)
        # A kernel can set one row apart. Features make all scores tiny or, but by chance, none.
        if (
            is_tiny if isinstance(self.problem, KernelRidgeProblem) else is_tiny.all(axis=-2)
        ).any():
            plain = held_out(self._without_intercept)
            np.copyto(scores, plain[..., :-1] - intercepts * plain[..., -1:], where=is_tiny)
        return scores

    @cached_property
    def _without_intercept(self) -> RidgeProblem:
        return self._ridge(np.column_stack([self.problem.Y, np.ones(self._count)]))

    @remembers_latest
    def _intercepts(self, *penalties: float) -> tuple[Floats, Floats]:
        """Return g, (penalties, rows, 1), and gᵀy, (penalties, 1, outputs)."""
        origin = np.zeros((1, self.problem.points.shape[1]))
        weights = np.array([self.problem.influence(origin, penalty) for penalty in penalties])
        return weights.transpose(0, 2, 1), weights @ self.problem.Y
