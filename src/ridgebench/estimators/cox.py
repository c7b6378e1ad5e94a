"""Cox's proportional hazards model, for censored survival times."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin

from ridgebench.arguments.inputs import as_floats
from ridgebench.arrays import Floats, Indices
from ridgebench.core.folds import Folds
from ridgebench.core.scoring import Scorer
from ridgebench.core.search import HeldOut
from ridgebench.estimators.base import Task
from ridgebench.estimators.glm import GlmModel, SingleGlm
from ridgebench.estimators.glm_search import GlmSearch
from ridgebench.linalg.design import DesignMatrix
from ridgebench.measure import UndefinedPerformance, survival_concordance
from ridgebench.solvers.elastic_net import Path
from ridgebench.solvers.glm import GlmProblem


@dataclass(repr=False, eq=False, kw_only=True)
class _Cox(RegressorMixin, GlmModel):
    ties: str = "efron"

    def predict(self, X: Any, offset: Any = None) -> Floats:
        """Predict each row's risk: the logarithm of its hazard over the average training row's.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            The rows to predict.
        offset : float or array-like of shape (n_samples,), default=None
            Each row's offset, which is required if `fit` was given one.

        Returns
        -------
        ndarray of shape (n_samples,)
            The risks. A higher one means an earlier event.
        """
        return self._offset_values(X, offset)

    def predict_survival(
        self, X: Any, times: Any, offset: Any = None, strata: Any = None
    ) -> Floats:
        """Predict each row's probability of having no event up to and including each time.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            The rows to predict.
        times : array-like of shape (n_times,)
            The times. A curve stays level after the last event of the training rows.
        offset : float or array-like of shape (n_samples,), default=None
            Each row's offset, which is required if `fit` was given one.
        strata : array-like of shape (n_samples,), default=None
            Each row's stratum, which is required if `fit` was given strata.

        Returns
        -------
        ndarray of shape (n_samples, n_times)
            The survival curves.
        """
        risks, times = self.predict(X, offset), as_floats(times, "times").ravel()
        numbers = np.zeros(len(risks)) if strata is None else _places(strata, self.strata_)
        if (strata is None) != (self.strata_ is None) or numbers.shape != risks.shape:
            raise ValueError("Pass a stratum for each row if fit had strata, and otherwise none")
        baselines = np.empty((len(risks), len(times)))
        for number in np.unique(numbers):
            _, steps, levels = self.baseline_[self.baseline_[:, 0] == number].T
            places = np.searchsorted(steps, times, side="right")
            baselines[numbers == number] = np.append(-np.inf, levels)[places]
        with np.errstate(over="ignore"):
            return np.exp(-np.exp(baselines + risks[:, None]))

    def score(
        self, X: Any, y: Any, sample_weight: Any = None, offset: Any = None, strata: Any = None
    ) -> float:
        """Return Harrell's concordance, as `ridgebench.measure.survival_concordance` does.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            The rows to predict.
        y : array-like of shape (n_samples, 2)
            Each row's time, and then 1 for an event or 0 where it was censored.
        sample_weight : array-like of shape (n_samples,), default=None
            How much each row counts. Only the ratios matter.
        offset : float or array-like of shape (n_samples,), default=None
            Each row's offset, which is required if `fit` was given one.
        strata : array-like of shape (n_samples,), default=None
            A label for each row. Only rows with the same label are compared.

        Returns
        -------
        float
            The share of comparable pairs that are in the right order. Chance gives 0.5.
        """
        return survival_concordance(y, self.predict(X, offset), sample_weight, strata)

    def _family(self) -> dict[str, Any]:
        return {"family": "cox", "ties": self.ties}

    def _task(self, X: Any, y: Any, sample_weight: Any) -> Task:
        if isinstance(y, np.ndarray) and y.dtype.names:
            raise ValueError("y must have two columns, not fields: np.column_stack([time, event])")
        return super()._task(X, y, sample_weight)

    def _adopt(self, task: Task, path: Path) -> None:
        super()._adopt(task, path)
        self.coef_ = self.coef_[0]
        values = DesignMatrix(task.X).times(self.coef_)
        self.intercept_ = -float(np.average(values, weights=task.weights))
        risks = values + self.intercept_ + task.by_row.get("offset", 0.0)
        self.strata_, numbers = None, np.zeros(len(risks), int)
        if "strata" in task.by_row:
            self.strata_, numbers = np.unique(task.by_row["strata"], return_inverse=True)
        weights = np.ones(len(risks)) if task.weights is None else task.weights
        order = np.lexsort((task.Y[:, 0], numbers))
        order = order[weights[order] > 0]
        steps = []
        for rows in np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1):
            own = _baseline(task.Y[rows], risks[rows], weights[rows], self.ties == "efron")
            steps.append(np.insert(own, 0, numbers[rows[0]], axis=1))
        self.baseline_ = np.concatenate(steps)


@dataclass(repr=False, eq=False, kw_only=True)
class CoxRegressor(_Cox, SingleGlm):
    """Regression for survival times: the hazard is a baseline times exp(X·coef + offset).

    It minimises the negative log partial likelihood over the number of rows, or their total
    weight, plus α·ρ·‖β‖₁ + ½·α·(1 − ρ)·‖β‖².

    Parameters
    ----------
    alpha : float, default=1.0
        The strength of the penalty, from 0 on.
    l1_ratio : float, default=0.0
        The share ρ of the L1 penalty, from 0 (ridge) to 1 (the lasso).
    ties : {"efron", "breslow"}, default="efron"
        The rule for events at the same time. Efron's is the more accurate.
    penalty_factor : array-like of shape (n_features,), default=None
        A multiple of the penalty for each column; 0 leaves it unpenalised. None is 1 for all.
    bounds : (lower, upper), default=None
        Limits on the coefficients, each a number or one for each column. They must allow 0.
    feature_groups : array-like of shape (n_features,), default=None
        A label for each column. Columns with the same label enter or leave the model together.
    standardize : bool, default=False
        Whether to penalise as if each column had variance 1. `coef_` stays in the units of X.
    tol : float, default=1e-7
        A fit stops when `optimality_` is at most this.
    max_iter : int, default=1000
        The most steps of the solver at one penalty.
    n_jobs : int, default=None
        The most threads to use. None is as many as BLAS is allowed, and -1 is all cores.
    verbose : bool, default=False
        Whether to show a progress bar.

    Attributes
    ----------
    coef_ : ndarray of shape (n_features,)
        The coefficients: a unit more of a column multiplies the hazard by exp(coefficient).
    intercept_ : float
        The constant that makes the mean of `predict` over the training rows 0, offsets aside.
    strata_ : ndarray of shape (n_strata,) or None
        The strata's labels, sorted.
    baseline_ : ndarray of shape (n_steps, 3)
        The steps of the baseline: a stratum's place in `strata_`, a time, and the logarithm of the
        cumulative hazard from then on, for a row whose prediction is 0.
    has_offset_ : bool
        Whether `fit` was given an offset.
    optimality_ : float
        The fit's distance from the minimum, as a share of the objective.
    n_iter_ : int
        The number of steps that it took.
    solver_ : str
        The method that fitted the final model.
    """

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, offset: Any = None, strata: Any = None
    ) -> Self:
        """Fit the model.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            The training rows.
        y : array-like of shape (n_samples, 2)
            Each row's time, and then 1 for an event or 0 where it was censored.
        sample_weight : array-like of shape (n_samples,), default=None
            How much each row counts. Only the ratios matter.
        offset : float or array-like of shape (n_samples,), default=None
            A known part of each row's log hazard.
        strata : array-like of shape (n_samples,), default=None
            A label for each row. Each stratum has a baseline hazard of its own.

        Returns
        -------
        self
            The fitted estimator.
        """
        return self._fit_task(self._offset_task(X, y, sample_weight, offset, strata=strata))


@dataclass(repr=False, eq=False, kw_only=True)
class CoxRegressorCV(_Cox, GlmSearch):
    """`CoxRegressor` with the penalty and its mix chosen by cross-validation.

    A fold's partial likelihood deviance is that of all rows less that of its training rows, over
    the fold's weight. So it is defined even for a fold without events.

    Parameters
    ----------
    l1_ratio : float or array-like, default=0.0
        The L1 penalty's share, from 0 (ridge) to 1 (the lasso), or several to try.
    alphas : int or array-like, default=None
        The penalties to try, or the first length of the automatic grid. None is 100.
    eps : float, default=None
        Where the automatic grid ends, as a share of its start. None follows the data, and lets
        the grid go on while the score improves at its end.
    cv : int, splitter or iterable of (train, test), default=None
        The folds. None means five, which keep groups whole.
    scoring : str or callable, default=None
        None is the negative partial likelihood deviance. Or "concordance", or a function.
    one_standard_error : bool, default=False
        Whether to take the strongest penalty that scores within one standard error of the best.
    ties : {"efron", "breslow"}, default="efron"
        The rule for events at the same time. Efron's is the more accurate.
    penalty_factor : array-like of shape (n_features,), default=None
        A multiple of the penalty for each column; 0 leaves it unpenalised. None is 1 for all.
    bounds : (lower, upper), default=None
        Limits on the coefficients, each a number or one for each column. They must allow 0.
    feature_groups : array-like of shape (n_features,), default=None
        A label for each column. Columns with the same label enter or leave the model together.
    standardize : bool, default=False
        Whether to penalise as if each column had variance 1. `coef_` stays in the units of X.
    tol : float, default=1e-7
        A fit stops when `optimality_` is at most this.
    max_iter : int, default=1000
        The most steps of the solver at one penalty.
    n_jobs : int, default=None
        The most threads to use. None is as many as BLAS is allowed, and -1 is all cores.
    verbose : bool, default=False
        Whether to show a progress bar.

    Attributes
    ----------
    alpha_, l1_ratio_ : float
        The chosen setting.
    alphas_ : ndarray of shape (n_alphas,) or (n_ratios, n_alphas)
        The penalties that were tried, in descending order.
    cv_scores_ : ndarray of the same shape
        Their mean scores over the folds; higher is better.
    cv_fold_scores_ : ndarray
        The same for each fold, along a last axis.
    best_score_ : float
        The mean score of the chosen setting.
    cv_predictions_ : ndarray
        What `predict` gives for each row when it is held out, at the chosen setting.
    coef_ : ndarray of shape (n_features,)
        The coefficients: a unit more of a column multiplies the hazard by exp(coefficient).
    intercept_ : float
        The constant that makes the mean of `predict` over the training rows 0, offsets aside.
    strata_ : ndarray of shape (n_strata,) or None
        The strata's labels, sorted.
    baseline_ : ndarray of shape (n_steps, 3)
        The steps of the baseline: a stratum's place in `strata_`, a time, and the logarithm of the
        cumulative hazard from then on, for a row whose prediction is 0.
    has_offset_ : bool
        Whether `fit` was given an offset.
    optimality_ : float
        The fit's distance from the minimum, as a share of the objective.
    n_iter_ : int
        The number of steps that it took.
    solver_ : str
        The method that fitted the final model.
    """

    _default_loss = "partial likelihood deviance"

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        groups: Any = None,
        offset: Any = None,
        strata: Any = None,
    ) -> Self:
        """Choose the best setting by cross-validation, and fit it to all rows.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            The training rows.
        y : array-like of shape (n_samples, 2)
            Each row's time, and then 1 for an event or 0 where it was censored.
        sample_weight : array-like of shape (n_samples,), default=None
            How much each row counts. Only the ratios matter.
        groups : array-like of shape (n_samples,), default=None
            Rows with the same value stay on one side of every split.
        offset : float or array-like of shape (n_samples,), default=None
            A known part of each row's log hazard.
        strata : array-like of shape (n_samples,), default=None
            A label for each row. Each stratum has a baseline hazard of its own.

        Returns
        -------
        self
            The fitted estimator.
        """
        return self._fit_task(self._offset_task(X, y, sample_weight, offset, strata=strata), groups)

    def _scorer(self, task: Task) -> Scorer:
        if callable(self.scoring):
            return super()._scorer(task)
        if self.scoring not in (None, "concordance"):
            raise ValueError(f"scoring must be None, 'concordance' or a function: {self.scoring!r}")
        return _Concordance(task)

    def _tune(self, task: Task, folds: Folds, scorer: Scorer) -> None:
        if self.scoring is None:  # which a fold of one row has too
            folds = Folds(folds.rows, list(folds.tests), folds.trains, pool=False)
        super()._tune(task, folds, scorer)
        self.cv_predictions_ = self.cv_predictions_[:, 0]

    def _predict_folds(
        self, task: Task, problem: GlmProblem, folds: Folds, fold_paths: list[Path]
    ) -> HeldOut:
        weights = np.ones(folds.rows) if task.weights is None else task.weights
        offset = task.by_row.get("offset", np.zeros(folds.rows))[:, None]
        predictions, scores = [], []
        for path, (train, test) in zip(fold_paths, folds.splits(), strict=True):
            values = path.predict(task.X)
            risks = values - np.average(values[:, train], 1, weights[train], keepdims=True) + offset
            predictions.append(risks[:, test])
            if self.scoring is None:
                without, whole = (
                    weights[rows].sum() * problem.deviance(risks[:, rows], rows)
                    for rows in (train, np.concatenate([train, test]))
                )
                scores.append((without - whole) / (weights[test].sum() or np.nan))
        return HeldOut.of(predictions)._replace(
            scores=np.transpose(scores)[:, None] if scores else None
        )

    def _model_at(self, variant: float, penalty: float) -> Any:
        return self._like_this(CoxRegressor, alpha=penalty, l1_ratio=variant)


class _Concordance(Scorer):
    def __init__(self, task: Task) -> None:
        super().__init__(task.Y, task.weights)
        self._strata = np.asarray(task.by_row.get("strata", np.zeros(len(task.Y))))

    def _score(self, rows: Indices, predictions: Floats) -> Floats:
        y, *others = self.truth[rows], self.weights[rows], self._strata[rows]
        try:
            return np.array([[survival_concordance(y, risks, *others)] for risks in predictions])
        except UndefinedPerformance:
            return np.full((len(predictions), 1), np.nan)


def _baseline(y: Floats, risks: Floats, weights: Floats, efron: bool) -> Floats:
    """Return the event times and log cumulative hazards of one stratum, whose rows are by time."""
    terms, events = risks + np.log(weights), np.flatnonzero(y[:, 1])
    at_risk = np.logaddexp.accumulate(terms[::-1])[::-1][np.searchsorted(y[:, 0], y[events, 0])]
    times, first, tie, sizes = np.unique(y[events, 0], True, True, True)
    steps = np.log(np.bincount(tie, weights[events]) / sizes)[tie] - at_risk
    if efron:  # the tied rows leave the risk set gradually
        shares = np.bincount(tie, np.exp(terms[events] - at_risk))
        steps -= np.log1p((first[tie] - np.arange(len(tie))) * (shares / sizes)[tie])
    return np.column_stack([times, np.logaddexp.accumulate(steps)[first + sizes - 1]])


def _places(labels: Any, known: Any) -> Indices:
    places = {label: place for place, label in enumerate([] if known is None else known.tolist())}
    try:
        return np.array([places[label] for label in np.ravel(labels).tolist()])
    except KeyError as error:
        raise ValueError(f"strata holds {error}, which fit did not see") from None
