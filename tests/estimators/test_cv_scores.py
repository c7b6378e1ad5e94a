"""Every search scores its held-out predictions as scikit-learn's metrics would."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn import metrics
from sklearn.model_selection import KFold

from ridgebench import estimators
from ridgebench.estimators.scoring import Scorer
from ridgebench.estimators.selection import HeldOut

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(40, 3))
Y = X[:, 0] + RANDOM.normal(size=40)
WEIGHTS = RANDOM.uniform(0.1, 5, 40)
TESTS = [test for _, test in KFold(4).split(X)]
METRICS = {
    "neg_mean_squared_error": lambda y, p, w: -np.average((y - p) ** 2, weights=w),
    "r2": lambda y, p, w: metrics.r2_score(y, p, sample_weight=w),
    "accuracy": lambda y, p, w: metrics.accuracy_score(y, p > 0, sample_weight=w),
    "roc_auc": lambda y, p, w: metrics.roc_auc_score(y, p, sample_weight=w),
}
REGRESSORS = ["RidgeCV", "KernelRidgeCV", "LassoCV"]
CLASSIFIERS = ["RidgeClassifierCV", "LinearSVCCV", "LogisticRegressionCV"]


@pytest.mark.parametrize(
    ("name", "scoring"),
    [(name, scoring) for name in REGRESSORS for scoring in ("neg_mean_squared_error", "r2")]
    + [(name, scoring) for name in CLASSIFIERS for scoring in ("accuracy", "roc_auc")],
)
def test_each_fold_is_scored_with_its_rows_weights(name, scoring):
    y = Y > 0 if name in CLASSIFIERS else Y
    model = getattr(estimators, name)(cv=KFold(4), scoring=scoring).fit(X, y, WEIGHTS)
    scores = [METRICS[scoring](y[t], model.cv_predictions_[t], WEIGHTS[t]) for t in TESTS]
    assert_allclose(model.best_score_, np.mean(scores))


@pytest.mark.parametrize("tests", [TESTS, np.arange(40)[:, None]], ids=["folds", "single rows"])
def test_the_standard_error_is_that_of_the_mean_over_folds(tests):
    held_out = HeldOut(Scorer(None), Y, None, tests, [X[None, test, 0] for test in tests])
    errors = [np.mean((Y[test] - X[test, 0]) ** 2) for test in tests]
    assert_allclose(held_out.standard_error(0), stats.sem(errors))
