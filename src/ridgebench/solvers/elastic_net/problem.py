"""One data set's elastic net, by the route that suits its shape."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ridgebench.arguments.inputs import as_matrix
from ridgebench.arrays import EPSILON, Floats, Indices, Matrix
from ridgebench.linalg.design import DesignMatrix
from ridgebench.linalg.matrices import ComputedRows, dense
from ridgebench.runtime.memory import require_memory
from ridgebench.runtime.progress import tracked
from ridgebench.runtime.threads import BLOCK_VALUES
from ridgebench.solvers.elastic_net import interpolation, orthogonal
from ridgebench.solvers.elastic_net.gram_solver import GramSolver
from ridgebench.solvers.elastic_net.moments import Moments, moments_of, weighted_deviations
from ridgebench.solvers.elastic_net.optimality import ROUNDING
from ridgebench.solvers.elastic_net.routes import choose_route, suits_ridge
from ridgebench.solvers.elastic_net.settings import Settings, Solutions
from ridgebench.solvers.elastic_net.working_set import WorkingSet
from ridgebench.solvers.ridge import LinearRidgeProblem


class Path(NamedTuple):
    """Solutions by penalty, then target. Columns outside `columns` have coefficient 0."""

    columns: Indices
    values: Floats  # (penalties, targets, columns)
    intercepts: Floats
    gaps: Floats
    rounds: Indices
    converged: bool
    solver: str
    losses: Floats | None = None  # half of each mean deviance, where the solver has it

    def coefficients(self, width: int) -> Floats:
        full = np.zeros((*self.values.shape[:2], width))
        full[:, :, self.columns] = self.values
        return full

    def predict(self, X: Matrix, penalties: slice = slice(None)) -> Floats:
        """Return (penalties, rows, targets)."""
        values = self.values[penalties]
        used = X if len(self.columns) == X.shape[1] else X[:, self.columns]
        flat = values.reshape(len(values) * values.shape[1], -1)
        flat = DesignMatrix(used).times(flat.T).T if X.dtype == np.float32 else flat @ used.T
        flat += self.intercepts[penalties].reshape(-1, 1)
        return flat.reshape(*values.shape[:2], -1).transpose(0, 2, 1)


class ElasticNetProblem:
    """Minimises ½·Σwᵢ(yᵢ − xᵢβ − b)²/Σwᵢ + l1·‖β‖₁ + ½·l2·‖β‖² for each column of Y (n, t).

    `rows` restricts the problem to those rows, whose `moments` may be known already. `precision`
    is that of X's entries as the user gave them. `solver` names the route: by default that of
    `choose_route`, for which `many_penalties` says that a larger Gram matrix will be repaid.
    """

    def __init__(
        self,
        X: Matrix,
        Y: Floats,
        weights: Floats | None = None,
        intercept: bool = False,
        *,
        precision: float | Floats = EPSILON,
        many_penalties: bool = False,
        rows: Indices | None = None,
        moments: Moments | None = None,
        solver: str | None = None,
    ) -> None:
        if weights is not None and not weights.all():
            rows = np.flatnonzero(weights) if rows is None else rows[weights[rows] > 0]
        self._count, self.width = X.shape[0] if rows is None else len(rows), X.shape[1]
        if not self._count:
            raise ValueError("sample_weight is zero on all the training rows of a split")
        self._X, self._rows, self._intercept, self._precision = X, rows, intercept, precision
        self._Y = Y if rows is None else Y[rows]
        self._is_weighted, self._weights = weights is not None, np.ones(self._count)
        if weights is not None:
            self._weights = weights if rows is None else weights[rows]
        self.weight = self._weights.sum()
        self._many_fits = many_penalties or Y.shape[1] > 4
        self.solver = solver or choose_route(X, self._many_fits)
        if self.solver != "gram":
            copied = (rows is not None) * X.size + 24 * self.width
            require_memory(copied, "This elastic net", "use fewer columns, numbered without gaps")
        if moments is not None:
            self.moments = moments

    @cached_property
    def moments(self) -> Moments:
        return self.find_moments()

    def find_moments(self) -> Moments:
        """Unlike the cached property, whose lock they would share, this lets folds run together."""
        if self._count * self.width <= BLOCK_VALUES:  # as a fold often is
            rows = np.hstack([dense(self._own_rows()), self._Y])
            return moments_of(rows, self._weights, self._intercept, self.width)
        design, (targets, shift, offsets) = self._design, self._targets
        gram, right = design.normal_equations(targets)
        products = gram, np.ascontiguousarray(right.T), np.vecdot(targets.T, targets.T)
        means = np.concatenate([design.shift, shift]), np.concatenate([design.offsets, offsets])
        return Moments(*products, self.weight, *means)

    def covariances(self) -> Floats:
        """Return (targets, features): the slopes at β = 0, whose largest is the last useful l1."""
        if self.solver == "gram":
            return self.moments.cross / self.weight
        return self._design.transposed_times(self._targets[0]).T / self.weight

    def variances(self) -> Floats:
        if self.solver == "gram":
            return self.moments.gram.diagonal() / self.weight
        return self._design.squared_norms() / self.weight

    def path(
        self, l1s: Floats, l2s: Floats, settings: Settings, start: Floats | None = None
    ) -> Path:
        """Solve the penalties in order, each from the last and the first from `start` (t, d)."""
        l1s, l2s, count = l1s * self.weight, l2s * self.weight, self._Y.shape[1]
        is_ridge = self.solver != "gram" and suits_ridge(
            self._count, self.width, l1s, l2s, settings
        )
        parts, converged = [], True
        for target in tracked(range(count), "Targets") if count > 1 else [0]:
            first = None if start is None else start[target]
            if is_ridge:
                part = self._solve_ridge(target, l2s)
            elif self.solver == "gram":
                part = self._solve_on_gram(target, l1s, l2s, settings, first)
            else:
                y = self._target(target)
                solver = WorkingSet(self._design, y, settings, first, self._precision)
                part = solver.follow(l1s, l2s)
            if not is_ridge:
                part, is_decided = self._decide_by_penalty(part, target, l1s, l2s, settings)
                converged &= is_decided
            converged &= bool(part.gaps.max() <= settings.tol * self._square(target))
            parts.append(part)

        columns = np.unique(np.concatenate([part.columns for part in parts]))
        values = np.zeros((len(l1s), count, len(columns)))
        for target, part in enumerate(parts):
            values[:, target, np.searchsorted(columns, part.columns)] = part.values
        x_means, y_means = self._means(columns)
        intercepts = y_means - np.vecdot(values, x_means)
        gaps = np.array([part.gaps for part in parts]).T / self.weight
        rounds = np.array([part.rounds for part in parts]).T
        route = "ridge" if is_ridge else self.solver
        return Path(columns, values, intercepts, gaps, rounds, converged, route)

    def _solve_on_gram(
        self, target: int, l1s: Floats, l2s: Floats, settings: Settings, start: Floats | None
    ) -> Solutions:
        gram, cross, square = self.moments.gram, self.moments.cross[target], self._square(target)
        part, solver = Solutions.empty(np.arange(self.width), len(l1s)), GramSolver(self.width)
        if start is not None:
            solver.restart(start)
        solver.follow(gram, cross, square, l1s, l2s, settings, part)
        squares = gram.diagonal()
        errors = self._precision * np.sqrt(
            squares + self.weight * self._means(part.columns)[0] ** 2
        )
        if which := orthogonal.beyond_gram(part, square, squares, errors, l1s, l2s, settings):
            Z, y = self._triangle[:, : self.width], self._triangle[:, self.width + target]
            orthogonal.solve_again(Z, y, errors, l1s, l2s, settings, part, which)
        return part

    def _solve_ridge(self, target: int, l2s: Floats) -> Solutions:
        X, y = as_matrix(self._own_rows(), "X"), self._Y[:, target, None]
        weights = self._weights if self._is_weighted else None
        ridge = LinearRidgeProblem(X, y, weights, self._intercept, precision=self._precision)
        exact = Solutions.empty(np.arange(self.width), len(l2s))
        exact.values[:] = [ridge.solve(l2)[0][:, 0] for l2 in tracked(l2s, "Penalties")]
        exact.rounds[:] = 1
        return exact

    def _decide_by_penalty(
        self, part: Solutions, target: int, l1s: Floats, l2s: Floats, settings: Settings
    ) -> tuple[Solutions, bool]:
        """Solve again where β may be one of many equal fits, which the gap does not tell apart.

        Also tell whether that succeeded wherever it had to: on wide data, which always has them.
        """
        is_wide, is_decided = self.width >= self._count, True
        # On tall data only a penalty below rounding is worth a second look.
        gaps = part.gaps * is_wide + ROUNDING * self._square(target)
        for k in interpolation.undecided(part.values, gaps, l1s, l2s, settings.tol):
            # Dependent columns of tall data show as one that even this penalty leaves out.
            if not is_wide and np.count_nonzero(part.values[k]) == self._varying_columns:
                continue
            design, y = self._design, self._target(target)
            if interpolation.magnification(design, y, l1s[k], l2s[k]) <= 1:
                continue
            if l1s[k] == 0 and not settings.positive:
                again, is_minimum = self._solve_ridge(target, l2s[k : k + 1]), True
            else:
                again, is_minimum = interpolation.interpolate(design, y, l1s[k], l2s[k], settings)
            new = part.replaced(k, again)
            if is_wide:
                part, is_decided = new, is_decided and is_minimum
            elif is_minimum and interpolation.is_same_fit(design, y, part, new, k, settings.tol):
                part = new
        return part, is_decided

    @cached_property
    def _varying_columns(self) -> int:
        return int(np.count_nonzero(self.variances()))

    def _own_rows(self) -> Matrix:
        return self._X if self._rows is None else self._X[self._rows]

    @cached_property
    def _design(self) -> DesignMatrix:
        rows, is_gram = self._rows, self.solver == "gram"
        if is_gram and rows is not None:  # one pass needs no copy
            X = ComputedRows((len(rows), self.width), lambda part: dense(self._X[rows[part]]))
        elif self._many_fits and not is_gram and not isinstance(self._X, np.ndarray):
            X = self._own_rows().tocsc()  # working sets take columns again and again
        else:
            X = self._own_rows()
        sqrt_weights = np.sqrt(self._weights) if self._is_weighted else None
        return DesignMatrix(X, sqrt_weights, centre=self._intercept)

    @cached_property
    def _targets(self) -> tuple[Floats, Floats, Floats]:
        return weighted_deviations(self._Y, self._weights, self._intercept)

    def _target(self, target: int) -> Floats:
        return np.ascontiguousarray(self._targets[0][:, target])

    def _square(self, target: int) -> float:
        if self.solver == "gram":
            return self.moments.squares[target]
        return float(self._target(target) @ self._target(target))

    def _means(self, columns: Indices) -> tuple[Floats, Floats]:
        """Return those of some columns of X, and those of the targets."""
        if self.solver == "gram":
            means = self.moments.shift + self.moments.offsets
            return means[: self.width][columns], means[self.width :]
        is_few = 4 * len(columns) < self.width  # then copying them costs less than reading X
        means = self._design.columns(columns).means if is_few else self._design.means[columns]
        return means, self._targets[1] + self._targets[2]

    @cached_property
    def _triangle(self) -> Floats:
        job = "This ill-conditioned elastic net"
        require_memory(3 * self._count * self.width, job, "use fewer rows")
        return orthogonal.triangle_of(np.hstack([self._design.rows(slice(None)), self._targets[0]]))
