"""What the linear SVM and logistic regression share: one fit, or a cross-validated path of C."""

import copy
import numbers
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from ridgebench.arguments.inputs import as_count, as_flag, as_grid, as_positive
from ridgebench.arrays import Floats, Indices, Matrix
from ridgebench.core.folds import Folds
from ridgebench.core.scoring import Accuracy, Scorer
from ridgebench.core.search import FIRST, LAST, Grid, HeldOut
from ridgebench.estimators.base import LinearClassifier, Task
from ridgebench.estimators.cross_validated import CrossValidated
from ridgebench.estimators.scoring import sklearn_scorer
from ridgebench.runtime.memory import require_memory
from ridgebench.runtime.threads import map_in_threads
from ridgebench.solvers.margin.coordinates import Coordinates
from ridgebench.solvers.margin.grid import automatic_grid
from ridgebench.solvers.margin.path import classifier_path
from ridgebench.solvers.margin.problem import ClassifierPath, Problem


@dataclass(repr=False, eq=False, kw_only=True)
class MarginClassifier(LinearClassifier):
    """Fits `coef_` and `intercept_`. A subclass names its `loss`."""

    fit_intercept: bool = True
    class_weight: Any = None
    tol: float = 1e-6
    max_iter: int = 1000
    n_jobs: int | None = None
    verbose: bool = False
    _reads_float32 = True

    def _problem(self, l1_ratio: float) -> Problem:
        limits = as_positive(self.tol, "tol"), as_count(self.max_iter, "max_iter")
        return Problem(self.loss, l1_ratio, as_flag(self.fit_intercept, "fit_intercept"), *limits)

    def _coordinates(self, task: Task, has_l1: bool, largest_C: float) -> Coordinates:
        (rows, width), classes = task.X.shape, len(self.classes_)
        require_memory(
            (1 if classes == 2 else classes) * (5 * rows + 3 * width),
            f"A fit of {classes:,} classes on {rows:,} × {width:,}",
            "use fewer classes or columns",
        )
        return Coordinates(
            task.X,
            task.weights,
            intercept=as_flag(self.fit_intercept, "fit_intercept"),
            rotate=not has_l1,
            precision=task.precision,
            largest_C=largest_C,
        )

    def _path(
        self, task: Task, X: Matrix, rows: Any, l1_ratio: float, Cs: Floats
    ) -> ClassifierPath:
        """Solve for ascending Cs on X, which holds these rows of the task in `Coordinates`."""
        codes, classes = task.truth[rows], len(self.classes_)
        weights = np.ones(len(codes)) if task.sample_weight is None else task.sample_weight[rows]
        factors = self._class_weights(task.truth, task.sample_weight, rows)
        if np.count_nonzero(np.bincount(codes, weights * factors[codes])) < 2:
            raise ValueError("cv leaves a training fold with only one class; stratify it")
        problem = self._problem(l1_ratio)
        if classes == 2 or self.loss == "logistic":
            return classifier_path(problem, X, codes, classes, weights * factors[codes], Cs)
        # As in scikit-learn, a class's weight counts only in its own fit against the rest.
        return classifier_path(problem, X, codes, classes, weights.copy(), Cs, factors)

    def _solve(self, task: Task, coordinates: Coordinates, l1_ratio: float, C: float) -> None:
        X = coordinates.matrix
        path = self._path(task, X, slice(None), l1_ratio, np.array([C]))
        self.coef_, self.intercept_ = coordinates.restore(path.solutions.reshape(-1, X.shape[1]))
        if self.loss == "logistic" and len(self.classes_) > 2:
            self.intercept_ -= self.intercept_.mean()
        self.n_iter_, self.optimality_ = int(path.steps[0]), float(path.optimality[0])
        self.solver_ = path.solver
        self._warn_if_unfinished(self.optimality_, C)

    def _warn_if_unfinished(self, optimality: float, C: float) -> None:
        if not optimality <= self.tol:
            advice = "raise max_iter, lower C or scale X"
            if np.isinf(C):
                advice = "without a penalty, separable classes have no best fit; use a finite C"
            warnings.warn(
                f"{type(self).__name__} stopped at optimality {optimality:.2g} with C={C:.3g}, "
                f"above tol={self.tol:g}: {advice}",
                ConvergenceWarning,
                stacklevel=5,
            )


