"""Proximal Newton steps at one penalty, with a Hessian that is kept for as long as it serves."""

from typing import Any, NamedTuple

import numpy as np

from ridgebench.arrays import Floats, Indices
from ridgebench.linalg.matrices import aligned_zeros
from ridgebench.runtime.interrupts import check_interrupt
from ridgebench.solvers.glm import routes
from ridgebench.solvers.glm.columns import Columns, add_scores, products
from ridgebench.solvers.glm.descent import minimise_on_columns, minimise_on_hessian
from ridgebench.solvers.glm.losses import Gaussian, Loss, SquaredHinge
from ridgebench.solvers.losses import Point
from ridgebench.solvers.penalty import Penalty, along_step, violations

# A row far on the wrong side gets this curvature per slope; with none, the model has no bottom.
_LEAST_CURVATURE = 1e-4
# A gain of this share of the null model's loss cannot be told from rounding.
_ROUNDING = 1e-12
# Scores that move on for this many steps without gain are on their way to infinity.
_MOST_DRIFT = 60
# So are those that have run into the limits of float64, which leave a step this short.
_BLOCKED = 1e-9


class PathPoint(NamedTuple):
    """`optimality` is the gain that the last step promised, as a share of the objective.

    It is infinite if the coefficients grow without bound.
    """

    alpha: float
    unknowns: Indices
    values: Floats
    loss: float
    optimality: float
    steps: int
    route: str


class Objective(NamedTuple):
    """The objective. `null_loss` is the loss of the intercepts alone, and sets its scale."""

    columns: Columns
    loss: Loss
    penalty: Penalty
    offset: Floats
    null_loss: float

    def scores(self, fit: PathPoint) -> Floats:
        self.columns.load(fit.unknowns)
        scores = self.offset.copy()
        add_scores(self.columns.rows, self.columns.place(fit.unknowns), fit.values, scores.ravel())
        return scores

    def gradient(self, fit: PathPoint) -> Floats:
        return self.columns.gradients(self.loss.at(self.scores(fit))[1].slopes[None])[0]

    def entry_l1(self, gradient: Floats) -> float:
        """Return the L1 penalty that balances this gradient's steepest penalised group."""
        sizes = violations(self.penalty, 0.0, 0.0, np.zeros(len(gradient)), gradient)
        return float(sizes[self.penalty.lasso > 0].max(initial=0.0))


