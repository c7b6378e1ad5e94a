"""Select up to 20 features by leave-one-out error."""

from typing import Any

from ..catalog import LEARNER, Call, Data, Task
from ..judges import close
from ..samples import a1a, shape

# Equal columns tie, so the errors are compared and not the indices.
task = Task(
    "greedy",
    close(),
    [shape(30, 10), shape(300, 5000), a1a(target=15)],
    lambda model, data: model.performances,
)


@task.entry(LEARNER, "rlscore")
def learner(library: Any, data: Data) -> Call:
    return lambda: library.learner.GreedyRLS(data.X, data.y, min(20, data.X.shape[1] // 2))
