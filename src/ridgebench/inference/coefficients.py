"""Standard errors of unpenalised fits, from a QR factorisation of the design."""

from typing import Any

import numpy as np
from sklearn.base import clone

from ridgebench import estimators
from ridgebench.arrays import Floats
from ridgebench.inference.table import CoefficientTable, as_level
from ridgebench.solvers.glm.losses import Loss
from ridgebench.solvers.ridge.span import Span

# From a converged fit, Newton's method moves no linear predictor by _SETTLED after a few steps.
# Where the likelihood has no maximum, it moves one by about 1 at each, or the curvature vanishes.
_NEWTON_STEPS, _SETTLED, _LEAST_CURVATURE = 12, 1e-8, 1e-12
_LINEAR = estimators.LinearRegression, estimators.Ridge, estimators.ElasticNet


def coefficient_table(
    model: Any, X: Any, y: Any, sample_weight: Any = None, *, level: float = 0.95, **fit_params: Any
) -> CoefficientTable:
    """Fit a copy of an unpenalised model, and return its coefficients with their uncertainty.

    Parameters
    ----------
    model : estimator
        `LinearRegression()`, `LogisticRegression(C=np.inf)` for two classes,
        `PoissonRegressor(alpha=0)` or `CoxRegressor(alpha=0)`. A penalised model is refused, since
        its estimates are biased and these intervals would miss the truth.
    X : array-like or sparse matrix of shape (n_samples, n_features)
        The training rows. A data frame's column names label the table.
    y : array-like
        The target, as the model's `fit` takes it.
    sample_weight : array-like of shape (n_samples,), default=None
        For a linear model, weights in proportion to the inverse of each row's variance. For the
        others, how many times each row was observed.
    level : float, default=0.95
        The confidence level of the intervals.
    **fit_params
        Further arguments of the model's `fit`: `offset` and `strata`.

    Returns
    -------
    CoefficientTable
        The estimates, standard errors, tests and intervals.
    """
    level = as_level(level)
    _require_unpenalised(model)
    model = clone(model).fit(X, y, sample_weight, **fit_params)
    if model.coef_.size != model.n_features_in_:
        raise ValueError("A coefficient table is for one target, or two classes; y has more")
    is_linear = isinstance(model, _LINEAR)
    if is_linear:
        task = model._regression_task(X, y, sample_weight)
    else:
        task = model._offset_task(X, y, sample_weight, **fit_params)
    weights = np.ones(len(task.Y)) if task.weights is None else task.weights
    rows, intercept = np.flatnonzero(weights), getattr(model, "fit_intercept", False)
    X, y, weights = task.X[rows].astype(float), task.Y[rows, 0], weights[rows]
    if isinstance(model, estimators.CoxRegressor):
        # Only differences within a stratum count; those from its first row leave exact zeros.
        strata = np.asarray(task.by_row.get("strata", np.zeros(len(task.Y))))[rows]
        _, firsts, numbers = np.unique(strata, return_index=True, return_inverse=True)
        X = X - X[firsts[numbers]]
    span = Span(X, weights, intercept, task.precision)
    coef = np.append(model.intercept_, model.coef_)
    df_residual, dispersion, r_squared = len(rows) - span.basis.shape[1], np.nan, np.nan
    if is_linear:
        if df_residual == 0:
            raise ValueError("Standard errors need more rows than independent terms")
        y = y - intercept * np.average(y, weights=weights)
        deviance = weights @ (y - span.basis @ (span.basis.T @ (weights * y))) ** 2
        dispersion, r_squared = deviance / df_residual, 1 - deviance / (weights @ y**2 or np.nan)
        covariance = dispersion * span.effects @ span.effects.T
    else:
        problem = model._glm_problem(task)
        loss, start = problem.loss(rows), X @ coef[1:] + coef[0] + problem.offset[0, rows]
        step, inverse = _maximise(loss, span.basis, start)
        coef, scores = coef + span.effects @ step, start + span.basis @ step
        covariance = span.effects @ inverse @ span.effects.T / weights.sum()
        deviance = 2 * loss.at(scores[None])[0] * weights.sum()
        if problem.family == "poisson" and df_residual:
            dispersion = weights @ ((y - np.exp(scores)) ** 2 / np.exp(scores)) / df_residual
    covariance[span.is_aliased] = covariance[:, span.is_aliased] = np.nan
    names = getattr(model, "feature_names_in_", [f"x{k}" for k in range(X.shape[1])])
    kept = slice(int(not intercept), None)
    return CoefficientTable(
        ["intercept", *names][kept],
        coef[kept],
        covariance[kept, kept],
        df_residual,
        float(deviance),
        float(dispersion),
        float(r_squared),
        "t" if is_linear else "z",
        level,
    )


def _maximise(loss: Loss, basis: Floats, start: Floats) -> tuple[Floats, Floats]:
    """Return the step along the basis to the least loss, and the inverse of its Hessian there."""
    total = np.zeros(basis.shape[1])
    for _ in range(_NEWTON_STEPS):
        value, point = loss.at((start + basis @ total)[None])
        if not np.isfinite(value):
            break
        values, vectors = np.linalg.eigh(loss.curvature(point).times(basis.T.copy(), 0, 0) @ basis)
        if not (values > _LEAST_CURVATURE * values.max(initial=0)).all():
            break
        inverse = vectors / values @ vectors.T
        total -= (step := inverse @ (point.slopes[0] @ basis))
        if abs(basis @ step).max() < _SETTLED:
            return total, inverse
    raise ValueError(
        "The likelihood has no single maximum, so there are no standard errors. Some columns "
        "predict some rows perfectly, as when a category has one class only, no count or no "
        "event; drop or merge them"
    )


def _require_unpenalised(model: Any) -> None:
    kinds = *_LINEAR, estimators.PoissonRegressor, estimators.CoxRegressor
    if isinstance(model, estimators.LogisticRegression):
        is_free = model.penalty is None or np.inf == model.C
    else:
        is_free = isinstance(model, kinds) and not np.any(getattr(model, "alpha", 0))
    if not is_free:
        raise ValueError(
            f"A coefficient table needs an unpenalised model, and would mislead for {model!r}. "
            "Use ridgebench's LinearRegression(), LogisticRegression(C=np.inf), "
            "PoissonRegressor(alpha=0) or CoxRegressor(alpha=0)"
        )
    for name in ("positive", "bounds", "class_weight"):
        if (value := getattr(model, name, None)) is not None and value is not False:
            raise ValueError(f"The usual standard errors do not hold with {name}; leave it out")
