import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize, sparse
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from ridgebench.estimators import ElasticNet, Lasso

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")

LINE = np.arange(4.0)[:, None]


def sample(seed=0, rows=40, width=8):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, width)) + rng.normal(size=(rows, 1)) + 1
    return X, X[:, :3] @ [2, -1, 0.5] + 4 + rng.normal(size=rows)


def objective(model, X, y, weights=None):
    penalty = model.l1_ratio * np.abs(model.coef_).sum()
    penalty += (1 - model.l1_ratio) * model.coef_ @ model.coef_ / 2
    return np.average((y - model.predict(X)) ** 2, weights=weights) / 2 + model.alpha * penalty


@pytest.mark.parametrize("model", [Lasso(), ElasticNet()], ids=repr)
def test_follows_the_estimator_protocol(model):
    check_estimator(model, on_skip=None)


@given(
    seed=st.integers(0, 10**6),
    width=st.sampled_from([3, 60, 1100]),
    l1_ratio=st.sampled_from([0.7, 1.0]),
    positive=st.booleans(),
    fit_intercept=st.booleans(),
)
def test_equals_scikit_learn_at_a_tight_tolerance(seed, width, l1_ratio, positive, fit_intercept):
    X, y = sample(seed, 20, width)
    weights = np.random.default_rng(seed).random(20)
    options = {"l1_ratio": l1_ratio, "positive": positive, "fit_intercept": fit_intercept}
    ours = ElasticNet(0.3, **options).fit(X, y, weights)
    peer = linear_model.ElasticNet(0.3, tol=1e-12, max_iter=10**6, **options).fit(X, y, weights)
    assert objective(ours, X, y, weights) == pytest.approx(
        objective(peer, X, y, weights), rel=1e-10
    )
    assert_allclose(ours.predict(X), peer.predict(X), atol=1e-6)
    assert 0 <= ours.dual_gap_ < 1e-10


@given(seed=st.integers(0, 10**6), width=st.sampled_from([5, 1100]))
def test_weights_sparsity_and_row_order(seed, width):
    X, y = sample(seed, 15, width)
    X[X < 1] = 0
    rng = np.random.default_rng(seed)
    counts = rng.permutation(15) % 4
    rows = rng.permutation(np.arange(15).repeat(counts))
    expected = ElasticNet(0.2).fit(X[rows], y[rows])
    for layout in (np.asarray, sparse.csr_matrix, sparse.csc_array):
        model = ElasticNet(0.2).fit(layout(X), y, counts * 1e12)
        assert_allclose(model.coef_, expected.coef_, atol=1e-9)
        assert model.intercept_ == pytest.approx(expected.intercept_, abs=1e-9)


@pytest.mark.parametrize("width", [8, 1100])
@pytest.mark.parametrize(
    "layout", [np.array, np.asfortranarray, sparse.csr_array, sparse.csc_array]
)
def test_several_targets_are_separate_fits_and_inputs_stay(width, layout):
    X, y = sample(width=width)
    Y, weights = np.column_stack([y, X[:, 4], np.full(40, 7)]), np.linspace(1, 2, 40)
    given_X, given_Y, given_weights = layout(X), Y.copy(), weights.copy()
    model = Lasso(0.1).fit(given_X, given_Y, given_weights)
    separate = [Lasso(0.1).fit(X, target, weights).predict(X) for target in Y.T]
    assert_allclose(model.predict(X).T, separate)
    assert model.dual_gap_.shape == model.n_iter_.shape == (3,)
    assert not (given_X != X).any() and (given_Y == Y).all() and (given_weights == weights).all()


@pytest.mark.parametrize("value", [7, 0.1])
def test_a_constant_target(value):
    model = Lasso().fit(LINE, [value] * 4)
    assert (model.coef_[0], model.intercept_, model.dual_gap_) == (0, value, 0)


def test_a_pure_ridge_mix():
    model = ElasticNet(0.25, l1_ratio=0).fit(LINE, [1, 3, 2, 5])
    assert_allclose([model.coef_[0], model.intercept_], [0.916667, 1.375], atol=1e-6)
    model.fit(sparse.csr_array(LINE + 10), [1, 3, 2, 5])
    assert_allclose([model.coef_[0], model.intercept_], [0.916667, -7.791667], atol=1e-6)


@pytest.mark.parametrize("alpha", [0, 1e-15])
def test_a_vanishing_penalty_gives_least_squares(alpha):
    model = Lasso(alpha).fit(LINE, [1, 3, 2, 5])
    assert_allclose([model.coef_[0], model.intercept_], [1.1, 1.1])


