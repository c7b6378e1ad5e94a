"""A linear model's coefficients, in the units of the user's columns."""

from collections import Counter
from itertools import compress
from typing import NamedTuple

import numpy as np

from ridgebench.arrays import Floats
from ridgebench.study.training import Fit, Training

# All that is kept of a fold's coefficients: for each output, the features that it uses.
Selection = dict[str, list[str]]


class Coefficients(NamedTuple):
    """`values` and `standardised` are (outputs, features). A classifier's are log odds.

    `standardised` is the effect of one standard deviation of the feature, which ranks them.
    """

    outputs: list[str]
    features: list[str]
    values: Floats
    intercepts: Floats
    standardised: Floats


def coefficients_of(fit: Fit, data: Training) -> Coefficients | None:
    """Return them for those of our tuned models that are linear."""
    model, outputs = fit.estimator, list(map(str, data.classes)) or [""]
    outputs = outputs[1:] if len(outputs) == 2 else outputs
    weights = np.atleast_2d(getattr(model, "coef_", getattr(model, "W", [])))
    if weights.shape != (len(outputs), data.X.shape[1]) or not fit.curves:
        return None
    intercepts = np.zeros(len(outputs)) + getattr(model, "intercept_", getattr(model, "b", 0.0))
    if fit.calibration is not None:
        slope, shifts = fit.calibration[0], fit.calibration[1:]
        if len(outputs) == 1:
            slope, shifts = 2 * slope, np.diff(shifts)
        weights, intercepts = slope * weights, slope * intercepts + shifts
    encoder, values = data.encoder, weights.copy()
    numbers = values[:, : len(encoder.scales)]
    numbers /= encoder.scales
    if encoder.centres is not None:
        intercepts = intercepts - numbers @ encoder.centres
    variances = (data.X * data.X).mean(axis=0) - data.X.mean(axis=0) ** 2
    return Coefficients(outputs, data.names, values, intercepts, weights * variances.clip(0) ** 0.5)


def selection_of(fit: Fit, data: Training) -> Selection:
    found = coefficients_of(fit, data)
    rows = zip(found.outputs, found.values, strict=True) if found else ()
    return {output: list(compress(data.names, values)) for output, values in rows}


def selection_shares(final: Coefficients, folds: list[Selection]) -> Floats:
    """Return the share of the folds in which each of the final coefficients is not zero."""
    counts = (Counter(n for fold in folds for n in fold.get(each, ())) for each in final.outputs)
    return np.array([[count[name] for name in final.features] for count in counts]) / len(folds)
