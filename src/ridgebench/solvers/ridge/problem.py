"""A ridge problem: weights, the intercept, and hold-out predictions from any route."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

import numpy as np

from ridgebench.arrays import Floats, Indices, Matrix
from ridgebench.linalg.design import DesignMatrix
from ridgebench.linalg.matrices import take_rows
from ridgebench.runtime.memory import require_memory
from ridgebench.runtime.progress import tracked
from ridgebench.runtime.threads import with_quiet_blas
from ridgebench.solvers.ridge.pairs import concordance, pair_predictions
from ridgebench.solvers.ridge.residuals import ResidualOperator
from ridgebench.solvers.ridge.route import Model, Request, Route
from ridgebench.solvers.ridge.spectral import Spectral
from ridgebench.solvers.ridge.thresholds import BLOCK_LABELS, FEWEST_BLOCK_TARGETS

# The number of penalties to expect of a user's loop: that of RLScore's default grid.
LOOP = 31


def is_taken_in_blocks(Y: Floats) -> bool:
    """Tell whether these are more targets than one block holds."""
    return Y.size > BLOCK_LABELS and Y.shape[1] > FEWEST_BLOCK_TARGETS


class Diagonalised(NamedTuple):
    """Eigenpairs of some weighted rows, and what each vector as labels predicts at `penalty`."""

    vectors: Floats
    eigenvalues: Floats
    predictions: Floats
    penalty: float


class RidgeProblem(ABC):
    """Minimises Σ wᵢ·(yᵢ − f(xᵢ) − offset)² + penalty·‖f‖² for each column of Y.

    `points` has a row an example: its features, or its kernel values. It is neither copied nor
    changed. A row of zero weight is predicted, and otherwise treated as absent.

    After `solve`, `solver` names the route that it took. Setting `forced_solver` to such a name
    overrides the choice.
    """

    solver: str
    forced_solver: str | None = None
    _active_problem: Any = None
    # Two held-out predictions closer than this share of the labels are computed one by one.
    _close_predictions = 0.0

    def __init__(self, points: Matrix, Y: Floats, weights: Floats | None, intercept: bool) -> None:
        self.points, self.weights, self.intercept = points, weights, intercept
        self._sqrt_weights = None if weights is None else np.sqrt(weights)
        self._expected_penalties = 1
        self.Y = Y
        # With rows of zero weight, all work is left to the problem on the other rows.
        self._active = np.arange(0) if weights is None else np.flatnonzero(weights)
        if 0 < len(self._active) < len(Y):
            self._active_problem = self.restricted(self._active)

    @abstractmethod
    def restricted(self, rows: Indices) -> Self:
        """Return the problem on these rows alone."""

    def _coefficient_places(self, rows: Indices) -> Indices | slice:
        """Tell which of this problem's coefficients those of `restricted(rows)` stand for."""
        return slice(None)

    @abstractmethod
    def _choose_route(self, request: Request) -> Route: ...

    @abstractmethod
    def _penalty_range(self) -> tuple[float, float]: ...

    def expect(self, penalties: int) -> None:
        """Announce how many penalties the coming calls will use, so that they share the work."""
        self._expected_penalties = penalties
        if self._active_problem:
            self._active_problem.expect(penalties)

    def with_labels(self, Y: Floats) -> Self:
        """Return the problem of other labels, which shares every factorisation with this one."""
        other = copy.copy(self)
        other.Y = Y
        vars(other).pop("_centred", None)
        if self._active_problem:
            other._active_problem = self._active_problem.with_labels(Y[self._active])
        return other

    @with_quiet_blas
    def solve(self, penalty: float) -> Model:
        """Return the coefficients, a column an output, and the offsets."""
        if not self._active_problem:
            return self._solve(Request(penalty, self._expected_penalties, holds_out=False))
        own, offsets = self._active_problem.solve(penalty)
        self.solver = self._active_problem.solver
        coefficients = np.zeros((self.points.shape[1], own.shape[1]))
        coefficients[self._coefficient_places(self._active)] = own
        return coefficients, offsets

    @with_quiet_blas
    def leave_one_out(self, penalties: Floats) -> Floats:
        """Return the prediction for each row of the model without it, (penalties, n, outputs)."""
        self._require_room(len(penalties), len(self.Y))
        if not self._active_problem:
            return self._leave_one_out(penalties)
        result = np.empty((len(penalties), *self.Y.shape))
        result[:, self._active] = self._active_problem.leave_one_out(penalties)
        idle = np.flatnonzero(self.weights == 0)
        result[:, idle] = self._predict(self._active_problem, self._active, idle, penalties)
        return result

    @with_quiet_blas
    def leave_one_out_errors(self, penalties: Floats) -> Floats:
        """Return the weighted mean squared errors, (penalties, outputs), keeping no prediction."""
        if self._active_problem:
            return self._active_problem.leave_one_out_errors(penalties)
        self._require_second_row()
        errors = self._route(penalties).residuals.leave_one_out_errors(penalties, self._targets)
        return errors / (len(self.Y) if self.weights is None else self.weights.sum())

    @with_quiet_blas
    def hold_out(self, folds: Sequence[Indices], penalties: Floats) -> list[Floats]:
        """Return for each fold the predictions of the model without it, (penalties, m, outputs).

        A fold is refitted instead where rounding would decide its result, or where it holds rows
        of zero weight, which the factorisation does not cover.
        """
        self._require_room(len(penalties), sum(map(len, folds)))
        if not self._active_problem:
            return self._hold_out(folds, penalties)
        places = np.full(len(self.Y), -1)
        places[self._active] = np.arange(len(self._active))
        is_covered = [places[fold].min() >= 0 and len(fold) < len(self._active) for fold in folds]
        covered = [places[fold] for fold, yes in zip(folds, is_covered, strict=True) if yes]
        shortcuts = iter(self._active_problem.hold_out(covered, penalties) if covered else [])
        return [
            next(shortcuts) if yes else self.refit_without(fold, penalties)
            for fold, yes in zip(folds, is_covered, strict=True)
        ]

    @with_quiet_blas
    def leave_pair_out(
        self, first: Indices, second: Indices, penalty: float, order_only: bool = False
    ) -> Floats:
        """Return the predictions for both rows of each pair, (2, pairs, outputs). Unweighted.

        With `order_only`, one that is negligible beside its partner need not have any digits.
        """
        operator = self._pair_operator(penalty)
        predictions = pair_predictions(operator, self._targets, self.Y, first, second)
        predictions = self._settle_pairs(predictions, first, second, penalty, order_only)
        if len(open_pairs := np.unique(np.isnan(predictions).nonzero()[1])):
            folds = list(np.column_stack([first, second])[open_pairs])
            by_fold = np.concatenate(self.hold_out(folds, np.array([penalty])))
            predictions[:, open_pairs] = by_fold.swapaxes(0, 1)
        return predictions

    @with_quiet_blas
    def concordance(
        self,
        penalty: float,
        classes: Indices,
        predict_pairs: Callable[[Indices, Indices], Floats] | None = None,
    ) -> Floats:
        """Return each output's share of pairs that the model without them orders rightly.

        `predict_pairs` replaces `leave_pair_out` for the pairs that are too close to call.
        """
        return concordance(
            self._pair_operator(penalty),
            self._targets,
            classes,
            self._close_predictions,
            predict_pairs or partial(self.leave_pair_out, penalty=penalty, order_only=True),
        )

    def refit(self, train: Indices, test: Indices, penalties: Floats) -> Floats:
        """Train on any rows, and return the predictions for others, (penalties, m, outputs)."""
        trained = self._trained_on(train)
        trained.expect(len(penalties))
        return self._predict(trained, train, test, penalties)

    def for_refitting(self, least_penalty: float) -> "RidgeProblem":
        """Return a problem with the same predictions whose subsets of rows are cheapest to fit."""
        return self

    def diagonalise(self, train: Indices, test: Indices, penalty: float) -> Diagonalised | None:
        """Diagonalise training rows of positive weight; None where that would lose digits."""
        request = Request(penalty, LOOP, holds_out=True, wants_eigenvectors=True)
        route = self._trained_on(train)._choose_route(request)
        if not isinstance(route.residuals, Spectral):
            return None
        is_penalised = route.residuals.eigenvalues < np.inf
        vectors = route.residuals.basis.rows(slice(None))[:, is_penalised]
        points = self._points_for(train, test)
        if len(test) < vectors.shape[1]:
            predictions = route.influence(points[:], penalty) @ vectors
        else:
            predictions = _predicted(points, route.solve(penalty, vectors))
        eigenvalues = route.residuals.eigenvalues[is_penalised]
        return Diagonalised(vectors, eigenvalues, predictions, penalty)

    def refit_without(self, fold: Indices, penalties: Floats) -> Floats:
        return self.refit(np.delete(np.arange(len(self.Y)), fold), fold, penalties)

    @with_quiet_blas
    def influence(self, points: Matrix, penalty: float) -> Floats:
        """Return the matrix that takes labels to predictions at `points`, for positive weights."""
        result = self._route(np.array([penalty])).influence(points, penalty)
        return result if self._sqrt_weights is None else result * self._sqrt_weights

    @with_quiet_blas
    def penalty_range(self) -> tuple[float, float]:
        """Return the penalties outside which the model hardly changes."""
        return (self._active_problem or self)._penalty_range()

    @with_quiet_blas
    def residual_operator(self, penalty: float) -> ResidualOperator:
        """Return I − H for rows multiplied by the square roots of their positive weights."""
        return ResidualOperator(self._route(np.array([penalty])).residuals, penalty)

    @cached_property
    def _centred(self) -> tuple[Floats, Floats | float]:
        """Made on first use, so that a problem that is only taken in blocks never copies Y."""
        Y, means = self.Y.astype(float, copy=False), 0.0
        if self.intercept:
            shares = np.ones(len(Y)) if self.weights is None else self.weights
            first, Y = Y[0], Y - Y[0]  # so that constant labels leave exact zeros
            rest = np.einsum("i,io->o", shares, Y) / shares.sum()
            means = first + rest
            Y -= rest
        # Always a new object, since routes recognise their latest targets by identity.
        return Y.view() if self._sqrt_weights is None else Y * self._sqrt_weights[:, None], means

    @property
    def _targets(self) -> Floats:
        """What the routes fit: Y less `_means`, times the square-root weights."""
        return self._centred[0]

    @property
    def _means(self) -> Floats | float:
        return self._centred[1]

    def _route(self, penalties: Floats) -> Route:
        count = max(len(penalties), self._expected_penalties)
        return self._choose_route(Request(float(penalties.min()), count, holds_out=True))

    def _solve(self, request: Request) -> Model:
        route = self._choose_route(request)
        coefficients, offsets = route.solve(request.smallest, self._targets)
        self.solver = route.name
        return coefficients, offsets + self._means

    def _leave_one_out(self, penalties: Floats) -> Floats:
        self._require_second_row()
        predictions = self._route(penalties).residuals.leave_one_out(penalties, self._targets)
        return self._as_labels(predictions, slice(None))

    def _hold_out(self, folds: Sequence[Indices], penalties: Floats) -> list[Floats]:
        residuals = self._route(penalties).residuals
        results = residuals.hold_out(folds, penalties, self._targets)
        for fold, predictions in zip(folds, results, strict=True):
            if (lost := np.isnan(predictions[:, 0, 0])).any():
                predictions[lost] = residuals.hold_out_rotated(fold, penalties[lost], self._targets)
            self._as_labels(predictions, fold)
            if (lost := np.isnan(predictions[:, 0, 0])).any():
                predictions[lost] = self.refit_without(fold, penalties[lost])
        return results

    def _settle_pairs(
        self, predictions: Floats, first: Indices, second: Indices, penalty: float, order_only: bool
    ) -> Floats:
        """Improve leave-pair-out predictions; a pair that holds NaN is then held out as a fold."""
        return predictions

    def _pair_operator(self, penalty: float) -> ResidualOperator:
        if self.weights is not None or len(self.Y) < 3:
            raise ValueError("Leave-pair-out needs at least three rows, without weights")
        return self.residual_operator(penalty)

    def _trained_on(self, train: Indices) -> Self:
        if self.weights is not None and not self.weights[train].any():
            raise ValueError("A split leaves no row with weight to train on")
        return self.restricted(train)

    def _points_for(self, train: Indices, test: Indices) -> Matrix:
        """Return the test rows as the problem on the training rows sees them."""
        points, places = take_rows(self.points, test), self._coefficient_places(train)
        return points if isinstance(places, slice) else points[:, places]

    def _predict(self, trained: Self, train: Indices, test: Indices, penalties: Floats) -> Floats:
        points = self._points_for(train, test)
        models = map(trained.solve, tracked(penalties, "Penalties"))
        return np.array([_predicted(points, model) for model in models])

    def _as_labels(self, predictions: Floats, rows: Indices | slice) -> Floats:
        """Turn predicted targets into predicted labels, in place."""
        if self._sqrt_weights is not None:
            predictions /= self._sqrt_weights[rows, None]
        if self.intercept:
            predictions += self._means
        return predictions

    def _require_second_row(self) -> None:
        if self.intercept and len(self.Y) < 2:
            raise ValueError("Leave-one-out needs at least two rows with weight, got 1 sample")

    def _require_room(self, penalties: int, rows: int) -> None:
        require_memory(
            1.0 * penalties * rows * self.Y.shape[1],
            "Keeping every held-out prediction",
            "use fewer penalties or outputs at a time",
        )


def _predicted(points: Matrix, model: Model) -> Floats:
    return DesignMatrix(points).times(model[0]) + model[1]
