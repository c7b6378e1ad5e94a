"""Fit a linear classifier for each C of a grid, by the method that suits its loss and penalty."""

from typing import NamedTuple

import numpy as np

from ridgebench.solvers.margin.dual import dual_ascent
from ridgebench.solvers.margin.losses import LOGISTIC, MULTINOMIAL, RAMP, Loss
from ridgebench.solvers.margin.newton import newton_path
from ridgebench.solvers.margin.proximal import proximal_newton
from ridgebench.solvers.margin.rows import as_rows
from ridgebench.support.arrays import Floats, Indices, Matrix
from ridgebench.support.threads import map_in_threads

# A Hessian of more unknowns than this is never formed: with its factors it would pass 400 MB.
_LARGEST_HESSIAN = 4000
_STIFFEST = 1e6
_PASSES = 100.0


class Problem(NamedTuple):
    """Minimise (1 − l1_ratio)/2·‖w‖² + l1_ratio·‖w‖₁ + C·Σᵢ weightᵢ·loss(yᵢ, xᵢ·w).

    `loss` is "logistic", "squared_hinge" or "hinge". With `intercept` the last column is not
    penalised.
    """

    loss: str
    l1_ratio: float
    intercept: bool
    tol: float
    max_iter: int


class Path(NamedTuple):
    """For each C: the (outputs, columns) solution, its steps, and its relative optimality."""

    solutions: Floats
    steps: Floats
    optimality: Floats


def classifier_path(
    problem: Problem, X: Matrix, codes: Indices, classes: int, weights: Floats, Cs: Floats
) -> Path:
    """Solve for each C in turn, starting from the last solution; ascending order is fastest.

    Two classes have one output. More have one each: multinomial, or one against the rest.
    """
    if classes > 2 and problem.loss == "logistic":
        loss = Loss(MULTINOMIAL, codes.astype(float), weights, np.empty(0))
        return _path(problem, X, loss, classes, Cs)

    def against_the_rest(code: int) -> Path:
        kind = LOGISTIC if problem.loss == "logistic" else RAMP
        loss = Loss(kind, 2.0 * (codes == code) - 1, weights, np.zeros(len(codes)))
        return _path(problem, X, loss, 1, Cs)

    if classes == 2:
        return against_the_rest(1)
    solutions, steps, optimality = zip(
        *map_in_threads(against_the_rest, range(classes)), strict=True
    )
    return Path(np.hstack(solutions), np.max(steps, axis=0), np.max(optimality, axis=0))


def _path(problem: Problem, X: Matrix, loss: Loss, outputs: int, Cs: Floats) -> Path:
    penalised, w = np.ones(outputs * X.shape[1]), np.zeros(outputs * X.shape[1])
    if problem.intercept:
        penalised[X.shape[1] - 1 :: X.shape[1]] = 0.0
    if problem.loss == "hinge" or (problem.loss == "squared_hinge" and _is_wide(problem, X)):
        solutions, steps, optimality = _dual_path(problem, X, loss, penalised, Cs)
    elif problem.l1_ratio:
        solutions, (steps, optimality) = np.empty((len(Cs), len(w))), np.empty((2, len(Cs)))
        for k, C in enumerate(Cs):
            lasso, ridge = np.outer([problem.l1_ratio, 1 - problem.l1_ratio], penalised / C)
            limits = problem.tol, problem.max_iter
            steps[k], optimality[k] = proximal_newton(X, loss, lasso, ridge, w, *limits)
            solutions[k] = w
    else:
        solutions, steps, optimality = _newton(problem, X, loss, penalised, Cs, w)
    return Path(solutions.reshape(len(Cs), outputs, -1), steps, optimality)


def _is_wide(problem: Problem, X: Matrix) -> bool:
    return not problem.l1_ratio and X.shape[1] > max(X.shape[0] / 4, 64)


