"""Turn what users pass into checked float64 arrays, with errors that name the argument."""

import math
import numbers
from typing import Any

import numpy as np
from scipy import sparse

from ridgebench.support.arrays import Floats, Indices, Matrix


def as_floats(values: Any, name: str, *, copy: bool = False) -> Floats:
    """Return a finite, dense float64 array of any shape."""
    try:
        array = np.asarray(values.toarray() if sparse.issparse(values) else values)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"got values of type {array.dtype}")
        array = array.astype(np.float64, copy=copy)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a rectangular array of real numbers: {error}") from None
    _require_finite(array, name)
    return array


def as_matrix(values: Any, name: str, *, copy: bool = False) -> Matrix:
    """Return one row an example: dense stays dense, any sparse format becomes canonical CSR.

    A one-dimensional input is one feature, a value an example.
    """
    if sparse.issparse(values):
        matrix = _as_csr(values, name, copy)
    else:
        matrix = as_floats(values, name, copy=copy)
        if matrix.ndim == 1:
            matrix = matrix[:, None]
    if matrix.ndim != 2 or matrix.shape[0] == 0:
        raise ValueError(f"{name} must be a matrix with at least one row, got shape {matrix.shape}")
    return matrix


def as_test_matrix(values: Any, name: str, width: int) -> Matrix:
    """Return rows to predict, as wide as the training data.

    A sparse file does not record trailing zero columns, so a narrower sparse matrix is padded.
    A one-dimensional input of the training width is a single example.
    """
    if width > 1 and np.ndim(values) == 1:
        values = values.reshape(1, -1) if sparse.issparse(values) else [values]
    matrix = as_matrix(values, name)
    rows, columns = matrix.shape
    if columns < width and sparse.issparse(matrix):
        return sparse.csr_array((matrix.data, matrix.indices, matrix.indptr), shape=(rows, width))
    if columns != width:
        raise ValueError(f"{name} has {columns} columns, but the model was trained on {width}")
    return matrix


def as_targets(values: Any, name: str, rows: int) -> Floats:
    """Return a private (rows, outputs) copy of the labels."""
    targets = as_floats(values, name, copy=True)
    if targets.ndim not in (1, 2) or len(targets) != rows or targets.size == 0:
        raise ValueError(
            f"{name} must have one row for each of the {rows} examples, got shape {targets.shape}"
        )
    return targets.reshape(rows, -1)


def as_indices(values: Any, name: str, size: int, *, distinct: bool = False) -> Indices:
    """Return a non-empty list of positions in range(size)."""
    array = np.atleast_1d(np.asarray(values))
    if array.ndim != 1 or array.size == 0:
        raise ValueError(f"{name} must be a non-empty list of indices")
    if array.dtype.kind not in "iu" and (array.dtype.kind != "f" or (array != array.round()).any()):
        raise ValueError(f"{name} must hold whole numbers")
    if array.min() < 0 or array.max() >= size:
        raise ValueError(f"{name} must hold indices from 0 to {size - 1}")
    if distinct and len(set(array.tolist())) < len(array):
        raise ValueError(f"{name} holds an index more than once")
    return array.astype(np.intp)


def as_folds(folds: Any, name: str, size: int) -> list[Indices]:
    """Return index lists that each leave some of the `size` rows to train on."""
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
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, got {value!r}")
    return bool(value)


def as_grid(values: Any, name: str) -> Floats:
    """Return a non-empty list of positive settings, in the order given."""
    grid = np.atleast_1d(as_floats(values, name, copy=True))
    if grid.ndim != 1 or grid.size == 0 or grid.min() <= 0:
        raise ValueError(f"{name} must be a non-empty list of numbers above 0")
    return grid


def _as_csr(values: Any, name: str, copy: bool) -> Matrix:
    if values.dtype.kind == "c":
        raise ValueError(f"{name} must hold real numbers")
    if values.ndim == 1:
        values = values.reshape(-1, 1)
    matrix = sparse.csr_array(values, dtype=np.float64, copy=copy)
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    _require_finite(matrix.data, name)
    return matrix


def _require_finite(array: Floats, name: str) -> None:
    # One pass and no temporary. It also catches values whose squares overflow in every solver.
    flat = array.ravel(order="K")
    if not math.isfinite(np.vdot(flat, flat)):
        if np.isfinite(flat).all():
            raise ValueError(f"{name} holds values too large to square in float64; rescale it")
        raise ValueError(f"{name} holds NaN or infinity")
