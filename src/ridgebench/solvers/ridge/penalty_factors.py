"""Linear ridge regression with a multiple of the penalty for each column, or none.

Dividing a column by the root of its factor gives an ordinary problem. Unpenalised columns U join
its labels instead: with that problem's residual operator M, their coefficients γ minimise
(y − Uγ)ᵀM(y − Uγ). Holding out the rows F takes (MU)[F]ᵀ·E from UᵀM[y, U], where E holds the
ordinary held-out residuals of [y, U]. So every exact shortcut carries over.
"""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy import linalg, sparse

from ridgebench.arrays import Floats, Indices, Matrix
from ridgebench.linalg.design import DesignMatrix
from ridgebench.linalg.matrices import dense
from ridgebench.solvers.ridge.linear import LinearRidgeProblem
from ridgebench.solvers.ridge.problem import RidgeProblem
from ridgebench.solvers.ridge.route import Model, Request, Route
from ridgebench.solvers.ridge.span import Span

# A fold is refitted where it leaves less than this share of the information on a direction of U.
_LEAST_SHARE = 1e-5


class FactoredRidge(RidgeProblem):
    """`LinearRidgeProblem` with the penalty Σ factorsⱼ·coefficientⱼ²."""

    def __init__(
        self,
        X: Matrix,
        Y: Floats,
        weights: Floats | None,
        intercept: bool,
        factors: Floats,
        precision: float | Floats,
    ) -> None:
        self._factors, self._precision = factors, precision
        super().__init__(X, Y, weights, intercept)
        if self._active_problem:
            return
        self._free, self._scales = factors == 0, np.where(factors > 0, factors, np.inf) ** -0.5
        weights = np.ones(len(Y)) if weights is None else weights
        own_precision = np.broadcast_to(precision, factors.shape)[self._free]
        span = Span(dense(X[:, self._free]).astype(float), weights, intercept, own_precision)
        count = span.basis.shape[1] - intercept
        self._U, self._effects = span.basis[:, :count], span.effects[:, :count]
        self._row_scales = np.sqrt(weights)[:, None]
        data = self._scaled(X), np.hstack([Y, self._U]), self.weights, intercept
        self._ordinary = LinearRidgeProblem(*data, precision=precision)
        self._both = np.hstack([self._targets, self._U * self._row_scales])

    def restricted(self, rows: Indices) -> Self:
        weights = None if self.weights is None else self.weights[rows]
        data = self.points[rows], self.Y[rows], weights, self.intercept
        return type(self)(*data, self._factors, self._precision)

    def with_labels(self, Y: Floats) -> Self:
        other = super().with_labels(Y)
        if not self._active_problem:
            other._ordinary = self._ordinary.with_labels(np.hstack([Y, self._U]))
            other._both = np.hstack([other._targets, self._U * self._row_scales])
        return other

    def diagonalise(self, train: Indices, test: Indices, penalty: float) -> None:
        return None

    def expect(self, penalties: int) -> None:
        (self._active_problem or self._ordinary).expect(penalties)

    def leave_one_out_errors(self, penalties: Floats) -> Floats:
        squares = ((self.leave_one_out(one)[0] - self.Y) ** 2 for one in penalties[:, None])
        return np.array([np.average(own, axis=0, weights=self.weights) for own in squares])

    def influence(self, points: Matrix, penalty: float) -> Floats:
        ordinary = self._ordinary.influence(self._scaled(points), penalty)
        unexplained = points[:, self._free] @ self._effects[1:] + self._effects[0]
        unexplained -= ordinary @ self._U
        applied, _, information = self._products(penalty)
        return ordinary + unexplained @ np.linalg.solve(information, (applied * self._row_scales).T)

    def _solve(self, request: Request) -> Model:
        slopes, offsets = self._ordinary.solve(request.smallest)
        self.solver = self._ordinary.solver
        design = DesignMatrix(self._ordinary.points, self._sqrt_weights, centre=self.intercept)
        # A square root of M, which unlike M itself an iterative route has too.
        root = np.vstack([self._both - design.times(slopes), request.smallest**0.5 * slopes])
        steps = np.linalg.lstsq(*self._split(root)[::-1])[0]
        terms = self._effects @ steps
        coefficients = self._less(slopes, steps) * self._scales[:, None]
        coefficients[self._free] = terms[1:]
        return coefficients, self._less(offsets, steps) + terms[0]

    def _leave_one_out(self, penalties: Floats) -> Floats:
        errors = self._ordinary.Y - self._ordinary.leave_one_out(penalties)
        result = np.empty((len(penalties), *self.Y.shape))
        for penalty, own, out in zip(penalties, errors, result, strict=True):
            applied, right, information = self._products(penalty)
            inverse = np.linalg.inv(information)
            shares = 1 - (applied @ inverse * self._split(own)[1] * self._row_scales).sum(axis=1)
            shares[shares < _LEAST_SHARE] = np.nan
            out[:] = self.Y - self._less(own, inverse @ right) / shares[:, None]
        for row in np.argwhere(np.isnan(result[..., 0]).any(axis=0)):
            result[:, row] = self.refit_without(row, penalties)
        return result

    def _hold_out(self, folds: Sequence[Indices], penalties: Floats) -> list[Floats]:
        ordinary = self._ordinary.hold_out(folds, penalties)
        results = [np.full((len(penalties), *self.Y[fold].shape), np.nan) for fold in folds]
        for place, penalty in enumerate(penalties):
            applied, right, information = self._products(penalty)
            for fold, predictions, result in zip(folds, ordinary, results, strict=True):
                errors = self._ordinary.Y[fold] - predictions[place]
                lost_right, lost = self._split((applied[fold] * self._row_scales[fold]).T @ errors)
                shares, vectors = linalg.eigh(information - lost, information)
                if (shares > _LEAST_SHARE).all():
                    steps = vectors / shares @ (vectors.T @ (right - lost_right))
                    result[place] = self.Y[fold] - self._less(errors, steps)
        return [
            self.refit_without(fold, penalties) if np.isnan(result).any() else result
            for fold, result in zip(folds, results, strict=True)
        ]

    def _products(self, penalty: float) -> tuple[Floats, Floats, Floats]:
        """Return MU, UᵀMy and UᵀMU, for rows times their square-root weights."""
        applied = self._ordinary.residual_operator(penalty).apply(self._U * self._row_scales)
        return applied, *self._split(applied.T @ self._both)

    def _split(self, values: Floats) -> tuple[Floats, Floats]:
        """Return the parts of the last axis that belong to y and to U."""
        return values[..., : self.Y.shape[1]], values[..., self.Y.shape[1] :]

    def _less(self, values: Floats, steps: Floats) -> Floats:
        """Turn what is linear in the labels [y, U] into the same for y − U·steps."""
        for_y, for_U = self._split(values)
        return for_y - for_U @ steps

    def _scaled(self, X: Matrix) -> Matrix:
        return X @ sparse.diags_array(self._scales) if sparse.issparse(X) else X * self._scales

    def _penalty_range(self) -> tuple[float, float]:
        return self._ordinary.penalty_range()

    def _choose_route(self, request: Request) -> Route:
        raise NotImplementedError("Only the ordinary problem has a route")
