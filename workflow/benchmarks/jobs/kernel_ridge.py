"""Gaussian kernel ridge. RLScore and scikit-learn have no intercept here, so none is fitted."""

from typing import Any

import numpy as np

from ..answers import learner_choice, predictions, search_choice
from ..catalog import ESTIMATOR, LEARNER, Call, Data, Task
from ..judges import close, each
from ..samples import GRID, folds, gaussian, shape, splits, table, width

SEARCHES = [shape(30, 20), table("housing"), shape(2000, 20, target=3), shape(4000, 20, target=3)]
# Ten times the arithmetic of the last. RLScore would take minutes for ten folds of it.
LARGE = shape(8600, 20, large=True)

fit = Task(
    "gaussian-fit", close(), [shape(30, 5), table("housing"), table("wine_quality")], predictions
)
leave_one_out = Task("gaussian-loo", each(close(), close()), [*SEARCHES, LARGE], learner_choice)
ten_fold = Task("gaussian-10-fold", each(close(), close()), SEARCHES, learner_choice)


@fit.entry(LEARNER)
# It decomposes the kernel matrix, and so falls far behind scikit-learn's Cholesky.
@fit.entry("rlscore", skip="wine")
def fit_learner(library: Any, data: Data) -> Call:
    return lambda: library.learner.RLS(data.X, data.y, **gaussian(data))


@fit.entry("scikit-learn")
def fit_estimator(library: Any, data: Data, **options: Any) -> Call:
    model = library.estimators.KernelRidge
    return lambda: model(kernel="rbf", gamma=width(data), **options).fit(data.X, data.y)


@fit.entry(ESTIMATOR)
def fit_without_intercept(library: Any, data: Data) -> Call:
    return fit_estimator(library, data, fit_intercept=False)


@leave_one_out.entry(LEARNER, "rlscore")
def leave_one_out_learner(library: Any, data: Data) -> Call:
    return lambda: library.learner.LeaveOneOutRLS(data.X, data.y, regparams=GRID, **gaussian(data))


def _search(library: Any, data: Data, cv: Any) -> Call:
    model = library.estimators.KernelRidgeCV
    return lambda: model(GRID, gammas=[width(data)], fit_intercept=False, cv=cv).fit(data.X, data.y)


# On the longest cases one interface stands for both, since they share their solver.
@leave_one_out.entry(ESTIMATOR, read=search_choice, skip="4000|8600")
def leave_one_out_estimator(library: Any, data: Data) -> Call:
    return _search(library, data, None)


@ten_fold.entry(LEARNER, "rlscore")
def ten_fold_learner(library: Any, data: Data) -> Call:
    held_out, model = folds(len(data.y), 10), library.learner.KfoldRLS
    return lambda: model(data.X, data.y, held_out, regparams=GRID, **gaussian(data))


@ten_fold.entry(ESTIMATOR, read=search_choice, skip="4000")
def ten_fold_estimator(library: Any, data: Data) -> Call:
    return _search(library, data, splits(len(data.y), 10))


# It decomposes each fold's kernel anew, and so falls far behind RLScore on thousands of rows.
@ten_fold.entry(
    "himalaya",
    read=lambda model, data: [-np.mean(model.cv_scores_), model.predict(data.X_test)],
    skip="00x",
)
def ten_fold_himalaya(library: Any, data: Data) -> Call:
    options = {"kernel_params": {"gamma": width(data)}, "cv": splits(len(data.y), 10)}
    return lambda: library.kernel_ridge.KernelRidgeCV(GRID, "rbf", **options).fit(data.X, data.y)
