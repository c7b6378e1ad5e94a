"""Rank the rows within each query, with exact leave-query-out from one factorisation.

Each learner minimises the squared residuals, centred within each query, plus regparam·‖f‖².
"""

from typing import Any

import numpy as np

from ridgebench.learner.design import Design
from ridgebench.learner.grid import as_regparams, best_index, score_folds
from ridgebench.learner.rankrls_base import (
    as_queries,
    by_grid_point,
    ranking_design,
    tie_equal_rows,
)
from ridgebench.learner.rls import Learner
from ridgebench.measure.cindex_measure import cindex
from ridgebench.measure.measure_utilities import is_error
from ridgebench.predictor.linear import without_single_output
from ridgebench.solvers.ranking.contrasts import Contrasts
from ridgebench.solvers.ranking.queries import QueryRanking
from ridgebench.support.arrays import Floats
from ridgebench.support.inputs import as_indices, as_positive, as_targets


class QueryRankRLS(Learner):
    """`qids` has a query id a row; labels are compared only within a query."""

    def __init__(
        self,
        X: Any,
        Y: Any,
        qids: Any,
        regparam: float = 1.0,
        kernel: str = "LinearKernel",
        basis_vectors: Any = None,
        **kernel_parameters: Any,
    ) -> None:
        regparam = as_positive(regparam, "regparam")
        self._design = ranking_design(X, kernel, basis_vectors, kernel_parameters)
        self._problem = _ranking(self._design, Y, qids)
        self.solve(regparam)

    def solve(self, regparam: float = 1.0) -> None:
        """Retrain with another penalty."""
        self.regparam = as_positive(regparam, "regparam")
        self.predictor = self._design.predictor(self._problem.coefficients(self.regparam))

    def holdout(self, indices: Any) -> Floats:
        """Predict the rows of one whole query by the model trained without it."""
        asked, contrasts = (
            as_indices(indices, "indices", self._design.rows),
            self._problem.contrasts,
        )
        query = int(contrasts.queries[asked[0]])
        rows = contrasts.rows_of(query)
        if sorted(asked.tolist()) != rows.tolist():
            raise ValueError("indices must list every row of one query, each once")
        if len(rows) == self._design.rows:
            raise ValueError("indices holds out the only query, which leaves none to train on")
        predictions = self._problem.hold_out(query, np.array([self.regparam]))[0]
        return without_single_output(predictions[rows.searchsorted(asked)])


class LeaveQueryOutRankRLS(Learner):
    """QueryRankRLS at the first best of `regparams`, by the mean of `measure` over the queries.

    The default measure is cindex. `cv_predictions[grid point][query]` holds the held-out
    predictions, with the queries in order of first appearance.
    """

    def __init__(
        self,
        X: Any,
        Y: Any,
        qids: Any,
        kernel: str = "LinearKernel",
        basis_vectors: Any = None,
        regparams: Any = None,
        measure: Any = None,
        **kernel_parameters: Any,
    ) -> None:
        grid, measure = as_regparams(regparams), cindex if measure is None else measure
        design = ranking_design(X, kernel, basis_vectors, kernel_parameters, copy=False)
        problem = _ranking(design, Y, qids)
        queries, iserror = range(problem.contrasts.query_count), is_error(measure, problem.Y)
        if len(queries) < 2:
            raise ValueError("qids must name at least two queries, to leave one out")
        folds = list(map(problem.contrasts.rows_of, queries))
        predictions = [problem.hold_out(query, grid) for query in queries]
        tie_equal_rows(design.row_classes(), folds, predictions)
        self.cv_performances = score_folds(measure, problem.Y, folds, predictions)
        self.cv_predictions = by_grid_point(predictions)
        self.regparam = float(grid[best_index(self.cv_performances, iserror)])
        self.predictor = design.predictor(problem.coefficients(self.regparam))


def _ranking(design: Design, Y: Any, qids: Any) -> QueryRanking:
    labels, queries = as_targets(Y, "Y", design.rows), as_queries(qids, "qids", design.rows)
    return QueryRanking(design.matrix, design.is_kernel, labels, Contrasts(queries))
