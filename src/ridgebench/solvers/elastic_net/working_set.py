"""A path on wide data: solve on a few likely columns, then check all the others.

If no column outside the working set has a pull above l1, the small problem's solution and its
duality gap are those of the whole. The check is the one step that reads all the data, so it is
done for several penalties at once, as a matrix product.
"""

import numpy as np

from ridgebench.solvers.elastic_net import orthogonal
from ridgebench.solvers.elastic_net.active_set import ActiveSet
from ridgebench.solvers.elastic_net.descent import descend
from ridgebench.solvers.elastic_net.designs import Design
from ridgebench.solvers.elastic_net.optimality import strength
from ridgebench.solvers.elastic_net.settings import Settings, Solutions
from ridgebench.support.arrays import Floats, Indices
from ridgebench.support.memory import require_memory

# The most columns whose Gram matrix is formed and factorised.
LARGEST_GRAM = 4096
_PENALTIES_PER_CHECK = 6
_LEAST_GROWTH = 32


class WorkingSet:
    """One target's columns in play, their coefficients, and the Gram matrix of the first ones."""

    def __init__(self, design: Design, y: Floats, settings: Settings, start: Floats | None) -> None:
        self._design, self._y, self._settings = design, y, settings
        self._square = float(y @ y)
        self._columns = np.empty(0, np.intp) if start is None else np.flatnonzero(start)
        self._beta = np.empty(0) if start is None else start[self._columns]
        self._gram, self._cross = np.empty((0, 0)), np.empty(0)
        self._exact = ActiveSet(0)
        # Up to this many columns the exact solver is the cheaper one.
        self._exact_up_to = 256 if design.is_sparse else min(max(4 * len(y), 1024), LARGEST_GRAM)

    def follow(self, l1s: Floats, l2s: Floats) -> Solutions:
        """Solve each penalty from the one before."""
        strengths = self._strengths(self._beta[None])
        path = Solutions.empty(self._columns, len(l1s))
        values: list[Floats] = []
        reached = max(strengths.max(), l1s[0])
        forecast = strengths[0] / reached if reached else strengths[0]
        failed = False
        while (done := len(values)) < len(l1s):
            is_exact = len(self._columns) <= self._exact_up_to
            batch = slice(done, done + (_PENALTIES_PER_CHECK if is_exact else 1))
            if not failed:
                # Pulls mostly shrink in step with l1; those that do not are caught below.
                self._grow(forecast, max(2 * l1s[batch][-1] / (reached or 1.0) - 1, 0.8))
            part = self._solve(l1s[batch], l2s[batch])
            strengths = self._strengths(part.values)
            limits = l1s[done : done + len(strengths), None]
            is_wrong = (strengths > limits).any(axis=1)
            path.rounds[done : done + len(strengths)] += part.rounds
            failed = bool(is_wrong.any())
            accepted = int(is_wrong.argmax()) if failed else len(strengths)
            values.extend(part.values[:accepted])
            path.gaps[done : done + accepted] = part.gaps[:accepted]
            reached = limits[-1, 0]
            forecast = strengths[-1] / reached if reached else strengths[-1]
            if failed:
                self._grow((strengths - 0.95 * limits).max(axis=0), 0.0)
        stacked = np.zeros((len(l1s), len(self._columns)))
        for row, beta in zip(stacked, values, strict=True):
            row[: len(beta)] = beta
        used = stacked.any(axis=0)
        return path._replace(columns=self._columns[used], values=stacked[:, used])

    def _strengths(self, coefficients: Floats) -> Floats:
        """Return the pulls on the columns outside the set, with zeros for those inside."""
        residuals = self._y - self._design.combine(self._columns, coefficients)
        pulls = self._design.correlate(residuals)
        pulls[:, self._columns] = 0.0
        return strength(pulls, self._settings.positive)

    def _grow(self, priorities: Floats, threshold: float) -> None:
        """Add the columns above the threshold, but at most about double the non-zero ones."""
        new = np.flatnonzero(priorities > threshold)
        room = max(np.count_nonzero(self._beta), len(self._columns) // 4, _LEAST_GROWTH)
        if len(new) > room:
            new = np.sort(new[np.argpartition(priorities[new], -room)[-room:]])
        self._columns = np.concatenate([self._columns, new])
        self._beta = np.concatenate([self._beta, np.zeros(len(new))])

    def _solve(self, l1s: Floats, l2s: Floats) -> Solutions:
        """Solve on the set: all the penalties if exactly, the first alone if by descent."""
        size = len(self._columns)
        if size <= self._exact_up_to:
            return self._solve_exactly(l1s, l2s)
        settings = self._settings
        if size <= LARGEST_GRAM:
            # Descend for as long as an exact solve would take, then give way to it.
            entries = size * self._design.stored.size / len(self._design.means)
            patience = 50 + int(size**3 / 10 / max(entries, size))
            settings = settings._replace(max_iter=min(settings.max_iter, patience))
        gap, sweeps = descend(
            self._design, self._columns, self._y, l1s[0], l2s[0], settings, self._beta
        )
        if gap > settings.tol * self._square and sweeps < self._settings.max_iter:
            self._exact_up_to = LARGEST_GRAM
            return self._solve_exactly(l1s, l2s)
        return Solutions(
            self._columns, self._beta[None].copy(), np.array([gap]), np.array([sweeps])
        )

    def _solve_exactly(self, l1s: Floats, l2s: Floats) -> Solutions:
        columns, settings = self._columns, self._settings
        self._extend_gram(columns)
        part = Solutions.empty(columns, len(l1s))
        if not np.array_equal(self._exact.beta[: len(columns)], self._beta):
            self._exact.restart(self._beta)
        self._exact.follow(self._gram, self._cross, self._square, l1s, l2s, settings, part)
        if which := orthogonal.doubtful(part, self._square, settings):
            require_memory(3 * len(self._y) * len(columns), "This elastic net", "raise alpha")
            rows = np.column_stack([self._design.dense_columns(columns), self._y])
            root = np.linalg.qr(rows, mode="r")
            orthogonal.solve_again(root[:, :-1], root[:, -1], l1s, l2s, settings, part, which)
        self._beta = part.values[-1].copy()
        return part

    def _extend_gram(self, columns: Indices) -> None:
        known, size = len(self._cross), len(columns)
        if size > len(self._gram):
            capacity = min(2 * size + 64, LARGEST_GRAM, len(self._design.means))
            gram, self._gram = self._gram, np.empty((capacity, capacity))
            self._gram[:known, :known] = gram[:known, :known]
            self._exact = ActiveSet(capacity)
        if size > known:
            block = self._design.gram(columns[known:], columns)
            self._gram[known:size, :size] = block
            self._gram[:known, known:size] = block[:, :known].T
            new_cross = self._design.stored[columns[known:]] @ self._y
            self._cross = np.concatenate([self._cross, new_cross])
