import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse

from ridgebench.solvers.greedy import ForwardSelection
from tests import oracles


def select(X, Y, count, penalty, offset_penalty, weights=None):
    search = ForwardSelection(X, Y, count, penalty, offset_penalty, weights)
    for _ in range(count):
        search.step()
    return search


def ridge(X, Y, penalty, offset_penalty):
    """Return the coefficients, with the offset last."""
    has_offset = math.isfinite(offset_penalty)
    roots = np.sqrt([penalty] * X.shape[1] + [offset_penalty if has_offset else 1.0])
    stacked = np.vstack([np.column_stack([X, np.full(len(X), has_offset)]), np.diag(roots)])
    return np.linalg.lstsq(stacked, np.vstack([Y, np.zeros((len(roots), Y.shape[1]))]))[0]


def error_by_refitting(X, Y, *penalties):
    misses = [
        Y[i] - np.append(X[i], 1) @ ridge(np.delete(X, i, 0), np.delete(Y, i, 0), *penalties)
        for i in range(len(X))
    ]
    return np.mean(np.square(misses))


def try_every_column(error_of, width, count):
    selected, errors = [], []
    for _ in range(count):
        trials = {j: error_of([*selected, j]) for j in range(width) if j not in selected}
        selected.append(min(trials, key=trials.get))
        errors.append(trials[selected[-1]])
    return selected, errors


@given(
    seed=st.integers(0, 10**6),
    rows=st.integers(3, 12),
    targets=st.integers(1, 3),
    penalty=st.sampled_from([1e-4, 1.0, 50.0]),
    offset_penalty=st.sampled_from([0.0, 2.0, math.inf]),
    layout=st.sampled_from([np.asarray, sparse.csr_array]),
)
def test_selection_equals_refitting(seed, rows, targets, penalty, offset_penalty, layout):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 6)) * 10 ** rng.uniform(-1, 1, 6) + rng.normal(size=6)
    Y = X[:, :targets] + rng.normal(size=(rows, targets))
    search = select(layout(X), Y, 4, penalty, offset_penalty)
    selected, errors = try_every_column(
        lambda columns: error_by_refitting(X[:, columns], Y, penalty, offset_penalty), 6, 4
    )
    assert search.selected == selected
    assert_allclose(search.errors, errors, rtol=1e-7)
    coefficients, offsets = search.model()
    expected = ridge(X[:, selected], Y, penalty, offset_penalty)
    assert_allclose(np.vstack([coefficients[selected], offsets]), expected, rtol=1e-7, atol=1e-10)
    assert not np.delete(coefficients, selected, axis=0).any()


@pytest.mark.parametrize("seed", range(4))
def test_the_bound_never_rules_out_the_best_column(seed):
    rng = np.random.default_rng(seed)
    X = rng.standard_t(2, size=(90, 50)) * (rng.random((90, 50)) < rng.random(50))
    Y = X[:, :seed].sum(axis=1, keepdims=True) + rng.standard_t(2, size=(90, 1))

    def error_of(columns):
        design = np.column_stack([X[:, columns], np.ones(90)])
        hat = design @ np.linalg.solve(design.T @ design + np.eye(len(columns) + 1), design.T)
        return np.mean(((Y - hat @ Y)[:, 0] / (1 - hat.diagonal())) ** 2)

    assert select(X, Y, 15, 1.0, 1.0).selected == try_every_column(error_of, 50, 15)[0]


@given(seed=st.integers(0, 10**6), scale=st.sampled_from([1.0, 1e4]))
def test_weights_equal_repeated_rows(seed, scale):
    rng = np.random.default_rng(seed)
    X, Y = rng.normal(size=(8, 9)) * scale, rng.normal(size=(8, 2))
    counts = rng.permutation([0, 1, 1, 1, 1, 2, 2, 3])
    weighted = select(X, Y, 6, 0.5, 0.0, counts.astype(float))
    repeated = select(X.repeat(counts, axis=0), Y.repeat(counts, axis=0), 6, 0.5, 0.0)
    assert weighted.selected == repeated.selected
    assert_allclose(weighted.errors, repeated.errors, rtol=1e-7)


RANDOM = np.random.default_rng(0).normal(size=(5, 6))


@pytest.mark.parametrize(
    ("X", "penalty"),
    [
        pytest.param(np.array([[1.0, 0, 2], [0, 1, 1]]) * 1e6, 2.0**-15, id="leverage near 1"),
        pytest.param(RANDOM, 1e-15, id="tiny penalty"),
        pytest.param(RANDOM[[0, 0, 1, 2, 3], :4], 1e-12, id="duplicate rows"),
        pytest.param(RANDOM[:, :3] + 1.7e9, 1.0, id="large offset"),
        pytest.param(RANDOM[:, :3] * 1e8, 1.0, id="large scale"),
        pytest.param(np.column_stack([RANDOM[:, :2], np.eye(5)[0] * 1e9]), 1.0, id="one outlier"),
    ],
)
def test_hard_inputs_match_extended_precision(X, penalty):
    Y = np.array([[1.0], [3], [2], [5], [4]])[: len(X)]
    width = X.shape[1]

    def error_of(columns):
        held_out = oracles.leave_one_out(oracles.linear_kernel(X[:, columns], 1.0), Y, penalty)
        return np.mean((Y - held_out) ** 2)

    search = select(X, Y, width, penalty, penalty)
    for step in range(width):
        chosen = search.selected[:step]
        best = min(error_of([*chosen, j]) for j in range(width) if j not in chosen)
        assert search.errors[step] == pytest.approx(best, rel=1e-5)
        assert error_of(search.selected[: step + 1]) == pytest.approx(best, rel=1e-5)


def test_the_lowest_index_wins_a_tie():
    rng = np.random.default_rng(0)
    x, Y = rng.normal(size=(2, 40, 1))
    X = np.hstack([np.zeros((40, 2)), -x, x, x])
    assert select(X, Y + 3 * x, 1, 1.0, 1.0).selected == [2]
    assert select(X, np.zeros((40, 1)), 5, 1.0, 1.0).selected == [0, 1, 2, 3, 4]


def test_wide_sparse_data_stays_sparse():
    rng = np.random.default_rng(0)
    X = sparse.random_array((16_000, 150_000), density=2e-4, rng=rng, format="csc")
    planted = np.argsort(np.diff(X.indptr))[-3:]
    Y = X[:, planted].sum(axis=1)[:, None] + 1e-3 * rng.normal(size=(16_000, 1))
    assert set(select(X.tocsr(), Y, 3, 0.01, 0.0).selected) == set(planted)
