"""The residual operator M(λ) = I − H(λ), where H takes labels to fitted values.

Training without the rows F gives the same model as training on all rows with F's labels replaced
by that model's own predictions. So the held-out residuals e solve M[F, F]·e = (M·y)[F].
Rows and labels here are already multiplied by the square roots of their weights.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from ridgebench.arrays import Floats, Indices
from ridgebench.runtime.interrupts import check_interrupt
from ridgebench.runtime.progress import tracked
from ridgebench.runtime.threads import BLOCK_VALUES, map_in_threads
from ridgebench.solvers.ridge.thresholds import SMALLEST_PIVOT

_LARGEST = float(np.finfo(float).max) / 2


class Residuals(ABC):
    """M(λ) for a range of penalties. `targets` are (rows, outputs), and must not change."""

    @abstractmethod
    def apply(self, penalty: float, values: Floats) -> Floats:
        """Return M·values."""

    @abstractmethod
    def duals(self, penalty: float, targets: Floats) -> Floats:
        """Return M·targets / λ, also at λ = 0. Only for a square factor."""

    @abstractmethod
    def diagonal(self, penalty: float) -> Floats: ...

    @abstractmethod
    def block(self, penalty: float, rows: Indices, columns: Indices) -> Floats: ...

    @abstractmethod
    def leave_one_out(self, penalties: Floats, targets: Floats) -> Floats:
        """Return the predictions, (penalties, rows, outputs)."""

    @abstractmethod
    def hold_out(
        self, folds: Sequence[Indices], penalties: Floats, targets: Floats
    ) -> list[Floats]:
        """Return each fold's predictions; NaN at a penalty where its system is ill-conditioned."""

    def leave_one_out_errors(self, penalties: Floats, targets: Floats) -> Floats:
        """Return the sums of squared leave-one-out residuals, (penalties, outputs)."""
        grids = tracked(penalties[:, None], "Penalties")
        residuals = (self.leave_one_out(grid, targets)[0] - targets for grid in grids)
        return np.array([np.einsum("io,io->o", values, values) for values in residuals])

    def hold_out_rotated(self, fold: Indices, penalties: Floats, targets: Floats) -> Floats | float:
        """Try an ill-conditioned fold in better coordinates; NaN where there are none."""
        return np.nan


class ResidualOperator(NamedTuple):
    """M at one penalty."""

    family: Residuals
    penalty: float

    def apply(self, values: Floats) -> Floats:
        return self.family.apply(self.penalty, values)

    def diagonal(self) -> Floats:
        return self.family.diagonal(self.penalty)

    def block(self, rows: Indices, columns: Indices) -> Floats:
        return self.family.block(self.penalty, rows, columns)


def shrinkage(eigenvalues: Floats, penalties: Floats | float) -> Floats:
    """Return the eigenvalues of M."""
    return penalties / (eigenvalues + penalties)


def retention(eigenvalues: Floats, penalties: Floats | float) -> Floats:
    """Return the eigenvalues of H, for a kernel's from 0 to ∞."""
    finite = np.minimum(eigenvalues, _LARGEST)
    return finite / (finite + penalties)


def map_folds(
    predict: Callable[[Indices], Floats], folds: Sequence[Indices], width: int
) -> list[Floats]:
    """Predict each fold, on threads if its rows of `width` values are worth it."""
    if len(folds[0]) * width < BLOCK_VALUES // 8:
        return [predict(fold) for fold in tracked(folds, "Folds")]
    return map_in_threads(predict, folds, "Folds")


def solve_each(systems: Floats, rights: Floats) -> list[int]:
    """Overwrite C-ordered `systems` with Cholesky factors and `rights` with the solutions.

    Returns the places of the systems that are not positive definite.
    """
    failures = []
    for place, system in enumerate(systems):
        check_interrupt()
        _, rights[place], failed = lapack.dposv(system.T, rights[place], 1, 1)
        if failed:
            failures.append(place)
    return failures


def solve_or_nan(systems: Floats, rights: Floats, scale: float | None = None) -> Floats:
    """Solve a positive definite system or a stack of them; NaN where rounding would decide.

    `scale` is the size of the terms that a diagonal was summed from; by default its own.
    The systems are overwritten, and so is a stack of right-hand sides.
    """
    if systems.ndim == 2:
        return solve_or_nan(systems[None], rights[None].copy(), scale)[0]
    systems = np.ascontiguousarray(systems)
    diagonals = systems.diagonal(0, 1, 2)
    floors = SMALLEST_PIVOT * (scale or diagonals)
    if failures := solve_each(systems, rights):
        rights[failures] = np.nan
    if np.count_nonzero(is_lost := diagonals * diagonals < floors):
        rights[is_lost.any(axis=1)] = np.nan
    return rights
