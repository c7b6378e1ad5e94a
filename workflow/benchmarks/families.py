"""The data of the path jobs, and each family's objective, in plain NumPy.

A path's answer is its coefficients, of shape (penalties, outputs, columns), and its intercepts, of
shape (penalties, outputs). Survival times have no ties, so Breslow's and Efron's losses are equal.
"""

from typing import Any

import numpy as np
from scipy.special import expit, logsumexp, xlogy

from .catalog import Data
from .samples import Sample, correlated_columns, regression

CLASSES = 4
CORRELATION = 0.5
NEW_ROWS = 10000


def simulated(family: str, rows: int, columns: int, entries: int = 0) -> Sample:
    """Standardised columns with correlation 0.5 between neighbours, of which 20 have an effect.

    With `entries` to a row, X is sparse, and the 20 are among its most used columns.
    """
    generator = np.random.RandomState(1)
    if entries:
        X, candidates = regression(rows, columns, entries=entries)["X"], 200
        scaling = None
    else:
        X, candidates = correlated_columns(rows, columns, CORRELATION), columns
        scaling = [X.mean(axis=0), X.std(axis=0)]
        X = (X - scaling[0]) / scaling[1]
    used = generator.permutation(candidates)[:20]
    weights = generator.randn(len(used), CLASSES)
    signal = X[:, used] @ weights
    true_coef = np.zeros(columns)
    true_coef[used] = 2 * weights[:, 0] / signal[:, 0].std()
    signal = (signal - signal.mean(axis=0)) / signal.std(axis=0)
    first = signal[:, 0]
    event_times = generator.exponential(np.exp(-first))
    censoring_times = generator.exponential(3, rows)
    responses = {
        "gaussian": first + 0.5 * generator.randn(rows),
        "binomial": 2 * first + generator.logistic(size=rows) > 0,
        "poisson": generator.poisson(np.exp(first / 2 + 0.5)),
        "multinomial": np.argmax(2 * signal + generator.gumbel(size=signal.shape), axis=1),
        "cox": np.c_[np.minimum(event_times, censoring_times), event_times < censoring_times],
    }
    sample = with_penalties(family, X, responses[family])
    return {**sample, "scaling": scaling, "true_coef": true_coef}


def losses_on_new_rows(data: Data, coefs: Any, intercepts: Any) -> Any:
    """The log loss of each binomial model on the test rows, or on new rows of a dense simulation.

    Only the columns that have an effect in the truth or in a model are drawn, and their labels are
    the true probabilities, which gives the expected loss.
    """
    if hasattr(data, "y_test"):
        X, y = data.X_test, data.y_test
    else:
        used = np.flatnonzero(np.any([data.true_coef, *coefs], axis=0))
        factor = np.linalg.cholesky(CORRELATION ** np.abs(used[:, None] - used))
        X = np.random.RandomState(2).randn(NEW_ROWS, len(used)) @ factor.T
        X = (X - data.scaling[0][used]) / data.scaling[1][used]
        y, coefs = expit(X @ data.true_coef[used]), [coef[used] for coef in coefs]
    return [_mean_loss("binomial", y, X @ w[:, None] + b) for w, b in zip(coefs, intercepts)]


def common_factor() -> Sample:
    """Five classes, and columns that all follow one strong factor, as in a spectrum."""
    generator = np.random.RandomState(1)
    own = generator.randn(520, 521)
    y = np.argmax(own[:, :20] @ generator.randn(20, 5) + generator.gumbel(size=(520, 5)), axis=1)
    return with_penalties("multinomial", (own + 5 * generator.randn(520, 1)) / np.sqrt(26), y)


def with_penalties(family: str, X: Any, y: Any) -> Sample:
    """Add glmnet's grid: 100 penalties, from the least that selects nothing down to 1% of it."""
    y = np.asarray(y, dtype=float)
    if family == "cox":
        order = np.argsort(y[:, 0])
        residuals = np.empty(len(y))
        residuals[order] = y[order, 1] - np.cumsum(y[order, 1] / np.arange(len(y), 0, -1))
    else:
        responses = indicators(y) if family == "multinomial" else y
        residuals = responses - responses.mean(axis=0)
    largest = np.abs(X.T @ residuals).max() / len(y)
    return {"family": family, "X": X, "y": y, "alphas": largest * np.geomspace(1, 0.01, 100)}


def indicators(y: Any) -> Any:
    return (y[:, None] == np.unique(y)).astype(float)


def _mean_loss(family: str, y: Any, scores: Any) -> float:
    """The loss above that of a perfect fit, so that a share of it has a meaning."""
    if family == "multinomial":
        return np.mean(logsumexp(scores, axis=1) - np.sum(indicators(y) * scores, axis=1))
    scores = scores[:, 0]
    if family == "gaussian":
        return np.mean((y - scores) ** 2) / 2
    if family == "binomial":
        return np.mean(np.logaddexp(0, scores) - y * scores)
    if family == "poisson":
        return np.mean(np.exp(scores) - y * scores + xlogy(y, y) - y)
    order = np.argsort(-y[:, 0])
    return np.mean(y[order, 1] * (np.logaddexp.accumulate(scores[order]) - scores[order]))


def objectives(data: Data, answer: Any) -> Any:
    """The mean loss plus the L1 term, at each penalty. A path that ends early keeps its last."""
    coefs, intercepts = answer
    used = np.flatnonzero(np.any(coefs, axis=(0, 1)))
    X, found = data.X[:, used], []
    for place, alpha in enumerate(data.alphas):
        place = min(place, len(coefs) - 1)
        W = coefs[place][:, used]
        loss = _mean_loss(data.family, data.y, X @ W.T + intercepts[place])
        found.append(loss + alpha * np.abs(W).sum())
    return found
