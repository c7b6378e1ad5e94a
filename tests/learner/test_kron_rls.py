import mpmath
import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose

from ridgebench.learner import KronRLS
from tests import pair_oracles as oracles


@given(oracles.pair_problems())
def test_fit_and_leave_one_out_equal_ridge_on_the_kronecker_product(problem):
    sides, K1, K2, Y = problem
    K, y = np.kron(K2, K1), Y.ravel(order="F")
    learner = KronRLS(Y=y, regparam=5.0, **sides)
    learner.predict(*sides.values())
    learner.solve(0.3)
    dual = np.linalg.solve(K + 0.3 * np.eye(len(y)), y)
    assert_allclose(learner.predict(*sides.values()), K @ dual, atol=1e-9)
    if "K1" in sides:
        assert_allclose(learner.predictor.A, dual, atol=1e-9)
    refitted = [oracles.refit(K, y, [pair], 0.3)[0] for pair in range(len(y))]
    assert_allclose(learner.in_sample_loo(), refitted, atol=1e-9)


@pytest.mark.parametrize("dimensions", [2, 20])
@pytest.mark.parametrize("regparam", [2.0**-15, 2.0**15])
def test_leave_one_out_on_many_objects_equals_the_full_inverse(dimensions, regparam):
    rng = np.random.default_rng(0)
    K1 = oracles.gaussian(rng.normal(size=(230, dimensions)) / dimensions)
    K2, Y = oracles.gaussian([0, 0, 1]), rng.normal(size=(230, 3))
    inverse = np.linalg.inv(np.kron(K2, K1) + regparam * np.eye(Y.size))
    y = Y.ravel(order="F")
    ours = KronRLS(Y=Y, K1=K1, K2=K2, regparam=regparam).in_sample_loo()
    assert_allclose(ours, y - inverse @ y / inverse.diagonal(), atol=1e-7)


@pytest.mark.parametrize("case", oracles.HARD_SIDES)
def test_hard_inputs_equal_extended_precision(case):
    sides, regparam = oracles.HARD_SIDES[case]
    learner = KronRLS(Y=oracles.HARD_LABELS, regparam=regparam, **sides)
    with mpmath.workdps(80):
        K1, K2 = oracles.precise_kernels(sides)
        K, y = np.kron(K2, K1), oracles.precise(oracles.HARD_LABELS.ravel(order="F"))
        fitted = K @ oracles.precise_solve(K + oracles.precise(regparam * np.eye(12)), y)
        held = [oracles.precise_refit(K, y, [pair], regparam)[0] for pair in range(0, 12, 5)]
        held.append(oracles.precise_refit(K, y, [3], regparam)[0])
    assert_allclose(learner.predict(*sides.values()), fitted.astype(float), atol=1e-8)
    assert_allclose(learner.in_sample_loo()[[0, 5, 10, 3]], np.array(held, float), atol=1e-8)


@given(oracles.seeds)
def test_conditional_ranking_is_ridge_on_pairs_centred_within_rows(seed):
    rng = np.random.default_rng(seed)
    X1, X2, Y = rng.normal(size=(4, 2)), rng.normal(size=(5, 3)), rng.normal(size=(4, 5))
    learner = KronRLS(X1=X1, X2=X2, Y=Y)
    regression = learner.in_sample_loo()
    learner.solve_linear_conditional_ranking(0.5)
    features = np.kron(X2 - X2.mean(axis=0), X1)
    W = np.linalg.solve(features.T @ features + 0.5 * np.eye(6), features.T @ Y.ravel(order="F"))
    assert_allclose(learner.predictor.W.ravel(order="F"), W, atol=1e-10)
    with pytest.raises(ValueError, match="call solve first"):
        learner.in_sample_loo()
    learner.solve(1.0)
    assert_allclose(learner.in_sample_loo(), regression)


def test_conditional_ranking_refuses_kernels():
    with pytest.raises(ValueError, match="X1 and X2"):
        KronRLS(K1=np.eye(2), K2=np.eye(2), Y=np.eye(2)).solve_linear_conditional_ranking(1)
