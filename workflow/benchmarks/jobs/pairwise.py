"""Labels on pairs of objects: Kronecker and two-step learning."""

from functools import partial
from typing import Any, Dict

import numpy as np

from ..catalog import LEARNER, Call, Case, Data, Task
from ..judges import close, no_worse
from ..samples import GRID, folds


def interactions(first: int, second: int, labelled: int) -> Dict[str, Any]:
    generator = np.random.RandomState(0)
    X1, X2 = generator.randn(first, 20), generator.randn(second, 20)
    Y = X1 @ generator.randn(20, 20) @ X2.T / 20 + 0.5 * generator.randn(first, second)
    K1, K2 = (np.exp(-((X[:, None] - X) ** 2).sum(axis=2) / 20) for X in (X1, X2))
    rows, columns = np.unravel_index(generator.permutation(Y.size)[:labelled], Y.shape)
    sample = {"X1": X1, "X2": X2, "K1": K1, "K2": K2, "Y": Y.ravel(order="F")}
    return {**sample, "rows": rows, "columns": columns, "labels": Y[rows, columns]}


def grid(first: int, second: int, labelled: int = 0, **settings: Any) -> Case:
    name = f"{first}x{second}" + (f"-{labelled}-labels" if labelled else "")
    return Case(name, partial(interactions, first, second, labelled), **settings)


def kronecker_loss(data: Data, answer: Any) -> float:
    A = np.zeros((len(data.K1), len(data.K2)))
    A[data.rows, data.columns] = answer
    fitted = (data.K1 @ A @ data.K2)[data.rows, data.columns]
    return np.sum((fitted - data.labels) ** 2) + answer @ fitted


SIZES = [grid(12, 10), grid(500, 400)]

kron_fit = Task("kron-fit", close(), SIZES, lambda m, data: m.predict(data.K1[:5], data.K2[:5]))
kron_linear = Task(
    "kron-linear-fit",
    close(),
    [grid(12, 10), grid(1000, 800)],
    lambda m, data: m.predict(data.X1[:5], data.X2[:5]),
)
kron_predict = Task("kron-predict", close(), SIZES)
kron_loo = Task(
    "kron-loo", close(), [grid(12, 10), grid(68, 442), grid(1000, 800, target=3, warm_up="68x442")]
)
two_step_fit = Task("two-step-fit", close(), SIZES, kron_fit.read)
two_step_loo = Task("two-step-loo", close(), SIZES)
two_step_folds = Task("two-step-5-fold", close(), SIZES)
sampled = Task(
    "cg-kron",
    no_worse(kronecker_loss),
    [grid(10, 8, 30), grid(500, 400, 10000)],
    lambda model, data: model.predictor.A,
)


def _kron(library: Any, data: Data) -> Any:
    return library.learner.KronRLS(Y=data.Y, K1=data.K1, K2=data.K2)


def _two_step(library: Any, data: Data) -> Any:
    model = library.learner.TwoStepRLS
    return model(Y=data.Y, K1=data.K1, K2=data.K2, regparam1=1.0, regparam2=2.0)


@kron_fit.entry(LEARNER, "rlscore")
def fit_kron(library: Any, data: Data) -> Call:
    return partial(_kron, library, data)


@kron_linear.entry(LEARNER, "rlscore")
def fit_linear_kron(library: Any, data: Data) -> Call:
    return partial(library.learner.KronRLS, Y=data.Y, X1=data.X1, X2=data.X2)


@kron_predict.entry(LEARNER, "rlscore")
def predict_kron(library: Any, data: Data) -> Call:
    return partial(_kron(library, data).predict, data.K1, data.K2)


@kron_loo.entry(LEARNER, "rlscore")
def sweep_kron(library: Any, data: Data) -> Call:
    def errors() -> Any:
        learner, found = _kron(library, data), []
        for regparam in GRID:
            learner.solve(regparam)
            found.append(np.mean((learner.in_sample_loo() - data.Y) ** 2))
        return found

    return errors


@two_step_fit.entry(LEARNER, "rlscore")
def fit_two_step(library: Any, data: Data) -> Call:
    return partial(_two_step, library, data)


@two_step_loo.entry(LEARNER, "rlscore")
def four_settings(library: Any, data: Data) -> Call:
    def predictions() -> Any:
        learner = _two_step(library, data)
        settings = "in_sample_loo", "leave_x1_out", "leave_x2_out", "out_of_sample_loo"
        return [getattr(learner, setting)() for setting in settings]

    return predictions


@two_step_folds.entry(LEARNER, "rlscore")
def three_settings(library: Any, data: Data) -> Call:
    rows, columns = folds(len(data.K1), 5), folds(len(data.K2), 5)

    def predictions() -> Any:
        learner = _two_step(library, data)
        both = learner.out_of_sample_kfold_cv(rows, columns)
        return [learner.x1_kfold_cv(rows), learner.x2_kfold_cv(columns), both]

    return predictions


@sampled.entry(LEARNER, "rlscore")
def fit_sampled(library: Any, data: Data) -> Call:
    pairs = {"label_row_inds": data.rows, "label_col_inds": data.columns}
    model = library.learner.CGKronRLS
    return partial(model, Y=data.labels, K1=data.K1, K2=data.K2, regparam=1.0, **pairs)
