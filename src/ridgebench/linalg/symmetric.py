"""Symmetric products and Cholesky factors of any size.

On several threads, OpenBLAS's symmetric product (syrk) crashes from about 16,000 rows, and so do
the routines built on it: potrf, posv, pstrf, potri, and NumPy's `X @ X.T`. Large matrices are
therefore taken in blocks, in place and with the same arithmetic. Ctrl-C works between the blocks.
"""

import ctypes
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache

import numpy as np
from scipy.linalg import cython_blas, cython_lapack, lapack

from ridgebench.arrays import Floats, Indices
from ridgebench.runtime.interrupts import check_interrupt
from ridgebench.runtime.threads import blas_threads_for, row_blocks

# No threaded syrk is given more rows than this, a quarter fewer than the fewest that crashed.
_SAFE_ROWS = 12_000
# The operations of one call: about a second on two cores, during which Ctrl-C has to wait.
_LONGEST_CALL = 1e11
# Products reach full speed with every side this long.
_PANEL = 512
# Columns that one call updates; wider tiles let BLAS reuse more of what it has packed.
_TILE = 2048


def symmetric_product(rows: Floats) -> Floats:
    """Return `rows @ rows.T`, on the threads that BLAS has. A Gram matrix is that of `X.T`."""
    count = len(rows)
    if count <= _SAFE_ROWS and count * rows.size <= _LONGEST_CALL:
        return rows @ rows.T
    products = np.empty((count, count), rows.dtype)
    height = min(max(int(_LONGEST_CALL / (2 * rows.size + 1)), _PANEL), _TILE)
    for start in range(0, count, height):
        check_interrupt()
        block = slice(start, start + height)
        np.matmul(rows[block], rows[block].T, out=products[block, block])
        np.matmul(rows[block], rows[:start].T, out=products[block, :start])
        products[:start, block] = products[block, :start].T
    return products


def subtract_outer(matrix: Floats, vector: Floats) -> None:
    """Subtract vector·vectorᵀ in place, without a temporary of the matrix's size."""
    for rows in row_blocks(len(matrix), len(matrix), least=1):
        matrix[rows] -= np.outer(vector[rows], vector)


def cholesky(matrix: Floats, *, overwrite: bool = False) -> Floats | None:
    """Return the lower triangular L with LLᵀ = `matrix`, or None if that is not positive definite.

    L is in Fortran order, as LAPACK's `dpotrs(L, b, lower=True)` wants it. Only one triangle of
    `matrix` is read: the lower in Fortran order, the upper in C order.
    """
    size = len(matrix)
    if matrix.shape != (size, size):
        raise ValueError(f"a Cholesky factor needs a square matrix, not {matrix.shape}")
    columns = matrix if matrix.flags.f_contiguous else matrix.T
    may_share = overwrite and matrix.flags.writeable
    factor = np.array(columns, np.float64, order="F", copy=None if may_share else True)
    is_short = size <= _SAFE_ROWS and size**3 / 3 <= _LONGEST_CALL
    width = max(size, 1) if is_short else _PANEL
    with blas_threads_for(size**3 / 3):
        for start in range(0, size, width):
            if not _eliminate(factor[start:, start:], min(width, size - start), size):
                return None
    if size > 1:
        call_lapack("dlaset", "U", size - 1, size - 1, 0.0, 0.0, factor[:, 1:], size)
    return factor


def _eliminate(rest: Floats, width: int, stride: int) -> bool:
    """Factor the first `width` columns of `rest`, and subtract their part from the other ones."""
    failed = np.zeros(1, np.intc)
    call_lapack("dpotrf", "L", width, rest, stride, failed)
    size = len(rest)
    if failed[0] or width == size:
        return not failed[0]
    factored = rest, stride
    call_lapack(
        "dtrsm", "R", "L", "T", "N", size - width, width, 1.0, *factored, rest[width:], stride
    )
    for start in range(width, size, _TILE):
        check_interrupt()
        stop = min(start + _TILE, size)
        beside, diagonal = (rest[start:], stride), (rest[start:, start:], stride)
        call_lapack("dsyrk", "L", "N", stop - start, width, -1.0, *beside, 1.0, *diagonal)
        below, tile = (rest[stop:], stride), (rest[stop:, start:], stride)
        call_lapack(
            "dgemm", "N", "T", size - stop, stop - start, width, -1.0, *below, *beside, 1.0, *tile
        )
    return True


def smallest_eigenvalue(factor: Floats | None) -> float:
    """Estimate it from the lower Cholesky factor at unit diagonal; 0 where there is none."""
    if factor is None:
        return 0.0
    # LAPACK's estimate starts from a constant vector, and so can miss two equal rows.
    return min(lapack.dpocon(factor, 1.0, "L")[0], factor.diagonal().min() ** 2)


def pivoted_cholesky(matrix: Floats, tolerance: float) -> tuple[Floats, Indices]:
    """Return an upper triangular R and an order with RᵀR = matrix[order][:, order].

    R has a row for each pivot above `tolerance`, and so as many as the matrix's rank.
    """
    with symmetric_threads(len(matrix)):
        factor, order, rank, _ = lapack.dpstrf(matrix, tol=tolerance)
    return np.triu(factor[:rank]), order - 1


def symmetric_threads(size: int) -> AbstractContextManager[None]:
    """Give `dpstrf` or `dpotri` on `size` rows the call's threads, or one if more would crash."""
    return blas_threads_for(size**3 / 3 if size <= _SAFE_ROWS else 0)


def call_lapack(name: str, *arguments: str | int | float | np.ndarray) -> None:
    """Call BLAS or LAPACK on parts of arrays, which SciPy's Python wrappers would copy."""
    _routine(name)(*map(_reference, arguments))


def _reference(value: str | int | float | np.ndarray) -> object:
    if isinstance(value, np.ndarray):
        return ctypes.c_void_p(value.ctypes.data)
    if isinstance(value, str):
        return value.encode()
    return ctypes.byref(ctypes.c_int(value) if isinstance(value, int) else ctypes.c_double(value))


@cache
def _routine(name: str) -> Callable[..., None]:
    capsule = (cython_blas.__pyx_capi__ | cython_lapack.__pyx_capi__)[name]
    name_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)
    address_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    signature = name_of(("PyCapsule_GetName", ctypes.pythonapi))(capsule)
    address = address_of(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, signature)
    return ctypes.CFUNCTYPE(None)(address)
