"""The residual operator M(λ) = I − H(λ), where H takes labels to fitted values.

Training without the rows F gives the same model as training on all rows with F's labels replaced
by that model's own predictions. So the held-out residuals e solve M[F, F]·e = (M·y)[F].
Rows and labels here are already multiplied by the roots of their weights.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import lapack

from ridgebench.support.arrays import Floats, Indices
from ridgebench.support.threads import single_threaded_blas

# A system whose pivots fall below this share of their scale has lost half its digits.
FRAGILE = 1e-7


class Residuals(ABC):
    """M(λ) for a range of penalties, and the labels `targets`, (rows, outputs)."""

    targets: Floats
    # Whether M comes from an n × n factor, with nothing subtracted from the identity.
    is_square = True

    @abstractmethod
    def apply(self, penalty: float, values: Floats) -> Floats:
        """Return M·values."""

    @abstractmethod
    def diagonal(self, penalty: float) -> Floats: ...

    @abstractmethod
    def block(self, penalty: float, rows: Indices, columns: Indices) -> Floats: ...

    @abstractmethod
    def leave_one_out(self, penalties: Floats) -> Floats:
        """Return the predictions, (penalties, rows, outputs)."""

    def leave_one_out_errors(self, penalties: Floats) -> Floats:
        """Return the sums of squared leave-one-out residuals, (penalties, outputs)."""
        residuals = (self.leave_one_out(penalty[None])[0] - self.targets for penalty in penalties)
        return np.array([np.einsum("io,io->o", values, values) for values in residuals])

    @abstractmethod
    def _hold_out_each(self, folds: Sequence[Indices], penalties: Floats) -> list[Floats]: ...

    def hold_out(self, folds: Sequence[Indices], penalties: Floats) -> list[Floats]:
        """Return each fold's predictions; NaN at a penalty where its system is fragile."""
        everything = np.arange(len(self.targets) * self.is_square)
        if not self.is_square or sum(len(fold) ** 2 for fold in folds) <= len(everything) ** 2:
            return self._hold_out_each(folds, penalties)
        # Repeated splits overlap so much that all of M costs less than their blocks.
        results = [np.empty((len(penalties), len(fold), self.targets.shape[1])) for fold in folds]
        with single_threaded_blas():
            for place, penalty in enumerate(penalties):
                whole = self.block(penalty, everything, everything)
                residuals = self.apply(penalty, self.targets)
                for fold, result in zip(folds, results, strict=True):
                    system = whole.take(fold, axis=0).take(fold, axis=1)
                    result[place] = solve_unless_fragile(system, residuals[fold])
        for fold, result in zip(folds, results, strict=True):
            np.subtract(self.targets[fold], result, out=result)
        return results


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


def solve_unless_fragile(system: Floats, right: Floats, scale: Any = None) -> Floats:
    """Solve a positive definite system, overwriting it, or return NaN if rounding would decide.

    `scale` is the size of the terms that its diagonal was summed from; by default its own.
    """
    floor = FRAGILE * (system.diagonal() if scale is None else scale)
    factor, solution, failed = lapack.dposv(system.T, right, lower=True, overwrite_a=True)
    if failed or (factor.diagonal() ** 2 < floor).any():
        solution.fill(np.nan)
    return solution
