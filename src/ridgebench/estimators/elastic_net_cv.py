"""The lasso and the elastic net with penalties chosen by cross-validation."""

import numbers
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ridgebench.arguments.inputs import as_flag
from ridgebench.arrays import Floats
from ridgebench.core.folds import Folds
from ridgebench.core.scoring import Scorer, SquaredError
from ridgebench.core.search import FIRST, LAST, Grid, HeldOut, Search
from ridgebench.estimators import paths
from ridgebench.estimators.base import Task
from ridgebench.estimators.elastic_net import ElasticNet, Lasso, SparseRegressor
from ridgebench.estimators.glm_search import GlmSearch, target_variance
from ridgebench.estimators.splits import is_alo
from ridgebench.runtime.memory import require_memory
from ridgebench.runtime.progress import tracked
from ridgebench.runtime.threads import map_in_threads
from ridgebench.solvers.elastic_net import Path, Settings
from ridgebench.solvers.elastic_net.folds import FoldProblems

# Below this many values of X times settings, starting threads costs more than it saves.
_WORTH_THREADS = 2**23
# Each thread holds about this many predictions at once.
_PIECE_VALUES = 2**22
# A plateau is followed to this share of the first alpha; copies of columns never enter.
_DEEPEST_PLATEAU = 1e-8
# An error under this share of the target's variance leaves nothing to gain.
_PERFECT = 1e-9


