"""Each shortcut, on each kind of awkward data, against refitting in extended precision."""

import numpy as np
import pytest
from scipy import sparse

from ridgebench.kernel import GaussianKernel
from ridgebench.solvers.ridge import KernelRidgeProblem, LinearRidgeProblem, RidgeProblem
from tests import oracles

ROWS = 9
FOLDS = [np.array([0, 1]), np.array([5]), np.array([2, 3, 4, 6, 8])]


def normal(columns, seed=0):
    return np.random.default_rng(seed).normal(size=(ROWS, columns))


def mostly_empty(X):
    return sparse.hstack([sparse.csr_array(X), sparse.csr_array((ROWS, 500))], format="csr")


FEATURES = {
    "plain": normal(3),
    "offset": normal(3) + 1e7,
    "graded": normal(3) * [1e-7, 1, 1e8],
    "a column that dwarfs rounding": normal(3) * [1, 1e17, 1],
    "constant and zero": np.column_stack([normal(2), np.full(ROWS, 0.1), np.zeros(ROWS)]),
    "one-hot": np.column_stack([normal(1), np.eye(3)[np.arange(ROWS) % 3]]),
    "repeated column": normal(2)[:, [0, 1, 1]],
    "nearly dependent": normal(1) + 1e-6 * normal(3, seed=1),
    "a feature of one row": np.column_stack([normal(2), np.arange(ROWS) == 5]),
    "a feature of one fold": np.column_stack([normal(2), np.arange(ROWS) < 2]),
    "an outlier": normal(2) * np.where(np.arange(ROWS) == 5, 1e5, 1)[:, None],
    "nearly square": normal(ROWS - 1),
    "wide": normal(14),
    "wide offset": normal(14) + 1e6,
    "wide repeated row": normal(14)[[0, 0, 2, 3, 4, 5, 6, 7, 8]],
    "sparse wide": mostly_empty(normal(14)),
    "sparse timestamp": mostly_empty(normal(14) + 1.7e7 * (np.arange(14) == 3)),
    "all zero": np.zeros((ROWS, 2)),
}
WEIGHTS = {
    "none": None,
    "uneven": np.arange(1.0, ROWS + 1),
    "some zero": np.array([1.0, 0, 2, 1, 1, 3, 1, 0, 1]),
    "graded": np.array([1.0, 1e9, 2, 1, 1e-9, 3, 1, 1, 1]),
}
Y = normal(1, seed=2) + 3


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=1e-6, atol=1e-6)


def check_shortcuts(make_problem, K, penalties, weights, intercept):
    everything = np.arange(ROWS)
    on_grid = make_problem()
    grids = on_grid.leave_one_out(penalties), *on_grid.hold_out(FOLDS, penalties)
    for place, penalty in enumerate(penalties):
        settings = {"weights": weights, "intercept": intercept}
        expected = [oracles.leave_one_out(K, Y, penalty, **settings)]
        expected += [oracles.hold_out(K, Y, penalty, fold, **settings) for fold in FOLDS]
        fitted = oracles.refit(K, Y, penalty, everything, everything, **settings)
        alone, single = make_problem(), np.array([penalty])
        for problem in (alone, on_grid):
            coefficients, offsets = problem.solve(penalty)
            assert_close(problem.points @ coefficients + offsets, fitted)
        singles = alone.leave_one_out(single), *alone.hold_out(FOLDS, single)
        for from_grid, from_single, truth in zip(grids, singles, expected, strict=True):
            assert_close(from_grid[place], truth)
            assert_close(from_single[0], truth)
        if weights is None or weights.all():
            assert_close(alone.influence(alone.points, penalty) @ Y, fitted)
        if weights is None:
            pairs = alone.leave_pair_out(np.array([0, 5]), np.array([1, 7]), penalty)
            assert_close(pairs[:, 0], expected[1])
            assert_close(pairs[:, 1], oracles.hold_out(K, Y, penalty, [5, 7], **settings))


@pytest.mark.parametrize("offset", ["none", "bias", "intercept"])
@pytest.mark.parametrize("kind", FEATURES)
def test_linear(kind, offset):
    X, bias, intercept = FEATURES[kind], 2.0 * (offset == "bias"), offset == "intercept"
    check_shortcuts(
        lambda: LinearRidgeProblem(X, Y, None, intercept, bias),
        oracles.linear_kernel(X, bias),
        np.array([1e-14, 0.5]),
        None,
        intercept,
    )


@pytest.mark.parametrize("weighting", list(WEIGHTS)[1:])
@pytest.mark.parametrize("kind", ["plain", "one-hot", "wide", "sparse wide"])
def test_weighted_linear(kind, weighting):
    X, weights = FEATURES[kind], WEIGHTS[weighting]
    check_shortcuts(
        lambda: LinearRidgeProblem(X, Y, weights, intercept=True),
        oracles.linear_kernel(X),
        np.array([1e-3, 2.0]),
        weights,
        True,
    )


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize(
    ("kind", "weighting", "smallest"),
    [
        ("plain", "none", 1e-15),
        ("wide repeated row", "none", 1e-14),
        ("wide repeated row", "uneven", 1e-14),
        ("plain", "some zero", 1e-3),
        ("plain", "graded", 1e-3),
    ],
)
def test_kernel(kind, weighting, smallest, intercept):
    X, weights = FEATURES[kind], WEIGHTS[weighting]
    K = GaussianKernel(X, 0.2).getKM(X)
    check_shortcuts(
        lambda: KernelRidgeProblem(K, Y, weights, intercept),
        oracles.gaussian_kernel(X, 0.2),
        np.array([smallest, 0.5]),
        weights,
        intercept,
    )


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("kind", ["a feature of one fold", "wide repeated row", "kernel"])
def test_an_ill_conditioned_fold_is_rotated_and_not_refitted(kind, intercept, monkeypatch):
    monkeypatch.delattr(RidgeProblem, "refit")
    penalties, fold = np.array([1e-12, 1e-9, 0.5]), np.array([0, 1, 4])
    if kind == "kernel":
        X = FEATURES["wide repeated row"]
        problem = KernelRidgeProblem(GaussianKernel(X, 0.02).getKM(X), Y, intercept=intercept)
        K = oracles.gaussian_kernel(X, 0.02)
    else:
        problem = LinearRidgeProblem(FEATURES[kind], Y, intercept=intercept)
        K = oracles.linear_kernel(FEATURES[kind])
    expected = [oracles.hold_out(K, Y, p, fold, intercept=intercept) for p in penalties]
    np.testing.assert_allclose(problem.hold_out([fold], penalties)[0], expected, atol=1e-10)


@pytest.mark.parametrize("distance", [3.0, 4.0])
def test_a_spectrum_that_fades_into_rounding_is_no_null_space(distance):
    generator = np.random.default_rng(0)
    X, labels = np.append(generator.random(100), distance)[:, None], generator.normal(size=(101, 1))
    K, penalties = GaussianKernel(X, 1.0).getKM(X), np.array([2.0**-15, 1.0])
    refitted = K[-1, :-1] @ np.linalg.solve(K[:-1, :-1] + penalties[0] * np.eye(100), labels[:-1])
    ours = KernelRidgeProblem(K, labels).leave_one_out(penalties)[0, -1]
    np.testing.assert_allclose(ours, refitted, atol=1e-7)
