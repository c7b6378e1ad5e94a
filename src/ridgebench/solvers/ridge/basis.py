"""An orthonormal basis of the features' span, and the singular directions within it."""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg
from scipy.linalg import lapack

from ridgebench.arrays import EPSILON, Floats, Indices
from ridgebench.linalg.design import DesignMatrix
from ridgebench.linalg.panels import triangular_inverse
from ridgebench.linalg.symmetric import (
    call_lapack,
    cholesky,
    pivoted_cholesky,
    smallest_eigenvalue,
    symmetric_product,
)
from ridgebench.runtime.memory import fits_in_memory
from ridgebench.runtime.progress import tracked
from ridgebench.runtime.threads import blas_threads_for, map_in_threads
from ridgebench.solvers.ridge.thresholds import (
    CLEAR_GAP,
    LARGEST_NOISE,
    SAFE_CONDITION,
    TWO_GRAMS_VALUES,
)


class Basis(NamedTuple):
    """U = design·transform has orthonormal columns; `noise` bounds the error of its span."""

    design: DesignMatrix
    transform: Floats | None
    noise: float

    @property
    def rank(self) -> int:
        return self.design.width if self.transform is None else self.transform.shape[1]

    def rows(self, rows: slice | Indices) -> Floats:
        if self.transform is None:
            return self.design.rows(rows)
        return self.design.rows_times(rows, self.transform)

    def rows_times(self, rows: Indices, values: Floats) -> Floats:
        return self.design.rows_times(rows, self._for_design(values))

    def times(self, values: Floats) -> Floats:
        return self.design.times(self._for_design(values))

    def transposed_times(self, values: Floats) -> Floats:
        products = self.design.transposed_times(values)
        return products if self.transform is None else self.transform.T @ products

    def outside(self, rows: Indices) -> Floats:
        """Return these columns of I − UUᵀ. Their squared norms are exact where 1 − ‖Uᵢ‖² is not."""
        columns = -self.times(self.rows(rows).T)
        columns[rows, np.arange(len(rows))] += 1.0
        columns -= self.times(self.transposed_times(columns))
        # What is left of a row that the features fit exactly is rounding error.
        columns[:, np.linalg.norm(columns, axis=0) < min(self.noise, LARGEST_NOISE)] = 0.0
        return columns

    def _for_design(self, values: Floats) -> Floats:
        return values if self.transform is None else self.transform @ values


class Factors(NamedTuple):
    """A = U·coordinates. With a constant column in A, that column spans U's last."""

    basis: Basis
    coordinates: Floats


def orthonormalise(
    design: DesignMatrix, gram: Floats | None, precision: float | Floats = EPSILON
) -> Factors:
    """Use the Gram matrix where its squared condition number allows, else a QR factorisation.

    A direction is left out where it is no larger than the rounding of the columns to `precision`.
    """
    factors = None
    if gram is not None:
        factors = _from_gram(design, gram, precision) or _from_two_grams(design, gram, precision)
    return factors or _from_reflections(design, precision)


def column_rounding(design: DesignMatrix, norms: Floats, precision: float | Floats) -> Floats:
    """Bound the norm of the rounding errors in each column of X, with those of factorising it."""
    relative = np.maximum(4 * precision, EPSILON * (8 + math.sqrt(design.count)))
    return relative * _unshifted_norms(design, norms)[: design.n_features]


