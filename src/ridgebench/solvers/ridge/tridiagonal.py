"""A grid of penalties from K = Q·T·Qᵀ with T tridiagonal, which skips half an eigendecomposition.

With T + λI = L·D·Lᵀ and L bidiagonal, Z = Q·L⁻ᵀ·D^(−½) is a root of (K + λI)⁻¹. Its columns follow
from Q's by a two-term recurrence, so each penalty costs O(n²).
"""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import lapack

from ridgebench.solvers.compiled import compiled
from ridgebench.solvers.ridge.inverses import Inverse
from ridgebench.solvers.ridge.residuals import solve_unless_fragile
from ridgebench.support.arrays import Floats, Indices
from ridgebench.support.threads import blas_threads_for, map_in_threads, row_blocks

_LAPACK_BLOCK = 64
# This many values of the recurrence stay in the fastest cache.
_RUNNING_VALUES = 2048


class TridiagonalInverse(Inverse):
    def __init__(self, K: Floats, targets: Floats, free: Floats | None) -> None:
        super().__init__(targets, free)
        workspace = _LAPACK_BLOCK * len(K)
        with blas_threads_for(len(K)):
            reflectors, self._main, self._off, scalars, _ = lapack.dsytrd(K.T, 1, workspace)
            Q = lapack.dorghr(reflectors, scalars, lwork=workspace, overwrite_a=True)[0]
        self._columns = self._without_free(Q).T  # row j is Q's column j
        self._along = self._columns @ targets

    def is_positive_at(self, penalty: float) -> bool:
        return not lapack.dpttrf(self._main + penalty, self._off)[2]

    def leave_one_out(self, penalties: Floats) -> Floats:
        residuals = self._solve_grid(penalties, self._along)
        residuals /= self._inverse_diagonals(penalties)[:, :, None]
        return np.subtract(self.targets, residuals, out=residuals)

    def diagonal(self, penalty: float) -> Floats:
        return penalty * self._inverse_diagonals(np.array([penalty]))[0]

    def _hold_out_each(self, folds: Sequence[Indices], penalties: Floats) -> list[Floats]:
        if len(penalties) == 1:  # one of many calls, most likely, which then share the root
            return super()._hold_out_each(folds, penalties)
        coefficients, recurrences = self._solve_grid(penalties, self._along), self._steps(penalties)

        def predict(fold: Indices) -> Floats:
            columns, residuals = self._columns.take(fold, axis=1), coefficients[:, fold]
            root = np.empty_like(columns)
            for residual, couplings, scales in zip(residuals, *recurrences, strict=True):
                _fill_root(columns, couplings, scales, root)
                residual[:] = solve_unless_fragile(root.T @ root, residual)
            return self.targets[fold] - residuals

        return map_in_threads(predict, folds)

    def _solve(self, penalty: float, values: Floats) -> Floats:
        return self._solve_grid(np.array([penalty]), self._columns @ values)[0]

    def _solve_grid(self, penalties: Floats, along: Floats) -> Floats:
        """Return Q·(T + λI)⁻¹·along for each penalty, by one product with Q."""
        solved = [lapack.dptsv(self._main + p, self._off, along)[2].T for p in penalties]
        products = np.concatenate(solved) @ self._columns
        return np.ascontiguousarray(products.reshape(len(penalties), -1, len(along)).swapaxes(1, 2))

    def _make_root(self, penalty: float) -> Floats:
        (couplings,), (scales,) = self._steps(np.array([penalty]))
        root = np.empty_like(self._columns)
        _fill_root(self._columns, couplings, scales, root)
        return root.T

    def _steps(self, penalties: Floats) -> tuple[Floats, Floats]:
        """Return c and s, a row a penalty, such that Z[:, j] = s[j]·Q[:, j] − c[j]·Z[:, j − 1]."""
        pivots = np.array([lapack.dpttrf(self._main + p, self._off)[0] for p in penalties])
        scales, couplings = pivots**-0.5, np.zeros_like(pivots)
        couplings[:, 1:] = self._off * scales[:, 1:] * scales[:, :-1]
        return couplings, scales

    def _inverse_diagonals(self, penalties: Floats) -> Floats:
        count, (couplings, scales) = len(self._main), self._steps(penalties)
        step = min(max(_RUNNING_VALUES // len(penalties), 64), (count + 1) // 2)
        parts = map_in_threads(
            lambda rows: _root_norms(self._columns, rows.start, rows.stop, couplings, scales),
            row_blocks(count, count**2, least=step),
        )
        return np.concatenate(parts, axis=1)


@compiled
def _fill_root(columns: Floats, couplings: Floats, scales: Floats, root: Floats) -> None:
    previous = np.zeros(columns.shape[1])
    for j in range(len(columns)):
        column, current, coupling, scale = columns[j], root[j], couplings[j], scales[j]
        for i in range(len(column)):
            previous[i] = current[i] = scale * column[i] - coupling * previous[i]


@compiled
def _root_norms(
    columns: Floats, start: int, stop: int, couplings: Floats, scales: Floats
) -> Floats:
    """Return the squared norms of Z's rows from `start` to `stop`, for each penalty."""
    size = stop - start
    running, norms = np.zeros((len(scales), size)), np.zeros((len(scales), size))
    for j in range(len(columns)):
        column = columns[j, start:stop]
        for k in range(len(scales)):
            coupling, scale = couplings[k, j], scales[k, j]
            for i in range(size):
                value = scale * column[i] - coupling * running[k, i]
                running[k, i] = value
                norms[k, i] += value * value
    return norms
