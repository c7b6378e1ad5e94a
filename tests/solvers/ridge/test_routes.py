"""Which route a request takes, and that every route gives the same answers."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from ridgebench.estimators import Ridge
from ridgebench.learner import RLS
from ridgebench.solvers.ridge import LOOP, KernelRidgeProblem, LinearRidgeProblem, basis, dual
from tests import oracles

ROWS, FOLD, GRID = 8, np.array([1, 4, 5]), np.array([0.5, 3.0])
generator = np.random.default_rng(0)
WIDE, Y = generator.normal(size=(ROWS, 12)) + 9, generator.normal(size=(ROWS, 2))
WEIGHTS = generator.uniform(0.5, 2, ROWS)
KERNEL_ROUTES = ["cholesky", "eigen", "tridiagonal", "band", "low_rank"]
ROUTES = [
    *(("tall", name) for name in ("cholesky", "svd")),
    *(("wide", name) for name in ("dual_cholesky", "dual_eigen", "dual_tridiagonal", "svd")),
    ("wide", "low_rank"),
    *(("kernel", name) for name in KERNEL_ROUTES),
]


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize(("kind", "name"), ROUTES)
def test_each_route_equals_refitting(kind, name, intercept):
    X = WIDE[:, :3] if kind == "tall" else WIDE
    K, everything = oracles.linear_kernel(X), range(ROWS)
    make, points = (KernelRidgeProblem, X @ X.T) if kind == "kernel" else (LinearRidgeProblem, X)
    first = make(points, Y[::-1], WEIGHTS, intercept)
    first.forced_solver = name
    first.solve(0.5)
    problem = first.with_labels(Y)
    coefficients, offsets = problem.solve(0.5)
    assert problem.solver == name
    fitted = oracles.refit(K, Y, 0.5, everything, everything, WEIGHTS, intercept)
    assert_allclose(points @ coefficients + offsets, fitted, atol=1e-9)
    if (kind, name) == ("tall", "cholesky"):  # which has no hold-outs
        return
    assert_allclose(problem.influence(points, 0.5) @ Y, fitted, atol=1e-9)
    singles = oracles.leave_one_out(K, Y, 0.5, WEIGHTS, intercept)
    assert_allclose(problem.leave_one_out(GRID)[0], singles, atol=1e-9)
    held_out = oracles.hold_out(K, Y, 3.0, FOLD, WEIGHTS, intercept)
    assert_allclose(problem.hold_out([FOLD], GRID)[0][1], held_out, atol=1e-9)


@pytest.mark.parametrize(
    ("make", "points", "for_one", "for_many"),
    [
        (LinearRidgeProblem, WIDE[:, :3], "cholesky", "svd"),
        (LinearRidgeProblem, WIDE, "dual_cholesky", "dual_eigen"),
        (KernelRidgeProblem, WIDE @ WIDE.T, "cholesky", "eigen"),
        (KernelRidgeProblem, np.eye(450) + 1, "cholesky", "tridiagonal"),
    ],
)
def test_the_route_follows_the_request_and_not_earlier_calls(make, points, for_one, for_many):
    problem = make(points, np.arange(len(points), dtype=float)[:, None])
    fresh = problem.solve(1.0)[0]
    problem.leave_one_out(np.arange(1.0, 9))
    for penalty in range(9, 0, -1):
        again = problem.solve(float(penalty))[0]
        assert problem.solver == for_one
    assert_array_equal(again, fresh)
    problem.expect(LOOP)
    problem.solve(1.0)
    assert problem.solver == for_many


def test_a_large_sparse_fit_iterates_and_falls_back(monkeypatch):
    X = sparse.random_array((1200, 4000), density=0.002, format="csr", rng=0)
    y = np.random.default_rng(0).normal(size=1200)
    iterated = Ridge().fit(X, y)
    monkeypatch.setattr(LinearRidgeProblem, "_iterate", lambda *_: None)
    direct = Ridge().fit(X, y)
    assert (iterated.solver_, direct.solver_) == ("conjugate_gradient", "dual_cholesky")
    assert_allclose(iterated.coef_, direct.coef_, atol=1e-8)


def test_a_loop_over_solve_shares_one_decomposition(monkeypatch):
    learner = RLS(WIDE, Y, kernel="GaussianKernel", gamma=0.1)
    assert learner.solver_ == "cholesky"
    learner.solve(2.0)
    monkeypatch.delattr(np.linalg, "eigh")
    learner.solve(3.0)
    assert learner.solver_ == "eigen"
    assert_array_equal(pickle.loads(pickle.dumps(learner)).holdout(FOLD), learner.holdout(FOLD))


@pytest.mark.parametrize("width", [1, 5, 32])
def test_bands_of_any_width_equal_cholesky(monkeypatch, width):
    monkeypatch.setattr(dual, "BAND_WIDTH", width)
    rng = np.random.default_rng(0)
    X, labels, grid = rng.normal(size=(700, 9)), rng.normal(size=(700, 2)), np.logspace(-4, 4, 5)
    # The large fold is solved by conjugate gradients where they converge in time.
    folds, results = [np.arange(3), np.arange(50, 400)], []
    for name in ("band", "cholesky"):
        problem = KernelRidgeProblem(np.exp(X @ X.T / 9), labels, np.arange(700) % 3 + 1.0, True)
        problem.forced_solver = name
        held_out = problem.hold_out(folds, grid), problem.hold_out(folds, grid[1:2])
        results.append([problem.leave_one_out(grid), *held_out[0], *held_out[1], *problem.solve(1)])
    for ours, theirs in zip(*results, strict=True):
        assert_allclose(ours, theirs, atol=1e-7)


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("weights", [None, np.logspace(-3, 3, 400)], ids=["plain", "weighted"])
def test_two_gram_matrices_equal_reflections(monkeypatch, weights, intercept):
    rng = np.random.default_rng(0)
    X = (rng.normal(size=(400, 1)) + 1e-4 * rng.normal(size=(400, 6))) * np.logspace(-3, 3, 6)
    labels, grid = X @ (1 / X.std(axis=0))[:, None] + rng.normal(size=(400, 1)), np.array([1e-9, 1])

    def results():
        problem = LinearRidgeProblem(X, labels, weights, intercept)
        return problem.leave_one_out(grid), *problem.hold_out([FOLD], grid), *problem.solve(0.0)

    by_reflections = results()
    monkeypatch.setattr(basis, "TWO_GRAMS_VALUES", 0)
    monkeypatch.delattr(basis, "_from_reflections")
    for ours, theirs in zip(results(), by_reflections, strict=True):
        assert_allclose(ours, theirs, rtol=1e-8, atol=1e-9)


@pytest.mark.parametrize(
    ("penalties", "targets", "name"), [(5, 5, "band"), (9, 1, "tridiagonal"), (5, 9, "tridiagonal")]
)
def test_a_band_serves_only_few_penalties_and_targets(monkeypatch, penalties, targets, name):
    monkeypatch.setattr(dual, "BAND_ROWS", 0)
    problem = KernelRidgeProblem(np.eye(500) + 1, np.ones((500, targets)))
    problem.expect(penalties)
    part = problem.with_labels(np.ones((500, 1)))
    part.solve(1.0)
    assert part.solver == name
