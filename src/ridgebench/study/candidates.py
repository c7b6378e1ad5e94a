"""Our own models, each tuned on the rows that it is given and no others."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse, special
from sklearn.metrics import make_scorer

from ridgebench import estimators
from ridgebench.arrays import Floats, Matrix
from ridgebench.predictor.linear import LinearPredictor
from ridgebench.storage.study_model import both_columns, floored, log_probabilities
from ridgebench.study.calibration import calibrate
from ridgebench.study.metrics import METRICS
from ridgebench.study.training import Curve, Fit, Training

BASELINE = "baseline"
# Sizes at which a model would take minutes.
_FULL_KERNEL_ROWS = 2_000
_MANY_ROWS = 20_000
_LARGEST_FACTORISATION = 5_000
_NEWTON_WORK = 2e10
_LASSO_CLASSES = 20
# These models aim at scores of ±1. With no limit, calibration would make up for any shrinkage,
# until the scores were smaller than the differences between the folds' intercepts.
_STEEPEST = 20.0
# Estimators tune by their own loss unless the metric is another, such as the MAE.
_OWN_LOSS = ("r2", "rmse", "poisson_deviance", "d2", "concordance")


def baseline(data: Training) -> Fit:
    """Predict the mean, the classes' shares, or one risk for all."""
    width = data.X.shape[1]
    if not data.classes:
        mean = 0.0 if data.task == "survival" else data.y.mean()
        return Fit(LinearPredictor(np.zeros(width), mean), {}, [])
    shares = np.bincount(data.y) / len(data.y)
    constant = LinearPredictor(np.zeros((width, len(shares))))
    return Fit(constant, {}, [], np.append(0.0, np.log(shares)))


def _ridge(data: Training) -> Fit:
    kind = estimators.RidgeClassifierCV if data.classes else estimators.RidgeCV
    return _tuned(kind(penalty_factor=data.penalty_factor), data, leaves_one_out=True)


def _kernel_ridge(data: Training) -> Fit:
    kind = estimators.KernelRidgeClassifierCV if data.classes else estimators.KernelRidgeCV
    widths = 2 if data.size > _MANY_ROWS else 5
    model = kind(n_gammas=widths, n_basis=basis_size(data.size), random_state=data.seed)
    return _tuned(model, data, leaves_one_out=True)


def _lasso(data: Training) -> Fit:
    return _tuned(estimators.LassoCV(alphas=40, penalty_factor=data.penalty_factor), data)


def _elastic_net(data: Training) -> Fit:
    """Fit the standardised target, since the balance of the two penalties depends on its unit."""
    # l1_ratio="scale" does the same, but that ratio rounds to 1 for a target in very small units.
    mean, spread = data.y.mean(), data.y.std()
    model = estimators.ElasticNetCV(l1_ratio=0.5, alphas=40, penalty_factor=data.penalty_factor)
    standard = data._replace(y=(data.y - mean) / spread, task="regression")
    _, chosen, (curve,), _ = _tuned(model, standard)
    unit = spread**2 if data.metric in _OWN_LOSS else spread
    curve = curve._replace(scores=unit * curve.scores, errors=unit * curve.errors)
    return Fit(
        LinearPredictor(spread * model.coef_, mean + spread * model.intercept_), chosen, [curve]
    )


def _logistic(data: Training) -> Fit:
    return _tuned(estimators.LogisticRegressionCV(Cs=10, penalty_factor=data.penalty_factor), data)


def _logistic_lasso(data: Training) -> Fit:
    factors = np.ones(data.X.shape[1]) if data.penalty_factor is None else data.penalty_factor
    return _tuned(estimators.LogisticRegressionCV(20, l1_ratios=[1], penalty_factor=factors), data)


def _linear_svm(data: Training) -> Fit:
    return _tuned(estimators.LinearSVCCV(Cs=10), data)


def _glm(l1_ratio: float, data: Training) -> Fit:
    kind = estimators.PoissonRegressorCV if data.task == "counts" else estimators.CoxRegressorCV
    return _tuned(kind(l1_ratio=l1_ratio, alphas=25, penalty_factor=data.penalty_factor), data)


_LEAST_SQUARES = {"ridge": _ridge, "lasso": _lasso, "elastic net": _elastic_net}
# Each task's models, simplest first.
CANDIDATES: dict[str, dict[str, Callable[[Training], Fit]]] = {
    "regression": {BASELINE: baseline, **_LEAST_SQUARES, "kernel ridge": _kernel_ridge},
    "classification": {
        BASELINE: baseline,
        "ridge": _ridge,
        "lasso": _logistic_lasso,
        "logistic": _logistic,
        "linear SVM": _linear_svm,
        "kernel ridge": _kernel_ridge,
    },
    "counts": {
        BASELINE: baseline,
        "Poisson ridge": partial(_glm, 0.0),
        "Poisson lasso": partial(_glm, 1.0),
        **_LEAST_SQUARES,
        "kernel ridge": _kernel_ridge,
    },
    "survival": {
        BASELINE: baseline,
        "Cox ridge": partial(_glm, 0.0),
        "Cox lasso": partial(_glm, 1.0),
    },
}