def test_small_integer_types_do_not_overflow():
    X, y = np.array([[0], [200], [100], [250]], np.uint8), np.array([0, 200, 90, 255], np.uint8)
    assert_allclose(Lasso().fit(X, y).coef_, Lasso().fit(X / 1.0, y / 1.0).coef_)


def test_reordered_columns_are_refused():
    X, y = sample(width=3)
    frame = pd.DataFrame(X, columns=["a", "b", "c"])
    with pytest.raises(ValueError, match="same order"):
        Lasso().fit(frame, y).predict(frame[["c", "a", "b"]])


@pytest.mark.parametrize("width", [30, 1100])
def test_a_warm_start_gives_the_same_answer_sooner(width):
    X, y = sample(width=width)
    cold = Lasso(0.05).fit(X, y)
    warm = Lasso(0.051, warm_start=True).fit(X, y).set_params(alpha=0.05).fit(X, y)
    assert_allclose(warm.coef_, cold.coef_, atol=1e-10)
    assert warm.n_iter_ < cold.n_iter_
    with pytest.raises(ValueError, match="warm_start"):
        warm.fit(X[:, :4], y)


@pytest.mark.parametrize("width", [30, 1100])
def test_stopping_early_warns_and_reports_an_honest_gap(width):
    X, y = sample(width=width)
    with pytest.warns(ConvergenceWarning, match="max_iter=1;"):
        stopped = Lasso(0.01, max_iter=1).fit(X, y)
    excess = objective(stopped, X, y) - objective(Lasso(0.01).fit(X, y), X, y)
    assert 1e-3 < excess <= stopped.dual_gap_


def test_wide_sparse_data_stays_sparse():
    rng = np.random.default_rng(0)
    X = sparse.random_array((16_000, 150_000), density=2e-4, rng=rng, format="csr")
    y = X[:, :3000] @ rng.normal(size=3000) + 5
    pipeline = make_pipeline(StandardScaler(with_mean=False), ElasticNet(0.01))
    Z = pipeline.fit(X, y)[0].transform(X)
    tracemalloc.start()
    model = pipeline[1].fit(Z, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60e6
    residuals, used = (y - model.predict(Z)) / len(y), model.coef_ != 0
    neg_gradient = residuals @ Z - 0.005 * model.coef_
    assert used.sum() > 1000 and abs(residuals.sum()) < 1e-12
    assert_allclose(neg_gradient[used], 0.005 * np.sign(model.coef_[used]), atol=1e-5)
    assert np.abs(neg_gradient).max() < 0.005 + 1e-5


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("alpha", -1),
        ("alpha", np.nan),
        ("l1_ratio", 1.5),
        ("tol", 0),
        ("max_iter", 0.5),
        ("positive", "no"),
        ("fit_intercept", None),
        ("warm_start", 2),
    ],
)
def test_mistakes_name_the_argument(name, value):
    with pytest.raises(ValueError, match=name):
        ElasticNet(**{name: value}).fit(*sample())


@pytest.mark.parametrize("width", [20, 1500])
@pytest.mark.parametrize("form", [np.asarray, sparse.csc_array])
@pytest.mark.parametrize("alpha", [1e-8, 1e-14])
def test_a_tiny_ridge_penalty_on_wide_data_gives_the_least_norm(width, form, alpha):
    X, y = sample(rows=12, width=width)
    weights = np.arange(12) % 4
    kept = weights > 0
    model = ElasticNet(alpha, l1_ratio=0).fit(form(X), y, weights)
    least_norm = np.linalg.lstsq(X[kept][1:] - X[kept][0], y[kept][1:] - y[kept][0])[0]
    assert_allclose(model.coef_, least_norm, atol=1e-5 * np.abs(least_norm).max())
    assert_allclose(model.predict(X[kept]), y[kept], atol=1e-5)


@pytest.mark.parametrize("form", [np.asarray, sparse.csc_array])
@pytest.mark.parametrize("alpha", [1e-11, 1e-14, 1e-40])
@pytest.mark.parametrize(("width", "positive"), [(40, False), (40, True), (1500, False)])
@pytest.mark.parametrize("spread", [0, 2])
def test_a_tiny_l1_penalty_gives_the_fit_of_least_l1_norm(form, alpha, width, positive, spread):
    X, y = sample(rows=12, width=width)
    X *= np.logspace(-spread, spread, width)
    y = X.mean(axis=1) if positive else y
    Z = X[1:] - X[0]
    signed = Z if positive else np.hstack([Z, -Z])
    parts = optimize.linprog(np.ones(signed.shape[1]), A_eq=signed, b_eq=y[1:] - y[0]).x
    least = parts if positive else parts[:width] - parts[width:]
    model = Lasso(alpha, positive=positive).fit(form(X), y)
    assert_allclose(model.coef_, least, atol=1e-6 * abs(least).max())


