import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats
from sklearn import metrics

from ridgebench.measure import (
    UndefinedPerformance,
    accuracy,
    auc,
    cindex,
    fscore,
    ova_accuracy,
    spearman,
    sqerror,
    sqmprank,
)

seeds = st.integers(0, 2**32 - 1)


def concordance_of_all_pairs(y, p):
    wins = np.sign(p[:, None] - p)[y[:, None] > y]
    return (wins.mean() + 1) / 2


def pairwise_squared_error(y, p):
    first, second = np.triu_indices(len(y), 1)
    return np.mean(((y - p)[first] - (y - p)[second]) ** 2)


DEFINITIONS = {
    sqerror: metrics.mean_squared_error,
    sqmprank: pairwise_squared_error,
    accuracy: lambda y, p: np.mean(np.where(p == 0, 0.5, y * p > 0)),
    auc: metrics.roc_auc_score,
    cindex: concordance_of_all_pairs,
    fscore: lambda y, p: metrics.f1_score(y > 0, p > 0),
    spearman: lambda y, p: stats.spearmanr(y, p).statistic,
}
MEASURES = [*DEFINITIONS, ova_accuracy]


def each(measures):
    return pytest.mark.parametrize("measure", measures, ids=lambda measure: measure.__name__)


def example(measure, seed, rows, outputs=2, decimals=1):
    """Labels that suit the measure and noisy predictions, rounded so that there are ties."""
    generator = np.random.default_rng(seed)
    Y = generator.normal(size=(rows, outputs)).round(decimals)
    if measure in (accuracy, auc, fscore):
        Y = np.where(generator.uniform(-1, 1) < Y, 1.0, -1.0)
    P = (Y + generator.normal(size=Y.shape)).round(decimals)
    Y[:2], P[:2] = [[1], [-1]], [[-1], [2]]
    return Y, P


@each(DEFINITIONS)
@given(seeds, st.sampled_from([2, 7, 128, 129, 300, 513]), st.sampled_from([0, 1, 12]))
def test_equals_its_definition_averaged_over_columns(measure, seed, rows, decimals):
    Y, P = example(measure, seed, rows, decimals=decimals)
    columns = [DEFINITIONS[measure](y, p) for y, p in zip(Y.T, P.T, strict=True)]
    assert measure(Y[:, 0], P[:, 0]) == pytest.approx(columns[0], abs=1e-12)
    assert measure(Y, P) == pytest.approx(np.mean(columns), abs=1e-12)


@each(MEASURES)
@given(seeds, st.sampled_from([5, 400]))
def test_row_order_does_not_matter_and_inputs_are_not_modified(measure, seed, rows):
    Y, P = example(measure, seed, rows)
    Y.flags.writeable = P.flags.writeable = False
    order = np.random.default_rng(seed).permutation(rows)
    assert measure(Y[order], P[order]) == pytest.approx(measure(Y, P), abs=1e-12)


@each([auc, cindex, spearman])
@given(seeds, st.sampled_from([9, 300]))
def test_measures_of_order_ignore_an_increasing_map(measure, seed, rows):
    Y, P = example(measure, seed, rows)
    assert measure(Y, np.exp(P) + 1e6) == measure(Y, P)


@each([sqerror, sqmprank])
def test_errors_survive_a_large_offset(measure):
    Y, P = example(measure, 0, 50, decimals=0)
    assert measure(Y + 1.7e9, P + 1.7e9) == measure(Y, P)


def test_sqmprank_ignores_a_large_shift_of_the_predictions():
    Y, P = example(sqmprank, 0, 50, decimals=0)
    assert sqmprank(Y, P + 1e12) == pytest.approx(sqmprank(Y, P), rel=1e-6)


