"""K-fold errors of many targets, at a cost that does not grow with the number of penalties.

Each fold's training rows are diagonalised: with z = Uᵀy, the held-out predictions are B·(h∘z),
where h = s / (s + λ − λ₀), λ₀ is the least penalty and s holds the eigenvalues plus λ₀. Their
squared norm is Σ Qᵢⱼ·hᵢhⱼ·zᵢzⱼ with Q = BᵀB. In partial fractions hᵢhⱼ = (sⱼhᵢ − sᵢhⱼ) / (sⱼ − sᵢ),
so one product with z serves all penalties. Where sᵢ ≈ sⱼ, hᵢhⱼ is (hᵢ² + hⱼ²) / 2 instead.

The factorisations are in float64. The products with the targets are in the targets' own type.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ridgebench.arrays import Floats, Indices
from ridgebench.linalg.matrices import is_truly_sparse
from ridgebench.runtime.progress import tracked
from ridgebench.runtime.threads import map_in_threads, with_quiet_blas
from ridgebench.solvers.ridge.problem import Diagonalised, RidgeProblem
from ridgebench.solvers.ridge.target_blocks import part_of, target_blocks


class _Fold:
    def __init__(
        self, problem: RidgeProblem, train: Indices, test: Indices, model: Diagonalised
    ) -> None:
        dtype = problem.Y.dtype
        weights = np.ones(len(problem.Y)) if problem.weights is None else problem.weights
        self.train, self.test, self._least = train, test, model.penalty
        shares = weights[train] / weights[train].sum()
        self._mean_shares = (problem.intercept * shares).astype(dtype)
        self._sqrt_weights = np.sqrt(weights[test, None]).astype(dtype)
        self._U = (model.vectors * np.sqrt(weights[train, None])).astype(dtype)
        self._B, self._s = model.predictions.astype(dtype), model.eigenvalues + model.penalty
        # The fractions magnify rounding by 1 / gap, and the mean of the squares errs by gap².
        self._least_gap = float(np.finfo(dtype).eps) ** (1 / 3) / 5
        weighted = model.predictions * self._sqrt_weights
        Q, gaps = weighted.T @ weighted, 1 - self._s[:, None] / self._s
        is_near = abs(gaps) < self._least_gap
        is_near |= is_near.T
        near = sparse.csr_array((Q[is_near].astype(dtype), np.nonzero(is_near)), Q.shape)
        self._near = near if is_truly_sparse(near) else near.toarray()
        gaps[is_near] = np.inf
        self._far = np.divide(Q, gaps, out=Q).astype(dtype)

    def squared_errors(self, Y: Floats, penalties: Floats) -> Floats:
        """Return the weighted sums over the test rows, (penalties, targets)."""
        z, means = self._project(Y)
        labels, h = self._sqrt_weights * (Y[self.test] - means), self._retained(penalties).T
        totals = np.einsum("it,it->t", labels, labels, dtype=float)
        linear = self._far @ z
        linear -= self._B.T @ (self._sqrt_weights * labels)
        errors = totals + 2 * (h @ np.multiply(z, linear, out=linear))
        errors += h**2 @ np.multiply(z, self._near @ z, out=linear)
        # Where the fit is all but exact these terms cancel, so its residuals are formed.
        if len(exact := np.flatnonzero(errors.min(axis=0) < 10 * self._least_gap * totals)):
            z, labels = z[:, exact], labels[:, exact]
            for own_errors, retained in zip(errors, h.astype(z.dtype), strict=True):
                residuals = (self._B * retained * self._sqrt_weights) @ z - labels
                own_errors[exact] = np.einsum("it,it->t", residuals, residuals, dtype=float)
        return errors

    def predict(self, Y: Floats, penalties: Floats) -> Floats:
        """Predict the test rows of each target at its own penalty."""
        z, means = self._project(Y)
        distinct, places = np.unique(penalties, return_inverse=True)
        z *= self._retained(distinct).astype(z.dtype).take(places, axis=1)
        return self._B @ z + means

    def _project(self, Y: Floats) -> tuple[Floats, Floats]:
        """Return z and the training means. One label goes first, so an offset costs no digits."""
        first = Y[self.train[0]] * self._mean_shares.any()
        labels = Y[self.train]
        labels -= first
        return self._U.T @ labels, first + self._mean_shares @ labels

    def _retained(self, penalties: Floats) -> Floats:
        """Return h, a column a penalty."""
        return self._s[:, None] / (self._s[:, None] + (penalties - self._least))


class DiagonalisedFolds:
    """The folds of a problem, for penalties from `least` on.

    `is_complete` is false if the training rows of a fold cannot be diagonalised accurately.
    """

    @with_quiet_blas
    def __init__(
        self, problem: RidgeProblem, splits: Sequence[tuple[Indices, Indices]], least: float
    ) -> None:
        self._Y, self.least = problem.Y, least
        source = part_of(problem, np.arange(1)).for_refitting(least)

        def diagonalise(split: tuple[Indices, Indices]) -> _Fold | None:
            train, test = split
            train = train if problem.weights is None else train[problem.weights[train] > 0]
            model = source.diagonalise(train, test, least)
            return None if model is None else _Fold(problem, train, test, model)

        # One at a time, since each needs several times the memory that it keeps.
        self._folds = list(filter(None, map(diagonalise, tracked(splits, "Folds"))))
        self.is_complete = len(self._folds) == len(splits)
        self.blocks = target_blocks(np.arange(self._Y.shape[1]), 2 * len(self._Y))

    @with_quiet_blas
    def squared_errors(self, penalties: Floats) -> Floats:
        """Return each fold's weighted sums, (penalties, targets, folds)."""

        def of_block(targets: Indices) -> Floats:
            Y = self._Y.take(targets, axis=1)
            # In units that round nothing, squares stay within the range of float32.
            exponents = np.frexp(abs(Y).max(axis=0))[1]
            Y *= np.ldexp(1.0, -exponents)
            errors = np.dstack([fold.squared_errors(Y, penalties) for fold in self._folds])
            return np.ldexp(errors, 2 * exponents[:, None])

        return np.concatenate(map_in_threads(of_block, self.blocks, "Targets"), axis=1)

    def hold_out(self, targets: Indices, penalties: Floats) -> list[Floats]:
        """Return each fold's predictions of these targets, each at its own penalty."""
        Y = self._Y.take(targets, axis=1)
        return [fold.predict(Y, penalties) for fold in self._folds]
