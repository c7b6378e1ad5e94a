"""The state of a forward selection, one column at a time."""

from functools import cached_property

import numpy as np
from scipy.linalg.blas import dtrsm

from ridgebench.arrays import Floats, Indices, Matrix
from ridgebench.linalg.design import DesignMatrix
from ridgebench.linalg.matrices import dense, row_classes
from ridgebench.linalg.thin_products import thin_product
from ridgebench.runtime.interrupts import check_interrupt
from ridgebench.runtime.memory import require_memory
from ridgebench.runtime.threads import row_blocks, with_quiet_blas
from ridgebench.solvers.greedy import steps

# A penalty this large leaves the offset at zero to the last digit.
_NO_OFFSET = 1e300
# Errors this close, relative to their size, count as equal.
_TIE = 1e-12


class ForwardSelection:
    """Adds to a ridge model the column of X that most lowers its leave-one-out squared error.

    The model minimises Σwᵢ·residualᵢ² + penalty·‖β‖² + offset_penalty·b²; an offset penalty of
    infinity means b = 0. A weight counts copies of a row, and one copy is left out.

    Let [X_S; √penalty·I] = QR for the chosen columns S, e be the residuals and m = 1 − leverage, so
    that the error is Σ(e/m)². A column with remainder c = x − QQᵀx changes them to e − g·c and
    m − c²/‖c‖², with g = cᵀe/‖c‖² (Pahikkala, Airola and Salakoski 2010). Since m only falls,

        new error ≥ Σ((e − g·c)/m)² ≥ Σ(e/m)² − 2g·cᵀ(e/m²) + g²·Σc²/max(m)²,

    and one product with X gives this bound for every column. Only those that it does not rule out,
    usually one or two, are evaluated, in O(nk) each. So a step costs one pass over X, which is
    never made dense, and the choice is that of trying every column.
    """

    @with_quiet_blas
    def __init__(
        self,
        X: Matrix,
        Y: Floats,
        most: int,
        penalty: float,
        offset_penalty: float,
        weights: Floats | None = None,
    ) -> None:
        (count, width), targets, room = X.shape, Y.shape[1], most + 1
        require_memory(
            (room + 2 * targets + 4) * (count + room + 2 * width),
            f"Selecting {most:,} of {width:,} features",
            "select fewer, or number the features without gaps",
        )
        if not isinstance(X, np.ndarray):
            X = X.tocsc()
        elif not X.flags.forc:
            X = X.copy()
        self.selected: list[int] = []
        self.errors: list[float] = []
        self._X, self._Y, self._penalty = X, Y, penalty
        self._offset_penalty = min(offset_penalty, _NO_OFFSET)
        self._weights = np.ones(count) if weights is None else weights
        sqrt_weights = np.sqrt(self._weights)
        self._state = steps.State(
            layout=steps.column_layout(X),
            sqrt_weights=sqrt_weights,
            shares=1 / np.maximum(self._weights, 1),
            lengths=DesignMatrix(X, sqrt_weights).squared_norms(),
            basis=np.zeros((room, count + room)),
            triangle=np.zeros((room, room)),
            projected=np.zeros((room, targets)),
            loads=np.zeros((room, width)),
            tails=np.zeros((room, width)),
            residuals=np.zeros((targets, count + room)),
            cross=np.ascontiguousarray((Y.T * self._weights) @ X),
            slack=np.ones(count),
            probes=np.empty((1 + targets, count)),
            refitted=np.zeros(count, bool),
        )
        self._state.residuals[:, :count] = Y.T * sqrt_weights
        self._bounds = np.zeros(width)
        steps.admit(self._state, -1, 0, self._offset_penalty)

    def step(self) -> None:
        """Add the best column, the first of equals, and record the mean squared error."""
        state, size, penalty = self._state, len(self.selected) + 1, self._penalty
        steps.bound_errors(state, size, penalty, thin_product(state.probes, self._X), self._bounds)
        errors = np.empty(len(self._bounds))
        if steps.find_best(state, size, penalty, self._bounds, errors):
            rivals = np.flatnonzero(errors < np.inf)
            only_rivals = np.where(errors < np.inf, -np.inf, np.inf)
            steps.find_best(state, size, penalty, only_rivals, errors)
            for row in np.flatnonzero(state.refitted).tolist():
                for block in row_blocks(len(rivals), len(self._Y), least=64):
                    check_interrupt()
                    errors[rivals[block]] += self._errors_by_refitting(row, rivals[block])
            state.refitted[:] = False
        best = int((errors <= np.nanmin(errors) * (1 + _TIE)).argmax())
        steps.admit(state, best, size, penalty)
        self._bounds[best] = np.inf
        self.selected.append(best)
        self.errors.append(float(errors[best] / (self._weights.sum() * self._Y.shape[1])))

    def model(self) -> tuple[Floats, Floats]:
        """Return the coefficients of all columns (d, t), and the offsets (t,)."""
        size = len(self.selected) + 1
        solution = dtrsm(1.0, self._state.triangle[:size, :size], self._state.projected[:size])
        coefficients = np.zeros((len(self._bounds), self._Y.shape[1]))
        coefficients[self.selected] = solution[1:]
        return coefficients, solution[0] * (self._offset_penalty < _NO_OFFSET)

    @cached_property
    def _distinct_rows(self) -> tuple[Indices, Indices]:
        classes = row_classes(self._X if isinstance(self._X, np.ndarray) else self._X.tocsr())
        return classes, np.unique(classes, return_index=True)[1]

    def _errors_by_refitting(self, row: int, candidates: Indices) -> Floats:
        """Return each candidate's held-out error on a row whose leverage is all but 1."""
        weights = self._weights.copy()
        weights[row] = max(weights[row] - 1, 0.0)
        # Equal rows are merged: rounding would otherwise set them apart, and the fit use that.
        classes, firsts = self._distinct_rows
        totals = np.bincount(classes, weights)
        sums = np.column_stack([np.bincount(classes, weights * y) for y in self._Y.T])
        sqrt_weights, count = np.sqrt(totals)[:, None], len(candidates)
        chosen = np.column_stack(
            [np.ones(len(sqrt_weights)), dense(self._X[:, self.selected])[firsts]]
        )
        means = sums / np.where(totals > 0, totals, 1.0)[:, None]
        others = np.column_stack([dense(self._X[:, candidates])[firsts], means])
        penalties = [self._offset_penalty] + [self._penalty] * len(self.selected)
        Q, R = np.linalg.qr(np.vstack([sqrt_weights * chosen, np.diag(np.sqrt(penalties))]))
        loads = Q[: len(sqrt_weights)].T @ (sqrt_weights * others)
        remainders = -Q @ loads
        remainders[: len(sqrt_weights)] += sqrt_weights * others
        remainders -= Q @ (Q.T @ remainders)
        held_out = np.concatenate([others[classes[row], :count], self._Y[row]])
        held_out -= chosen[classes[row]] @ dtrsm(1.0, R, loads)
        columns, residuals = remainders[:, :count], remainders[:, count:]
        gains = residuals.T @ columns / (np.vecdot(columns.T, columns.T) + self._penalty)
        misses = held_out[count:, None] - gains * held_out[:count]
        return self._weights[row] * (misses**2).sum(axis=0)
