"""Ridge regression with the kernel K₁ ⊗ K₂, where every pair has a label."""

from functools import cached_property

import numpy as np

from ridgebench.solvers.pairwise import cauchy
from ridgebench.solvers.pairwise.products import right_goes_first, sandwich
from ridgebench.solvers.pairwise.spectrum import Spectrum
from ridgebench.support.arrays import Floats
from ridgebench.support.threads import map_in_threads, row_blocks

# From this many eigenvalues on, the separable expansion is shorter than the spectrum.
_EXPAND_FROM = 200
# The dual solution has a part of size 1/λ that the kernels annihilate. Below this penalty,
# relative to the largest eigenvalue, its rounding would reach the predictions, so it is left out.
_NULL_PART_FROM = 1e-7


class KroneckerRidge:
    """Minimises ‖Y − F‖² + λ‖f‖², with F = K₁AK₂ or F = X₁WX₂ᵀ.

    The eigenvalues of K₁ ⊗ K₂ are the products E = e₁e₂ᵀ, and the labels have the coordinates
    C = U₁ᵀYU₂. So A = U₁(C / (E + λ))U₂ᵀ: two matrix products a penalty, O(n₁n₂(n₁ + n₂)).
    """

    def __init__(self, first: Spectrum, second: Spectrum, Y: Floats) -> None:
        self.first, self.second, self.Y = first, second, Y
        self._coordinates = sandwich(first.vectors.T, Y, second.vectors.T)
        self._products = np.multiply.outer(first.values, second.values)

    def coefficients(self, penalty: float) -> Floats:
        """Return W for features and A for kernels."""
        first, second = self.first, self.second
        shrunk = self._coordinates / (self._products + penalty)
        if first.loadings is not None and second.loadings is not None:
            return sandwich(first.loadings, shrunk, second.loadings)
        dual = sandwich(first.vectors, shrunk, second.vectors)
        largest = first.values.max(initial=0) * second.values.max(initial=0)
        if penalty > _NULL_PART_FROM * largest and self._unexplained is not None:
            dual += self._unexplained / penalty
        return dual

    def leave_one_out(self, penalty: float) -> Floats:
        """Return each pair's prediction by the model that lacks only that pair's label.

        With M = I − H, which has the eigenvalues m = λ/(E + λ), that is y − (My)/diag(M).
        My = U₁(m∘C)U₂ᵀ takes two matrix products. diag(M) = U₁²·m·U₂²ᵀ would take two more,
        but m has a short separable expansion. Neither subtracts from 1, so leverages near 1 are
        safe.
        """
        first, second = self.first, self.second
        shrunk = np.add(self._products, penalty)
        np.divide(self._coordinates, shrunk, out=shrunk)
        shrunk *= penalty
        left, right = self._diagonal_factors(penalty)
        # Column-major pairs: the result is filled as its transpose.
        result = np.empty(self.Y.shape[::-1])
        right_first = right_goes_first(first.vectors, second.vectors)
        if not right_first:
            shrunk = first.vectors @ shrunk

        def fill(block: slice) -> None:
            partial = second.vectors[block] @ shrunk.T
            residuals = partial @ first.vectors.T if right_first else partial
            if self._unexplained is not None:
                residuals += self._unexplained.T[block]
            residuals /= right[block] @ left.T
            np.subtract(self.Y.T[block], residuals, out=result[block])

        rows, width = result.shape
        blocks = row_blocks(rows, width, least=min(-(-rows // 4), 4 * shrunk.shape[1] + 1))
        map_in_threads(fill, blocks)
        return result.T

    @cached_property
    def _unexplained(self) -> Floats | None:
        """Y − U₁CU₂ᵀ, as N₁Y + (Y − N₁Y)N₂ so that its exact zeros stay exact."""
        first, second, Y = self.first, self.second, self.Y
        if second.is_complete:
            return None if first.is_complete else np.asfortranarray(first.outside(Y))
        if first.is_complete:
            return second.outside(Y.T).T
        rest = first.outside(Y)
        return np.asfortranarray(rest + second.outside((Y - rest).T).T)

    def _diagonal_factors(self, penalty: float) -> tuple[Floats, Floats]:
        """Return L and R with diag(M) = LRᵀ, as a matrix over the pairs."""
        nodes, left = self._left_factor
        values, shares = self._right_shares
        if nodes is None:
            terms = penalty / (np.multiply.outer(self.first.values, values) + penalty)
        else:
            terms = cauchy.right_terms(nodes, values, penalty)
        right = np.ones((len(shares), len(terms) + 1))
        right[:, :-1] = shares @ terms.T
        return left, right

    @cached_property
    def _left_factor(self) -> tuple[Floats | None, Floats]:
        # The last column is each object's share of the zero eigenvalues, where m is 1.
        values, shares = self.first.values, self.first.vectors**2
        if len(values) < _EXPAND_FROM:
            return None, np.column_stack([shares, self.first.outside_diagonal])
        nodes, terms = cauchy.left_terms(values)
        at_zero = self.first.outside_diagonal + shares @ (values == 0)
        return nodes, np.column_stack([shares @ terms.T, at_zero])

    @cached_property
    def _right_shares(self) -> tuple[Floats, Floats]:
        second = self.second
        shares = np.column_stack([second.vectors**2, second.outside_diagonal])
        return np.append(second.values, 0.0), shares
