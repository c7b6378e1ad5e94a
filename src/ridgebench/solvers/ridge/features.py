"""The matrix A = √w·[X − shift, 1], served in blocks so that X is never copied whole."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from scipy import sparse

from ridgebench.support.arrays import Floats, Indices, Matrix
from ridgebench.support.matrices import dense, is_truly_sparse, take_rows
from ridgebench.support.threads import map_in_threads, row_blocks

Result = TypeVar("Result")

_SAMPLE_ROWS = 256
# Partial sums are kept until all are done, so their number bounds memory.
_PARTIAL_SUMS = 8


class Features:
    """With `ones`, A ends in a constant column, and X is shifted by roughly its column means.

    The shift only keeps large offsets out of the products; exact centring is left to the algebra.
    A sparse matrix has only its mostly non-zero columns shifted, since others have no offset.
    """

    def __init__(self, X: Matrix, roots: Floats | None = None, ones: bool = False) -> None:
        self.count, self.width = X.shape[0], X.shape[1] + ones
        self.ones = ones
        self.is_sparse = is_truly_sparse(X)
        self.shift = np.zeros(X.shape[1])
        if self.is_sparse:
            X = self._assemble_sparse(X, roots)
        elif ones:
            sample = X if self.count < 2 * _SAMPLE_ROWS else X[:: self.count // _SAMPLE_ROWS]
            self.shift = sample.sum(axis=0) / sample.shape[0]
        self._X, self._roots = X, roots
        self.blocks = row_blocks(self.count, self.width, least=512)

    def rows(self, rows: slice | Indices) -> Matrix:
        """Return A[rows], which the caller must not change."""
        part = take_rows(self._X, rows)
        if self.is_sparse:
            return part
        block = dense(part)
        if self.ones:
            block, values = np.empty((len(block), self.width)), block
            np.subtract(values, self.shift, out=block[:, :-1])
            block[:, -1] = 1.0
        if self._roots is not None:
            block = np.multiply(block, self._roots[rows, None], out=block if self.ones else None)
        return block

    def times(self, coefficients: Floats) -> Floats:
        if self.is_sparse:
            return self._X @ coefficients
        return np.concatenate(map_in_threads(lambda b: self.rows(b) @ coefficients, self.blocks))

    def transposed_times(self, values: Floats) -> Floats:
        return self._sums(lambda A, rows: [A.T @ values[rows]])[0]

    def normal_equations(self, targets: Floats) -> list[Floats]:
        """Return AᵀA and Aᵀ·targets, from one pass over the rows."""
        return self._sums(lambda A, rows: [dense(A.T @ A), A.T @ targets[rows]])

    def _sums(self, terms: Callable[[Matrix, slice], list[Floats]]) -> list[Floats]:
        if self.is_sparse or len(self.blocks) == 1:
            return terms(self.rows(slice(None)), slice(None))

        def partial_sums(blocks: list[slice]) -> list[Floats]:
            totals = terms(self.rows(blocks[0]), blocks[0])
            for rows in blocks[1:]:
                for total, term in zip(totals, terms(self.rows(rows), rows), strict=True):
                    total += term
            return totals

        # Wide rows make large sums: keep those smaller than the data.
        parts = min(_PARTIAL_SUMS, len(self.blocks), max(self.count // (4 * self.width), 2))
        shares = map_in_threads(partial_sums, [self.blocks[k::parts] for k in range(parts)])
        return [sum(column[1:], column[0]) for column in zip(*shares, strict=True)]

    def _assemble_sparse(self, X: Matrix, roots: Floats | None) -> Matrix:
        if self.ones:
            full = np.bincount(X.indices, minlength=X.shape[1]) > self.count / 2
            constant = sparse.csr_array(np.ones((self.count, 1)))
            if full.any():
                self.shift = np.where(full, X.sum(axis=0) / self.count, 0.0)
                X = X - constant @ sparse.csr_array(self.shift[None])
            X = sparse.hstack([X, constant], format="csr")
        return X if roots is None else sparse.diags_array(roots, format="csr") @ X
