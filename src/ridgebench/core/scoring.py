"""Scores of held-out predictions, for many settings at once. Higher is better."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from scipy import special

from ridgebench.arrays import EPSILON, Floats, Indices
from ridgebench.measure.sqerror_measure import squared_distances
from ridgebench.runtime.threads import map_in_threads, row_blocks

# A pooled score that needs many rows at once gets its standard error from this many slices.
_SLICES = 10


class Scorer(ABC):
    """Compares (settings, rows, outputs) predictions with `truth`, weighted by `weights`.

    Scores are (settings, choices). There is one choice of setting or, with `per_target`, one for
    each column of `truth`.
    """

    def __init__(self, truth: Any, weights: Floats | None = None, per_target: bool = False) -> None:
        self.truth, self.per_target = truth, per_target
        self.is_weighted = weights is not None
        self.weights = np.ones(len(truth)) if weights is None else weights
        self.choices = truth.shape[1] if per_target else 1

    def __call__(self, rows: Indices, predictions: Floats) -> Floats:
        """Return the scores on these rows; NaN where they are undefined."""
        if not self.weights[rows].any():
            return np.full((len(predictions), self.choices), np.nan)
        return self._score(rows, predictions)

    def pooled_standard_error(self, rows: Indices, predictions: Floats) -> Floats:
        """Return the standard errors of the first setting's scores, from these rows alone."""
        slices = [slice(start, None, _SLICES) for start in range(min(_SLICES, len(rows)))]
        return standard_error(np.array([self(rows[s], predictions[:, s])[0] for s in slices]))

    @abstractmethod
    def _score(self, rows: Indices, predictions: Floats) -> Floats: ...


class MeanOverRows(Scorer):
    """A score that is the weighted mean of one score a row."""

    @abstractmethod
    def _row_scores(self, truth: Any, predictions: Floats) -> Floats:
        """Return (settings, rows, choices)."""

    def pooled_standard_error(self, rows: Indices, predictions: Floats) -> Floats:
        scores = self._row_scores(self.truth[rows], predictions)[0]
        return standard_error(scores, self.weights[rows])

    def _score(self, rows: Indices, predictions: Floats) -> Floats:
        truth, weights = self.truth[rows], self.weights[rows]
        blocks = row_blocks(len(predictions), predictions[0].size, least=1)
        totals = map_in_threads(lambda part: self._total(truth, predictions[part], weights), blocks)
        return np.concatenate(totals) / weights.sum()

    def _total(self, truth: Any, predictions: Floats, weights: Floats) -> Floats:
        return np.einsum("src,r->sc", self._row_scores(truth, predictions), weights)


class SquaredError(MeanOverRows):
    """The negative mean squared error. `truth` has a column a target."""

    def from_errors(self, rows: Indices | None, errors: Floats) -> Floats:
        """Turn each target's mean squared error on these rows, (settings, targets), into scores."""
        return -errors if self.per_target else -errors.mean(axis=1, keepdims=True)

    def _row_scores(self, truth: Any, predictions: Floats) -> Floats:
        squares = np.square(predictions - truth)
        return -squares if self.per_target else -squares.mean(axis=2, keepdims=True)

    def _total(self, truth: Any, predictions: Floats, weights: Floats) -> Floats:
        if self.is_weighted or self.per_target:
            totals = np.einsum("srt,r->st", (predictions - truth) ** 2, weights)
            return self.from_errors(None, totals)
        return squared_distances(predictions, truth)[:, None] / -truth.shape[1]


class RSquared(Scorer):
    """R² as scikit-learn's `r2_score` has it, averaged over the columns of `truth`."""

    def from_errors(self, rows: Indices, errors: Floats) -> Floats:
        """Turn each target's mean squared error on these rows, (settings, targets), into scores."""
        rows = rows[self.weights[rows] > 0]
        if len(rows) < 2:
            return np.full((len(errors), self.choices), np.nan)
        shares = self.weights[rows] / self.weights[rows].sum()

        def variances_of(targets: slice) -> Floats:
            # Less one label, a constant target leaves exact zeros.
            truth = self.truth[rows, targets] - self.truth[rows[0], targets].astype(float)
            return shares @ (truth - shares @ truth) ** 2

        blocks = row_blocks(errors.shape[1], len(rows), least=1)
        variances = np.hstack(list(map(variances_of, blocks)))
        scores = 1 - np.divide(errors, variances, out=np.sign(errors), where=variances > 0)
        return scores if self.per_target else scores.mean(axis=1, keepdims=True)

    def _score(self, rows: Indices, predictions: Floats) -> Floats:
        errors = -SquaredError(self.truth, self.weights, per_target=True)(rows, predictions)
        return self.from_errors(rows, errors)


class Accuracy(MeanOverRows):
    """The share of right classes. `truth` holds class numbers, and predictions decision scores."""

    def _row_scores(self, truth: Any, predictions: Floats) -> Floats:
        return (class_numbers(predictions) == truth)[..., None].astype(float)


class LogLikelihood(MeanOverRows):
    """The negative log loss of logits, with probabilities clipped as scikit-learn clips them."""

    def _row_scores(self, truth: Any, predictions: Floats) -> Floats:
        if predictions.shape[2] == 1:
            logarithms = special.log_expit(predictions[..., 0] * (2 * truth - 1))
        else:
            logarithms = special.log_softmax(predictions, axis=2)[:, np.arange(len(truth)), truth]
        return np.maximum(logarithms, np.log(EPSILON))[..., None]


def class_numbers(scores: Floats) -> Any:
    """Return the winning class along the last axis: the highest, or a lone score's sign."""
    return (scores[..., 0] > 0).view(np.int8) if scores.shape[-1] == 1 else scores.argmax(axis=-1)


def standard_error(scores: Floats, weights: Floats | None = None) -> Floats:
    """Return the standard error of each column's weighted mean, without the undefined scores."""
    shares = ~np.isnan(scores) * (1.0 if weights is None else weights[:, None])
    if np.count_nonzero(shares, axis=0).min() < 2:
        raise ValueError("one_standard_error needs a score from at least two folds")
    shares, scores = shares / shares.sum(axis=0), np.where(shares, scores, 0.0)
    variances = (shares * (scores - (shares * scores).sum(axis=0)) ** 2).sum(axis=0)
    effective_count = 1 / np.square(shares).sum(axis=0)
    return np.sqrt(variances / (effective_count - 1))
