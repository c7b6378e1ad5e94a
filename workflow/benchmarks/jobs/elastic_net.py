"""Lasso and elastic net, at one penalty and cross-validated. Peers keep their default tolerance."""

from typing import Any

import numpy as np

from ..answers import coefficients
from ..catalog import ESTIMATOR, Call, Data, Task
from ..judges import close
from ..samples import a1a, shape, splits, table

MIXES = [0.1, 0.5, 0.7, 0.9, 0.95, 0.99, 1.0]
TOLERANCES = [1e-1, 1e-2, 1e-3, 1e-4, 1e-6, 1e-8]


def penalty(data: Data) -> float:
    """A twentieth of the penalty at which the lasso selects nothing."""
    return np.abs(data.X.T @ (data.y - data.y.mean())).max() / len(data.y) / 20


def objective(data: Data, answer: Any) -> float:
    w, intercept = map(np.ravel, answer)
    return np.mean((data.X @ w + intercept - data.y) ** 2) / 2 + penalty(data) * np.abs(w).sum()


def held_out_errors(model: Any, data: Data) -> Any:
    return model.mse_path_.mean(axis=-1)


def converged_errors(model: Any, data: Data) -> Any:
    """A peer is timed at its default tolerance, where its held-out errors can be 1% off.

    Ours are held against those that it reaches, untimed, at a tight one.
    """
    return held_out_errors(model.set_params(tol=1e-7, max_iter=10000).fit(data.X, data.y), data)


lasso = Task(
    "lasso-fit",
    None,
    [shape(30, 5), a1a(dense=False), shape(500, 5000, curve=True), shape(5000, 20000, large=True)],
    coefficients,
    objective,
)
lasso_cv = Task(
    "lasso-cv", close(2e-3), [shape(30, 5), a1a(target=10), shape(20000, 500)], converged_errors
)
net_cv = Task(
    "elastic-net-cv",
    close(2e-3),
    [shape(30, 5), table("housing", target=20), shape(20000, 200)],
    converged_errors,
)


@lasso.sweep(ESTIMATOR, "scikit-learn", "celer", "skglm", tol=TOLERANCES)
@lasso.entry(ESTIMATOR, "scikit-learn", "celer", "skglm")
def fit_lasso(library: Any, data: Data, **options: Any) -> Call:
    alpha = penalty(data)
    return lambda: library.estimators.Lasso(alpha, **options).fit(data.X, data.y)


def _search(model: Any, data: Data, **options: Any) -> Call:
    cv = splits(len(data.y), 5)
    return lambda: model(cv=cv, eps=1e-3, **options).fit(data.X, data.y)


@lasso_cv.entry(ESTIMATOR, read=held_out_errors)
@lasso_cv.entry("scikit-learn")
# Without a Gram matrix it is over ten times slower than scikit-learn on this tall data.
@lasso_cv.entry("celer", skip="a1a|20000x")
def search_lasso(library: Any, data: Data) -> Call:
    return _search(library.estimators.LassoCV, data)


@lasso_cv.entry("scikit-learn", setting="folds in threads")
def search_lasso_in_threads(library: Any, data: Data) -> Call:
    return _search(library.estimators.LassoCV, data, n_jobs=-1)


@net_cv.entry(ESTIMATOR, read=held_out_errors)
@net_cv.entry("scikit-learn")
@net_cv.entry("celer", skip="20000x")
def search_net(library: Any, data: Data) -> Call:
    return _search(library.estimators.ElasticNetCV, data, l1_ratio=MIXES)
