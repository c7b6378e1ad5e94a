"""Linear ridge: one fit, its predictions, and the choice of a penalty from the grid."""

from typing import Any

import numpy as np

from ..answers import coefficients, learner_choice, performances, predictions, search_choice
from ..catalog import ESTIMATOR, LEARNER, MATCH, Call, Data, Task
from ..judges import close, each
from ..samples import GRID, a1a, classification, folds, shape, splits, table, with_bias_column

CHOICE = each(close(), close())


def penalized_error(data: Data, answer: Any) -> float:
    weights, intercept = answer
    return np.sum((data.X @ weights + intercept - data.y) ** 2) + np.sum(weights**2)


fit = Task(
    "ridge-fit",
    None,
    [
        shape(30, 5),
        a1a(dense=False),
        shape(1000, 195100, entries=200),
        shape(2000, 100, targets=1000),
        shape(15000, 2000, target=MATCH),
    ],
    coefficients,
    penalized_error,
)
rls_fit = Task(
    "rls-fit", close(), [shape(30, 5), a1a(dense=False), shape(20000, 2000)], predictions
)
rls_loo = Task(
    "rls-loo",
    CHOICE,
    [shape(30, 5), a1a(target=15), shape(500, 50, targets=1000), shape(60000, 100)],
    learner_choice,
)
loo = Task(
    "ridge-loo",
    CHOICE,
    [
        shape(30, 5),
        a1a(target=15),
        shape(700, 9000, target=2),
        shape(3000, 150, targets=200, target=2),
        shape(100000, 100),
        shape(1000000, 100, memory_limit=1200, large=True),
    ],
    search_choice,
)
five_fold = Task(
    "ridge-5-fold",
    CHOICE,
    [shape(30, 5), table("wine_quality"), shape(40000, 100), shape(400000, 100, large=True)],
    search_choice,
)
loop = Task(
    "loop-loo", close(), [shape(30, 5), table("housing", standardize=False), shape(100000, 100)]
)
pairs = Task("leave-pair-out", close(), [shape(30, 5), table("housing"), shape(6000, 50)])
pair_auc = Task(
    "leave-pair-out-auc",
    # Equal rows tie in exact arithmetic; the peer lets rounding order those few pairs.
    close(1e-4),
    [shape(30, 5, classification), a1a(1000, target=100)],
    performances,
)


@fit.entry(ESTIMATOR, "scikit-learn", "scikit-learn-intelex")
def fit_ridge(library: Any, data: Data) -> Call:
    return lambda: library.estimators.Ridge().fit(data.X, data.y)


# It decomposes the data, and so falls far behind scikit-learn's Cholesky.
@rls_fit.entry("rlscore", skip="20000x")
@rls_fit.entry(LEARNER)
def fit_rls(library: Any, data: Data) -> Call:
    return lambda: library.learner.RLS(data.X, data.y)


@rls_fit.entry(
    "scikit-learn", read=lambda model, data: model.predict(with_bias_column(data.X_test))
)
def fit_rls_as_ridge(library: Any, data: Data) -> Call:
    X, model = with_bias_column(data.X), library.estimators.Ridge
    return lambda: model(fit_intercept=False, solver="cholesky").fit(X, data.y)


@rls_loo.entry(LEARNER, "rlscore")
def select_rls(library: Any, data: Data) -> Call:
    return lambda: library.learner.LeaveOneOutRLS(data.X, data.y, regparams=GRID)


@rls_loo.entry(
    "scikit-learn",
    read=lambda model, data: [-model.best_score_, model.predict(with_bias_column(data.X_test))],
)
def select_rls_as_ridge(library: Any, data: Data) -> Call:
    X = with_bias_column(data.X)
    return lambda: library.estimators.RidgeCV(GRID, fit_intercept=False).fit(X, data.y)


@loo.entry(ESTIMATOR, "scikit-learn")
def select_ridge(library: Any, data: Data) -> Call:
    return lambda: library.estimators.RidgeCV(GRID).fit(data.X, data.y)


@five_fold.entry(LEARNER, "rlscore", read=learner_choice)
def rls_by_folds(library: Any, data: Data) -> Call:
    held_out = folds(len(data.y), 5)
    return lambda: library.learner.KfoldRLS(data.X, data.y, held_out, regparams=GRID, bias=0.0)


@five_fold.entry(ESTIMATOR)
# It refits for each penalty and fold, and so falls far behind RLScore.
@five_fold.entry("scikit-learn", skip="0000x|wine")
def ridge_by_folds(library: Any, data: Data) -> Call:
    options = {"cv": splits(len(data.y), 5), "scoring": "neg_mean_squared_error"}
    model = library.estimators.RidgeCV
    return lambda: model(GRID, fit_intercept=False, **options).fit(data.X, data.y)


@loop.entry(LEARNER, "rlscore")
def solve_in_a_loop(library: Any, data: Data) -> Call:
    """The search as RLScore's users write it."""

    def errors() -> Any:
        learner, found = library.learner.RLS(data.X, data.y), []
        for regparam in GRID:
            learner.solve(regparam)
            found.append(library.measure.sqerror(data.y, learner.leave_one_out()))
        return found

    return errors


@pairs.entry(LEARNER, "rlscore")
def predict_pairs(library: Any, data: Data) -> Call:
    first, second = np.triu_indices(len(data.y), 1)
    return lambda: library.learner.RLS(data.X, data.y).leave_pair_out(first, second)


@pair_auc.entry(LEARNER, "rlscore")
def all_pairs(library: Any, data: Data) -> Call:
    return lambda: library.learner.LeavePairOutRLS(data.X, data.y, regparams=[2.0**-5, 1.0, 2.0**5])
