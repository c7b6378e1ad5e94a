"""The Gaussian SVM, at C = 1 and gamma = 0.05."""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from ..catalog import ESTIMATOR, Call, Data, Task
from ..judges import close, each, no_worse
from ..samples import a1a, classification, shape

GAMMA = 0.05


def dual_objective(data: Data, answer: Any) -> float:
    """½aᵀKa − Σ|a| for the signed coefficients a, or infinity where they are not feasible."""
    support, signed = answer
    sizes = signed * data.y[support]
    if sizes.min() < 0 or sizes.max() > 1 + 1e-9 or abs(signed.sum()) > 1e-6:
        return np.inf
    vectors = data.X[support]
    kernel = np.exp(-GAMMA * cdist(vectors, vectors, "sqeuclidean"))
    return signed @ kernel @ signed / 2 - sizes.sum()


def solution(model: Any, data: Data) -> Any:
    return [[model.support_, np.ravel(model.dual_coef_)], model.decision_function(data.X_test)]


# Every side stops when the optimality conditions hold to 1e-3.
task = Task(
    "svc-fit",
    each(no_worse(dual_objective, 1e-5), close(1e-2)),
    [
        *(shape(rows, 20, classification, curve=True) for rows in (30, 300, 1500, 6000)),
        a1a(10000),
    ],
    solution,
)
multiclass = Task(
    "multiclass-svc-fit",
    close(1e-2),
    [shape(30, 5, classification, classes=3), shape(3000, 33, classification, classes=5)],
    lambda model, data: model.set_params(decision_function_shape="ovo").decision_function(
        data.X_test
    ),
)


@multiclass.entry(ESTIMATOR, "scikit-learn-intelex")
@task.entry(ESTIMATOR, "scikit-learn-intelex")
def fit(library: Any, data: Data) -> Call:
    return lambda: library.estimators.SVC(gamma=GAMMA).fit(data.X, data.y)


@multiclass.entry("scikit-learn", setting="2 GB kernel cache")
@task.entry("scikit-learn", setting="2 GB kernel cache")
def fit_cached(library: Any, data: Data) -> Call:
    return lambda: library.estimators.SVC(gamma=GAMMA, cache_size=2000).fit(data.X, data.y)
