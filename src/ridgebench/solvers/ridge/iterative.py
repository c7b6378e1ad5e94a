"""One penalty on a large sparse matrix, by conjugate gradients on the smaller side."""

import math

import numpy as np
from scipy.sparse.linalg import LinearOperator, lsqr

from ridgebench.solvers.ridge.features import Features
from ridgebench.support.arrays import Floats, Matrix
from ridgebench.support.threads import map_in_threads

_TOLERANCE = 1e-13
# Each column's gradient, relative to its norm and the labels', must end below this.
_OPTIMALITY = 1e-9
# Dense factorisations do about this many operations in the time of one sparse one.
_DENSE_ADVANTAGE = 50
_FEWEST_STEPS = 100


def affordable_steps(X: Matrix, outputs: int) -> int:
    """Return how many steps cost as much as a direct solution, or 0 if too few to be of use."""
    size = min(X.shape)
    direct = size**3 / (3 * _DENSE_ADVANTAGE) + 20 * size**2
    steps = int(direct / (outputs * (4 * X.nnz + 10 * sum(X.shape))))
    return steps if steps >= _FEWEST_STEPS else 0


def solve_iteratively(
    X: Matrix, targets: Floats, roots: Floats | None, bias: float, penalty: float, steps: int
) -> tuple[Floats, Floats] | None:
    """Return the coefficients and offsets, or None if `steps` do not reach the optimum.

    The offset is eliminated: it takes the share `absorbed` of the residuals' mean, which leaves
    plain ridge regression on rows whose mean is scaled down.
    """
    features = Features(X, roots, ones=bias > 0)
    A, shift = features.rows(slice(None))[:, : X.shape[1]], features.shift
    transposed = A.T
    constant = np.ones(X.shape[0]) if roots is None else roots
    total = constant @ constant
    own_means = constant @ A / total
    absorbed = 1 / (1 + penalty / (total * bias)) if bias else 0.0
    kept = math.sqrt(1 - absorbed)
    correction = kept * (own_means + shift) - own_means
    operator = LinearOperator(
        A.shape,
        matvec=lambda w: A @ w + constant * (correction @ w),
        rmatvec=lambda r: transposed @ r + correction * (constant @ r),
        dtype=np.float64,
    )
    norms = np.sqrt(A.power(2).sum(axis=0) + total * correction**2 + penalty)
    label_means = constant @ targets / total

    def solve_output(output: int) -> Floats | None:
        labels = targets[:, output] - (1 - kept) * label_means[output] * constant
        w = lsqr(operator, labels, math.sqrt(penalty), _TOLERANCE, _TOLERANCE, 0, steps)[0]
        gradient = operator.rmatvec(labels - operator.matvec(w)) - penalty * w
        return w if (abs(gradient) <= _OPTIMALITY * norms * np.linalg.norm(labels)).all() else None

    solutions = map_in_threads(solve_output, range(targets.shape[1]))
    if any(solution is None for solution in solutions):
        return None
    coefficients = np.array(solutions).T
    return coefficients, absorbed * (label_means - (own_means + shift) @ coefficients)
