"""The lasso's coefficient paths on all training rows, which show the order of entry."""

from typing import NamedTuple

import numpy as np

from ridgebench.arrays import Floats
from ridgebench.estimators import glm_path
from ridgebench.study.training import Fit, Training

_MOST_FEATURES = 200


class CoefficientPaths(NamedTuple):
    """`coefficients` is features × alphas, for the features that weigh most at the `chosen` α.

    With several classes, each feature is shown for the class in which it weighs most.
    """

    model: str
    classes: list[str]
    names: list[str]
    alphas: Floats
    coefficients: Floats
    chosen: float


def coefficient_paths(model: str, fit: Fit, data: Training) -> CoefficientPaths:
    (curve,), classes = fit.curves, list(map(str, data.classes)) or [""]
    family = {"Poisson lasso": "poisson", "Cox lasso": "cox"}.get(model, "gaussian")
    if data.classes:
        family = "binomial" if len(classes) == 2 else "multinomial"
    alphas = 1 / (len(data.y) * curve.grid) if data.classes else curve.grid
    chosen = int(curve.chosen or 0)
    # Far beyond the chosen penalty, the fits are slow and of no interest.
    alphas = alphas[: max(np.count_nonzero(alphas >= alphas[chosen] / 10), 2)]
    path = glm_path(
        data.X, data.y, family=family, alphas=alphas, penalty_factor=data.penalty_factor
    )
    by_class = path.coefs.reshape(len(alphas), -1, data.X.shape[1])
    leading = (np.abs(by_class[chosen]) + 1e-9 * np.abs(by_class).max(axis=0)).argmax(axis=0)
    coefficients = by_class[:, leading, np.arange(len(leading))].T
    largest = np.abs(coefficients).max(axis=1)
    order = np.lexsort((-largest, -np.abs(coefficients[:, chosen])))
    order = order[: min(np.count_nonzero(largest), _MOST_FEATURES)]
    labels = [classes[-by_class.shape[1] :][leading[k]] for k in order]
    names = [data.names[k] for k in order]
    return CoefficientPaths(model, labels, names, alphas, coefficients[order], alphas[chosen])
