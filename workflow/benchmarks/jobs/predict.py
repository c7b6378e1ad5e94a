"""Predict from a fitted model. The fit is set-up, and is not timed."""

from functools import partial
from typing import Any

import numpy as np

from ..catalog import ESTIMATOR, LEARNER, MATCH, Call, Data, Task
from ..judges import close
from ..samples import a1a, classification, gaussian, shape, width

linear = Task(
    "linear-predict",
    close(),
    [
        shape(30, 5, test_rows=1),
        a1a(dense=False),
        shape(300, 2000, targets=1000, test_rows=20000, target=MATCH),
    ],
    # Every hundredth row is enough to judge by, and spares copying the rest.
    lambda predicted, data: np.atleast_1d(predicted)[::100],
)
kernel = Task(
    "gaussian-predict",
    close(),
    [shape(30, 5, test_rows=1), a1a(1000), shape(1000, 20, test_rows=250000)],
)
# Each side's fit stops at its own tolerance.
svc = Task(
    "svc-predict",
    close(1e-2),
    [
        shape(30, 5, classification, test_rows=1),
        a1a(3000),
        shape(3000, 20, classification, test_rows=300000),
    ],
)


@linear.entry(LEARNER, "rlscore")
def linear_learner(library: Any, data: Data) -> Call:
    return partial(library.learner.RLS(data.X, data.y, bias=0.0).predict, data.X_test)


@linear.entry(ESTIMATOR)
def linear_estimator(library: Any, data: Data, **options: Any) -> Call:
    model = library.estimators.Ridge(fit_intercept=False, **options)
    return partial(model.fit(data.X, data.y).predict, data.X_test)


# On sparse data its default solver is iterative, and stops early.
linear.entry("scikit-learn")(partial(linear_estimator, solver="cholesky"))


# On many rows it falls far behind scikit-learn, and takes four times the memory.
@kernel.entry("rlscore", skip="1000x")
@kernel.entry(LEARNER)
def kernel_learner(library: Any, data: Data) -> Call:
    return partial(library.learner.RLS(data.X, data.y, **gaussian(data)).predict, data.X_test)


@kernel.entry("scikit-learn")
def kernel_estimator(library: Any, data: Data, **options: Any) -> Call:
    model = library.estimators.KernelRidge(kernel="rbf", gamma=width(data), **options)
    return partial(model.fit(data.X, data.y).predict, data.X_test)


kernel.entry(ESTIMATOR)(partial(kernel_estimator, fit_intercept=False))


@svc.entry(ESTIMATOR, "scikit-learn-intelex")
# On many rows it falls far behind its Intel extension.
@svc.entry("scikit-learn", skip="3000x")
def svc_scores(library: Any, data: Data) -> Call:
    model = library.estimators.SVC(gamma=width(data)).fit(data.X, data.y)
    return partial(model.decision_function, data.X_test)
