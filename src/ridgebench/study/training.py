"""What a method is given, and what it gives back."""

from typing import Any, NamedTuple

import numpy as np

from ridgebench.arrays import Floats, Matrix
from ridgebench.storage.study_model import (
    FeatureEncoder,
    class_scores,
    floored,
    log_probabilities,
)
from ridgebench.study.designs import Splits


class Training(NamedTuple):
    """Encoded rows and their inner folds. `y` numbers the `classes` that these rows have."""

    X: Matrix
    y: np.ndarray
    encoder: FeatureEncoder
    names: list[str]
    penalty_factor: Floats | None
    task: str
    classes: list[Any]
    metric: str
    splits: Splits
    # Whether one row may be left out alone: it has no group and no place in time.
    is_exchangeable: bool
    # The rows of the whole dataset, by which all folds take the same short cuts.
    size: int
    seed: int

    @property
    def floor(self) -> float | None:
        """A count's deviance is infinite at a prediction of 0, so that becomes a small count."""
        return (float(self.y.mean()) or 1.0) / 100 if self.task == "counts" else None


class Curve(NamedTuple):
    """Inner validation scores along a grid, with their standard errors.

    `chosen` is the place of the winning setting, if that lies on this curve.
    """

    label: str
    parameter: str
    grid: Any
    measure: str
    scores: Floats
    errors: Floats
    chosen: int | None


class Fit(NamedTuple):
    """A fitted estimator, the settings that tuning chose, and what `StudyModel` needs beside it."""

    estimator: Any
    chosen: dict[str, Any]
    curves: list[Curve]
    calibration: Floats | None = None

    def predict(self, X: Matrix, data: Training) -> Floats:
        """Return each row's value, or its probability of each class in `data.classes`."""
        if not data.classes:
            return floored(np.ravel(self.estimator.predict(X)), data.floor)
        if self.calibration is None:
            return np.asarray(self.estimator.predict_proba(X))
        scores = class_scores(self.estimator, X, len(data.classes))
        return np.exp(log_probabilities(scores, self.calibration))
