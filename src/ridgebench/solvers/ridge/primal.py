"""The routes through the features, in O(n·d² + d³)."""

import math
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from ridgebench.arrays import EPSILON, Floats, Matrix
from ridgebench.linalg.design import DesignMatrix
from ridgebench.linalg.panels import triangular_inverse
from ridgebench.linalg.products import matrix_product
from ridgebench.linalg.symmetric import cholesky, smallest_eigenvalue
from ridgebench.runtime.memory import require_memory
from ridgebench.runtime.threads import blas_threads_for
from ridgebench.solvers.ridge.basis import (
    Basis,
    Factors,
    column_rounding,
    orthonormalise,
    singular_triplets,
)
from ridgebench.solvers.ridge.latest import remembers_latest
from ridgebench.solvers.ridge.route import Model, Route
from ridgebench.solvers.ridge.spectral import Spectral
from ridgebench.solvers.ridge.thresholds import SAFE_CONDITION


class Primal:
    """A design matrix and its factorisations, each made when it is first used.

    `bias` is the variance of the offset against that of a coefficient: 0 is none, ∞ is free.
    The columns were rounded to `precision`, and their span has the error `noise`.
    """

    def __init__(
        self,
        design: DesignMatrix,
        bias: float,
        precision: float | Floats = EPSILON,
        noise: float = 0.0,
        targets: Floats | None = None,
        penalty_matrix: Floats | None = None,
    ) -> None:
        """Given `targets` are multiplied in the same pass over the rows as the Gram matrix."""
        self.design, self.bias, self.precision, self._noise = design, bias, precision, noise
        self._first_targets = np.empty((design.count, 0)) if targets is None else targets
        self.is_tall, self.penalty_matrix = design.count >= design.width, penalty_matrix

    @cached_property
    def svd(self) -> "SvdRoute":
        basis, coordinates = self.factors
        route = SvdRoute(basis._replace(noise=max(basis.noise, self._noise)), coordinates, self)
        if basis.design is self.design:
            along = route.residuals.basis.transform.T @ self._products[1]  # type: ignore[union-attr]
            route.residuals.known = self._first_targets, along
        return route

    @remembers_latest
    def normal_equations(self, penalty: float) -> "NormalEquations":
        return NormalEquations(self, penalty)

    @cached_property
    def factors(self) -> Factors:
        self._require_room()
        gram = self.gram if self.is_tall else None
        return orthonormalise(self.design, gram, self.precision)

    @property
    def gram(self) -> Floats:
        return self._products[0]

    def right_sides(self, targets: Floats) -> Floats:
        if targets is self._first_targets:
            return self._products[1]
        return self.design.transposed_times(targets)

    @cached_property
    def _products(self) -> tuple[Floats, Floats]:
        self._require_room()
        return self.design.normal_equations(self._first_targets)

    def _require_room(self) -> None:
        count, columns = self.design.count, self.design.n_features
        require_memory(
            8.0 * columns * min(count, columns),
            f"A linear fit to {count:,} × {columns:,} values",
            "use fewer columns, or an iterative learner such as CGRLS",
        )


