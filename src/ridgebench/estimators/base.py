"""What every estimator shares: checked input, class labels, threads and linear prediction."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ridgebench.arguments.inputs import (
    as_floats,
    as_matrix,
    as_targets,
    require_squarable,
    require_unmasked,
)
from ridgebench.arguments.precision import precision_of
from ridgebench.arrays import Floats, Indices, Matrix
from ridgebench.core.scoring import class_numbers
from ridgebench.linalg.products import linear_values
from ridgebench.runtime.progress import showing_progress
from ridgebench.runtime.threads import thread_budget
from ridgebench.solvers.ridge.problem import is_taken_in_blocks

# `as_matrix` looks for NaN and infinity, so scikit-learn need not read X as well.
_X_CHECKS = {"accept_sparse": "csr", "dtype": [np.float64, np.float32], "ensure_all_finite": False}


class Task(NamedTuple):
    """The checked arguments of `fit`.

    `Y` has a column a target, and `truth` is y in the shape given; for a classifier both hold
    class numbers. `weights` is `sample_weight` times the class weights. `precision` is that of
    X before it became float64, and `given` holds X and y as the user passed them. `by_row` holds
    further arguments with a value a row, such as an offset.
    """

    X: Matrix
    Y: Any
    truth: Any
    weights: Floats | None
    sample_weight: Floats | None
    precision: float | Floats
    given: tuple[Any, Any]
    by_row: dict[str, Any] = {}  # noqa: RUF012


def _managed(fit: Callable[..., Any]) -> Callable[..., Any]:
    """Apply `n_jobs` and `verbose` to a fit, and keep the earlier model whole if it fails."""

    @wraps(fit)
    def managed(self: Any, *arguments: Any, **keywords: Any) -> Any:
        before = self.__dict__.copy()
        try:
            with thread_budget(before.get("n_jobs")), showing_progress(before.get("verbose", 0)):
                return fit(self, *arguments, **keywords)
        except BaseException:
            self.__dict__ = before
            raise

    return managed


class Estimator(BaseEstimator):
    """An estimator that takes dense or sparse rows and computes in float64."""

    # Whether the solver converts dense float32 itself, so that `fit` need not copy it.
    _reads_float32 = False

    def __init_subclass__(cls, **options: Any) -> None:
        if "fit" in vars(cls):
            cls.fit = _managed(cls.fit)
        super().__init_subclass__(**options)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _training_data(self, X: Any, y: Any, **checks: Any) -> tuple[Matrix, Any]:
        """Check X and y, and record X's width and column names. X is not copied."""
        require_unmasked(X, "X")
        require_unmasked(y, "y")
        X, y = validate_data(self, X, y, **_X_CHECKS, **checks)
        matrix = as_matrix(X, "X", keep_float32=self._reads_float32)
        require_squarable(matrix, "X")
        return matrix, y

    def _task(self, X: Any, y: Any, sample_weight: Any) -> Task:
        return self._regression_task(X, y, sample_weight)

    def _regression_task(
        self, X: Any, y: Any, sample_weight: Any, multi_output: bool = True
    ) -> Task:
        matrix, values = self._training_data(X, y, multi_output=multi_output, y_numeric=True)
        Y = as_targets(values, "y", matrix.shape[0], copy=False, keep_float32=True)
        is_linear_in_float32 = matrix.dtype == np.float32 and isinstance(self, LinearRegressor)
        if not (is_linear_in_float32 and is_taken_in_blocks(Y)):
            Y = Y.astype(float, copy=False)
        truth, weights = Y[:, 0] if values.ndim == 1 else Y, as_weights(sample_weight, len(Y))
        return Task(matrix, Y, truth, weights, weights, precision_of(X), (X, y))

    def _prediction_data(self, X: Any, **options: bool) -> Matrix:
        """Check that X has the columns seen in `fit`. The options are those of `as_matrix`."""
        check_is_fitted(self)
        require_unmasked(X, "X")
        return as_matrix(validate_data(self, X, reset=False, **_X_CHECKS), "X", **options)

    def _linear_values(self, X: Any) -> Floats:
        X = self._prediction_data(X, check=False, keep_float32=True)
        return linear_values(X, self.coef_.T, self.intercept_)


