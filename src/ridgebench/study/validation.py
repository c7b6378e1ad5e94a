"""Validate one method on one dataset: it is prepared, tuned and fitted without its test rows.

data = study_dataset(Settings("Hitters.csv", "Salary"))
result = validate(data, designs_of(data)[0], Method("ridge"))
"""

import time
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ridgebench.arrays import Floats, Indices
from ridgebench.runtime.threads import map_in_threads
from ridgebench.study.candidates import BASELINE, CANDIDATES, baseline
from ridgebench.study.coefficients import Selection, selection_of
from ridgebench.study.dataset import StudyData
from ridgebench.study.designs import Design
from ridgebench.study.methods import Method, name_key, parse_methods
from ridgebench.study.metrics import TASK_METRICS
from ridgebench.study.outside import fit_outside, require_finite_predictions
from ridgebench.study.preparation import learn_encoder
from ridgebench.study.scores import Estimate, estimate, replicates
from ridgebench.study.training import Fit, Training
from ridgebench.tables.table import listed


class FoldResult(NamedTuple):
    """`seconds` is the time of tuning and fitting."""

    predictions: Floats
    seconds: float
    chosen: dict[str, Any]
    selection: Selection


@dataclass
class Result:
    """What a method achieved on each split. After a `failure` it has no folds and no scores."""

    folds: list[FoldResult] = field(default_factory=list)
    scores: dict[str, Estimate] = field(default_factory=dict)
    # For `scores.lead`, which compares two methods on the same rows.
    replicates: dict[str, Floats] = field(default_factory=dict)
    # The fit to all rows but a fixed test set, where `refit` asks for it.
    final: Fit | None = None
    warnings: list[str] = field(default_factory=list)
    failure: str | None = None

    @property
    def predictions(self) -> Floats:
        """A value, or a probability for each class, for each of `Design.rows`."""
        return np.concatenate([fold.predictions for fold in self.folds])


def methods_of(entries: list[str | dict[str, Any]], task: str) -> list[Method]:
    """Return the baseline, our models that are named or else all of them, and the user's own."""
    asked, ours = parse_methods(entries), {name_key(name): name for name in CANDIDATES[task]}
    for method in asked:
        if method.estimator and name_key(method.name) in ours:
            raise ValueError(f"{method.name!r} is one of our models; give yours another name")
        if not method.estimator and name_key(method.name) not in ours:
            raise ValueError(
                f"{method.name!r} is not one of our models for {task}, which are "
                f"{listed(ours.values(), 9)}. "
                "Give another method as NAME=module:Class or NAME=file.py:function"
            )
    named = [name_key(method.name) for method in asked if not method.estimator] or list(ours)
    own = [Method(name) for key, name in ours.items() if key in (BASELINE, *named)]
    return own + [method for method in asked if method.estimator]


def prepare(data: StudyData, design: Design, rows: Indices) -> Training:
    """Encode these rows by what they alone show, and split them into inner folds."""
    features, y, classes = data.features.take(rows), data.outcome[rows], []
    encoder = learn_encoder(features)
    if data.target.classes is not None:
        seen, y = np.unique(y, return_inverse=True)
        classes = [data.target.classes[k] for k in seen]
    names, count = data.feature_names(encoder.levels), len(encoder.scales)
    names[count:count] = [f"{names[k]} (missing)" for k in encoder.gap_columns]
    factors = None
    if free := data.settings.unpenalised:
        is_free = [name in free for name in data.number_columns or []]
        is_free += [is_free[k] for k in encoder.gap_columns]
        for name, levels in zip(data.text_columns, encoder.levels, strict=True):
            # The intercept stands for the first category, or the fit would not be unique.
            is_free += [name in free and k > 0 for k in range(len(levels))]
        factors = 1.0 - np.array(is_free)
    # Rows that share one class or value, or have no event, teach nothing.
    signal = y[:, 0] * y[:, 1] if data.task == "survival" else y
    splits = [s for s in design.inner_splits(rows) if len(np.unique(signal[s[0]])) > 1]
    return Training(
        *(encoder.transform(features), y, encoder, names, factors),
        *(data.task, classes, data.metric, splits),
        is_exchangeable=design.groups is None and design.times is None,
        size=len(data.training_rows),
        seed=design.seed,
    )


def validate(
    data: StudyData,
    design: Design,
    method: Method,
    refit: bool = False,
    report: Callable[[str], None] = lambda place: None,
) -> Result:
    """Run a method on every split of a design. Whatever goes wrong in it becomes its `failure`."""
    ours = CANDIDATES[data.task]
    fitter = partial(fit_outside, method) if method.estimator else ours[method.name]
    result, splits = Result(), design.splits

    def run(number: int) -> FoldResult | None:
        is_final = number == len(splits)
        train, test = (data.training_rows, None) if is_final else splits[number]
        training, started = prepare(data, design, train), time.perf_counter()
        if not training.splits and fitter is not baseline:
            warnings.warn(
                "a fold is too uniform to tune on, so the baseline stands in", stacklevel=1
            )
        fit = fitter(training) if training.splits else baseline(training)
        seconds = time.perf_counter() - started
        report("all rows" if is_final else f"{design.name} fold {number + 1} of {len(splits)}")
        if refit and (is_final or data.is_test.any()):
            result.final = fit
        if test is None:
            return None
        predictions = _predict(data, test, fit, training)
        selection = {} if method.estimator else selection_of(fit, training)
        return FoldResult(predictions, seconds, fit.chosen, selection)

    jobs = range(len(splits) + (refit and not data.is_test.any()))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            # Other people's code may not be safe in threads, and may start its own.
            folds = list(map(run, jobs)) if method.estimator else map_in_threads(run, jobs)
        except (Exception, SystemExit) as error:
            traceback.print_exc()
            return Result(failure=" ".join(f"{type(error).__name__}: {error}".split())[:300])
    result.folds = list(filter(None, folds))
    result.warnings = sorted({str(warning.message) for warning in caught})
    for metric in TASK_METRICS[data.task]:
        values = replicates(data.outcome, result.predictions, design, metric)
        if not np.isnan(values[0]):
            result.replicates[metric] = values
            result.scores[metric] = estimate(values, design, metric)
    return result


def _predict(data: StudyData, rows: Indices, fit: Fit, training: Training) -> Floats:
    """Predict held-out rows. A class that the training rows lack has the probability 0."""
    if len(training.classes) == 1:
        values = np.ones((len(rows), 1))
    else:
        values = fit.predict(training.encoder.transform(data.features.take(rows)), training)
    shape = (len(rows), len(training.classes)) if training.classes else (len(rows),)
    if values.shape != shape:
        raise ValueError(f"its predictions have the shape {values.shape}, not {shape}")
    require_finite_predictions(values)
    if data.target.classes is None:
        return values.astype(float)
    if values.min() < 0 or not np.allclose(values.sum(axis=1), 1, atol=1e-4):
        raise ValueError("its probabilities are negative or do not add up to 1")
    probabilities = np.zeros((len(rows), len(data.target.classes)))
    probabilities[:, list(map(data.target.classes.index, training.classes))] = values
    return probabilities
