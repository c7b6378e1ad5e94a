"""Choose a linear model's penalty by folds, without an intercept, as all sides can."""

from typing import Any

import numpy as np

from ..answers import himalaya_choice, learner_choice, search_choice
from ..catalog import ESTIMATOR, LEARNER, Call, Data, Task
from ..judges import close, each
from ..samples import GRID, folds, shape, splits

task = Task(
    "ridge-5-fold",
    each(close(), close()),
    [shape(30, 5), shape(10000, 100), shape(200, 5000), shape(500, 50, targets=1000)],
    search_choice,
)


@task.entry(LEARNER, "rlscore", read=learner_choice)
def learner(library: Any, data: Data) -> Call:
    held_out = folds(len(data.y), 5)
    return lambda: library.learner.KfoldRLS(data.X, data.y, held_out, regparams=GRID, bias=0.0)


@task.entry(ESTIMATOR, "scikit-learn")
def estimator(library: Any, data: Data) -> Call:
    options = {"cv": splits(len(data.y), 5), "scoring": "neg_mean_squared_error"}
    model = library.estimators.RidgeCV
    return lambda: model(GRID, fit_intercept=False, **options).fit(data.X, data.y)


# It forms a test × train matrix for each penalty, which takes half a minute on 10,000 rows.
@task.entry("himalaya", read=himalaya_choice, skip="10000x|x5000")
def himalaya(library: Any, data: Data) -> Call:
    options = {"cv": splits(len(data.y), 5), "solver_params": {"local_alpha": False, "warn": False}}
    return lambda: library.ridge.RidgeCV(GRID, **options).fit(data.X, data.y)


@task.entry("himalaya", setting="linear kernel", read=himalaya_choice, skip="x(5|50|100)\\b")
def himalaya_dual(library: Any, data: Data) -> Call:
    cv = splits(len(data.y), 5)
    return lambda: library.kernel_ridge.KernelRidgeCV(GRID, cv=cv).fit(data.X, data.y)


groups = Task(
    "ridge-leave-group-out", each(close(), close()), [shape(30, 5), shape(1000, 50)], learner_choice
)


@groups.entry(LEARNER, "rlscore")
def groups_learner(library: Any, data: Data) -> Call:
    held_out = folds(len(data.y), len(data.y) // 10)
    return lambda: library.learner.KfoldRLS(data.X, data.y, held_out, regparams=GRID, bias=0.0)


@groups.entry(ESTIMATOR, read=search_choice)
def groups_estimator(library: Any, data: Data) -> Call:
    ids, model = np.arange(len(data.y)) % (len(data.y) // 10), library.estimators.RidgeCV
    return lambda: model(GRID, fit_intercept=False).fit(data.X, data.y, groups=ids)
