"""The performance measures, on 30 scores and on many."""

from functools import partial
from typing import Any, Dict, List

import numpy as np

from ..catalog import LEARNER, Call, Case, Data, Task
from ..judges import close


def scores(rows: int, labels: str) -> Dict[str, Any]:
    generator = np.random.RandomState(0)
    truth = generator.randn(rows, 5) if labels == "classes" else generator.randn(rows)
    P = truth + generator.randn(*truth.shape)
    if labels == "classes":
        return {"Y": np.where(truth == truth.max(1, keepdims=True), 1.0, -1.0), "P": P}
    return {"Y": np.sign(truth) if labels == "signs" else truth, "P": P}


def measure(name: str, labels: str, cases: List[Case]) -> Task:
    cases = [case._replace(make=partial(case.make, labels)) for case in cases]
    task = Task(name.replace("_", "-"), close(1e-9), cases, size_label="Scores")

    @task.entry(LEARNER, "rlscore")
    def call(library: Any, data: Data) -> Call:
        return partial(getattr(library.measure, name), data.Y, data.P)

    return task


def sized(rows: int, **settings: Any) -> Case:
    return Case(str(rows), partial(scores, rows), **settings)


SIZES = [sized(30), sized(300000)]
CURVE = [sized(rows, size=rows) for rows in (30, 1000, 30000)]

auc = measure("auc", "signs", [*CURVE, sized(1000000, size=1000000, target=5)])
accuracy = measure("accuracy", "signs", SIZES)
fscore = measure("fscore", "signs", SIZES)
sqerror = measure("sqerror", "reals", SIZES)
spearman = measure("spearman", "reals", SIZES)
sqmprank = measure("sqmprank", "reals", SIZES)
cindex = measure("cindex", "reals", [sized(30), sized(30000)])
ova_accuracy = measure("ova_accuracy", "classes", SIZES)


@auc.entry("scikit-learn")
def roc_auc_score(library: Any, data: Data) -> Call:
    from sklearn import metrics

    return lambda: metrics.roc_auc_score(data.Y, data.P)


@auc.entry("scikit-learn-intelex")
def accelerated_roc_auc_score(library: Any, data: Data) -> Call:
    from sklearnex import metrics

    return lambda: metrics.roc_auc_score(data.Y, data.P)


@accuracy.entry("scikit-learn")
def accuracy_score(library: Any, data: Data) -> Call:
    from sklearn import metrics

    return lambda: metrics.accuracy_score(data.Y > 0, data.P > 0)


@fscore.entry("scikit-learn")
def f1_score(library: Any, data: Data) -> Call:
    from sklearn import metrics

    return lambda: metrics.f1_score(data.Y > 0, data.P > 0)


@sqerror.entry("scikit-learn")
def mean_squared_error(library: Any, data: Data) -> Call:
    from sklearn import metrics

    return lambda: metrics.mean_squared_error(data.Y, data.P)


# These two are SciPy's, which scikit-learn's environment has in a current release.
@spearman.entry("scikit-learn", setting="scipy.stats.spearmanr")
def spearmanr(library: Any, data: Data) -> Call:
    from scipy import stats

    return lambda: stats.spearmanr(data.Y, data.P)[0]


@cindex.entry("scikit-learn", setting="scipy.stats.kendalltau")
def kendalltau(library: Any, data: Data) -> Call:
    from scipy import stats

    return lambda: (1 + stats.kendalltau(data.Y, data.P, method="asymptotic")[0]) / 2
