"""Rank all rows against each other, with exact cross-validation from one factorisation.

Each learner minimises Σ (rᵢ − rⱼ)² + regparam·‖f‖² over unordered pairs, where r = y − f(x). There
is no intercept, and the costs are those of RLS.
"""

from typing import Any

import numpy as np

from ridgebench.learner.design import Design
from ridgebench.learner.grid import as_regparams, best_index, score_folds
from ridgebench.learner.rankrls_base import by_grid_point, ranking_design, tie_equal_rows
from ridgebench.learner.rls import RLS, Learner
from ridgebench.measure.cindex_measure import cindex
from ridgebench.measure.measure_utilities import UndefinedPerformance, is_error
from ridgebench.solvers.ranking.overall import GlobalRanking
from ridgebench.support.inputs import as_folds, as_positive, as_targets


class GlobalRankRLS(RLS):
    """The ranker with the methods of RLS: `solve`, `holdout`, `leave_one_out`, `leave_pair_out`.

    Held-out scores are comparable only within one fold or pair, since each has a model of its own.
    """

    def __init__(
        self,
        X: Any,
        Y: Any,
        regparam: float = 1.0,
        kernel: str = "LinearKernel",
        basis_vectors: Any = None,
        **kernel_parameters: Any,
    ) -> None:
        regparam = as_positive(regparam, "regparam")
        self._design = ranking_design(X, kernel, basis_vectors, kernel_parameters)
        self._problem = _ranking(self._design, Y)
        self.solve(regparam)


class LeavePairOutRankRLS(Learner):
    """GlobalRankRLS at the first best of `regparams`, by leave-pair-out concordance.

    Ties count half, and the score is the mean over outputs.
    """

    def __init__(
        self,
        X: Any,
        Y: Any,
        kernel: str = "LinearKernel",
        basis_vectors: Any = None,
        regparams: Any = None,
        **kernel_parameters: Any,
    ) -> None:
        grid = as_regparams(regparams)
        design = ranking_design(X, kernel, basis_vectors, kernel_parameters, copy=False)
        problem = _ranking(design, Y)
        if not np.ptp(problem.Y, axis=0).all():
            raise UndefinedPerformance("Y has an output whose labels are all equal, so no pairs")
        classes = design.row_classes()
        self.cv_performances = np.array([problem.concordance(p, classes).mean() for p in grid])
        self._train(design, problem, float(grid[best_index(self.cv_performances, False)]))


class KfoldRankRLS(Learner):
    """GlobalRankRLS at the first best of `regparams`, by the mean of `measure` over `folds`.

    The default measure is cindex. With `save_predictions`, `cv_predictions[grid point][fold]`
    holds the held-out predictions.
    """

    def __init__(
        self,
        X: Any,
        Y: Any,
        folds: Any,
        kernel: str = "LinearKernel",
        basis_vectors: Any = None,
        regparams: Any = None,
        measure: Any = None,
        save_predictions: bool = False,
        **kernel_parameters: Any,
    ) -> None:
        grid, measure = as_regparams(regparams), cindex if measure is None else measure
        design = ranking_design(X, kernel, basis_vectors, kernel_parameters, copy=False)
        problem = _ranking(design, Y)
        folds, iserror = as_folds(folds, "folds", design.rows), is_error(measure, problem.Y)
        predictions = problem.hold_out(folds, grid)
        tie_equal_rows(design.row_classes(), folds, predictions)
        self.cv_performances = score_folds(measure, problem.Y, folds, predictions)
        self.cv_predictions = by_grid_point(predictions) if save_predictions else []
        self._train(design, problem, float(grid[best_index(self.cv_performances, iserror)]))


def _ranking(design: Design, Y: Any) -> Any:
    """Return a GlobalRanking, which stands in for the ridge problem of the RLS learners."""
    if design.rows < 2:
        raise ValueError("X must have at least two rows to rank")
    return GlobalRanking(as_targets(Y, "Y", design.rows), design.problem)