class SingleMarginClassifier(MarginClassifier):
    """Fits at one setting."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the classifier.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            The training rows.
        y : array-like of shape (n_samples,)
            Their labels, of two or more classes.
        sample_weight : array-like of shape (n_samples,), default=None
            How much each row counts; a weight of 2 is the same as two copies.

        Returns
        -------
        self
            The fitted estimator.
        """
        l1_ratio, C = self._setting()
        self._fit_at(self._task(X, y, sample_weight), l1_ratio, C)
        return self

    def _fit_at(self, task: Task, l1_ratio: float, C: float) -> None:
        self._solve(task, self._coordinates(task, l1_ratio > 0, C), l1_ratio, C)

    def _setting(self) -> tuple[float, float]:
        """Return the checked `l1_ratio` and C."""
        raise NotImplementedError


@dataclass(repr=False, eq=False)
class MarginClassifierCV(MarginClassifier, CrossValidated):
    """Chooses C and the mix of penalties along warm-started paths, then fits all rows."""

    Cs: Any = 10

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Score the model by `scoring`, which is accuracy by default.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            The rows to classify.
        y : array-like of shape (n_samples,)
            Their true labels.
        sample_weight : array-like of shape (n_samples,), default=None
            How much each row counts.

        Returns
        -------
        float
            The score; higher is better.
        """
        check_is_fitted(self)
        scorer = sklearn_scorer("accuracy" if self.scoring is None else self.scoring, self.classes_)
        weights = {} if sample_weight is None else {"sample_weight": sample_weight}
        # A scoring function may itself call `score`.
        return scorer(copy.copy(self).set_params(scoring=None), X, y, **weights)

    def _l1_ratios(self) -> Floats:
        raise NotImplementedError

    def _tune(self, task: Task, folds: Folds, scorer: Scorer) -> None:
        largest_C = 0.0 if isinstance(self.Cs, numbers.Integral) else as_grid(self.Cs, "Cs").max()
        coordinates = self._coordinates(task, bool(self._l1_ratios().any()), largest_C)
        X = coordinates.matrix

        def automatic_Cs(ratios: Floats, count: int) -> Floats:
            weights = np.ones(len(task.Y)) if task.weights is None else task.weights
            data = X, task.truth, len(self.classes_), weights, count
            return automatic_grid([self._problem(ratio) for ratio in ratios], *data)

        self._choose(task, folds, scorer, partial(self._held_out, task, folds, X), automatic_Cs)
        self._solve(task, coordinates, self.l1_ratio_, self.C_)

    def _choose(
        self,
        task: Task,
        folds: Folds,
        scorer: Scorer,
        held_out: Callable[[float, Floats], HeldOut],
        automatic_Cs: Callable[[Floats, int], Floats],
        may_resume: Callable[[float, float], bool] = lambda ratio, C: False,
    ) -> None:
        """Search the same Cs for each ratio, and set the attributes of the choice."""
        ratios = self._l1_ratios()
        ends: Any = []
        if isinstance(self.Cs, numbers.Integral):
            Cs = automatic_Cs(ratios, as_count(self.Cs, "Cs"))
            # With an L1 part the first model is empty already, so nothing lies before it.
            ends = [LAST] if ratios.all() else [FIRST, LAST]
        else:
            Cs = as_grid(self.Cs, "Cs")

        def watched(ratio: float, Cs: Floats) -> HeldOut:
            """Close the grid once every held-out row is right: a larger C would gain for ever."""
            result = held_out(ratio, Cs)
            if LAST in ends:
                accuracy, last = Accuracy(task.truth, task.weights), slice(len(Cs) - 1, len(Cs))
                scores = map(accuracy, folds.scored, folds.as_scored(result.predict(last)))
                if np.nanmin(list(scores)) > 1 - 1e-9:
                    ends.remove(LAST)
            return result

        rows = np.tile(Cs, (len(ratios), 1))
        grid = Grid(ratios, rows, ends, is_inverse=True, may_resume=may_resume)
        search = self._search(task, folds, scorer, partial(map, watched), grid)
        self.Cs_, self.C_ = search.grid.penalties[0], search.penalties.item()
        self.l1_ratios_, self.l1_ratio_ = ratios, float(ratios[search.variant])

    def _held_out(self, task: Task, folds: Folds, X: Matrix, ratio: float, grid: Floats) -> HeldOut:
        """Return the decision scores on the test rows."""
        Cs, places = np.unique(grid, return_inverse=True)

        def solve(split: tuple[Indices, Indices]) -> tuple[Floats, Floats]:
            train, test = split
            path = self._path(task, X[train], train, float(ratio), Cs)
            scores = X[test] @ path.solutions[places].reshape(-1, X.shape[1]).T
            return scores.reshape(len(test), len(places), -1).swapaxes(0, 1).copy(), path.optimality

        results = map_in_threads(solve, folds.splits(), "Folds")
        optimality = np.max([reached for _, reached in results], axis=0)
        self._warn_if_unfinished(optimality.max(), Cs[optimality.argmax()])
        return HeldOut.of([scores for scores, _ in results])