def basis_size(rows: int) -> int | None:
    """Return the number of rows in kernel ridge's reduced basis, where it takes one."""
    return None if rows <= _FULL_KERNEL_ROWS else 500 if rows <= _MANY_ROWS else 250


def too_slow(X: Matrix, class_count: int) -> list[str]:
    """Name the models that would take minutes on these encoded rows."""
    (rows, width), outputs = X.shape, class_count if class_count > 2 else 1
    slow = {
        "ridge": min(rows, width) > _LARGEST_FACTORISATION,
        "lasso": class_count > _LASSO_CLASSES,
    }
    for name, unknowns in (
        ("logistic", (width * outputs) ** 2),
        ("linear SVM", width**2 * outputs),
    ):
        # A Newton step forms a Hessian; for sparse rows it takes some hundred products instead.
        # Wide dense rows are first rotated into as many columns as there are rows.
        work = rows * unknowns * min(rows / width, 1) ** 2
        slow[name] = (1000 * X.nnz * outputs if sparse.issparse(X) else work) > _NEWTON_WORK
    return [name for name, is_slow in slow.items() if is_slow]


def _tuned(model: Any, data: Training, leaves_one_out: bool = False) -> Fit:
    """Fit one of the `*CV` estimators on the inner folds, and calibrate it if it needs that."""
    cv: Any = data.splits
    if leaves_one_out and data.is_exchangeable:
        cv = None
    elif data.classes and data.size > _MANY_ROWS:
        cv = data.splits[-1:]  # one split then settles the penalty as well as five
    has_probabilities, scoring = hasattr(model, "predict_proba"), None
    measure, sign = METRICS[data.metric].title, METRICS[data.metric].sign
    if data.metric in _OWN_LOSS:
        is_glm = isinstance(model, (estimators.PoissonRegressorCV, estimators.CoxRegressorCV))
        measure, sign = "deviance" if is_glm else "mean squared error", -1
    elif data.metric == "log_loss" and has_probabilities:
        scoring = "neg_log_loss"
    else:
        response = "decision_function" if data.classes else "predict"
        scoring = make_scorer(_merit, response_method=response, data=data, logits=has_probabilities)
    model.set_params(cv=cv, scoring=scoring).fit(data.X, data.y)
    model.set_params(cv=None, scoring=None)  # they hold training rows, which no model file should
    chosen, curves = _tuning(model, measure, sign)
    if not data.classes or has_probabilities:
        return Fit(model, chosen, curves)
    scores = both_columns(model.cv_predictions_)
    tested = ~np.isnan(scores[:, 0])
    return Fit(model, chosen, curves, calibrate(scores[tested], data.y[tested], _STEEPEST))


def _merit(y: np.ndarray, scores: Floats, data: Training, logits: bool) -> float:
    """Score one inner fold by the study's metric, as the outer folds will be scored."""
    if not data.classes:
        predictions = floored(scores, data.floor)
    elif logits:
        predictions = special.softmax(both_columns(scores / 2 if scores.ndim == 1 else scores), 1)
    else:
        scores = both_columns(scores)
        predictions = np.exp(log_probabilities(scores, calibrate(scores, y, _STEEPEST)))
    return METRICS[data.metric].merit(y, predictions)


def _tuning(model: Any, measure: str, sign: int) -> tuple[dict[str, float], list[Curve]]:
    """Return the chosen settings, and a curve along the penalty for each kernel width."""
    name, symbol = ("C", "C") if hasattr(model, "C_") else ("alpha", "α")
    grid, best = np.ravel(getattr(model, f"{name}s_")), float(getattr(model, f"{name}_"))
    gammas = getattr(model, "gammas_", [None])
    scores = np.reshape(model.cv_scores_, (len(gammas), len(grid)))
    by_fold = np.ma.masked_invalid(model.cv_fold_scores_).reshape(*scores.shape, -1)
    errors = (by_fold.std(axis=2, ddof=1) / np.sqrt(by_fold.count(axis=2))).filled(np.nan)
    place, width = int(np.abs(grid - best).argmin()), getattr(model, "gamma_", None)
    curves = [
        Curve(
            "" if gamma is None else f"γ = {gamma:.2g}",
            *(symbol, grid, measure, sign * scores[k], errors[k]),
            place if gamma == width else None,
        )
        for k, gamma in enumerate(gammas)
    ]
    return {symbol: best} | ({} if width is None else {"γ": float(width)}), curves
