"""The rankers, linear with a small and a large input and Gaussian with a medium one."""

from functools import partial
from typing import Any, Callable, Dict, List

import numpy as np

from ..answers import performances, predictions
from ..catalog import LEARNER, Call, Case, Data, Task
from ..judges import close
from ..samples import GRID, classification, folds, regression, shape, with_preferences


def gaussian_case(rows: int, make: Callable[..., Any] = regression) -> Case:
    kernel = {"kernel": "GaussianKernel", "gamma": 0.05}
    return Case(f"{rows}x20-gaussian", lambda: {**make(rows, 20), "kernel": kernel})


def kernel_of(data: Data) -> Dict[str, Any]:
    return getattr(data, "kernel", {})


def queries(data: Data) -> List[int]:
    return [row // 10 for row in range(len(data.y))]


def sizes(make: Callable[..., Any] = regression) -> List[Case]:
    return [shape(30, 5, make), shape(20000, 100, make), gaussian_case(1000, make)]


# A concordance counts pairs, of which rounding may turn a few.
CONCORDANCE = close(1e-4)

global_fit = Task("global-rank-fit", close(), sizes(), predictions)
query_fit = Task("query-rank-fit", close(), sizes(), predictions)
preference_fit = Task("preference-rank-fit", close(), sizes(with_preferences), predictions)
global_loo = Task("global-rank-loo", close(), [shape(30, 5), shape(1000, 50)])
pair_out = Task(
    "rank-leave-pair-out",
    CONCORDANCE,
    [shape(30, 5, classification), shape(300, 50, classification)],
    performances,
)
five_fold = Task(
    "rank-5-fold", CONCORDANCE, [shape(30, 5), shape(1000, 50), gaussian_case(500)], performances
)
query_out = Task(
    "rank-leave-query-out",
    CONCORDANCE,
    [shape(30, 5), shape(1000, 50), gaussian_case(500)],
    performances,
)


@global_fit.entry(LEARNER, "rlscore")
def fit_global(library: Any, data: Data) -> Call:
    return partial(library.learner.GlobalRankRLS, data.X, data.y, **kernel_of(data))


@query_fit.entry(LEARNER, "rlscore")
def fit_queries(library: Any, data: Data) -> Call:
    return partial(library.learner.QueryRankRLS, data.X, data.y, queries(data), **kernel_of(data))


@preference_fit.entry(LEARNER, "rlscore")
def fit_preferences(library: Any, data: Data) -> Call:
    starts, ends = np.ascontiguousarray(data.preferences.T)
    return partial(library.learner.PPRankRLS, data.X, starts, ends, **kernel_of(data))


@global_loo.entry(LEARNER)
def leave_one_out(library: Any, data: Data) -> Call:
    return lambda: library.learner.GlobalRankRLS(data.X, data.y).leave_one_out()


# RLScore 0.8.1's own `leave_one_out` raises AttributeError; this is the loop that it means.
@global_loo.entry("rlscore", setting="holdout of each row")
def hold_each_row_out(library: Any, data: Data) -> Call:
    def predictions() -> Any:
        learner = library.learner.GlobalRankRLS(data.X, data.y)
        return [learner.holdout([row]) for row in range(len(data.y))]

    return predictions


@pair_out.entry(LEARNER, "rlscore")
def leave_pair_out(library: Any, data: Data) -> Call:
    return partial(library.learner.LeavePairOutRankRLS, data.X, data.y, regparams=GRID[5::10])


def _search(library: Any, data: Data) -> Dict[str, Any]:
    return {"regparams": GRID, "measure": library.measure.cindex, **kernel_of(data)}


@five_fold.entry(LEARNER, "rlscore")
def hold_folds_out(library: Any, data: Data) -> Call:
    model = library.learner.KfoldRankRLS
    return partial(model, data.X, data.y, folds(len(data.y), 5), **_search(library, data))


@query_out.entry(LEARNER, "rlscore")
def hold_queries_out(library: Any, data: Data) -> Call:
    model = library.learner.LeaveQueryOutRankRLS
    return partial(model, data.X, data.y, queries(data), **_search(library, data))
