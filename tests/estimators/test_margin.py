"""Single fits of the linear SVM and logistic regression."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse, special
from sklearn import linear_model, svm
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import check_estimator

from ridgebench.estimators import LinearSVC, LogisticRegression

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")

SMOOTH = [
    LinearSVC(),
    LinearSVC("l1"),
    LogisticRegression(),
    LogisticRegression("l1"),
    LogisticRegression(l1_ratio=0.4),
]
HINGE = LinearSVC(loss="hinge")


def sample(rows, columns, classes=2, density=1.0, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, columns)) * (random.random((rows, columns)) < density)
    y = (X @ random.normal(size=(columns, classes)) + random.normal(size=(rows, classes))).argmax(1)
    y[:classes] = range(classes)
    return (X if density == 1 else sparse.csr_array(X)), y


def violation(model, X, y):
    """Return the largest breach of the optimality conditions, relative to the terms' sizes."""
    scores = model.decision_function(X).reshape(len(y), -1)
    members = (y[:, None] == model.classes_)[:, -scores.shape[1] :]
    if isinstance(model, LinearSVC):
        signs, ratio = 2.0 * members - 1, float(model.penalty == "l1")
        slopes = -2 * signs * np.maximum(1 - signs * scores, 0)
    else:
        ratio = model.l1_ratio or float(model.penalty == "l1")
        shares = special.expit(scores) if scores.shape[1] == 1 else special.softmax(scores, axis=1)
        slopes = shares - members
    W = model.coef_.T
    gradient = model.C * (X.T @ slopes) + (1 - ratio) * W
    breach = np.where(W, abs(gradient + ratio * np.sign(W)), np.maximum(abs(gradient) - ratio, 0))
    sizes = model.C * (abs(X).T @ abs(slopes)) + 1
    balance = abs(slopes.sum(axis=0)) / abs(slopes).sum(axis=0) * model.fit_intercept
    return max((breach / sizes).max(), balance.max())


def hinge_objective(model, X, y):
    margins = (2 * y - 1) * model.decision_function(X)
    return (model.coef_**2).sum() / 2 + model.C * np.maximum(1 - margins, 0).sum()


@pytest.mark.parametrize("model", [LinearSVC(), LogisticRegression()], ids=repr)
def test_scikit_learn_checks(model):
    check_estimator(model, on_skip=None)


@pytest.mark.parametrize("model", SMOOTH, ids=repr)
@pytest.mark.parametrize(
    "shape",
    [(60, 4), (90, 5, 3), (30, 120), (30, 120, 3), (3000, 40), (600, 30, 4), (200, 5000, 3, 0.01)],
    ids=str,
)
@pytest.mark.parametrize("intercept", [True, False])
def test_optimality_conditions(model, shape, intercept):
    X, y = sample(*shape)
    model = clone(model).set_params(C=3.0, fit_intercept=intercept, tol=1e-12).fit(X, y)
    assert model.optimality_ <= 1e-12
    assert violation(model, X, y) < 1e-5
    assert intercept or not model.intercept_.any()


@pytest.mark.parametrize("model", SMOOTH, ids=repr)
@pytest.mark.parametrize("C", [1e-4, 1.0, 1e4])
def test_unscaled_breast_cancer_converges(model, C):
    X, y = load_breast_cancer(return_X_y=True)
    model = clone(model).set_params(C=C).fit(X, y)
    assert model.n_iter_ < 40
    assert violation(model, X, y) < 1e-4


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("class_weight", [None, "balanced", {0: 3.0}])
def test_logistic_equals_scikit_learn(classes, class_weight):
    X, y = sample(120, 6, classes)
    ours = LogisticRegression(C=0.5, class_weight=class_weight).fit(X, y)
    theirs = linear_model.LogisticRegression(
        C=0.5, class_weight=class_weight, solver="newton-cholesky", tol=1e-12
    ).fit(X, y)
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-6)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-6)
    assert_allclose(ours.predict_log_proba(X), theirs.predict_log_proba(X), atol=1e-5)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("options", [{}, {"penalty": "l1"}, {"loss": "hinge"}], ids=str)
