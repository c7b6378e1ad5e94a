"""Linear rankers for large sparse data, by conjugate gradients."""

from typing import Any

import numpy as np

from ridgebench.arguments.inputs import as_floats, as_positive, as_targets
from ridgebench.arrays import Floats
from ridgebench.learner.callbacks import EarlyStopping
from ridgebench.learner.callbacks import Finished as Finished
from ridgebench.learner.cg_rls import IterativeLearner
from ridgebench.learner.grid import score_folds
from ridgebench.learner.rankrls_base import as_preferences, as_queries
from ridgebench.linalg.matrices import centred
from ridgebench.measure.sq_mprank_measure import sqmprank
from ridgebench.solvers.iterative.linear import IterativeRidge
from ridgebench.solvers.ranking.contrasts import Contrasts
from ridgebench.solvers.ranking.preferences import PreferenceRanking
from ridgebench.solvers.ranking.queries import QueryRanking
from ridgebench.solvers.ridge import LinearRidgeProblem


class CGRankRLS(IterativeLearner):
    """The linear model of QueryRankRLS for large sparse data, by conjugate gradients.

    It runs to the optimum, which it checks, unless a callback stops it. A problem that is quicker
    to factorise, or on which the iteration fails, is factorised instead.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n_samples, n_features)
        The training rows.
    Y : array-like of shape (n_samples,) or (n_samples, n_outputs)
        The labels. A row with a higher label should rank higher.
    regparam : float, default=1.0
        The weight of the penalty on the model's squared norm. It must be positive.
    qids : array-like of shape (n_samples,), default=None
        The query of each row. Without it all n rows are one query, which gives GlobalRankRLS with
        the penalty n·regparam.
    callbackfun : object, default=None
        Its method `callback(learner)` is called after each step, and `finished(learner)` at the
        end. Raising `Finished` in `callback` stops the training.

    Attributes
    ----------
    predictor : LinearPredictor
        The trained model, with the weights `W` and the offset `b`.
    solver_ : str
        "cg" for conjugate gradients, or "direct" for a factorisation.
    """

    def __init__(
        self, X: Any, Y: Any, regparam: float = 1.0, qids: Any = None, callbackfun: Any = None
    ) -> None:
        self.regparam = penalty = as_positive(regparam, "regparam")
        features = self._features(X)
        labels = as_targets(Y, "Y", features.shape[0])
        contrasts = None if qids is None else Contrasts(as_queries(qids, "qids", len(labels)))

        def iterate(observe: Any) -> tuple[Floats, float] | None:
            loss = centred if contrasts is None else contrasts.centred
            return _ranking(IterativeRidge(features, loss, penalty), loss(labels), observe)

        def factorise() -> tuple[Floats, float]:
            if contrasts is None:
                return LinearRidgeProblem(features, labels, intercept=True).solve(penalty)[0], 0.0
            return QueryRanking(features, False, labels, contrasts).solve(penalty)

        self._train(X, features, iterate, factorise, callbackfun)


class PCGRankRLS(IterativeLearner):
    """The linear model of PPRankRLS for large sparse data, by conjugate gradients.

    It runs to the optimum, which it checks, unless a callback stops it. A problem that is quicker
    to factorise, or on which the iteration fails, is factorised instead.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n_samples, n_features)
        The training rows.
    train_preferences : array-like of int of shape (n_pairs, 2)
        Each row holds the index of a preferred row of X, and then that of the other.
    regparam : float, default=1.0
        The weight of the penalty on the model's squared norm. It must be positive.
    callbackfun : object, default=None
        Its method `callback(learner)` is called after each step, and `finished(learner)` at the
        end. Raising `Finished` in `callback` stops the training.

    Attributes
    ----------
    predictor : LinearPredictor
        The trained model, with the weights `W` and the offset `b`.
    solver_ : str
        "cg" for conjugate gradients, or "direct" for a factorisation.
    """

    def __init__(
        self, X: Any, train_preferences: Any, regparam: float = 1.0, callbackfun: Any = None
    ) -> None:
        self.regparam = penalty = as_positive(regparam, "regparam")
        features, table = self._features(X), as_floats(train_preferences, "train_preferences")
        if table.ndim != 2 or table.shape[1] != 2:
            raise ValueError(f"train_preferences must have two columns, got shape {table.shape}")
        lists = {f"train_preferences[:, {side}]": table[:, side] for side in (0, 1)}
        pairs = as_preferences(lists, features.shape[0])

        def iterate(observe: Any) -> tuple[Floats, float] | None:
            degree = 2 * len(table) / pairs.rows
            problem = IterativeRidge(features, pairs.laplacian().dot, penalty, degree)
            return _ranking(problem, pairs.net(), observe)

        def factorise() -> tuple[Floats, float]:
            return PreferenceRanking(features, False, pairs).solve(penalty)

        self._train(X, features, iterate, factorise, callbackfun)


class EarlyStopCB(EarlyStopping):
    """Stops a ranker once the validation score no longer improves, and keeps the best step.

    Parameters
    ----------
    X_valid : array-like or sparse matrix of shape (n_valid, n_features)
        The validation rows.
    Y_valid : array-like of shape (n_valid,) or (n_valid, n_outputs)
        Their labels.
    qids_valid : array-like of shape (n_valid,), default=None
        Their queries. The score is then the mean over the queries where `measure` is defined.
    measure : callable, default=sqmprank
        Scores the validation predictions as `measure(Y, P)`.
    maxiter : int, default=10
        The number of steps to wait for a better score.

    Attributes
    ----------
    bestperf : float
        The best validation score.
    iter : int
        The number of steps taken.
    """

    def __init__(
        self,
        X_valid: Any,
        Y_valid: Any,
        qids_valid: Any = None,
        measure: Any = sqmprank,
        maxiter: int = 10,
    ) -> None:
        super().__init__(X_valid, Y_valid, measure, maxiter)
        self._queries = [np.arange(len(self.Y_valid))]
        if qids_valid is not None:
            contrasts = Contrasts(as_queries(qids_valid, "qids_valid", len(self.Y_valid)))
            self._queries = contrasts.rows_by_query()

    def _score(self, predictions: Floats) -> float:
        by_query = [predictions[None, rows] for rows in self._queries]
        return score_folds(self.measure, self.Y_valid, self._queries, by_query).item()


def _ranking(problem: IterativeRidge, b: Floats, observe: Any) -> tuple[Floats, float] | None:
    """Solve for the weights of all features. A ranking's offset is 0."""
    watch = observe and (lambda w: observe((problem.design.restore(w)[0], 0.0)))
    w = problem.solve(b, watch)
    return None if w is None else (problem.design.restore(w)[0], 0.0)
