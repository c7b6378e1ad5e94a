"""Linear models by conjugate gradients. Each step costs two products with X."""

import math
from typing import NamedTuple

import numpy as np

from ridgebench.arrays import Floats, Matrix
from ridgebench.linalg.design import DesignMatrix
from ridgebench.linalg.krylov import Observer, Operator, conjugate_gradients, step_limit
from ridgebench.linalg.matrices import squared_row_norms
from ridgebench.runtime.memory import require_memory

# The relative residual of a first pass: for a learner that promises iteration, or exactness.
ROUGH_TOL, EXACT_TOL = 1e-8, 1e-12
# The fitted values may be off by this multiple of that tolerance, relative to the residuals, and
# the weights by the next, relative to their norm. Ordinary data meets both in the first pass.
_FITTED_SLACK, _WEIGHT_SLACK = 1e3, 1e4
# Each correction gains up to eight digits, so more than these only stir rounding errors.
_CORRECTIONS = 4
# An outlying column has this many times the squares of any but the few largest.
_OUTLIER, _FEW_COLUMNS = 100, 32
# Rounding hides a penalty below this share of a column's squares from the gradient.
_NEGLIGIBLE = 1e-9
# The least curvature that is then assumed, as a share of a typical row's squares.
_ROW_CURVATURE = 1e-2
# With fewer stored values a column than this, long vectors would cost as much as the products.
_THIN = 4


class OffsetPenalty(NamedTuple):
    """The term weight·(level − μᵀw)², where μ holds the column means."""

    weight: float
    level: Floats


class IterativeRidge:
    """Solves (XᵀLX + λI)·w = Xᵀb, for a loss matrix L that ignores constants and 1ᵀb = 0.

    L is given as a function. It is a projection, unless `strength` gives the typical size of its
    diagonal. With a projection, wide and thinly filled X is solved on its short side: w = Xᵀa with
    (LXXᵀL + λI)·a = b.

    A small residual can hide a large error, as when one outlier dominates b. But for the gradient
    g, the fitted values are within ‖g‖/√λ of the optimum and w is within ‖g‖/λ. Until these bounds
    are small, or a correction that they vouch for changes nothing, the error is solved for.
    """

    def __init__(
        self,
        X: Matrix,
        loss: Operator,
        penalty: float,
        strength: float | None = None,
        sqrt_weights: Floats | None = None,
    ) -> None:
        width = X.shape[1]
        require_memory(6 * width, f"A model of {width:,} features", "check the feature indices")
        self.design = DesignMatrix(X, sqrt_weights, centre=True, drop_empty=True)
        stored, width = self.design.load().size, self.design.width
        self._loss, self._penalty = loss, penalty
        self._squares = self.design.squared_norms() * (strength or 1.0)
        is_thin = X.shape[0] < width and stored < _THIN * width
        n_unpenalised = np.count_nonzero(_NEGLIGIBLE * self._squares >= penalty)
        self._may_scale = penalty > 0 and n_unpenalised <= _FEW_COLUMNS
        self._suits_rows = is_thin and strength is None and self._may_scale

    def solve(
        self,
        b: Floats,
        observe: Observer | None = None,
        offset: OffsetPenalty | None = None,
        tolerance: float = ROUGH_TOL,
        steps: int | None = None,
    ) -> Floats | None:
        """Return w on the columns of `design`, or None unless `steps` reach the optimum."""
        design, loss, penalty = self.design, self._loss, self._penalty
        self._steps_left = steps or step_limit(min(design.count, design.width) * b.shape[1])
        weight, level = offset = offset or OffsetPenalty(0.0, np.zeros(b.shape[1]))
        if observe is None and self._suits_rows:
            w = self._on_rows(b, offset, tolerance)
        else:
            scales = self._scales(is_early_stopping=observe is not None)
            w = self._on_columns(design.transposed_times(b), offset, scales, tolerance, observe)
        floor = EXACT_TOL * np.hypot(_norms(b), math.sqrt(weight) * level)
        for _ in range(_CORRECTIONS):
            residuals = b - loss(design.times(w))
            gradient = design.transposed_times(residuals) - penalty * w
            rest = OffsetPenalty(weight, level - design.means @ w)
            unexplained = np.hypot(_norms(residuals), math.sqrt(penalty) * _norms(w))
            fitted_error = _FITTED_SLACK * tolerance * unexplained + floor
            weight_error = _WEIGHT_SLACK * tolerance * _norms(w)
            whole = gradient + weight * np.outer(design.means, rest.level)
            if self._needed_reduction(whole, fitted_error, weight_error) == 1:
                return w
            if self._steps_left <= 0:
                return None
            scales = self._scales(is_early_stopping=False)
            # The iteration reduces the scaled gradient, which understates the largest column.
            worst = whole * scales / scales.min()
            reduction = self._needed_reduction(worst, fitted_error, weight_error)
            change = self._on_columns(gradient, rest, scales, max(reduction / 10, ROUGH_TOL), None)
            w = w + change
            if observe is not None:
                observe(w)
            is_settled = _norms(loss(design.times(change))) <= fitted_error
            is_settled &= _norms(change) <= weight_error
            if self._steps_left > 0 and reduction >= ROUGH_TOL and is_settled.all():
                return w
        return None

    def _needed_reduction(
        self, gradient: Floats, fitted_error: Floats, weight_error: Floats
    ) -> float:
        """Return the factor by which the gradient must shrink to rule out larger errors, or 1."""
        if self._may_scale:
            sizes = _norms(gradient)
            allowed = np.minimum(fitted_error * self._penalty**0.5, weight_error * self._penalty)
        else:  # a negligible penalty bounds nothing, so the curvature is guessed from the data
            rows = squared_row_norms(self.design.load())
            typical = np.median(rows[rows > 0]) if rows.any() else 0.0
            curvatures = np.minimum(self._squares, _ROW_CURVATURE * typical)
            lengths = np.sqrt(np.where(curvatures > 0, curvatures, np.inf) + self._penalty)
            sizes, allowed = _norms(gradient / lengths[:, None]), fitted_error
        return float((allowed[sizes > 0] / sizes[sizes > 0]).min(initial=1.0))

    def _iterate(
        self, system: Operator, right: Floats, tolerance: float, observe: Observer | None = None
    ) -> Floats:
        solution, taken = conjugate_gradients(system, right, tolerance, self._steps_left, observe)
        self._steps_left -= taken
        return solution

    def _on_columns(
        self,
        right: Floats,
        offset: OffsetPenalty,
        scales: Floats,
        tolerance: float,
        observe: Observer | None,
    ) -> Floats:
        design, ridge = self.design, self._penalty * scales**2

        def scaled_system(z: Floats) -> Floats:
            fitted = self._loss(design.times(scales * z))
            return scales * design.transposed_times(fitted) + ridge * z

        means = scales * design.means[:, None]
        system, right, contract = _with_offset(scaled_system, scales * right, means, *offset)
        watch = observe and (lambda z: observe(scales * contract(z)))
        return scales * contract(self._iterate(system, right, tolerance, watch))

    def _on_rows(self, b: Floats, offset: OffsetPenalty, tolerance: float) -> Floats:
        """The offset's penalty is one more row, √weight·μ. Rows are scaled to a unit diagonal."""
        design, loss, (weight, level) = self.design, self._loss, offset
        last = math.sqrt(weight) * design.means[:, None]
        cross, corner = loss(design.times(last)), np.vdot(last, last)
        products, sizes = _row_product_operator(design.to_matrix())
        scales = (np.append(sizes, corner)[:, None] + self._penalty) ** -0.5

        def system(z: Floats) -> Floats:
            a = scales * z
            result = self._penalty * a
            result[:-1] += loss(products(loss(a[:-1]))) + cross * a[-1]
            result[-1] += cross[:, 0] @ a[:-1] + corner * a[-1]
            return scales * result

        right = scales * np.vstack([b, math.sqrt(weight) * level])
        a = scales * self._iterate(system, right, tolerance)
        return design.transposed_times(loss(a[:-1])) + last * a[-1]

    def _scales(self, is_early_stopping: bool) -> Floats:
        """Return the factors that take tall data to a unit diagonal.

        Scaled iterates leave the row space, and only the penalty leads them back. So wide data has
        only those columns scaled that outweigh a row. Under early stopping, scaling would change
        the regularisation, so only outliers are.
        """
        squares, rows, width = self._squares, self.design.count, self.design.width
        floor = 0.0
        if not self._may_scale:
            return np.ones((width, 1))
        if is_early_stopping and width:
            place = max(width - _FEW_COLUMNS, 0)
            floor = _OUTLIER * np.partition(squares, place)[place]
        elif width > rows:
            floor = np.inf
            for _ in range(4):  # twice the mean squared row, once the large columns are scaled
                floor = 2 * np.minimum(squares, floor).sum() / rows
        return 1 / np.sqrt(np.maximum(squares, floor) + self._penalty)[:, None]


