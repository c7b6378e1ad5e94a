"""L1 paths of each family, against glmnet and adelie at their default tolerance."""

import os
from functools import partial
from typing import Any, List

import numpy as np
from scipy import sparse

from ..catalog import ESTIMATOR, Call, Case, Data, Task
from ..families import common_factor, indicators, objectives, simulated, with_penalties
from ..peers.glmnet import from_r
from ..samples import a1a, by_columns, shape, table

SHAPES = [(20000, 200), (300, 20000), (2000, 2000)]


def cases(family: str, target: float, *others: Case) -> List[Case]:
    make = partial(simulated, family)
    headlines = [shape(rows, columns, make, target=target) for rows, columns in SHAPES]
    return [shape(100, 5, make), *others, *headlines, shape(200000, 200, make, large=True)]


def real(family: str, case: Case) -> Case:
    def make(dataset: Any) -> Any:
        sample = case.make(dataset)
        # Ten folds of one size make a mean over folds and a mean over rows the same.
        rows = len(sample["y"]) // 10 * 10
        X, y = sample["X"][:rows], sample["y"][:rows]
        if family == "multinomial":
            # The wines' rare grades join their neighbours.
            y = np.clip(y, 4, 7) - 4
        if family == "binomial":
            y = y > 0
            if "y_test" in sample:
                sample["y_test"] = sample["y_test"] > 0
        return {**sample, **with_penalties(family, X, y)}

    return case._replace(make=make)


def sparse_case(family: str) -> Case:
    return shape(5000, 50000, partial(simulated, family), entries=50)


def path_task(family: str, target: float, *others: Case) -> Task:
    return Task(f"{family}-path", None, cases(family, target, *others), objective=objectives)


A1A, WINE = a1a(dense=False), table("wine_quality")
gaussian = path_task("gaussian", 2, real("gaussian", A1A), sparse_case("gaussian"))
binomial = path_task(
    "binomial",
    2,
    real("binomial", table("breast_cancer", curve=True)),
    real("binomial", A1A),
    sparse_case("binomial"),
)
poisson = path_task("poisson", 2, real("poisson", WINE))
multinomial = path_task(
    "multinomial",
    2,
    real("multinomial", WINE),
    Case("520x521-common-factor", common_factor),
)
# Its large case would add a minute or two to the run.
del multinomial.cases["200000x200"]
cox = path_task("cox", 3)


def _stacked(data: Data, coefs: Any, intercepts: Any) -> Any:
    """Give a path's answer its shape, from one row for each penalty."""
    coefs = np.reshape(coefs, (len(coefs), -1, data.X.shape[1]))
    return [coefs, np.reshape(intercepts, (len(coefs), -1))]


def glm_path(library: Any, data: Data, **options: Any) -> Call:
    X, solve = by_columns(data.X), library.estimators.glm_path
    return partial(solve, X, data.y, family=data.family, l1_ratio=1, alphas=data.alphas, **options)


def read_ours(path: Any, data: Data) -> Any:
    return _stacked(data, path.coefs, path.intercepts)


def glmnet_arguments(data: Data) -> str:
    y = "survival::Surv(y[, 1], y[, 2])" if data.family == "cox" else "y"
    return f'X, {y}, family = "{data.family}", lambda = alphas, standardize = FALSE'


def glmnet(library: Any, data: Data, thresh: float = 1e-7) -> Call:
    code = f"glmnet({glmnet_arguments(data)}, control = list(thresh = {thresh}))"
    return library.function(code, X=data.X, y=data.y, alphas=data.alphas)


def read_glmnet(fit: Any, data: Data) -> Any:
    # A multinomial fit has a list of matrices, one for each class.
    coefs = from_r("as.matrix(do.call(rbind, c(list(), result$beta)))", fit).T
    intercepts = np.zeros(len(coefs)) if data.family == "cox" else from_r("result$a0", fit).T
    return _stacked(data, coefs, intercepts)


class _Ungrouped:
    """adelie multiplies the groups' starts by the number of classes, which makes one group of each
    column's coefficients. This gives every coefficient a group of its own, as glmnet does."""

    def __init__(self, columns: int) -> None:
        self.columns = columns

    def __mul__(self, classes: int) -> Any:
        return np.arange(self.columns * classes)


