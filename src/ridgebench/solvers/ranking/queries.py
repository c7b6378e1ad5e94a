"""Ranking the rows within each query."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ridgebench.arrays import Floats, Indices, Matrix
from ridgebench.linalg.matrices import dense, is_truly_sparse
from ridgebench.linalg.products import row_products
from ridgebench.runtime.progress import tracked
from ridgebench.runtime.threads import row_blocks
from ridgebench.solvers.pairwise.spectra import kernel_spectrum
from ridgebench.solvers.ranking.contrasts import Contrasts
from ridgebench.solvers.ranking.room import require_room
from ridgebench.solvers.ridge import KernelRidgeProblem, LinearRidgeProblem
from ridgebench.solvers.ridge.fold import SpectralFold
from ridgebench.solvers.ridge.spectrum import Spectrum, feature_spectrum
from ridgebench.solvers.ridge.thresholds import TINY_PREDICTION


class QueryRanking:
    """Minimises the squared residuals, centred within each query, plus λ‖f‖².

    That is ridge regression on the contrasts ZX and Zy, or with the kernel ZKZᵀ, and holding out a
    query is holding out its contrasts. One decomposition serves all queries and penalties: a query
    of k rows then costs O(k·m·min(k, m)) a penalty, with m the rank. Wide sparse features stay
    sparse and go through their kernel.
    """

    def __init__(self, points: Matrix, is_kernel: bool, Y: Floats, contrasts: Contrasts) -> None:
        self._points, self._is_kernel, self.contrasts = points, is_kernel, contrasts
        self.Y, self._targets = Y, contrasts.apply(Y)
        self._differences: Matrix = None
        rows, width = points.shape
        require_room(points, "CGRankRLS")
        if is_kernel:
            self._inputs = contrasts.apply(_transposed(contrasts.apply(points)))
        elif width > rows and is_truly_sparse(points):
            self._differences = contrasts.differences(points)
            products = contrasts.mixed(row_products(self._differences))
            self._inputs = contrasts.mixed(_transposed(products))
        else:
            self._inputs = contrasts.apply(dense(points))
        self._is_dual = is_kernel or self._differences is not None
        self._problem = (KernelRidgeProblem if self._is_dual else LinearRidgeProblem)(
            self._inputs, self._targets
        )
        self._folds: dict[int, SpectralFold] = {}

    def expect(self, penalties: int) -> None:
        self._problem.expect(penalties)

    def solve(self, penalty: float) -> tuple[Floats, float]:
        """Return the coefficients, one row a column of `points`, and the offset, which is 0."""
        solution = self._problem.solve(penalty)[0]
        self.solver = self._problem.solver
        if self._differences is not None:
            return self._differences.T @ self.contrasts.mixed(solution), 0.0
        return self.contrasts.transposed(solution) if self._is_kernel else solution, 0.0

    def hold_out(self, folds: Sequence[Indices], penalties: Floats) -> list[Floats]:
        """Return (penalties, rows, outputs) predictions for each fold, the rows of one query."""
        results = [self._without_query(rows, penalties) for rows in tracked(folds, "Queries")]
        if self._is_kernel:
            limits = TINY_PREDICTION * abs(self._targets).max(axis=0)
            for place, penalty in enumerate(penalties):
                by_query = zip(folds, (result[place] for result in results), strict=True)
                tiny = [(rows, own) for rows, own in by_query if (abs(own) < limits).any()]
                for block in row_blocks(len(tiny), self.Y.size // 16, least=1):
                    self._resum(tiny[block], penalty, limits)
        return results

    def _resum(self, queries: list[tuple[Indices, Floats]], penalty: float, limits: Floats) -> None:
        """Sum the predictions under `limits` from kernel values, in place, so that none cancels.

        With a query's predictions as its labels, the full model is the model without that query.
        """
        labels = [self.Y.copy() for _ in queries]
        for own, (rows, predictions) in zip(labels, queries, strict=True):
            own[rows] = predictions
        problem = self._problem.with_labels(self.contrasts.apply(np.hstack(labels)))
        duals = np.hsplit(self.contrasts.transposed(problem.solve(penalty)[0]), len(queries))
        for own, (rows, predictions) in zip(duals, queries, strict=True):
            own[rows] = 0.0
            np.copyto(predictions, self._points[rows] @ own, where=abs(predictions) < limits)

    def _without_query(self, rows: Indices, penalties: Floats) -> Floats:
        along, outside, coordinates = self._projections
        query = int(self.contrasts.queries[rows[0]])
        own = self.contrasts.contrasts_of(query)
        if query not in self._folds:
            self._folds[query] = SpectralFold(self._spectrum, own)
        fold, points, values = self._folds[query], coordinates[rows], self._spectrum.values[:, None]
        result = np.empty((len(penalties), len(rows), along.shape[1]))
        for block in row_blocks(len(penalties), points.size, least=1):
            kept = along - fold.forgotten(penalties[block], along, outside[own])
            result[block] = points @ (kept / (values + penalties[block, None, None]))
        return result

    @cached_property
    def _spectrum(self) -> Spectrum:
        return (kernel_spectrum if self._is_dual else feature_spectrum)(self._inputs)

    @cached_property
    def _projections(self) -> tuple[Floats, Floats, Floats]:
        """Return Uᵀy, Ny, and each uncentred row's kernel values against the columns of U."""
        spectrum, contrasts = self._spectrum, self.contrasts
        if self._differences is not None:
            cross = dense(self._points @ self._differences.T)
            coordinates = cross @ contrasts.mixed(spectrum.vectors)
        elif self._is_kernel:
            coordinates = contrasts.apply(self._points).T @ spectrum.vectors
        else:
            coordinates = self._points @ spectrum.loadings
        return spectrum.vectors.T @ self._targets, spectrum.outside(self._targets), coordinates


def _transposed(matrix: Floats) -> Floats:
    return np.ascontiguousarray(matrix.T)
