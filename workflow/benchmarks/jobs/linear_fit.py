"""Least squares and ridge at one penalty."""

from typing import Any

import numpy as np
from scipy import sparse

from ..answers import coefficients, predictions
from ..catalog import ESTIMATOR, LEARNER, Call, Data, Task
from ..judges import close, no_worse
from ..samples import a1a, shape

CASES = [
    shape(30, 5),
    shape(3000, 100),
    shape(300000, 20),
    shape(200, 5000),
    shape(777, 333),
    shape(2000, 100, targets=1000),
    shape(1000, 195100, entries=200),
    a1a(dense=False),
]


def penalized_error(penalty: float) -> Any:
    def objective(data: Data, answer: Any) -> float:
        weights, intercept = answer
        return np.sum((data.X @ weights + intercept - data.y) ** 2) + penalty * np.sum(weights**2)

    return objective


def with_bias_column(X: Any) -> Any:
    """RLScore's bias is a penalized column of ones."""
    ones = np.ones((X.shape[0], 1))
    return sparse.hstack([X, ones], format="csr") if sparse.issparse(X) else np.hstack([X, ones])


def predictions_with_bias(model: Any, data: Data) -> Any:
    return model.predict(with_bias_column(data.X_test))


rls = Task("rls-fit", close(), CASES, predictions)
ridge = Task("ridge-fit", no_worse(penalized_error(1.0)), CASES, coefficients)
least_squares = Task(
    "least-squares-fit",
    no_worse(penalized_error(0.0)),
    [shape(30, 5), shape(3000, 100), shape(300000, 20), a1a(dense=False)],
    coefficients,
)
positive = Task(
    "positive-least-squares-fit",
    no_worse(penalized_error(0.0)),
    [shape(30, 5), shape(5000, 200)],
    coefficients,
)


@rls.entry(LEARNER, "rlscore")
def fit_rls(library: Any, data: Data) -> Call:
    return lambda: library.learner.RLS(data.X, data.y)


@rls.entry("scikit-learn", read=predictions_with_bias)
def fit_rls_as_ridge(library: Any, data: Data) -> Call:
    X, model = with_bias_column(data.X), library.estimators.Ridge
    return lambda: model(fit_intercept=False, solver="cholesky").fit(X, data.y)


@ridge.entry(ESTIMATOR, "scikit-learn")
# On wide dense data it is a hundred times slower than scikit-learn.
@ridge.entry("scikit-learn-intelex", skip="x5000")
def fit_ridge(library: Any, data: Data) -> Call:
    return lambda: library.estimators.Ridge().fit(data.X, data.y)


@least_squares.entry(ESTIMATOR, "scikit-learn", "scikit-learn-intelex")
def fit_least_squares(library: Any, data: Data) -> Call:
    return lambda: library.estimators.LinearRegression().fit(data.X, data.y)


@positive.entry(ESTIMATOR, "scikit-learn")
def fit_positive(library: Any, data: Data) -> Call:
    return lambda: library.estimators.LinearRegression(positive=True).fit(data.X, data.y)