class Classifier(ClassifierMixin, Estimator):
    """A classifier that predicts the class with the highest `decision_function`."""

    class_weight: Any

    def predict(self, X: Any) -> Any:
        """Predict the class of each row.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            The rows to classify.

        Returns
        -------
        ndarray of shape (n_samples,)
            One of `classes_` for each row.
        """
        scores = self.decision_function(X)  # first, since it tells an unfitted model so
        return self.classes_.take(class_numbers(scores.reshape(len(scores), -1)))

    def _task(self, X: Any, y: Any, sample_weight: Any) -> Task:
        return self._classification_task(X, y, sample_weight)

    def _classification_task(self, X: Any, y: Any, sample_weight: Any) -> Task:
        matrix, labels = self._training_data(X, y)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        weights = sample_weight = as_weights(sample_weight, len(codes))
        if self.class_weight is not None:
            factors = self._class_weights(codes, sample_weight)[codes]
            weights = factors if sample_weight is None else factors * sample_weight
        if np.count_nonzero(np.bincount(codes, weights)) < 2:
            raise ValueError("y must hold at least two classes with weight, but has only one class")
        return Task(matrix, codes[:, None], codes, weights, sample_weight, precision_of(X), (X, y))

    def _class_weights(
        self, codes: Indices, sample_weight: Floats | None, rows: Indices | slice = slice(None)
    ) -> Floats:
        """Return a weight a class. "balanced" evens out the classes within `rows`."""
        if self.class_weight is None:  # scikit-learn would import its preprocessing for this
            return np.ones(len(self.classes_))
        if self.class_weight == "balanced":
            weights = None if sample_weight is None else sample_weight[rows]
            totals = np.bincount(codes[rows], weights, len(self.classes_))
            return totals[totals > 0].mean() / np.where(totals > 0, totals, np.inf)
        factors = compute_class_weight(self.class_weight, classes=self.classes_, y=self.classes_)
        if as_floats(factors, "class_weight").min() < 0:
            raise ValueError("class_weight must not be negative")
        return factors


class LinearRegressor(RegressorMixin, Estimator):
    """Predicts from `coef_` and `intercept_`."""

    coef_: Floats
    intercept_: Any

    def predict(self, X: Any) -> Floats:
        """Predict the targets of each row.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            The rows to predict.

        Returns
        -------
        ndarray of shape (n_samples,) or (n_samples, n_targets)
            The predicted values.
        """
        return self._linear_values(X)


class LinearClassifier(Classifier):
    """Scores from `coef_`, which has one row for two classes and otherwise one a class."""

    coef_: Floats
    intercept_: Any

    def decision_function(self, X: Any) -> Floats:
        """Score each row for each class.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            The rows to score.

        Returns
        -------
        ndarray of shape (n_samples,) or (n_samples, n_classes)
            The highest score wins. Two classes have one score, positive for `classes_[1]`.
        """
        scores = self._linear_values(X)
        return scores[:, 0] if scores.shape[1] == 1 else scores


def as_weights(sample_weight: Any, rows: int) -> Floats | None:
    """Return one non-negative weight a row, or None where none were given."""
    if sample_weight is None:
        return None
    weights = as_floats(sample_weight, "sample_weight")
    if weights.ndim == 0:
        weights = np.full(rows, weights)
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight must have shape ({rows},), got {weights.shape}")
    if weights.min() < 0:
        raise ValueError("Negative values in sample_weight are not allowed")
    if not weights.any():
        raise ValueError("sample_weight must hold at least one non-zero weight, but all are zero")
    return weights
