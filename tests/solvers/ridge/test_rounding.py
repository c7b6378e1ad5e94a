"""Unscaled real data, float32 input and hard least squares, against extended precision."""

import mpmath
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.datasets import load_breast_cancer

from ridgebench import estimators
from ridgebench.learner import RLS, LeaveOneOutRLS, LeavePairOutRLS
from ridgebench.solvers.ridge import KernelRidgeProblem, LinearRidgeProblem, RoundingError
from tests import oracles

CANCER, BENIGN = load_breast_cancer(return_X_y=True)
GRID = np.array([2.0**-15, 1.0, 32.0, 2.0**15])


def patients(count):
    rows = np.random.default_rng(0).permutation(len(CANCER))[:count]
    return CANCER[rows], 2.0 * BENIGN[rows] - 1


def cubic(X, Z):
    return (X @ Z.T / 30 + 1) ** 3


def gaussian_refit(K, y, penalty, fold, weights=None, intercept=False):
    """Refit in float64, which keeps the digits of tiny values since K is nearly diagonal."""
    rest = np.delete(np.arange(len(y)), fold)
    ridge = penalty / (np.ones(len(y)) if weights is None else weights)[rest]
    system = K[np.ix_(rest, rest)] + np.diag(ridge)
    duals, ones = np.linalg.solve(system, np.column_stack([y[rest], np.ones(len(rest))])).T
    offset = intercept * duals.sum() / ones.sum()
    return K[np.ix_(fold, rest)] @ (duals - offset * ones) + offset


@pytest.mark.parametrize("gamma", [1.0, 0.01])
@pytest.mark.parametrize("lower_label", [-1, 0])
@pytest.mark.parametrize("weights", [None, np.linspace(0.1, 10, 40)], ids=["even", "weighted"])
def test_tiny_predictions_keep_their_digits(weights, lower_label, gamma):
    X, y = patients(40)
    K, y = np.exp(-gamma * cdist(X, X, "sqeuclidean")), y.clip(min=lower_label)
    problem, folds = KernelRidgeProblem(K, y[:, None], weights), list(np.arange(40).reshape(5, 8))
    singles, by_fold = problem.leave_one_out(GRID), np.hstack(problem.hold_out(folds, GRID))
    assert abs(singles).min() < 1e-30
    for ours, groups in ((singles, np.arange(40)[:, None]), (by_fold, folds)):
        right = [np.hstack([gaussian_refit(K, y, p, f, weights) for f in groups]) for p in GRID]
        assert_allclose(ours[..., 0], right, rtol=1e-3, atol=1e-300)


@pytest.mark.parametrize("gamma", [1.0, 0.01])
@pytest.mark.parametrize("lower_label", [-1, 0])
def test_tiny_pairs_keep_their_digits_and_order(lower_label, gamma):
    X, y = patients(40)
    K, y = np.exp(-gamma * cdist(X, X, "sqeuclidean")), y.clip(min=lower_label)
    pairs, settings = np.argwhere(y[:, None] > y), {"kernel": "PrecomputedKernel"}
    right = np.array([gaussian_refit(K, y, 1.0, pair) for pair in pairs]).T
    assert_allclose(RLS(K, y, **settings).leave_pair_out(*pairs.T), right, rtol=1e-6, atol=1e-300)
    selector = LeavePairOutRLS(K, y, regparams=[1, 2, 3, 4], **settings)
    assert selector.cv_performances[0] == pytest.approx(
        (np.sign(right[0] - right[1]).mean() + 1) / 2
    )


def test_isolated_rows_of_a_fold_share_its_intercept():
    X, y = patients(40)
    K, fold = np.exp(-cdist(X, X, "sqeuclidean")), np.arange(10)
    ours = KernelRidgeProblem(K, y[:, None], intercept=True).hold_out([fold], GRID)[0][..., 0]
    right = np.array([gaussian_refit(K, y, p, fold, intercept=True) for p in GRID])
    assert_allclose(ours, right, atol=1e-14)
    assert (np.sign(np.diff(ours)) == np.sign(np.diff(right))).all()


@pytest.mark.parametrize("intercept", [False, True])
def test_a_kernel_of_huge_values(intercept):
    X, y = patients(44)
    K, train, fold = cubic(X, X), np.arange(34), np.arange(34, 44)
    exact = oracles.precise(K)
    right = oracles.refit(exact, y, 1.0, train, fold, intercept=intercept)
    problem = KernelRidgeProblem(K, y[:, None], intercept=intercept)
    assert_allclose(problem.refit(train, fold, GRID)[1], right, atol=1e-3)
    assert_allclose(problem.hold_out([fold], GRID)[0][1], right, atol=1e-3)
    last = oracles.hold_out(exact, y, 1.0, [43], intercept=intercept)
    assert_allclose(problem.leave_one_out(GRID)[1, 43:], last, atol=1e-3)


def test_a_penalty_under_the_rounding_is_refused_or_left_out():
    X, y = patients(300)
    K, settings = (X @ X.T / 30 + 1) ** 2, {"kernel": "PrecomputedKernel"}
    with pytest.raises(RoundingError, match="Raise the penalty"):
        RLS(K, y, 1e-9, **settings)
    with pytest.warns(RuntimeWarning, match="under 1000 are left out"):
        selector = LeaveOneOutRLS(K, y, regparams=[1e-9, 1e3], **settings)
    assert np.isnan(selector.cv_performances[0])
    assert_allclose(selector.cv_predictions[1], RLS(K, y, 1e3, **settings).leave_one_out())