def test_counts_of_pairs_do_not_overflow():
    y, p = (column.ravel() for column in example(cindex, 0, 200_000, 1, decimals=15))
    assert cindex(y, p) == pytest.approx((stats.kendalltau(y, p).statistic + 1) / 2, abs=1e-9)
    assert cindex(y, -y) == 0
    signs, coarse = np.where(y > 0, 1, -1), p.round(1)
    expected = metrics.roc_auc_score(signs, coarse)
    assert auc(signs, coarse) == cindex(signs, coarse) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    ("measure", "Y", "P", "expected"),
    [
        (sqerror, np.uint8([0]), np.uint8([20]), 400),
        (sqmprank, np.uint8([0, 0]), np.uint8([20, 0]), 400),
        (fscore, [1, -1], [-1, -1], 0),
        (fscore, [1, 1], [0, 1], 2 / 3),
        (accuracy, [1, -1], [0, -0.0], 0.5),
        (accuracy, [1, -1], [1e-320, -1e-320], 1),
        (auc, [True, False], [0.0, -0.0], 0.5),
        (auc, [0, 1, 1], [2, 2, 3], 0.75),
        (cindex, [1, 1, 2], [5, 0, 5], 0.75),
        (cindex, np.arange(200), [0.0, -0.0] * 100, 0.5),
        (ova_accuracy, [[1, -1], [-1, 1], [-1, 1]], [[0, 0], [0, 0], [-3, -2]], 2 / 3),
    ],
)
def test_small_cases(measure, Y, P, expected):
    assert measure(Y, P) == pytest.approx(expected)


@each(MEASURES)
@pytest.mark.parametrize(
    "form", [np.ndarray.tolist, pd.DataFrame, np.float32, np.int8, sparse.csr_array]
)
def test_ordinary_input(measure, form):
    Y, P = example(measure, 1, 20, decimals=0)
    score = measure(form(Y), form(P))
    assert type(score) is float
    assert score == measure(Y, P)


@each(DEFINITIONS)
def test_a_column_and_a_vector_do_not_broadcast(measure):
    Y, P = example(measure, 1, 20, outputs=1)
    assert measure(Y.ravel(), P) == measure(Y, P.ravel()) == measure(Y, P)


@each(MEASURES)
def test_mistakes_name_the_argument(measure):
    Y, P = example(measure, 1, 6)
    for name, labels, predictions in [
        ("Y", Y * np.nan, P),
        ("P", Y, P + np.inf),
        ("P", Y, P[1:]),
        ("P", Y, P.T),
        ("P", Y, P.astype(str)),
        ("Y", [], []),
        ("Y", Y[None], P[None]),
    ]:
        with pytest.raises(ValueError, match=f"^{name} "):
            measure(labels, predictions)


@pytest.mark.parametrize(
    ("measure", "Y"),
    [
        (accuracy, [0, 1, 1]),
        (fscore, [0, 1, 1]),
        (auc, [-1, 0, 1]),
        (auc, [1, 2, 2]),
        (ova_accuracy, [0, 1, 2]),
    ],
)
def test_labels_of_the_wrong_kind_are_refused(measure, Y):
    with pytest.raises(ValueError, match=r"^Y must"):
        measure(Y, [1, 2, 3])


@pytest.mark.parametrize(
    ("measure", "Y", "P"),
    [
        (auc, [1, 1], [1, 2]),
        (auc, [-1, -1], [1, 2]),
        (cindex, [3, 3], [1, 2]),
        (spearman, [3, 3], [1, 2]),
        (spearman, [1, 2], [3, 3]),
        (sqmprank, [1], [1]),
        (fscore, [-1], [-1]),
    ],
)
def test_undefined_scores_raise(measure, Y, P):
    with pytest.raises(UndefinedPerformance):
        measure(Y, P)


def test_cindex_says_how_many_constant_columns_it_left_out():
    with pytest.warns(UserWarning, match="1 constant column"):
        assert cindex([[1, 5], [2, 5]], [[1, 2], [2, 1]]) == 1


@each(MEASURES)
def test_iserror_says_which_way_is_better_and_survives_pickling(measure):
    Y, P = example(measure, 2, 30)
    assert measure.iserror == (measure(Y, Y) < measure(Y, P))
    assert pickle.loads(pickle.dumps(measure)) is measure


@pytest.mark.parametrize("label_levels", [3, 10**9])
@pytest.mark.parametrize("levels", [1, 64, 10**9])
def test_cindex_of_many_rows_counts_every_pair(label_levels, levels):
    generator = np.random.default_rng(0)
    Y, P = generator.integers(label_levels, size=4100), generator.integers(levels, size=4100)
    ordered = Y[:, None] > Y
    wins, ties = (np.count_nonzero(ordered & pairs) for pairs in (P[:, None] > P, P[:, None] == P))
    assert cindex(Y, P) == (2 * wins + ties) / (2 * np.count_nonzero(ordered))
