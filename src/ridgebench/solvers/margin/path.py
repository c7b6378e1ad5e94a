"""Fit a linear classifier for each C of a grid, by the method that suits its loss and penalty."""

from typing import NamedTuple

import numpy as np

from ridgebench.solvers.margin.losses import LOGISTIC, MULTINOMIAL, RAMP, Loss
from ridgebench.solvers.margin.newton import newton_path
from ridgebench.solvers.margin.proximal import proximal_newton
from ridgebench.solvers.margin.rows import as_rows
from ridgebench.support.arrays import Floats, Indices, Matrix
from ridgebench.support.threads import map_in_threads

# A Hessian of more unknowns than this is never formed: with its factors it would pass 400 MB.
_LARGEST_HESSIAN = 4000
_STIFFEST = 1e6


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
    if problem.loss == "hinge":
        results = _hinge_path(problem, X, loss, penalised, 1 / Cs, w)
    else:
        results = _smooth_path(problem, X, loss, penalised, 1 / Cs, w)
    return Path(results[0].reshape(len(Cs), outputs, -1), *results[1:])


def _smooth_path(
    problem: Problem, X: Matrix, loss: Loss, penalised: Floats, strengths: Floats, start: Floats
) -> tuple[Floats, Floats, Floats]:
    limits = problem.tol, problem.max_iter
    if not problem.l1_ratio:
        cost = _factor_cost(X, len(start) // X.shape[1])
        return newton_path(as_rows(X), loss, penalised, strengths, start, cost, *limits)
    solutions, reports = np.empty((len(strengths), len(start))), np.empty((2, len(strengths)))
    w = start.copy()
    for k, strength in enumerate(strengths):
        lasso, ridge = (
            strength * share * penalised for share in (problem.l1_ratio, 1 - problem.l1_ratio)
        )
        reports[:, k] = proximal_newton(X, loss, lasso, ridge, w, *limits)
        solutions[k] = w
    return solutions, reports[0], reports[1]


def _hinge_path(
    problem: Problem, X: Matrix, loss: Loss, penalised: Floats, strengths: Floats, w: Floats
) -> tuple[Floats, Floats, Floats]:
    """Minimise the hinge loss by the method of multipliers, each round a smooth problem.

    A round's slopes are multipliers aᵢ in [0, 1] for which its solution minimises the Lagrangian.
    So the duality gap is Σᵢ weightᵢ·(max(mᵢ, 0) − aᵢ·mᵢ), where mᵢ is 1 − margin.
    """
    solutions, (steps, gaps) = np.empty((len(strengths), len(w))), np.zeros((2, len(strengths)))
    inner = problem._replace(tol=problem.tol / 100)
    for k, strength in enumerate(strengths):
        loss, gaps[k] = loss._replace(stiffness=1.0, cap=1.0), np.inf
        while gaps[k] > problem.tol and steps[k] < problem.max_iter:
            (w,), _, (decrement,) = _smooth_path(inner, X, loss, penalised, strengths[k : k + 1], w)
            shortfalls = 1 - loss.targets * (X @ w)
            multipliers = np.clip(loss.shifts + loss.stiffness * shortfalls, 0.0, 1.0)
            hinges = np.maximum(shortfalls, 0.0)
            objective = loss.weights @ hinges + strength * (penalised @ w**2) / 2
            gaps[k] = decrement + loss.weights @ (hinges - multipliers * shortfalls) / objective
            loss = loss._replace(shifts=multipliers, stiffness=min(4 * loss.stiffness, _STIFFEST))
            steps[k] += 1
        solutions[k] = w
    return solutions, steps, gaps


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
