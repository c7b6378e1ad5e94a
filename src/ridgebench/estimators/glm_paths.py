"""Paths of penalised generalised linear models, as one function."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from ridgebench.arguments.inputs import as_matrix
from ridgebench.arrays import Floats, Indices
from ridgebench.estimators.base import as_weights
from ridgebench.estimators.paths import as_alphas, as_l1_ratio
from ridgebench.runtime.memory import require_memory
from ridgebench.runtime.progress import showing_progress
from ridgebench.runtime.threads import thread_budget
from ridgebench.solvers.glm import GlmProblem
from ridgebench.solvers.glm.problem import GLM_MAX_ITER, GLM_TOL


@dataclass(frozen=True, eq=False)
class GlmPath:
    """The fits that `glm_path` returns, one for each penalty.

    Attributes
    ----------
    alphas : ndarray of shape (n_alphas,)
        The penalties, in descending order.
    coefs : ndarray of shape (n_alphas, n_features) or (n_alphas, n_outputs, n_features)
        The coefficients, in the units of X. The outputs are the classes of a multinomial model,
        or the columns of a two-dimensional Gaussian y.
    intercepts : ndarray of shape (n_alphas,) or (n_alphas, n_outputs)
        The intercepts. A Cox model has none, so there they are zero.
    deviance_explained : ndarray of shape (n_alphas,)
        The share of the null deviance that each fit removes. For the Gaussian family it is R².
    null_deviance : float
        The weighted mean deviance of the model with only the intercept and the offset.
    optimality : ndarray of shape (n_alphas,)
        An estimate of how far each objective is above its minimum, as a share of it.
    n_iter : ndarray of shape (n_alphas,)
        The steps that each fit took.
    solver : str
        The method that was used.
    classes : ndarray of shape (n_classes,) or None
        The sorted labels. A binomial model gives the log-odds of the second.
    """

    alphas: Floats
    coefs: Floats
    intercepts: Floats
    deviance_explained: Floats
    null_deviance: float
    optimality: Floats
    n_iter: Indices
    solver: str
    classes: Any


def glm_path(
    X: Any,
    y: Any,
    *,
    family: str = "gaussian",
    l1_ratio: float = 1.0,
    alphas: Any = 100,
    eps: float | None = None,
    sample_weight: Any = None,
    offset: Any = None,
    fit_intercept: bool = True,
    standardize: bool = False,
    penalty_factor: Any = None,
    bounds: Any = None,
    feature_groups: Any = None,
    grouped: bool | None = None,
    ties: str = "efron",
    strata: Any = None,
    tol: float = GLM_TOL,
    max_iter: int = GLM_MAX_ITER,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> GlmPath:
    """Fit a generalised linear model with the elastic net's penalty at every alpha of a grid.

    Each fit minimises half the weighted mean deviance plus
    alpha·(l1_ratio·‖β‖₁ + (1 − l1_ratio)·‖β‖²/2). The intercept is not penalised.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n_samples, n_features)
        The training rows.
    y : array-like of shape (n_samples,) or (n_samples, n_columns)
        Numbers, class labels or counts, as the family needs. A Gaussian y may have several
        targets. For "cox" the columns are the time, and 1 for an event or 0 for censoring.
    family : {"gaussian", "binomial", "multinomial", "poisson", "cox"}, default="gaussian"
        The model: least squares, logistic regression of two or of more classes, log-linear counts,
        or proportional hazards.
    l1_ratio : float, default=1.0
        The L1 penalty's share, from 0 to 1.
    alphas : int or array-like, default=100
        The penalties, which may include 0, or the length of a geometric grid that starts where
        the first penalised coefficient leaves zero.
    eps : float, default=None
        Where that grid ends, as a share of its start. None is 1e-2 if X has more columns than
        rows, and otherwise 1e-4.
    sample_weight : array-like of shape (n_samples,), default=None
        How much each row counts.
    offset : array-like of shape (n_samples,) or (n_samples, n_outputs), default=None
        A known part of the linear predictor, such as the logarithm of an exposure.
    fit_intercept : bool, default=True
        Whether to fit an intercept. A Cox model never has one.
    standardize : bool, default=False
        Whether to penalise each coefficient as if its column had a standard deviation of 1.
    penalty_factor : array-like of shape (n_features,), default=None
        Multiplies each column's penalty; 0 leaves it unpenalised. The factors are not rescaled.
    bounds : pair of float or array-like of shape (n_features,), default=None
        The least and the greatest value of each coefficient. They must include zero.
    feature_groups : array-like of shape (n_features,), default=None
        A label for each column. The columns of a label enter together: their L1 term becomes the
        Euclidean norm of their coefficients times the square root of their number.
    grouped : bool, default=None
        Whether a feature enters for all classes or targets together. None is True for several
        Gaussian targets and False for classes.
    ties : {"efron", "breslow"}, default="efron"
        How a Cox model treats events at the same time.
    strata : array-like of shape (n_samples,), default=None
        A label for each row. A Cox model has a baseline hazard for each label.
    tol : float, default=1e-7
        A fit ends after a step that promised less than this share of the objective.
    max_iter : int, default=1000
        The most steps at one penalty.
    n_jobs : int, default=None
        The number of threads. None follows the limit on BLAS, and -1 is all cores.
    verbose : bool, default=False
        Whether to show a progress bar.

    Returns
    -------
    GlmPath
        The penalties, and the coefficients and the quality of the fit at each.
    """
    X, l1_ratio, classes = as_matrix(X, "X"), as_l1_ratio(l1_ratio), None
    if family in ("binomial", "multinomial"):
        check_classification_targets(y := column_or_1d(y))
        classes, y = np.unique(y, return_inverse=True)
        if family == "binomial" and len(classes) > 2:
            raise ValueError(f"y has {len(classes)} classes; use family='multinomial'")
    problem = GlmProblem(
        X,
        y,
        family,
        as_weights(sample_weight, X.shape[0]),
        offset,
        fit_intercept,
        standardize=standardize,
        penalty_factor=penalty_factor,
        bounds=bounds,
        feature_groups=feature_groups,
        grouped=grouped,
        ties=ties,
        strata=strata,
        tol=tol,
        max_iter=max_iter,
    )
    with thread_budget(n_jobs), showing_progress(verbose):
        grid = as_alphas(alphas, None, eps)
        grid = problem.alphas(l1_ratio, grid, eps) if isinstance(grid, int) else grid
        size = len(grid) * problem.outputs * problem.width
        require_memory(size, "The path's coefficients", "use fewer alphas")
        path = problem.path(grid, l1_ratio)
        problem.check(path)
        explained, null = problem.deviance_explained(path), problem.null_deviance()
    coefs, intercepts = path.coefficients(problem.width), path.intercepts
    if not (family == "multinomial" or (family == "gaussian" and np.ndim(y) == 2)):
        coefs, intercepts = coefs[:, 0], intercepts[:, 0]
    effort = path.gaps[:, 0], path.rounds[:, 0], path.solver
    return GlmPath(grid, coefs, intercepts, explained, null, *effort, classes)
