"""Gaussian kernel ridge. RLScore and scikit-learn have no intercept here, so none is fitted."""

from typing import Any

from ..answers import himalaya_choice, learner_choice, predictions, search_choice
from ..catalog import ESTIMATOR, LEARNER, Call, Data, Task
from ..judges import close, each
from ..samples import GRID, classification, folds, gaussian, shape, splits, width

HEADLINES = [
    shape(2000, 20, curve=True, target=3, warm_up="500x20"),
    shape(4000, 20, curve=True, target=3, warm_up="500x20"),
]
SMALLER = [shape(rows, 20, curve=True) for rows in (30, 120, 500)]

fit = Task(
    "gaussian-fit",
    close(),
    [shape(30, 5), shape(500, 20), shape(1500, 20), shape(700, 20, targets=1000)],
    predictions,
)
leave_one_out = Task(
    "gaussian-loo",
    each(close(), close()),
    [*SMALLER, *HEADLINES, shape(300, 20, targets=1000)],
    learner_choice,
)
ten_fold = Task("gaussian-10-fold", each(close(), close()), [*SMALLER, *HEADLINES], learner_choice)
classes = Task(
    "gaussian-classifier-loo",
    close(),
    [shape(30, 5, classification, classes=3), shape(777, 33, classification, classes=5)],
    predictions,
)


@fit.entry(LEARNER, "rlscore")
def fit_learner(library: Any, data: Data) -> Call:
    return lambda: library.learner.RLS(data.X, data.y, **gaussian(data))


@fit.entry(ESTIMATOR)
def fit_estimator(library: Any, data: Data) -> Call:
    model = library.estimators.KernelRidge
    return lambda: model(kernel="rbf", gamma=width(data), fit_intercept=False).fit(data.X, data.y)


@fit.entry("scikit-learn")
def fit_scikit_learn(library: Any, data: Data) -> Call:
    model = library.estimators.KernelRidge
    return lambda: model(kernel="rbf", gamma=width(data)).fit(data.X, data.y)


@fit.entry("himalaya")
def fit_himalaya(library: Any, data: Data) -> Call:
    model, parameters = library.kernel_ridge.KernelRidge, {"gamma": width(data)}
    return lambda: model(kernel="rbf", kernel_params=parameters).fit(data.X, data.y)


@leave_one_out.entry(LEARNER, "rlscore")
def leave_one_out_learner(library: Any, data: Data) -> Call:
    return lambda: library.learner.LeaveOneOutRLS(data.X, data.y, regparams=GRID, **gaussian(data))


def _search(library: Any, data: Data, cv: Any) -> Call:
    model = library.estimators.KernelRidgeCV
    return lambda: model(GRID, gammas=[width(data)], fit_intercept=False, cv=cv).fit(data.X, data.y)


@leave_one_out.entry(ESTIMATOR, read=search_choice, skip="4000")
def leave_one_out_estimator(library: Any, data: Data) -> Call:
    return _search(library, data, None)


@ten_fold.entry(LEARNER, "rlscore")
def ten_fold_learner(library: Any, data: Data) -> Call:
    held_out, model = folds(len(data.y), 10), library.learner.KfoldRLS
    return lambda: model(data.X, data.y, held_out, regparams=GRID, **gaussian(data))


@ten_fold.entry(ESTIMATOR, read=search_choice, skip="4000")
def ten_fold_estimator(library: Any, data: Data) -> Call:
    return _search(library, data, splits(len(data.y), 10))


# It decomposes each fold's kernel anew, which takes minutes on 4000 rows.
@ten_fold.entry("himalaya", read=himalaya_choice, skip="4000")
def ten_fold_himalaya(library: Any, data: Data) -> Call:
    options = {"kernel_params": {"gamma": width(data)}, "cv": splits(len(data.y), 10)}
    return lambda: library.kernel_ridge.KernelRidgeCV(GRID, "rbf", **options).fit(data.X, data.y)


@classes.entry(ESTIMATOR, read=lambda model, data: model.decision_function(data.X_test))
def classes_estimator(library: Any, data: Data) -> Call:
    model = library.estimators.KernelRidgeClassifierCV
    return lambda: model(GRID, gammas=[width(data)], fit_intercept=False).fit(data.X, data.y)


@classes.entry("rlscore")
def classes_learner(library: Any, data: Data) -> Call:
    Y, model = library.utilities.multiclass.to_one_vs_all(data.y), library.learner.LeaveOneOutRLS
    return lambda: model(data.X, Y, regparams=GRID, **gaussian(data))