class NormalEquations:
    """The Cholesky factor of AᵀA + λI at unit diagonal. It gives one model, and no hold-outs."""

    def __init__(self, primal: Primal, penalty: float) -> None:
        self._primal, design, system = primal, primal.design, primal.gram.copy()
        columns = np.arange(design.n_features)
        if primal.penalty_matrix is None:
            system[columns, columns] += penalty
        else:
            system[: len(columns), : len(columns)] += penalty * primal.penalty_matrix
        if 0 < primal.bias < math.inf:
            # The offset is the last unknown less shift·coefficients.
            offset = np.append(-design.shift, 1.0)
            system += offset * (penalty / primal.bias) * offset[:, None]
        sizes = system.diagonal()
        self._scales = np.where(sizes > 0, sizes, np.inf)[:, None] ** -0.5
        self._factor = cholesky(system * self._scales * self._scales.T, overwrite=True)
        least = smallest_eigenvalue(self._factor)
        self.condition = 1 / least if least else math.inf
        rounding = column_rounding(design, np.sqrt(primal.gram.diagonal()), primal.precision)
        # Safe where ten digits remain, and no direction is as small as the rounding of X.
        smallest_safe = max(1 / SAFE_CONDITION, np.max(rounding * self._scales[columns, 0]) ** 2)
        self.is_safe = least > smallest_safe

    def solve(self, penalty: float, targets: Floats) -> Model:
        return self._primal.design.restore(self._solved(self._primal.right_sides(targets)))

    def least_squares_step(self, gradient: Floats) -> Floats:
        """Multiply by the inverse of XᵀX, where X is centred if there is an intercept."""
        right = np.pad(gradient, ((0, len(self._scales) - len(gradient)), (0, 0)))
        return self._solved(right)[: len(gradient)]

    def _solved(self, right: Floats) -> Floats:
        return self._scales * lapack.dpotrs(self._factor, self._scales * right, lower=True)[0]


class SvdRoute(Route):
    """X = U·diag(σ)·Vᵀ, which serves every penalty.

    A target's part along U's column j, shrunk by σ²/(σ² + λ), adds `effects[:, j]` to the
    coefficients and, in the last row, to the offset.
    """

    name = "svd"
    residuals: Spectral

    def __init__(self, basis: Basis, coordinates: Floats, primal: Primal) -> None:
        assert basis.transform is not None
        columns, bias, coordinates = primal.design.n_features, primal.bias, coordinates.copy()
        transform, effects = basis.transform.copy(), np.zeros((columns + 1, basis.rank))
        if bias:  # undo the shift, which changes only the part along the constant column
            coordinates[-1, :-1] += coordinates[-1, -1] * primal.design.shift
        whitening = None
        if primal.penalty_matrix is not None:
            whitening = triangular_inverse(cholesky(primal.penalty_matrix)).T  # type: ignore[arg-type]
            coordinates[:, :columns] = matrix_product(coordinates[:, :columns], whitening)
        with blas_threads_for(10 * basis.rank**3):
            if bias == math.inf:  # the constant column stays apart, with σ = ∞
                left, values, right = singular_triplets(coordinates[:-1, :-1])
                transform[:, :-1] = transform[:, :-1] @ left
                effects[:-1, :-1] = right / values
                effects[-1] = -coordinates[-1, :-1] @ effects[:-1] / coordinates[-1, -1]
                effects[-1, -1] = 1 / coordinates[-1, -1]
                values = np.append(values, math.inf)
            else:
                coordinates[:, columns:] *= math.sqrt(bias)
                left, values, right = singular_triplets(coordinates)
                transform = transform @ left
                effects[: len(right)] = right / values
                effects[-1] *= math.sqrt(bias)
        if whitening is not None:
            effects[:-1] = matrix_product(whitening, effects[:-1])
        self._effects, self.condition = effects, (basis.noise / (100 * EPSILON)) ** 2
        self.residuals = Spectral(basis._replace(transform=transform), values**2)

    def solve(self, penalty: float, targets: Floats) -> Model:
        model = matrix_product(self._shrunk_effects(penalty), self.residuals.along(targets))
        return model[:-1], model[-1]

    def least_squares_step(self, gradient: Floats) -> Floats:
        """Multiply by the pseudoinverse of XᵀX, where X is centred if there is an intercept."""
        return self._effects[:-1] @ (self._effects[:-1].T @ gradient)

    def influence(self, points: Matrix, penalty: float) -> Floats:
        effects = self._shrunk_effects(penalty)
        return self.residuals.basis.times((points @ effects[:-1] + effects[-1]).T).T

    def _shrunk_effects(self, penalty: float) -> Floats:
        return self._effects / (1 + penalty / self.residuals.eigenvalues)
