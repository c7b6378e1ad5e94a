"""Choose a linear model's penalty from the grid by leave-one-out, and refit."""

from typing import Any

import numpy as np

from ..answers import learner_choice, search_choice
from ..catalog import ESTIMATOR, LEARNER, Call, Data, Task
from ..judges import close, each
from ..samples import GRID, a1a, classification, shape
from .linear_fit import predictions_with_bias, with_bias_column

CASES = [
    *(shape(rows, 20, curve=True) for rows in (30, 300, 3000, 30000, 300000)),
    a1a(target=15),
    shape(200, 5000),
    shape(777, 333),
    shape(12345, 7, targets=3),
    shape(500, 50, targets=1000),
    shape(1000, 195100, entries=200),
]
MILLION = shape(1000000, 100, memory_target=1.5, warm_up="30000x20")
CHOICE = each(close(), close())

rls = Task("rls-loo", CHOICE, CASES, learner_choice)
ridge = Task("ridge-loo", CHOICE, [*CASES, a1a(dense=False), MILLION], search_choice)
weighted = Task("weighted-ridge-loo", CHOICE, [shape(30, 5), shape(7000, 70)], search_choice)
per_target = Task(
    "ridge-loo-per-target",
    CHOICE,
    [shape(30, 5, targets=3), shape(700, 70, targets=1000)],
    search_choice,
)
classifier = Task(
    "ridge-classifier-loo",
    close(),
    [shape(30, 5, classification), shape(10000, 50, classification, classes=10)],
    lambda model, data: model.decision_function(data.X_test),
)


@rls.entry(LEARNER)
# It takes minutes on 195,100 columns.
@rls.entry("rlscore", skip="195100")
def select_rls(library: Any, data: Data) -> Call:
    return lambda: library.learner.LeaveOneOutRLS(data.X, data.y, regparams=GRID)


@rls.entry("scikit-learn", read=lambda m, data: [-m.best_score_, predictions_with_bias(m, data)])
def select_rls_as_ridge(library: Any, data: Data) -> Call:
    X = with_bias_column(data.X)
    return lambda: library.estimators.RidgeCV(GRID, fit_intercept=False).fit(X, data.y)


@ridge.entry(ESTIMATOR, "scikit-learn")
def select_ridge(library: Any, data: Data) -> Call:
    return lambda: library.estimators.RidgeCV(GRID).fit(data.X, data.y)


def _weights(data: Data) -> Any:
    # Of mean 1, so that a mean of weighted errors and a weighted mean of errors are the same.
    return np.linspace(0.5, 1.5, len(data.y))


@weighted.entry(ESTIMATOR, "scikit-learn")
def select_weighted(library: Any, data: Data) -> Call:
    weights = _weights(data)
    return lambda: library.estimators.RidgeCV(GRID).fit(data.X, data.y, sample_weight=weights)


@per_target.entry(ESTIMATOR, "scikit-learn")
def select_per_target(library: Any, data: Data) -> Call:
    return lambda: library.estimators.RidgeCV(GRID, alpha_per_target=True).fit(data.X, data.y)


@classifier.entry(ESTIMATOR, "scikit-learn")
def select_classifier(library: Any, data: Data) -> Call:
    model = library.estimators.RidgeClassifierCV
    return lambda: model(GRID, scoring="accuracy").fit(data.X, data.y)