def _norms(columns: Floats) -> Floats:
    return np.linalg.norm(columns, axis=0)


def _row_product_operator(X: Matrix) -> tuple[Operator, Floats]:
    """Return a ↦ XXᵀa and that matrix's diagonal. A column of one value adds only to that."""
    shared = X[:, np.flatnonzero((X != 0).sum(axis=0) > 1)]
    diagonal, design = squared_row_norms(X), DesignMatrix(shared)
    own = (diagonal - squared_row_norms(shared)).clip(min=0)[:, None]
    return lambda a: design.times(design.transposed_times(a)) + own * a, diagonal


def _with_offset(
    system: Operator, right: Floats, means: Floats, weight: float, level: Floats
) -> tuple[Operator, Floats, Operator]:
    """Add weight·(level − meansᵀz)² to a system, and return it with the map T, where z = Tu.

    That term can dwarf the rest, so T contracts the unknowns along `means` until it does not.
    """
    length = np.linalg.norm(means)
    if not weight * length:
        return system, right, lambda u: u
    direction = means / length
    curvature = max(np.vdot(direction, system(direction)), 0.0)
    factor = np.sqrt(curvature / (curvature + weight * length**2))
    factor = factor if 0 < factor <= 0.1 else 1.0  # a mild term is not worth the substitution
    removed, added = (1 - factor) * direction, weight * (factor * length) ** 2 * direction

    def contract(u: Floats) -> Floats:
        return u if factor == 1 else u - removed * (direction.T @ u)

    def whole(u: Floats) -> Floats:
        return contract(system(contract(u))) + added * (direction.T @ u)

    return whole, contract(right) + weight * factor * means * level, contract
