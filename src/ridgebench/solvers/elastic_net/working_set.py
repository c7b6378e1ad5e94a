"""A path on wide data: solve on a few likely columns, then check all the others.

If no column outside the working set has a gradient above l1, the small problem's solution and its
duality gap are those of the whole. The check is the one step that reads all the data, so it is
done for several penalties at once, as a matrix product.
"""

from collections.abc import Callable

import numpy as np

from ridgebench.arrays import EPSILON, Floats
from ridgebench.linalg.design import DesignMatrix
from ridgebench.linalg.thin_products import thin_product
from ridgebench.runtime.memory import require_memory
from ridgebench.runtime.progress import progress
from ridgebench.runtime.threads import with_quiet_blas
from ridgebench.solvers.elastic_net import orthogonal
from ridgebench.solvers.elastic_net.columns import WorkingColumns
from ridgebench.solvers.elastic_net.descent import descend
from ridgebench.solvers.elastic_net.dual_newton import newton_on_dual
from ridgebench.solvers.elastic_net.gram_solver import GramSolver
from ridgebench.solvers.elastic_net.optimality import magnitude
from ridgebench.solvers.elastic_net.routes import ALWAYS_EXACT, LARGEST_GRAM
from ridgebench.solvers.elastic_net.settings import Settings, Solutions

# One pass over X multiplies it by this many residuals in about the time of one.
_PENALTIES_PER_CHECK = 6
# The tolerance of descent while columns are still joining the set.
_ROUGH_TOL = 1e-4


