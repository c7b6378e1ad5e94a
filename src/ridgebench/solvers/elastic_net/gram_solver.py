"""A path on a Gram matrix, by the active-set method and, where that is dearer, by descent.

Along an elastic net path l2 changes at every step, which costs the exact solver O(k³). On large,
well-conditioned problems a few sweeps from the last solution are cheaper.
"""

import math

import numpy as np

from ridgebench.arrays import EPSILON, Floats
from ridgebench.linalg.symmetric import cholesky
from ridgebench.runtime.progress import tracked
from ridgebench.solvers.elastic_net.active_set import follow_exactly
from ridgebench.solvers.elastic_net.optimality import duality_gap
from ridgebench.solvers.elastic_net.routes import CHEAP_FACTOR
from ridgebench.solvers.elastic_net.settings import Settings, Solutions
from ridgebench.solvers.penalty import Penalty
from ridgebench.solvers.sweeps import sweep_hessian

# Penalties for which descent is not tried again once it has been too slow.
_PAUSE = 10
# The active set builds the factor of this many columns as quickly as LAPACK.
_FEW_ACTIVE = 64


class GramSolver:
    """The state between penalties: coefficients, and the Cholesky factor of their columns."""

    def __init__(self, capacity: int) -> None:
        self.beta = np.zeros(capacity)
        self._factor = np.empty((capacity, capacity))
        self._members = np.empty(capacity, np.intp)
        self._size = self._pause = 0
        self._slopes: Floats | None = None  # Zᵀ(Zβ − y), while descent keeps it
        self._factored_l2 = math.nan

    def restart(self, beta: Floats) -> None:
        self.beta[: len(beta)] = beta
        self._factored_l2 = math.nan

    def follow(
        self,
        gram: Floats,
        cross: Floats,
        square: float,
        l1s: Floats,
        l2s: Floats,
        settings: Settings,
        out: Solutions,
    ) -> None:
        """Solve each penalty from the one before, given ZᵀZ, Zᵀy and ‖y‖².

        Only the first len(cross) columns take part, so more can join between calls.
        """
        width = len(cross)
        beta = self.beta[:width]
        is_one_run = width <= CHEAP_FACTOR or (l2s == l2s[0]).all()
        runs = [slice(0, None)] if is_one_run else [slice(k, k + 1) for k in range(len(l1s))]
        self._slopes = None
        for run in tracked(runs, "Penalties"):
            k, is_new_l2 = run.start, l2s[run.start] != self._factored_l2
            if width > CHEAP_FACTOR and is_new_l2 and np.count_nonzero(beta) > _FEW_ACTIVE:
                self._pause -= 1
                if not is_one_run and self._pause < 0:
                    gap, sweeps = self._descend(gram, cross, square, l1s[k], l2s[k], settings)
                    if gap <= settings.tol * square:
                        out.values[k], out.gaps[k], out.rounds[k] = beta, gap, sweeps
                        continue
                    self._pause = _PAUSE
                self._factorise(gram, beta, l2s[k])
            state = beta, self._factor, self._members, self._size, self._factored_l2
            results = out.values[run], out.gaps[run], out.rounds[run]
            self._size = follow_exactly(
                gram, cross, square, l1s[run], l2s[run], *settings, *state, *results
            )
            self._factored_l2, self._slopes = l2s[run][-1], None

    def _descend(
        self, gram: Floats, cross: Floats, square: float, l1: float, l2: float, settings: Settings
    ) -> tuple[float, int]:
        """Sweep for about as long as a factorisation would take; return the gap and the sweeps."""
        width = len(cross)
        beta, self._factored_l2 = self.beta[:width], math.nan
        if self._slopes is None:
            self._slopes = beta @ gram[:width, :width] - cross
        most = min(8 + int(np.count_nonzero(beta)) ** 2 // (8 * width), settings.max_iter)
        extent = math.sqrt(square) + np.abs(beta) @ np.sqrt(gram.diagonal()[:width])
        rounding = 16 * EPSILON * extent**2
        ones, lowest = np.ones(width), 0.0 if settings.positive else -np.inf
        penalty = Penalty(np.arange(width), ones, ones, lowest * ones, np.inf * ones)
        slopes, gap, sweeps = self._slopes, np.inf, 0
        while gap > settings.tol * square and sweeps < most:
            sweeps += sweep_hessian(gram, penalty, l1, l2, slopes, beta, most - sweeps, 0.0)[0]
            state = beta, -slopes - l2 * beta, square - beta @ (cross - slopes)
            gap = duality_gap(*state, l1, l2, settings.positive) + rounding
        return gap, sweeps

    def _factorise(self, gram: Floats, beta: Floats, l2: float) -> None:
        """Factor the active columns at once; if they are dependent, leave it to the active set."""
        members = np.flatnonzero(beta)
        size = len(members)
        block = gram.ravel().take(members[:, None] * len(gram) + members)
        block.ravel()[:: size + 1] += l2
        if (lower := cholesky(block, overwrite=True)) is not None:
            self._factor[:size, :size], self._members[:size] = lower.T, members
            self._size, self._factored_l2 = size, l2