def adelie_problem(library: Any, data: Data) -> Any:
    X, y = by_columns(data.X), data.y
    X = library.matrix.sparse(X) if sparse.issparse(X) else X
    if data.family == "cox":
        return X, library.glm.cox(np.zeros(len(y)), y[:, 0].copy(), y[:, 1].copy())
    y = indicators(y) if data.family == "multinomial" else y
    return X, getattr(library.glm, data.family)(y)


def grpnet(library: Any, data: Data, **options: Any) -> Call:
    X, glm = adelie_problem(library, data)
    alphas = data.alphas
    if data.family == "multinomial":
        # Its loss is divided by the number of classes.
        alphas, options["groups"] = alphas / glm.y.shape[1], _Ungrouped(data.X.shape[1])
    options.update(intercept=data.family != "cox", early_exit=False, progress_bar=False)
    return partial(library.grpnet, X, glm, lmda_path=alphas, **options)


def grpnet_in_threads(library: Any, data: Data) -> Call:
    return grpnet(library, data, n_threads=len(os.sched_getaffinity(0)))


def read_adelie(state: Any, data: Data) -> Any:
    coefs = state.betas.toarray().reshape(len(state.lmdas), data.X.shape[1], -1)
    return _stacked(data, coefs.transpose(0, 2, 1), state.intercepts)


def glum(library: Any, data: Data) -> Call:
    model = partial(library.GeneralizedLinearRegressor, family=data.family, l1_ratio=1)
    return lambda: model(alpha=list(data.alphas), alpha_search=True).fit(data.X, data.y)


def read_glum(model: Any, data: Data) -> Any:
    return _stacked(data, model.coef_path_, model.intercept_path_)


def skglm_lasso(library: Any, data: Data) -> Call:
    return partial(library.estimators.Lasso().path, by_columns(data.X), data.y, data.alphas)


def skglm_logistic(library: Any, data: Data) -> Call:
    """It has no logistic path, so each fit starts from the last."""
    X = by_columns(data.X)

    def path() -> Any:
        model = library.estimators.SparseLogisticRegression(warm_start=True)
        coefs, intercepts = [], []
        for alpha in data.alphas:
            model.set_params(alpha=alpha).fit(X, data.y)
            coefs.append(model.coef_.copy())
            intercepts.append(model.intercept_)
        return _stacked(data, coefs, intercepts)

    return path


def read_skglm_lasso(path: Any, data: Data) -> Any:
    return _stacked(data, path[1][:-1].T, path[1][-1])


for task in (gaussian, binomial, poisson, multinomial, cox):
    task.entry(ESTIMATOR, read=read_ours)(glm_path)
# The peer that is likely to be faster goes first, so that the other can be cut short.
for task in (gaussian, binomial, poisson, multinomial):
    task.entry("glmnet", read=read_glmnet)(glmnet)
    task.entry("adelie", read=read_adelie)(grpnet)
cox.entry("adelie", read=read_adelie)(grpnet)
# On the wide Cox path adelie's default stops short, and glmnet gives up after minutes.
tighter = cox.entry("adelie", setting="irls_tol 1e-8", read=read_adelie, skip="^(?!300x)")
tighter(partial(grpnet, irls_tol=1e-8))
# On many rows glmnet only ties with adelie.
cox.entry("glmnet", read=read_glmnet, skip="x20000|200000x")(glmnet)
for task in (gaussian, binomial, poisson):
    task.entry("adelie", setting="all cores", read=read_adelie, skip="200000x")(grpnet_in_threads)
    # To keep the run short, glum and skglm enter only on some shapes.
    task.entry("glum", read=read_glum, skip="x2000|sparse|200000x")(glum)
gaussian.entry("skglm", read=read_skglm_lasso, skip="x200$|a1a")(skglm_lasso)
binomial.entry("skglm", skip="000x|a1a")(skglm_logistic)

TOLERANCES = [1e-3, 1e-5, 1e-7, 1e-9, 1e-12]
binomial.sweep(ESTIMATOR, read=read_ours, tol=[1e-2, 1e-3, 1e-5, 1e-7, 1e-9])(glm_path)
binomial.sweep("glmnet", read=read_glmnet, thresh=TOLERANCES)(glmnet)
binomial.sweep("adelie", read=read_adelie, tol=TOLERANCES)(grpnet)