def test_linear_svm_equals_liblinear_without_an_intercept(classes, options):
    X, y = sample(80, 5, classes)
    ours = LinearSVC(C=0.5, fit_intercept=False, tol=1e-10, **options).fit(X, y)
    theirs = svm.LinearSVC(
        C=0.5, fit_intercept=False, tol=1e-9, max_iter=10**6, random_state=0, **options
    ).fit(X, y)
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-6)


@pytest.mark.parametrize("shape", [(150, 5), (30, 120), (150, 600, 2, 0.03)], ids=str)
@pytest.mark.parametrize("C", [0.01, 10.0])
def test_hinge_reaches_the_objective_of_libsvm(shape, C):
    X, y = sample(*shape)
    ours = LinearSVC(loss="hinge", C=C).fit(X, y)
    X = X.toarray() if sparse.issparse(X) else X
    theirs = svm.SVC(kernel="linear", C=C, tol=1e-9).fit(X, y)
    assert hinge_objective(ours, X, y) <= hinge_objective(theirs, X, y) * (1 + 1e-7)
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-4)


@pytest.mark.parametrize("model", [LinearSVC(C=1e4), LinearSVC(loss="hinge", C=1e4)], ids=repr)
def test_a_hard_margin_is_reached_on_data_of_large_scale(model):
    X, y = sample(100, 80)
    widest = svm.SVC(kernel="linear", C=1e9, tol=1e-9).fit(X, y)
    assert_allclose(clone(model).fit(1e3 * X, y).coef_ * 1e3, widest.coef_, atol=1e-3)


def test_no_penalty_is_maximum_likelihood():
    X, y = sample(200, 2)
    for model in (LogisticRegression(None), LogisticRegression(C=np.inf)):
        residuals = model.fit(X, y).predict_proba(X)[:, 1] - y
        assert_allclose(np.c_[X, np.ones(200)].T @ residuals, 0, atol=1e-5)


@given(st.sampled_from([*SMOOTH, HINGE]), st.integers(0, 99), st.integers(2, 3))
def test_weights_equal_repeated_rows_in_any_order_and_format(model, seed, classes):
    X, y = sample(40, 8, classes, density=0.25, seed=seed)
    random = np.random.default_rng(seed)
    weights = np.r_[np.ones(classes, int), random.integers(0, 4, 40 - classes)]
    rows = random.permutation(np.repeat(np.arange(40), weights))
    model = clone(model).set_params(C=2.3, tol=1e-12)
    weighted, repeated = clone(model).fit(X, y, weights), model.fit(X.toarray()[rows], y[rows])
    # An L1 penalty can leave the coefficients free where it fixes the training scores.
    assert_allclose(weighted.predict(X[rows]), repeated.predict(X[rows]))
    if model.get_params()["penalty"] != "l1":
        assert_allclose(weighted.coef_, repeated.coef_, atol=1e-5)


@pytest.mark.parametrize("model", [*SMOOTH, HINGE], ids=repr)
@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
def test_a_large_offset_changes_only_the_intercept(model, container):
    X, y = sample(80, 12, density=0.1)
    X = X.toarray()
    X[:, 0] = np.arange(80) % 7 + y
    shifted = X + np.r_[1.7e9, np.zeros(11)]
    assert_allclose(
        clone(model).fit(container(shifted), y).coef_, clone(model).fit(X, y).coef_, atol=1e-4
    )


@pytest.mark.parametrize("model", [LinearSVC(), HINGE, LogisticRegression()], ids=repr)
def test_the_intercept_is_not_penalised(model):
    X, y = np.arange(4.0)[:, None] + 100, [0, 0, 1, 1]
    assert_array_equal(clone(model).fit(X, y).predict(X), y)


@pytest.mark.parametrize("model", [*SMOOTH, HINGE], ids=repr)
@pytest.mark.parametrize("X", [np.ones((5, 2)), sparse.csr_array((5, 90)), np.ones((5, 90))])
def test_constant_columns_leave_the_larger_class(model, X):
    model = clone(model).fit(X, ["a", "b", "b", "a", "b"])
    assert not model.coef_.any()
    assert list(model.predict(X)) == ["b"] * 5


