"""Newton's method for a smooth loss with a squared penalty, warm-started along a path."""

import numpy as np

from ridgebench.arrays import Floats, Matrix
from ridgebench.runtime.compiled import (
    add_scaled,
    assign_scaled,
    cholesky_solve,
    compiled,
    damped_cholesky,
    dot,
    internal,
)
from ridgebench.runtime.interrupts import check_interrupt
from ridgebench.solvers.losses import MarginLoss, Point, evaluate, is_settled, line_search
from ridgebench.solvers.margin.problem import ClassifierPath, Problem
from ridgebench.solvers.margin.routes import hessian_sample, products_per_hessian
from ridgebench.solvers.rows import (
    Rows,
    add_gradient,
    add_hessian_diagonal,
    add_hessian_product,
    as_rows,
    hessian,
    multiply,
)

# The diagonal preconditioner leans towards the penalty's (Hsia, Chiang and Lin, 2018).
_DIAGONAL_SHARE = 0.01
# A factorisation that costs fewer Hessian products than this is made for every step.
_ALWAYS_FACTOR = 3.5
_MOST_PRODUCTS = 1000
# Conjugate gradients cut the squared residual to this share.
_FORCING = 3e-3
# An objective that falls this far has no minimum: the classes are separable and nothing penalised.
_VANISHED = 1e-30


def newton_path(
    problem: Problem, X: Matrix, loss: MarginLoss, Cs: Floats, start: Floats
) -> ClassifierPath:
    """Solve for each C in turn, the first from the coefficients `start`."""
    outputs = len(start) // X.shape[1]
    penalised = problem.penalised(X.shape[1], outputs)
    costs = products_per_hessian(X, outputs), hessian_sample(X, outputs)
    limits = problem.tol, problem.max_iter
    return ClassifierPath(*_follow(as_rows(X), loss, penalised, 1 / Cs, start, *costs, *limits))


@compiled
def _follow(
    rows: Rows,
    loss: MarginLoss,
    penalised: Floats,
    strengths: Floats,
    start: Floats,
    factor_cost: float,
    sample: float,
    tol: float,
    max_iter: int,
) -> tuple[Floats, Floats, Floats]:
    """Minimise loss(Xw) + strength/2·Σ penalisedⱼ·wⱼ² for each strength in turn.

    Return the solutions, the steps taken, and the last Newton decrement gᵀH⁻¹g of each as a share
    of its objective. That share estimates twice the relative distance from the minimum, whatever
    the scale of the columns; the step that it belongs to is still taken.

    Steps come from conjugate gradients, at O(non-zeros) a product. Once they have cost as much as
    forming and factoring H (`factor_cost` products), that is done, and the factor preconditions
    the later steps, those of later strengths too. With `sample` below the number of rows, a factor
    from that many rows preconditions from the start, until it once fails to serve.
    """
    size, outputs, count = len(start), len(start) // rows.width, len(loss.targets)
    path = np.empty((len(strengths), size))
    steps, decrements = np.zeros(len(strengths)), np.zeros(len(strengths))
    w, ridge, loss_gradient = np.empty(size), np.empty(size), np.zeros(size)
    gradient, direction, diagonal = np.empty(size), np.empty(size), np.empty(size)
    shape = (outputs, count)
    point, change = Point(np.empty(shape), np.empty(shape), np.empty(shape)), np.zeros(shape)
    before = np.empty(shape)
    factor, spent, step = np.empty((0, 0)), 0.0, 0.0

    assign_scaled(w, 1.0, start)
    multiply(rows, w, point.scores)
    value = evaluate(loss, point, change, step)[0]
    least = 0.0
    for i in range(count):
        least += _VANISHED * loss.weights[i]

    moved = True
    for setting in range(len(strengths)):
        assign_scaled(ridge, strengths[setting], penalised)
        decrement, small_steps = np.inf, 0
        while steps[setting] < max_iter:
            steps[setting] += 1
            check_interrupt(4.0 * outputs * len(rows.values))
            if moved:
                assign_scaled(loss_gradient, 0.0, w)
                add_gradient(rows, point.slopes, loss_gradient)
            objective = value
            for j in range(size):
                gradient[j] = loss_gradient[j] + ridge[j] * w[j]
                objective += ridge[j] * w[j] * w[j] / 2

            is_solved = False
            if factor_cost > _ALWAYS_FACTOR and (sample < count or spent < factor_cost):
                allowed = factor_cost if sample < count else factor_cost - spent
                if sample < count and (not len(factor) or spent >= factor_cost * sample / count):
                    factor, spent = _factor(rows, loss, point, ridge, sample), 0.0
                elif not len(factor):
                    assign_scaled(diagonal, 1.0, ridge)
                    add_hessian_diagonal(rows, loss, point.curvatures, _DIAGONAL_SHARE, diagonal)
                limits = min(allowed, _MOST_PRODUCTS), tol * objective
                products = _conjugate_gradients(
                    rows, loss, point, ridge, gradient, factor, diagonal, limits, direction
                )
                spent, is_solved = spent + products, products < allowed
            if not is_solved:
                sample = np.inf
                factor, spent = _factor(rows, loss, point, ridge, sample), 0.0
                assign_scaled(direction, -1.0, gradient)
                cholesky_solve(factor, direction)

            descent = -dot(gradient, direction)
            decrement = abs(descent) / objective
            small_steps = small_steps + 1 if decrement <= tol else 0
            moved = decrement > 1e-24
            if not moved:
                break
            linear = quadratic = 0.0
            for j in range(size):
                linear += ridge[j] * w[j] * direction[j]
                quadratic += ridge[j] * direction[j] * direction[j]
            multiply(rows, direction, change)
            for c in range(outputs if small_steps else 0):
                assign_scaled(before[c], 1.0, point.curvatures[c])
            step, value = line_search(
                loss, point, change, value, descent, linear, quadratic, np.inf
            )
            add_scaled(w, step, direction)
            # Another step than 1 means that the quadratic model, and so the decrement, was off.
            is_close = small_steps > (step != 1)
            if is_close and is_settled(loss, before, point.curvatures, small_steps):
                break
            if objective < least:
                break
        assign_scaled(path[setting], 1.0, w)
        decrements[setting] = decrement
    return path, steps, decrements