class WorkingSet:
    """One target's columns in play, their coefficients, and the Gram matrix of the first ones."""

    def __init__(
        self,
        design: DesignMatrix,
        y: Floats,
        settings: Settings,
        start: Floats | None,
        precision: float | Floats = EPSILON,
    ) -> None:
        self._X = design.load(keep_float32=True)
        self._precision = np.broadcast_to(precision, design.width)
        self._design, self._y, self._settings = design, y, settings
        self._square = float(y @ y)
        self._columns, self._beta = WorkingColumns(design), np.empty(0)
        if start is not None and start.any():
            self._columns.add(np.flatnonzero(start))
            self._beta = np.where(self._columns.squares > 0, start[self._columns.indices], 0.0)
        self._gram, self._cross = np.empty((0, 0)), np.empty(0)
        self._exact = GramSolver(0)
        self._exact_up_to = ALWAYS_EXACT
        # A larger set is solved exactly too, up to this size with so many non-zero coefficients.
        self._thin = 4 * ALWAYS_EXACT, ALWAYS_EXACT // 2
        self._descent_is_slow = False

    @with_quiet_blas
    def follow(self, l1s: Floats, l2s: Floats) -> Solutions:
        """Solve each penalty from the one before."""
        with progress(len(l1s), "Penalties") as advance:
            return self._follow(l1s, l2s, advance)

    def _follow(self, l1s: Floats, l2s: Floats, advance: Callable[[int], None]) -> Solutions:
        if len(l1s) > 1 and not self._design.is_sparse:
            # Many penalties repay a Gram matrix, until it is larger than the non-zero columns.
            self._exact_up_to = 4 * ALWAYS_EXACT
            self._thin = LARGEST_GRAM, max(len(self._y), ALWAYS_EXACT // 2)
        path = Solutions.empty(self._columns.indices, len(l1s))
        values: list[Floats] = []
        magnitudes = self._magnitudes(self._beta[None])[0]
        reached, failed, is_rough = max(magnitudes.max(), l1s[0]), False, True
        while (done := len(values)) < len(l1s):
            batch = slice(done, done + (_PENALTIES_PER_CHECK if self._is_exact() else 1))
            if not failed:
                # Gradients mostly shrink in step with l1; those that do not are caught below.
                self._grow(magnitudes, max(2 * l1s[batch][-1] - reached, 0.8 * l1s[done]))
            part, is_final = self._solve(l1s[batch], l2s[batch], is_rough)
            solved = slice(done, done + len(part.values))
            path.gaps[solved] = part.gaps
            path.rounds[solved] += part.rounds
            excess = self._magnitudes(part.values) - l1s[solved, None]
            is_wrong = (excess > 0).any(axis=1)
            reached, failed = l1s[solved][-1], bool(is_wrong.any())
            magnitudes = excess[-1] + reached
            if is_final:
                values.extend(part.values[: is_wrong.argmax() if failed else None])
            advance(len(values) - done)
            if failed:
                self._grow(excess.max(axis=0), -0.05 * reached)
            else:
                is_rough = False
        stacked = np.zeros((len(l1s), len(self._columns)))
        for row, beta in zip(stacked, values, strict=True):
            row[: len(beta)] = beta
        used = stacked.any(axis=0)
        return path._replace(columns=self._columns.indices[used], values=stacked[:, used])

    def _is_exact(self) -> bool:
        size = len(self._columns)
        is_thin = size <= self._thin[0] and np.count_nonzero(self._beta) <= self._thin[1]
        return bool(size <= self._exact_up_to or is_thin)

    def _magnitudes(self, coefficients: Floats) -> Floats:
        """Return the gradient's size for the columns outside the set, with −∞ for those inside."""
        # The residuals are centred, so the columns' offsets add nothing.
        residuals = self._y - self._columns.combine(coefficients)
        neg_gradient = thin_product(residuals * self._design.constant, self._X)
        magnitudes = magnitude(neg_gradient, self._settings.positive)
        magnitudes[:, self._columns.indices] = -np.inf
        return magnitudes

    def _grow(self, priorities: Floats, threshold: float) -> None:
        """Add the columns above the threshold, but at most about double the non-zero ones."""
        new = np.flatnonzero(priorities > threshold)
        least = min(max(self._design.width // 40, 32), 256)  # the dearer a check, the fewer
        room = max(np.count_nonzero(self._beta), len(self._columns) // 4, least)
        if len(new) > room:
            new = np.sort(new[np.argpartition(priorities[new], -room)[-room:]])
        if len(new):
            self._columns.add(new)
            self._beta = np.concatenate([self._beta, np.zeros(len(new))])

    def _solve(self, l1s: Floats, l2s: Floats, is_rough: bool) -> tuple[Solutions, bool]:
        """Solve on the set: all the penalties if exactly, else only the first.

        While the set is still being found descent stops early, and the answer is not final.
        """
        if self._is_exact():
            return self._solve_exactly(l1s, l2s), True
        tol = max(self._settings.tol, _ROUGH_TOL if is_rough else 0.0)
        gap, rounds = self._iterate(l1s[0], l2s[0], tol)
        if gap > tol * self._square and len(self._columns) <= LARGEST_GRAM:
            self._exact_up_to = LARGEST_GRAM
            return self._solve_exactly(l1s, l2s), True
        results = self._beta[None].copy(), np.array([gap]), np.array([rounds])
        is_final = gap <= self._settings.tol * self._square or not is_rough
        return Solutions(self._columns.indices, *results), is_final

    def _iterate(self, l1: float, l2: float, tol: float) -> tuple[float, int]:
        """Descend for about as long as the next best method would take, then give way to it."""
        size, rows, most = len(self._columns), len(self._y), self._settings.max_iter

        def run(method: Callable[..., tuple[float, int]], limit: int) -> tuple[float, int]:
            settings = Settings(self._settings.positive, tol, min(limit, most))
            return method(self._columns, self._y, l1, l2, settings, self._beta)

        if l2 > 0 and (size > LARGEST_GRAM or size > 2 * rows):
            if not self._descent_is_slow:
                gap, rounds = run(descend, 20 + min(rows, 1000) // 5)
                self._descent_is_slow = gap > tol * self._square
            if self._descent_is_slow:
                gap, rounds = run(newton_on_dual, most)
                self._descent_is_slow = gap <= tol * self._square
            if gap <= tol * self._square or size <= LARGEST_GRAM:
                return gap, rounds
        if size > LARGEST_GRAM:
            return run(descend, most)
        return run(descend, 20 + size // 16 + size**3 // (10 * (self._columns.stored.size + size)))

    def _solve_exactly(self, l1s: Floats, l2s: Floats) -> Solutions:
        size, settings = len(self._columns), self._settings
        part = Solutions.empty(self._columns.indices, len(l1s))
        self._extend_gram()
        if not np.array_equal(self._exact.beta[:size], self._beta):
            self._exact.restart(self._beta)
        self._exact.follow(self._gram, self._cross, self._square, l1s, l2s, settings, part)
        if size:
            self._repair(part, l1s, l2s)
        self._beta = part.values[-1].copy()
        return part

    def _repair(self, part: Solutions, l1s: Floats, l2s: Floats) -> None:
        """Solve by QR what the Gram matrix cannot."""
        design, columns, settings = self._design, self._columns, self._settings
        sizes = columns.squares + design.total_weight * columns.means**2
        errors = self._precision[columns.indices] * np.sqrt(sizes)
        data = self._square, columns.squares, errors
        if which := orthogonal.beyond_gram(part, *data, l1s, l2s, settings):
            require_memory(3 * len(self._y) * len(columns), "This elastic net", "raise alpha")
            R = orthogonal.triangle_of(np.column_stack([columns.dense(), self._y]))
            orthogonal.solve_again(R[:, :-1], R[:, -1], errors, l1s, l2s, settings, part, which)

    def _extend_gram(self) -> None:
        known, size = len(self._cross), len(self._columns)
        if size > len(self._gram):
            capacity = min(2 * size + 64, LARGEST_GRAM, self._design.width)
            gram, self._gram = self._gram, np.empty((capacity, capacity))
            self._gram[:known, :known] = gram[:known, :known]
            self._exact = GramSolver(capacity)
        if size > known:
            self._columns.gram_rows(known, self._gram[known:size, :size])
            self._gram[:known, known:size] = self._gram[known:size, :known].T
            self._cross = np.concatenate([self._cross, self._columns.stored[known:] @ self._y])
