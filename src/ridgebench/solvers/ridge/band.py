"""A grid of penalties from K = Q·B·Qᵀ with B a band matrix, which costs half of eigenvectors.

With B + λI = L·Lᵀ, Z = Q·L⁻ᵀ is a factor of (K + λI)⁻¹. For b sub-diagonals, each of its columns
follows from one of Q's and the b before it, so a penalty costs O(n²·b).
"""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.linalg import lapack

from ridgebench.arrays import Floats, Indices
from ridgebench.linalg.matrices import aligned_zeros
from ridgebench.linalg.panels import reduce_to_band
from ridgebench.linalg.products import matrix_product
from ridgebench.runtime.compiled import compiled, inlined
from ridgebench.runtime.interrupts import check_interrupt
from ridgebench.runtime.threads import map_in_threads
from ridgebench.solvers.ridge.inverses import Inverse, without_direction
from ridgebench.solvers.ridge.latest import remembers_latest
from ridgebench.solvers.ridge.residuals import solve_or_nan
from ridgebench.solvers.ridge.thresholds import FEWEST_FOLD_STEPS, FOLD_TOLERANCE

# The recurrence runs on this many rows of Q at once, whose last columns then stay in cache.
_TILE = 128


class BandInverse(Inverse):
    """`constant` is the unit vector of an intercept, an eigenvector of K that M removes.

    B has `width` sub-diagonals. K is overwritten.
    """

    def __init__(self, K: Floats, constant: Floats | None, width: int) -> None:
        self._band, Q = reduce_to_band(K, width)
        self._columns = without_direction(Q, constant).T  # row j is Q's column j

    def is_positive_at(self, penalty: float) -> bool:
        return not self._cholesky(penalty)[1]

    def leave_one_out(self, penalties: Floats, targets: Floats) -> Floats:
        factors = self._factors(penalties)
        residuals = self._solve_grid(factors, targets)
        residuals /= _factor_norms(self._columns, _steps(factors))[:, :, None]
        return np.subtract(targets, residuals, out=residuals)

    def diagonal(self, penalty: float) -> Floats:
        return penalty * _factor_norms(self._columns, _steps(self._factors([penalty])))[0]

    def hold_out(
        self, folds: Sequence[Indices], penalties: Floats, targets: Floats
    ) -> list[Floats]:
        if len(penalties) == 1:  # one of many calls, most likely, which then share the factor
            return super().hold_out(folds, penalties, targets)
        factors = self._factors(penalties)
        coefficients, steps = self._solve_grid(factors, targets), _steps(factors)

        def predict(fold: Indices) -> Floats:
            columns, residuals = self._columns.take(fold, axis=1), coefficients[:, fold]
            factor, unsolved = np.zeros_like(columns), np.arange(len(penalties))
            if len(fold) >= 5 * FEWEST_FOLD_STEPS * targets.shape[1]:
                unsolved = self._iterate(columns, penalties, steps, residuals, targets)
            for place in unsolved:
                _substitute(steps[place], columns, factor)
                residuals[place] = solve_or_nan(factor.T @ factor, residuals[place])
            return targets[fold] - residuals

        return map_in_threads(predict, folds, "Folds")

    def _iterate(
        self,
        columns: Floats,
        penalties: Floats,
        steps: Floats,
        rights: Floats,
        targets: Floats,
    ) -> Indices:
        """Solve a large fold's systems by conjugate gradients, all penalties in the same products.

        A step costs 4·n·m, where forming a system costs n·m². Overwrites `rights` with each
        solution whose error is bounded below rounding in time, and returns the other places.
        """
        count, size, outputs = rights.shape
        owners, own_targets = np.divmod(np.arange(count * outputs), outputs)
        diagonals = _factor_norms(columns, steps)[owners].T
        # The inverse of a system is no larger than K + λI.
        largest = 2 * np.abs(self._band).sum(axis=0).max() + penalties[owners]
        allowed = FOLD_TOLERANCE * np.linalg.norm(targets, axis=0)[own_targets] / largest
        left_over = rights.transpose(1, 0, 2).reshape(size, -1).copy()
        solutions, directions = np.zeros_like(left_over), np.zeros_like(left_over)
        energies, live = np.ones(len(owners)), np.arange(len(owners))
        for _ in range(size // (5 * outputs)):
            check_interrupt()
            live = live[np.linalg.norm(left_over[:, live], axis=0) > allowed[live]]
            if not len(live):
                break
            scaled = left_over[:, live] / diagonals[:, live]
            energy = np.einsum("ik,ik->k", scaled, left_over[:, live])
            direction = scaled + energy / energies[live] * directions[:, live]
            along = direction.T @ columns.T
            _solve_in_place(steps, owners[live], along)
            image = columns.T @ along.T
            length = energy / np.einsum("ik,ik->k", direction, image)
            solutions[:, live] += length * direction
            left_over[:, live] -= length * image
            directions[:, live], energies[live] = direction, energy
        unsolved = np.unique(owners[live])
        solved = np.setdiff1d(np.arange(count), unsolved)
        rights[solved] = solutions.reshape(size, count, outputs).transpose(1, 0, 2)[solved]
        return unsolved

    @remembers_latest
    def duals(self, penalty: float, targets: Floats) -> Floats:
        return self._solve_grid(self._factors([penalty]), targets)[0]

    @remembers_latest
    def _along(self, targets: Floats) -> Floats:
        return matrix_product(self._columns, targets)

    def _solve_grid(self, factors: list[Floats], targets: Floats) -> Floats:
        """Return (K + λI)⁻¹·targets for each penalty, by one product with Q."""
        along = self._along(targets)
        solved = [lapack.dpbtrs(factor, along, lower=True)[0].T for factor in factors]
        products = matrix_product(np.concatenate(solved), self._columns)
        return np.ascontiguousarray(products.reshape(len(factors), -1, len(along)).swapaxes(1, 2))

    @remembers_latest
    def _inverse_factor(self, penalty: float) -> Floats:
        factor = np.zeros_like(self._columns)
        _substitute(_steps(self._factors([penalty]))[0], self._columns, factor)
        return factor.T

    def _factors(self, penalties: Iterable[float]) -> list[Floats]:
        return [self._cholesky(penalty)[0] for penalty in penalties]

    def _cholesky(self, penalty: float) -> tuple[Floats, int]:
        """Return L by its diagonals, and whether LAPACK failed."""
        band = self._band.copy(order="F")
        band[0] += penalty
        return lapack.dpbtrf(band, lower=True, overwrite_ab=True)


def _steps(factors: list[Floats]) -> Floats:
    """Return row j of each L from the diagonal leftwards, with 1 / L[j, j] first.

    Zeros fill the row to two values and a multiple of eight.
    """
    diagonals, size = factors[0].shape
    steps = np.zeros((len(factors), size, 2 + (diagonals + 5) // 8 * 8))
    for own, factor in zip(steps, factors, strict=True):
        own[:, 0] = 1 / factor[0]
        for k in range(1, min(diagonals, size)):
            own[k:, k] = factor[k, :-k]
    return steps


def _factor_norms(columns: Floats, steps: Floats) -> Floats:
    """Return the squared norms of Z's rows, for each penalty."""

    def of_tile(start: int) -> list[Floats]:
        tile = columns[:, start : start + _TILE].copy()
        latest = aligned_zeros(steps.shape[2], tile.shape[1])
        return [_substitute(own, tile, latest) for own in steps]

    return np.hstack(map_in_threads(of_tile, range(0, columns.shape[1], _TILE)))


@compiled
def _substitute(steps: Floats, columns: Floats, Z: Floats) -> Floats:
    """Write L⁻¹·columns to the finite array Z, and return the squared norms of its columns.

    A shorter Z is filled round and round, and needs a row for each value of a step.
    """
    width, size = steps.shape[1], columns.shape[1]
    norms, rest = np.zeros(size), np.empty(size)
    for j in range(len(columns)):
        place = j % len(Z)
        for i in range(size if width > 2 else 0):
            rest[i] = columns[j, i]
        for k in range(2, min(width, j + 1), 8):
            _subtract_eight(rest, steps, j, k, Z, place - k)
        scale, coupling = steps[j, 0], steps[j, 1]
        for i in range(size):
            value = rest[i] if width > 2 else columns[j, i]
            Z[place, i] = value = scale * (value - coupling * Z[place - 1, i])
            norms[i] += value * value
    return norms


@inlined
def _subtract_eight(rest: Floats, steps: Floats, j: int, k: int, Z: Floats, n: int) -> None:
    """Subtract Z's rows n, n − 1, …, times steps[j, k:]. A negative row counts from the end."""
    a, b, c, d, e, f, g, h = steps[j, k : k + 8]
    for i in range(len(rest)):
        first = a * Z[n, i] + b * Z[n - 1, i] + c * Z[n - 2, i] + d * Z[n - 3, i]
        rest[i] -= first + e * Z[n - 4, i] + f * Z[n - 5, i] + g * Z[n - 6, i] + h * Z[n - 7, i]


@compiled
def _solve_in_place(steps: Floats, owners: Indices, rows: Floats) -> None:
    """Multiply each row by (B + λI)⁻¹, at the penalty that `owners` gives it."""
    _, size, width = steps.shape
    for row in range(len(rows)):
        own, values, last = steps[owners[row]], rows[row], 0.0
        for j in range(size):
            rest = values[j]
            for k in range(np.uint64(2), np.uint64(min(width, j + 1))):
                rest -= own[j, k] * values[np.uint64(j) - k]
            values[j] = last = own[j, 0] * (rest - own[j, 1] * last)
        last = 0.0
        for j in range(size - 1, -1, -1):
            values[j] = value = own[j, 0] * (values[j] - last)
            last = own[j, 1] * value
            for k in range(np.uint64(2), np.uint64(min(width, j + 1))):
                values[np.uint64(j) - k] -= own[j, k] * value
