"""The iterative linear learners, on sparse data. Each side stops by its own rule."""

from functools import partial
from typing import Any, Callable, List

import numpy as np

from ..catalog import LEARNER, Call, Case, Data, Task
from ..judges import no_worse
from ..samples import regression, shape, with_preferences


def sizes(make: Callable[..., Any] = regression) -> List[Case]:
    return [shape(30, 50, make, entries=5), shape(30000, 100000, make, entries=50)]


def weights(model: Any, data: Data) -> Any:
    return [np.asarray(model.predictor.W).ravel(), np.asarray(model.predictor.b).ravel()]


def regression_loss(data: Data, answer: Any) -> float:
    w, b = answer
    return np.sum((data.X @ w + b - data.y) ** 2) + w @ w + b @ b


def query_loss(data: Data, answer: Any) -> float:
    w = answer[0]
    residuals = (data.X @ w - data.y).reshape(-1, 10)
    return np.sum((residuals - residuals.mean(axis=1, keepdims=True)) ** 2) + w @ w


def preference_loss(data: Data, answer: Any) -> float:
    w = answer[0]
    scores = (data.X @ w)[data.preferences]
    return np.sum((1 - scores[:, 0] + scores[:, 1]) ** 2) + w @ w


rls = Task("cg-rls", no_worse(regression_loss), sizes(), weights)
rank = Task("cg-rank", no_worse(query_loss), sizes(), weights)
preferences = Task(
    "cg-preference-rank", no_worse(preference_loss), sizes(with_preferences), weights
)


@rls.entry(LEARNER, "rlscore")
def fit_rls(library: Any, data: Data) -> Call:
    return partial(library.learner.CGRLS, data.X, data.y)


@rank.entry(LEARNER, "rlscore")
def fit_rank(library: Any, data: Data) -> Call:
    qids = [row // 10 for row in range(len(data.y))]
    return partial(library.learner.CGRankRLS, data.X, data.y, qids=qids)


@preferences.entry(LEARNER, "rlscore")
def fit_preferences(library: Any, data: Data) -> Call:
    from importlib import import_module

    model = import_module(f"{library.__name__}.learner.cg_rankrls").PCGRankRLS
    return partial(model, data.X, data.preferences)
