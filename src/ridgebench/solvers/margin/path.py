"""Fit a linear classifier for each C of a grid, by the method that suits its loss and penalty."""

from collections.abc import Callable

import numpy as np

from ridgebench.arrays import Floats, Indices, Matrix
from ridgebench.linalg.matrices import squared_row_norms
from ridgebench.runtime.threads import map_in_threads
from ridgebench.solvers.glm import GlmProblem
from ridgebench.solvers.losses import LOGISTIC, MULTINOMIAL, RAMP, MarginLoss
from ridgebench.solvers.margin.newton import newton_path
from ridgebench.solvers.margin.problem import ClassifierPath, Problem
from ridgebench.solvers.margin.routes import C_STAGE_RATIO, C_STAGE_TOL, PATIENCE, choose_route
from ridgebench.solvers.margin.support_vectors import dual_path

# The best intercept of a class with no weight is −∞. With this one it never wins either.
_ABSENT_SCORE = -1e3
_ROUTES: dict[str, Callable[..., ClassifierPath]] = {"newton": newton_path, "dual": dual_path}


def classifier_path(
    problem: Problem,
    X: Matrix,
    codes: Indices,
    classes: int,
    weights: Floats,
    Cs: Floats,
    positive_weights: Floats | None = None,
) -> ClassifierPath:
    """Solve for each of the ascending Cs in turn, starting from the last solution.

    X is a `Coordinates.matrix`, and `codes` number the rows' classes from 0. Two classes have one
    output. More have one each: multinomial, or one against the rest. There `positive_weights[k]`
    multiplies the weights of class k in its own problem only, as LIBLINEAR does.
    """
    problem = problem._replace(solver=problem.solver or choose_route(problem, X))

    def against_the_rest(code: int) -> ClassifierPath:
        is_own, own_weights = codes == code, weights
        if classes > 2 and positive_weights is not None:
            own_weights = np.where(is_own, positive_weights[code] * weights, weights)
        if problem.intercept and not own_weights[is_own].any():
            return ClassifierPath(
                _absent(len(Cs), X.shape[1]), np.zeros(len(Cs)), np.zeros(len(Cs))
            )
        kind = LOGISTIC if problem.loss == "logistic" else RAMP
        loss = MarginLoss(kind, 2.0 * is_own - 1, own_weights, np.zeros(len(codes)))
        return _follow_route(problem, X, loss, 1, Cs)

    if classes == 2:
        path = against_the_rest(1)
    elif problem.loss == "logistic":
        path = _multinomial(problem, X, codes, classes, weights, Cs)
    else:
        paths = map_in_threads(against_the_rest, range(classes), "Classes")
        solutions, steps, optimality, _ = zip(*paths, strict=True)
        path = ClassifierPath(
            np.hstack(solutions), np.max(steps, axis=0), np.max(optimality, axis=0)
        )
    return path._replace(solver=str(problem.solver))


def _multinomial(
    problem: Problem, X: Matrix, codes: Indices, classes: int, weights: Floats, Cs: Floats
) -> ClassifierPath:
    width = X.shape[1]
    is_fitted = (np.bincount(codes, weights, classes) > 0) | (not problem.intercept)
    numbers = (np.cumsum(is_fitted) - 1).clip(min=0)
    loss = MarginLoss(MULTINOMIAL, numbers[codes].astype(float), weights, np.empty(0))
    path = _follow_route(problem, X, loss, int(is_fitted.sum()), Cs)
    fitted = path.solutions.reshape(len(Cs), -1, width)
    # Adding the same to every class changes no probability: keep the smallest solution.
    free = fitted[:, :, width - problem.intercept :] if problem.l1_ratio else fitted
    free -= free.mean(axis=1, keepdims=True)
    solutions = _absent(len(Cs), classes, width)
    solutions[:, is_fitted] = fitted
    return path._replace(solutions=solutions.reshape(len(Cs), -1))


def _absent(*shape: int) -> Floats:
    solutions = np.zeros(shape)
    solutions[..., -1] = _ABSENT_SCORE
    return solutions


def _follow_route(
    problem: Problem, X: Matrix, loss: MarginLoss, outputs: int, Cs: Floats
) -> ClassifierPath:
    """Solve the path, and raise C by stages where the squared hinge needs it.

    Where C is so large that the margin is all but hard, a step moves only a few rows into or out
    of it. The solution at a somewhat smaller C has nearly the right ones.
    """
    if problem.solver == "proximal-newton":
        return _glm_path(problem, X, loss, outputs, Cs)
    start = np.zeros(outputs * X.shape[1])
    if problem.loss != "squared_hinge" or problem.max_iter <= PATIENCE:
        return _ROUTES[str(problem.solver)](problem, X, loss, Cs, start)
    path = _ROUTES[str(problem.solver)](problem._replace(max_iter=PATIENCE), X, loss, Cs, start)
    for k in np.flatnonzero(~(path.optimality <= problem.tol)):
        w = path.solutions[k - 1] if k else start
        reached = Cs[k - 1] if k else _small_C(X, loss)
        stages = np.exp(np.arange(np.log(reached), np.log(Cs[k]), np.log(C_STAGE_RATIO)))[1:]
        if len(stages):
            w = newton_path(problem._replace(tol=C_STAGE_TOL), X, loss, stages, w).solutions[-1]
        last = newton_path(problem, X, loss, Cs[k : k + 1], w)
        path.solutions[k], path.optimality[k] = last.solutions[0], last.optimality[0]
        path.steps[k] += last.steps[0]
    return path


def _small_C(X: Matrix, loss: MarginLoss) -> float:
    """Return a C at which the penalty leaves little of the model."""
    return 1 / max(float(loss.weights @ squared_row_norms(X)), 1e-300)


def _glm_path(
    problem: Problem, X: Matrix, loss: MarginLoss, outputs: int, Cs: Floats
) -> ClassifierPath:
    """Solve with an L1 penalty, as the generalised linear model with alpha = 1 / (C·Σ weights)."""
    family = {LOGISTIC: "binomial", RAMP: "squared_hinge", MULTINOMIAL: "multinomial"}[loss.kind]
    y = loss.targets if loss.kind == MULTINOMIAL else loss.targets > 0
    data = X[:, :-1] if problem.intercept else X, y, family, loss.weights, None, problem.intercept
    model = GlmProblem(*data, classes=outputs, tol=problem.tol, max_iter=problem.max_iter)
    path = model.path(1 / (Cs * loss.weights.sum()), problem.l1_ratio)
    solutions = path.coefficients(X.shape[1])
    solutions[..., -1] += path.intercepts
    return ClassifierPath(
        solutions.reshape(len(Cs), -1), path.rounds[:, 0].astype(float), path.gaps[:, 0]
    )