class Newton:
    """Steps in the `working` unknowns, which hold all the non-zero ones.

    The gradient is always new, so an old Hessian costs only steps. It is renewed once those have
    cost as much as a new one, and where only a true Newton step can show that a fit is done.
    """

    def __init__(self, model: Objective) -> None:
        self.columns, self.loss, self.penalty, self.offset, self.null_loss = model
        self.point = Point(*np.empty((3, *self.offset.shape)))
        self.route, self._change = "hessian", np.zeros(self.offset.shape)
        self._gradient, self._hessian = np.zeros(len(self.penalty.lasso)), np.empty((0, 0))
        self._is_working, self._waste = np.zeros(len(self._gradient), bool), np.inf
        self._crawls = False
        self._set_working(np.empty(0, np.intp))

    def offer(self, candidates: Indices) -> None:
        """Name the whole groups, in order, from which the working unknowns may be drawn."""
        self.columns.load(candidates)
        self._candidates = candidates, self.columns.place(candidates), self.penalty.of(candidates)

    def _move_to(self, w: Floats) -> float:
        """Set `point` to that of w, which is zero outside the candidates; return the loss."""
        candidates, place, _ = self._candidates
        self.point.scores[:] = self.offset
        add_scores(self.columns.rows, place, w[candidates], self.point.scores.ravel())
        return self.loss.evaluate(self.point, self._change, 0.0)[0]

    def solve(
        self, w: Floats, alpha: float, l1_ratio: float, tol: float, most: int, exact: bool
    ) -> PathPoint:
        """Move w to the minimum over the candidates. `exact` asks for true Newton steps."""
        l1, l2, rounding = alpha * l1_ratio, alpha * (1 - l1_ratio), _ROUNDING * self.null_loss
        value, decrement, drift, steps, is_done = self._move_to(w), np.inf, 0, 0, False
        while steps < most and drift < _MOST_DRIFT:
            check_interrupt()
            steps, last = steps + 1, decrement
            is_fresh = self._prepare(w, l1, l2, look_further=last > routes.LONG_STEP)
            old, gradient = w[self.working], self._gradient[self.working]
            # A small decrement proves nothing if descent may have crawled, or the Hessian is old.
            needs_proof = exact and self.route == "hessian"
            needs_proof = needs_proof or self._is_in_doubt(old, gradient, l1, l2, tol * value)
            is_wanted = last <= routes.LONG_STEP and (exact or self._has_free_column(alpha))
            is_exact = needs_proof and (is_wanted or last <= tol or not alpha)
            is_exact |= steps > routes.MOST_ROUGH_STEPS and self.route == "hessian"
            if is_exact and self.columns.stored.dtype != np.float64:
                value, decrement = self._restart_in_float64(w), np.inf
                continue
            new, sweeps = self._minimise(old, gradient, l1, l2, is_exact)
            move, (size, linear, quadratic) = new - old, along_step(self._penalty, l1, l2, old, new)
            descent, objective = abs(gradient @ move + linear), abs(value) + size + rounding
            decrement = descent / objective if descent else 0.0
            if not decrement < np.inf:  # the model has overflowed
                break

            self._change[:] = 0.0
            add_scores(self.columns.rows, self._place, move, self._change.ravel())
            slope = descent if decrement > _ROUNDING else np.inf
            step, value = self._search(value, slope, linear, quadratic, rounding)
            w[self.working] = new if step == 1 else old + step * move

            # A row whose curvature is fading can hide any gain behind a small decrement.
            is_settled = not (needs_proof and self.loss.has_faded(self._reference, self.point))
            if step < _BLOCKED:
                drift += 1
            else:
                drift = drift + (is_fresh and not is_settled) if descent <= rounding else 0
            if needs_proof:
                is_proven = is_exact if self.route == "hessian" else decrement <= max(tol**2, 1e-14)
            else:
                is_proven = step == 1
            if decrement <= tol and is_settled and is_proven:
                is_done = True
                break
            is_stale = step != 1 or (is_exact and not is_settled) or decrement > last / 2
            if is_stale or (exact and (decrement <= routes.LONG_STEP or not alpha)):
                self._waste = np.inf
            elif steps > 1:
                self._waste += routes.step_cost(len(old), self._entries, sweeps)
        if not is_done:  # the last decrement proves nothing
            decrement = max(min(1.0, decrement), 2 * tol)
        if drift > 2 and self._has_free_column(alpha) and not isinstance(self.loss, SquaredHinge):
            decrement = np.inf
        return PathPoint(alpha, self.working, w[self.working], value, decrement, steps, self.route)

    def _restart_in_float64(self, w: Floats) -> float:
        self.columns.store_as(np.float64)
        self.offer(self._candidates[0])
        self._set_working(self.working)
        self._waste, self._hessian = np.inf, np.empty((0, 0))
        return self._move_to(w)

    def _prepare(self, w: Floats, l1: float, l2: float, look_further: bool) -> bool:
        """Update the gradient, the working unknowns and the Hessian; tell if that one is new."""
        rows, slopes = self.columns.rows, self.point.slopes.ravel()
        cost = routes.hessian_cost(len(self.working), self._entries, self.columns.is_sparse)
        is_due = self._waste >= cost or self.route == "columns"
        if isinstance(self.loss, Gaussian) and self._hessian.size and self.route == "hessian":
            is_due = False
        known = 0 if is_due else len(self.working)
        if look_further:
            candidates, place, penalty = self._candidates
            self._gradient[candidates] = gradient = products(rows, place, slopes)
            excess = violations(penalty, l1, l2, w[candidates], gradient)
            is_near, is_old = excess >= -routes.JOINS * l1, self._is_working[candidates]
            is_new = is_near & ~is_old
            if is_due or (excess[is_new] >= -routes.DUE * l1).any() or w[candidates[is_new]].any():
                if l1 and not w[candidates[is_new]].any():
                    is_new &= (penalty.lasso == 0) | largest(excess, is_new, len(self.working))
                kept = candidates[is_near & is_old] if is_due else self.working
                self._set_working(np.concatenate([kept, candidates[is_new]]))
        else:
            self._gradient[self.working] = products(rows, self._place, slopes)

        size = len(self.working)
        if is_due or size > known:
            self.route = routes.choose_route(size, self._entries, bool(l1 or l2))
        if is_due or self.route == "columns":
            self._curvature, self._waste = self.loss.curvature(self.point), 0.0
            self._reference = Point._make(map(np.copy, self.point))
            self._total_curvature = self.loss.total_curvature(self.point)
            if not isinstance(self.loss, Gaussian):
                least = _LEAST_CURVATURE * np.abs(self.point.slopes)
                np.maximum(self._curvature.diagonal, least, out=self._curvature.diagonal)
        if self.route == "hessian" and size > known:
            if size > len(self._hessian):
                corner = self._hessian[:known, :known]
                room = min(size // 8 * 16 + 16, routes.LARGEST_HESSIAN)
                self._hessian = aligned_zeros(room, room, self.columns.stored.dtype)
                self._hessian[:known, :known] = corner
            self._hessian[known:size, :size] = 0.0
            self.columns.fill_hessian(self._curvature, self.working, known, self._hessian)
        return is_due

    def _set_working(self, unknowns: Indices) -> None:
        self.working, self._place = unknowns, self.columns.place(unknowns)
        self._penalty, self._entries = self.penalty.of(unknowns), self.columns.entries(unknowns)
        self._is_working[:], self._is_working[unknowns] = False, True
        self._is_slope = self.columns.columns[unknowns] < len(self.columns.slots) - 1

    def _minimise(
        self, old: Floats, gradient: Floats, l1: float, l2: float, exact: bool
    ) -> tuple[Floats, int]:
        """Return the minimum of the quadratic model, and its cost in sweeps over the Hessian."""
        new, (diagonal, coupling) = old.copy(), (self._curvature.diagonal, self._curvature.coupling)
        if self.route == "columns":
            model = self.columns.rows, self._place, diagonal, coupling
            minimise_on_columns(*model, self._penalty, l1, l2, gradient, new)
            return new, 0
        # As a fit improves, the rows' curvatures change largely in step.
        before, now = self._total_curvature, self.loss.total_curvature(self.point)
        scale = before / now if before > 0 and now > 0 else 1.0
        terms = self._penalty, scale * l1, scale * l2, scale * gradient
        cost, self._crawls = minimise_on_hessian(self._hessian, *terms, new, exact, self._crawls)
        return new, cost

    def _is_in_doubt(self, w: Floats, gradient: Floats, l1: float, l2: float, goal: float) -> bool:
        """Tell whether the gradient alone fails to show that w is near the minimum.

        Under bad conditioning descent can promise little while far from it.
        """
        local = self._penalty
        excess = violations(local, l1, l2, w, gradient)
        if not (is_far := (excess > routes.NEAR * l1 * (local.lasso > 0)) & self._is_slope).any():
            return False
        slopes = (excess * np.where(local.lasso, local.lasso, 1.0))[is_far]
        return bool(np.sum(slopes**2 / (l2 * local.ridge[is_far])) > 100 * goal)

    def _has_free_column(self, alpha: float) -> bool:
        return bool((self._is_slope & (alpha * self._penalty.ridge == 0)).any())

    def _search(
        self, before: float, descent: float, linear: float, quadratic: float, rounding: float
    ) -> tuple[float, float]:
        """Move `point` along the change, by a step of at most 1; return the step and the loss.

        At 0 the loss is `before`, and the slope with the penalty's terms is −`descent`.
        """
        low, high, step = 0.0, 1.0, 1.0
        for _ in range(60):
            value, slope = self.loss.evaluate(self.point, self._change, step)
            slope += linear + step * quadratic
            gain = before - value - step * (linear + step * quadratic / 2)
            has_fallen = slope <= 0 or gain >= -max(rounding, _ROUNDING * abs(before))
            is_level = abs(slope) <= descent / 2 or (step == 1 and slope < 0)
            if has_fallen and is_level and value < np.inf:
                break
            low, high = (step, high) if slope < 0 else (low, step)
            share = descent / (descent + slope) if descent + slope < np.inf else 0.0
            step = (low + high) / 2 if low else high * min(max(share, 0.1), 0.9)
        else:
            step, value = low, self.loss.evaluate(self.point, self._change, low)[0]
        scores = self.point.scores
        scores += step * self._change
        return step, value


def largest(values: Floats, among: Any, count: int) -> Any:
    """Flag about `count` of the largest values that `among` flags. Ties keep groups whole."""
    chosen, count = values[among], max(count, routes.LEAST_GROWTH)
    if len(chosen) <= count:
        return among
    return among & (values >= np.partition(chosen, -count)[-count])
