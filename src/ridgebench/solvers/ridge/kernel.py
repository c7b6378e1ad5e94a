"""Kernel ridge regression: the choice of its route, and its tiny held-out predictions."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ridgebench.arrays import EPSILON, Floats, Indices
from ridgebench.linalg.design import DesignMatrix
from ridgebench.linalg.matrices import squared_row_norms
from ridgebench.runtime.progress import tracked
from ridgebench.runtime.threads import row_blocks
from ridgebench.solvers.ridge.dual import Dual, penalty_range
from ridgebench.solvers.ridge.eigen import KernelFeatures
from ridgebench.solvers.ridge.latest import remembers_latest
from ridgebench.solvers.ridge.pairs import tiny_pair_predictions
from ridgebench.solvers.ridge.primal import Primal
from ridgebench.solvers.ridge.problem import RidgeProblem
from ridgebench.solvers.ridge.residuals import solve_or_nan
from ridgebench.solvers.ridge.route import MappedRoute, Request, Route
from ridgebench.solvers.ridge.thresholds import (
    CLEAR_GAP,
    LARGEST_ROUNDING_EFFECT,
    SAFE_KERNEL_EIGENVALUE,
    TINY_PREDICTION,
)


class RoundingError(ValueError):
    """The rounding of the kernel matrix would decide the fit at this penalty."""


class _Factorisations(Dual):
    """Adds the route "low_rank", which fits K's features as a linear model."""

    def __init__(
        self,
        K: Floats,
        sqrt_weights: Floats | None,
        intercept: bool,
        targets: int,
        precision: float,
    ) -> None:
        super().__init__(K, sqrt_weights, intercept, targets)
        self._precision = precision

    @cached_property
    def features(self) -> KernelFeatures:
        return KernelFeatures(self.K, self._precision)

    @cached_property
    def low_rank(self) -> Route:
        own = self.features
        design = DesignMatrix(own.features, self.sqrt_weights, ones=self.intercept)
        primal = Primal(design, math.inf if self.intercept else 0.0, own.precision, own.noise)
        return MappedRoute("low_rank", primal.svd, [own.to_duals])

    @cached_property
    def couplings(self) -> Floats:
        """How strongly each row is tied to all the others; near 0 for an isolated row."""
        blocks = np.array_split(np.arange(len(self.K)), len(self.K) // 64 + 1)
        return np.concatenate([self.couplings_to_rest(rows, together=False) for rows in blocks])

    def couplings_to_rest(self, rows: Indices, together: bool) -> Floats:
        """Return the norms of rows of K at unit diagonal, each without itself or all `rows`."""
        scales = np.where(self.K.diagonal() > 0, self.K.diagonal(), np.inf) ** -0.5
        others = self.K[rows]
        others *= scales
        others[slice(None) if together else np.arange(len(rows)), rows] = 0.0
        return np.sqrt(squared_row_norms(others)) * scales[rows]


class KernelRidgeProblem(RidgeProblem):
    """f = K·coefficients, for a positive semi-definite K that was rounded to `precision`.

    A held-out prediction is a label less its residual. For a row far from the training rows that
    cancels, though the sign and order of what is left still count. Such a prediction is summed
    from kernel values instead, as refitting would do.
    """

    _close_predictions = TINY_PREDICTION

    def __init__(
        self,
        K: Floats,
        Y: Floats,
        weights: Floats | None = None,
        intercept: bool = False,
        *,
        precision: float | Floats = EPSILON,
    ) -> None:
        self._precision = float(np.max(precision))
        super().__init__(K, Y, weights, intercept)
        data = K, self._sqrt_weights, intercept, Y.shape[1]
        self._factors = _Factorisations(*data, self._precision)

    def restricted(self, rows: Indices) -> Self:
        K, weights = self.points[np.ix_(rows, rows)], self.weights
        weights = None if weights is None else weights[rows]
        return type(self)(K, self.Y[rows], weights, self.intercept, precision=self._precision)

    def _choose_route(self, request: Request) -> Route:
        factors, penalty = self._factors, request.smallest
        rounding = self._precision / math.sqrt(len(self.Y))  # as a share of the trace
        safe_share = max(SAFE_KERNEL_EIGENVALUE, CLEAR_GAP * rounding)
        if name := self.forced_solver or factors.well_conditioned(request, safe_share):
            return factors.low_rank if name == "low_rank" else factors.route(name)
        if factors.features.has_null_space:  # as from equal rows, or fewer features than rows
            return factors.low_rank
        # A penalty above the rounding errors damps them better than dropping directions would.
        is_damped = factors.features.is_rounded and penalty > rounding * factors.trace
        if self._rounding_effect(penalty) < (1.0 if is_damped else LARGEST_ROUNDING_EFFECT):
            return factors.route("cholesky")
        if factors.features.is_rounded or factors.features.span(self.Y):
            return factors.low_rank
        raise RoundingError(
            f"Rounding would decide the fit: the kernel's values reach "
            f"{self.points.diagonal().max():.0e}, and their rounding outweighs the penalty "
            f"{penalty:g}. Raise the penalty or, if the values are large, centre and scale X"
        )

    def _rounding_effect(self, penalty: float) -> float:
        """Estimate how far the rounding of K moves Cholesky's predictions, relative to Y."""
        if not self._factors.cholesky.is_positive_at(penalty):
            return math.inf
        duals = self._factors.cholesky.duals(penalty, self._targets)
        terms = np.sqrt(self._factors.diagonal @ duals**2 * np.median(self.points.diagonal()))
        sizes = np.abs(self.Y - self._means).max(axis=0)
        return self._precision * (terms / np.where(sizes > 0, sizes, 1.0)).max()

    def _penalty_range(self) -> tuple[float, float]:
        return penalty_range(self._factors.trace)

    def _coefficient_places(self, rows: Indices) -> Indices:
        return rows

    def _leave_one_out(self, penalties: Floats) -> Floats:
        result = super()._leave_one_out(penalties)
        if self.intercept:  # each row has its own, which refitting knows no better
            return result
        on_zeros = self._rests_on_zeros(result)
        is_isolated = self._factors.couplings < self._isolation(penalties)[:, None]
        rows = np.flatnonzero(is_isolated.any(axis=0))
        if len(rows):
            others = self.points[rows]
            others[np.arange(len(rows)), rows] = 0.0
            route = self._route(penalties)
        for place, penalty in enumerate(tracked(penalties, "Penalties")):
            if on_zeros[place]:
                M = self._whole_operator(penalty)
                diagonal = M.diagonal().copy()
                np.fill_diagonal(M, 0.0)
                result[place] = self._as_labels(M @ self._targets / -diagonal[:, None], slice(None))
            elif (alone := is_isolated[place, rows]).any():
                sums = others @ route.solve(penalty, self._targets)[0]
                result[place, rows[alone]] = sums[alone]
        return result

    def _hold_out(self, folds: Sequence[Indices], penalties: Floats) -> list[Floats]:
        results, limits = super()._hold_out(folds, penalties), self._isolation(penalties)[:, None]
        is_isolated = [self._factors.couplings_to_rest(f, together=True) < limits for f in folds]
        on_zeros = np.array([self._rests_on_zeros(result) for result in results])
        needs = np.array([rows.any(axis=1) for rows in is_isolated]) | on_zeros
        for place in tracked(np.flatnonzero(needs.any(axis=0)), "Penalties"):
            work, penalty = [], penalties[place]
            for k in np.flatnonzero(needs[:, place]).tolist():
                if on_zeros[k, place]:
                    self._predict_beside_zeros(folds[k], penalty, results[k][place])
                else:
                    work.append((folds[k], results[k][place], is_isolated[k][place]))
            for part in row_blocks(len(work), self.Y.size // 16, least=1):
                self._sum_from_kernel(self._route(penalties), penalty, work[part])
        return results

    def _sum_from_kernel(
        self, route: Route, penalty: float, work: list[tuple[Indices, Floats, NDArray[np.bool_]]]
    ) -> None:
        """Overwrite the marked predictions of each (fold, predictions, marks).

        With a fold's predictions as its labels, the full model is the model without that fold.
        """
        columns = [self._targets.copy() for _ in work]
        for (fold, predictions, _), targets in zip(work, columns, strict=True):
            targets[fold] = self._factors.sqrt_weights[fold, None] * (predictions - self._means)
        models = [
            np.split(part, len(work), -1) for part in route.solve(penalty, np.hstack(columns))
        ]
        for (fold, predictions, marks), coefficients, offsets in zip(work, *models, strict=True):
            coefficients[fold] = 0.0
            predictions[marks] = self.points[fold[marks]] @ coefficients + (offsets + self._means)

    def _predict_beside_zeros(self, fold: Indices, penalty: float, predictions: Floats) -> None:
        """Overwrite them with −M[F, F]⁻¹·M[F, rest]·y[rest], or by refitting where that cancels."""
        M, targets = self._lone_route(penalty).residuals, self._targets.copy()
        targets[fold] = 0.0
        block, rest = M.block(penalty, fold, fold), M.apply(penalty, targets)[fold]
        sizes = np.abs(rest) / block.diagonal()[:, None]
        direct = -solve_or_nan(block, rest)
        if (np.abs(direct) >= TINY_PREDICTION * sizes).all():
            predictions[:] = self._as_labels(direct, fold)
        else:
            predictions[:] = self.refit_without(fold, np.array([penalty]))[0]

    def _settle_pairs(
        self, predictions: Floats, first: Indices, second: Indices, penalty: float, order_only: bool
    ) -> Floats:
        is_lost = (np.abs(predictions) < TINY_PREDICTION * np.abs(self.Y).max(axis=0)).any(axis=0)
        if self.intercept or not is_lost.any():
            return predictions
        M = self._whole_operator(penalty)
        for output in np.flatnonzero(is_lost.any(axis=0)):
            own = is_lost[:, output]
            labels = self.Y[:, output]
            predictions[:, own, output] = tiny_pair_predictions(
                M, labels, first[own], second[own], order_only
            )
        return predictions

    def _isolation(self, penalties: Floats) -> Floats:
        """Return the couplings under which a row's own label does not move its kernel sum."""
        size = self._factors.diagonal.max() or 1.0
        return TINY_PREDICTION * np.sqrt(penalties * (size + penalties)) / size

    def _rests_on_zeros(self, predictions: Floats) -> NDArray[np.bool_]:
        """Mark the penalties with a tiny prediction for an output that has labels of zero.

        The coefficients near those labels are tiny too, and only Cholesky keeps their digits.
        """
        outputs, floors = self._outputs_with_zeros(self._targets)
        return np.logical_or.reduce(np.abs(predictions[..., outputs]) < floors, axis=(1, 2))

    @remembers_latest
    def _outputs_with_zeros(self, targets: Floats) -> tuple[Indices, Floats]:
        """Return them, and the size under which each one's predictions are tiny."""
        sizes = np.abs(self.Y)
        floors = TINY_PREDICTION * sizes.max(axis=0)
        outputs = np.flatnonzero((sizes.min(axis=0) < floors) & (not self.intercept))
        return outputs, floors[outputs]

    def _lone_route(self, penalty: float) -> Route:
        """Return the route of a lone penalty: Cholesky, unless K is singular."""
        return self._choose_route(Request(penalty, 1, holds_out=True))

    def _whole_operator(self, penalty: float) -> Floats:
        everything = np.arange(len(self.Y))
        return self._lone_route(penalty).residuals.block(penalty, everything, everything)
