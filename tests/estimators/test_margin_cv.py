"""Cross-validated paths of the linear SVM and logistic regression."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    LeaveOneOut,
    ShuffleSplit,
    cross_val_predict,
)
from sklearn.utils.estimator_checks import check_estimator

from ridgebench.estimators import LinearSVC, LinearSVCCV, LogisticRegression, LogisticRegressionCV

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")

CS = [1.0, 0.03, 20.0]
FAMILIES = [(LinearSVCCV, LinearSVC), (LogisticRegressionCV, LogisticRegression)]


def sample(classes=2, columns=6):
    shares = [0.5] + [0.5 / (classes - 1)] * (classes - 1)
    return make_classification(
        72, columns, n_informative=4, n_classes=classes, weights=shares, random_state=0
    )


@pytest.mark.parametrize("search", [LinearSVCCV, LogisticRegressionCV])
def test_scikit_learn_checks(search):
    check_estimator(search(), on_skip=None)


@pytest.mark.parametrize(
    ("family", "options", "scoring", "cv", "shape"),
    [
        (0, {}, None, 3, (2, 6)),
        (0, {"loss": "hinge"}, "roc_auc", 3, (2, 6)),
        (0, {"penalty": "l1"}, "f1_macro", ShuffleSplit(2, test_size=20, random_state=0), (3, 6)),
        (0, {"fit_intercept": False}, None, 3, (3, 150)),
        (1, {}, "neg_log_loss", 3, (2, 150)),
        (1, {"class_weight": "balanced"}, "neg_log_loss", KFold(3), (3, 6)),
        (1, {"penalty": "l1"}, "neg_brier_score", 3, (2, 6)),
    ],
)
def test_the_path_equals_refitting(family, options, scoring, cv, shape):
    X, y = sample(*shape)
    search, single = FAMILIES[family]
    ours = search(CS, cv=cv, scoring=scoring, tol=1e-12, **options).fit(X, y)
    slow = GridSearchCV(single(tol=1e-12, **options), {"C": CS}, cv=cv, scoring=scoring).fit(X, y)
    assert_allclose(ours.cv_scores_, slow.cv_results_["mean_test_score"], atol=1e-6)
    assert_allclose(ours.cv_fold_scores_[:, 1], slow.cv_results_["split1_test_score"], atol=1e-6)
    assert slow.best_params_["C"] == ours.C_
    assert_allclose(ours.coef_, slow.best_estimator_.coef_, atol=1e-6)


@pytest.mark.parametrize(("search", "single"), FAMILIES)
@pytest.mark.parametrize("cv", [GroupKFold(3), LeaveOneOut()], ids=repr)
def test_held_out_predictions_with_weights(search, single, cv):
    X, y = sample(3)
    X, y = sparse.csr_array(X[:30] * (abs(X[:30]) > 1.5)), np.array(["a", "b", "c"])[y[:30]]
    groups = np.arange(30) % 6 if isinstance(cv, GroupKFold) else None
    weights = 1.0 + np.arange(30) % 3
    ours = search(CS, cv=cv, tol=1e-12).fit(X, y, weights, groups)
    slow = cross_val_predict(
        single(C=ours.C_, tol=1e-12),
        X,
        y,
        groups=groups,
        cv=cv,
        params={"sample_weight": weights},
        method="decision_function",
    )
    assert_allclose(ours.cv_predictions_, slow, atol=1e-5)


def test_groups_stop_copies_from_flattering_the_score():
    random = np.random.default_rng(0)
    groups = np.tile(np.arange(30), 5)
    X, y = random.normal(size=(30, 40))[groups], groups % 2
    assert LinearSVCCV().fit(X, y).best_score_ == 1
    assert LinearSVCCV().fit(X, y, groups=groups).best_score_ < 0.8


def test_one_standard_error_takes_the_smallest_C_within_reach():
    X, y = sample()
    best = LogisticRegressionCV(30, scoring="neg_log_loss").fit(X, y)
    careful = clone(best).set_params(one_standard_error=True).fit(X, y)
    error = best.cv_fold_scores_[best.cv_scores_.argmax()].std(ddof=1) / np.sqrt(5)
    assert careful.C_ == best.Cs_[best.cv_scores_ >= best.best_score_ - error].min() < best.C_


def test_each_l1_ratio_has_its_own_path():
    X, y = sample()
    options = {"scoring": "neg_log_loss", "tol": 1e-12}
    both = LogisticRegressionCV(CS, l1_ratios=[0, 0.7], **options).fit(X, y)
    apart = [LogisticRegressionCV(CS, l1_ratios=[r], **options).fit(X, y) for r in (0, 0.7)]
    assert_allclose(both.cv_scores_, [model.cv_scores_ for model in apart])
    winner = max(apart, key=lambda model: model.best_score_)
    assert (both.l1_ratio_, both.C_) == (winner.l1_ratio_, winner.C_)


@pytest.mark.parametrize("search", [LinearSVCCV, LogisticRegressionCV])
@pytest.mark.parametrize(("penalty", "power"), [("l2", 2), ("l1", 1)])
def test_the_automatic_grid_follows_scale_and_weights(search, penalty, power):
    X, y = sample()
    plain = search(6, penalty=penalty).fit(X, y)
    scaled = search(6, penalty=penalty).fit(1e4 * X + 1e6, y, np.full(len(y), 7.0))
    assert_allclose(scaled.Cs_ * 7 * 1e4**power, plain.Cs_)
    assert_allclose(scaled.cv_scores_[1:], plain.cv_scores_[1:])


@pytest.mark.parametrize(("search", "single"), FAMILIES)
def test_the_l1_grid_starts_where_the_first_coefficient_enters(search, single):
    X, y = sample()
    first = search(3, penalty="l1").fit(X, y).Cs_[0]
    assert not single("l1", C=0.99 * first).fit(X, y).coef_.any()
    assert single("l1", C=1.01 * first).fit(X, y).coef_.any()


@pytest.mark.parametrize(
    ("model", "name"),
    [
        (LinearSVCCV([1, -1]), "Cs"),
        (LinearSVCCV(0), "Cs"),
        (LinearSVCCV(scoring=3), "scoring"),
        (LinearSVCCV(cv=[([0, 1], [2, 3])]), "one class"),
        (LogisticRegressionCV(penalty=None), "penalty"),
        (LogisticRegressionCV(l1_ratios=[0.5, 2]), "l1_ratios"),
    ],
)
def test_bad_arguments_are_named(model, name):
    with pytest.raises(ValueError, match=name):
        model.fit(np.arange(20.0)[:, None], np.arange(20) > 9)
