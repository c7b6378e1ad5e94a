"""Ridge regression with the kernel K₁ ⊗ K₂, where only some pairs have a label."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from ridgebench.arrays import Floats
from ridgebench.linalg.krylov import Iterate, Observer, minimal_residuals, step_limit
from ridgebench.linalg.symmetric import cholesky
from ridgebench.runtime.memory import require_memory
from ridgebench.runtime.threads import with_quiet_blas
from ridgebench.solvers.pairwise.products import PairSample, sandwich, sandwich_at
from ridgebench.solvers.pairwise.spectra import spectra
from ridgebench.solvers.ridge import LinearRidgeProblem
from ridgebench.solvers.ridge.spectrum import Spectrum

# Well-scaled problems take far fewer steps. An observer may be waiting for a later one to stop at.
_FIRST_STEPS, _OBSERVED_STEPS = 1000, 5000
# With this many labels a degree of freedom, the sample's Gram matrix resembles that of all pairs.
_LABELS_A_DEGREE = 2
# Up to this many values (32 MB), writing out the pairs' features is as quick as any route.
_FEW_VALUES = 2**22
# A kernel of up to this many values is factorised, in seconds, before a fit is refused.
_LAST_RESORT_VALUES = 10_000**2
# Beyond this many features a pair, writing them out costs tens of Cholesky factorisations.
_MOST_FEATURES_A_PAIR = 4
# Relative to the labels: what an iteration may leave undone, and what rounding may add to it.
_TOLERANCE, _ROUNDING_EFFECT = 1e-7, 0.05
# Of a system with a diagonal near 1. A smaller pivot leaves under five digits.
_LEAST_PIVOT = 1e-11
_WAY_OUT = "raise regparam, set maxiter, or scale the features"


class SampledRidge:
    """Minimises Σ (yₚ − f(iₚ, jₚ))² + λ‖f‖² over the labelled pairs, where λ may be 0.

    MINRES needs only products with the kernel among those pairs. One costs O(pairs·(n₁ + n₂)) with
    kernels and O(pairs·d₂ + n₁d₁d₂) with features. It can take the large directions of unscaled
    data for the whole problem, so each route checks its result and returns None if that is off.

    The result is W for features. For kernels it is a vector with a coefficient a labelled pair, or
    a matrix with one for every pair.
    """

    def __init__(
        self, sides: tuple[Floats, Floats], is_kernel: bool, pairs: PairSample, y: Floats
    ) -> None:
        self._sides, self._is_kernel, self._pairs, self._y = sides, is_kernel, pairs, y

    @with_quiet_blas
    def solve(
        self, penalty: float, steps: int | None = None, observe: Observer | None = None
    ) -> tuple[Floats, str]:
        """Return the optimum, or MINRES's iterate after `steps` steps, and the route's name."""
        start = None
        if self._is_kernel or steps or observe or not self._is_well_sampled(penalty):
            limit = steps or (_OBSERVED_STEPS if observe else _FIRST_STEPS)
            start, taken = self._minres(penalty, limit, observe)
            if taken == steps or self._is_optimal(start, penalty):
                return start, "minres"
        for name, route in self._routes(penalty, start):
            if (solution := route(penalty)) is not None:
                if observe is not None:
                    observe(solution)
                return solution, name
        raise ValueError(f"Rounding would decide the fit at regparam={penalty:g}; {_WAY_OUT}")

    def _routes(
        self, penalty: float, start: Floats | None
    ) -> Iterator[tuple[str, Callable[[float], Floats | None]]]:
        """Yield the routes that suit a problem which MINRES has not solved, the cheapest first."""
        count, rank = len(self._y), self._eigenvalues.size
        is_large = count * rank > _FEW_VALUES
        if is_large:
            if self._is_well_sampled(penalty):
                yield "preconditioned minres", self._preconditioned
            yield "minres", lambda penalty: self._resumed(penalty, start)
        is_complete = all(side.is_complete for side in self._spectra)
        # With a null space and a tiny penalty, dual coefficients would be mostly rounding error.
        suits_dual = self._is_kernel and (is_complete or (is_large and rank > count))
        if suits_dual:
            yield "dual cholesky", self._dual_cholesky
        elif is_large and rank <= count:
            yield "primal cholesky", self._primal_cholesky
        if not (suits_dual and is_large and rank > _MOST_FEATURES_A_PAIR * count):
            yield "direct", self._direct
        if self._is_kernel and not suits_dual and count**2 <= _LAST_RESORT_VALUES:
            yield "dual cholesky", self._dual_cholesky

    def _is_well_sampled(self, penalty: float) -> bool:
        values = self._pairs.density * self._eigenvalues
        degrees = _ratio(values, values + penalty).sum()
        return bool(_LABELS_A_DEGREE * degrees <= len(self._y))

    def _minres(
        self, penalty: float, steps: int, observe: Observer | None, start: Floats | None = None
    ) -> Iterate:
        """Iterate on the dual system for kernels, and on the normal equations for features."""
        pairs, sides, y = self._pairs, self._sides, self._labels(penalty)

        def system(x: Floats) -> Floats:
            fitted = self._fitted(x)
            return (fitted if self._is_kernel else pairs.gather(*sides, fitted)) + penalty * x

        right = y if self._is_kernel else pairs.gather(*sides, y)
        if start is not None:
            right = right - system(start)
        is_singular = self._is_kernel and not penalty
        return minimal_residuals(system, right, steps, observe, may_be_singular=is_singular)

    def _resumed(self, penalty: float, start: Floats | None) -> Floats | None:
        """Go on with MINRES for about as long as a factorisation would take."""
        count, rank = len(self._y), self._eigenvalues.size
        step_cost = 20 * count * sum(side.shape[1] for side in self._sides)
        steps = min(min(count, rank) ** 3 // step_cost, step_limit(count))
        change = self._minres(penalty, steps + 1, None, start).solution
        solution = change if start is None else start + change
        return solution if self._is_optimal(solution, penalty) else None

    def _preconditioned(self, penalty: float) -> Floats | None:
        """Iterate in the sides' eigenvectors, where the system for all pairs would be diagonal.

        The number of steps then depends on how evenly the pairs are spread, not on any scale.
        """
        pairs, values, scales = self._pairs, self._eigenvalues, self._scales(penalty)
        left, right = (side.vectors for side in self._spectra)

        def system(z: Floats) -> Floats:
            fitted = sandwich_at(left, scales * values * z, right, pairs)
            return scales * values * (pairs.gather(left, right, fitted) + penalty * scales * z)

        # Directions that no label reaches leave no residual, but show on a known solution.
        known = np.random.default_rng(0).normal(size=values.shape) * (values > 0)
        found = minimal_residuals(system, system(known), _FIRST_STEPS).solution
        if np.linalg.norm(found - known) > _TOLERANCE * np.linalg.norm(known):
            return None
        labels = scales * values * pairs.gather(left, right, self._y)
        return self._from_eigenbasis(scales * minimal_residuals(system, labels, _FIRST_STEPS)[0])

    def _primal_cholesky(self, penalty: float) -> Floats | None:
        """Factorise the system of `_preconditioned`, whose size is independent of the labels'."""
        pairs, values, scales = self._pairs, self._eigenvalues, self._scales(penalty)
        left, right = (side.vectors for side in self._spectra)
        require_memory(3.0 * values.size**2, f"A fit of {values.size:,} coefficients", _WAY_OUT)
        system, units = pairs.gram(left, right), (scales * values).ravel()
        system *= units
        system *= units[:, None]
        system[np.diag_indices_from(system)] += (
            penalty * scales**2 * values + (values == 0)
        ).ravel()
        factor = cholesky(system, overwrite=True)
        if factor is None or factor.diagonal().min() ** 2 < _LEAST_PIVOT:
            return None
        labels = units * pairs.gather(left, right, self._y).ravel()
        solution = lapack.dpotrs(factor, labels, lower=True)[0]
        return self._from_eigenbasis(scales * solution.reshape(values.shape))

    def _dual_cholesky(self, penalty: float) -> Floats | None:
        """Factorise the kernel among the distinct pairs, each weighted by its number of labels."""
        distinct, places, counts = self._pairs.distinct
        require_memory(2.0 * len(counts) ** 2, f"A fit to {len(counts):,} pairs", _WAY_OUT)
        K, means = distinct.among(*self._sides), np.bincount(places, self._y) / counts
        K[np.diag_indices_from(K)] += penalty / counts
        if (factor := cholesky(K, overwrite=True)) is None:
            return None
        dual = (lapack.dpotrs(factor, means, lower=True)[0] / counts)[places]
        residuals = means[places] - self._fitted(dual) - penalty * dual
        return dual if self._is_small(residuals, _ROUNDING_EFFECT) else None

    def _direct(self, penalty: float) -> Floats | None:
        """Write out each pair's features in the sides' eigenvectors, for ridge regression."""
        pairs, (first, second), count = self._pairs, self._spectra, len(self._y)
        require_memory(3.0 * count * self._eigenvalues.size, f"A fit to {count:,} pairs", _WAY_OUT)
        if not (lengths := np.sqrt(self._eigenvalues)).size:
            return self._from_eigenbasis(lengths)
        features = first.vectors[pairs.rows, :, None] * second.vectors[pairs.columns, None]
        features *= lengths
        weights = LinearRidgeProblem(features.reshape(count, -1), self._y[:, None]).solve(penalty)[
            0
        ]
        return self._from_eigenbasis(_ratio(weights.reshape(lengths.shape), lengths))

    def _from_eigenbasis(self, dual: Floats) -> Floats | None:
        """Return the model whose dual coefficients are U₁·dual·U₂ᵀ, if float64 can hold it."""
        first, second = self._spectra
        left, right = (s.vectors if s.loadings is None else s.loadings for s in self._spectra)
        solution = sandwich(left, dual, right)
        fitted = sandwich_at(first.vectors, dual * self._eigenvalues, second.vectors, self._pairs)
        return (
            solution if self._is_small(fitted - self._fitted(solution), _ROUNDING_EFFECT) else None
        )

    def _is_optimal(self, solution: Floats, penalty: float) -> bool:
        """Check the dual residual, or the gradient in coordinates where no scale can hide it."""
        residuals = self._labels(penalty) - self._fitted(solution)
        if self._is_kernel:
            return self._is_small(residuals - penalty * solution, _TOLERANCE)
        first, second = self._spectra
        assert first.loadings is not None and second.loadings is not None
        gradient = self._eigenvalues * self._pairs.gather(first.vectors, second.vectors, residuals)
        gradient -= penalty * sandwich(first.loadings.T, solution, second.loadings.T)
        return self._is_small(self._scales(penalty) * gradient, _TOLERANCE)

    def _is_small(self, values: Floats, share: float) -> bool:
        return bool(np.linalg.norm(values) <= share * np.linalg.norm(self._y))

    def _fitted(self, solution: Floats) -> Floats:
        pairs, (first, second) = self._pairs, self._sides
        if solution.ndim == 2:
            return sandwich_at(first, solution, second, pairs)
        return pairs.dots(first, pairs.spread(solution, second).T)

    def _labels(self, penalty: float) -> Floats:
        """Without a penalty, a repeated pair has its mean label, so that the system is solvable."""
        if penalty:
            return self._y
        _, places, counts = self._pairs.distinct
        return (np.bincount(places, self._y) / counts)[places]

    def _scales(self, penalty: float) -> Floats:
        """Return the units of the dual eigen-coordinates in which the loss has curvature near 1."""
        values = self._eigenvalues
        return _ratio(1.0, np.sqrt(values) * np.sqrt(self._pairs.density * values + penalty))

    @cached_property
    def _spectra(self) -> tuple[Spectrum, Spectrum]:
        return spectra(*self._sides, self._is_kernel)

    @cached_property
    def _eigenvalues(self) -> Floats:
        return np.multiply.outer(*(side.values for side in self._spectra))


def _ratio(values: Floats | float, divisors: Floats) -> Floats:
    """Divide, with 0 where the divisor is."""
    return np.divide(values, divisors, out=np.zeros(divisors.shape), where=divisors > 0)
