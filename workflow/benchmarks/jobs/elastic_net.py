"""Lasso and elastic net, at one penalty and cross-validated. Peers keep their default tolerance."""

from functools import partial
from typing import Any

import numpy as np

from ..answers import coefficients
from ..catalog import ESTIMATOR, Call, Data, Task
from ..judges import close, no_worse
from ..samples import a1a, shape, splits, table

MIXES = [0.1, 0.5, 0.7, 0.9, 0.95, 0.99, 1.0]
SIZES = [shape(30, 5), shape(100000, 50), shape(500, 5000), shape(16000, 150000, entries=50)]


def penalty(data: Data) -> float:
    """A twentieth of the penalty at which the lasso selects nothing."""
    return np.abs(data.X.T @ (data.y - data.y.mean())).max() / len(data.y) / 20


def objective(mix: float, data: Data, answer: Any) -> float:
    w, intercept = answer
    size = mix * np.abs(w).sum() + (1 - mix) * (w @ w) / 2
    return np.mean((data.X @ w + intercept - data.y) ** 2) / 2 + penalty(data) * size


def path_objectives(data: Data, answer: Any) -> Any:
    alphas, W = answer
    size = np.abs(W).sum(axis=0) / 2 + (W**2).sum(axis=0) / 4
    return np.mean((data.X @ W - data.y[:, None]) ** 2, axis=0) / 2 + alphas * size


def held_out_errors(model: Any, data: Data) -> Any:
    return model.mse_path_.mean(axis=-1)


def converged_errors(model: Any, data: Data) -> Any:
    """A peer is timed at its default tolerance, where its held-out errors can be 1% off.

    Ours are held against those that it reaches, untimed, at a tight one.
    """
    return held_out_errors(model.set_params(tol=1e-7, max_iter=10000).fit(data.X, data.y), data)


lasso = Task("lasso-fit", no_worse(partial(objective, 1.0)), SIZES, coefficients)
net = Task("elastic-net-fit", no_worse(partial(objective, 0.5)), SIZES, coefficients)
lasso_cv = Task(
    "lasso-cv", close(2e-3), [shape(30, 5), shape(200, 500), a1a(target=5)], converged_errors
)
path = Task(
    "elastic-net-path",
    no_worse(path_objectives),
    [shape(30, 5), shape(777, 333)],
    lambda r, data: r[:2],
)
net_cv = Task(
    "elastic-net-cv", close(2e-3), [shape(30, 5), table("housing", target=20)], converged_errors
)


@lasso.entry(ESTIMATOR, "scikit-learn", "celer")
def fit_lasso(library: Any, data: Data) -> Call:
    alpha = penalty(data)
    return lambda: library.estimators.Lasso(alpha).fit(data.X, data.y)


@net.entry(ESTIMATOR, "scikit-learn", "celer")
def fit_net(library: Any, data: Data) -> Call:
    alpha = penalty(data)
    return lambda: library.estimators.ElasticNet(alpha, l1_ratio=0.5).fit(data.X, data.y)


@lasso.entry("scikit-learn", setting="Gram matrix", skip="5000")
def fit_lasso_by_gram(library: Any, data: Data) -> Call:
    alpha = penalty(data)
    return lambda: library.estimators.Lasso(alpha, precompute=True).fit(data.X, data.y)


@net.entry("scikit-learn", setting="Gram matrix", skip="5000")
def fit_net_by_gram(library: Any, data: Data) -> Call:
    alpha = penalty(data)
    return lambda: library.estimators.ElasticNet(alpha, precompute=True).fit(data.X, data.y)


@path.entry(ESTIMATOR, "scikit-learn")
def follow_path(library: Any, data: Data) -> Call:
    alphas = penalty(data) * np.geomspace(40, 0.04, 100)
    return lambda: library.estimators.enet_path(data.X, data.y, alphas=alphas)


def _search(model: Any, data: Data, **options: Any) -> Call:
    cv = splits(len(data.y), 5)
    return lambda: model(cv=cv, eps=1e-3, **options).fit(data.X, data.y)


@lasso_cv.entry(ESTIMATOR, read=held_out_errors)
@lasso_cv.entry("scikit-learn")
# Without a Gram matrix it is over ten times slower than scikit-learn on this tall data.
@lasso_cv.entry("celer", skip="a1a")
def search_lasso(library: Any, data: Data) -> Call:
    return _search(library.estimators.LassoCV, data)


@lasso_cv.entry("scikit-learn", setting="folds in threads")
def search_lasso_in_threads(library: Any, data: Data) -> Call:
    return _search(library.estimators.LassoCV, data, n_jobs=-1)


@net_cv.entry(ESTIMATOR, read=held_out_errors)
@net_cv.entry("scikit-learn", "celer")
def search_net(library: Any, data: Data) -> Call:
    return _search(library.estimators.ElasticNetCV, data, l1_ratio=MIXES)
