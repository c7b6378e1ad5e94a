"""Linear rankers: of all rows, within queries of ten rows, and from preferences between pairs."""

from functools import partial
from typing import Any, List

import numpy as np

from ..answers import performances, predictions
from ..catalog import LEARNER, Call, Data, Task
from ..judges import close
from ..samples import GRID, a1a, shape, table


def queries(data: Data) -> List[int]:
    return [row // 10 for row in range(len(data.y))]


def query_loss(data: Data, w: Any) -> float:
    residuals = (data.X @ w - data.y).reshape(-1, 10)
    return np.sum((residuals - residuals.mean(axis=1, keepdims=True)) ** 2) + w @ w


def fit_task(name: str, rows: int) -> Task:
    return Task(name, close(), [shape(30, 5), table("wine_quality"), shape(rows, 100)], predictions)


global_fit = fit_task("global-rank-fit", 150000)
query_fit = fit_task("query-rank-fit", 120000)
preference_fit = fit_task("preference-rank-fit", 120000)
# A concordance counts pairs, of which rounding may turn a few.
query_out = Task(
    "rank-leave-query-out",
    close(1e-4),
    [shape(30, 5), table("housing"), shape(3000, 50), shape(30000, 50, large=True)],
    performances,
)
iterative = Task(
    "cg-rank",
    None,
    [shape(30, 50, entries=5), a1a(30000, dense=False), shape(50000, 100000, entries=50)],
    lambda model, data: np.ravel(model.predictor.W),
    query_loss,
)


@global_fit.entry(LEARNER, "rlscore")
def fit_global(library: Any, data: Data) -> Call:
    return partial(library.learner.GlobalRankRLS, data.X, data.y)


@query_fit.entry(LEARNER, "rlscore")
def fit_queries(library: Any, data: Data) -> Call:
    return partial(library.learner.QueryRankRLS, data.X, data.y, queries(data))


@preference_fit.entry(LEARNER, "rlscore")
def fit_preferences(library: Any, data: Data) -> Call:
    """Each row is compared with the three before it, and the higher label is preferred."""
    rows = np.arange(len(data.y))
    pairs = np.hstack([[rows, np.roll(rows, lag)] for lag in (1, 2, 3)])
    preferred, other = np.where(data.y[pairs[0]] > data.y[pairs[1]], pairs, pairs[::-1])
    return partial(library.learner.PPRankRLS, data.X, preferred, other)


@query_out.entry(LEARNER, "rlscore")
def hold_queries_out(library: Any, data: Data) -> Call:
    model, cindex = library.learner.LeaveQueryOutRankRLS, library.measure.cindex
    return partial(model, data.X, data.y, queries(data), regparams=GRID, measure=cindex)


@iterative.entry(LEARNER, "rlscore")
def fit_iteratively(library: Any, data: Data) -> Call:
    return partial(library.learner.CGRankRLS, data.X, data.y, qids=queries(data))
