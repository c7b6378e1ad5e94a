"""The Gaussian SVM, at C = 1 and gamma = 0.05."""

from typing import Any

import numpy as np

from ..catalog import ESTIMATOR, Call, Data, Task
from ..judges import close
from ..samples import a1a, classification, shape

GAMMA = 0.05


def dual_objective(data: Data, answer: Any) -> float:
    """½aᵀKa − Σ|a| for the signed coefficients a, or infinity where they are not feasible."""
    support, signed, _ = answer
    sizes = signed * data.y[support]
    if sizes.min() < 0 or sizes.max() > 1 + 1e-9 or abs(signed.sum()) > 1e-6:
        return np.inf
    vectors = data.X[support]
    squares = np.sum(vectors**2, axis=1)
    total = 0.0
    for rows in np.array_split(np.arange(len(support)), len(support) // 200 + 1):
        distances = squares[rows, None] + squares - 2 * vectors[rows] @ vectors.T
        total += signed[rows] @ np.exp(-GAMMA * distances) @ signed
    return total / 2 - sizes.sum()


def solution(model: Any, data: Data) -> Any:
    return [model.support_, np.ravel(model.dual_coef_), model.decision_function(data.X_test)]


# Every side stops when the optimality conditions hold to 1e-3.
task = Task(
    "svc-fit",
    lambda data, ours, theirs: close(1e-2)(data, ours[2], theirs[2]),
    [
        shape(30, 20, classification),
        shape(3000, 20, classification, curve=True),
        a1a(10000, target=2),
        shape(20000, 20, classification),
        # Nine times the kernel values of the last.
        shape(60000, 20, classification, large=True),
    ],
    solution,
    dual_objective,
    slack=1e-5,
)


@task.sweep(ESTIMATOR, "scikit-learn", "scikit-learn-intelex", tol=[1, 1e-1, 1e-2, 1e-3, 1e-5])
@task.entry(ESTIMATOR, "scikit-learn-intelex")
# On many rows it falls far behind its Intel extension.
@task.entry("scikit-learn", skip="0000")
def fit(library: Any, data: Data, **options: Any) -> Call:
    return lambda: library.estimators.SVC(gamma=GAMMA, **options).fit(data.X, data.y)
