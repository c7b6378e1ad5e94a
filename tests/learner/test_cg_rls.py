"""The iterative linear learners, against the exact ones."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse

from ridgebench.learner import (
    CGRLS,
    RLS,
    CGRankRLS,
    GlobalRankRLS,
    PCGRankRLS,
    PPRankRLS,
    QueryRankRLS,
    cg_rankrls,
    cg_rls,
)
from ridgebench.measure import cindex, sqerror, sqmprank
from ridgebench.solvers.iterative.budget import is_quicker_to_factor
from ridgebench.utilities.reader import read_svmlight
from tests import pair_oracles as oracles

A1A = Path(__file__).parents[3] / "shared/data/a1a"


class Recorder:
    """Any callback makes a learner iterate, however small its problem."""

    def __init__(self, X, inner=None):
        self.X, self.inner, self.seen, self.ends = X, inner, [], 0

    def callback(self, learner):
        self.seen.append(learner.predict(self.X))
        if self.inner:
            self.inner.callback(learner)

    def finished(self, learner):
        self.ends += 1
        if self.inner:
            self.inner.finished(learner)


def check_all(X, Y, regparam, watched, test=None, **tolerance):
    rows, test = X.shape[0], X if test is None else test
    qids, starts = np.arange(rows) % 2, np.arange(2 * rows) % rows
    ends = (starts + 1 + np.arange(2 * rows) // rows) % rows
    pairs = np.column_stack([starts, ends])[1:]
    for learner, arguments, exact in [
        (CGRLS, (Y, regparam), RLS(X, Y, regparam)),
        (CGRLS, (Y, regparam, 0), RLS(X, Y, regparam, bias=0)),
        (CGRLS, (Y, regparam, 4), RLS(X, Y, regparam, bias=4)),
        (CGRankRLS, (Y, regparam), GlobalRankRLS(X, Y, regparam * rows)),
        (CGRankRLS, (Y, regparam, qids), QueryRankRLS(X, Y, qids, regparam)),
        (PCGRankRLS, (pairs, regparam), PPRankRLS(X, *pairs.T, regparam)),
    ]:
        recorder = Recorder(test) if watched else None
        ours = learner(X, *arguments, callbackfun=recorder).predict(test)
        assert_allclose(ours, exact.predict(test), **tolerance)
        if recorder:
            assert recorder.ends == 1
            assert_allclose(recorder.seen[-1], ours)


@given(oracles.seeds, st.sampled_from([3, 40]), st.sampled_from([(), (2,)]), st.integers(0, 3))
def test_small_problems_equal_the_exact_learners(seed, width, outputs, variant):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(12, width)) * (rng.random(width) < 0.6) * (rng.random((12, width)) < 0.5)
    X[:, 0] = rng.normal(size=12) + 5
    Y = rng.normal(size=(12, *outputs)) * np.resize([1, 1e3], outputs)
    X = sparse.csr_array(X) if variant % 2 else X
    check_all(X, Y, 0.5, variant // 2, atol=1e-6 * abs(Y).max())


@pytest.mark.parametrize("shape", [(600, 300), (250, 2000)])
def test_sparse_problems_with_a_timestamp_column_equal_the_exact_learners(shape):
    rng = np.random.default_rng(0)
    X = sparse.random_array(shape, density=5 / shape[1], rng=rng)
    X = sparse.hstack([X, 1.7e9 + 1e3 * rng.normal(size=(shape[0], 1))], format="csr")
    y = rng.normal(size=shape[0])
    assert not is_quicker_to_factor(X)
    ours = CGRLS(X, y)
    assert_allclose(ours.predict(X), RLS(X, y).predict(X), atol=1e-6)
    qids, dense = np.arange(shape[0]) // 10, X.toarray()[:, np.unique(X.indices)]
    ours = CGRankRLS(X, y, qids=qids).predictor.W[np.unique(X.indices)]
    assert_allclose(ours, QueryRankRLS(dense, y, qids).predictor.W, atol=1e-6)


@pytest.mark.parametrize("watched", [False, True])
@pytest.mark.parametrize("convert", [np.array, sparse.csr_array])
@pytest.mark.parametrize(
    ("shift", "scale", "regparam"), [(1.7e9, 1, 1.0), (0, 1e8, 1.0), (0, 1, 1e-15)]
)
def test_offsets_scale_and_tiny_penalties(shift, scale, regparam, convert, watched):
    X = convert(np.array([[0.0], [1], [2], [4]]) * scale + shift)
    check_all(X, np.array([1.0, 3, 2, 5]), regparam, watched, atol=1e-6)


def test_a_row_of_huge_values_is_fitted():
    rng = np.random.default_rng(0)
    X, y = sparse.random_array((900, 200), density=0.02, rng=rng).toarray(), rng.normal(size=900)
    X[7, 4:9] = 1e8
    S, rest = sparse.csr_array(X), X[8:]
    assert not is_quicker_to_factor(S)
    assert_allclose(CGRLS(S, y).predict(rest), RLS(X, y).predict(rest), atol=1e-6)
    assert_allclose(
        CGRankRLS(S, y).predict(rest), GlobalRankRLS(X, y, 900).predict(rest), atol=1e-6
    )


@pytest.mark.parametrize("size", [1e3, 1e5, 1e8, 1e12])
@pytest.mark.parametrize("width", [8, 60])
@pytest.mark.parametrize("watched", [False, True])
def test_an_outlying_row_and_label_hide_no_error(size, width, watched):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(150, width)) * np.geomspace(0.1, 100, width) + 3
    y = X[:, 0] + rng.normal(size=150)
    rest = np.delete(X, 5, axis=0)
    X[5], y[5] = size * X[5], size * y[5]
    check_all(X, y, 1.0, watched, rest, atol=1e-3)


def test_the_route_is_named():
    rng = np.random.default_rng(0)
    X, y = sparse.random_array((900, 300), density=0.02, rng=rng), rng.normal(size=900)
    few = X.toarray()[:, :5]
    assert (CGRLS(X, y).solver_, CGRLS(few, y).solver_) == ("cg", "direct")
    assert CGRLS(few, y, callbackfun=Recorder(few)).solver_ == "cg"


def test_a_failed_iteration_is_finished_or_refused(monkeypatch):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(60, 30)), rng.normal(size=60)
    monkeypatch.setattr("ridgebench.solvers.iterative.linear.step_limit", lambda unknowns: 3)
    recorder = Recorder(X)
    assert CGRLS(X, y, callbackfun=recorder).solver_ == "direct"
    assert_allclose(recorder.seen[3], RLS(X, y).predict(X))

    def too_large(*arguments, **keywords):
        raise MemoryError

    monkeypatch.setattr(cg_rls, "LinearRidgeProblem", too_large)
    with pytest.raises(MemoryError, match="did not reach the optimum"):
        CGRLS(X, y, callbackfun=recorder)


@pytest.mark.parametrize("measure", [sqerror, cindex, lambda y, p: np.abs(y - p).mean()])
def test_early_stopping_keeps_the_best_step(measure):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(120, 55))
    y = X[:, 0] + rng.normal(size=120)
    stopper = cg_rls.EarlyStopCB(X[60:], y[60:], measure, maxiter=3)
    for _ in range(2):
        recorder = Recorder(X[60:], stopper)
        learner = CGRLS(X[:60], y[:60], 1e-6, callbackfun=recorder)
        scores = [measure(y[60:], P) for P in recorder.seen]
        best = (np.argmax if measure is cindex else np.argmin)(scores)
        assert len(scores) == best + 4 == stopper.iter
        assert stopper.bestperf == pytest.approx(scores[best])
        assert_allclose(learner.predict(X[60:]), recorder.seen[best])


def test_early_stopping_by_query():
    rng = np.random.default_rng(0)
    X, qids = rng.normal(size=(120, 45)), np.arange(60) // 6
    y = X[:, 0] + rng.normal(size=120)
    recorder = Recorder(X[60:], cg_rankrls.EarlyStopCB(X[60:], y[60:], qids, maxiter=3))
    learner = CGRankRLS(X[:60], y[:60], 1e-6, qids, recorder)
    scores = [sqmprank(y[60:].reshape(10, 6).T, P.reshape(10, 6).T) for P in recorder.seen]
    assert len(scores) == np.argmin(scores) + 4
    assert_allclose(learner.predict(X[60:]), recorder.seen[np.argmin(scores)])


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda X: CGRLS(X, [1, 2, 3], regparam=0), "regparam"),
        (lambda X: CGRLS(X, [1, 2, 3], bias=-1), "bias"),
        (lambda X: CGRLS(X, [1, 2, 3], kernel="GaussianKernel"), "kernel"),
        (lambda X: CGRLS(X, [1, 2, 3], callbackfun=print), "callbackfun"),
        (lambda X: CGRankRLS(X, [1, 2, np.inf]), "Y"),
        (lambda X: CGRankRLS(X, [1, 2, 3], qids=[0, 0]), "qids"),
        (lambda X: PCGRankRLS(X, [0, 1]), "train_preferences"),
        (lambda X: PCGRankRLS(X, [[1, 1]]), "train_preferences"),
        (lambda X: PCGRankRLS(X, [[1, 3]]), "train_preferences"),
        (lambda X: cg_rls.EarlyStopCB(X, [1, 2]), "Y_valid"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises((TypeError, ValueError), match=message):
        mistake(np.eye(3))


def test_an_absurd_width_is_refused():
    with pytest.raises(MemoryError, match="features"):
        CGRLS(sparse.csr_array((3, 10**12)), [1, 2, 3])


@pytest.mark.skipif(not A1A.exists(), reason="needs ../shared/data/a1a")
def test_an_outlier_in_no_preference_hides_no_error():
    X, y, _ = read_svmlight(A1A)
    pairs = np.random.default_rng(0).integers(6, len(y), size=(3000, 2))
    pairs = pairs[y[pairs[:, 0]] > y[pairs[:, 1]]]
    spoilt = sparse.diags_array(np.where(np.arange(len(y)) == 5, 1e6, 1.0)) @ X
    ours = PCGRankRLS(spoilt, pairs, 1e-6, Recorder(X[:1]))
    assert_allclose(ours.predict(X), PPRankRLS(X, *pairs.T, 1e-6).predict(X), atol=1e-4)