@internal
def _factor(rows: Rows, loss: MarginLoss, point: Point, ridge: Floats, sample: float) -> Floats:
    matrix = hessian(rows, loss, point.curvatures, sample)
    for j in range(len(ridge)):
        matrix[j, j] += ridge[j]
    return damped_cholesky(matrix)


@internal
def _conjugate_gradients(
    rows: Rows,
    loss: MarginLoss,
    point: Point,
    ridge: Floats,
    gradient: Floats,
    factor: Floats,
    diagonal: Floats,
    limits: tuple[float, float],
    direction: Floats,
) -> float:
    """Set `direction` to about −H⁻¹·gradient, and return how many products that took.

    `limits` are the most products, and the decrement that is negligible. Such a decrement ends the
    fit, and bad conditioning could hide a larger one, so it stands only once H ⪰ diag(ridge) bounds
    what the residual may hide.
    """
    size, (allowed, negligible) = len(gradient), limits
    residual, scaled, search, image = np.empty(size), np.empty(size), np.zeros(size), np.empty(size)
    assign_scaled(direction, 0.0, gradient)
    assign_scaled(residual, -1.0, gradient)
    products, previous, initial = 0.0, np.inf, 0.0
    while products < allowed:
        if len(factor):
            assign_scaled(scaled, 1.0, residual)
            cholesky_solve(factor, scaled)
        else:
            for j in range(size):
                scaled[j] = residual[j] / diagonal[j] if diagonal[j] > 0 else residual[j]
        remaining = dot(residual, scaled)
        if not products:
            initial = remaining
        if remaining <= _FORCING * initial or (products and remaining <= _FORCING * negligible):
            hidden = 0.0
            for j in range(size):
                hidden += residual[j] * residual[j] / ridge[j] if ridge[j] else 0.0
            is_bounded = 0 < hidden <= 10 * negligible or remaining <= 1e-14 * initial
            if is_bounded or -dot(gradient, direction) > negligible:
                break
        for j in range(size):
            search[j] = scaled[j] + remaining / previous * search[j]
            image[j] = ridge[j] * search[j]
        add_hessian_product(rows, loss, point.curvatures, search, image)
        check_interrupt(4.0 * len(rows.values) * len(point.scores) + 2.0 * factor.size)
        products, previous, curvature = products + 1, remaining, dot(search, image)
        if curvature <= 0:  # flat this way: the line search finds how far to go
            add_scaled(direction, 1.0, search)
            break
        add_scaled(direction, remaining / curvature, search)
        add_scaled(residual, -remaining / curvature, image)
    return products
