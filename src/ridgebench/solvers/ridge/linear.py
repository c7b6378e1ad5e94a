"""Linear ridge regression, and the choice of its route."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, Self, cast

import numpy as np

from ridgebench.arrays import EPSILON, Floats, Indices, Matrix
from ridgebench.linalg.design import DesignMatrix
from ridgebench.linalg.matrices import ComputedRows, is_truly_sparse, take_rows
from ridgebench.runtime.memory import require_memory
from ridgebench.runtime.threads import with_quiet_blas
from ridgebench.solvers.iterative.budget import USUAL_STEPS, affordable_steps
from ridgebench.solvers.ridge.basis import column_rounding
from ridgebench.solvers.ridge.dual import penalty_range
from ridgebench.solvers.ridge.kernel import KernelRidgeProblem
from ridgebench.solvers.ridge.primal import NormalEquations, Primal, SvdRoute
from ridgebench.solvers.ridge.problem import LOOP, RidgeProblem, is_taken_in_blocks
from ridgebench.solvers.ridge.refinement import refined
from ridgebench.solvers.ridge.route import Model, Request, Route
from ridgebench.solvers.ridge.spectral import Spectral
from ridgebench.solvers.ridge.thresholds import (
    ITERATED_ROUNDING,
    MANY_PENALTIES,
    REFINED_CONDITION,
    REFINED_VALUES,
    TINY_PREDICTION,
)
from ridgebench.solvers.ridge.wide import Wide


class LinearRidgeProblem(RidgeProblem):
    """f = X·coefficients, solved on the shorter side of X. A penalty of 0 gives the least norm.

    Without an intercept, a positive `bias` gives an offset that is penalised like the coefficient
    of a constant column √bias. X was rounded to `precision`, which may differ between columns.
    X may be anything that `DesignMatrix` takes. A positive definite `penalty_matrix` P changes the
    penalty to coefficientsᵀ·P·coefficients.
    """

    def __init__(
        self,
        X: Matrix,
        Y: Floats,
        weights: Floats | None = None,
        intercept: bool = False,
        bias: float = 0.0,
        *,
        precision: float | Floats = EPSILON,
        penalty_matrix: Floats | None = None,
    ) -> None:
        require_memory(
            (4.0 + Y.shape[1]) * X.shape[1],
            f"A linear model of {X.shape[1]:,} features",
            "renumber the features without gaps",
        )
        self._bias, self._precision = math.inf if intercept else bias, precision
        self._penalty_matrix = penalty_matrix
        super().__init__(X, Y, weights, intercept)
        design = DesignMatrix(X, self._sqrt_weights, ones=self._bias > 0)
        targets = None if is_taken_in_blocks(Y) else self._targets
        self._primal = Primal(design, self._bias, precision, 0.0, targets, penalty_matrix)
        self._wide = Wide(X, self._primal, Y.shape[1])

    def restricted(self, rows: Indices) -> Self:
        weights = None if self.weights is None else self.weights[rows]
        data = take_rows(self.points, rows), self.Y[rows], weights, self.intercept, self._bias
        return type(self)(*data, precision=self._precision, penalty_matrix=self._penalty_matrix)

    def for_refitting(self, least_penalty: float) -> RidgeProblem:
        """Well-conditioned wide rows share their inner products."""
        request = Request(least_penalty, LOOP, holds_out=True)
        if self._active_problem or not self._choose(request).startswith("dual_"):
            return self
        return KernelRidgeProblem(self._wide.dual.K, self.Y, self.weights, self.intercept)

    def _choose(self, request: Request, may_iterate: bool = True) -> str:
        """Name the route for a request. All of linear ridge regression is decided here."""
        if self.forced_solver:
            return self.forced_solver
        X, is_sparse = self.points, is_truly_sparse(self.points)
        may_iterate = may_iterate and is_sparse and not request.holds_out
        if may_iterate and affordable_steps(X, self.Y.shape[1]) >= USUAL_STEPS * request.penalties:
            return "conjugate_gradient"
        if self._is_primal:
            is_one_model = request.penalties < MANY_PENALTIES and not request.holds_out
            if is_one_model and self._primal.normal_equations(request.smallest).is_safe:
                return "cholesky"
            return "svd"
        if name := self._wide.dual.well_conditioned(request, self._wide.safe_share):
            return f"dual_{name}"
        return "low_rank" if is_sparse else "svd"

    @property
    def _is_primal(self) -> bool:
        rows, columns = self.points.shape
        is_plain = self._penalty_matrix is None and self._primal.design.is_in_memory
        return columns < rows or not is_plain

    def _choose_route(self, request: Request) -> Route:
        name = self._choose(request, may_iterate=False)
        return self._primal.svd if name == "svd" else self._wide.route(name)

    def _solve(self, request: Request) -> Model:
        penalty, self.solver = request.smallest, self._choose(request)
        if self.solver == "conjugate_gradient":
            if model := self._iterate(penalty, request.penalties):
                return model[0], model[1] + self._means
            self.solver = self._choose(request, may_iterate=False)
        if self.solver not in ("cholesky", "svd"):
            return super()._solve(request)
        route: NormalEquations | SvdRoute
        route = self._primal.svd if self.solver == "svd" else self._primal.normal_equations(penalty)
        coefficients, offsets = route.solve(penalty, self._targets)
        model = coefficients, offsets + self._means
        is_computed = isinstance(self.points, ComputedRows)
        if penalty or 0 < self._bias < math.inf or is_computed or is_truly_sparse(self.points):
            return model
        if route.condition <= REFINED_CONDITION and self.points.size > REFINED_VALUES:
            return model
        data = self.points, self.Y, self.weights, self.intercept
        return refined(*data, model, route.least_squares_step)

    def leave_pair_out(
        self, first: Indices, second: Indices, penalty: float, order_only: bool = False
    ) -> Floats:
        capped = penalty if self._bias else min(penalty, self._largest_penalty)
        predictions = super().leave_pair_out(first, second, capped, order_only)
        predictions *= capped / penalty
        return predictions

    def concordance(self, penalty: float, classes: Indices, predict_pairs: Any = None) -> Floats:
        return super().concordance(min(penalty, self._largest_penalty), classes, predict_pairs)

    def _leave_one_out(self, penalties: Floats) -> Floats:
        leave_one_out = super()._leave_one_out
        return self._extrapolated(lambda capped: [leave_one_out(capped)], penalties)[0]

    def _hold_out(self, folds: Sequence[Indices], penalties: Floats) -> list[Floats]:
        return self._extrapolated(partial(super()._hold_out, folds), penalties)

    def _extrapolated(
        self, predict: Callable[[Floats], list[Floats]], penalties: Floats
    ) -> list[Floats]:
        largest = math.inf if self._bias else self._largest_penalty
        results = predict(np.minimum(penalties, largest))
        for place in np.flatnonzero(penalties > largest):
            for predictions in results:
                predictions[place] *= largest / penalties[place]
        return results

    @cached_property
    def _largest_penalty(self) -> float:
        """From here on, the coefficients fall as 1 / penalty, to eight digits.

        Held-out predictions are scaled from there, since a label less its residual would cancel.
        """
        if 0 < self._bias < math.inf or self._penalty_matrix is not None:
            return math.inf
        if not self._is_primal:
            return self._wide.dual.diagonal.sum() / TINY_PREDICTION or math.inf
        columns = self.points.shape[1]
        return self._primal.gram[:columns, :columns].trace() / TINY_PREDICTION or math.inf

    def _iterate(self, penalty: float, penalties: int) -> Model | None:
        """Return the optimum, or None where only a factorisation finds it in time."""
        from ridgebench.solvers.iterative.regression import IterativeRegression  # loads numba

        data = self.points, self._targets, self._sqrt_weights, self._bias
        steps = affordable_steps(self.points, self.Y.shape[1]) // penalties
        model = IterativeRegression(*data, penalty).solve_exactly(steps)
        if model is None or np.max(self._precision) <= EPSILON:
            return model
        # Only a factorisation can leave out the directions that X's rounding has filled.
        squares = self._primal.design.squared_norms()
        rounding = column_rounding(self._primal.design, np.sqrt(squares), self._precision)
        effects = np.linalg.norm(rounding[:, None] * model[0], axis=0)
        is_fitted = effects > ITERATED_ROUNDING * np.linalg.norm(self._targets, axis=0)
        return None if is_fitted.any() else model

    @with_quiet_blas
    def solve_nonnegative(self, penalty: float) -> Model:
        """`solve`, with no coefficient below zero, by an active set on the triangular factor."""
        from scipy.optimize import nnls

        self.solver, columns = "active_set", self.points.shape[1]
        if self._active_problem:
            return self._active_problem.solve_nonnegative(penalty)
        require_memory(4.0 * columns**2, f"A fit of {columns:,} signs", "use ElasticNet")
        basis, coordinates = self._primal.factors
        rank, along = basis.rank - self.intercept, basis.transposed_times(self._targets)
        system = np.vstack([coordinates[:rank, :columns], math.sqrt(penalty) * np.eye(columns)])
        sizes = np.linalg.norm(system, axis=0)
        sizes[sizes == 0] = 1.0
        rights = np.pad(along[:rank], ((0, columns), (0, 0))).T
        solutions = [nnls(system / sizes, right, maxiter=30 * columns)[0] for right in rights]
        coefficients = (solutions / sizes).T
        if not self.intercept:
            return coefficients, np.zeros(len(rights))
        means = self._primal.design.shift + coordinates[-1, :-1] / coordinates[-1, -1]
        return coefficients, self._means - means @ coefficients

    def _penalty_range(self) -> tuple[float, float]:
        smallest = 0.0 if self._is_primal else penalty_range(self._wide.dual.trace)[0]
        request = Request(smallest, LOOP, holds_out=True)
        if self._choose(request).startswith("dual_"):
            return penalty_range(self._wide.dual.trace)
        values = cast(Spectral, self._choose_route(request).residuals).eigenvalues
        values = values[values < math.inf]
        return (1e-4 * values.min(), 1e2 * values.max()) if len(values) else (1.0, 1.0)
