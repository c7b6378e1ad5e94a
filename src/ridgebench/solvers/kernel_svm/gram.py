"""Kernel matrices for the decomposition: evaluated on demand, or given."""

from collections.abc import Callable

from ridgebench.kernel.base import Kernel
from ridgebench.support.arrays import Floats, Indices, Matrix


class EvaluatedGram:
    """The kernel matrix of the rows of X; `kernel_on` makes the kernel against some of them."""

    def __init__(self, X: Matrix, kernel_on: Callable[[Matrix], Kernel]) -> None:
        self._X, self._kernel_on = X, kernel_on

    def block(self, rows: Indices) -> Floats:
        chosen = self._X[rows]
        return self._kernel_on(chosen).matrix(chosen)

    def product(self, columns: Indices, values: Floats) -> Floats:
        return self._kernel_on(self._X[columns]).product(self._X, values)

    def restricted(self, rows: Indices) -> "EvaluatedGram":
        return EvaluatedGram(self._X[rows], self._kernel_on)


class StoredGram:
    """The part of a symmetric matrix that lies in the given rows and the same columns."""

    def __init__(self, K: Floats, rows: Indices) -> None:
        self._K, self._rows = K, rows

    def block(self, rows: Indices) -> Floats:
        chosen = self._rows[rows]
        return self._K[chosen[:, None], chosen]

    def product(self, columns: Indices, values: Floats) -> Floats:
        return (values @ self._K[self._rows[columns]])[self._rows]

    def restricted(self, rows: Indices) -> "StoredGram":
        return StoredGram(self._K, self._rows[rows])
