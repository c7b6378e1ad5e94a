"""Measure how often a study's 95% intervals cover the truth: `python simulate_coverage.py RUNS`.

The truth is the score of the five folds' models on 1,000 fresh rows each.
"""

import sys
from collections import Counter
from dataclasses import replace

import numpy as np
from scipy.special import expit

from ridgebench.storage.study_model import Features
from ridgebench.study.candidates import CANDIDATES
from ridgebench.study.dataset import StudyData
from ridgebench.study.designs import designs_of
from ridgebench.study.metrics import METRICS, TASK_METRICS
from ridgebench.study.scores import estimate, lead, replicates
from ridgebench.study.settings import StudySettings
from ridgebench.study.validation import prepare
from ridgebench.tables.table import Notes
from ridgebench.tables.target import Target

FRESH = 1000
# The task, the rows and columns, the weight of each of three columns, and the model.
CASES = [
    ("regression", 60, 200, 0.0, "ridge"),
    ("regression", 100, 10, 0.6, "ridge"),
    ("classification", 60, 200, 0.0, "ridge"),
    ("classification", 100, 10, 1.0, "logistic"),
    ("counts", 100, 10, 0.3, "Poisson ridge"),
    ("survival", 100, 10, 0.5, "Cox ridge"),
]


def simulated(task, rows, width, weight, random):
    count = rows + FRESH
    X = random.normal(size=(count, width))
    signal = weight * X[:, :3].sum(axis=1)
    ends = random.exponential([np.exp(-signal), np.full(count, 2)])
    y = {
        "regression": signal + random.normal(size=count),
        "classification": (random.random(count) < expit(signal)).astype(np.intp),
        "counts": random.poisson(np.exp(1 + signal)).astype(float),
        "survival": np.column_stack([ends.min(axis=0), ends[0] < ends[1]]),
    }[task]
    target, every = (
        Target("y", y, [0, 1] if task == "classification" else None, ""),
        np.arange(count),
    )
    file = Features(X, []), None, [], target, None, ("row", every), Notes(), {"first_index": 1}
    is_fresh = every >= rows
    return StudyData(*file, None, every, is_fresh, StudySettings(""), task, y, is_fresh, None, None)


def covered(data, model):
    """Tell for each metric, and for the lead over the baseline, whether the interval holds."""
    design, y, task = designs_of(data)[1], data.outcome, data.task
    fresh = replace(design, splits=[(None, np.flatnonzero(data.is_test))] * len(design.splits))
    values, truths = {}, {}
    for name in (model, "baseline"):
        held_out, new = [], []
        for train, test in design.splits:
            fit = CANDIDATES[task][name](training := prepare(data, design, train))
            predictions = fit.predict(training.encoder.transform(data.features), training)
            held_out.append(predictions[test])
            new.append(predictions[data.is_test])
        for metric in TASK_METRICS[task][: None if name == model else 1]:
            values[name, metric] = replicates(y, np.concatenate(held_out), design, metric)
            compute = METRICS[metric].compute
            truths[name, metric] = compute(y[fresh.rows], np.concatenate(new), fresh.folds)
    found = {
        m: (estimate(values[model, m], design, m), truths[model, m]) for m in TASK_METRICS[task]
    }
    ours, theirs = (model, data.metric), ("baseline", data.metric)
    gain = METRICS[data.metric].sign * (truths[ours] - truths[theirs])
    found["lead"] = lead(values[ours], values[theirs], design, data.metric), gain
    return {name: int(low <= truth <= high) for name, ((_, low, high), truth) in found.items()}


if __name__ == "__main__":
    runs = int(sys.argv[1])
    for *shape, model in [CASES[int(k)] for k in sys.argv[2:]] or CASES:
        random, counts = np.random.default_rng(0), Counter()
        for _ in range(runs):
            counts.update(covered(simulated(*shape, random), model))
        shares = {name: count / runs for name, count in counts.items()}
        spelled = (f"{n} {p:.1%} ± {np.sqrt(p * (1 - p) / runs):.1%}" for n, p in shares.items())
        print(*shape, f"{model}:", ", ".join(spelled), flush=True)
