"""The design matrix of every linear model: X centred, scaled and weighted, without a copy of X."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy import sparse

from ridgebench.arrays import Floats, Indices, Matrix
from ridgebench.linalg.design_shift import choose_shift, shift_sparse
from ridgebench.linalg.matrices import ComputedRows, RowIndex, dense, is_truly_sparse, take_rows
from ridgebench.linalg.products import matrix_product
from ridgebench.linalg.symmetric import subtract_outer, symmetric_product
from ridgebench.runtime.threads import blas_threads_for, map_in_threads, row_blocks

# Partial sums are kept until all are done, so their number bounds memory.
_MOST_PARTIAL_SUMS = 8
# A thread's share of a sparse product needs this many entries to repay starting it.
_LEAST_SPARSE_ENTRIES = 2**18
# From this many vectors on, BLAS repays making a dense block of a well-filled sparse matrix.
_MANY_VECTORS = 16
# From this many columns on, a block may be the only one, or too large for one call of BLAS.
_LONG_PRODUCT_WIDTH = 512
# Blocks grow with the width up to this many values, so that adding their Gram matrices is cheap.
_LARGEST_BLOCK = 2**22


class DesignMatrix:
    """A = diag(sqrt_weights)·[(X − shift − offsets) / scale, 1].

    X is a float array of any precision, a memory map, a CSR or CSC array, or `ComputedRows`. Dense
    rows are converted to float64 and transformed a block at a time. Sparse X stays sparse.

    A model with an intercept asks for one of two forms. With `ones`, A ends in a constant column.
    With `centre`, its columns have weighted mean zero. Both subtract `shift` from the values
    themselves, which keeps large means out of all products (see `choose_shift`). `centre` removes
    the small means that remain, `offsets`, in the algebra. `always_shift` shifts every dense
    column, for callers that copy the rows anyway. `drop_empty` leaves out the sparse columns that
    hold no entry.

    Coefficients have the shape (width,) or (width, outputs), and values (count,) or
    (count, outputs). No result depends on the number of threads.
    """

    def __init__(
        self,
        X: Matrix,
        sqrt_weights: Floats | None = None,
        *,
        ones: bool = False,
        centre: bool = False,
        scale: Floats | None = None,
        always_shift: bool = False,
        drop_empty: bool = False,
    ) -> None:
        self.count, self.n_features = X.shape
        self.is_sparse = sparse.issparse(X)
        self.sqrt_weights, self.ones, self.centre = sqrt_weights, ones, centre
        self.used: RowIndex = slice(None)  # the columns of X that A has
        if drop_empty and self.is_sparse:
            X, self.used = _without_empty_columns(X.tocsr())
        self.scale = None if scale is None else scale[self.used]
        self.width = X.shape[1] + ones
        self.shift = np.zeros(X.shape[1])
        if ones or centre:
            self.shift = choose_shift(X, sqrt_weights, always_shift and not self.is_sparse)
        self._X = shift_sparse(X, self.shift) if self.is_sparse else X
        self._must_shift = not self.is_sparse and bool(self.shift.any())
        height = min(2 * self.width, _LARGEST_BLOCK // max(self.width, 1))
        self.blocks = row_blocks(self.count, self.width, least=max(height, 512))

    @property
    def is_in_memory(self) -> bool:
        return not isinstance(self._X, ComputedRows)

    @cached_property
    def constant(self) -> Floats:
        """The weighted constant column, whether or not A ends in it."""
        return np.ones(self.count) if self.sqrt_weights is None else self.sqrt_weights

    @cached_property
    def total_weight(self) -> float:
        return float(self.constant @ self.constant)

    @cached_property
    def offsets(self) -> Floats:
        """The weighted column means of X − shift with `centre`, else zeros."""
        if not self.centre:
            return np.zeros(len(self.shift))
        return self._shifted_transposed_times(self.constant**2) / self.total_weight

    @property
    def means(self) -> Floats:
        """All that is subtracted from each column: with `centre`, its weighted mean."""
        return self.shift + self.offsets

    def rows(self, rows: RowIndex) -> Floats:
        """Return A[rows] as a dense array, which the caller must not change."""
        if not (self.ones or self.centre) and self.scale is None:
            return self._weighted(dense(self._shifted(rows)), rows)
        count = len(range(self.count)[rows] if isinstance(rows, slice) else rows)
        return self._fill(np.empty((count, self.width)), rows, weighted=True)

    def columns(self, columns: Indices) -> "DesignMatrix":
        """Return the design matrix of some columns, which are copied."""
        if isinstance(self._X, ComputedRows):
            X = np.concatenate([self._X[rows][:, columns] for rows in self.blocks])
        elif not self.is_sparse and self._X.flags.c_contiguous:
            X = self._X.take(columns, axis=1)  # several times faster than indexing
        else:
            X = self._X[:, columns]
        scale = None if self.scale is None else self.scale[columns]
        part = DesignMatrix(X, self.sqrt_weights, scale=scale)
        part.ones, part.centre, part.width = self.ones, self.centre, len(columns) + self.ones
        part.shift, part._must_shift = self.shift[columns], self._must_shift
        return part

    def load(self, keep_float32: bool = False) -> Matrix:
        """Return X − shift in float64, and keep it for later products. Copy only if it differs.

        `keep_float32` returns such an array as it is, for products with centred vectors. The shift
        changes those by far less than X's own rounding.
        """
        if not (keep_float32 and isinstance(self._X, np.ndarray) and self._X.dtype == np.float32):
            self._X, self._must_shift = self._shifted(slice(0, self.count)), False
        return self._X

    def to_matrix(self, *, weighted: bool = True) -> Matrix:
        """Return A for compiled loops, which must not change it. Sparse X gives CSR.

        That keeps its zeros, so with `centre` the caller subtracts constant·(offsets / scale)ᵀ.
        """
        if not self.is_sparse:
            matrix = np.empty((self.count, self.width))
            for rows in self.blocks:
                self._fill(matrix[rows], rows, weighted)
            return matrix
        X = self._by_rows
        values, columns, bounds = X.data, X.indices, X.indptr
        if self.scale is not None:
            values = values / self.scale[columns]
        if self.ones:
            values = np.insert(values, bounds[1:], 1.0)
            columns = np.insert(columns, bounds[1:], self.width - 1)
            bounds = bounds + np.arange(self.count + 1, dtype=bounds.dtype)
        matrix = sparse.csr_array((values, columns, bounds), (self.count, self.width))
        return self._weighted(matrix, slice(None)) if weighted else matrix

    def rows_times(self, rows: RowIndex, coefficients: Floats) -> Floats:
        """Return A[rows]·coefficients."""
        return self._block_times(self._shifted(rows), rows, *self._unscaled(coefficients))

    def times(self, coefficients: Floats) -> Floats:
        """Return A·coefficients."""
        model = self._unscaled(coefficients)
        parts = self._parts(vectors=coefficients.size // max(self.width, 1))
        products = map_in_threads(lambda p: self._block_times(self._part(p), p, *model), parts)
        return products[0] if len(parts) == 1 else np.concatenate(products)

    def transposed_times(self, values: Floats) -> Floats:
        """Return Aᵀ·values."""
        along_constant = self.constant @ values if self.ones or self.centre else 0.0
        if self.centre:
            values = values - np.multiply.outer(self.constant, along_constant / self.total_weight)
        products = self._shifted_transposed_times(self._weighted(values, slice(None)))
        if self.scale is not None:
            products = (products.T / self.scale).T
        return np.concatenate([products, [along_constant]]) if self.ones else products

    __matmul__, __array_ufunc__ = times, None

    def __rmatmul__(self, rows: Floats) -> Floats:
        return self.transposed_times(dense(rows).T).T

    def gram(self) -> Floats:
        """Return AᵀA."""
        return self.normal_equations(np.empty((self.count, 0)))[0]

    def normal_equations(self, targets: Floats) -> tuple[Floats, Floats]:
        """Return AᵀA and Aᵀ·targets, for targets (count, outputs), from one pass over the rows."""
        is_dense_work = not (self.is_sparse and is_truly_sparse(self._X))

        def terms(block: Matrix, rows: slice) -> list[Floats]:
            block = self._weighted(dense(block) if is_dense_work else block, rows)
            products = [_gram(block), matrix_product(block.T, targets[rows])]
            if self.ones or self.centre:
                products += [block.T.dot(self.constant[rows]), self.constant[rows] @ targets[rows]]
            return products

        parts = self.blocks if is_dense_work else [slice(0, self.count)]
        gram, right, *border = self._sum(terms, parts, self.width)
        if self.centre:
            self.offsets = border[0] / self.total_weight
            subtract_outer(gram, border[0] / self.total_weight**0.5)
            right -= np.outer(self.offsets, border[1])
            border[0][:] = 0.0
        if self.ones:
            gram = np.block([[gram, border[0][:, None]], [border[0], self.total_weight]])
            right = np.vstack([right, border[1]])
        if self.scale is not None:
            scale = np.append(self.scale, np.ones(int(self.ones)))
            gram, right = gram / np.outer(scale, scale), right / scale[:, None]
        return gram, right

    def squared_norms(self) -> Floats:
        """Return the diagonal of AᵀA."""

        def terms(block: Matrix, rows: slice) -> list[Floats]:
            weights = self.constant[rows] ** 2
            if self.is_sparse:
                return [weights @ (block * block)]
            return [np.einsum("i,ij,ij->j", weights, block, block)]

        squares = self._sum(terms, self._parts())[0] - self.total_weight * self.offsets**2
        squares = squares.clip(min=0) / (1.0 if self.scale is None else self.scale**2)
        return np.append(squares, self.total_weight) if self.ones else squares

    def restore(self, solution: Floats) -> tuple[Floats, Floats]:
        """Return the coefficients and intercepts on X itself that predict as `solution` does on A.

        With `centre`, the caller adds the means that it took from the targets.
        """
        slopes, intercepts = self._unscaled(solution)
        coefficients = np.zeros((self.n_features, *solution.shape[1:]))
        coefficients[self.used] = slopes
        return coefficients, intercepts - self.shift @ slopes

    def _fill(self, out: Floats, rows: RowIndex, weighted: bool) -> Floats:
        """Write A[rows] to `out`, with or without its weights."""
        varying = out[:, : len(self.shift)]
        if self._must_shift:
            np.subtract(self._X[rows], self.shift, out=varying)
        else:
            varying[:] = dense(self._shifted(rows))
        if self.centre:
            varying -= self.offsets
        if self.scale is not None:
            varying /= self.scale
        out[:, len(self.shift) :] = 1.0
        if weighted and self.sqrt_weights is not None:
            out *= self.sqrt_weights[rows, None]
        return out

    def _unscaled(self, coefficients: Floats) -> tuple[Floats, Floats]:
        """Return the same model as slopes and intercepts on X − shift."""
        slopes = coefficients[:-1] if self.ones else coefficients
        if self.scale is not None:
            slopes = (slopes.T / self.scale).T
        intercepts = coefficients[-1] if self.ones else np.zeros(coefficients.shape[1:])
        return slopes, intercepts - self.offsets @ slopes if self.centre else intercepts

    def _block_times(
        self, block: Matrix, rows: RowIndex, slopes: Floats, intercepts: Floats
    ) -> Floats:
        if slopes.size >= _MANY_VECTORS * len(slopes) and not is_truly_sparse(block):
            block = dense(block)
        if not (self.ones or self.centre):
            return self._weighted(block @ slopes, rows)
        # By columns, along which NumPy adds a constant quickly however few they are.
        product = slopes.T @ block.T if isinstance(block, np.ndarray) else (block @ slopes).T
        product += np.asarray(intercepts)[..., None]
        return self._weighted(product.T, rows)

    def _shifted_transposed_times(self, values: Floats) -> Floats:
        def terms(block: Matrix, rows: slice) -> list[Floats]:
            return [matrix_product(block.T, values[rows])]

        vectors = values.size // self.count
        return self._sum(terms, self._parts(), vectors)[0]

    def _shifted(self, rows: RowIndex) -> Matrix:
        """Return (X − shift)[rows] in float64."""
        if self.is_sparse:
            is_whole = isinstance(rows, slice) and rows == slice(0, self.count)
            return self._X if is_whole else take_rows(self._by_rows, rows)
        block = np.asarray(self._X[rows])
        return block - self.shift if self._must_shift else block.astype(float, copy=False)

    def _weighted(self, block: Matrix, rows: RowIndex) -> Matrix:
        if self.sqrt_weights is None:
            return block
        if isinstance(block, np.ndarray):
            return (block.T * self.sqrt_weights[rows]).T
        block = block.tocsr()
        values = block.data * np.repeat(self.sqrt_weights[rows], np.diff(block.indptr))
        return sparse.csr_array((values, block.indices, block.indptr), block.shape)

    @cached_property
    def _by_rows(self) -> Matrix:
        return self._X.tocsr()

    @cached_property
    def _sparse_parts(self) -> dict[tuple[int, int], Matrix]:
        """A few large slices of sparse rows, made once since SciPy is slow to make them."""
        shares = self._X.nnz // max(_LEAST_SPARSE_ENTRIES, 4 * self.width)
        count = max(n for n in (1, 2, 4, 8) if n == 1 or (n <= shares and self._X.format == "csr"))
        cuts = [self.count * part // count for part in range(count + 1)]
        return {(p.start, p.stop): self._shifted(p) for p in map(slice, cuts, cuts[1:])}

    def _parts(self, vectors: int = 1) -> list[slice]:
        """Return the slices of rows in which to multiply by that many vectors."""
        if not self.is_sparse or (vectors >= _MANY_VECTORS and not is_truly_sparse(self._X)):
            return self.blocks
        return [slice(*ends) for ends in self._sparse_parts]

    def _part(self, rows: slice) -> Matrix:
        kept = self._sparse_parts.get((rows.start, rows.stop)) if self.is_sparse else None
        return self._shifted(rows) if kept is None else kept

    def _sum(
        self, terms: Callable[[Matrix, slice], list[Floats]], parts: list[slice], height: int = 1
    ) -> list[Floats]:
        """Add up `terms` over the parts. The largest term has `height` × width values."""

        def partial_sums(share: list[slice]) -> list[Floats]:
            totals = terms(self._part(share[0]), share[0])
            for rows in share[1:]:
                for total, term in zip(totals, terms(self._part(rows), rows), strict=True):
                    total += term
            return totals

        # Keep the partial sums smaller than the data.
        count = min(_MOST_PARTIAL_SUMS, len(parts), max(self.count // max(4 * height, 1), 2))
        shares = map_in_threads(partial_sums, [parts[k::count] for k in range(count)])
        return [sum(column[1:], column[0]) for column in zip(*shares, strict=True)]


def _gram(block: Matrix) -> Floats:
    if isinstance(block, np.ndarray) and block.shape[1] > _LONG_PRODUCT_WIDTH:
        with blas_threads_for(block.size * block.shape[1]):
            return symmetric_product(block.T)
    # Unlike @, dot lets other threads run even where its result is small.
    return dense(block.T.dot(block))


def _without_empty_columns(X: Matrix) -> tuple[Matrix, RowIndex]:
    is_used = np.bincount(X.indices, minlength=X.shape[1]) > 0
    if is_used.all() or not X.nnz:
        return X, slice(None)
    places = np.cumsum(is_used, dtype=X.indices.dtype) - 1
    shape = (X.shape[0], places[-1] + 1)
    return sparse.csr_array((X.data, places[X.indices], X.indptr), shape), np.flatnonzero(is_used)
