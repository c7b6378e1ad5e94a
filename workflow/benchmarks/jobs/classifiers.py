"""Logistic regression and the linear SVM, with the L2 penalty. Peers keep their tolerance."""

from typing import Any

import numpy as np

from ..answers import coefficients
from ..catalog import ESTIMATOR, Call, Data, Task
from ..judges import close
from ..samples import a1a, classification, shape, splits, table, with_bias_column

TOLERANCES = [1e-1, 1e-2, 1e-3, 1e-4, 1e-6, 1e-8]
FITS = [
    shape(30, 5, classification),
    a1a(dense=False, curve=True),
    shape(16000, 150000, classification, entries=50),
    shape(500000, 30, classification),
    shape(160000, 150000, classification, entries=50, large=True),
]


def _margins(data: Data, answer: Any) -> Any:
    w, intercept = answer
    return data.y * (data.X @ w + intercept)[:, 0]


def logistic_objective(data: Data, answer: Any) -> float:
    return np.sum(np.logaddexp(0, -_margins(data, answer))) + np.sum(answer[0] ** 2) / 2


def svm_objective(data: Data, answer: Any) -> float:
    return np.sum(np.maximum(1 - _margins(data, answer), 0) ** 2) + np.sum(answer[0] ** 2) / 2


def cv_scores(model: Any, data: Data) -> Any:
    return model.cv_scores_


logistic = Task("logistic-fit", None, FITS, coefficients, logistic_objective)
logistic_cv = Task(
    "logistic-cv",
    close(2e-3),
    [shape(100, 5, classification), a1a(target=8)],
    lambda model, data: model.scores_.mean(axis=0),
)
svm = Task("linear-svc-fit", None, FITS, coefficients, svm_objective)
# Where the peer stops early, a row or two near the boundary fall on the other side.
svm_cv = Task(
    "linear-svc-cv",
    close(5e-3),
    [
        shape(50, 5, classification),
        *(table("breast_cancer", scaled, target=20) for scaled in (False, True)),
        shape(2000, 20, classification),
    ],
)


@logistic.sweep(ESTIMATOR, "scikit-learn", tol=TOLERANCES)
@logistic.entry(ESTIMATOR, "scikit-learn", "scikit-learn-intelex")
def fit_logistic(library: Any, data: Data, **options: Any) -> Call:
    model = library.estimators.LogisticRegression
    return lambda: model(max_iter=1000, **options).fit(data.X, data.y)


@logistic.entry("scikit-learn", setting="newton-cholesky", skip="x150000")
def fit_by_newton(library: Any, data: Data) -> Call:
    return fit_logistic(library, data, solver="newton-cholesky")


@logistic_cv.entry(ESTIMATOR, read=cv_scores)
def search_logistic(library: Any, data: Data, **options: Any) -> Call:
    options.update(Cs=np.logspace(-4, 4, 10), cv=splits(len(data.y), 5), scoring="neg_log_loss")
    return lambda: library.estimators.LogisticRegressionCV(**options).fit(data.X, data.y)


@logistic_cv.entry("scikit-learn", setting="newton-cholesky")
def search_by_newton(library: Any, data: Data, **options: Any) -> Call:
    options.update(solver="newton-cholesky", l1_ratios=(0,), use_legacy_attributes=False)
    return search_logistic(library, data, **options)


@logistic_cv.entry("scikit-learn", setting="newton-cholesky on all cores")
def search_in_processes(library: Any, data: Data) -> Call:
    return search_by_newton(library, data, n_jobs=-1)


@svm.sweep(ESTIMATOR, "scikit-learn", tol=TOLERANCES)
@svm.entry(ESTIMATOR, "scikit-learn")
def fit_svm(library: Any, data: Data, **options: Any) -> Call:
    """Without an intercept, since liblinear penalises its own and so has another optimum."""
    return lambda: library.estimators.LinearSVC(fit_intercept=False, **options).fit(data.X, data.y)


def _svm_search(data: Data) -> Any:
    """The features, the folds and fifty values of C, which are smaller for unscaled data.

    liblinear penalises its intercept, so both sides get a column of ones in place of one.
    """
    Cs = np.logspace(-6, -2, 50) if data.X.std() > 2 else np.logspace(-2, 2, 50)
    return with_bias_column(data.X), splits(len(data.y), 10), Cs


@svm_cv.entry(ESTIMATOR, read=cv_scores)
def search_svm(library: Any, data: Data) -> Call:
    X, cv, Cs = _svm_search(data)
    return lambda: library.estimators.LinearSVCCV(Cs=Cs, cv=cv, fit_intercept=False).fit(X, data.y)


@svm_cv.entry(
    "scikit-learn",
    setting="GridSearchCV on all cores",
    read=lambda model, data: model.cv_results_["mean_test_score"],
)
def grid_search(library: Any, data: Data) -> Call:
    from sklearn.model_selection import GridSearchCV

    X, cv, Cs = _svm_search(data)
    model = library.estimators.LinearSVC(fit_intercept=False)
    return lambda: GridSearchCV(model, {"C": Cs}, cv=cv, n_jobs=-1).fit(X, data.y)


@svm_cv.entry("scikit-learn", setting="a plain loop")
def loop(library: Any, data: Data) -> Call:
    X, cv, Cs = _svm_search(data)

    def accuracy(C: float, train: Any, test: Any) -> float:
        model = library.estimators.LinearSVC(C=C, fit_intercept=False).fit(X[train], data.y[train])
        return np.mean(model.predict(X[test]) == data.y[test])

    return lambda: [np.mean([accuracy(C, *split) for split in cv]) for C in Cs]
