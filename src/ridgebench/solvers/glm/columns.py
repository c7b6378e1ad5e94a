"""The design matrix by unknown: each is the coefficient of one column for one output."""

import threading
from typing import Any

import numpy as np
from scipy import sparse

from ridgebench.arrays import Floats, Indices, Matrix
from ridgebench.linalg.design import DesignMatrix
from ridgebench.linalg.design_shift import choose_shift
from ridgebench.linalg.matrices import aligned_zeros, dense
from ridgebench.linalg.products import matrix_product
from ridgebench.runtime.compiled import add_scaled, compiled, inlined
from ridgebench.runtime.threads import map_in_threads, row_blocks
from ridgebench.solvers.glm.losses import Curvature
from ridgebench.solvers.rows import Rows, add_row, as_rows, row_dot

_SAMPLE_ROWS = 64


class Columns:
    """The columns (X − shift) / scale, and then a constant one, each stored as a row of `stored`.

    Dense columns are copied when first asked for, since a path on wide data needs few of them.
    `columns` and `outputs` say what each unknown is; `slots` is where each column is stored.
    """

    def __init__(
        self, X: Matrix, scale: Floats, shifted: bool, columns: Indices, outputs: Indices
    ) -> None:
        self.columns, self.outputs, self.scale = columns, outputs, np.append(scale, 1.0)
        self._X, self._is_shifted, (self.count, width) = X, shifted, X.shape
        self._design = DesignMatrix(X, centre=shifted, scale=scale)
        self.is_sparse, self.shift = self._design.is_sparse, np.append(self._design.shift, 0.0)
        self._rounded: Any = None  # X − shift in float32, for the passes over all columns
        self._lock = threading.Lock()  # the refits of leave-one-out load side by side
        if self.is_sparse:
            parts = [self._design.to_matrix().T.tocsr(), sparse.csr_array(np.ones((1, self.count)))]
            self.stored, self.slots = sparse.vstack(parts, "csr"), np.arange(width + 1)
            self.rows = as_rows(self.stored)
        else:
            self._empty(np.float64)

    def store_as(self, dtype: type) -> None:
        """Keep dense columns in this precision. If it differs, they must be loaded again."""
        if not self.is_sparse and self.stored.dtype != dtype:
            self._empty(dtype)

    def _empty(self, dtype: type) -> None:
        self.stored = aligned_zeros(len(self.scale), self.count, dtype)
        self.rows, self.slots = as_rows(self.stored), np.full(len(self.scale), -1)
        self.stored[0], self.slots[-1], self._rounded = 1.0, 0, None
        if dtype == np.float32 and self._design.shift.any():
            self._rounded = np.subtract(self._X, self._design.shift, np.empty_like(self._X, dtype))
        elif dtype == np.float32:
            self._rounded = self._X.astype(dtype)

    def load(self, unknowns: Indices) -> None:
        columns = self.columns[unknowns]
        with self._lock:
            if not len(new := np.unique(columns[self.slots[columns] < 0])):
                return
            if self._is_shifted:
                sample = self._X[:: self.count // _SAMPLE_ROWS + 1][:, new]
                self.shift[new] = choose_shift(sample, None, always=True)
            first = self.slots.max() + 1
            for rows in row_blocks(self.count, 2 * len(new), least=16):
                block = (self._X[rows][:, new] - self.shift[new]) / self.scale[new]
                self.stored[first : first + len(new), rows] = block.T
            self.slots[new] = first + np.arange(len(new))

    def place(self, unknowns: Indices) -> tuple[Indices, Indices]:
        """Return the slots and outputs of loaded unknowns, which is how the loops find them."""
        return self.slots[self.columns[unknowns]], self.outputs[unknowns]

    def entries(self, unknowns: Indices) -> float:
        slots, bounds = self.place(unknowns)[0], self.rows.bounds
        return float((bounds[slots + 1] - bounds[slots]).sum())

    def gradients(self, slopes: Floats) -> Floats:
        """Turn (points, outputs, rows) slopes into (points, unknowns), by one pass over X."""
        flat = slopes.reshape(-1, self.count)
        sums = flat.sum(axis=1, keepdims=True)
        if self._rounded is None:
            by_column = self._design.transposed_times(flat.T).T
        else:
            centred = (flat - sums * self._is_shifted / self.count).astype(np.float32)
            by_column = matrix_product(centred, self._rounded) / self.scale[:-1]
        products = np.hstack([by_column, sums])
        places = self.outputs * len(self.slots) + self.columns
        return products.reshape(len(slopes), -1).take(places, axis=1)

    def fill_hessian(
        self, curvature: Curvature, unknowns: Indices, first: int, out: Floats
    ) -> None:
        """Write the lower triangle of the unknowns' Hessian, from the row `first` on."""
        slots, outputs = self.place(unknowns)
        parts = [np.flatnonzero(outputs == output) for output in range(len(curvature.diagonal))]
        matrices = [self.stored[slots[part]] for part in parts]
        step = min(max(2**21 // self.count, 8), 128)

        def fill(block: tuple[int, int]) -> None:
            source, start = block
            rows = parts[source][start : start + step]
            vectors = dense(matrices[source][start : start + step])
            for target in range(len(parts)) if len(curvature.coupling) else [source]:
                stop = np.searchsorted(parts[target], rows[-1], "right")
                values = matrices[target][:stop] @ curvature.times(vectors, source, target).T
                out[rows[:, None], parts[target][:stop]] = values.T

        blocks = [
            (source, start)
            for source, own in enumerate(parts)
            for start in range(np.searchsorted(own, first), len(own), step)
        ]
        map_in_threads(fill, blocks[::-1])  # the longest first


@compiled
def add_scores(rows: Rows, place: tuple[Indices, Indices], w: Floats, scores: Floats) -> None:
    """Add the unknowns' columns times w to the flat (outputs, rows) scores."""
    sums, factors = np.zeros(len(scores), rows.values.dtype), w.astype(rows.values.dtype)
    for j in range(len(w)):
        if w[j]:
            add_row(rows, place[0][j], factors[j], sums, place[1][j])
    add_scaled(scores, 1.0, sums)


@compiled
def products(rows: Rows, place: tuple[Indices, Indices], slopes: Floats) -> Floats:
    """Return the inner products of the unknowns' columns with the flat (outputs, rows) slopes."""
    result, rounded = np.empty(len(place[0])), slopes.astype(rows.values.dtype)
    for j in range(len(result)):
        if len(rows.columns):
            result[j] = row_dot(rows, place[0][j], slopes, place[1][j])
        else:
            result[j] = _own_dot(
                rounded[place[1][j] * rows.width :][: rows.width],
                rows.values[rows.bounds[place[0][j]] :],
            )
    return result


@inlined
def _own_dot(first: Floats, second: Floats) -> float:
    """Return the inner product in the arrays' own precision, which is faster for float32."""
    total = first.dtype.type(0)
    for i in range(len(first)):
        total += first[i] * second[i]
    return total
