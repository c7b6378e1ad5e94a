"""Linear RLS for large sparse data."""

from functools import partial
from typing import Any

from ridgebench.arguments.columns import column_names
from ridgebench.arguments.inputs import as_matrix, as_positive, as_targets
from ridgebench.arguments.precision import precision_of
from ridgebench.arrays import Floats, Matrix
from ridgebench.learner.callbacks import EarlyStopping, train_watched
from ridgebench.learner.callbacks import Finished as Finished
from ridgebench.learner.rls import Learner
from ridgebench.linalg.rounding import may_fit_rounding, truncated_to_precision
from ridgebench.predictor.linear import LinearPredictor
from ridgebench.solvers.iterative.budget import iterate_or_factorise
from ridgebench.solvers.iterative.regression import IterativeRegression
from ridgebench.solvers.ridge import LinearRidgeProblem


class IterativeLearner(Learner):
    """Trains a linear model by conjugate gradients, or by a factorisation where that is better."""

    solver_ = "cg"

    def _features(self, X: Any) -> Matrix:
        features, precision = as_matrix(X, "X"), precision_of(X)
        if may_fit_rounding(features, precision, self.regparam):
            return truncated_to_precision(features, False, precision, centre=True)
        return features

    def _train(self, X: Any, features: Matrix, iterate: Any, factorise: Any, watcher: Any) -> None:
        """Both routes return the weights and the offsets."""
        train = partial(iterate_or_factorise, features, iterate, factorise)
        model = partial(LinearPredictor, columns=column_names(X))
        train_watched(self, watcher, "callbackfun", train, lambda fit: model(*fit))


class CGRLS(IterativeLearner):
    """Linear RLS for large sparse data, by conjugate gradients.

    A step costs two products with X. It runs to the optimum, which it checks, unless a callback
    stops it. A problem that is quicker to factorise, or on which the iteration fails, is factorised
    instead.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n_samples, n_features)
        The training rows.
    Y : array-like of shape (n_samples,) or (n_samples, n_outputs)
        The labels.
    regparam : float, default=1.0
        The weight of the penalty on the model's squared norm. It must be positive.
    bias : float, default=1.0
        The model gets a constant feature of value √bias, which is penalised like the others. 0
        leaves it out.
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
        self, X: Any, Y: Any, regparam: float = 1.0, bias: float = 1.0, callbackfun: Any = None
    ) -> None:
        self.regparam = penalty = as_positive(regparam, "regparam")
        self.bias = bias = as_positive(bias, "bias", allow_zero=True)
        features = self._features(X)
        labels = as_targets(Y, "Y", features.shape[0])

        def iterate(observe: Any) -> tuple[Floats, Floats] | None:
            return IterativeRegression(features, labels, None, bias, penalty).solve(observe)

        def factorise() -> tuple[Floats, Floats]:
            return LinearRidgeProblem(features, labels, bias=bias).solve(penalty)

        self._train(X, features, iterate, factorise, callbackfun)


class EarlyStopCB(EarlyStopping):
    """Stops CGRLS once the validation score no longer improves, and keeps the best step.

    Parameters
    ----------
    X_valid : array-like or sparse matrix of shape (n_valid, n_features)
        The validation rows.
    Y_valid : array-like of shape (n_valid,) or (n_valid, n_outputs)
        Their labels.
    measure : callable, default=sqerror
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
