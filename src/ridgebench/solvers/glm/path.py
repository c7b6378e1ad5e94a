"""Follow a path: guess which columns will enter, solve on those, and check all the others."""

import numpy as np

from ridgebench.arrays import Floats, Indices
from ridgebench.runtime.progress import progress
from ridgebench.solvers.glm import routes
from ridgebench.solvers.glm.newton import Newton, Objective, PathPoint, largest
from ridgebench.solvers.penalty import violations


class Follower:
    """Solves one path. `exact` asks for true Newton steps, whose error is about `tol` squared."""

    def __init__(
        self, model: Objective, l1_ratio: float, tol: float, max_iter: int, exact: bool = False
    ) -> None:
        self._model, self._newton, self._l1_ratio = model, Newton(model), l1_ratio
        self._tol, self._max_iter, self._exact = tol, max_iter, exact
        self._size = len(model.penalty.lasso)

    def follow(self, alphas: Floats, start: PathPoint, gradient: Floats) -> list[PathPoint]:
        """Return a fit for each falling alpha, from a `start` where the loss has this gradient."""
        first = self._model.entry_l1(gradient) / self._l1_ratio if self._l1_ratio else 0.0
        self._alphas, self._is_asked = _with_stages(alphas, first)
        self._start, self._fits, self._gradient = start, list[PathPoint](), gradient
        with progress(len(self._alphas), "Penalties") as advance:
            while len(rest := self._alphas[len(self._fits) :]):
                last = self._fits[-1].alpha if self._fits else first
                near = np.count_nonzero(rest >= min(routes.BLOCK_RATIO * last, rest[0]))
                count = min(int(near), routes.BLOCK)
                self._solve_block(list(range(len(self._fits), len(self._fits) + count)))
                advance(count)
        return [fit for fit, asked in zip(self._fits, self._is_asked, strict=True) if asked]

    def _solve_block(self, pending: list[int]) -> None:
        """Solve these places, check them in one pass over X, and repeat with what was missed."""
        previous, last = self._fits[-1] if self._fits else self._start, pending[-1]
        l1 = self._alphas[last] * self._l1_ratio
        excess = self._excess(previous, l1, self._gradient)
        candidates = _widened(
            np.union1d(previous.unknowns, self._newton.working),
            excess,
            -routes.STRONG_MARGIN * l1,
            l1,
        )
        while pending:
            self._newton.offer(candidates)
            slopes = np.array([self._solve(k) for k in pending])
            if not self._alphas[pending[0]] * self._l1_ratio:  # every unknown took part
                return
            gradients, failed, worst = (
                self._model.columns.gradients(slopes),
                [],
                np.zeros(self._size),
            )
            if pending[-1] == last:
                self._gradient = gradients[-1]
            for k, gradient in zip(pending, gradients, strict=True):
                fit = self._fits[k]
                excess = self._excess(fit, fit.alpha * self._l1_ratio, gradient)
                # Letting the worst one in would gain at most about this share of the objective.
                missed = (excess.max(initial=0.0) / (fit.alpha * self._l1_ratio or 1.0)) ** 2
                if missed > self._tolerance(k) * (1e-6 if self._exact and self._is_asked[k] else 1):
                    self._fits[k] = fit._replace(optimality=max(fit.optimality, missed))
                    if fit.steps < self._max_iter:
                        failed.append(k)
                        np.maximum(worst, excess, out=worst)
            pending = failed
            candidates = _widened(candidates, worst, 0.0, l1) if failed else candidates

    def _solve(self, k: int) -> Floats:
        """Solve one place, from an earlier attempt or the fits before it; return the slopes."""
        steps = self._fits[k].steps if k < len(self._fits) else 0
        w = self._full(self._fits[k]) if steps else self._predicted()
        limits = self._tolerance(k), self._max_iter - steps, self._exact and self._is_asked[k]
        fit = self._newton.solve(w, self._alphas[k], self._l1_ratio, *limits)
        self._fits[k : k + 1] = [fit._replace(steps=steps + fit.steps)]
        return self._newton.point.slopes.copy()

    def _predicted(self) -> Floats:
        """Continue the last two fits in a straight line.

        Stopping at zero would upset the scores, and with them the choice of columns to enter.
        """
        k, penalty = len(self._fits), self._model.penalty
        w = self._full(self._fits[-1] if k else self._start)
        if k < 2:
            return w
        # Coefficients are linear in alpha at first, and in its logarithm near separation.
        first, second, third = np.sqrt(self._alphas[k - 2 : k + 1])
        if first > second and third**2 > routes.BLOCK_RATIO * second**2:
            own, values = self._fits[-1].unknowns, self._fits[-1].values
            reach = min((third - second) / (second - first), 2.0)
            ahead = values + reach * (values - self._full(self._fits[-2])[own])
            w[own] = np.clip(ahead, penalty.lower[own], penalty.upper[own])
        return w

    def _excess(self, fit: PathPoint, l1: float, gradient: Floats) -> Floats:
        """Return by how much the gradient exceeds l1, for the unknowns that the fit left out."""
        excess = violations(self._model.penalty, l1, 0.0, np.zeros(self._size), gradient)
        excess[fit.unknowns] = -np.inf
        return excess

    def _tolerance(self, k: int) -> float:
        return self._tol if self._is_asked[k] else max(self._tol, routes.STAGE_TOL)

    def _full(self, fit: PathPoint) -> Floats:
        w = np.zeros(self._size)
        w[fit.unknowns] = fit.values
        return w


def _widened(candidates: Indices, excess: Floats, least: float, l1: float) -> Indices:
    """Add the unknowns whose excess is largest, if it is above `least`."""
    if not l1 or len(candidates) > max(routes.LARGE_SHARE * len(excess), 4 * routes.LEAST_GROWTH):
        return np.arange(len(excess))
    is_new = excess > least
    is_new[candidates] = False
    is_chosen = largest(excess, is_new, 4 * (len(candidates) + routes.LEAST_GROWTH))
    is_chosen[candidates] = True
    return np.flatnonzero(is_chosen)


def _with_stages(alphas: Floats, first: float) -> tuple[Floats, list[bool]]:
    """Fill the long jumps from `first` on; return all the alphas, and which were asked for."""
    filled, is_asked = [], []
    for alpha in alphas.tolist():
        while 0 < 1.5 * alpha < first * routes.STAGE_RATIO:
            filled.append(first := first * routes.STAGE_RATIO)
            is_asked.append(False)
        filled.append(alpha)
        is_asked.append(True)
        first = min(alpha, first)
    return np.array(filled), is_asked