def _newton(
    problem: Problem, X: Matrix, loss: Loss, penalised: Floats, Cs: Floats, start: Floats
) -> tuple[Floats, Floats, Floats]:
    cost, limits = _factor_cost(X, len(start) // X.shape[1]), (problem.tol, problem.max_iter)
    return newton_path(as_rows(X), loss, penalised, 1 / Cs, start, cost, *limits)


def _dual_path(
    problem: Problem, X: Matrix, loss: Loss, penalised: Floats, Cs: Floats
) -> tuple[Floats, Floats, Floats]:
    """Solve each SVM from the start that dual coordinate ascent finds."""
    solutions, (steps, optimality) = np.empty((len(Cs), X.shape[1])), np.empty((2, len(Cs)))
    alphas, w = np.zeros(X.shape[0]), np.zeros(X.shape[1])
    if problem.loss == "hinge":
        loss = loss._replace(cap=1.0)
    for k, C in enumerate(Cs):
        if k and problem.loss == "hinge":
            np.minimum(alphas, C * loss.weights, out=alphas)
        w = np.where(penalised, X.T @ (alphas * loss.targets), w) if k else w
        passes = _PASSES if _is_wide(problem, X) else _PASSES / 10
        dual_ascent(as_rows(X), loss, C, problem.intercept, passes, alphas, w)
        if problem.loss == "hinge":
            shifts = alphas / np.where(loss.weights, C * loss.weights, 1.0)
            w, shifts, steps[k], optimality[k] = _hinge(
                problem, X, loss._replace(shifts=shifts), penalised, C, w
            )
            alphas = C * loss.weights * shifts
        else:
            (w,), (steps[k],), (optimality[k],) = _newton(
                problem, X, loss, penalised, Cs[k : k + 1], w
            )
        solutions[k] = w
    return solutions, steps, optimality


def _hinge(
    problem: Problem, X: Matrix, loss: Loss, penalised: Floats, C: float, w: Floats
) -> tuple[Floats, Floats, int, float]:
    """Minimise the hinge loss by the method of multipliers, each round a smooth problem.

    A round's slopes are multipliers aᵢ in [0, 1] for which its solution minimises the Lagrangian.
    So the duality gap is Σᵢ weightᵢ·(max(mᵢ, 0) − aᵢ·mᵢ), where mᵢ is 1 − margin. Return the
    solution, the multipliers, the rounds and the relative gap.
    """
    inner, rounds, gap = problem._replace(tol=problem.tol / 10), 0, np.inf
    while gap > problem.tol and rounds < problem.max_iter:
        (w,), _, (decrement,) = _newton(inner, X, loss, penalised, np.array([C]), w)
        shortfalls = 1 - loss.targets * (X @ w)
        multipliers = np.clip(loss.shifts + loss.stiffness * shortfalls, 0.0, 1.0)
        hinges = np.maximum(shortfalls, 0.0)
        objective = loss.weights @ hinges + penalised @ w**2 / (2 * C)
        gap = decrement + loss.weights @ (hinges - multipliers * shortfalls) / objective
        loss = loss._replace(shifts=multipliers, stiffness=min(5 * loss.stiffness, _STIFFEST))
        rounds += 1
    return w, loss.shifts, rounds, gap


def _factor_cost(X: Matrix, outputs: int) -> float:
    """Estimate how many Hessian products cost as much as forming and factoring the Hessian."""
    count, width = X.shape
    size = outputs * width
    if size > _LARGEST_HESSIAN:
        return np.inf
    if count * size**2 < 1e6:
        return 0.0
    # In rough nanoseconds.
    if isinstance(X, np.ndarray):
        product, gram = count * (4 + 0.25 * width), count * width * (0.5 + 0.03 * width)
    else:
        product, gram = 4 * count + 1.2 * X.nnz, 0.6 * X.nnz**2 / count + 2 * X.nnz
    pairs = max(outputs * (outputs - 1) // 2, 1)
    return float((pairs * gram + 3 * size**2 + 0.012 * size**3) / (outputs * product))
