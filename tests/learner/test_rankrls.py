"""The exact rankers, against their losses written out over explicit pairs."""

import pickle
from itertools import combinations

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from ridgebench.learner import (
    GlobalRankRLS,
    KfoldRankRLS,
    LeavePairOutRankRLS,
    LeaveQueryOutRankRLS,
    PPRankRLS,
    QueryRankRLS,
)
from ridgebench.measure import cindex, sqmprank
from tests import pair_oracles as oracles

QIDS = np.array([7, 3, 7, 3, 3, 9, 5, 5, 5, 5, 5, 7])
QUERIES = [np.flatnonzero(qid == QIDS) for qid in (7, 3, 9, 5)]
GRID = [0.01, 1.0, 100.0]


def differences(pairs, rows):
    return np.array([np.eye(rows, dtype=int)[i] - np.eye(rows, dtype=int)[j] for i, j in pairs])


def refit(K, Y, regparam, held=(), qids=None, solve=np.linalg.solve):
    """Predict every row after training on the pairs of the rows that are not held out."""
    kept = np.setdiff1d(range(len(K)), held)
    ids = np.zeros(len(K)) if qids is None else np.asarray(qids)
    pairs = [(i, j) for i, j in combinations(kept, 2) if ids[i] == ids[j]]
    if not pairs:
        return np.zeros(Y.shape)
    B = differences(pairs, len(K))
    sizes = [1 if qids is None else np.sum(ids == ids[i]) for i, _ in pairs]
    return K @ B.T @ solve(B @ K @ B.T + regparam * np.diag(sizes), B @ Y)


@st.composite
def problems(draw):
    """Return X, the kernel's keywords, the kernel matrix and labels."""
    rng = np.random.default_rng(draw(oracles.seeds))
    X = rng.normal(size=(12, draw(st.sampled_from([2, 6, 20])))) / 2 + 1
    Y = rng.normal(size=draw(st.sampled_from([(12,), (12, 2)])))
    kind = draw(st.sampled_from(["linear", "sparse", "gaussian", "precomputed", "reduced"]))
    if draw(st.booleans()):
        X[3] = X[1]
    if kind == "linear":
        return X, {}, X @ X.T, Y
    if kind == "sparse":
        wide = sparse.hstack([X, sparse.csr_array((12, 1000))])
        return wide, {}, X @ X.T, Y
    K = oracles.gaussian(X)
    if kind == "reduced":
        reduced = K[:, :3] @ np.linalg.solve(K[:3, :3], K[:3])
        return X, {"kernel": "GaussianKernel", "basis_vectors": X[:3]}, reduced, Y
    if kind == "gaussian":
        return X, {"kernel": "GaussianKernel"}, K, Y
    return K, {"kernel": "PrecomputedKernel"}, K, Y


def check_global(learner, X, refit_without, rows, **tolerance):
    assert_allclose(learner.predict(X), refit_without([]), **tolerance)
    singles = [refit_without([row])[row] for row in range(rows)]
    assert_allclose(learner.leave_one_out(), singles, **tolerance)
    for fold in ([2], [1, 0], list(range(2, rows)), list(range(1, rows))):
        assert_allclose(learner.holdout(fold), refit_without(fold)[fold], **tolerance)
    pairs = [[0, 1], [3, 1], [2, 3]]
    ours = np.stack(learner.leave_pair_out(*np.transpose(pairs)), axis=1)
    assert_allclose(ours, [refit_without(pair)[pair] for pair in pairs], **tolerance)


@given(problems())
def test_global_shortcuts_equal_refitting(problem):
    X, kernel, K, Y = problem
    learner = GlobalRankRLS(X, Y + 1e3, 9.0, **kernel)
    learner.solve(0.5)
    check_global(learner, X, lambda held: refit(K, Y, 0.5, held), 12, atol=1e-8)


@given(problems())
def test_query_shortcuts_equal_refitting(problem):
    X, kernel, K, Y = problem
    learner = QueryRankRLS(X, (Y.T + 100 * QIDS).T, QIDS, 0.5, **kernel)
    for regparam in (0.5, 0.02):
        learner.solve(regparam)
        assert_allclose(learner.predict(X), refit(K, Y, regparam, qids=QIDS), atol=1e-8)
        for rows in QUERIES:
            expected = refit(K, Y, regparam, rows, QIDS)[rows[::-1]]
            assert_allclose(learner.holdout(rows[::-1]), expected, atol=1e-8)


