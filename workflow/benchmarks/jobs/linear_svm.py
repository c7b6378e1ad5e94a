"""Linear SVMs with the squared hinge loss."""

from typing import Any

import numpy as np

from ..answers import coefficients
from ..catalog import ESTIMATOR, Call, Data, Task
from ..judges import close, no_worse
from ..samples import a1a, classification, shape, splits, table
from .linear_fit import with_bias_column


def candidates(data: Data) -> Any:
    """Fifty values of C: the lab's for its unscaled data, and larger ones for standardized data."""
    return np.logspace(-6, -2, 50) if data.X.std() > 2 else np.logspace(-2, 2, 50)


def objective(data: Data, answer: Any) -> float:
    W, intercepts = answer
    classes = np.unique(data.y)
    signs = np.where(data.y[:, None] == classes[-W.shape[1] :], 1, -1)
    return np.sum(np.maximum(1 - signs * (data.X @ W + intercepts), 0) ** 2) + np.sum(W**2) / 2


fit = Task(
    "linear-svc-fit",
    no_worse(objective),
    [
        shape(30, 5, classification),
        table("breast_cancer", standardize=False),
        shape(300000, 20, classification),
        shape(200, 5000, classification),
        shape(5000, 50, classification, classes=5),
        shape(16000, 150000, classification, entries=50),
        a1a(dense=False),
    ],
    coefficients,
)
# Where the peer stops early, a row or two near the boundary fall on the other side.
search = Task(
    "linear-svc-cv",
    close(5e-3),
    [
        shape(50, 5, classification),
        *(table("breast_cancer", scaled, target=20) for scaled in (False, True)),
    ],
)


@fit.entry(ESTIMATOR, "scikit-learn")
def fit_svm(library: Any, data: Data) -> Call:
    return lambda: library.estimators.LinearSVC().fit(data.X, data.y)


# liblinear penalizes its intercept, so here both sides get a column of ones in place of one.
@search.entry(ESTIMATOR, read=lambda model, data: model.cv_scores_)
def search_ours(library: Any, data: Data) -> Call:
    X, cv, Cs = with_bias_column(data.X), splits(len(data.y), 10), candidates(data)
    return lambda: library.estimators.LinearSVCCV(Cs=Cs, cv=cv, fit_intercept=False).fit(X, data.y)


@search.entry(
    "scikit-learn",
    setting="GridSearchCV on all cores",
    read=lambda model, data: model.cv_results_["mean_test_score"],
)
def grid_search(library: Any, data: Data) -> Call:
    from sklearn.model_selection import GridSearchCV

    X, cv, Cs = with_bias_column(data.X), splits(len(data.y), 10), candidates(data)
    model = library.estimators.LinearSVC(fit_intercept=False)
    return lambda: GridSearchCV(model, {"C": Cs}, cv=cv, n_jobs=-1).fit(X, data.y)


@search.entry("scikit-learn", setting="a plain loop")
def loop(library: Any, data: Data) -> Call:
    X, y, cv = with_bias_column(data.X), data.y, splits(len(data.y), 10)

    def accuracy(C: float, train: Any, test: Any) -> float:
        model = library.estimators.LinearSVC(C=C, fit_intercept=False).fit(X[train], y[train])
        return np.mean(model.predict(X[test]) == y[test])

    return lambda: [np.mean([accuracy(C, *split) for split in cv]) for C in candidates(data)]
