"""Least squares and ridge regression at a given penalty."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import MultiOutputMixin

from ridgebench.arguments.inputs import as_flag, as_floats, as_penalty_factor, as_positive
from ridgebench.arrays import Floats
from ridgebench.estimators.base import LinearRegressor, Task
from ridgebench.solvers.ridge import LinearRidgeProblem
from ridgebench.solvers.ridge.penalty_factors import FactoredRidge
from ridgebench.solvers.ridge.target_blocks import solve_each_target


class _LeastSquares(MultiOutputMixin, LinearRegressor):
    fit_intercept: bool
    positive: bool
    _reads_float32 = True

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the coefficients and the intercept.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            The training rows.
        y : array-like of shape (n_samples,) or (n_samples, n_targets)
            The values to predict.
        sample_weight : array-like of shape (n_samples,), default=None
            A weight from 0 on for each row. A weight of 2 counts the row twice.

        Returns
        -------
        self
            The fitted estimator.
        """
        task = self._regression_task(X, y, sample_weight)
        alpha = as_alpha(getattr(self, "alpha", 0.0), task.Y.shape[1])
        positive = as_flag(self.positive, "positive")
        problem = linear_problem(self, task)
        problem.expect(len(np.unique(alpha)))
        model = solve_each_target(problem, alpha, "solve_nonnegative" if positive else "solve")
        coefficients, self.intercept_ = shaped_like(task.truth, *model)
        self.coef_, self.solver_ = coefficients.T, problem.solver
        return self


@dataclass(repr=False, eq=False, kw_only=True)
class LinearRegression(_LeastSquares):
    """Ordinary least squares.

    It minimises Σ wᵢ·(yᵢ − xᵢ·coef − intercept)². Of equally good fits it takes the one of least
    norm. A direction is left out only where it is no larger than the rounding of X, which is
    coarser for float32 than for float64.

    Parameters
    ----------
    fit_intercept : bool, default=True
        Whether to fit an intercept.
    positive : bool, default=False
        Whether to keep every coefficient at zero or above.
    n_jobs : int, default=None
        The most threads that `fit` may use. None follows the limit of BLAS, and -1 is all cores.
    verbose : bool, default=False
        Whether to show a progress bar.

    Attributes
    ----------
    coef_ : ndarray of shape (n_features,) or (n_targets, n_features)
        The coefficients.
    intercept_ : float or ndarray of shape (n_targets,)
        The intercept, which is 0 without `fit_intercept`.
    solver_ : str
        The numerical method that was chosen, such as "cholesky" or "svd".
    """

    fit_intercept: bool = True
    positive: bool = False
    n_jobs: int | None = None
    verbose: bool = False


@dataclass(repr=False, eq=False)
class Ridge(_LeastSquares):
    """Least squares with a penalty on the squared coefficients.

    It minimises Σ wᵢ·(yᵢ − xᵢ·coef − intercept)² + alpha·‖coef‖². `RidgeCV` chooses `alpha`.

    Parameters
    ----------
    alpha : float or array-like of shape (n_targets,), default=1.0
        The penalty, from 0 on, or one for each target.
    penalty_factor : array-like of shape (n_features,), default=None
        A multiple of the penalty for each column; 0 leaves it unpenalised. None is 1 for all.
    fit_intercept : bool, default=True
        Whether to fit an intercept.
    positive : bool, default=False
        Whether to keep every coefficient at zero or above.
    n_jobs : int, default=None
        The most threads that `fit` may use. None follows the limit of BLAS, and -1 is all cores.
    verbose : bool, default=False
        Whether to show a progress bar.

    Attributes
    ----------
    coef_ : ndarray of shape (n_features,) or (n_targets, n_features)
        The coefficients.
    intercept_ : float or ndarray of shape (n_targets,)
        The intercept, which is 0 without `fit_intercept`.
    solver_ : str
        The numerical method that was chosen, such as "cholesky" or "svd".
    """

    alpha: Any = 1.0
    _: KW_ONLY
    penalty_factor: Any = None
    fit_intercept: bool = True
    positive: bool = False
    n_jobs: int | None = None
    verbose: bool = False


def linear_problem(model: Any, task: Task) -> Any:
    """Return the ridge problem that a linear estimator's arguments pose."""
    data = task.X, task.Y, task.weights, as_flag(model.fit_intercept, "fit_intercept")
    if getattr(model, "penalty_factor", None) is None:
        return LinearRidgeProblem(*data, precision=task.precision)
    factors = as_penalty_factor(model.penalty_factor, task.X.shape[1])
    alpha = getattr(model, "alpha", 1.0)
    if not np.any(alpha):
        return LinearRidgeProblem(*data, precision=task.precision)
    if not np.all(alpha) or getattr(model, "positive", False):
        raise ValueError(
            "Ridge takes penalty_factor only without positive=True, and without an alpha of 0 "
            "among others; use ElasticNet(l1_ratio=0)"
        )
    return FactoredRidge(*data, factors, task.precision)


def as_alpha(alpha: Any, targets: int) -> float | Floats:
    """Return one penalty from 0 on, or one for each target."""
    if np.isscalar(alpha) or alpha is None:
        return as_positive(alpha, "alpha", allow_zero=True)
    alphas = as_floats(alpha, "alpha").ravel()
    if len(alphas) not in (1, targets) or alphas.min() < 0:
        raise ValueError(f"alpha must be a number from 0 on, or one for each of {targets} targets")
    return alphas if len(alphas) > 1 else float(alphas[0])


def shaped_like(y: Any, coefficients: Floats, offsets: Floats) -> tuple[Floats, Any]:
    """Drop the axis of the targets where y is a vector."""
    return (coefficients[:, 0], float(offsets[0])) if y.ndim == 1 else (coefficients, offsets)
