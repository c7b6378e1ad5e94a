"""The columns of a working set, in the layout that coordinate descent reads."""

import numpy as np
from scipy import sparse

from ridgebench.arrays import Floats, Indices, Matrix
from ridgebench.linalg.design import DesignMatrix
from ridgebench.linalg.matrices import dense, squared_row_norms
from ridgebench.linalg.products import matrix_product
from ridgebench.linalg.thin_products import thin_product


class WorkingColumns:
    """A growing set Z of a design matrix's columns: zⱼ = stored[j] − offsets[j]·unit.

    `unit` is the weighted constant column at length 1. Dense columns are stored centred, and have
    no offset. Sparse ones keep their zeros.
    """

    def __init__(self, design: DesignMatrix) -> None:
        self._design, self.unit = design, design.constant / design.total_weight**0.5
        self.indices = np.empty(0, np.intp)
        self.means, self.offsets, self.squares = np.empty((3, 0))
        self.stored: Matrix = np.empty((0, design.count))
        self._room = self.stored

    def __len__(self) -> int:
        return len(self.indices)

    def add(self, indices: Indices) -> None:
        part = self._design.columns(indices)
        new, known, size = part.to_matrix().T, len(self), len(self) + len(indices)
        if part.is_sparse:
            new, offsets = new.tocsr(), part.offsets * part.total_weight**0.5
            self.stored = sparse.vstack([self.stored, new], format="csr") if known else new
        else:
            if size > len(self._room):
                self._room = np.empty((min(4 * size, self._design.width), part.count))
                self._room[:known] = self.stored
            self._room[known:size] = new
            self.stored, offsets = self._room[:size], np.zeros(len(indices))
        self.indices = np.concatenate([self.indices, indices])
        self.means = np.concatenate([self.means, part.means])
        self.offsets = np.concatenate([self.offsets, offsets])
        self.squares = np.concatenate([self.squares, squared_row_norms(new) - offsets**2])

    def combine(self, coefficients: Floats) -> Floats:
        """Return Zβ for each row β of coefficients."""
        product = thin_product(coefficients, self.stored)
        return product - np.outer(coefficients @ self.offsets, self.unit)

    def gram_rows(self, first: int, out: Floats) -> None:
        """Write the rows of ZᵀZ from `first` on."""
        new = self.stored[first:]
        if self._design.is_sparse:
            out[:] = (new @ self.stored.T).toarray() - np.outer(self.offsets[first:], self.offsets)
        else:
            out[:, :first] = matrix_product(new, self.stored[:first].T)
            out[:, first:] = new @ new.T

    def dense(self) -> Floats:
        return dense(self.stored).T - np.outer(self.unit, self.offsets)
