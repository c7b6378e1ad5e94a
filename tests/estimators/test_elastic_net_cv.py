import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn import linear_model
from sklearn import model_selection as ms
from sklearn.metrics import r2_score
from sklearn.utils.estimator_checks import check_estimator
from threadpoolctl import threadpool_limits

from ridgebench.estimators import ElasticNet, ElasticNetCV, Lasso, LassoCV

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")

RNG = np.random.default_rng(0)
X = RNG.normal(size=(42, 9)) + 0.5 * RNG.normal(size=(42, 1)) + 3
y = X[:, :3] @ [2, -1, 0.5] + 4 + RNG.normal(size=42)
WEIGHTS = RNG.integers(0, 4, size=42).astype(float)
WIDE = np.hstack([X, RNG.normal(size=(42, 1100)) * (RNG.random((42, 1100)) < 0.2)])
ALPHAS = [1.0, 0.3, 0.05]


def errors_by_refitting(X, y, splits, weights):
    def error(alpha, train, test):
        model = ElasticNet(alpha).fit(X[train], y[train], weights[train])
        return np.average((y[test] - model.predict(X[test])) ** 2, 0, weights[test]).mean()

    return np.array([[error(alpha, *split) for split in splits] for alpha in ALPHAS])


@pytest.mark.parametrize("model", [LassoCV(), ElasticNetCV()], ids=repr)
def test_follows_the_estimator_protocol(model):
    check_estimator(model, on_skip=None)


@pytest.mark.parametrize("fit_intercept", [True, False])
def test_equals_scikit_learn(fit_intercept):
    options = {"l1_ratio": [0.2, 0.9, 1], "eps": 1e-3, "cv": 3, "fit_intercept": fit_intercept}
    ours = ElasticNetCV(**options).fit(X, y, WEIGHTS)
    peer = linear_model.ElasticNetCV(tol=1e-12, max_iter=10**6, **options).fit(X, y, WEIGHTS)
    for name in ("alphas_", "mse_path_", "alpha_", "l1_ratio_", "coef_", "intercept_"):
        assert_allclose(getattr(ours, name), getattr(peer, name), rtol=1e-6, err_msg=name)


@pytest.mark.parametrize(
    "cv",
    [ms.KFold(4), ms.ShuffleSplit(3, test_size=9, random_state=0), ms.TimeSeriesSplit(3)],
    ids=repr,
)
@pytest.mark.parametrize("rows", [X, WIDE, sparse.csc_array(WIDE)], ids=["tall", "wide", "sparse"])
@pytest.mark.parametrize("labels", [y, np.column_stack([y, X[:, 5]])], ids=["one", "two"])
def test_fold_errors_equal_refitting(cv, rows, labels):
    model = ElasticNetCV(alphas=ALPHAS, cv=cv).fit(rows, labels, WEIGHTS)
    errors = errors_by_refitting(rows, labels, list(cv.split(X)), WEIGHTS)
    assert_allclose(model.mse_path_, errors, rtol=1e-8)
    assert_allclose(model.cv_scores_, -errors.mean(axis=1), rtol=1e-8)
    assert model.alpha_ == ALPHAS[errors.mean(axis=1).argmin()]
    assert_allclose(
        model.coef_, ElasticNet(model.alpha_).fit(rows, labels, WEIGHTS).coef_, atol=1e-9
    )


@pytest.mark.parametrize("trouble", ["outlier", "shift", "no noise"])
def test_shared_moments_lose_no_digits(trouble):
    rows, labels = np.round(64 * X) / 64, y
    if trouble == "outlier":
        rows[0, 4] = 1e12
    if trouble == "no noise":
        labels = 1e7 * rows[:, 0]
    errors = errors_by_refitting(rows, labels, list(ms.KFold(3).split(X)), np.ones(42))
    model = ElasticNetCV(alphas=ALPHAS, cv=3).fit(rows + 1e9 * (trouble == "shift"), labels)
    assert_allclose(model.mse_path_, errors, rtol=1e-6)


def test_groups_scorers_and_held_out_predictions():
    groups, scoring = np.arange(42) % 7, "neg_mean_absolute_error"
    model = LassoCV(alphas=ALPHAS, cv=3, scoring=scoring).fit(X, y, groups=groups)
    splits = list(ms.GroupKFold(3).split(X, y, groups))
    scores = [ms.cross_val_score(Lasso(a), X, y, cv=splits, scoring=scoring) for a in ALPHAS]
    assert_allclose(model.cv_fold_scores_, scores)
    assert model.best_score_ == pytest.approx(np.mean(scores, axis=1).max())
    assert_allclose(
        model.cv_predictions_, ms.cross_val_predict(Lasso(model.alpha_), X, y, cv=splits)
    )


@pytest.mark.parametrize("one_standard_error", [False, True])
def test_r2_under_leave_one_out_is_pooled(one_standard_error):
    model = LassoCV(cv=ms.LeaveOneOut(), scoring="r2", one_standard_error=one_standard_error)
    model.fit(X, y)
    held_out = ms.cross_val_predict(Lasso(model.alpha_), X, y, cv=ms.LeaveOneOut())
    assert model.best_score_ == pytest.approx(r2_score(y, held_out))
    assert (model.best_score_ < model.cv_scores_.max()) == one_standard_error