class _FoldPaths:
    """The elastic net's family: a path on each fold, through all ratios and alphas at once."""

    def __init__(
        self, task: Task, folds: Folds, scorer: Scorer, intercept: bool, settings: Settings
    ) -> None:
        self._task, self._tests, self._settings = task, folds.tests, settings
        self._needs_only_errors = isinstance(scorer, SquaredError) and not folds.is_pooled
        splits = folds.splits()
        self._first_train = splits[0][0]
        data = task.X, task.Y, task.weights, intercept, splits, task.precision
        self.problems = FoldProblems(*data)
        self.errors: dict[tuple[float, float], Floats] = {}  # on each fold, by ratio and alpha
        self.converged = True
        self._ends: dict[float, tuple[Path, slice]] = {}  # each ratio's last model on fold 0

    def __call__(self, ratios: Floats, grid: Floats) -> list[HeldOut]:
        X, Y, count = self._task.X, self._task.Y, len(self._tests)
        alphas, mixes = grid.ravel(), ratios.repeat(grid.shape[1])
        kept = X.shape[1] if ratios.min() == 0 else min(X.shape[1], 2 * len(Y))
        require_memory(
            float(count) * len(alphas) * Y.shape[1] * kept,
            f"{count:,} paths of {len(alphas):,} settings",
            "use fewer folds, alphas or ratios",
        )

        def solve(fold: int) -> tuple[Path, Floats]:
            path = paths.solve_path(self.problems.training(fold), alphas, mixes, self._settings)
            errors = self.problems.squared_errors(fold, path)  # from the moments, if kept
            return path, self._squared_errors(fold, path) if errors is None else errors

        if X.size * len(alphas) > _WORTH_THREADS:
            results = map_in_threads(solve, range(count), "Folds")
        else:
            results = list(map(solve, tracked(range(count), "Folds")))
        fold_paths, errors = [path for path, _ in results], np.column_stack([e for _, e in results])
        for ratio, stop in zip(ratios, np.cumsum(list(map(len, grid))), strict=True):
            self._ends[ratio] = fold_paths[0], slice(stop - 1, stop)
        self.converged &= all(path.converged for path in fold_paths)
        settings = zip(mixes.tolist(), alphas.tolist(), strict=True)
        self.errors.update(zip(settings, errors, strict=True))

        def held_out(places: range) -> HeldOut:
            def predict(piece: slice) -> list[Floats]:
                own = slice(places[piece].start, places[piece].stop)
                return [p.predict(X[t], own) for p, t in zip(fold_paths, self._tests, strict=True)]

            return HeldOut(predict, -errors[places, None] if self._needs_only_errors else None)

        return [held_out(range(k, k + grid.shape[1])) for k in range(0, grid.size, grid.shape[1])]

    def is_on_a_plateau(self, ratio: float, alpha: float) -> bool:
        """Tell whether the last model lacks most columns, and neither overfits nor is perfect.

        Behind a large common factor, the other columns enter only decades after the first.
        """
        path, end = self._ends[ratio]
        active = np.count_nonzero(path.values[end], axis=2).min()
        if not 0 < 2 * active <= np.count_nonzero(self.problems.whole.variances()):
            return False
        task, held_out = self._task, np.nanmean(self.errors[ratio, alpha])
        predictions = path.predict(task.X, end)[:, self._first_train]
        training = -SquaredError(task.Y, task.weights)(self._first_train, predictions).item()
        return bool(2 * training > held_out > _PERFECT * target_variance(task))

    def _squared_errors(self, fold: int, path: Path) -> Floats:
        """Predict a few settings at a time."""
        test, scorer = self._tests[fold], SquaredError(self._task.Y, self._task.weights)
        X, step = self._task.X[test], max(_PIECE_VALUES // scorer.truth[test].size, 1)
        pieces = (slice(start, start + step) for start in range(0, len(path.values), step))
        return -np.concatenate([scorer(test, path.predict(X, piece)) for piece in pieces])[:, 0]


@dataclass(repr=False, eq=False, kw_only=True)
class ElasticNetCV(SparseRegressor, GlmSearch):
    """`ElasticNet` with the penalty and its mix chosen by cross-validation.

    Several targets share one setting.

    Parameters
    ----------
    cv : int, "alo", splitter or iterable of (train, test), default=None
        The folds. None means five, which keep groups whole. "alo" approximates leave-one-out.
    scoring : str or callable, default=None
        A scikit-learn scorer. None is the negative mean squared error.
    one_standard_error : bool, default=False
        Whether to take the strongest penalty that scores within one standard error of the best.
    n_jobs : int, default=None
        The most threads to use. None is as many as BLAS is allowed, and -1 is all cores.
    verbose : bool, default=False
        Whether to show a progress bar.
    l1_ratio : float, array-like, "scale" or "auto", default="auto"
        The L1 penalty's share, or several to try. What a share does depends on the unit of y;
        "scale" is the one that acts as 0.5 does on a target of variance 1. "auto" is "scale" with
        under ten rows a column, unless `eps` or a list of `alphas` sets the grid, and else 0.5.
    eps : float, default=None
        Where the automatic grid ends, as a share of its start. None is 0.001, or less where the
        units of X and y call for it, and lets the grid go on while the score improves at its end.
    alphas : int or array-like, default=None
        The penalties to try, or the first length of the automatic grid. None is 100.
    n_alphas : int, default=None
        Another name for that length.
    fit_intercept : bool, default=True
        Whether to fit an intercept, which is never penalised.
    positive : bool, default=False
        Whether to keep every coefficient at or above zero.
    penalty_factor : array-like of shape (n_features,), default=None
        A multiple of the penalty for each column; 0 leaves it unpenalised. None is 1 for all.
    bounds : (lower, upper), default=None
        Limits on the coefficients, each a number or one for each column. They must allow 0.
    feature_groups : array-like of shape (n_features,), default=None
        A label for each column. Columns with the same label enter or leave the model together.
    standardize : bool, default=False
        Whether to penalise as if each column had variance 1. `coef_` stays in the units of X.
    tol : float, default=1e-8
        A fit stops when its duality gap is this share of the variance of y.
    max_iter : int, default=10000
        The most rounds of the solver at one penalty.

    Attributes
    ----------
    alpha_, l1_ratio_ : float
        The chosen setting, as `ElasticNet` takes it.
    alphas_ : ndarray of shape (n_alphas,) or (n_ratios, n_alphas)
        The penalties that were tried, in descending order.
    cv_scores_ : ndarray of the same shape
        Their mean scores over the folds; higher is better.
    cv_fold_scores_ : ndarray
        The same for each fold, along a last axis.
    best_score_ : float
        The mean score of the chosen setting.
    cv_predictions_ : ndarray of shape (n_samples,) or (n_samples, n_outputs)
        Each row's held-out prediction at the chosen setting; for a classifier, decision scores.
    mse_path_ : ndarray
        The mean squared error of each setting on each fold, whatever the scorer.
    dual_gap_, n_iter_ : float, int
        The final fit's duality gap and its number of rounds.
    coef_ : ndarray of shape (n_features,) or (n_targets, n_features)
        The coefficients.
    intercept_ : float or ndarray of shape (n_targets,)
        The intercept.
    solver_ : str
        The method that fitted the final model.
    """

    l1_ratio: Any = "auto"
    n_alphas: int | None = None
    _takes_alo = True

    def _task(self, X: Any, y: Any, sample_weight: Any) -> Task:
        task = super()._task(X, y, sample_weight)
        return task._replace(X=task.X if isinstance(task.X, np.ndarray) else task.X.tocsr())

    def _tune(self, task: Task, folds: Folds, scorer: Scorer) -> None:
        if not (self._options() or is_alo(self.cv)):
            return self._tune_plain(task, folds, scorer)
        super()._tune(task, folds, scorer)
        self.mse_path_ = -self.cv_fold_scores_
        if not isinstance(scorer, SquaredError):
            family = self._glm_family(task, self._glm_problem(task), folds)
            grid = Grid(self._ratios(task), np.atleast_2d(self.alphas_))
            search = Search(family, grid, folds, SquaredError(task.Y, task.weights))
            self.mse_path_ = -self._by_variant(search.fold_scores[:, :, 0])

    def _tune_plain(self, task: Task, folds: Folds, scorer: Scorer) -> None:
        settings = paths.as_settings(self.positive, self.tol, self.max_iter)
        intercept = as_flag(self.fit_intercept, "fit_intercept")
        family = _FoldPaths(task, folds, scorer, intercept, settings)
        search = self._search(task, folds, scorer, family, self._grid(task, family, settings))
        ratios, alphas = search.grid.variants.tolist(), search.grid.penalties
        self.l1_ratio_, self.alpha_ = ratios[search.variant], search.penalties.item()
        self.alphas_ = self._by_variant(alphas)
        rows = zip(ratios, alphas.tolist(), strict=True)
        errors = [[family.errors[ratio, alpha] for alpha in row] for ratio, row in rows]
        self.mse_path_ = self._by_variant(np.array(errors))
        final = paths.solve_path(family.problems.whole, search.penalties, self.l1_ratio_, settings)
        paths.warn_unless_converged(final.converged and family.converged, settings)
        self._adopt(task, final)

    def _grid(self, task: Task, family: _FoldPaths, settings: Settings) -> Grid:
        ratios, whole = self._ratios(task), family.problems.whole
        options = self.alphas, self.n_alphas, self.eps, settings.positive
        alphas = np.array([paths.alpha_grid(whole, ratio, *options) for ratio in ratios.tolist()])
        if self.eps is not None or not isinstance(self.alphas, numbers.Integral | None):
            return Grid(ratios, alphas)

        def may_resume(ratio: float, alpha: float) -> bool:
            return alpha > _DEEPEST_PLATEAU * alphas.max() and family.is_on_a_plateau(ratio, alpha)

        # With an L1 part the first model is empty already, so nothing lies before it.
        return Grid(
            ratios, alphas, (LAST,) if ratios.any() else (FIRST, LAST), may_resume=may_resume
        )

    def _model_at(self, variant: float, penalty: float) -> Any:
        return self._like_this(ElasticNet, alpha=penalty, l1_ratio=variant)


@dataclass(repr=False, eq=False, kw_only=True)
class LassoCV(ElasticNetCV):
    """`Lasso` with the penalty chosen by cross-validation: `ElasticNetCV` with l1_ratio 1.

    Parameters
    ----------
    cv : int, "alo", splitter or iterable of (train, test), default=None
        The folds. None means five, which keep groups whole. "alo" approximates leave-one-out.
    scoring : str or callable, default=None
        A scikit-learn scorer. None is the negative mean squared error.
    one_standard_error : bool, default=False
        Whether to take the strongest penalty that scores within one standard error of the best.
    n_jobs : int, default=None
        The most threads to use. None is as many as BLAS is allowed, and -1 is all cores.
    verbose : bool, default=False
        Whether to show a progress bar.
    eps : float, default=None
        Where the automatic grid ends, as a share of its start. None is 0.001, or less where the
        units of X and y call for it, and lets the grid go on while the score improves at its end.
    alphas : int or array-like, default=None
        The penalties to try, or the first length of the automatic grid. None is 100.
    n_alphas : int, default=None
        Another name for that length.
    fit_intercept : bool, default=True
        Whether to fit an intercept, which is never penalised.
    positive : bool, default=False
        Whether to keep every coefficient at or above zero.
    penalty_factor : array-like of shape (n_features,), default=None
        A multiple of the penalty for each column; 0 leaves it unpenalised. None is 1 for all.
    bounds : (lower, upper), default=None
        Limits on the coefficients, each a number or one for each column. They must allow 0.
    feature_groups : array-like of shape (n_features,), default=None
        A label for each column. Columns with the same label enter or leave the model together.
    standardize : bool, default=False
        Whether to penalise as if each column had variance 1. `coef_` stays in the units of X.
    tol : float, default=1e-8
        A fit stops when its duality gap is this share of the variance of y.
    max_iter : int, default=10000
        The most rounds of the solver at one penalty.

    Attributes
    ----------
    alpha_ : float
        The chosen penalty.
    alphas_ : ndarray of shape (n_alphas,)
        The penalties that were tried, in descending order.
    cv_scores_ : ndarray of shape (n_alphas,)
        Their mean scores over the folds; higher is better.
    cv_fold_scores_ : ndarray
        The same for each fold, along a last axis.
    best_score_ : float
        The mean score of the chosen setting.
    cv_predictions_ : ndarray of shape (n_samples,) or (n_samples, n_outputs)
        Each row's held-out prediction at the chosen setting; for a classifier, decision scores.
    mse_path_ : ndarray
        The mean squared error of each setting on each fold, whatever the scorer.
    dual_gap_, n_iter_ : float, int
        The final fit's duality gap and its number of rounds.
    coef_ : ndarray of shape (n_features,) or (n_targets, n_features)
        The coefficients.
    intercept_ : float or ndarray of shape (n_targets,)
        The intercept.
    solver_ : str
        The method that fitted the final model.
    """

    l1_ratio: Any = field(default=1.0, init=False)

    def _model_at(self, variant: float, penalty: float) -> Any:
        return self._like_this(Lasso, alpha=penalty)
