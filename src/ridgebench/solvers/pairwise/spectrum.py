"""The eigenvalues and eigenvectors of one side's kernel matrix."""

from functools import cached_property

import numpy as np

from ridgebench.support.arrays import EPSILON, Floats, Indices
from ridgebench.support.matrices import squared_row_norms
from ridgebench.support.threads import map_in_threads

# A Gram matrix squares the condition number. Down to this eigenvalue ratio, 11 digits remain.
_GRAM_RATIO = 1e-5
# Eigenvalues at rounding level count as zero if the next one is at least this much larger.
_RANK_GAP = 1e3
# Below this distance from the span, 1 − ‖u‖² cancels; below the next, the distance is rounding.
_NEAR_SPAN = 3e-2
_IN_SPAN = 1e-11
_WORTH_A_THREAD = 100**3


class Spectrum:
    """K = U·diag(values)·Uᵀ, where U = `vectors` has orthonormal columns and spans K's range.

    N = I − UUᵀ projects on the rest. Its diagonal is exactly zero for objects that lie in the span,
    since a hold-out formula would divide their rounding errors by a tiny penalty.
    For features X, K = XXᵀ and `loadings` is XᵀU.
    """

    def __init__(self, vectors: Floats, values: Floats, loadings: Floats | None = None) -> None:
        self.vectors, self.values, self.loadings = vectors, values, loadings
        self.is_complete = len(values) == len(vectors)

    def outside(self, columns: Floats) -> Floats:
        """Return N·columns."""
        if self.is_complete:
            return np.zeros_like(columns)
        rest = columns - self.vectors @ (self.vectors.T @ columns)
        # Twice, since a kernel would magnify what rounding left in the span.
        return rest - self.vectors @ (self.vectors.T @ rest)

    @property
    def largest(self) -> float:
        return float(self.values.max(initial=0))

    @cached_property
    def shares(self) -> Floats:
        """Each object's share of each eigenvector: the squares of U."""
        return self.vectors**2

    @cached_property
    def outside_diagonal(self) -> Floats:
        if self.is_complete:
            return np.zeros(len(self.vectors))
        diagonal = 1 - squared_row_norms(self.vectors)
        near = (diagonal < _NEAR_SPAN**2).nonzero()[0]
        if len(near):
            diagonal[near] = self._squared_distances(near)
        return diagonal

    def _squared_distances(self, rows: Indices) -> Floats:
        gaps = self.vectors[rows] @ self.vectors.T
        gaps[np.arange(len(rows)), rows] -= 1
        distances = squared_row_norms(gaps)
        return np.where(distances < _IN_SPAN**2, 0.0, distances)


def keeps_null_part(penalty: float, largest: float) -> bool:
    """Tell whether a dual solution should include its part Ny/λ, which the kernel annihilates.

    At a penalty far below the largest eigenvalue, that part's rounding would reach predictions.
    """
    return penalty > 1e-7 * largest


def kernel_spectrum(K: Floats) -> Spectrum:
    """Decompose a kernel matrix in O(n³)."""
    values, vectors = np.linalg.eigh(K)
    rounding = 4 * EPSILON * len(K) ** 0.5 * values[-1]
    zeros = int(values.searchsorted(rounding, "right"))
    if zeros == 0:
        return Spectrum(vectors, values)
    if zeros < len(K) and values[zeros] < _RANK_GAP * rounding:
        # The spectrum fades into rounding. Those directions are real and matter at new points.
        return Spectrum(vectors, values.clip(min=0))
    return Spectrum(np.ascontiguousarray(vectors[:, zeros:]), values[zeros:])


def feature_spectrum(X: Floats) -> Spectrum:
    """Decompose XXᵀ in O(nd·min(n, d)): by the smaller Gram matrix if that is safe, else by SVD."""
    is_wide = X.shape[0] <= X.shape[1]
    values, vectors = np.linalg.eigh(X @ X.T if is_wide else X.T @ X)
    if values[0] > _GRAM_RATIO * values[-1]:
        if is_wide:
            return Spectrum(vectors, values, X.T @ vectors)
        lengths = np.sqrt(values)
        left = X @ (vectors / lengths)
        if squared_row_norms(left).max() < 1 - _NEAR_SPAN**2:
            return Spectrum(left, values, vectors * lengths)
    left, lengths, right = np.linalg.svd(X, full_matrices=False)
    rank = np.count_nonzero(lengths > EPSILON * max(X.shape) ** 0.5 * lengths[0])
    lengths = lengths[:rank]
    return Spectrum(np.ascontiguousarray(left[:, :rank]), lengths**2, right[:rank].T * lengths)


def spectra(first: Floats, second: Floats, is_kernel: bool) -> tuple[Spectrum, Spectrum]:
    """Decompose both sides: once if they are equal, and side by side if they are of a size."""
    decompose = kernel_spectrum if is_kernel else feature_spectrum
    if first.shape == second.shape and (first == second).all():
        return (spectrum := decompose(first)), spectrum
    smaller, larger = sorted(side.size * min(side.shape) for side in (first, second))
    # An eigensolver gains little from a second thread, so each side gets one of its own.
    if smaller > max(larger / 4, _WORTH_A_THREAD):
        one, other = map_in_threads(decompose, [first, second])
        return one, other
    return decompose(first), decompose(second)
