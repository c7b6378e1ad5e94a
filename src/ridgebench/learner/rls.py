"""Regularized least squares, with exact cross-validation from one factorisation."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ridgebench.arguments.inputs import as_flag, as_folds, as_indices, as_positive, as_targets
from ridgebench.arrays import Floats, Indices
from ridgebench.core.kernel_design import KernelDesign
from ridgebench.learner.grid import as_regparams, search_regparams, tie_equal_rows
from ridgebench.measure.measure_utilities import UndefinedPerformance, first_best
from ridgebench.measure.sqerror_measure import sqerror
from ridgebench.predictor.kernel import KernelPredictor
from ridgebench.predictor.linear import LinearPredictor, without_single_output
from ridgebench.runtime.progress import showing_progress, tracked
from ridgebench.runtime.threads import thread_budget
from ridgebench.solvers.ridge import LOOP, RoundingError


class Learner:
    """Predicts through its `predictor`."""

    regparam: float
    predictor: LinearPredictor | KernelPredictor

    def predict(self, X: Any) -> Floats:
        """Predict the labels of new rows.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            The rows. For "PrecomputedKernel", their kernel against the training or basis rows.

        Returns
        -------
        ndarray of shape (n_samples,) or (n_samples, n_outputs)
            The predictions.
        """
        return self.predictor.predict(X)


class ExactLearner(Learner):
    """Trains and chooses `regparam` on a ridge problem, or on a ranking with the same methods."""

    _make_design: Any = KernelDesign
    _default_measure: Any = staticmethod(sqerror)

    def _make_problem(self, design: KernelDesign, Y: Any) -> Any:
        return design.problem(as_targets(Y, "Y", design.rows))

    def _train(self, design: KernelDesign, problem: Any, regparam: float) -> None:
        design.check_penalty(regparam)
        self.predictor = design.predictor(*problem.solve(regparam))
        self.regparam, self.solver_ = regparam, problem.solver

    def _choose(
        self,
        design: KernelDesign,
        problem: Any,
        grid: Floats,
        folds: Sequence[Indices] | None,
        measure: Any,
    ) -> list[Floats]:
        """Train at the best grid point, and return each fold's predictions on the grid.

        `folds=None` is leave-one-out, scored as one fold.
        """
        measure = self._default_measure if measure is None else measure
        problem.expect(len(grid))
        if folds is None:
            kept, predictions = _where_decided(lambda part: [problem.leave_one_out(part)], grid)
        else:
            kept, predictions = _where_decided(partial(problem.hold_out, folds), grid)
            if measure is not sqerror:  # which a broken tie does not change
                tie_equal_rows(design.row_classes, folds, predictions)
        folds = [np.arange(design.rows)] if folds is None else folds
        scores, regparam = search_regparams(measure, problem.Y, grid[kept], folds, predictions)
        self.cv_performances = _with_gaps(scores, kept)
        self._train(design, problem, regparam)
        return [without_single_output(_with_gaps(values, kept)) for values in predictions]

    def _choose_by_folds(self, *arguments: Any) -> list[list[Floats]]:
        """`_choose`, with the predictions as [grid point][fold]."""
        return list(map(list, zip(*self._choose(*arguments), strict=True)))


class RetrainableLearner(ExactLearner):
    """Keeps its data and their factorisations, for other penalties."""

    _design: KernelDesign
    _problem: Any
    _n_jobs: int | None = None

    def solve(self, regparam: float = 1.0) -> None:
        """Retrain with another penalty.

        The first call decomposes the data, which makes each further call much cheaper.

        Parameters
        ----------
        regparam : float, default=1.0
            The penalty, which must be positive.
        """
        self._problem.expect(LOOP)
        with thread_budget(self._n_jobs):
            self._train(self._design, self._problem, as_positive(regparam, "regparam"))


class RLS(RetrainableLearner):
    """Regularized least squares, with fast and exact hold-out predictions.

    It minimises Σ (yᵢ − f(xᵢ))² + regparam·‖f‖². With n rows, and m the smaller of n and the number
    of features or basis vectors, training costs O(n·m²).

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n_samples, n_features)
        The training rows. For "PrecomputedKernel", their kernel matrix.
    Y : array-like of shape (n_samples,) or (n_samples, n_outputs)
        The labels.
    regparam : float, default=1.0
        The penalty, which must be positive.
    kernel : str or callable, default="LinearKernel"
        The name of a class in `ridgebench.kernel`, or a function of two matrices of rows.
    basis_vectors : array-like of shape (n_basis, n_features), default=None
        Rows whose span the model is restricted to. They stay in the basis when held out. For
        "PrecomputedKernel" this is their kernel matrix, and X is the kernel against them.
    n_jobs : int, default=None
        The most threads to use. None follows the limit of BLAS, and -1 is all cores.
    verbose : bool, default=False
        Whether to show a progress bar while training.
    **kernel_parameters
        The kernel's own arguments, such as `gamma`, or `bias` for the linear kernel.

    Attributes
    ----------
    predictor : LinearPredictor or KernelPredictor
        The trained model, which predicts without the learner.
    regparam : float
        The penalty of that model.
    solver_ : str
        The numerical method that was chosen, such as "cholesky" or "svd".
    """

    def __init__(
        self,
        X: Any,
        Y: Any,
        regparam: float = 1.0,
        kernel: Any = "LinearKernel",
        basis_vectors: Any = None,
        *,
        n_jobs: int | None = None,
        verbose: bool = False,
        **kernel_parameters: Any,
    ) -> None:
        regparam = as_positive(regparam, "regparam")
        self._n_jobs = n_jobs
        with thread_budget(n_jobs), showing_progress(verbose):
            self._design = self._make_design(X, kernel, basis_vectors, kernel_parameters)
            self._problem = self._make_problem(self._design, Y)
            self._train(self._design, self._problem, regparam)

    def leave_one_out(self) -> Floats:
        """Predict each training row by the model trained without it.

        Returns
        -------
        ndarray of shape (n_samples,) or (n_samples, n_outputs)
            The held-out predictions.
        """
        with thread_budget(self._n_jobs):
            return without_single_output(self._problem.leave_one_out(np.array([self.regparam]))[0])

    def holdout(self, indices: Any) -> Floats:
        """Predict some training rows by the model trained without them.

        Parameters
        ----------
        indices : array-like of int
            The distinct numbers of the rows to hold out, from 0.

        Returns
        -------
        ndarray of shape (n_indices,) or (n_indices, n_outputs)
            The held-out predictions.
        """
        fold = as_indices(indices, "indices", self._design.rows, distinct=True)
        if len(fold) == self._design.rows:
            raise ValueError("indices holds out every row at once, which leaves none to train on")
        with thread_budget(self._n_jobs):
            predictions = self._problem.hold_out([fold], np.array([self.regparam]))
        return without_single_output(predictions[0][0])

    def leave_pair_out(self, pairs_start_inds: Any, pairs_end_inds: Any) -> tuple[Floats, Floats]:
        """Predict both rows of each pair by the model trained without the two.

        Parameters
        ----------
        pairs_start_inds, pairs_end_inds : array-like of int
            The numbers of each pair's first and second row.

        Returns
        -------
        starts, ends : ndarray of shape (n_pairs,) or (n_pairs, n_outputs)
            The held-out predictions for the first rows and for the second rows.
        """
        first = as_indices(pairs_start_inds, "pairs_start_inds", self._design.rows, copy=False)
        second = as_indices(pairs_end_inds, "pairs_end_inds", self._design.rows, copy=False)
        if len(first) != len(second):
            raise ValueError("pairs_start_inds and pairs_end_inds must have the same length")
        if (first == second).any():
            raise ValueError("pairs_start_inds and pairs_end_inds pair a row with itself")
        with thread_budget(self._n_jobs):
            starts, ends = self._problem.leave_pair_out(first, second, self.regparam)
        # Equal rows get equal predictions, or rounding would decide which of the two is ahead.
        # Finding them reads all of X, which few pairs call for only if two predictions are close.
        is_many, margin = len(first) > self._design.rows, 1e-6 * np.abs(self._problem.Y).max()
        if is_many or (np.abs(starts - ends) <= margin).all(axis=1).any():
            classes = self._design.row_classes
            if classes.max() < len(classes) - 1:
                np.copyto(ends, starts, where=(classes[first] == classes[second])[:, None])
        return without_single_output(starts), without_single_output(ends)


class LeaveOneOutRLS(ExactLearner):
    """RLS at the penalty with the best leave-one-out score; of equals, the first.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n_samples, n_features)
        The training rows. For "PrecomputedKernel", their kernel matrix.
    Y : array-like of shape (n_samples,) or (n_samples, n_outputs)
        The labels.
    kernel : str or callable, default="LinearKernel"
        The name of a class in `ridgebench.kernel`, or a function of two matrices of rows.
    basis_vectors : array-like of shape (n_basis, n_features), default=None
        Rows whose span the model is restricted to. They stay in the basis when held out. For
        "PrecomputedKernel" this is their kernel matrix, and X is the kernel against them.
    regparams : array-like, default=None
        The positive penalties to try. None is the powers of two from 2⁻¹⁵ to 2¹⁵.
    measure : callable, default=None
        The score, `measure(Y, predictions)`, as in `ridgebench.measure`. None is `sqerror`.
    n_jobs : int, default=None
        The most threads to use. None follows the limit of BLAS, and -1 is all cores.
    verbose : bool, default=False
        Whether to show a progress bar while training.
    **kernel_parameters
        The kernel's own arguments, such as `gamma`, or `bias` for the linear kernel.

    Attributes
    ----------
    predictor : LinearPredictor or KernelPredictor
        The trained model, which predicts without the learner.
    regparam : float
        The penalty of that model.
    solver_ : str
        The numerical method that was chosen, such as "cholesky" or "svd".
    cv_performances : ndarray of shape (n_regparams,)
        The score of each penalty, or NaN where it is too small for a kernel of huge values.
    cv_predictions : ndarray of shape (n_regparams, n_samples[, n_outputs])
        The leave-one-out predictions.
    """

    def __init__(
        self,
        X: Any,
        Y: Any,
        kernel: Any = "LinearKernel",
        basis_vectors: Any = None,
        regparams: Any = None,
        measure: Any = None,
        *,
        n_jobs: int | None = None,
        verbose: bool = False,
        **kernel_parameters: Any,
    ) -> None:
        grid = as_regparams(regparams)
        with thread_budget(n_jobs), showing_progress(verbose):
            design = self._make_design(X, kernel, basis_vectors, kernel_parameters, copy=False)
            problem = self._make_problem(design, Y)
            self.cv_predictions = self._choose(design, problem, grid, None, measure)[0]


class KfoldRLS(ExactLearner):
    """RLS at the penalty with the best unweighted mean score over folds; of equals, the first.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n_samples, n_features)
        The training rows. For "PrecomputedKernel", their kernel matrix.
    Y : array-like of shape (n_samples,) or (n_samples, n_outputs)
        The labels.
    folds : list of array-like of int
        For each fold, the numbers of the rows that it holds out.
    kernel : str or callable, default="LinearKernel"
        The name of a class in `ridgebench.kernel`, or a function of two matrices of rows.
    basis_vectors : array-like of shape (n_basis, n_features), default=None
        Rows whose span the model is restricted to. They stay in the basis when held out. For
        "PrecomputedKernel" this is their kernel matrix, and X is the kernel against them.
    regparams : array-like, default=None
        The positive penalties to try. None is the powers of two from 2⁻¹⁵ to 2¹⁵.
    measure : callable, default=None
        The score, `measure(Y, predictions)`, as in `ridgebench.measure`. None is `sqerror`.
    save_predictions : bool, default=False
        Whether to fill `cv_predictions`.
    n_jobs : int, default=None
        The most threads to use. None follows the limit of BLAS, and -1 is all cores.
    verbose : bool, default=False
        Whether to show a progress bar while training.
    **kernel_parameters
        The kernel's own arguments, such as `gamma`, or `bias` for the linear kernel.

    Attributes
    ----------
    predictor : LinearPredictor or KernelPredictor
        The trained model, which predicts without the learner.
    regparam : float
        The penalty of that model.
    solver_ : str
        The numerical method that was chosen, such as "cholesky" or "svd".
    cv_performances : ndarray of shape (n_regparams,)
        The score of each penalty, or NaN where it is too small for a kernel of huge values.
    cv_predictions : list of list of ndarray
        The held-out predictions, as `cv_predictions[penalty][fold]`.
    """

    def __init__(
        self,
        X: Any,
        Y: Any,
        folds: Any,
        kernel: Any = "LinearKernel",
        basis_vectors: Any = None,
        regparams: Any = None,
        measure: Any = None,
        save_predictions: bool = False,
        *,
        n_jobs: int | None = None,
        verbose: bool = False,
        **kernel_parameters: Any,
    ) -> None:
        grid = as_regparams(regparams)
        with thread_budget(n_jobs), showing_progress(verbose):
            design = self._make_design(X, kernel, basis_vectors, kernel_parameters, copy=False)
            problem = self._make_problem(design, Y)
            folds = as_folds(folds, "folds", design.rows)
            save_predictions = as_flag(save_predictions, "save_predictions")
            predictions = self._choose_by_folds(design, problem, grid, folds, measure)
            self.cv_predictions = predictions if save_predictions else []


class LeavePairOutRLS(ExactLearner):
    """RLS at the penalty with the best leave-pair-out concordance; of equals, the first.

    The concordance is the share of pairs with different labels that the model trained without
    them orders rightly. Ties count half, and outputs are averaged. For two classes it is the AUC.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n_samples, n_features)
        The training rows. For "PrecomputedKernel", their kernel matrix.
    Y : array-like of shape (n_samples,) or (n_samples, n_outputs)
        The labels.
    kernel : str or callable, default="LinearKernel"
        The name of a class in `ridgebench.kernel`, or a function of two matrices of rows.
    basis_vectors : array-like of shape (n_basis, n_features), default=None
        Rows whose span the model is restricted to. They stay in the basis when held out. For
        "PrecomputedKernel" this is their kernel matrix, and X is the kernel against them.
    regparams : array-like, default=None
        The positive penalties to try. None is the powers of two from 2⁻¹⁵ to 2¹⁵.
    n_jobs : int, default=None
        The most threads to use. None follows the limit of BLAS, and -1 is all cores.
    verbose : bool, default=False
        Whether to show a progress bar while training.
    **kernel_parameters
        The kernel's own arguments, such as `gamma`, or `bias` for the linear kernel.

    Attributes
    ----------
    predictor : LinearPredictor or KernelPredictor
        The trained model, which predicts without the learner.
    regparam : float
        The penalty of that model.
    solver_ : str
        The numerical method that was chosen, such as "cholesky" or "svd".
    cv_performances : ndarray of shape (n_regparams,)
        The score of each penalty, or NaN where it is too small for a kernel of huge values.
    """

    def __init__(
        self,
        X: Any,
        Y: Any,
        kernel: Any = "LinearKernel",
        basis_vectors: Any = None,
        regparams: Any = None,
        *,
        n_jobs: int | None = None,
        verbose: bool = False,
        **kernel_parameters: Any,
    ) -> None:
        grid = as_regparams(regparams)
        with thread_budget(n_jobs), showing_progress(verbose):
            design = self._make_design(X, kernel, basis_vectors, kernel_parameters, copy=False)
            problem = self._make_problem(design, Y)
            if not np.ptp(problem.Y, axis=0).all():
                raise UndefinedPerformance(
                    "Y has an output whose labels are all equal, so no pairs"
                )
            classes = design.row_classes
            problem.expect(len(grid))

            def score(part: Floats) -> Floats:
                shares = [problem.concordance(p, classes) for p in tracked(part, "Penalties")]
                return np.mean(shares, axis=1)

            kept, scores = _where_decided(score, grid)
            self.cv_performances = _with_gaps(scores, kept)
            self._train(design, problem, float(grid[kept][first_best(scores)]))


def _where_decided(work: Callable[[Floats], Any], grid: Floats) -> tuple[NDArray[np.bool_], Any]:
    """Return which penalties are large enough that rounding does not decide, and `work` on them."""
    kept = np.ones(len(grid), bool)
    while True:
        try:
            result = work(grid[kept])
            break
        except RoundingError:
            kept &= grid > grid[kept].min()
            if not kept.any():
                raise
    if not kept.all():
        warnings.warn(
            f"The regparams under {grid[kept].min():g} are left out, since the rounding of the "
            "kernel's values outweighs them; centre and scale X to try them",
            RuntimeWarning,
            stacklevel=4,
        )
    return kept, result


def _with_gaps(values: Floats, kept: NDArray[np.bool_]) -> Floats:
    """Put NaN in the places of the penalties that were left out."""
    if kept.all():
        return values
    result = np.full((len(kept), *values.shape[1:]), np.nan)
    result[kept] = values
    return result