def _from_gram(design: DesignMatrix, gram: Floats, precision: float | Floats) -> Factors | None:
    """Cholesky with pivoting on unit columns, in O(d³) beyond one product for the null check."""
    ones, columns = design.ones, design.width - design.ones
    norms = np.sqrt(gram.diagonal())
    norms[norms == 0] = 1.0
    unit = gram / norms / norms[:, None]
    along_ones = unit[columns:, :columns]
    centred = unit[:columns, :columns] - along_ones.T @ along_ones if ones else unit
    upper, order = pivoted_cholesky(centred, 1e3 * EPSILON * columns)
    if (rank := len(upper)) == 0 or upper.diagonal()[-1] ** 2 < 1 / SAFE_CONDITION:
        return None
    inverse = lapack.dtrtri(upper[:, :rank])[0]
    condition = np.einsum("ij,ij->i", inverse, inverse).max()
    rounding = column_rounding(design, np.sqrt(gram.diagonal()), precision) / norms[:columns]
    if condition > SAFE_CONDITION or condition * rounding[order[:rank]].max() ** 2 > 1:
        return None

    transform = np.zeros((design.width, rank + ones))
    coordinates = np.zeros((rank + ones, design.width))
    transform[order[:rank], :rank] = inverse
    coordinates[:rank, order] = upper
    if ones:
        transform[-1] = -along_ones[0] @ transform[:-1]
        transform[-1, -1], coordinates[-1] = 1.0, unit[-1]
    transform /= norms[:, None]
    coordinates *= norms
    noise = 100 * EPSILON * float(np.sqrt(condition))
    dropped = order[rank:][gram.diagonal()[order[rank:]] > 0]
    if len(dropped):
        # The Gram matrix cannot tell a dependent column from a nearly dependent one. A can.
        sizes = _unshifted_norms(design, norms)
        probe = np.zeros((design.width, 1))
        probe[dropped, 0] = np.cos(np.arange(len(dropped))) / sizes[dropped]
        null = probe - transform @ (coordinates @ probe)
        allowed = 1e3 * EPSILON * (condition + np.abs(null[:, 0]) @ sizes)
        if np.linalg.norm(design.times(null)) > allowed:
            return None
    return Factors(Basis(design, transform, noise), coordinates)


def _from_two_grams(
    design: DesignMatrix, gram: Floats, precision: float | Floats
) -> Factors | None:
    """Cholesky QR twice (Yamamoto and others, 2015), for independent but ill-conditioned columns.

    The first factor leaves columns so nearly orthonormal that their Gram matrix loses nothing.
    Both are taken from the last column backwards, which keeps a constant column apart.
    """
    size, norms = design.count * design.width, np.sqrt(gram.diagonal())
    can_store = design.is_in_memory and fits_in_memory(size)
    if size < TWO_GRAMS_VALUES or not can_store or not norms.all():
        return None
    factor = cholesky((gram / norms / norms[:, None])[::-1, ::-1])
    least, rounding = smallest_eigenvalue(factor), column_rounding(design, norms, precision)
    errors = max(EPSILON, (rounding / norms[: len(rounding)]).max() ** 2) * design.width
    if factor is None or least < CLEAR_GAP * errors:
        return None
    first = np.ascontiguousarray(factor.T[::-1, ::-1] * norms)
    stored = np.empty((design.count, design.width))

    def divide(rows: slice) -> None:
        stored[rows] = design.rows(rows)
        shape, block = stored[rows].T.shape, (stored[rows], design.width)
        call_lapack("dtrsm", *"LUNN", *shape, 1.0, first, design.width, *block)

    map_in_threads(divide, design.blocks, "Rows")
    nearly = DesignMatrix(stored)
    second: Any = np.linalg.cholesky(nearly.gram()[::-1, ::-1]).T[::-1, ::-1]
    basis = Basis(nearly, triangular_inverse(second), 100 * EPSILON / math.sqrt(least))
    return Factors(basis, second @ first)


def _householder(design: DesignMatrix) -> tuple[Floats | None, Floats]:
    """Return Q and R of the design with its constant column first. Q is None if it cannot fit."""
    count, ones = design.count, int(design.ones)
    if not design.is_in_memory or not fits_in_memory(1.0 * count * design.width):
        upper = np.zeros((0, design.width))
        for rows in tracked(design.blocks, "Rows"):
            stacked = np.vstack([upper, np.roll(design.rows(rows), ones, axis=1)])
            with blas_threads_for(2.0 * stacked.size * min(stacked.shape)):
                upper = linalg.qr(stacked, True, mode="raw", check_finite=False)[1]
        return None, upper
    matrix = np.empty((count, design.width), order="F")
    # Light rows keep their digits only if the heavy ones are reflected first.
    weights = design.sqrt_weights
    places = None if weights is None else (-weights).argsort(kind="stable").argsort()
    for rows in design.blocks:
        matrix[rows if places is None else places[rows]] = np.roll(design.rows(rows), ones, axis=1)
    with blas_threads_for(4.0 * matrix.size * min(matrix.shape)):
        orthonormal, upper = linalg.qr(matrix, True, mode="economic", check_finite=False)
    if places is not None:
        for column in orthonormal.T:
            column[:] = column[places]
    return orthonormal, upper


