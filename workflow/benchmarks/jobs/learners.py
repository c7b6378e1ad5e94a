"""RLScore's other learners: conjugate gradients and greedy selection."""

from functools import partial
from typing import Any

import numpy as np

from ..catalog import LEARNER, Call, Data, Task
from ..judges import close
from ..samples import a1a, shape


def regression_loss(data: Data, answer: Any) -> float:
    w, b = answer
    return np.sum((data.X @ w + b - data.y) ** 2) + w @ w + b @ b


iterative = Task(
    "cg-rls",
    None,
    [
        shape(30, 50, entries=5),
        a1a(dense=False),
        shape(60000, 200000, entries=50),
        shape(600000, 200000, entries=50, large=True),
    ],
    lambda model, data: [np.ravel(model.predictor.W), np.ravel(model.predictor.b)],
    regression_loss,
)
# Equal columns tie, so the errors are compared and not the indices.
greedy = Task(
    "greedy",
    close(),
    [shape(30, 10), a1a(target=15), shape(300000, 120, large=True)],
    lambda model, data: model.performances,
)


@iterative.entry(LEARNER, "rlscore")
def fit_iteratively(library: Any, data: Data) -> Call:
    return partial(library.learner.CGRLS, data.X, data.y)


@greedy.entry(LEARNER, "rlscore")
def select_features(library: Any, data: Data) -> Call:
    return partial(library.learner.GreedyRLS, data.X, data.y, min(20, data.X.shape[1] // 2))
