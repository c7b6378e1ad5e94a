"""Minimise a quadratic model plus the penalty: by block coordinate descent, and exact solves."""

import numpy as np

from ridgebench.arrays import Floats, Indices
from ridgebench.runtime.compiled import add_scaled, compiled, dot
from ridgebench.runtime.interrupts import check_interrupt
from ridgebench.solvers.box import descend_in_box
from ridgebench.solvers.glm.routes import sweeps_per_solve
from ridgebench.solvers.penalty import Penalty, Support, along_step, group_end, shrink
from ridgebench.solvers.rows import Rows, row_dot
from ridgebench.solvers.sweeps import ROUGH_GAIN, coordinate_model, sweep_hessian

_FEW_SWEEPS, _MOST_SWEEPS, _MOST_SOLVES = 6, 500, 20


def minimise_on_hessian(
    hessian: Floats,
    penalty: Penalty,
    l1: float,
    l2: float,
    slopes: Floats,
    w: Floats,
    exact: bool,
    crawls: bool,
) -> tuple[int, bool]:
    """Move w, at which the model has these `slopes`, to the minimum.

    The Hessian is read below the diagonal, in the top left corner of `hessian`. Where descent
    `crawls`, or if the minimum has to be `exact`, the coefficients that it has freed are solved
    for. Return the cost in sweeps, and whether descent crawled.
    """
    model = hessian, penalty, l1, l2, slopes, w
    price = sweeps_per_solve(len(w), int(np.count_nonzero(w)))
    patience = _FEW_SWEEPS if exact or crawls else price
    cost, gain = sweep_hessian(*model, patience, 0.0)
    if cost < patience and not exact:
        return cost, False
    by_descent = gain
    for _ in range(_MOST_SOLVES):
        solved = _solve_on_support(*model)
        sweeps, rest = sweep_hessian(*model, price, gain + solved)
        cost, gain = cost + price + sweeps, gain + solved + rest
        if sweeps < price and not (exact and rest > 1e-9 * gain):
            break
    # Descent was not at fault if it left the solves little to gain.
    return cost, by_descent < 0.9 * gain


def _solve_on_support(
    hessian: Floats, penalty: Penalty, l1: float, l2: float, slopes: Floats, w: Floats
) -> float:
    """Take a Newton step in which no coefficient passes zero or a bound; return its gain."""
    support = Support(penalty, l1, l2, w)
    free, has_kink = support.free, support.has_kink
    if not len(free):
        return 0.0
    matrix = support.add_hessian(hessian.take(free, axis=0).take(free, axis=1).astype(float))
    lower = np.where(has_kink & (w > 0), 0.0, penalty.lower)
    upper = np.where(has_kink & (w < 0), 0.0, penalty.upper)
    least, most = np.append((lower - w)[free], -np.inf), np.append((upper - w)[free], np.inf)
    move = np.zeros(len(w))
    move[free] = _descend_in_box(matrix, -slopes[free] - support.gradient, least, most)
    change = _symmetric_product(hessian, move)
    for step in 0.5 ** np.arange(20):  # a group's norm is not quadratic
        new = np.clip(w + step * move, lower, upper)
        _, linear, quadratic = along_step(penalty, l1, l2, w, new)
        if (gain := -step * (slopes + step * change / 2) @ move - linear - quadratic / 2) > 0:
            w[:] = new
            slopes += step * change
            return gain
    return 0.0


@compiled
def _descend_in_box(matrix: Floats, right: Floats, least: Floats, most: Floats) -> Floats:
    return descend_in_box(matrix, right, least, most)[0][:-1]


@compiled
def _symmetric_product(lower: Floats, vector: Floats) -> Floats:
    product = np.zeros(len(vector))
    for j in range(len(vector)):
        product[j] = dot(vector[: j + 1], lower[j])
        add_scaled(product[:j], vector[j], lower[j])
    return product


@compiled
def minimise_on_columns(
    rows: Rows,
    place: tuple[Indices, Indices],
    diagonal: Floats,
    coupling: Floats,
    penalty: Penalty,
    l1: float,
    l2: float,
    slopes: Floats,
    w: Floats,
) -> None:
    """Descend without a Hessian, at O(non-zeros) a sweep."""
    (values, row_of, bounds, count), (slots, outputs) = rows, place
    size, total, entries, is_coupled = len(w), 0.0, 0.0, len(coupling) > 0
    # The Hessian times the change in the scores is `change` − coupling·`shared`.
    change, shared = np.zeros(diagonal.size), np.zeros(count)
    bends, curvatures, z = np.zeros(size), np.empty(size), np.empty(size)
    for j in range(size):
        c, start, stop = outputs[j], bounds[slots[j]], bounds[slots[j] + 1]
        entries += stop - start
        for entry in range(start, stop):
            i = row_of[entry] if len(row_of) else entry - start
            bends[j] += values[entry] ** 2 * diagonal[c, i]
    for _ in range(_MOST_SWEEPS):
        check_interrupt(8.0 * entries)
        gain, first = 0.0, 0
        while first < size:
            end = group_end(penalty, first)
            # A group's block is at most its diagonal times this.
            spans_outputs = outputs[first] != outputs[end - 1]
            overlap = (end - first) * ((1 + is_coupled) / len(diagonal) if spans_outputs else 1.0)
            for j in range(first, end):
                c, start, stop = outputs[j], bounds[slots[j]], bounds[slots[j] + 1]
                slope = slopes[j] + row_dot(rows, slots[j], change, c)
                for entry in range(start, stop if is_coupled else start):
                    i = row_of[entry] if len(row_of) else entry - start
                    slope -= values[entry] * coupling[c, i] * shared[i]
                curvatures[j], z[j] = coordinate_model(
                    penalty, l1, l2, j, w, slope, overlap * bends[j]
                )
            shrink(penalty, l1 * penalty.lasso[first], first, end, curvatures, z)
            for j in range(first, end):
                c, start, stop = outputs[j], bounds[slots[j]], bounds[slots[j] + 1]
                move, w[j], shift = z[j] - w[j], z[j], np.uint64(c * count)
                gain += curvatures[j] * move * move
                for entry in range(start, stop if move else start):
                    i = row_of[entry] if len(row_of) else entry - start
                    change[shift + i] += diagonal[c, i] * move * values[entry]
                    if is_coupled:
                        change[shift + i] += coupling[c, i] ** 2 * move * values[entry]
                        shared[i] += coupling[c, i] * move * values[entry]
            first = end
        total += gain
        if gain <= ROUGH_GAIN * total:
            break
