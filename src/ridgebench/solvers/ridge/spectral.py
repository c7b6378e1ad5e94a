"""The residual operator from an eigendecomposition, which serves every penalty."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ridgebench.solvers.ridge.basis import Basis
from ridgebench.solvers.ridge.features import Features
from ridgebench.solvers.ridge.residuals import Residuals, solve_unless_fragile
from ridgebench.support.arrays import Floats, Indices
from ridgebench.support.memory import available_bytes, require_memory
from ridgebench.support.threads import BLOCK_VALUES, map_in_threads, row_blocks

# Below this, one minus a row's leverage has lost too many digits to the subtraction.
_DELICATE = 1e-5
_LARGEST_SNAP = 1e-7


class _Refined(NamedTuple):
    """M's diagonal at one penalty, the rows where it is delicate, and M's columns there."""

    penalty: float
    diagonal: Floats
    delicate: Indices
    columns: Floats


class Spectral(Residuals):
    """M = (I − UUᵀ) + U·diag(λ / (s + λ))·Uᵀ, where U is n × k and orthonormal.

    An unpenalised direction has s = ∞. For g penalties and t outputs, leave-one-out costs
    O(n·k·g·t) beyond U, and a fold of m rows O(g·k·min(m, k)²).
    """

    def __init__(self, basis: Basis, eigenvalues: Floats, targets: Floats, along: Floats) -> None:
        """`along` is Uᵀ·targets."""
        self.basis, self.eigenvalues, self.targets, self.along = basis, eigenvalues, targets, along
        # M = base·I + U·diag(gains)·Uᵀ. Where U is square, nothing needs to be subtracted.
        self.is_square = basis.rank == len(targets)
        self._base = float(not self.is_square)
        self._rows_served = 0
        self._refined: _Refined | None = None

    def apply(self, penalty: float, values: Floats) -> Floats:
        along = self.basis.transposed_times(values)
        result = self._base * values + self.basis.times((self._gains(penalty) * along.T).T)
        refined = self._refine(penalty)
        result[refined.delicate] = refined.columns.T @ values
        return result

    def diagonal(self, penalty: float) -> Floats:
        return self._refine(penalty).diagonal

    def block(self, penalty: float, rows: Indices, columns: Indices) -> Floats:
        refined = self._refine(penalty)
        result = (self.basis.rows(rows) * self._gains(penalty)) @ self.basis.rows(columns).T
        if self._base:
            result[rows[:, None] == columns] += 1.0
        if len(refined.delicate):
            for view, own, other in ((result, rows, columns), (result.T, columns, rows)):
                places, which = np.nonzero(own[:, None] == refined.delicate)
                view[places] = refined.columns[np.ix_(other, which)].T
        return result

    def leave_one_out(self, penalties: Floats) -> Floats:
        count, outputs = self.targets.shape
        self._will_serve(count)
        gains = self._gains(penalties[:, None])
        weighted = gains[:, :, None] * self.along
        result = np.empty((len(penalties), count, outputs))

        def fill(rows: slice) -> Indices:
            U, labels = self.basis.rows(rows), self.targets[rows]
            residuals, diagonal = _stacked_product(U, weighted), gains @ np.square(U).T
            delicate = np.empty(0, np.intp)
            if self._base:
                residuals += labels
                diagonal += 1.0
                delicate = (diagonal[penalties.argmin()] < _DELICATE).nonzero()[0]
                diagonal[:, delicate] = 1.0
            residuals /= diagonal[:, :, None]
            np.subtract(labels, residuals, out=result[:, rows])
            return delicate + rows.start

        width = max(self.basis.features.width, len(penalties) * outputs // 2)
        delicate = np.concatenate(map_in_threads(fill, row_blocks(count, width, least=128)))
        shrunk = self._shrinkage(penalties[:, None])
        for chunk in row_blocks(len(delicate), count, least=16):
            rows = delicate[chunk]
            U, outside = self.basis.rows(rows), self._outside(rows)
            residuals = outside.T @ self.targets + U @ (shrunk[:, :, None] * self.along)
            diagonal = np.square(outside).sum(axis=0) + shrunk @ np.square(U).T
            result[:, rows] = self.targets[rows] - residuals / diagonal[:, :, None]
        return result

    def _hold_out_each(self, folds: Sequence[Indices], penalties: Floats) -> list[Floats]:
        self._will_serve(sum(map(len, folds)))
        gains = self._gains(penalties[:, None])
        weighted = gains[:, :, None] * self.along

        def predict(fold: Indices) -> Floats:
            if self._base and len(fold) > self.basis.rank > 0:
                return self._retrain(fold, penalties)
            U, labels = self.basis.rows(fold), self.targets[fold]
            residuals = _stacked_product(U, weighted) + self._base * labels
            identity = np.eye(len(fold))
            for residual, roots in zip(residuals, np.sqrt(np.abs(gains)), strict=True):
                scaled = U * roots
                system = scaled @ scaled.T
                if self._base:
                    system = np.subtract(identity, system, out=system)
                residual[:] = solve_unless_fragile(system, residual, self._base or None)
            return labels - residuals

        if len(folds[0]) * self.basis.rank < BLOCK_VALUES // 4:  # too little work outside Python
            return list(map(predict, folds))
        return map_in_threads(predict, folds)

    def _retrain(self, fold: Indices, penalties: Floats) -> Floats:
        """Solve the normal equations less the fold's part, in U's coordinates."""
        U = self.basis.rows(fold)
        gram, right = np.eye(self.basis.rank) - U.T @ U, self.along - U.T @ self.targets[fold]
        solutions = [
            solve_unless_fragile(gram + np.diag(penalty / self.eigenvalues), right, 1.0)
            for penalty in penalties
        ]
        return _stacked_product(U, np.array(solutions))

    def _shrinkage(self, penalties: Floats | float) -> Floats:
        return penalties / (self.eigenvalues + penalties)

    def _gains(self, penalties: Floats | float) -> Floats:
        return -1 / (1 + penalties / self.eigenvalues) if self._base else self._shrinkage(penalties)

    def _outside(self, rows: Indices) -> Floats:
        """Return these columns of I − UUᵀ. Their squared norms are exact where 1 − ‖Uᵢ‖² is not."""
        columns = -self.basis.times(self.basis.rows(rows).T)
        columns[rows, np.arange(len(rows))] += 1.0
        columns -= self.basis.times(self.basis.transposed_times(columns))
        # What is left of a row that the features fit exactly is rounding error.
        columns[:, np.linalg.norm(columns, axis=0) < min(self.basis.noise, _LARGEST_SNAP)] = 0.0
        return columns

    def _refine(self, penalty: float) -> _Refined:
        if self._refined is None or self._refined.penalty != penalty:
            count, gains = len(self.targets), self._gains(penalty)
            self._store_basis()
            blocks = self.basis.features.blocks
            parts = map_in_threads(lambda rows: np.square(self.basis.rows(rows)) @ gains, blocks)
            diagonal = self._base + np.concatenate(parts)
            delicate = (diagonal < self._base * _DELICATE).nonzero()[0]
            columns = np.empty((count, 0))
            if len(delicate):
                require_memory(
                    3.0 * count * len(delicate), "Leaving out pairs", "raise the penalty"
                )
                columns = self._outside(delicate)
                columns[delicate] = columns.T @ columns
                inside = self.basis.rows(delicate) * self._shrinkage(penalty)
                columns += self.basis.times(inside.T)
                diagonal[delicate] = columns[delicate].diagonal()
            self._refined = _Refined(penalty, diagonal, delicate, columns)
        return self._refined

    def _will_serve(self, rows: int) -> None:
        """Compute U's rows as they are needed the first time round, and keep them the second."""
        self._rows_served += rows
        if self._rows_served > len(self.targets):
            self._store_basis()

    def _store_basis(self) -> None:
        basis, size = self.basis, len(self.targets) * self.basis.rank
        if basis.transform is None or (size > 2**24 and 32 * size > available_bytes()):
            return
        stored = np.empty((len(self.targets), basis.rank))
        map_in_threads(
            lambda rows: np.copyto(stored[rows], basis.rows(rows)), basis.features.blocks
        )
        self.basis = Basis(Features(stored), None, basis.noise)


def _stacked_product(U: Floats, stack: Floats) -> Floats:
    """Return U @ stack, as a single matrix product where the stack holds vectors."""
    return (stack[:, :, 0] @ U.T)[:, :, None] if stack.shape[2] == 1 else U @ stack
