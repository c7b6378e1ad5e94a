"""The readers, and the helpers for folds and classes."""

import tempfile
from functools import partial
from typing import Any, Callable, Dict, List

import numpy as np

from ..catalog import LEARNER, Call, Case, Data, Task
from ..judges import identical
from ..samples import folds, regression


def feature_lines(rows: int, labelled: bool = False) -> List[str]:
    sample = regression(rows, 1000, entries=15)
    X, lines = sample["X"], []
    for row, label in enumerate(sample["y"]):
        part = slice(X.indptr[row], X.indptr[row + 1])
        words = [f"{j + labelled}:{x + 0.1:.6g}" for j, x in zip(X.indices[part], X.data[part])]
        lines.append(" ".join([f"{label:.4f}"] * labelled + words))
    return lines


def reading(call: Callable[[str], Any], data: Data) -> Call:
    # The file lives as long as the call that refers to it.
    file = tempfile.NamedTemporaryFile("w")  # noqa: SIM115
    file.write(data.text)
    file.flush()
    return lambda: call(file.name)


def reader(name: str, lines: Callable[[int], List[str]], **options: Any) -> Task:
    def text(rows: int) -> Dict[str, Any]:
        return {"text": "\n".join(lines(rows)) + "\n"}

    cases = [Case(str(rows), partial(text, rows)) for rows in (30, 30000)]
    task = Task(name.replace("_", "-"), identical, cases, **options)

    @task.entry(LEARNER, "rlscore")
    def call(library: Any, data: Data) -> Call:
        return reading(getattr(library.utilities.reader, name), data)

    return task


svmlight = reader(
    "read_svmlight", partial(feature_lines, labelled=True), read=lambda r, data: r[:2]
)
READERS = [
    reader("read_sparse", feature_lines),
    reader("read_folds", lambda rows: [" ".join(map(str, fold)) for fold in folds(rows, 10)]),
    reader("read_qids", lambda rows: [str(row // 10) for row in range(rows)]),
    reader("read_preferences", lambda rows: [f"{row} {row + 1}" for row in range(rows)]),
]


@svmlight.entry("scikit-learn")
def load_svmlight_file(library: Any, data: Data) -> Call:
    from sklearn import datasets

    return reading(partial(datasets.load_svmlight_file, zero_based=False), data)


def labels(rows: int) -> Dict[str, Any]:
    return {"ids": np.arange(rows) // 10, "classes": np.arange(rows) % 5}


LABELS = [Case(str(rows), partial(labels, rows)) for rows in (30, 300000)]
map_ids = Task("map-ids", identical, LABELS)
one_vs_all = Task("to-one-vs-all", identical, LABELS)
classes = Task("from-one-vs-all", identical, LABELS)
# The folds are random, so the answer is their sizes and the rows that they cover.
random_folds = Task(
    "random-folds",
    identical,
    LABELS,
    lambda made, data: [list(map(len, made)), np.sort(np.concatenate(made))],
)


@map_ids.entry(LEARNER, "rlscore")
def group(library: Any, data: Data) -> Call:
    return partial(library.utilities.cross_validation.map_ids, data.ids)


@random_folds.entry(LEARNER, "rlscore")
def deal(library: Any, data: Data) -> Call:
    return partial(library.utilities.cross_validation.random_folds, len(data.ids), 7, seed=1)


@one_vs_all.entry(LEARNER, "rlscore")
def encode(library: Any, data: Data) -> Call:
    return partial(library.utilities.multiclass.to_one_vs_all, data.classes)


@classes.entry(LEARNER, "rlscore")
def decode(library: Any, data: Data) -> Call:
    return partial(library.utilities.multiclass.from_one_vs_all, np.eye(5)[data.classes])
