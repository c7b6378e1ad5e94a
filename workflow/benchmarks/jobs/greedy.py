"""Select up to 20 features by leave-one-out error."""

from typing import Any

from ..catalog import ESTIMATOR, LEARNER, Call, Data, Task
from ..judges import close
from ..samples import a1a, shape

# Equal columns tie, so the errors are compared and not the indices.
task = Task(
    "greedy",
    close(),
    [shape(30, 10), shape(300, 5000), a1a(target=15)],
    lambda model, data: model.performances,
)
without_bias = Task("greedy-no-bias", close(), [shape(30, 10), shape(3000, 300)], task.read)


def _count(data: Data) -> int:
    return min(20, data.X.shape[1] // 2)


@task.entry(LEARNER, "rlscore")
def learner(library: Any, data: Data) -> Call:
    return lambda: library.learner.GreedyRLS(data.X, data.y, _count(data))


@without_bias.entry(ESTIMATOR, read=lambda model, data: model.errors_)
def estimator(library: Any, data: Data) -> Call:
    model = library.estimators.GreedySelector
    return lambda: model(_count(data), fit_intercept=False).fit(data.X, data.y)


@without_bias.entry("rlscore")
def learner_without_bias(library: Any, data: Data) -> Call:
    return lambda: library.learner.GreedyRLS(data.X, data.y, _count(data), bias=0.0)