def test_smooth_labels_are_interpolated_without_a_penalty():
    x = np.linspace(0, 3, 60)[:, None]
    model = estimators.KernelRidge(0.0, kernel="rbf", gamma=1).fit(x[::2], np.sin(x[::2, 0]))
    assert_allclose(model.predict(x[:-1]), np.sin(x[:-1, 0]), atol=1e-5)


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("rows", [range(8), [0, *range(7)]], ids=["distinct", "repeated"])
def test_weights_that_span_twelve_decades_on_wide_data(rows, intercept):
    X, y = patients(8)
    X, weights = 1e6 * X[list(rows)], np.geomspace(1e-6, 1e6, 8)[[3, 7, 0, 5, 1, 6, 2, 4]]
    K, problem = oracles.linear_kernel(X), LinearRidgeProblem(X, y[:, None], weights, intercept)
    coefficients, offsets = problem.solve(1.0)
    fitted = oracles.refit(K, y, 1.0, range(8), range(8), weights, intercept)
    assert_allclose(X @ coefficients + offsets, fitted, atol=1e-7)
    singles = oracles.leave_one_out(K, y, 1.0, weights, intercept)
    assert_allclose(problem.leave_one_out(GRID)[1], singles, atol=1e-7)


def mixtures(rows, columns, rank):
    """Return rows that depend on `rank` shares which sum to one, and noisy labels."""
    generator = np.random.default_rng(0)
    shares = generator.dirichlet(np.ones(rank), rows)
    mixing = np.eye(rank) if columns == rank else generator.random((rank, columns))
    return shares @ mixing, shares @ np.arange(rank) + 0.1 * generator.normal(size=rows)


@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame, sparse.csr_array])
@pytest.mark.parametrize("shape", [(200, 4, 4), (200, 60, 5), (30, 80, 5)])
@pytest.mark.parametrize("alpha", [0.0, 1e-13])
def test_float32_features_give_the_model_of_float64(alpha, shape, form):
    X, y = mixtures(*shape)
    single, double = (estimators.Ridge(alpha).fit(form(X.astype(t)), y) for t in ("f4", "f8"))
    assert_allclose(single.coef_, double.coef_, atol=1e-4)


def test_float32_does_not_coarsen_the_other_columns():
    X, y = mixtures(200, 4, 4)
    seconds = np.random.default_rng(1).normal(size=200)
    frame = pd.DataFrame(X.astype("f4")).rename(columns=str).assign(time=1.7e9 + seconds)
    frame["total"] = X.astype("f4").sum(axis=1)
    coefficients = estimators.LinearRegression().fit(frame, y + 2 * seconds).coef_
    assert_allclose(coefficients, [-1.5, -0.5, 0.5, 1.5, 2, 0], atol=0.1)


@pytest.mark.parametrize("penalty", [1e-10, 1e-6])
def test_a_float32_kernel_gives_the_model_of_its_features(penalty):
    X, y = mixtures(100, 8, 5)
    K, right = (X @ X.T).astype("f4"), RLS(X, y, penalty, bias=0)
    learner = RLS(K, y, penalty, kernel="PrecomputedKernel")
    assert_allclose(learner.predict(K), right.predict(X), atol=1e-3)
    assert_allclose(learner.leave_one_out(), right.leave_one_out(), atol=1e-3)
    assert_allclose(
        RLS(X.astype("f4"), y, 1e-14).predictor.W, RLS(X, y, 1e-14).predictor.W, atol=1e-3
    )


@pytest.mark.parametrize("weights", [None, np.arange(1.0, 26)], ids=["even", "weighted"])
@pytest.mark.parametrize(("start", "degree", "noise"), [(0, 6, 0), (0, 5, 1e4), (1990, 2, 1)])
def test_least_squares_on_powers_keeps_eleven_digits(start, degree, noise, weights):
    A = (start + np.arange(25.0))[:, None] ** np.arange(degree + 1)
    y = A.sum(axis=1) + noise * np.random.default_rng(0).normal(size=25).round(2)
    with mpmath.workdps(oracles.DIGITS):
        weighted = oracles.precise(A).T * (1 if weights is None else weights)
        system, right = (weighted @ oracles.precise(part) for part in (A, y))
        exact = np.array(list(mpmath.lu_solve(system.tolist(), right.tolist())), float)
    model = estimators.LinearRegression().fit(A[:, 1:], y, weights)
    assert_allclose([model.intercept_, *model.coef_], exact, rtol=1e-11)


def test_a_float32_gaussian_kernel_keeps_its_small_directions():
    X, y = patients(400)
    K = np.exp(-(cdist(X, X, "seuclidean") ** 2) / 300)
    single, double = (
        LeaveOneOutRLS(K.astype(kind), y, kernel="PrecomputedKernel", regparams=GRID)
        for kind in ("f4", "f8")
    )
    assert_allclose(single.cv_performances, double.cv_performances, rtol=0.01)


def test_a_float32_basis_does_not_span_its_rounding():
    X, y = mixtures(100, 8, 5)
    single, double = (
        RLS(rows, y, 1e-14, basis_vectors=rows[:20]).predictor.W for rows in (X.astype("f4"), X)
    )
    assert_allclose(single, double, atol=1e-3)
