"""What must hold for every learner and estimator alike, whatever its solver."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.model_selection import PredefinedSplit

from ridgebench import estimators, learner
from tests.targets import target_for

ROWS = np.arange(18)
X = np.random.default_rng(0).integers(-8, 20, (18, 3)).clip(0).astype(float)
Y = (X[:, 0] + 6 * (ROWS % 2) > 9).astype(float)
WEIGHTS = ROWS % 4
FOLDS = [ROWS[start::3] for start in range(3)]
QUERIES = ROWS // 6
PREFERENCES = np.argwhere(Y[:, None] > Y)
OTHER_SIDE = [[1.0]]

LEARNER_OPTIONS = {
    "CGKronRLS": {"label_row_inds": ROWS, "label_col_inds": 0 * ROWS, "regparam": 1},
    "CGRankRLS": {"qids": QUERIES},
    "GreedyRLS": {"subsetsize": 2},
    "KfoldRankRLS": {"folds": FOLDS},
    "KfoldRLS": {"folds": FOLDS},
    "LeaveQueryOutRankRLS": {"qids": QUERIES},
    "QueryRankRLS": {"qids": QUERIES},
    "TwoStepRLS": {"regparam1": 1, "regparam2": 1},
}
ON_PAIRS = ("CGKronRLS", "KronRLS", "TwoStepRLS")


def quick(name):
    model = getattr(estimators, name)()
    options = {"cv": PredefinedSplit(ROWS % 3), "Cs": 2, "alphas": [3, 0.1], "alpha": 0.1}
    options["tol"] = 1e-9
    return model.set_params(**{key: options[key] for key in options.keys() & model.get_params()})


ESTIMATORS = {name: quick(name) for name in estimators.__all__ if name[0].isupper()} | {
    "Gaussian KernelRidge": estimators.KernelRidge(kernel="rbf", gamma=0.01),
    "Lasso with options": estimators.Lasso(0.1, bounds=(0, 1), standardize=True),
    "LogisticRegressionCV with options": quick("LogisticRegressionCV").set_params(standardize=True),
    "hinge LinearSVC": estimators.LinearSVC(loss="hinge", tol=1e-9),
    "linear SVC": estimators.SVC(kernel="linear", tol=1e-9),
}
every_estimator = pytest.mark.parametrize("name", ESTIMATORS)
every_model = pytest.mark.parametrize("name", [*learner.__all__, *ESTIMATORS])


def train(name, rows=X, labels=Y):
    if name in ESTIMATORS:
        return clone(ESTIMATORS[name]).fit(rows, target_for(name, labels))
    model, options = getattr(learner, name), LEARNER_OPTIONS.get(name, {})
    if name in ON_PAIRS:
        return model(X1=rows, X2=OTHER_SIDE, Y=labels, **options)
    if name == "PPRankRLS":
        return model(rows, *PREFERENCES.T)
    return model(rows, PREFERENCES if name == "PCGRankRLS" else labels, **options)


def answers(model, rows=X):
    if type(model).__name__ in ON_PAIRS:
        return model.predict(rows, OTHER_SIDE)
    if isinstance(model, estimators.GreedySelector):
        return model.coef_
    return getattr(model, "decision_function", model.predict)(rows)


def assert_same(actual, expected, message=""):
    assert_allclose(actual, expected, atol=1e-5 * np.abs(expected).max(), err_msg=message)


def frozen(array):
    array.flags.writeable = False
    return array


def untidy(rows):
    """Read-only CSR with explicit zeros, and 64-bit indices that repeat and are out of order."""
    count, width = rows.shape
    columns = np.tile(np.r_[width - 1 : -1 : -1, :width], count)
    parts = np.c_[rows[:, ::-1], rows].ravel() / 2, columns, 2 * width * np.arange(count + 1)
    return sparse.csr_array(tuple(map(frozen, parts)), shape=rows.shape)


FORMS = {
    "lists": (X.tolist(), Y.tolist()),
    "small integers": (X.astype(np.uint8), Y.astype(np.int8)),
    "big-endian float32": (X.astype(">f4"), Y.astype(">f4")),
    "read-only Fortran": (frozen(np.asfortranarray(X)), frozen(Y.copy())),
    "strided": (X.repeat(2, axis=1)[:, ::2], Y[::-1].copy()[::-1]),
    "nullable": (pd.DataFrame(X).astype("Int64"), pd.Series(Y, ROWS[::-1]).astype("Int64")),
    "untidy CSR": (untidy(X), Y),
    "untidy CSC": (untidy(X.T).T, Y),
    "DOK": (sparse.dok_matrix(X), Y),
}


@every_model
def test_the_form_of_the_data_changes_nothing(name):
    expected = answers(train(name))
    for form, (rows, labels) in FORMS.items():
        assert_same(answers(train(name, rows, labels), rows), expected, form)


@every_model
def test_a_model_owns_its_data_and_survives_copying(name):
    for rows in X.copy(), sparse.csr_array(X):
        labels = Y.copy()
        expected = answers(train(name, rows, labels))
        model = train(name, rows, labels)
        (rows.data if sparse.issparse(rows) else rows)[:], labels[:] = 7, 3
        for version in model, copy.deepcopy(model), pickle.loads(pickle.dumps(model)):
            assert_same(answers(version), expected)


@every_model
def test_threads_can_train_at_once(name):
    orders = [X, X[:, ::-1], X / 2]
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(lambda rows: answers(train(name, rows)), orders))
    assert_same(together, [answers(train(name, rows)) for rows in orders])


@every_model
def test_missing_values_are_refused(name):
    hole = X.max() == X
    nan, infinite = np.where(hole, np.nan, X), sparse.csr_array(np.where(hole, np.inf, X))
    for rows in nan, infinite, np.ma.array(X, mask=hole):
        with pytest.raises(ValueError, match=r"\bX"):
            train(name, rows)


@every_model
def test_a_huge_feature_index_is_served_or_refused_with_a_way_out(name):
    narrow = sparse.csr_array(X)
    wide = sparse.csr_array((narrow.data, narrow.indices, narrow.indptr), shape=(18, 10**12))
    try:
        model = train(name, wide)
    except MemoryError as error:
        message = str(error)
    else:
        message = None
        assert np.isfinite(answers(model, wide)).all()
    assert message is None or "is available; " in message


@every_estimator
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_free_intercept_absorbs_a_large_offset(name, form):
    shifted = form(X + 1e8)
    assert_same(answers(train(name, shifted), shifted), answers(train(name)))


@every_estimator
def test_rows_without_weight_may_hold_anything(name):
    junk = np.where(WEIGHTS[:, None] == 0, 1e12, X)
    y = target_for(name, Y)
    clean, dirty = (clone(ESTIMATORS[name]).fit(rows, y, WEIGHTS) for rows in (X, junk))
    assert_same(answers(dirty), answers(clean))


@every_estimator
def test_a_second_fit_keeps_nothing_of_the_first(name):
    other = pd.DataFrame(np.c_[X, X**2], columns=list("abcdef"))
    refitted, fresh = train(name, other, QUERIES).fit(X, target_for(name, Y)), train(name)
    assert vars(refitted).keys() == vars(fresh).keys()
    assert_array_equal(answers(refitted), answers(fresh))


@every_estimator
def test_float32_rows_are_computed_in_float64(name):
    rows = (X / 7 + 1).astype(np.float32)
    assert_allclose(answers(train(name, rows)), answers(train(name, rows.astype(float))), atol=1e-9)
