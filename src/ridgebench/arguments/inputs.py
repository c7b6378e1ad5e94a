"""Turn what users pass into checked float64 arrays, with errors that name the argument."""

import math
import numbers
from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse

from ridgebench.arrays import Floats, Indices, Matrix
from ridgebench.runtime.threads import map_in_threads

# A pass over this many values takes longer than handing it to another thread.
_LONG = 2**19
_LEAST_VALUE = 1e-145


def as_floats(
    values: Any, name: str, *, copy: bool = False, check: bool = True, keep_float32: bool = False
) -> Floats:
    """Return a finite, dense float64 array of any shape.

    With `check=False`, here and below, the caller sees to it that the values are finite.
    With `keep_float32`, it converts dense float32 itself, a block at a time.
    """
    require_unmasked(values, name)
    try:
        given = np.asarray(values.toarray() if sparse.issparse(values) else values)
        if given.dtype.kind not in "biufO":
            raise TypeError(f"got values of type {given.dtype}")
        is_kept = keep_float32 and given.dtype == np.float32
        array = given if is_kept else given.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a rectangular array of real numbers: {error}") from None
    if copy and array is given:
        array = array.copy(order="K")
    if check:
        require_finite(array, name)
    return array


def as_matrix(
    values: Any, name: str, *, copy: bool = False, check: bool = True, keep_float32: bool = False
) -> Matrix:
    """Return one row an example: dense stays dense, any sparse format becomes CSR.

    A one-dimensional input is one feature, a value an example. Checked CSR is canonical.
    """
    if sparse.issparse(values):
        matrix = _as_csr(values, name, copy, check)
    else:
        matrix = as_floats(values, name, copy=copy, check=check, keep_float32=keep_float32)
        if matrix.ndim == 1:
            matrix = matrix[:, None]
    if matrix.ndim != 2 or 0 in matrix.shape:
        raise ValueError(
            f"{name} must be a matrix with at least one row and column, got shape {matrix.shape}"
        )
    return matrix


def as_test_matrix(values: Any, name: str, width: int, *, check: bool = True) -> Matrix:
    """Return rows to predict, as wide as the training data.

    A sparse file does not record trailing zero columns, so a narrower sparse matrix is padded.
    A one-dimensional input of the training width is a single example.
    """
    require_unmasked(values, name)
    if width > 1 and np.ndim(values) == 1:
        values = values.reshape(1, -1) if sparse.issparse(values) else [values]
    if sparse.issparse(values) and values.shape[1:] == (0,):  # a file of nothing but zeros
        values = sparse.csr_array((values.shape[0], width))
    matrix = as_matrix(values, name, check=check)
    rows, columns = matrix.shape
    if columns < width and sparse.issparse(matrix):
        return sparse.csr_array((matrix.data, matrix.indices, matrix.indptr), shape=(rows, width))
    if columns != width:
        raise ValueError(f"{name} has {columns} columns, but the model was trained on {width}")
    return matrix


def as_targets(
    values: Any, name: str, rows: int, *, copy: bool = True, keep_float32: bool = False
) -> Floats:
    """Return the labels as (rows, outputs); by default, a private copy."""
    targets = as_floats(values, name, copy=copy, keep_float32=keep_float32)
    if targets.ndim not in (1, 2) or len(targets) != rows or targets.size == 0:
        raise ValueError(
            f"{name} must have one row for each of the {rows} examples, got shape {targets.shape}"
        )
    return targets.reshape(rows, -1)


def as_indices(
    values: Any, name: str, size: int, *, distinct: bool = False, copy: bool = True
) -> Indices:
    """Return a non-empty list of positions in range(size)."""
    require_unmasked(values, name)
    array = np.atleast_1d(np.asarray(values))
    if array.ndim != 1 or array.size == 0:
        raise ValueError(f"{name} must be a non-empty list of indices")
    if array.dtype.kind not in "iu" and (array.dtype.kind != "f" or (array != array.round()).any()):
        raise ValueError(f"{name} must hold whole numbers")
    if array.min() < 0 or array.max() >= size:
        raise ValueError(f"{name} must hold indices from 0 to {size - 1}")
    if distinct and len(set(array.tolist())) < len(array):
        raise ValueError(f"{name} holds an index more than once")
    return array.astype(np.intp, copy=copy)