@pytest.mark.parametrize("model", [*SMOOTH, HINGE], ids=repr)
def test_a_class_without_weight_is_never_predicted(model):
    X, y = sample(60, 3, 3)
    assert 2 not in clone(model).fit(X, y, sample_weight=y != 2).predict(X)


@pytest.mark.parametrize("model", [LinearSVC("l1"), HINGE, LogisticRegression()], ids=repr)
@pytest.mark.parametrize("shape", [(20, 3), (20, 100), (20, 100, 2, 0.1)], ids=str)
def test_inputs_are_left_as_they_were(model, shape):
    X, y = sample(*shape)
    weights, before = np.ones(20), X.copy()
    for array in (X.data if sparse.issparse(X) else X, y, weights):
        array.flags.writeable = False
    clone(model).fit(X, y, weights)
    assert abs(X - before).max() == 0


def test_unfinished_fits_say_why():
    X, y = sample(100, 3)
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        assert LinearSVC(max_iter=1).fit(X, y).optimality_ > 1e-6
    with pytest.warns(ConvergenceWarning, match="separable"):
        LogisticRegression(None).fit(X, X[:, 0] > 0)


def test_a_huge_column_number_is_refused():
    X = sparse.csr_array(([1.0, 1.0], [0, 10**12], [0, 1, 2]))
    with pytest.raises(MemoryError, match="columns"):
        LinearSVC().fit(X, [0, 1])


@pytest.mark.parametrize(
    ("model", "name"),
    [
        (LinearSVC(C=0), "C"),
        (LinearSVC(loss="log"), "loss"),
        (LinearSVC("l1", "hinge"), "penalty"),
        (LinearSVC(tol=-1), "tol"),
        (LinearSVC(max_iter=1.5), "max_iter"),
        (LinearSVC(fit_intercept="no"), "fit_intercept"),
        (LogisticRegression("l3"), "penalty"),
        (LogisticRegression("elasticnet"), "l1_ratio"),
        (LogisticRegression("l2", l1_ratio=0.5), "l1_ratio"),
        (LogisticRegression(l1_ratio=2), "l1_ratio"),
        (LogisticRegression(None, C=3), "C"),
    ],
)
def test_bad_arguments_are_named(model, name):
    with pytest.raises(ValueError, match=name):
        model.fit(*sample(10, 2))


@pytest.mark.parametrize("model", [LinearSVC(), LogisticRegression()], ids=repr)
def test_large_dense_data_that_is_mostly_zero(model):
    X, y = sample(3000, 80, density=0.05)
    assert violation(clone(model).fit(X.toarray(), y), X, y) < 1e-4


def words(rows, columns):
    """Return rows in which a few columns are common and most occur once."""
    random = np.random.default_rng(0)
    places = np.repeat(np.arange(rows), 20), (columns * random.random(20 * rows) ** 4).astype(int)
    X = sparse.csr_array((random.random(20 * rows) / 2, places), (rows, columns))
    return X, 1 * (X[:, :50] @ random.normal(size=50) + random.normal(size=rows) / 3 > 0)


@pytest.mark.parametrize("model", [LogisticRegression("l1", C=300), LinearSVC(C=1e4)], ids=repr)
def test_rare_columns_under_a_weak_penalty(model):
    X, y = words(2000, 20000)
    model = clone(model).fit(X, y)
    assert model.n_iter_ < 30
    assert violation(model, X, y) < 1e-2


@pytest.mark.parametrize("model", [*SMOOTH, HINGE], ids=repr)
@pytest.mark.parametrize("size", [1e7, 1e12])
def test_a_huge_entry_that_has_no_loss_or_no_weight_changes_nothing(model, size):
    X, y = sample(30, 2)
    expected = clone(model).fit(X[1:], y[1:]).coef_
    column = abs(expected[0]).argmax()
    X[0, column] = size * np.sign(expected[0, column]) * (2 * y[0] - 1)
    assert_allclose(clone(model).fit(X, y).coef_, expected, atol=1e-4)
    X[0] *= -1
    assert_allclose(clone(model).fit(X, y, np.arange(30) > 0).coef_, expected, atol=1e-4)
