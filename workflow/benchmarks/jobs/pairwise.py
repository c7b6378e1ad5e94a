"""Labels on pairs of objects: Kronecker and two-step learning."""

from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from ..catalog import LEARNER, Call, Case, Data, Task
from ..judges import close
from ..samples import GRID, Sample


def _pairs(X1: Any, X2: Any, Y: Any) -> Sample:
    distances = (cdist(X, X, "sqeuclidean") for X in (X1, X2))
    K1, K2 = (np.exp(-2 * squares / squares.mean()) for squares in distances)
    return {"K1": K1, "K2": K2, "Y": Y.ravel(order="F")}


def grid(first: int, second: int, **settings: Any) -> Case:
    def make() -> Sample:
        generator = np.random.RandomState(0)
        X1, X2 = generator.randn(first, 20), generator.randn(second, 20)
        Y = X1 @ generator.randn(20, 20) @ X2.T / 20 + 0.5 * generator.randn(first, second)
        return _pairs(X1, X2, Y)

    return Case(f"{first}x{second}", make, **settings)


# Drugs and their targets, each described by its similarities; the labels are pKd.
DAVIS = Case("davis", lambda d: _pairs(d.XD, d.XT, 9 - np.log10(d.Y)), "davis")


def labelled(data: Data) -> Any:
    """The places in Y of a random tenth of the pairs, and their rows and columns."""
    places = np.random.RandomState(0).permutation(len(data.Y))[: len(data.Y) // 10]
    return places, places % len(data.K1), places // len(data.K1)


def kronecker_loss(data: Data, dual_coef: Any) -> float:
    places, rows, columns = labelled(data)
    A = np.zeros((len(data.K1), len(data.K2)))
    A[rows, columns] = dual_coef
    fitted = (data.K1 @ A @ data.K2)[rows, columns]
    return np.sum((fitted - data.Y[places]) ** 2) + dual_coef @ fitted


kron_fit = Task(
    "kron-fit",
    close(),
    [grid(12, 10), DAVIS, grid(1800, 1500)],
    lambda model, data: model.predict(data.K1[:5], data.K2[:5]),
)
iterative = Task(
    "cg-kron",
    None,
    [grid(12, 10), DAVIS, grid(400, 300)],
    lambda model, data: model.predictor.A,
    kronecker_loss,
)
kron_loo = Task(
    "kron-loo",
    close(),
    [grid(12, 10), DAVIS, grid(1000, 800, target=3), grid(2200, 1700, large=True)],
)
two_step_fit = Task("two-step-fit", close(), list(kron_fit.cases.values()), kron_fit.read)
two_step_loo = Task("two-step-loo", close(), [grid(12, 10), DAVIS, grid(1500, 1200)])


@kron_fit.entry(LEARNER, "rlscore")
def fit_kron(library: Any, data: Data) -> Call:
    return partial(library.learner.KronRLS, Y=data.Y, K1=data.K1, K2=data.K2)


@iterative.entry(LEARNER, "rlscore")
def fit_to_some_pairs(library: Any, data: Data) -> Call:
    places, rows, columns = labelled(data)
    pairs = {"Y": data.Y[places], "label_row_inds": rows, "label_col_inds": columns}
    return partial(library.learner.CGKronRLS, K1=data.K1, K2=data.K2, regparam=1.0, **pairs)


@kron_loo.entry(LEARNER, "rlscore")
def search_kron(library: Any, data: Data) -> Call:
    def errors() -> Any:
        learner, found = library.learner.KronRLS(Y=data.Y, K1=data.K1, K2=data.K2), []
        for regparam in GRID:
            learner.solve(regparam)
            found.append(np.mean((learner.in_sample_loo() - data.Y) ** 2))
        return found

    return errors


@two_step_fit.entry(LEARNER, "rlscore")
def fit_two_step(library: Any, data: Data) -> Call:
    model = library.learner.TwoStepRLS
    return partial(model, Y=data.Y, K1=data.K1, K2=data.K2, regparam1=1.0, regparam2=2.0)


@two_step_loo.entry(LEARNER, "rlscore")
def four_settings(library: Any, data: Data) -> Call:
    fit = fit_two_step(library, data)

    def predictions() -> Any:
        learner = fit()
        settings = "in_sample_loo", "leave_x1_out", "leave_x2_out", "out_of_sample_loo"
        return [getattr(learner, setting)() for setting in settings]

    return predictions
