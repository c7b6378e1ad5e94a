"""Ridge regression by its definition, in 80 digits: the judge of every shortcut."""

import mpmath
import numpy as np
from scipy import sparse

DIGITS = 80


def precise(values):
    values = values.toarray() if sparse.issparse(values) else np.asarray(values, float)
    return np.vectorize(mpmath.mpf, otypes=[object])(values)


def linear_kernel(X, bias=0.0):
    with mpmath.workdps(DIGITS):
        rows = precise(X)
        return rows @ rows.T + bias


def gaussian_kernel(X, gamma):
    with mpmath.workdps(DIGITS):
        rows = precise(X)
        distances = ((rows[:, None] - rows) ** 2).sum(axis=2)
        return np.vectorize(mpmath.exp, otypes=[object])(-distances * gamma)


def refit(K, Y, penalty, train, test, weights=None, intercept=False):
    """Return the predictions at `test` of the model trained on `train`, (rows, outputs)."""
    weights = np.ones(len(K)) if weights is None else weights
    train = [row for row in train if weights[row] > 0]
    with mpmath.workdps(DIGITS):
        system, right = K[np.ix_(train, train)], precise(np.reshape(Y, (len(K), -1))[train])
        system = system + np.diag([mpmath.mpf(penalty) / weights[row] for row in train])
        points = K[np.ix_(test, train)]
        if intercept:
            system = np.pad(system, (0, 1), constant_values=1)
            system[-1, -1] = 0
            right = np.pad(right, ((0, 1), (0, 0)))
            points = np.pad(points, ((0, 0), (0, 1)), constant_values=1)
        matrix = mpmath.matrix(system.tolist())
        duals = [list(mpmath.lu_solve(matrix, column.tolist())) for column in right.T]
        return (points @ np.array(duals, object).T).astype(float)


def hold_out(K, Y, penalty, fold, weights=None, intercept=False):
    return refit(K, Y, penalty, np.delete(np.arange(len(K)), fold), fold, weights, intercept)


def leave_one_out(K, Y, penalty, weights=None, intercept=False):
    return np.vstack([hold_out(K, Y, penalty, [row], weights, intercept) for row in range(len(K))])
