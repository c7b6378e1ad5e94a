"""Logistic regression. Peers keep their default tolerance."""

from typing import Any

import numpy as np

from ..answers import coefficients
from ..catalog import ESTIMATOR, Call, Data, Task
from ..judges import close, no_worse
from ..samples import a1a, classification, shape, splits


def objective(data: Data, answer: Any) -> float:
    W, intercepts = answer
    scores = data.X @ W + intercepts
    if W.shape[1] == 1:
        scores = np.c_[np.zeros(len(scores)), scores]
    own = scores[np.arange(len(scores)), np.unique(data.y, return_inverse=True)[1]]
    return np.sum(np.logaddexp.reduce(scores, axis=1) - own) + np.sum(W**2) / 2


fit = Task(
    "logistic-fit",
    no_worse(objective),
    [
        *(shape(rows, 20, classification, curve=True) for rows in (30, 3000, 300000)),
        shape(200, 5000, classification),
        shape(5000, 50, classification, classes=5),
        shape(16000, 150000, classification, entries=50),
        a1a(dense=False),
    ],
    coefficients,
)
search = Task(
    "logistic-cv",
    close(2e-3),
    [shape(100, 5, classification), a1a(target=3)],
    lambda model, data: model.scores_.mean(axis=0),
)


@fit.entry(ESTIMATOR, "scikit-learn", "scikit-learn-intelex")
def fit_default(library: Any, data: Data) -> Call:
    return lambda: library.estimators.LogisticRegression().fit(data.X, data.y)


@fit.entry("scikit-learn", setting="newton-cholesky", skip="x5000|x150000")
def fit_newton(library: Any, data: Data) -> Call:
    model = library.estimators.LogisticRegression
    return lambda: model(solver="newton-cholesky").fit(data.X, data.y)


def _search(library: Any, data: Data, **options: Any) -> Call:
    options.update(Cs=np.logspace(-4, 4, 10), cv=splits(len(data.y), 5), scoring="neg_log_loss")
    return lambda: library.estimators.LogisticRegressionCV(**options).fit(data.X, data.y)


@search.entry(ESTIMATOR, read=lambda model, data: model.cv_scores_)
def search_ours(library: Any, data: Data) -> Call:
    return _search(library, data)


@search.entry("scikit-learn", setting="newton-cholesky")
def search_newton(library: Any, data: Data) -> Call:
    options = {"l1_ratios": (0,), "use_legacy_attributes": False}
    return _search(library, data, solver="newton-cholesky", **options)


@search.entry("scikit-learn", setting="newton-cholesky on all cores")
def search_newton_in_processes(library: Any, data: Data) -> Call:
    options = {"l1_ratios": (0,), "use_legacy_attributes": False, "n_jobs": -1}
    return _search(library, data, solver="newton-cholesky", **options)
