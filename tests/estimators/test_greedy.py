import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, LeaveOneOut
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from ridgebench.estimators import GreedySelector

RNG = np.random.default_rng(0)
X = RNG.normal(size=(40, 6))
y = 3 * X[:, 4] - 2 * X[:, 1] + 5 + RNG.normal(size=40)


def test_follows_the_estimator_protocol():
    check_estimator(GreedySelector(), on_skip=None)


@pytest.mark.parametrize("fit_intercept", [True, False])
def test_equals_sequential_selection_by_refitting(fit_intercept):
    rows, labels = X[:10, :5], y[:10]
    ridge = Ridge(0.7, fit_intercept=fit_intercept)
    peer = SequentialFeatureSelector(
        ridge, n_features_to_select=3, cv=LeaveOneOut(), scoring="neg_mean_squared_error"
    ).fit(rows, labels)
    ours = GreedySelector(3, alpha=0.7, fit_intercept=fit_intercept).fit(rows, labels)
    assert np.array_equal(ours.get_support(), peer.get_support())
    ridge.fit(ours.transform(rows), labels)
    assert_allclose(ours.coef_[ours.get_support()], ridge.coef_)
    assert ours.intercept_ == pytest.approx(ridge.intercept_)


def test_a_large_shift_changes_nothing():
    exact = np.round(X * 64) / 64
    plain, shifted = (GreedySelector(4).fit(exact + shift, y) for shift in (0, 1.7e9))
    assert np.array_equal(plain.selected_, shifted.selected_)
    assert_allclose(plain.errors_, shifted.errors_, rtol=1e-6)


def test_text_labels_are_classes_and_names_carry_through():
    frame = pd.DataFrame(X, columns=list("abcdef"))
    labels = np.where(X[:, 2] > 0.3, "high", np.where(X[:, 5] > 0, "left", "right"))
    selector = GreedySelector(2).fit(frame, pd.Series(labels))
    assert selector.get_feature_names_out().tolist() == ["c", "f"]


def test_the_count_can_be_tuned_in_a_pipeline():
    grid = {"greedyselector__n_features_to_select": [1, 2]}
    search = GridSearchCV(make_pipeline(GreedySelector(), Ridge()), grid, cv=3).fit(X, y)
    assert search.best_estimator_[0].selected_.tolist() == [4, 1]


@pytest.mark.parametrize(("wanted", "count"), [(None, 3), (0.34, 2), (0.01, 1), (1, 1), (1.0, 6)])
def test_counts_and_shares(wanted, count):
    assert GreedySelector(wanted).fit_transform(X, y).shape == (40, count)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("n_features_to_select", v) for v in (0, 7, 2.5, "auto")],
        ("alpha", 0),
        ("fit_intercept", "no"),
    ],
)
def test_mistakes_name_the_argument(name, value):
    with pytest.raises(ValueError, match=name):
        GreedySelector(**{name: value}).fit(X, y)
