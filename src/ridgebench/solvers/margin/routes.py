"""Which method fits a linear classifier, and the thresholds that decide it."""

import numpy as np

from ridgebench.arrays import Matrix
from ridgebench.solvers.glm.routes import LARGEST_HESSIAN
from ridgebench.solvers.margin.problem import Problem

# From this share of non-zeros on, the compiled loops are faster on dense rows.
DENSE_SHARE = 0.3
# Rows are rewritten in a basis of their span if that removes a third of the columns. Beyond this
# many rows, conjugate gradients on the wide rows cost less than finding the basis.
_ROTATED_FROM, _MOST_ROTATED_ROWS = 1.5, 2000
# From this many columns a row on, many rows are support vectors, and Newton's method would drop
# the others only a few at a time. Up to 64 columns its steps are too cheap for that to matter.
_WIDE_FROM, _FEW_COLUMNS = 0.25, 64
# A Hessian from this many rows a column, or from a fiftieth of all, is a good preconditioner.
_SAMPLE_PER_COLUMN, _SAMPLE_SHARE = 12, 0.02
# The squared hinge usually takes under 50 steps. After this many, C is raised by stages instead,
# each this many times the last and solved to this tolerance.
PATIENCE, C_STAGE_RATIO, C_STAGE_TOL = 200, 5.0, 0.05


def choose_route(problem: Problem, X: Matrix) -> str:
    """Return "proximal-newton" (solvers/glm), "dual" (support_vectors.py) or "newton"."""
    if problem.l1_ratio:
        return "proximal-newton"
    if problem.loss == "hinge" or (problem.loss == "squared_hinge" and is_wide(X)):
        return "dual"
    return "newton"


def is_wide(X: Matrix) -> bool:
    return X.shape[1] > max(_WIDE_FROM * X.shape[0], _FEW_COLUMNS)


def is_worth_rotating(count: int, width: int) -> bool:
    return width > max(_ROTATED_FROM * count, _FEW_COLUMNS) and count <= _MOST_ROTATED_ROWS


def hessian_sample(X: Matrix, outputs: int) -> float:
    """Return how many rows estimate the Hessian for a preconditioner, or ∞ to take no sample."""
    count, width = X.shape
    sample = max(_SAMPLE_PER_COLUMN * width, _SAMPLE_SHARE * count)
    # A sample of sparse rows would miss the rare columns.
    serves = isinstance(X, np.ndarray) and 2 * sample <= count
    return float(sample) if serves and outputs * width <= LARGEST_HESSIAN else np.inf


def products_per_hessian(X: Matrix, outputs: int) -> float:
    """Estimate how many Hessian products cost as much as forming and factoring the Hessian."""
    count, width = X.shape
    size = outputs * width
    if size > LARGEST_HESSIAN:
        return np.inf
    # In rough nanoseconds.
    if isinstance(X, np.ndarray):
        product, gram = count * (4 + 0.25 * width), count * width * (1.2 + 0.025 * width)
    else:
        product, gram = 4 * count + 1.2 * X.nnz, 0.6 * X.nnz**2 / count + 2 * X.nnz
    pairs = max(outputs * (outputs - 1) // 2, 1)
    cost = pairs * gram + 3 * size**2 + 0.012 * size**3
    # An exact step is safer than an iterated one, so it is taken wherever it is this cheap.
    return 0.0 if count * size**2 < 1e6 else float(cost / (outputs * product))