def as_folds(folds: Any, name: str, size: int) -> list[Indices]:
    """Return index lists that each leave some of the `size` rows to train on."""
    if not isinstance(folds, Iterable):
        raise ValueError(f"{name} must be a list of index lists, as random_folds makes them")
    checked = [
        as_indices(fold, f"{name}[{k}]", size, distinct=True) for k, fold in enumerate(folds)
    ]
    if not checked:
        raise ValueError(f"{name} must hold at least one fold")
    if any(len(fold) == size for fold in checked):
        raise ValueError(f"{name} holds out every row at once, which leaves none to train on")
    return checked


def as_positive(value: Any, name: str, *, allow_zero: bool = False) -> float:
    """Return a finite number above zero, or from zero on."""
    is_number = isinstance(value, numbers.Real) and math.isfinite(value)
    if not is_number or value < 0 or (value == 0 and not allow_zero):
        bound = "0 or more" if allow_zero else "above 0"
        raise ValueError(f"{name} must be a finite number {bound}, got {value!r}")
    return float(value)


def as_count(value: Any, name: str) -> int:
    """Return a whole number from 1 on."""
    if not as_positive(value, name).is_integer():
        raise ValueError(f"{name} must be a whole number, got {value!r}")
    return int(value)


def as_flag(value: Any, name: str) -> bool:
    if not isinstance(value, (bool, np.bool_)):
        raise ValueError(f"{name} must be True or False, got {value!r}")
    return bool(value)


def as_grid(values: Any, name: str) -> Floats:
    """Return a non-empty list of positive settings, in the order given."""
    grid = np.atleast_1d(as_floats(values, name, copy=True))
    if grid.ndim != 1 or grid.size == 0 or grid.min() <= 0:
        raise ValueError(f"{name} must be a non-empty list of numbers above 0")
    return grid


def as_penalty_factor(values: Any, width: int) -> Floats:
    """Return a multiple of the penalty, from 0 on, for each of `width` columns."""
    factors = as_floats(values, "penalty_factor")
    if factors.shape != (width,) or factors.min() < 0:
        raise ValueError(f"penalty_factor must hold a number from 0 on for each of {width} columns")
    return factors


def sum_of_squares(array: Floats) -> float:
    """Take one pass and no temporary, and give infinity without a warning."""
    flat = array.ravel("K")
    parts = [flat[start : start + _LONG] for start in range(0, len(flat), _LONG)]
    # Unlike BLAS, einsum wakes no threads of its own.
    return sum(map_in_threads(lambda part: float(np.einsum("i,i", part, part, dtype=float)), parts))


def require_finite(array: Floats, name: str) -> None:
    """Refuse NaN, infinity, and values whose squares would overflow in every solver."""
    if not math.isfinite(sum_of_squares(array)):
        if np.isfinite(array).all():
            raise ValueError(f"{name} holds values too large to square in float64; rescale it")
        raise ValueError(f"{name} holds NaN or infinity")


def require_squarable(matrix: Matrix, name: str) -> None:
    """Refuse training rows so small throughout that their inner products underflow."""
    values = matrix if isinstance(matrix, np.ndarray) else matrix.data
    # One ordinary value settles it, which spares nearly every matrix a pass.
    may_underflow = values.size and abs(values.item(0)) < _LEAST_VALUE
    if may_underflow and sum_of_squares(values) < _LEAST_VALUE**2 and values.any():
        raise ValueError(f"{name} holds only values too small to square in float64; rescale it")


def require_unmasked(values: Any, name: str) -> None:
    """Refuse masked entries, whose hidden values any conversion would bring back."""
    if isinstance(values, np.ndarray) and hasattr(values, "mask") and np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries; fill them in or leave out their rows")


def _as_csr(values: Any, name: str, copy: bool, check: bool) -> Matrix:
    if values.dtype.kind == "c":
        raise ValueError(f"{name} must hold real numbers")
    if values.ndim == 1:
        values = values.reshape(-1, 1)
    matrix = sparse.csr_array(values, dtype=np.float64, copy=copy)
    if check:
        if not matrix.has_canonical_format:
            matrix = matrix.copy()
            matrix.sum_duplicates()
        require_finite(matrix.data, name)
    return matrix
