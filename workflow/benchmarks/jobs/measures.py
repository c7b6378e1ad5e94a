"""The performance measures, and the reader of svmlight files."""

import tempfile
from functools import partial
from typing import Any, Callable, List

import numpy as np

from ..catalog import LEARNER, Call, Case, Data, Task
from ..judges import close
from ..samples import Sample, regression


def scores(rows: int, **settings: Any) -> Case:
    def make() -> Sample:
        truth, noise = np.random.RandomState(0).randn(2, rows)
        return {"Y": truth, "signs": np.sign(truth), "P": truth + noise}

    return Case(str(rows), make, **settings)


def svmlight_text(rows: int) -> Sample:
    """A long file repeats its first 100,000 lines, which is quicker to make."""
    sample = regression(min(rows, 100000), 1000, entries=15)
    X, lines = sample["X"], []
    for row, label in enumerate(sample["y"]):
        part = slice(X.indptr[row], X.indptr[row + 1])
        words = [f"{j + 1}:{x + 0.1:.6g}" for j, x in zip(X.indices[part], X.data[part])]
        lines.append(" ".join([f"{label:.4f}", *words]) + "\n")
    return {"text": "".join(lines) * (rows // len(lines))}


def measure(name: str, labels: str, cases: List[Case], skip: str = "") -> Task:
    """RLScore sits out the cases that match `skip`, where it falls far behind another peer."""
    task = Task(name, close(1e-9), cases)

    @task.entry("rlscore", skip=skip)
    @task.entry(LEARNER)
    def score(library: Any, data: Data) -> Call:
        return partial(getattr(library.measure, name), getattr(data, labels), data.P)

    return task


auc = measure(
    "auc", "signs", [scores(30), scores(1000000, target=5), scores(10**7, large=True)], skip="000"
)
cindex = measure("cindex", "Y", [scores(30), scores(30000), scores(3000000)], skip="000000")
spearman = measure("spearman", "Y", [scores(30), scores(300000), scores(3000000)])
# These are one pass over the scores, and take a second only on gigabytes of them.
SIZES = [scores(30), scores(300000)]
sqerror, sqmprank = (measure(name, "Y", SIZES) for name in ("sqerror", "sqmprank"))
accuracy = measure("accuracy", "signs", SIZES)
fscore = measure("fscore", "signs", SIZES, skip="000")
svmlight = Task(
    "read-svmlight",
    close(0),
    [Case(str(rows), partial(svmlight_text, rows)) for rows in (30, 100000, 400000)],
    lambda result, data: result[:2],
)


@auc.entry("scikit-learn")
def roc_auc_score(library: Any, data: Data) -> Call:
    from sklearn import metrics

    return partial(metrics.roc_auc_score, data.signs, data.P)


@auc.entry("scikit-learn-intelex")
def accelerated_roc_auc_score(library: Any, data: Data) -> Call:
    from sklearnex import metrics

    return partial(metrics.roc_auc_score, data.signs, data.P)


# scikit-learn's environment has a current SciPy.
@cindex.entry("scikit-learn", setting="scipy.stats.kendalltau")
def kendalltau(library: Any, data: Data) -> Call:
    from scipy import stats

    return lambda: (1 + stats.kendalltau(data.Y, data.P, method="asymptotic")[0]) / 2


@spearman.entry("scikit-learn", setting="scipy.stats.spearmanr")
def spearmanr(library: Any, data: Data) -> Call:
    from scipy import stats

    return lambda: stats.spearmanr(data.Y, data.P)[0]


@fscore.entry("scikit-learn")
def f1_score(library: Any, data: Data) -> Call:
    from sklearn import metrics

    return lambda: metrics.f1_score(data.signs > 0, data.P > 0)


def _reading(call: Callable[[str], Any], data: Data) -> Call:
    # The file lives as long as the call that refers to it.
    file = tempfile.NamedTemporaryFile("w")  # noqa: SIM115
    file.write(data.text)
    file.flush()
    return lambda: call(file.name)


@svmlight.entry(LEARNER)
@svmlight.entry("rlscore", skip="400000")
def read_svmlight(library: Any, data: Data) -> Call:
    return _reading(library.utilities.reader.read_svmlight, data)


@svmlight.entry("scikit-learn")
def load_svmlight_file(library: Any, data: Data) -> Call:
    from sklearn import datasets

    return _reading(partial(datasets.load_svmlight_file, zero_based=False), data)
