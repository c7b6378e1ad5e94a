"""The residual operator from an eigendecomposition, which serves every penalty."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ridgebench.arrays import Floats, Indices
from ridgebench.linalg.design import DesignMatrix
from ridgebench.linalg.symmetric import symmetric_product
from ridgebench.runtime.interrupts import check_interrupt
from ridgebench.runtime.memory import fits_in_memory, require_memory
from ridgebench.runtime.progress import tracked
from ridgebench.runtime.threads import map_in_threads, row_blocks
from ridgebench.solvers.ridge.basis import Basis
from ridgebench.solvers.ridge.fold import SpectralFold
from ridgebench.solvers.ridge.latest import remembers_latest
from ridgebench.solvers.ridge.residuals import (
    Residuals,
    map_folds,
    retention,
    shrinkage,
    solve_or_nan,
)
from ridgebench.solvers.ridge.spectrum import Spectrum
from ridgebench.solvers.ridge.thresholds import LARGEST_NOISE, NEAR_SPAN, SMALLEST_PIVOT

# A fold's rows of U are taken in blocks of this many values.
_FOLD_VALUES = 2**22


class _NearSpan(NamedTuple):
    """M's diagonal at one penalty, the rows of leverage near 1, and M's columns there."""

    diagonal: Floats
    near: Indices
    columns: Floats


class Spectral(Residuals):
    """M = (I − UUᵀ) + U·diag(λ / (s + λ))·Uᵀ, where U is n × k and orthonormal.

    An unpenalised direction has s = ∞. For g penalties and t outputs, leave-one-out costs
    O(n·k·g·t) beyond U, and a fold of m rows O(g·k·min(m, k)²).
    """

    def __init__(self, basis: Basis, eigenvalues: Floats) -> None:
        self.basis, self.eigenvalues = basis, eigenvalues
        self.known = np.empty(0), np.empty(0)  # the latest targets, and Uᵀ·targets
        # M = base·I + U·diag(gains)·Uᵀ. Where U is square, nothing needs to be subtracted.
        self._count = basis.design.count
        self._base = float(basis.rank < self._count)
        self._rows_served = 0

    def along(self, targets: Floats) -> Floats:
        """Return Uᵀ·targets."""
        if self.known[0] is not targets:
            self.known = targets, self.basis.transposed_times(targets)
        return self.known[1]

    def duals(self, penalty: float, targets: Floats) -> Floats:
        return self.basis.times(self.along(targets) / (self.eigenvalues + penalty)[:, None])

    def apply(self, penalty: float, values: Floats) -> Floats:
        along = self.basis.transposed_times(values)
        result = self._base * values + self.basis.times((self._gains(penalty) * along.T).T)
        exact = self._near_span(penalty)
        result[exact.near] = exact.columns.T @ values
        return result

    def diagonal(self, penalty: float) -> Floats:
        return self._near_span(penalty).diagonal

    def block(self, penalty: float, rows: Indices, columns: Indices) -> Floats:
        exact = self._near_span(penalty)
        result = (self.basis.rows(rows) * self._gains(penalty)) @ self.basis.rows(columns).T
        if self._base:
            result.flat[np.flatnonzero(rows[:, None] == columns)] += 1.0
        if len(exact.near):
            for view, own, other in ((result, rows, columns), (result.T, columns, rows)):
                places, which = np.nonzero(own[:, None] == exact.near)
                view[places] = exact.columns[np.ix_(other, which)].T
        return result

    def leave_one_out(self, penalties: Floats, targets: Floats) -> Floats:
        result = np.empty((len(penalties), *targets.shape))

        def predict(rows: Any, part: slice, residuals: Floats, diagonal: Floats) -> None:
            residuals /= diagonal[:, :, None]
            result[part, rows] = np.subtract(targets[rows], residuals, out=residuals)

        self._visit_rows(penalties, targets, predict)
        return result

    def leave_one_out_errors(self, penalties: Floats, targets: Floats) -> Floats:
        def square(rows: Any, part: slice, residuals: Floats, diagonal: Floats) -> Any:
            return part, (diagonal[:, None] ** -2 @ np.square(residuals, out=residuals))[:, 0]

        errors = np.zeros((len(penalties), targets.shape[1]))
        for part, sums in self._visit_rows(penalties, targets, square):
            errors[part] += sums
        return errors

    def _visit_rows(self, penalties: Floats, targets: Floats, use: Callable[..., Any]) -> list[Any]:
        """Call `use(rows, penalties' slice, M·y, M's diagonal)` on pieces that fit the cache.

        A row of leverage near 1 comes twice: with an infinite diagonal, and then exactly.
        """
        count, outputs = targets.shape
        self._will_serve(count)
        gains, along = self._gains(penalties[:, None]), self.along(targets)
        width = self.basis.design.width
        least = min(max(width, 64), 512)  # so that a wide transform is not read again too often
        blocks = row_blocks(count, max(width, 2 * len(penalties), outputs), least=least)
        parts = row_blocks(len(penalties), blocks[0].stop * outputs, least=1)

        def visit(rows: slice) -> tuple[Indices, list[Any]]:
            U, results = self.basis.rows(rows), []
            diagonal, near = gains @ np.square(U).T, np.empty(0, np.intp)
            if self._base:
                diagonal += 1.0
                near = (diagonal[penalties.argmin()] < NEAR_SPAN).nonzero()[0]
                diagonal[:, near] = np.inf
            for part in parts:
                residuals = _fitted(U, gains[part], along)
                if self._base:
                    residuals += targets[rows]
                results.append(use(rows, part, residuals, diagonal[part]))
            return near + rows.start, results

        visits = map_in_threads(visit, blocks, "Rows")
        near = np.concatenate([rows for rows, _ in visits])
        results = [result for _, own in visits for result in own]
        for chunk in tracked(row_blocks(len(near), count, least=16), "Rows"):
            rows, shrunk = near[chunk], shrinkage(self.eigenvalues, penalties[:, None])
            U, outside = self.basis.rows(rows), self.basis.outside(rows)
            residuals = outside.T @ targets + _fitted(U, shrunk, along)
            diagonal = np.square(outside).sum(axis=0) + shrunk @ np.square(U).T
            results.append(use(rows, slice(None), residuals, diagonal))
        return results

    def hold_out(
        self, folds: Sequence[Indices], penalties: Floats, targets: Floats
    ) -> list[Floats]:
        self._will_serve(sum(map(len, folds)))
        gains, along = self._gains(penalties[:, None]), self.along(targets)
        sqrt_gains = np.sqrt(abs(gains))[:, None]

        def predict(fold: Indices) -> Floats:
            if self._base and len(fold) > self.basis.rank > 0:
                return self._retrain(fold, penalties, targets)
            U, labels = self.basis.rows(fold), targets[fold]
            residuals = _fitted(U, gains, along)
            if self._base:
                residuals += labels
            for part in row_blocks(len(penalties), max(U.size, len(U) ** 2), least=1):
                scaled = U * sqrt_gains[part]
                systems = scaled @ scaled.transpose(0, 2, 1)
                if self._base:
                    np.subtract(np.eye(len(fold)), systems, out=systems)
                solve_or_nan(systems, residuals[part], self._base)
            return labels - residuals

        return map_folds(predict, folds, self.basis.rank)

    def _retrain(self, fold: Indices, penalties: Floats, targets: Floats) -> Floats:
        """Solve the normal equations less the fold's part, in U's coordinates."""
        gram, right = np.eye(self.basis.rank), self.along(targets).copy()
        blocks = np.array_split(fold, len(fold) * self.basis.design.width // _FOLD_VALUES + 1)
        for rows in blocks:
            check_interrupt()
            U = self.basis.rows(rows)
            gram -= U.T @ U
            right -= U.T @ targets[rows]
        solutions = right[None].repeat(len(penalties), axis=0)
        for part in row_blocks(len(penalties), gram.size, least=1):
            ridges = penalties[part, None] / self.eigenvalues
            systems = gram[None].repeat(len(ridges), axis=0)
            systems.reshape(len(ridges), -1)[:, :: len(gram) + 1] += ridges
            solve_or_nan(systems, solutions[part], 1.0)
        if len(blocks) == 1:
            return _stacked_product(U, solutions)
        columns = np.hstack(list(solutions))
        predictions = np.concatenate([self.basis.rows_times(rows, columns) for rows in blocks])
        return predictions.reshape(len(fold), len(penalties), -1).swapaxes(0, 1)

    def hold_out_rotated(self, fold: Indices, penalties: Floats, targets: Floats) -> Floats | float:
        along = self.along(targets)
        self._store_basis()
        basis, values = self.basis, self.eigenvalues
        # Rotating drops a distance from the span that is below the noise, so λ must outweigh that.
        lost = self._base and basis.noise**2 * values.max(initial=0.0, where=values < np.inf)
        is_too_noisy = basis.noise >= LARGEST_NOISE or SMALLEST_PIVOT * penalties.min() < lost
        if basis.transform is not None or is_too_noisy:
            return np.nan
        spectrum = Spectrum(basis.rows(slice(None)), values, basis.noise)
        rotated, labels = SpectralFold(spectrum, fold, can_refit=True), targets[fold]
        parts = row_blocks(len(penalties), len(fold) * len(along), least=1)
        return np.concatenate([rotated.predictions(penalties[p], along, labels) for p in parts])

    def _gains(self, penalties: Floats | float) -> Floats:
        if self._base:
            return -retention(self.eigenvalues, penalties)
        return shrinkage(self.eigenvalues, penalties)

    @remembers_latest
    def _near_span(self, penalty: float) -> _NearSpan:
        self._store_basis()
        basis, gains = self.basis, self._gains(penalty)
        parts = map_in_threads(lambda rows: basis.rows(rows) ** 2 @ gains, basis.design.blocks)
        diagonal = self._base + np.concatenate(parts)
        near = np.flatnonzero(diagonal < self._base * NEAR_SPAN)
        if not len(near):
            return _NearSpan(diagonal, near, np.empty((self._count, 0)))
        require_memory(3.0 * self._count * len(near), "Leaving out pairs", "raise the penalty")
        columns = basis.outside(near)
        columns[near] = symmetric_product(columns.T)
        columns += basis.times((basis.rows(near) * shrinkage(self.eigenvalues, penalty)).T)
        diagonal[near] = columns[near].diagonal()
        return _NearSpan(diagonal, near, columns)

    def _will_serve(self, rows: int) -> None:
        """Compute U's rows as they are needed the first time round, and keep them the second."""
        self._rows_served += rows
        if self._rows_served > self._count:
            self._store_basis()

    def _store_basis(self) -> None:
        basis, size = self.basis, self._count * self.basis.rank
        if basis.transform is None or not (basis.design.is_in_memory and fits_in_memory(4 * size)):
            return
        stored = np.empty((self._count, basis.rank))
        map_in_threads(lambda rows: np.copyto(stored[rows], basis.rows(rows)), basis.design.blocks)
        self.basis = Basis(DesignMatrix(stored), None, basis.noise)


def _fitted(U: Floats, gains: Floats, along: Floats) -> Floats:
    """Return U·diag(g)·along for each row g of `gains`, scaling the smaller factor."""
    if len(U) < along.shape[1]:
        return (U * gains[:, None]) @ along
    return _stacked_product(U, gains[:, :, None] * along)


def _stacked_product(U: Floats, stack: Floats) -> Floats:
    """Return U @ stack, as a single matrix product where the stack holds vectors."""
    return (stack[:, :, 0] @ U.T)[:, :, None] if stack.shape[2] == 1 else U @ stack
