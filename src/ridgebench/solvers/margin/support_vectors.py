"""Linear SVMs that start from their dual: the hinge loss, and the squared hinge on wide data."""

import numpy as np

from ridgebench.solvers.margin.dual import dual_ascent
from ridgebench.solvers.margin.losses import Loss
from ridgebench.solvers.margin.problem import Path, Problem
from ridgebench.solvers.margin.rows import as_rows
from ridgebench.support.arrays import EPSILON, Floats, Matrix

_WIDE_PASSES, _TALL_PASSES = 100.0, 10.0
_STIFFEST = 1e6


def is_wide(X: Matrix) -> bool:
    return X.shape[1] > max(X.shape[0] / 4, 64)


def support_vector_path(problem: Problem, X: Matrix, loss: Loss, Cs: Floats) -> Path:
    """Solve for each of the ascending Cs, from the start that dual coordinate ascent finds."""
    count, width = X.shape
    rows, path, penalised = as_rows(X), Path.empty(len(Cs), width), problem.penalised(width)
    alphas, w = np.zeros(count), np.zeros(width)
    passes = _WIDE_PASSES if is_wide(X) else _TALL_PASSES
    if problem.loss == "hinge":
        loss = loss._replace(cap=1.0)
    for k, C in enumerate(Cs):
        if k:
            w = np.where(penalised, X.T @ (alphas * loss.targets), w)
        dual_ascent(rows, loss, C, problem.intercept, passes, alphas, w)
        if problem.loss == "hinge":
            w, path.steps[k], path.optimality[k] = _hinge(problem, X, loss, C, alphas, w)
        else:
            (w,), (path.steps[k],), (path.optimality[k],) = problem.newton(
                X, loss, Cs[k : k + 1], w
            )
        path.solutions[k] = w
    return path


def _hinge(
    problem: Problem, X: Matrix, loss: Loss, C: float, alphas: Floats, w: Floats
) -> tuple[Floats, int, float]:
    """Minimise the hinge loss by the method of multipliers, each round a smooth problem.

    A round's slopes are multipliers aᵢ in [0, 1] for which its solution minimises the Lagrangian,
    so the dual objective is ‖w‖²/2 + Σᵢ costᵢ·aᵢ·(1 − marginᵢ). Update `alphas`, and return the
    solution, the rounds and the duality gap as a share of the objective.
    """
    costs, penalised = C * loss.weights, problem.penalised(len(w))
    multipliers = alphas / np.where(costs, costs, 1.0)
    # Multipliers far below 1, as under a hard margin, need steps of their own size.
    stiffness = min(max(30 * multipliers.max(), 1e-100), 2.0) if multipliers.any() else 1.0
    # Newton's method ends a step beyond its tolerance; aim as far here.
    goal = max(problem.tol / 100, min(problem.tol, 1e-12))
    inner, rounds, gap = problem._replace(tol=goal / 4), 0, np.inf
    best = w
    while gap > goal and rounds < problem.max_iter:
        loss = loss._replace(shifts=multipliers, stiffness=stiffness)
        (w,), _, (decrement,) = inner.newton(X, loss, np.array([C]), w)
        margins, penalty = loss.targets * (X @ w), penalised @ w**2 / 2
        multipliers = np.clip(multipliers + stiffness * (1 - margins), 0.0, 1.0)
        dual = penalty + (costs * multipliers) @ (1 - margins)
        # A huge C magnifies the rounding of margins that equal 1; a slight stretch clears it.
        stretches = np.array([1.0, 1 + max(goal / 4, EPSILON)])
        primals = penalty * stretches**2 + np.maximum(1 - np.outer(stretches, margins), 0) @ costs
        best, gap = w * stretches[primals.argmin()], decrement + abs(1 - dual / primals.min())
        stiffness, rounds = (
            min(5 * stiffness, _STIFFEST * multipliers.max() or stiffness),
            rounds + 1,
        )
    alphas[:] = costs * multipliers
    return best, rounds, gap
