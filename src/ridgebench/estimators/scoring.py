"""From scikit-learn's `scoring` argument to the scorer of a search."""

import copy
import inspect
import warnings
from functools import partial
from types import MethodType
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import BaseEstimator, is_classifier
from sklearn.exceptions import UndefinedMetricWarning
from sklearn.metrics import get_scorer
from sklearn.model_selection import cross_val_score
from sklearn.utils import Tags, _safe_indexing, indexable

from ridgebench.arrays import Floats, Indices
from ridgebench.core.folds import Folds
from ridgebench.core.scoring import (
    Accuracy,
    LogLikelihood,
    RSquared,
    Scorer,
    SquaredError,
    class_numbers,
)
from ridgebench.estimators.base import Task

# What `make_scorer` returns: a metric, which needs nothing of a model but its predictions.
_MetricScorer = type(get_scorer("r2"))
_NO_MODEL = (
    "leave-one-out has a different model for each row, so a scoring function can only predict "
    "the rows that it is given; to give it fitted models, pass a number of folds as cv"
)


def make_search_scorer(estimator: Any, task: Task, per_target: bool) -> Scorer:
    """Return the scorer that `estimator.scoring` names. The usual ones score a grid at once."""
    scoring, weights = estimator.scoring, task.sample_weight
    if not is_classifier(estimator):
        if scoring in (None, "neg_mean_squared_error"):
            return SquaredError(task.Y, weights, per_target)
        if scoring == "r2":
            return RSquared(task.Y, weights, per_target)
    elif scoring in (None, "accuracy"):
        return Accuracy(task.truth, weights)
    elif scoring == "neg_log_loss" and hasattr(estimator, "predict_proba"):
        return LogLikelihood(task.truth, weights)
    return AnyScorer(estimator, task, per_target)


def sklearn_scorer(scoring: Any, classes: Any = None) -> Any:
    """Return scikit-learn's scorer, told the classes that a few rows may not reveal."""
    if not (isinstance(scoring, str) or callable(scoring)):
        raise ValueError(f"scoring must be a scorer or a scorer's name, got {scoring!r}")
    scorer = get_scorer(scoring)
    if classes is None or not isinstance(scorer, _MetricScorer):
        return scorer
    parameters, told = inspect.signature(scorer._score_func).parameters, {}
    if "labels" in parameters and scorer._response_method != "predict":
        told["labels"] = classes
    has_positive_class = "pos_label" in parameters and len(classes) == 2
    if has_positive_class and parameters["pos_label"].default not in classes.tolist():
        told["pos_label"] = classes[1]
    scorer = copy.copy(scorer)
    scorer._kwargs = told | scorer._kwargs
    return scorer


class AnyScorer(Scorer):
    """Calls a scikit-learn scorer for one setting and one target at a time.

    A metric gets the held-out predictions. A plain function may look at the model, so with
    `needs_models` it is for `score_refits` to score the folds.
    """

    def __init__(self, estimator: Any, task: Task, per_target: bool) -> None:
        super().__init__(task.Y, task.sample_weight, per_target)
        self._estimator, self._classes = estimator, None
        self._X, self._y = indexable(*task.given)
        self._labels = task.truth
        if is_classifier(estimator):
            self._classes, self._labels = estimator.classes_, estimator.classes_[task.truth]
        self._scorer = sklearn_scorer(estimator.scoring, self._classes)
        self.needs_models = not isinstance(self._scorer, _MetricScorer)
        methods = np.ravel(getattr(self._scorer, "_response_method", "predict"))
        if not any(hasattr(estimator, method) for method in methods):
            raise ValueError("scoring needs probabilities or class scores, which this model lacks")
        function = getattr(self._scorer, "_score_func", self._scorer)
        if self.is_weighted and not _takes_weights(function):
            self.is_weighted = False
            warnings.warn(
                "scoring takes no sample_weight, so the fits are weighted and the scores are not",
                stacklevel=2,
            )

    @config_context(enable_metadata_routing=False)
    def score_refits(self, model: Any, weights: Floats | None, folds: Folds) -> Floats:
        """Fit a copy of the model to each fold, and return its scores, (choices, folds)."""
        scores = np.full((self.choices, len(folds.tests)), np.nan)
        options = {"params": {"sample_weight": weights}, "error_score": "raise"}
        for fold, (train, test) in enumerate(folds.splits()):
            if len(test := test[self.weights[test] > 0]):
                scorer = self._scorer_on(test)
                for choice, y in enumerate(self.truth.T if self.per_target else [self._y]):
                    scores[choice, fold] = cross_val_score(
                        model, self._X, y, scoring=scorer, cv=[(train, test)], **options
                    ).item()
        return scores

    def _score(self, rows: Indices, predictions: Floats) -> Floats:
        has_weight = self.weights[rows] > 0
        rows, predictions = rows[has_weight], predictions[:, has_weight]
        X = _safe_indexing(self._X, rows) if self.needs_models else rows
        scorer, labels = self._scorer_on(rows), self._labels[rows]
        if labels.ndim == 1 == predictions.shape[2]:
            predictions = predictions[..., 0]

        def score(values: Floats, y: Any) -> float:
            return scorer(_Predicted(self._estimator, X, values), X, y)

        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UndefinedMetricWarning)  # reported once, with a count
            if self.per_target:
                return np.array([list(map(score, values.T, labels.T)) for values in predictions])
            return np.array([[score(values, labels)] for values in predictions])

    def _scorer_on(self, rows: Indices) -> Any:
        if self.is_weighted:
            return partial(self._scorer, sample_weight=self.weights[rows])
        return self._scorer


def _takes_weights(function: Any) -> bool:
    parameters = inspect.signature(function).parameters.values()
    return any(p.name == "sample_weight" or p.kind == p.VAR_KEYWORD for p in parameters)


class _Predicted(BaseEstimator):
    """Stands in for an estimator by returning its held-out predictions for the rows X."""

    def __init__(self, estimator: Any, X: Any, values: Floats) -> None:
        self.estimator, self.X, self.values = estimator, X, values
        if is_classifier(estimator):
            self.classes_ = estimator.classes_

    def __sklearn_tags__(self) -> Tags:
        return self.estimator.__sklearn_tags__()

    def __getattr__(self, name: str) -> Any:
        if name.endswith("_proba") and hasattr(self.estimator, name):
            return MethodType(getattr(type(self.estimator), name), self)  # from the scores below
        raise AttributeError(f"There is no {name} here: {_NO_MODEL}")

    def decision_function(self, X: Any) -> Floats:
        if X is not self.X:
            raise ValueError(f"These are other rows: {_NO_MODEL}")
        return self.values

    def predict(self, X: Any) -> Any:
        values = self.decision_function(X)
        if not is_classifier(self.estimator):
            return values
        return self.classes_[class_numbers(values.reshape(len(values), -1))]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        default = get_scorer("accuracy" if is_classifier(self.estimator) else "r2")
        return default(self, X, y, sample_weight=sample_weight)