def test_the_one_standard_error_rule():
    plain = ElasticNetCV(l1_ratio=[0.1, 1]).fit(X, y)
    cautious = ElasticNetCV(l1_ratio=[0.1, 1], one_standard_error=True).fit(X, y)
    ratio, best = np.unravel_index(plain.cv_scores_.argmax(), (2, 100))
    margin = plain.cv_fold_scores_[ratio, best].std(ddof=1) / np.sqrt(5)
    within = plain.alphas_[ratio, plain.cv_scores_[ratio] >= plain.best_score_ - margin]
    assert cautious.alpha_ == within.max() > plain.alpha_
    assert cautious.l1_ratio_ == plain.l1_ratio_


def test_weights_count_in_the_grid():
    line, labels, counts = np.arange(4.0)[:, None], np.array([1, 3, 2, 5]), [1, 2, 1, 2]
    weighted = LassoCV(cv=2).fit(line, labels, counts).alphas_
    assert weighted[0] == pytest.approx(1.388889, abs=1e-6)
    assert_allclose(
        weighted, LassoCV(cv=2).fit(line.repeat(counts, 0), labels.repeat(counts)).alphas_
    )


@pytest.mark.parametrize("rows", [X, WIDE[:, :80]], ids=["tall", "wide"])
def test_the_grid_of_a_pure_ridge_mix_misses_nothing_and_follows_the_scale(rows):
    model = ElasticNetCV(l1_ratio=0).fit(rows, y)
    wider = ElasticNetCV(l1_ratio=0, alphas=np.geomspace(1e-8, 1e8, 200)).fit(rows, y)
    assert model.best_score_ == pytest.approx(wider.best_score_, rel=0.01)
    scaled = ElasticNetCV(l1_ratio=0).fit(1e4 * rows, 1e-3 * y)
    assert scaled.alpha_ == pytest.approx(1e8 * model.alpha_)


def test_the_default_grid_reaches_columns_in_small_units():
    unscaled = X * np.where(np.arange(9) == 8, 1e6, 1)
    assert LassoCV(eps=1e-3).fit(unscaled, y).score(unscaled, y) < 0.3
    assert LassoCV().fit(unscaled, y).score(unscaled, y) > 0.95 * LassoCV().fit(X, y).score(X, y)
    assert_allclose(LassoCV().fit(X, y).alphas_, LassoCV(eps=1e-3).fit(X, y).alphas_)


@pytest.mark.parametrize("rows", [X, WIDE], ids=["tall", "wide"])
def test_a_constant_target(rows):
    model = LassoCV().fit(rows, np.full(42, 7.0))
    assert not model.coef_.any() and model.intercept_ == 7 and model.best_score_ == 0


def test_a_fold_without_weight_is_left_out_with_a_warning():
    with pytest.warns(UserWarning, match="undefined on 1 of 3 folds"):
        model = LassoCV(cv=3).fit(X, y, np.arange(42) >= 14)
    assert_allclose(model.cv_scores_, LassoCV(cv=2).fit(X[14:], y[14:]).cv_scores_)


def test_threads_do_not_change_the_result():
    rows = np.random.default_rng(1).normal(size=(9000, 20))
    labels = rows[:, 0] + np.sin(100 * rows[:, 1])
    with threadpool_limits(1):
        alone = LassoCV().fit(rows, labels)
    with threadpool_limits(2):
        assert_allclose(LassoCV().fit(rows, labels).mse_path_, alone.mse_path_, rtol=1e-12)


@pytest.mark.parametrize(
    ("name", "value"),
    [("l1_ratio", []), ("l1_ratio", [0.5, 2]), ("scoring", 3), ("one_standard_error", "yes")],
)
def test_mistakes_name_the_argument(name, value):
    with pytest.raises(ValueError, match=name):
        ElasticNetCV(**{name: value}).fit(X, y)


@pytest.mark.parametrize("shape", [(210, 2100), (560, 1010)], ids=str)
def test_folds_of_many_dense_columns_match_single_fits(shape):
    rng = np.random.default_rng(0)
    X, weights = rng.normal(size=shape) + 5, rng.integers(1, 4, shape[0])
    y = X[:, :5].sum(axis=1) + rng.normal(size=shape[0])
    model = LassoCV(alphas=np.geomspace(1, 0.05, 12), cv=3).fit(X, y, weights)
    for fold, (train, test) in enumerate(ms.KFold(3).split(X)):
        single = Lasso(0.05, tol=1e-12).fit(X[train], y[train], weights[train])
        error = np.average((single.predict(X[test]) - y[test]) ** 2, weights=weights[test])
        assert model.mse_path_[-1, fold] == pytest.approx(error, rel=1e-8)


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("outlier", [0.0, 1e12], ids=["plain", "outlier"])
def test_subtracted_folds_equal_added_ones(monkeypatch, intercept, outlier):
    rows, labels = X + 100 * intercept, np.column_stack([y, X[:, 0] ** 2])
    rows[3, 2] += outlier
    labels[30, 1] += outlier
    model, weights = LassoCV(alphas=[1, 0.01], cv=6, fit_intercept=intercept), np.arange(42) % 4
    added = model.fit(rows, labels, weights).cv_predictions_
    monkeypatch.setattr("ridgebench.solvers.elastic_net.folds.MOST_SHARED_FOLDS", 0)
    assert_allclose(model.fit(rows, labels, weights).cv_predictions_, added, rtol=1e-9)
