"""Ridge regression with the kernel K₁ ⊗ K₂, where only some pairs have a label.

MINRES needs only products with the kernel among the labelled pairs. One costs O(pairs·(n₁ + n₂))
with kernels and O(pairs·d₂ + n₁d₁d₂) with features, and holds one n₁ × n₂ or n₁ × d₂ matrix.
A limit on the steps regularises, so with `steps` or `observe` the plain iteration is always used.
"""

import numpy as np

from ridgebench.solvers.iterative.krylov import Observer, Operator, minimal_residuals
from ridgebench.solvers.pairwise.products import PairSample, sandwich, sandwich_at
from ridgebench.solvers.ridge import KernelRidge, LinearRidge
from ridgebench.solvers.ridge.spectrum import spectra
from ridgebench.support.arrays import Floats

# A problem whose labelled pairs fit in a matrix of this many values (2 MB) is factorised.
_DIRECT_VALUES = 2**18
# With this many labels a coefficient, the sample's Gram matrix resembles that of all pairs.
_LABELS_A_COEFFICIENT = 4


def fit_dual(
    K1: Floats,
    K2: Floats,
    pairs: PairSample,
    y: Floats,
    penalty: float,
    steps: int | None,
    observe: Observer | None,
) -> Floats:
    """Return one coefficient a labelled pair."""
    if penalty > 0 and steps is None and observe is None and len(y) ** 2 <= _DIRECT_VALUES:
        kernel = pairs.among(K1, K2)
        return KernelRidge(kernel, y[:, None]).solve(penalty)[0][:, 0]

    def system(dual: Floats) -> Floats:
        return pairs.dots(K1, pairs.spread(dual, K2).T) + penalty * dual

    return minimal_residuals(system, y, steps, observe, may_be_singular=penalty == 0)


def fit_primal(
    X1: Floats,
    X2: Floats,
    pairs: PairSample,
    y: Floats,
    penalty: float,
    steps: int | None,
    observe: Observer | None,
) -> Floats:
    """Return W, d₁ × d₂."""
    shape = X1.shape[1], X2.shape[1]
    if penalty > 0 and steps is None and observe is None:
        if len(y) * shape[0] * shape[1] <= _DIRECT_VALUES:
            features = X1[pairs.rows, :, None] * X2[pairs.columns, None, :]
            weights = LinearRidge(features.reshape(len(y), -1), y[:, None]).solve(penalty)[0]
            return weights.reshape(shape)
        if min(X1.shape) * min(X2.shape) * _LABELS_A_COEFFICIENT <= len(y):
            return _fit_whitened(X1, X2, pairs, y, penalty)
    gram, right = _normal_equations(X1, X2, pairs, y)
    flat = minimal_residuals(
        lambda weights: gram(weights) + penalty * weights,
        right,
        steps,
        None if observe is None else lambda weights: observe(weights.reshape(shape)),
    )
    return flat.reshape(shape)


def _fit_whitened(X1: Floats, X2: Floats, pairs: PairSample, y: Floats, penalty: float) -> Floats:
    """Solve in the sides' eigenvectors, where the system for all pairs would be diagonal.

    The number of steps then depends on how evenly the pairs are spread, not on the features.
    """
    first, second = spectra(X1, X2, is_kernel=False)
    assert first.loadings is not None and second.loadings is not None
    products = np.multiply.outer(first.values, second.values)
    ridge = penalty / products.ravel()
    scales = (len(y) / (len(X1) * len(X2)) + ridge) ** -0.5
    gram, right = _normal_equations(first.vectors, second.vectors, pairs, y)
    flat = minimal_residuals(
        lambda z: scales * (gram(scales * z) + ridge * scales * z), scales * right
    )
    coordinates = (scales * flat).reshape(products.shape)
    return sandwich(first.loadings, coordinates / products, second.loadings)


def _normal_equations(
    X1: Floats, X2: Floats, pairs: PairSample, y: Floats
) -> tuple[Operator, Floats]:
    """Return w ↦ ΦᵀΦw and Φᵀy, where row p of Φ is the flat outer product of pair p's features."""
    shape, flipped = (X1.shape[1], X2.shape[1]), pairs.transposed()

    def back(values: Floats) -> Floats:
        if pairs.left_goes_first(shape):
            return (X1.T @ pairs.spread(values, X2)).ravel()
        return (flipped.spread(values, X1).T @ X2).ravel()

    return lambda flat: back(sandwich_at(X1, flat.reshape(shape), X2, pairs)), back(y)