def test_a_tiny_penalty_gives_non_negative_least_squares_where_signs_allow_no_perfect_fit():
    X, y = sample(rows=12, width=40)
    best, error = optimize.nnls(X - X.mean(axis=0), y - y.mean())
    assert error > 0.1
    assert_allclose(Lasso(1e-14, positive=True).fit(X, y).coef_, best, atol=1e-9)


@pytest.mark.parametrize("repeated", [False, True])
def test_a_tiny_mixed_penalty_gives_the_limit_of_small_ones(repeated):
    X, y = sample(rows=12, width=40)
    if repeated:  # no fit is perfect, yet many are equally good
        X[0] = X[1]
    limit = linear_model.ElasticNet(1e-4, tol=1e-12, max_iter=10**6).fit(X, y).coef_
    assert_allclose(ElasticNet(1e-15).fit(X, y).coef_, limit, atol=1e-3)


@pytest.mark.parametrize(
    "model",
    [Lasso(0), Lasso(1e-12), Lasso(0, positive=True), ElasticNet(1e-13, l1_ratio=0)],
    ids=repr,
)
@pytest.mark.parametrize("kind", ["shares", "difference", "constant"])
def test_the_rounding_of_float32_is_not_fitted(model, kind):
    for seed in range(4):
        rng = np.random.default_rng(seed)
        X = np.column_stack([rng.dirichlet(np.ones(4), 200), rng.normal(size=200)])
        y = X @ [1, 2, 3, 4, -0.3] + 0.1 * rng.normal(size=200)
        if kind == "difference":
            X[:, 0] += 100
            X[:, 3] = X[:, 0] + X[:, 1]
        if kind == "constant":
            X[:, 3] = (X[:, :4].astype("f4") * np.float32(0.3)).sum(axis=1)
        assert abs(model.fit(X.astype("f4"), y).coef_).max() < 10
        exact = X[:, [0, 1, 2, 4]] if kind != "shares" else X[:, 1:]
        best = linear_model.LinearRegression().fit(exact, y).predict(exact)
        assert model.positive or abs(model.predict(X) - best).max() < 1e-3


@pytest.mark.parametrize(
    ("width", "l1_ratio", "solver"), [(8, 1, "gram"), (1100, 1, "working-set"), (1100, 0, "ridge")]
)
def test_the_route_is_named(width, l1_ratio, solver):
    assert ElasticNet(l1_ratio=l1_ratio).fit(*sample(width=width)).solver_ == solver


@pytest.mark.parametrize("l1_ratio", [0, 1])
def test_the_rounding_of_float32_is_not_fitted_on_many_columns(l1_ratio):
    rng = np.random.default_rng(0)
    X = rng.dirichlet(np.ones(200), 1000)
    y = X @ np.linspace(-1, 1, 200) + 0.01 * rng.normal(size=1000)
    model = ElasticNet(1e-20, l1_ratio=l1_ratio).fit(X.astype("f4"), y)
    assert model.solver_ != "gram" and abs(model.coef_).max() < 3


@pytest.mark.parametrize("alpha", [1e-14, 1e-30])
@pytest.mark.parametrize("l1_ratio", [0, 0.5, 1])
def test_a_tiny_penalty_still_chooses_among_dependent_columns(alpha, l1_ratio):
    X, y = sample(width=3)
    X = np.column_stack([X, 1.5 * X[:, 0], X[:, 1] + X[:, 2]])
    limit = ElasticNet(1e-6, l1_ratio=l1_ratio).fit(X, y).coef_
    assert_allclose(ElasticNet(alpha, l1_ratio=l1_ratio).fit(X, y).coef_, limit, atol=1e-4)


@pytest.mark.parametrize("order", "CF")
def test_wide_float32_columns_far_from_zero(order):
    rng = np.random.default_rng(0)
    rows = (rng.normal(size=(100, 3000)) + np.logspace(0, 6, 3000)).astype(np.float32, order)
    labels, weights = rows[:, ::500].sum(axis=1, dtype=float), rng.integers(3, size=100)
    ours, exact = (Lasso(0.01).fit(A, labels, weights) for A in (rows, rows.astype(float)))
    assert ours.coef_ == pytest.approx(exact.coef_, abs=1e-8)
