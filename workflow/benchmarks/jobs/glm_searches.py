"""Choose the penalty of an L1 path by ten folds or approximate leave-one-out, and refit.

The answer is each fold's mean loss at each penalty (squared error, or log loss), and the chosen
model's coefficients and intercept. Approximate leave-one-out has no folds, and gives None for them.
"""

from typing import Any

import numpy as np

from ..catalog import ESTIMATOR, Call, Data, Task, Verdict
from ..families import losses_on_new_rows
from ..judges import close
from ..peers.glmnet import from_r
from ..samples import a1a, by_columns, table
from . import glm_paths
from .glm_paths import adelie_problem, cases, glmnet_arguments, grpnet, real


def fold_numbers(data: Data) -> Any:
    """The folds that adelie draws from the seed 0, since it takes no others."""
    order = np.random.RandomState(0).permutation(len(data.y))
    return np.argsort(order) // (len(order) // 10)


def _splits(data: Data) -> Any:
    numbers = fold_numbers(data)
    return [(np.flatnonzero(numbers != k), np.flatnonzero(numbers == k)) for k in range(10)]


def judge(data: Data, ours: Any, theirs: Any) -> Verdict:
    """Our choice loses at most one standard error, that of the peer's least ten-fold loss.

    With the same folds, the loss is read from the peer's curve, and the curves must agree down to
    the peer's choice; below it, the peer's default tolerance moves its own curve by as much as is
    allowed here. Leave-one-out trains on more rows and so estimates another curve: there the two
    chosen models are compared on rows that neither has seen.
    """
    curve = theirs[0].mean(axis=0)
    best = curve.argmin()
    standard_error = theirs[0][:, best].std(ddof=1) / np.sqrt(len(theirs[0]))
    if ours[0] is None:
        where = "on new rows"
        loss, peers = losses_on_new_rows(data, [ours[1], theirs[1]], [ours[2], theirs[2]])
    else:
        where = "on the peer's folds"
        loss, peers = curve[ours[0].mean(axis=0).argmin()], curve[best]
    excess = (loss - peers) / standard_error
    if ours[0] is not None and excess <= 1:
        return close(1e-2)(data, ours[0].mean(axis=0)[: best + 1], curve[: best + 1])
    evidence = f"loss {loss:.4f} against {peers:.4f} {where}: {excess:+.2f} standard errors"
    return Verdict(bool(excess <= 1), f"{evidence} (at most 1)")


def _from_model(losses: Any, model: Any) -> Any:
    return [losses, np.ravel(model.coef_), model.intercept_]


def _from_path(losses: Any, path: Any) -> Any:
    best = losses.mean(axis=0).argmin()
    return [losses, *(part[best, 0] for part in path)]


A1A = a1a(10000, dense=False)
lasso = Task("lasso-10-fold", judge, cases("gaussian", 4, real("gaussian", table("housing"))))
logistic = Task("l1-logistic-10-fold", judge, cases("binomial", 3, real("binomial", A1A)))


@lasso.entry(ESTIMATOR, read=lambda model, data: _from_model(model.mse_path_.T, model))
def search_lasso(library: Any, data: Data) -> Call:
    X, cv = by_columns(data.X), _splits(data)
    return lambda: library.estimators.LassoCV(alphas=data.alphas, cv=cv).fit(X, data.y)


def _search_logistic(library: Any, data: Data, cv: Any, training_rows: int) -> Call:
    X, model = by_columns(data.X), library.estimators.LogisticRegressionCV
    options = {"Cs": 1 / (training_rows * data.alphas), "l1_ratios": [1], "scoring": "neg_log_loss"}
    return lambda: model(cv=cv, **options).fit(X, data.y)


def read_logistic(model: Any, data: Data) -> Any:
    return _from_model(-model.cv_fold_scores_.reshape(-1, 10).T, model)


@logistic.entry(ESTIMATOR, read=read_logistic)
def search_logistic(library: Any, data: Data) -> Call:
    return _search_logistic(library, data, _splits(data), len(data.y) * 9 // 10)


@logistic.entry(ESTIMATOR, setting="alo", target=8, read=lambda m, data: _from_model(None, m))
def search_by_one_fit(library: Any, data: Data) -> Call:
    return _search_logistic(library, data, "alo", len(data.y))


def read_glmnet(search: Any, data: Data) -> Any:
    scores, y = from_r("result$fit.preval", search), data.y[:, None]
    is_gaussian = data.family == "gaussian"
    losses = (y - scores) ** 2 if is_gaussian else np.logaddexp(0, scores) - y * scores
    losses = np.array([losses[test].mean(axis=0) for _, test in _splits(data)])
    return _from_path(losses, glm_paths.read_glmnet(search.rx2("glmnet.fit"), data))


@lasso.entry("glmnet", read=read_glmnet)
@logistic.entry("glmnet", read=read_glmnet)
def cv_glmnet(library: Any, data: Data) -> Call:
    code = f"cv.glmnet({glmnet_arguments(data)}, foldid = folds, keep = TRUE)"
    folds = fold_numbers(data) + 1
    return library.function(code, X=data.X, y=data.y, alphas=data.alphas, folds=folds)


def read_adelie(result: Any, data: Data) -> Any:
    losses = result[0].losses
    if data.family == "gaussian":
        # Its loss is half the squared error, less a constant.
        losses = 2 * losses + [[np.mean(data.y[test] ** 2)] for _, test in _splits(data)]
    return _from_path(losses, glm_paths.read_adelie(result[1], data))


# On many rows it is no faster than glmnet.
@lasso.entry("adelie", read=read_adelie, skip="200000x")
@logistic.entry("adelie", read=read_adelie, skip="200000x")
def cv_grpnet(library: Any, data: Data) -> Call:
    (X, glm), refit = adelie_problem(library, data), grpnet(library, data)
    options = {"min_ratio": 0.01, "n_folds": 10, "seed": 0, "progress_bar": False}
    return lambda: (library.cv_grpnet(X, glm, **options), refit())
