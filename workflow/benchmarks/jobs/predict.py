"""Predict from a fitted model, for one row and for many; and form kernel matrices."""

from typing import Any

from ..catalog import ESTIMATOR, LEARNER, Call, Data, Task
from ..judges import close
from ..samples import classification, gaussian, shape, width

KERNEL_CASES = [shape(30, 5, test_rows=1), shape(1000, 20, test_rows=10000)]

linear = Task(
    "linear-predict",
    close(),
    [
        shape(30, 5, test_rows=1),
        shape(300, 20, test_rows=300000),
        shape(300, 100, targets=1000, test_rows=3000),
        shape(300, 195100, entries=200, test_rows=10000),
    ],
)
kernel = Task("gaussian-predict", close(), KERNEL_CASES)
CLASSES = [
    shape(30, 5, classification, test_rows=1),
    shape(2000, 20, classification, test_rows=10000),
]
# The peers' fits stop at their own tolerances.
svc = Task("svc-predict", close(1e-2), CLASSES)
logistic = Task("logistic-predict", close(1e-4), CLASSES)
gaussian_matrix = Task(
    "gaussian-kernel",
    close(),
    [*KERNEL_CASES, shape(1000, 195100, entries=200, test_rows=1000)],
    lambda K, data: K[:100],
)
polynomial_matrix = Task("polynomial-kernel", close(), KERNEL_CASES, lambda K, data: K[:100])


def _predict(model: Any, data: Data) -> Call:
    return lambda: model.predict(data.X_test)


@linear.entry(LEARNER, "rlscore")
def linear_learner(library: Any, data: Data) -> Call:
    return _predict(library.learner.RLS(data.X, data.y, bias=0.0), data)


@linear.entry(ESTIMATOR)
def linear_estimator(library: Any, data: Data) -> Call:
    return _predict(library.estimators.Ridge(fit_intercept=False).fit(data.X, data.y), data)


@linear.entry("scikit-learn")
def linear_scikit_learn(library: Any, data: Data) -> Call:
    model = library.estimators.Ridge(fit_intercept=False, solver="cholesky")
    return _predict(model.fit(data.X, data.y), data)


@kernel.entry(LEARNER, "rlscore")
def kernel_learner(library: Any, data: Data) -> Call:
    return _predict(library.learner.RLS(data.X, data.y, **gaussian(data)), data)


@kernel.entry(ESTIMATOR)
def kernel_estimator(library: Any, data: Data) -> Call:
    model = library.estimators.KernelRidge(kernel="rbf", gamma=width(data), fit_intercept=False)
    return _predict(model.fit(data.X, data.y), data)


@kernel.entry("scikit-learn")
def kernel_scikit_learn(library: Any, data: Data) -> Call:
    model = library.estimators.KernelRidge(kernel="rbf", gamma=width(data))
    return _predict(model.fit(data.X, data.y), data)


@svc.entry(ESTIMATOR, "scikit-learn", "scikit-learn-intelex")
def svc_scores(library: Any, data: Data) -> Call:
    model = library.estimators.SVC(gamma=width(data)).fit(data.X, data.y)
    return lambda: model.decision_function(data.X_test)


@logistic.entry(ESTIMATOR, "scikit-learn", "scikit-learn-intelex")
def probabilities(library: Any, data: Data) -> Call:
    model = library.estimators.LogisticRegression(tol=1e-8).fit(data.X, data.y)
    return lambda: model.predict_proba(data.X_test)


@gaussian_matrix.entry(LEARNER, "rlscore")
def gaussian_learner(library: Any, data: Data) -> Call:
    return lambda: library.kernel.GaussianKernel(data.X, gamma=0.05).getKM(data.X_test)


@gaussian_matrix.entry("scikit-learn")
def gaussian_scikit_learn(library: Any, data: Data) -> Call:
    from sklearn.metrics.pairwise import rbf_kernel

    return lambda: rbf_kernel(data.X_test, data.X, gamma=0.05)


@polynomial_matrix.entry(LEARNER, "rlscore")
def polynomial_learner(library: Any, data: Data) -> Call:
    return lambda: library.kernel.PolynomialKernel(data.X, degree=3, coef0=1).getKM(data.X_test)


@polynomial_matrix.entry("scikit-learn")
def polynomial_scikit_learn(library: Any, data: Data) -> Call:
    from sklearn.metrics.pairwise import polynomial_kernel

    return lambda: polynomial_kernel(data.X_test, data.X, degree=3, gamma=1.0, coef0=1)
