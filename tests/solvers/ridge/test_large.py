"""The routes that only larger inputs take, against the textbook formulas."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from threadpoolctl import threadpool_limits

from ridgebench.kernel import GaussianKernel
from ridgebench.solvers.iterative.regression import IterativeRegression
from ridgebench.solvers.ridge import KernelRidgeProblem, LinearRidgeProblem

PENALTIES = np.array([1e-3, 0.1, 10.0])


def random_sparse(rows, columns, per_row, seed=0):
    generator = np.random.default_rng(seed)
    places = np.repeat(np.arange(rows), per_row), generator.integers(columns, size=rows * per_row)
    X = sparse.csr_array((generator.random(rows * per_row), places), shape=(rows, columns))
    return X, generator.normal(size=(rows, 2)) + 1, generator.uniform(0.5, 2, rows)


def peak_bytes(work):
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("form", ["dense", "sparse", "thinly sparse"])
def test_many_blocks(form, threads):
    X, Y, weights = random_sparse(4000, 80, 2 if form == "thinly sparse" else 9)
    A = np.column_stack([X.toarray(), np.ones(4000)])
    folds = [np.arange(0, 4000, 3), np.arange(50), np.array([7])]
    with threadpool_limits(threads):
        problem = LinearRidgeProblem(
            A[:, :-1] if form == "dense" else X, Y, weights, intercept=True
        )
        singles, by_fold = problem.leave_one_out(PENALTIES), problem.hold_out(folds, PENALTIES)
    for fold, predictions in zip([*folds, [3999]], [*by_fold, singles[:, 3999:]], strict=True):
        weighted = A.T * np.where(np.isin(np.arange(4000), fold), 0, weights)
        for penalty, values in zip(PENALTIES, predictions, strict=True):
            system = weighted @ A + np.diag([penalty] * 80 + [0])
            assert_allclose(values, A[fold] @ np.linalg.solve(system, weighted @ Y), atol=1e-9)


@pytest.mark.parametrize(("intercept", "threads"), [(False, 1), (True, 2)])
def test_large_kernel_grid(intercept, threads):
    generator = np.random.default_rng(0)
    X, Y = generator.normal(size=(523, 5)), generator.normal(size=(523, 2))
    K, weights = GaussianKernel(X, 0.1).getKM(X), generator.uniform(0.5, 2, 523)
    penalties = np.geomspace(1e-4, 1e3, 12)
    folds = [np.arange(0, 523, 2), np.arange(1, 523, 2), np.array([4, 2])]
    with threadpool_limits(threads):
        problem = KernelRidgeProblem(K, Y, weights, intercept)
        singles, by_fold = problem.leave_one_out(penalties), problem.hold_out(folds, penalties)
        assert_allclose(problem.leave_one_out(penalties[3:4]), singles[3:4], atol=1e-9)
        assert_allclose(problem.hold_out(folds, penalties[3:4])[2], by_fold[2][3:4], atol=1e-9)
        assert_allclose(problem.hold_out(folds * 3, penalties[:2])[1], by_fold[1][:2], atol=1e-6)
        pair = problem.residual_operator(1.0).block(folds[2], folds[2])
        assert_allclose(pair.diagonal(), problem.residual_operator(1.0).diagonal()[folds[2]])
    for fold, predictions in zip([*folds, [522]], [*by_fold, singles[:, 522:]], strict=True):
        train = np.delete(np.arange(523), fold)
        for penalty, values in zip(penalties[::3], predictions[::3], strict=True):
            system = K[np.ix_(train, train)] + np.diag(penalty / weights[train])
            solved = np.linalg.solve(system, np.column_stack([Y[train], np.ones(len(train))]))
            offsets = intercept * solved[:, :2].sum(axis=0) / solved[:, 2].sum()
            duals = solved[:, :2] - solved[:, 2:] * offsets
            assert_allclose(values, K[np.ix_(fold, train)] @ duals + offsets, atol=1e-6)


@pytest.mark.parametrize("outputs", [1, 2])
def test_iterated_folds_equal_direct_ones(outputs):
    generator = np.random.default_rng(0)
    X, Y = generator.normal(size=(700, 12)), generator.normal(size=(700, outputs))
    K, fold = GaussianKernel(X, 0.1).getKM(X), np.arange(330)
    penalties = np.geomspace(1e-5, 1e4, 10)
    problem = KernelRidgeProblem(K, Y, intercept=True)
    assert_allclose(
        problem.hold_out([fold], penalties)[0], problem.refit_without(fold, penalties), atol=1e-10
    )


@pytest.mark.parametrize("shape", [(300, 2000), (2000, 200)])
@pytest.mark.parametrize("bias", [0.0, 2.0, np.inf])
def test_iterations_reach_the_direct_solution(shape, bias):
    X, Y, weights = random_sparse(*shape, 4)
    roots = np.sqrt(weights)
    iterated = IterativeRegression(X, Y * roots[:, None], roots, bias, 0.5).solve_exactly(2000)
    direct = LinearRidgeProblem(X.toarray(), Y, weights, bias == np.inf, bias).solve(0.5)
    for ours, expected in zip(iterated, direct, strict=True):
        assert_allclose(ours, expected, atol=1e-8)
    assert IterativeRegression(X, Y, None, bias, 0.5).solve_exactly(steps=3) is None


@pytest.mark.parametrize("shape", [(300, 2000), (2000, 200)])
@pytest.mark.parametrize("bias", [0.0, np.inf])
@pytest.mark.parametrize("penalty", [0.0, 1e-12, 0.5])
def test_iterations_take_the_least_norm(shape, bias, penalty):
    X, Y, _ = random_sparse(*shape, 4)
    rows = np.append(np.arange(shape[0] - 1), 0)  # one row twice, with two labels
    X = sparse.hstack([X, 3 * X[:, :20]], format="csr")[rows]
    iterated = IterativeRegression(X, Y, None, bias, penalty).solve_exactly(5000)
    direct = LinearRidgeProblem(X.toarray(), Y, None, bias == np.inf, bias).solve(penalty)
    for ours, expected in zip(iterated, direct, strict=True):
        assert_allclose(ours, expected, atol=1e-8)


@pytest.mark.parametrize("bias", [0.0, 1.0, np.inf])
def test_iterations_beside_a_timestamp(bias):
    X, Y, weights = random_sparse(100, 2000, 8)
    X = sparse.hstack([X, 1.7e9 + 1e5 * weights[:, None]], format="csr")
    iterated = IterativeRegression(X, Y, None, bias, 1.0).solve_exactly(2000)
    direct = LinearRidgeProblem(X.toarray(), Y, None, bias == np.inf, bias).solve(1.0)
    for ours, expected in zip(iterated, direct, strict=True):
        assert_allclose(ours, expected, atol=1e-8, rtol=1e-7)


@pytest.mark.parametrize("penalty", [0.0, 1.0])
def test_large_sparse_stays_sparse(penalty):
    X, Y, _ = random_sparse(16_000, 150_000, 20)
    (W, offsets), peak = peak_bytes(lambda: LinearRidgeProblem(X, Y, intercept=True).solve(penalty))
    residuals = Y - X @ W - offsets
    assert_allclose(X.T @ residuals, penalty * W, atol=1e-7)
    assert_allclose(residuals.sum(axis=0), 0, atol=1e-7)
    assert peak < 1e8


def test_wide_sparse_leave_one_out_stays_sparse():
    X, Y, _ = random_sparse(200, 195_100, 500)
    _, peak = peak_bytes(lambda: LinearRidgeProblem(X, Y, bias=1.0).leave_one_out(PENALTIES))
    assert peak < 8 * 200 * 195_100 / 10


def test_a_grid_needs_less_memory_than_its_data():
    X = np.random.default_rng(0).normal(size=(50_000, 100))
    _, peak = peak_bytes(lambda: LinearRidgeProblem(X, X[:, :1]).leave_one_out(np.arange(1.0, 32)))
    assert peak < X.nbytes / 2