@given(problems(), st.sampled_from([5, 40, 3000]))
def test_preferences_equal_least_squares_on_the_pairs(problem, count):
    X, kernel, K, _ = problem
    rng = np.random.default_rng(count)
    starts = rng.integers(10, size=count)
    ends = (starts + rng.integers(1, 4, size=count)) % 10
    B = differences(zip(starts, ends, strict=True), 12)
    learner = PPRankRLS(X, starts, ends, **kernel)
    learner.solve(0.5)
    expected = K @ np.linalg.solve(B.T @ B @ K + 0.5 * np.eye(12), B.sum(axis=0))
    assert_allclose(learner.predict(X), expected, atol=1e-8)


def check_selection(learner, X, K, Y, scores, iserror=False, qids=None):
    assert_allclose(learner.cv_performances, scores, atol=1e-8)
    assert learner.regparam == GRID[(np.argmin if iserror else np.argmax)(np.round(scores, 12))]
    assert_allclose(learner.predict(X), refit(K, Y, learner.regparam, qids=qids), atol=1e-7)


@given(problems(), st.sampled_from([None, sqmprank]), st.booleans())
def test_selection_by_folds_and_by_queries(problem, measure, by_query):
    X, kernel, K, Y = problem
    qids = QIDS if by_query else None
    options = {"regparams": GRID, "measure": measure, **kernel}
    with pytest.warns(UserWarning, match="1 of 4 folds"):
        if by_query:
            learner = LeaveQueryOutRankRLS(X, Y, QIDS, **options)
        else:
            learner = KfoldRankRLS(X, Y, QUERIES, save_predictions=True, **options)
    scores = []
    for regparam, saved in zip(GRID, learner.cv_predictions, strict=True):
        held = [refit(K, Y, regparam, rows, qids)[rows] for rows in QUERIES]
        assert_allclose(np.concatenate(saved), np.concatenate(held), atol=1e-7)
        defined = [(Y[rows], P) for rows, P in zip(QUERIES, held, strict=True) if len(P) > 1]
        scores.append(np.mean([(measure or cindex)(y, P.round(10)) for y, P in defined]))
    check_selection(learner, X, K, Y, scores, measure is not None, qids)


@pytest.mark.parametrize("kernel", ["LinearKernel", "GaussianKernel"])
def test_selection_by_pairs(kernel):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(9, 2)), np.array([0.0, 1, 1, 2, 0, 2, 1, 0, 3])
    X[1] = X[0]
    K = X @ X.T if kernel == "LinearKernel" else oracles.gaussian(X)
    pairs = [list(pair) for pair in combinations(range(9), 2) if y[pair[0]] != y[pair[1]]]
    scores = [
        np.mean([cindex(y[pair], refit(K, y, regparam, pair)[pair].round(10)) for pair in pairs])
        for regparam in GRID
    ]
    check_selection(LeavePairOutRankRLS(X, y, kernel, regparams=GRID), X, K, y, scores)


POINTS, LABELS = np.array([[0.0], [1], [2], [3], [5], [4]]), np.array([1.0, 3, 2, 5, 4, 7])
DUPLICATES = np.array([[0.0], [0], [1], [2], [3], [4]])
HARD = {
    "large offset": (POINTS + 1.7e9, "LinearKernel", 1.0),
    "large scale": (POINTS * 1e8, "LinearKernel", 1.0),
    "an outlier": (POINTS * [[1], [1], [1], [1], [1], [1e6]], "LinearKernel", 1.0),
    "a feature of one row": (np.hstack([POINTS, POINTS == 2]) * 1e6, "LinearKernel", 2.0**-15),
    "wide": ((np.tri(6, 8) + np.eye(6, 8, 2)) * 1e6, "LinearKernel", 2.0**-15),
    "constant": (POINTS * 0 + 1, "LinearKernel", 1.0),
    "cancelling distances": (POINTS + 1e8, "GaussianKernel", 1.0),
    "leverage near 1": (POINTS, "GaussianKernel", 1e-15),
    "duplicate rows": (DUPLICATES, "GaussianKernel", 1e-14),
}


def precise_kernel(X, kernel):
    if kernel == "LinearKernel":
        return oracles.precise(X) @ oracles.precise(X).T
    return oracles.precise(oracles.gaussian(X))


