"""Linear models by conjugate gradients. Each step costs two products with X."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from ridgebench.solvers.iterative.krylov import Observer, Operator, conjugate_gradients
from ridgebench.support.arrays import Floats, Indices, Matrix
from ridgebench.support.matrices import centred, take_rows
from ridgebench.support.memory import require_memory
from ridgebench.support.threads import map_in_threads

# A factorisation does about this many multiplications in the time that iterating spends on a
# stored value, and this many more in the time that its loop spends on nothing.
_DIRECT_A_VALUE = 2000
_DIRECT_FREE = 2e7
# An outlying column has this many times the squares of the 32nd largest.
_OUTLIER = 100
_VALUES_A_PART = 2**18


def is_quicker_to_factor(X: Matrix) -> bool:
    """Tell whether an exact factorisation is quicker than iterating to convergence."""
    return min(X.shape) ** 2 * max(X.shape) <= _DIRECT_A_VALUE * X.size + _DIRECT_FREE


class IterativeRidge:
    """Solves (XᵀLX + λI)·w = Xᵀb, for a loss matrix L that ignores constants and 1ᵀb = 0.

    L is given as a function, with `strength` the typical size of its diagonal. Since it ignores
    constants, full columns are shifted to their mean, and an offset costs no digits. Unused columns
    are dropped, and X stays sparse.

    On tall data, columns are scaled to a unit diagonal. On wide data that would lead the iterates
    out of the row space, so only columns that outweigh a row are. Under early stopping it would
    change the regularisation, so only outliers are.
    """

    def __init__(self, X: Matrix, loss: Operator, penalty: float, strength: float = 1.0) -> None:
        self._loss, self._penalty, self._width = loss, penalty, X.shape[1]
        require_memory(
            6 * self._width, f"A model of {self._width:,} features", "check the feature indices"
        )
        self._X, self._used, self._means, squares = _shifted(X)
        self._squares = strength * squares
        # The parts follow from the data alone, so sums do not depend on the thread count.
        room = X.size // max(_VALUES_A_PART, 4 * len(squares)) if sparse.issparse(X) else 1
        parts = max(count for count in (1, 2, 4, 8) if count <= max(room, 1))
        cuts = np.linspace(0, X.shape[0], parts + 1).astype(int).tolist()
        self._rows = list(map(slice, cuts, cuts[1:]))
        self._parts = [take_rows(self._X, rows) for rows in self._rows]
        self._transposes = [part.T for part in self._parts]

    def solve(
        self, b: Floats, observe: Observer | None = None, anchor: tuple[float, Floats] | None = None
    ) -> Floats:
        """Return w, features × outputs. An `anchor` (κ, ȳ) adds κ·(ȳ − μᵀw)², μ the column means.

        That term can dwarf the others, so the unknowns are contracted along μ until it does not.
        """
        scales = self._scales(is_early_stopping=observe is not None)[:, None]
        ridge = self._penalty * scales**2

        def scaled_system(z: Floats) -> Floats:
            return scales * self._transposed(self._loss(self._product(scales * z))) + ridge * z

        system: Operator = scaled_system
        right = scales * self._transposed(b)
        contract: Operator = lambda z: z  # noqa: E731
        means = scales * self._means[:, None]
        if anchor is not None and means.any():
            system, right, contract = _anchored(system, right, means, *anchor)
        # Outputs are solved together, each to its own relative accuracy.
        lengths = np.linalg.norm(right, axis=0)
        lengths[lengths == 0] = 1.0

        def weights(flat: Floats) -> Floats:
            result = np.zeros((self._width, len(lengths)))
            result[self._used] = scales * contract(flat.reshape(right.shape)) * lengths
            return result

        solution = conjugate_gradients(
            lambda flat: system(flat.reshape(right.shape)).ravel(),
            (right / lengths).ravel(),
            None if observe is None else lambda flat: observe(weights(flat)),
        )
        return weights(solution)

    def at_mean(self, weights: Floats) -> Floats:
        """Return μᵀw."""
        return self._means @ weights[self._used]

    def _scales(self, is_early_stopping: bool) -> Floats:
        squares, (rows, width) = self._squares, self._X.shape
        floor = 0.0
        if is_early_stopping and width:
            floor = _OUTLIER * np.partition(squares, max(width - 32, 0))[max(width - 32, 0)]
        elif width > rows:
            floor = np.inf
            for _ in range(4):  # twice the mean squared row, once the large columns are scaled
                floor = 2 * np.minimum(squares, floor).sum() / rows
        return 1 / np.sqrt(np.maximum(squares, floor) + self._penalty)

    def _product(self, weights: Floats) -> Floats:
        parts = map_in_threads(lambda part: part @ weights, self._parts)
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def _transposed(self, values: Floats) -> Floats:
        parts = map_in_threads(
            lambda k: self._transposes[k] @ values[self._rows[k]], range(len(self._rows))
        )
        return sum(parts[1:], parts[0])


def fit_with_bias(
    X: Matrix,
    Y: Floats,
    penalty: float,
    bias: float,
    observe: Callable[[tuple[Floats, Floats]], None] | None = None,
) -> tuple[Floats, Floats]:
    """Return the w and b that minimise ‖Y − Xw − b‖² + λ(‖w‖² + b²/bias).

    The best b for a given w is s·(ȳ − μᵀw), with s = n·bias/(n·bias + λ). What remains is the loss
    on centred data plus κ·(ȳ − μᵀw)², with κ = n(1 − s).
    """
    rows, level = len(Y), Y.mean(axis=0)
    total = rows * bias + penalty
    problem = IterativeRidge(X, centred, penalty)

    def with_offset(weights: Floats) -> tuple[Floats, Floats]:
        return weights, rows * bias / total * (level - problem.at_mean(weights))

    weights = problem.solve(
        centred(Y),
        None if observe is None else lambda weights: observe(with_offset(weights)),
        anchor=(rows * penalty / total, level),
    )
    return with_offset(weights)


def _anchored(
    system: Operator, right: Floats, means: Floats, weight: float, level: Floats
) -> tuple[Operator, Floats, Operator]:
    """Add weight·(level − meansᵀz)² and substitute z = Tu, where T shrinks only along `means`."""
    length = np.linalg.norm(means)
    direction = means / length
    curvature = np.vdot(direction, system(direction))
    factor = np.sqrt(curvature / (curvature + weight * length**2))
    factor = 1.0 if factor > 0.1 else factor  # a mild term is not worth the substitution
    removed, added = (1 - factor) * direction, weight * (factor * length) ** 2 * direction

    def contract(u: Floats) -> Floats:
        return u if factor == 1 else u - removed * (direction.T @ u)

    def whole(u: Floats) -> Floats:
        return contract(system(contract(u))) + added * (direction.T @ u)

    return whole, contract(right) + weight * factor * means * level, contract


def _shifted(X: Matrix) -> tuple[Matrix, Indices | slice, Floats, Floats]:
    """Return X with its full columns centred, the columns kept, their means and their spreads."""
    rows, width = X.shape
    if isinstance(X, np.ndarray):
        shifted = centred(X)
        return shifted, slice(None), X.mean(axis=0), np.einsum("ij,ij->j", shifted, shifted)
    columns, values = X.indices, X.data
    used: Indices | slice = slice(None)
    counts = np.bincount(columns, minlength=width)
    if 0 < np.count_nonzero(counts) < 0.8 * width:
        used = counts.nonzero()[0]
        columns = (np.cumsum(counts > 0, dtype=columns.dtype) - 1)[columns]
        counts, width = counts[used], np.count_nonzero(counts)

    def matrix(entries: Floats) -> Matrix:
        return sparse.csr_array((entries, columns, X.indptr), shape=(rows, width))

    ones = np.ones(rows)
    means = ones @ matrix(values) / rows
    shifts = np.where(counts == rows, means, 0.0)
    if shifts.any():
        values = values - shifts[columns]
    squares = ones @ matrix(values**2) - rows * (means - shifts) ** 2
    return matrix(values), used, means, squares.clip(min=0)
