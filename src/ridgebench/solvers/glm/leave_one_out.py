"""Approximate leave-one-out: one Newton step from the full fit (Rad and Maleki, 2020)."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

import numpy as np
from scipy import linalg

from ridgebench.arrays import Floats, Indices, Matrix
from ridgebench.linalg.matrices import dense
from ridgebench.runtime.memory import require_memory
from ridgebench.runtime.threads import map_in_threads, row_blocks
from ridgebench.solvers.glm import routes
from ridgebench.solvers.glm.losses import Gaussian, Loss
from ridgebench.solvers.glm.newton import Objective, PathPoint
from ridgebench.solvers.glm.path import Follower
from ridgebench.solvers.penalty import Support


def held_out_scores(
    model: Objective,
    fits: list[PathPoint],
    l1_ratio: float,
    loss_without: Callable[[Indices], Loss],
    tol: float,
    max_iter: int,
) -> tuple[Floats, float]:
    """Return each row's score without it, (penalties, rows), and the refits' worst optimality.

    The step divides by 1 − leverage, and is unreliable where that is small. Such rows are solved
    again at the penalties around the best one, and at those which would beat it but for a minority
    of such rows.
    """
    shape = len(model.loss.weights), len(model.penalty.lasso)
    scores, is_doubtful = np.empty((len(fits), shape[0])), np.empty((len(fits), shape[0]), bool)
    most_leverage, longest_move = routes.trusted_steps(*shape)

    def loss_of(values: Floats) -> float:
        return model.loss.at(values[None])[0]

    def approximate(k: int) -> tuple[float, float]:
        """Return the loss, and that to be hoped for if a few doubtful rows turn out well."""
        fitted, moves, leverages = _newton_step(model, fits[k], l1_ratio)
        scores[k] = fitted + moves / np.maximum(1 - leverages, 1e-3)
        is_doubtful[k] = leverages > most_leverage
        if not isinstance(model.loss, Gaussian):
            is_doubtful[k] |= np.abs(scores[k] - fitted) > longest_move
        if not 0 < is_doubtful[k].mean() < 0.5:
            return loss_of(scores[k]), np.inf
        return loss_of(scores[k]), loss_of(np.where(is_doubtful[k], fitted + moves, scores[k]))

    def refit(rows: Indices, places: Indices) -> float:
        places = places[is_doubtful[np.ix_(places, rows)].any(axis=1)]
        places = places[np.argsort(-alphas[places])]
        follower = Follower(model._replace(loss=loss_without(rows)), l1_ratio, tol, max_iter)
        again = follower.follow(alphas[places], fits[places[0]], gradient_at(places[0]))
        scores[np.ix_(places, rows)] = [model.scores(fit)[0, rows] for fit in again]
        return min(max(fit.optimality for fit in again), 1.0)

    gradient_at, worst = cache(lambda place: model.gradient(fits[place])), 0.0
    losses, hopes = np.array(map_in_threads(approximate, range(len(fits)), "Leverages")).T
    alphas, ratio = np.array([fit.alpha for fit in fits]), routes.CONTENDING_RATIO
    while True:
        best = int(losses.argmin())
        contends = (alphas <= ratio * alphas[best]) & (ratio * alphas >= alphas[best])
        contends[max(best - 1, 0) : best + 2] = True
        places = np.flatnonzero((contends | (hopes < losses[best])) & is_doubtful.any(axis=1))
        if not len(places):
            return scores, worst
        model.columns.store_as(np.float64)  # so that no thread needs to change it
        rows = np.flatnonzero(is_doubtful[places].any(axis=0))
        count = min(len(rows), routes.most_refits(*shape))
        parts = [rows[first::count] for first in range(count)]
        worst = max(worst, *map_in_threads(partial(refit, places=places), parts, "Refits"))
        is_doubtful[places], losses[places] = False, list(map(loss_of, scores[places]))


def _newton_step(
    model: Objective, fit: PathPoint, l1_ratio: float
) -> tuple[Floats, Floats, Floats]:
    """Return the rows' scores, their moves before the division, and their leverages."""
    # The loss is a mean, so without a row the penalty counts for this share against the others.
    rest = 1 - 1 / len(model.loss.weights)
    l1, l2 = rest * fit.alpha * l1_ratio, rest * fit.alpha * (1 - l1_ratio)
    support = Support(model.penalty.of(fit.unknowns), l1, l2, fit.values)
    point = model.loss.at(model.scores(fit))[1]
    slopes, curvatures = point.slopes[0], point.curvatures[0]
    Z = model.columns.stored[model.columns.place(fit.unknowns[support.free])[0]]
    if not Z.shape[0]:
        return point.scores[0], 0 * slopes, 0 * slopes
    if Z.shape[0] > 2 * len(slopes) and not support.bends.any():
        Z = _in_span_of_rows(Z, support)
    require_memory(4.0 * Z.shape[0] ** 2, "Approximate leave-one-out", "use folds")
    whitening = _inverse_factor(Z, curvatures, support)
    if whitening is None:
        whitening = _inverse_factor(Z := Z.astype(float), curvatures, support)
    assert whitening is not None
    reaches = np.zeros(len(slopes))
    for part in row_blocks(len(whitening), len(slopes), least=128):
        whitened = whitening[part, : part.stop] @ Z[: part.stop]
        reaches += np.einsum("ij,ij->j", whitened, whitened)
    relief = (whitening @ (support.gradient / rest).astype(Z.dtype) @ whitening) @ Z
    return point.scores[0], slopes * reaches + model.loss.weights * relief, curvatures * reaches


def _inverse_factor(Z: Matrix, curvatures: Floats, support: Support) -> Floats | None:
    """Return L⁻¹ for the objective's Hessian LLᵀ, or None if Z's precision is too low for it."""
    weighted = Z * np.sqrt(curvatures).astype(Z.dtype)
    hessian = support.add_hessian(dense(weighted @ weighted.T))
    diagonal = np.where(hessian.diagonal() > 0, hessian.diagonal(), 1.0).astype(Z.dtype)
    for damping in (0.0,) if Z.dtype == np.float32 else (1e-13, 1e-10, 1e-6):
        np.fill_diagonal(hessian, diagonal * (1 + damping))
        with suppress(np.linalg.LinAlgError):
            factor = np.linalg.cholesky(hessian)
            if damping or (factor.diagonal() ** 2 > 1e-3 * diagonal).all():
                return linalg.get_lapack_funcs("trtri", [factor])(factor.T)[0].T
    return None


def _in_span_of_rows(Z: Matrix, support: Support) -> Floats:
    """Rewrite the columns that have a ridge term, and `support`, in a basis of their span."""
    has_ridge, Z = support.diagonal > 0, dense(Z)
    both = np.column_stack([Z, support.gradient])
    triangle = np.linalg.qr(both[has_ridge] / np.sqrt(support.diagonal[has_ridge, None]), "r")
    both = np.vstack([triangle, both[~has_ridge]])
    support.gradient, support.diagonal = both[:, -1], 1.0 * (np.arange(len(both)) < len(triangle))
    return both[:, :-1]
