"""Evaluate a kernel in blocks of rows, which bounds memory and shares the work among threads."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from ridgebench.support.arrays import Floats, Matrix
from ridgebench.support.inputs import as_matrix, as_test_matrix
from ridgebench.support.matrices import dense, is_truly_sparse, take_rows
from ridgebench.support.memory import require_memory
from ridgebench.support.threads import map_in_threads, row_blocks

# Takes checked rows and an array to fill, and returns that array: rows × training rows.
BlockFunction = Callable[[Matrix, Floats], Floats]


class Kernel(ABC):
    def __init__(self, X: Any) -> None:
        self.train_X = as_matrix(X, "X", copy=True)

    @abstractmethod
    def block_function(self) -> BlockFunction:
        """Prepare the training rows once, for many blocks."""

    def getKM(self, X_test: Any) -> Floats:
        """Return the kernel matrix, test × train."""
        return self.matrix(self.checked(X_test))

    def checked(self, X_test: Any) -> Matrix:
        return as_test_matrix(X_test, "X", self.train_X.shape[1])

    def matrix(self, rows: Matrix) -> Floats:
        """`getKM` for rows that are already checked."""
        return fill_in_blocks(self.block_function(), rows, self.train_X.shape[0])

    def product(self, rows: Matrix, coefficients: Floats) -> Floats:
        """Return `matrix(rows) @ coefficients` without holding the whole matrix."""
        evaluate, width = self.block_function(), self.train_X.shape[0]

        def block_product(block: slice) -> Floats:
            values = np.empty((block.stop - block.start, width))
            return evaluate(take_rows(rows, block), values) @ coefficients

        blocks = row_blocks(rows.shape[0], width, least=64)
        return np.concatenate(map_in_threads(block_product, blocks))


def fill_in_blocks(evaluate: BlockFunction, rows: Matrix, width: int) -> Floats:
    count = rows.shape[0]
    require_memory(
        count * width,
        f"A kernel matrix of {count:,} × {width:,}",
        "use a reduced set (basis_vectors or n_basis) of a few thousand rows at most",
    )
    result = np.empty((count, width))
    map_in_threads(
        lambda block: evaluate(take_rows(rows, block), result[block]),
        row_blocks(count, width, least=64),
    )
    return result


def inner_products(train: Matrix) -> BlockFunction:
    """Return the function that gives the inner products of rows with those of `train`."""
    if not is_truly_sparse(train):
        columns = dense(train).T

        def with_dense(rows: Matrix, out: Floats) -> Floats:
            if not is_truly_sparse(rows):
                return np.matmul(dense(rows), columns, out=out)
            out[:] = rows @ columns
            return out

        return with_dense

    # Transposing costs memory for every column, so the unused ones go first.
    used, positions = np.unique(train.indices, return_inverse=True)
    shape = (train.shape[0], len(used))
    packed = sparse.csr_array((train.data, positions, train.indptr), shape=shape).T.tocsr()

    def with_sparse(rows: Matrix, out: Floats) -> Floats:
        out[:] = dense(_keep_columns(rows, used) @ packed)
        return out

    return with_sparse


def _keep_columns(rows: Matrix, columns: Any) -> Matrix:
    if isinstance(rows, np.ndarray) or not len(columns):
        return rows[:, columns]
    positions = np.searchsorted(columns, rows.indices).clip(max=len(columns) - 1)
    values = np.where(columns[positions] == rows.indices, rows.data, 0.0)
    return sparse.csr_array((values, positions, rows.indptr), shape=(rows.shape[0], len(columns)))
