"""Ranking from a list of preferences between rows."""

import numpy as np
from scipy import sparse
from scipy.linalg import blas

from ridgebench.arrays import Floats, Indices, Matrix
from ridgebench.linalg.design import DesignMatrix
from ridgebench.linalg.matrices import centred, dense, is_truly_sparse
from ridgebench.linalg.products import matrix_product, row_products
from ridgebench.linalg.symmetric import pivoted_cholesky
from ridgebench.solvers.ranking.room import require_room
from ridgebench.solvers.ridge import KernelRidgeProblem, LinearRidgeProblem, RidgeProblem
from ridgebench.solvers.ridge.spectrum import feature_spectrum

# Relative to the largest. A graph's true pivots are never near it, and rounding stays below.
_ZERO_PIVOT = 1e-11


class Preferences:
    """The matrix B that takes scores f to the margins f[start] − f[end].

    The loss ‖1 − Bf‖² depends on the pairs only through the Laplacian BᵀB and the net wins Bᵀ1.
    """

    def __init__(self, starts: Indices, ends: Indices, rows: int) -> None:
        self.starts, self.ends, self.rows = starts, ends, rows

    def net(self, values: Floats | None = None) -> Floats:
        """Return Bᵀ·values as a column; by default Bᵀ1."""
        wins, losses = (np.bincount(side, values, self.rows) for side in (self.starts, self.ends))
        return (wins - losses)[:, None].astype(float)

    def laplacian(self) -> Matrix:
        """Return BᵀB: dense if it is crowded, else sparse."""
        rows, starts, ends = self.rows, self.starts, self.ends
        degrees = np.bincount(starts, minlength=rows) + np.bincount(ends, minlength=rows)
        if rows**2 <= 16 * len(starts):
            links = np.bincount(starts * rows + ends, minlength=rows**2).reshape(rows, rows)
            return (np.diag(degrees) - links - links.T).astype(float)
        loops = np.arange(rows)
        places = np.concatenate([starts, ends, loops]), np.concatenate([ends, starts, loops])
        return sparse.csr_array((np.append(np.full(2 * len(starts), -1.0), degrees), places))


class PreferenceRanking:
    """Minimises ‖1 − Bf‖² + λ‖f‖².

    With few pairs this is ridge regression on the differences of rows, with the labels 1. With
    many, B is replaced by a root R of BᵀB that has at most min(n, d) rows, so the cost is
    O(pairs·d + n·d²) for features and O(pairs + n³) for a kernel.
    """

    def __init__(self, points: Matrix, is_kernel: bool, pairs: Preferences) -> None:
        (rows, width), count = points.shape, len(pairs.starts)
        self._pairs, self._root, self._features = pairs, None, None
        self._problem: RidgeProblem
        if count <= rows:
            differences, ones = points[pairs.starts] - points[pairs.ends], np.ones((count, 1))
            if is_kernel:
                differences = differences.take(pairs.starts, 1) - differences.take(pairs.ends, 1)
            self._problem = (KernelRidgeProblem if is_kernel else LinearRidgeProblem)(
                differences, ones
            )
            return
        require_room(points, "PCGRankRLS")
        if not is_kernel and not (width > rows and is_truly_sparse(points)):
            spectrum = feature_spectrum(centred(dense(points)))
            vectors, loadings = spectrum.vectors, spectrum.loadings
            assert loadings is not None
            root, labels = _root(vectors.T @ (pairs.laplacian() @ vectors), vectors.T @ pairs.net())
            self._problem = LinearRidgeProblem(root @ loadings.T, labels)
            return
        if not is_kernel:
            self._features = DesignMatrix(points, centre=True).load()
            points = row_products(self._features)
        self._root, labels = _root(dense(pairs.laplacian()), pairs.net())
        K = matrix_product(matrix_product(self._root, points), self._root.T)
        self._problem = KernelRidgeProblem(K, labels)

    def expect(self, penalties: int) -> None:
        self._problem.expect(penalties)

    def solve(self, penalty: float) -> tuple[Floats, float]:
        """Return the coefficients, one row a column of `points`, and the offset, which is 0."""
        solution = self._problem.solve(penalty)[0]
        self.solver = self._problem.solver
        if isinstance(self._problem, LinearRidgeProblem):
            return solution, 0.0
        dual = (
            self._pairs.net(solution[:, 0])
            if self._root is None
            else matrix_product(self._root.T, solution)
        )
        return dual if self._features is None else self._features.T @ dual, 0.0


def _root(gram: Floats, right: Floats) -> tuple[Floats, Floats]:
    """Return R and z with RᵀR = gram and Rᵀz = right, by Cholesky with pivoting."""
    if not gram.any():
        return np.zeros((1, len(gram))), np.zeros((1, 1))
    upper, order = pivoted_cholesky(gram, _ZERO_PIVOT * gram.diagonal().max())
    rank = len(upper)
    labels = blas.dtrsm(1.0, upper[:, :rank], right[order[:rank]], trans_a=True)
    return upper.take(order.argsort(), axis=1), labels
