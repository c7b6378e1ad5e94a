"""Operations that read the same for dense and sparse matrices."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from ridgebench.arrays import Floats, Indices, Matrix

RowIndex = slice | Indices

# Above this share of non-zeros, dense matrix products beat sparse ones.
_DENSE_SHARE = 0.03


@dataclass(frozen=True)
class ComputedRows:
    """A matrix that is never held whole. `compute(rows)` returns those rows, from any thread."""

    shape: tuple[int, int]
    compute: Callable[[RowIndex], Floats]

    def __getitem__(self, rows: RowIndex) -> Floats:
        return self.compute(rows)


def aligned_zeros(rows: int, columns: int, dtype: Any = float) -> Floats:
    """Return zeros that start a cache line. Vector loads that cross two take twice as long."""
    buffer = np.zeros(rows * columns + 16, dtype)
    start = -buffer.ctypes.data % 64 // buffer.itemsize
    return buffer[start : start + rows * columns].reshape(rows, columns)


def dense(matrix: Matrix) -> Floats:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


def is_truly_sparse(matrix: Matrix) -> bool:
    """Tell whether `matrix` is sparse enough that products should skip its zeros."""
    return sparse.issparse(matrix) and matrix.nnz < _DENSE_SHARE * matrix.shape[0] * matrix.shape[1]


def typical_non_zeros(matrix: Matrix) -> float:
    """Estimate the non-zeros of a row, from a few dozen rows."""
    sample = matrix[:: matrix.shape[0] // 64 + 1]
    values = sample if isinstance(sample, np.ndarray) else sample.data
    return np.count_nonzero(values) / sample.shape[0]


def take_rows(matrix: Matrix, rows: RowIndex) -> Matrix:
    """Return `matrix[rows]`. Computed rows stay so, and a slice of CSR rows is a view."""
    if isinstance(matrix, ComputedRows):
        chosen = np.arange(matrix.shape[0])[rows]
        return ComputedRows((len(chosen), matrix.shape[1]), lambda own: matrix[chosen[own]])
    if isinstance(matrix, np.ndarray) or not isinstance(rows, slice):
        return matrix[rows]
    start, stop, _ = rows.indices(matrix.shape[0])
    if stop - start == matrix.shape[0]:
        return matrix
    bounds = matrix.indptr[start : stop + 1]
    entries = slice(bounds[0], bounds[-1])
    return sparse.csr_array(
        (matrix.data[entries], matrix.indices[entries], bounds - bounds[0]),
        shape=(stop - start, matrix.shape[1]),
    )


def squared_row_norms(matrix: Matrix) -> Floats:
    if isinstance(matrix, np.ndarray):
        return np.einsum("ij,ij->i", matrix, matrix, dtype=float)
    norms = np.zeros(matrix.shape[0])
    starts = matrix.indptr[:-1]
    is_used = starts < matrix.indptr[1:]
    norms[is_used] = np.add.reduceat(np.square(matrix.data), starts[is_used])
    return norms


def row_classes(matrix: Matrix) -> Indices:
    """Number the rows so that equal rows, and only those, share a number."""
    if isinstance(matrix, np.ndarray):
        rows = np.add(matrix, 0.0, order="C")  # adding 0 turns −0 into 0
        keys = rows.view(f"V{rows[:1].nbytes}").ravel().tolist()
    else:
        matrix = matrix.copy()
        matrix.eliminate_zeros()
        bounds = matrix.indptr.tolist()
        keys = [
            matrix.indices[entries].tobytes() + matrix.data[entries].tobytes()
            for entries in map(slice, bounds, bounds[1:])
        ]
    numbers: dict[bytes, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def centred(matrix: Floats) -> Floats:
    """Subtract the column means; the first row goes first, so a large offset costs no digits."""
    shifted = matrix - matrix[0]
    shifted -= shifted.sum(axis=0) / len(matrix)
    return shifted
