"""Long LAPACK routines, taken a panel of columns at a time so that Ctrl-C works in between.

The arithmetic is LAPACK's own: these are the loops of `dsytrd`, `dsytrd_sy2sb`, `dorgtr` and
`dtrtri`.
"""

import numpy as np
from scipy.linalg import blas

from ridgebench.arrays import Floats
from ridgebench.linalg.symmetric import call_lapack
from ridgebench.runtime.interrupts import check_interrupt
from ridgebench.runtime.progress import tracked
from ridgebench.runtime.threads import blas_threads_for

# LAPACK's own width for the reduction, and one at which matrix products reach full speed.
_REDUCTION_PANEL, _PRODUCT_PANEL = 32, 128


def reduce_to_band(matrix: Floats, width: int) -> tuple[Floats, Floats]:
    """Return B and Q in Fortran order, with `matrix` = Q·B·Qᵀ. B has `width` sub-diagonals.

    Row k of the first result is B's k-th sub-diagonal, as LAPACK's `dpbtrf` wants it. Q takes the
    place of a `matrix` in C order.
    """
    size, A = len(matrix), np.asfortranarray(matrix.T)
    band, scalars = np.zeros((width + 1, size), order="F"), np.zeros(size)
    with blas_threads_for(3 * size**3):
        off = _to_tridiagonal(A, scalars) if width == 1 else _to_band(A, width, scalars)
        for k in range(min(width + 1, size)):
            band[k, : size - k] = off if k == 1 else A.diagonal(-k)
        _multiply_reflectors(A, width, scalars)
    return band, A


def _to_tridiagonal(A: Floats, scalars: Floats) -> Floats:
    """Overwrite A with its diagonal and the reflectors; return the sub-diagonal."""
    size, off = len(A), np.zeros(len(A))
    W = np.empty((size, _REDUCTION_PANEL), order="F")
    for start in tracked(range(0, size, _REDUCTION_PANEL), "Factorising"):
        width = min(_REDUCTION_PANEL, size - start)
        stop, panel = start + width, (A[start:, start:], size, off[start:], scalars[start:])
        call_lapack("dlatrd", "L", size - start, width, *panel, W, size)
        factors, rest = (A[stop:, start:], size, W[width:], size), (A[stop:, stop:], size)
        call_lapack("dsyr2k", "L", "N", size - stop, width, -1.0, *factors, 1.0, *rest)
    return off[:-1]


def _to_band(A: Floats, width: int, scalars: Floats) -> Floats:
    """The same by matrix products alone: the rest of A is read once a panel, not once a column.

    With a panel's reflectors as I − V·T·Vᵀ, X = A·V·T and W = X − V·(V·T)ᵀ·X / 2, the rest
    becomes A − V·Wᵀ − W·Vᵀ.
    """
    size, T, failed = len(A), np.empty((width, width), order="F"), np.zeros(1, np.intc)
    for start in tracked(range(0, size - width, width), "Factorising"):
        stop, rows = start + width, size - start - width
        count, W = min(width, rows), np.empty((rows, width), order="F")
        panel, rest = (A[stop:, start:], size, scalars[start:]), (A[stop:, stop:], size)
        call_lapack("dgeqrf", rows, width, *panel, W, W.size, failed)
        call_lapack("dlarft", "F", "C", rows, count, *panel, T, width)
        V = A[stop:, start : start + count].copy(order="F")
        V[:count] = np.tril(V[:count], -1) + np.eye(count)
        VT = blas.dtrmm(1.0, T[:count, :count], V, side=1)
        call_lapack("dsymm", "L", "L", rows, count, 1.0, *rest, VT, rows, 0.0, W, rows)
        W = blas.dgemm(-0.5, V, blas.dgemm(1.0, VT, W[:, :count], trans_a=1), 1.0, W[:, :count])
        call_lapack("dsyr2k", "L", "N", rows, count, -1.0, V, rows, W, rows, 1.0, *rest)
    return A.diagonal(-1)


def _multiply_reflectors(A: Floats, offset: int, scalars: Floats) -> None:
    """Overwrite A with the product of the reflectors that start `offset` below its diagonal."""
    size = len(A)
    T, work = np.empty((_PRODUCT_PANEL, _PRODUCT_PANEL)), np.empty((_PRODUCT_PANEL, size))
    for start in reversed(range(0, size - offset, _PRODUCT_PANEL)):
        check_interrupt()
        first, rows = start + offset, size - start - offset
        count = min(_PRODUCT_PANEL, rows)
        V, corner = (A[first:, start : start + count].copy("F"), rows), (A[first:, first:], size)
        A[:, first : first + count] = np.eye(count, size, first).T
        call_lapack("dlarft", "F", "C", rows, count, *V, scalars[start:], T, len(T))
        call_lapack("dlarfb", *"LNFC", rows, rows, count, *V, T, len(T), *corner, work, size)
    A[:, :offset] = np.eye(size, min(offset, size))


def triangular_inverse(factor: Floats) -> Floats:
    """Return the inverse of a lower triangular matrix in Fortran order, in the same form."""
    size, factor = len(factor), np.asfortranarray(factor)
    inverse = np.eye(size, order="F")
    with blas_threads_for(size**3 / 3):
        for start in range(0, size, _PRODUCT_PANEL):
            check_interrupt()
            shape = size - start, min(_PRODUCT_PANEL, size - start)
            corners = factor[start:, start:], size, inverse[start:, start:], size
            call_lapack("dtrsm", "L", "L", "N", "N", *shape, 1.0, *corners)
    return inverse
