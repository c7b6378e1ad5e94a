"""Linear SVMs that start from their dual: the hinge loss, and the squared hinge on wide data."""

import numpy as np

from ridgebench.arrays import EPSILON, Floats, Matrix
from ridgebench.runtime.interrupts import check_interrupt
from ridgebench.runtime.progress import tracked
from ridgebench.solvers.losses import RAMP, MarginLoss
from ridgebench.solvers.margin.coordinates import Coordinates
from ridgebench.solvers.margin.dual import dual_ascent
from ridgebench.solvers.margin.newton import newton_path
from ridgebench.solvers.margin.problem import ClassifierPath, Problem
from ridgebench.solvers.margin.routes import is_wide
from ridgebench.solvers.rows import as_rows

# Dual ascent finds the support vectors of wide data; on tall data it only starts the search.
_WIDE_PASSES, _TALL_PASSES = 100.0, 10.0
# The augmented Lagrangian's penalty stops growing at this multiple of the largest multiplier.
_STIFFEST = 1e6


def fit_hinge(
    X: Matrix, signs: Floats, costs: Floats, tol: float, max_iter: int
) -> tuple[Floats, float, Floats, int, float]:
    """Minimise ‖w‖²/2 + Σᵢ costᵢ·max(0, 1 − signᵢ·(xᵢ·w + b)).

    Return w, b, each row's multiplier in [0, cost], the rounds, and the relative duality gap.
    """
    coordinates, alphas = Coordinates(X, costs, intercept=True, rotate=True), np.zeros(len(signs))
    problem, loss = (
        Problem("hinge", 0.0, True, tol, max_iter),
        MarginLoss(RAMP, signs, costs, 0 * alphas),
    )
    start = np.zeros(coordinates.matrix.shape[1])
    path = dual_path(problem, coordinates.matrix, loss, np.ones(1), start, alphas)
    (w,), (b,) = coordinates.restore(path.solutions)
    return w, b, alphas, int(path.steps[0]), path.optimality[0]


def dual_path(
    problem: Problem,
    X: Matrix,
    loss: MarginLoss,
    Cs: Floats,
    start: Floats,
    alphas: Floats | None = None,
) -> ClassifierPath:
    """Solve for each of the ascending Cs: by dual coordinate ascent, then by Newton's method.

    `start` must be zero. So must `alphas` if given, which end as the hinge's last multipliers.
    """
    rows, path, penalised = (
        as_rows(X),
        ClassifierPath.empty(len(Cs), len(start)),
        problem.penalised(len(start)),
    )
    alphas, w = np.zeros(X.shape[0]) if alphas is None else alphas, start.copy()
    passes = _WIDE_PASSES if is_wide(X) else _TALL_PASSES
    if problem.loss == "hinge":
        loss = loss._replace(cap=1.0)
    for k, C in enumerate(tracked(Cs, "Penalties")):
        if k:
            w = np.where(penalised, X.T @ (alphas * loss.targets), w)
        dual_ascent(rows, loss, C, problem.intercept, passes, alphas, w)
        gap = np.inf
        if is_wide(X):
            best, gap = _duality_gap(problem, X, loss, C, alphas, w)
        if gap <= _goal(problem):
            w, path.steps[k], path.optimality[k] = best, 1, gap
        elif problem.loss == "hinge":
            w, path.steps[k], path.optimality[k] = _hinge(problem, X, loss, C, alphas, w)
        else:
            finish = newton_path(problem, X, loss, Cs[k : k + 1], w)
            w, path.steps[k] = finish.solutions[0], finish.steps[0]
            path.optimality[k] = finish.optimality[0]
        path.solutions[k] = w
    return path


def _goal(problem: Problem) -> float:
    """Newton's method ends a step beyond its tolerance; a duality gap aims as far."""
    return max(problem.tol / 100, min(problem.tol, 1e-12))


def _duality_gap(
    problem: Problem, X: Matrix, loss: MarginLoss, C: float, alphas: Floats, w: Floats
) -> tuple[Floats, float]:
    """Return w or a better multiple of it, and its relative gap to the balanced multipliers."""
    costs, penalised = C * loss.weights, problem.penalised(len(w))
    if problem.intercept:
        is_positive = loss.targets > 0
        totals = np.maximum(np.bincount(is_positive, alphas, 2), 1e-300)
        alphas = alphas * (totals.min() / totals)[is_positive.view(np.uint8)]
    dual = alphas.sum() - penalised @ (X.T @ (alphas * loss.targets)) ** 2 / 2
    if problem.loss == "squared_hinge":
        dual -= alphas @ (alphas / np.where(costs, costs, 1.0)) / 4
    best, primal = _primal(problem, costs, loss.targets * (X @ w), w)
    return best, abs(1 - dual / primal)


def _primal(problem: Problem, costs: Floats, margins: Floats, w: Floats) -> tuple[Floats, float]:
    """Return the better of w and a slight stretch of it, with its objective.

    A huge C magnifies the rounding of margins that equal 1, and the stretch clears it.
    """
    stretches = np.array([1.0, 1 + max(_goal(problem) / 4, EPSILON)])
    losses = np.maximum(1 - np.outer(stretches, margins), 0) ** (
        1 if problem.loss == "hinge" else 2
    )
    objectives = problem.penalised(len(w)) @ w**2 / 2 * stretches**2 + losses @ costs
    return w * stretches[objectives.argmin()], objectives.min()


def _hinge(
    problem: Problem, X: Matrix, loss: MarginLoss, C: float, alphas: Floats, w: Floats
) -> tuple[Floats, int, float]:
    """Minimise the hinge loss by the method of multipliers, each round a smooth problem.

    A round's slopes are multipliers aᵢ in [0, 1] for which its solution minimises the Lagrangian,
    so the dual objective is ‖w‖²/2 + Σᵢ costᵢ·aᵢ·(1 − marginᵢ). Update `alphas`, and return the
    solution, the rounds and the duality gap as a share of the objective.
    """
    costs, penalised, goal = C * loss.weights, problem.penalised(len(w)), _goal(problem)
    multipliers = alphas / np.where(costs, costs, 1.0)
    # Multipliers far below 1, as under a hard margin, need steps of their own size.
    stiffness = min(30 * multipliers.max(), 2.0) or 1.0
    inner, rounds, gap, best = problem._replace(tol=goal / 4), 0, np.inf, w
    while gap > goal and rounds < problem.max_iter:
        check_interrupt()
        loss = loss._replace(shifts=multipliers, stiffness=stiffness)
        smooth = newton_path(inner, X, loss, np.array([C]), w)
        w, decrement = smooth.solutions[0], smooth.optimality[0]
        margins = loss.targets * (X @ w)
        multipliers = np.clip(multipliers + stiffness * (1 - margins), 0.0, 1.0)
        dual = penalised @ w**2 / 2 + (costs * multipliers) @ (1 - margins)
        best, primal = _primal(problem, costs, margins, w)
        gap, rounds = decrement + abs(1 - dual / primal), rounds + 1
        stiffness = min(5 * stiffness, _STIFFEST * multipliers.max() or stiffness)
    alphas[:] = costs * multipliers
    return best, rounds, gap