def _from_reflections(design: DesignMatrix, precision: float | Floats) -> Factors:
    """Householder QR, then pivoting on its triangle to find the rank."""
    ones, columns = int(design.ones), design.width - design.ones
    orthonormal, upper = _householder(design)
    upper = np.roll(upper, -ones, axis=1)
    norms = np.linalg.norm(upper, axis=0)
    sizes = column_rounding(design, norms, precision)
    sizes[sizes == 0] = 1.0
    rotation, triangle, order = linalg.qr(
        upper[ones:, :columns] / sizes, mode="economic", pivoting=True, check_finite=False
    )
    pivots = np.abs(triangle.diagonal())
    rank = np.count_nonzero(pivots > 1)
    if rank:  # a combination of many columns carries the rounding of them all
        inverse = lapack.dtrtri(triangle[:rank, :rank])[0]
        rank = np.logical_and.accumulate(np.linalg.norm(inverse, axis=0) < 1).sum()
    transform = np.zeros((len(upper), rank + ones))
    coordinates = np.zeros((rank + ones, design.width))
    transform[ones:, :rank] = rotation[:, :rank]
    coordinates[:rank, order] = triangle[:rank] * sizes[order]
    if ones:
        sign = np.sign(upper[0, -1])
        transform[0, -1], coordinates[-1] = sign, sign * upper[0]
    unit_pivots = (
        pivots[:rank] * sizes[order[:rank]] / _unshifted_norms(design, norms)[order[:rank]]
    )
    noise = 100 * EPSILON / unit_pivots.min(initial=1.0)
    if orthonormal is not None:
        return Factors(Basis(DesignMatrix(orthonormal), transform, noise), coordinates)
    # Without Q, the basis is A·R⁻¹, which is orthonormal only to within the noise.
    independent = np.append(order[:rank], np.arange(columns, design.width))
    transform = np.zeros((design.width, rank + ones))
    transform[independent] = np.linalg.inv(coordinates[:, independent])
    return Factors(Basis(design, transform, noise), coordinates)


def _unshifted_norms(design: DesignMatrix, norms: Floats) -> Floats:
    """Return the norms of the columns as they were given, and so as they were rounded."""
    return np.hypot(norms, np.append(design.shift, 0.0) * norms[-1]) if design.ones else norms


def singular_triplets(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """Return W, σ, V with matrix = W·diag(σ)·Vᵀ, for full row rank, each σ to its own precision.

    Takes the cheapest of three routes that the spread of σ allows. The last, Jacobi's, is exact
    however differently the rows and columns are scaled.
    """
    if not len(matrix):
        return np.empty((0, 0)), np.empty(0), matrix.T
    product = symmetric_product(matrix)
    spread = product.diagonal().max() / product.diagonal().min()
    if spread < SAFE_CONDITION:
        squares, left, failed = lapack.dsyevd(product.T, lower=True, overwrite_a=True)
        if not failed and squares[-1] < SAFE_CONDITION * squares[0]:
            values = np.sqrt(squares)
            return left, values, matrix.T @ (left / values)
    if spread < SAFE_CONDITION**2:
        right, values, left_rows, failed = lapack.dgesdd(matrix.T, full_matrices=False)
        if not failed and values[0] < SAFE_CONDITION * values[-1]:
            return left_rows.T, values, right
    values, right, left, scaling, _, failed = lapack.dgejsv(matrix.T, joba=2, jobr=0, jobp=0)
    if failed:
        raise np.linalg.LinAlgError("The singular value decomposition did not converge")
    values *= scaling[0] / scaling[1]
    # Jacobi drops entries of V near rounding, but a column that dwarfs σ makes them count.
    sizes = np.linalg.norm(matrix, axis=0)
    dwarfed = np.flatnonzero(SAFE_CONDITION**2 * values < sizes.max())
    missing = (left[:, dwarfed] * values[dwarfed] - matrix @ right[:, dwarfed]).T
    for k, residual in zip(dwarfed, missing, strict=True):
        heavy = sizes > SAFE_CONDITION**2 * values[k]
        units = matrix[:, heavy] / sizes[heavy]
        right[heavy, k] += np.linalg.lstsq(units, residual)[0] / sizes[heavy]
    return left, values, right