@pytest.mark.parametrize("case", HARD)
@mpmath.workdps(80)
def test_hard_inputs_equal_extended_precision(case):
    X, kernel, regparam = HARD[case]
    K, tolerance = precise_kernel(X, kernel), {"atol": 1e-7, "rtol": 1e-7}

    def precise(held, qids=None):
        return refit(K, LABELS, regparam, held, qids, oracles.precise_solve).astype(float)

    qids = [0, 0, 0, 1, 1, 1]
    learner = QueryRankRLS(X, LABELS, qids, regparam, kernel)
    assert_allclose(learner.predict(X), precise([], qids), **tolerance)
    for rows in ([0, 1, 2], [3, 4, 5]):
        assert_allclose(learner.holdout(rows), precise(rows, qids)[rows], **tolerance)
    for count in (4, 15):
        pairs = list(combinations(range(6), 2))[:count]
        B = differences(pairs, 6)
        dual = oracles.precise_solve(B @ K @ B.T + regparam * np.eye(count), np.ones(count))
        ours = PPRankRLS(X, *np.transpose(pairs), regparam, kernel).predict(X)
        assert_allclose(ours, (K @ B.T @ dual).astype(float), **tolerance)
    check_global(GlobalRankRLS(X, LABELS, regparam, kernel), X, precise, 6, **tolerance)


each_ranker = pytest.mark.parametrize(
    "ranker",
    [
        lambda X, **keywords: GlobalRankRLS(X, LABELS, **keywords),
        lambda X, **keywords: LeavePairOutRankRLS(X, LABELS, **keywords),
        lambda X, **keywords: KfoldRankRLS(X, LABELS, [[0, 1], [2, 3]], **keywords),
        lambda X, **keywords: QueryRankRLS(X, LABELS, list("ababab"), **keywords),
        lambda X, **keywords: LeaveQueryOutRankRLS(X, LABELS, list("ababab"), **keywords),
        lambda X, **keywords: PPRankRLS(X, [1, 3], [0, 2], **keywords),
    ],
)


@each_ranker
@pytest.mark.parametrize("kernel", ["LinearKernel", "GaussianKernel"])
def test_inputs_are_neither_changed_nor_aliased(ranker, kernel):
    X = POINTS.copy()
    learner, expected = ranker(X, kernel=kernel), ranker(POINTS.tolist(), kernel=kernel)
    assert_array_equal(X, POINTS)
    X[:] = 9
    if hasattr(learner, "solve"):
        learner.solve(1.0)
    predictor = pickle.loads(pickle.dumps(learner.predictor))
    assert_allclose(predictor.predict(POINTS), expected.predict(POINTS), atol=1e-12)


@each_ranker
@pytest.mark.parametrize(
    ("X", "keywords", "message"),
    [
        (POINTS * np.nan, {}, "X holds NaN"),
        (POINTS, {"kernel": "GaussianKernel", "gama": 1}, "gama"),
        (POINTS, {"bias": 1}, "bias"),
        (np.ones((6, 6)) - np.eye(6), {"kernel": "PrecomputedKernel"}, "semi-definite"),
    ],
)
def test_mistakes_in_the_design_are_named(ranker, X, keywords, message):
    with pytest.raises((TypeError, ValueError), match=message):
        ranker(X, **keywords)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: GlobalRankRLS(POINTS, LABELS, 0), "regparam"),
        (lambda: GlobalRankRLS(POINTS, LABELS).leave_pair_out([1], [1]), "pairs_start_inds"),
        (lambda: LeavePairOutRankRLS(POINTS, LABELS * 0), "Y"),
        (lambda: QueryRankRLS(POINTS, LABELS, [0, 0, 1]), "qids"),
        (lambda: QueryRankRLS(POINTS, LABELS, [0, 0, 1, 1, 1, np.nan]), "qids"),
        (lambda: QueryRankRLS(POINTS, LABELS, range(6)), "qids"),
        (lambda: QueryRankRLS(POINTS, LABELS, [0, 1] * 3).holdout([0, 2]), "indices"),
        (lambda: QueryRankRLS(POINTS, LABELS, [0, 1] * 3).holdout([0, 2, 5]), "indices"),
        (lambda: LeaveQueryOutRankRLS(POINTS, LABELS, [0] * 6), "qids"),
        (lambda: PPRankRLS(POINTS, [1], [1]), "pairs_start_inds"),
        (lambda: PPRankRLS(POINTS, [1], [0.5]), "pairs_end_inds"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()


def test_a_fit_and_its_hold_outs_need_no_decomposition(monkeypatch):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(12, 2)), rng.normal(size=12)
    monkeypatch.delattr(np.linalg, "eigh")
    learner = GlobalRankRLS(X, y, kernel="GaussianKernel")
    for size in (3, 3, 4):
        refitted = GlobalRankRLS(X[size:], y[size:], kernel="GaussianKernel")
        assert_allclose(learner.holdout(range(size)), refitted.predict(X[:size]), atol=1e-10)


def test_an_absurd_width_is_refused():
    X = sparse.csr_array((6, 10**12))
    with pytest.raises(MemoryError, match="features needs"):
        QueryRankRLS(X, LABELS, [0, 1] * 3)
    with pytest.raises(MemoryError, match="features needs"):
        PPRankRLS(X, [0] * 9, [1] * 9)
