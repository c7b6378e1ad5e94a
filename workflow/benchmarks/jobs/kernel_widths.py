"""Search eleven Gaussian widths and the penalty grid by leave-one-out."""

from typing import Any

import numpy as np

from ..catalog import ESTIMATOR, LEARNER, Call, Data, Task
from ..judges import close
from ..samples import GRID, a1a, shape, table

# Wider kernels are singular to rounding, and there the peer's cut of small eigenvalues decides.
GAMMAS = [2.0**power for power in range(-7, 4)]

full = Task("gaussian-widths", close(1e-5), [shape(30, 5), table("housing")])
reduced = Task(
    "reduced-set-widths",
    close(1e-5),
    [shape(300, 20), a1a(target=15, warm_up="300x20")],
)


def _errors(library: Any, data: Data, basis: Any) -> Call:
    options = {"kernel": "GaussianKernel", "basis_vectors": basis, "regparams": GRID}
    model = library.learner.LeaveOneOutRLS
    return lambda: [model(data.X, data.y, gamma=g, **options).cv_performances for g in GAMMAS]


@full.entry(LEARNER, "rlscore")
def full_learner(library: Any, data: Data) -> Call:
    return _errors(library, data, None)


@full.entry(ESTIMATOR, read=lambda model, data: -model.cv_scores_)
def full_estimator(library: Any, data: Data) -> Call:
    model = library.estimators.KernelRidgeCV
    return lambda: model(GRID, gammas=GAMMAS, fit_intercept=False).fit(data.X, data.y)


@reduced.entry(LEARNER, "rlscore")
def reduced_learner(library: Any, data: Data) -> Call:
    distinct = np.sort(np.unique(data.X[:300], axis=0, return_index=True)[1])
    return _errors(library, data, data.X[distinct[:100]])
