"""A user's own method is treated as a plain scikit-learn loop would treat it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ridgebench.study import display, tables
from ridgebench.study.calibration import calibrate
from ridgebench.study.designs import designs_of, fold_columns
from ridgebench.study.findings import findings, study_notes
from ridgebench.study.methods import Method, parse_methods
from ridgebench.study.study import conduct, plan_study
from ridgebench.study.validation import validate

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(90, 3)) * [1, 100, 1]
FRAME = pd.DataFrame(X, columns=list("abc")).assign(y=X[:, 0] ** 2 + RANDOM.normal(size=90) / 4)
CLASSES = FRAME.assign(y=np.where(X[:, 0] + RANDOM.normal(size=90) / 2 > 0.5, "yes", "no"))
METHODS = """
import numpy as np

class Squares:
    def __init__(self, power=2):
        self.power = power
    def fit(self, X, y):
        self.line = np.polyfit(X[:, 0] ** self.power, y, 1)
    def predict(self, X):
        return np.polyval(self.line, X[:, 0] ** self.power)

class Gaps(Squares):
    def predict(self, X):
        return np.where(X[:, 0] == X[:, 0].max(), np.nan, 0)

class Crashes(Squares):
    def fit(self, X, y):
        raise SystemExit("out of luck")

def neighbours():
    from sklearn.neighbors import KNeighborsRegressor
    return KNeighborsRegressor()
"""


def test_a_forest_scores_as_in_scikit_learn_on_the_written_folds(read):
    data = read(CLASSES, seed=4)
    (design,) = designs_of(data)
    method = Method("forest", "sklearn.ensemble:ExtraTreesClassifier", {"n_estimators": 5})
    result = validate(data, design, method)
    folds = pd.DataFrame(fold_columns(data, [design])).drop(columns="line")
    splits = [(folds.index[folds[k] == "train"], folds.index[folds[k] == "test"]) for k in folds]
    forest = make_pipeline(StandardScaler(), ExtraTreesClassifier(5, random_state=4))
    expected = cross_val_predict(forest, X, CLASSES.y, cv=splits, method="predict_proba")
    assert_allclose(result.predictions, expected[design.rows])
    assert result.scores["log_loss"].score == pytest.approx(metrics.log_loss(CLASSES.y, expected))


def test_a_grid_is_tuned_as_by_grid_search_on_the_inner_folds(read):
    data, grid = read(FRAME, metric="mae"), {"n_neighbors": [1, 2, 3, 5, 20]}
    Path("mine.py").write_text(METHODS)
    (design,) = designs_of(data)
    result = validate(data, design, Method("near", "mine.py:neighbours", grid=grid))
    for (train, test), fold in zip(design.splits, result.folds, strict=True):
        scaled, inner = StandardScaler().fit(X[train]).transform(X), design.inner_splits(train)
        search = GridSearchCV(
            KNeighborsRegressor(), grid, scoring="neg_mean_absolute_error", cv=inner
        )
        search.fit(scaled[train], FRAME.y[train])
        assert fold.chosen == search.best_params_
        assert_allclose(fold.predictions, search.predict(scaled[test]))


def test_failures_are_shown_and_an_outside_winner_is_not_saved(read):
    Path("mine.py").write_text(METHODS)
    squares = {"name": "squares", "estimator": "mine.py:Squares", "grid": {"power": [1, 2]}}
    study = conduct(read(FRAME, model=["ridge", squares, "gaps=mine:Gaps", "mine.py:Crashes"]))
    assert (study.winner, study.fits["squares"].chosen) == ("squares", {"power": 2})
    assert study.model().name in ("ridge", "baseline")
    assert "squares cannot be saved" in findings(study)[-1]
    first, second = study_notes(study).important[:2]
    assert first.startswith("gaps failed")
    assert first.endswith("NaN or infinity")
    assert second.endswith("out of luck")
    assert display.score_rows(study)[-1] == ["Crashes", "failed", "failed", "failed"]
    assert np.isnan(tables.score_columns(study)["score"][-2:]).all()


def test_a_power_of_ten_that_yaml_left_as_text_is_a_number():
    entry = {"name": "1e3", "estimator": "a:b", "grid": {"C": ["1e-3", "1.0e3", "auto"]}}
    assert parse_methods([entry]) == [Method("1e3", "a:b", grid={"C": [0.001, 1000, "auto"]})]


def test_equal_methods_tie_and_ours_wins(read):
    frame = FRAME.assign(y=FRAME.y + 3 * FRAME.c)
    study = conduct(read(frame, model=["ridge", "same=ridgebench.estimators:RidgeCV"]))
    assert (study.winner, study.ties) == ("ridge", ["same"])
    assert "a tie with same" in findings(study)[3]


def test_a_classifier_without_probabilities_is_calibrated_and_a_regressor_fails(read):
    models = ["logistic", "svm=sklearn.svm:LinearSVC", "squares=sklearn.linear_model:Ridge"]
    study = conduct(read(CLASSES, model=models))
    ours, theirs = (study.results[name].predictions for name in ("logistic", "svm"))
    assert np.abs(ours - theirs).mean() < 0.06
    assert "not classes" in study.failures["squares"]


def test_calibration_finds_the_true_logits_and_never_turns_scores_over():
    random = np.random.default_rng(0)
    scores = random.normal(size=(20_000, 3))
    y = (2 * scores + [0, 1, -1] + random.gumbel(size=scores.shape)).argmax(axis=1)
    slope, *shifts = calibrate(scores, y)
    assert [slope, *(shifts - shifts[0])] == pytest.approx([2, 0, 1, -1], abs=0.08)
    assert calibrate(-scores, y)[0] == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": ["logistic"]}, "not one of our models for regression"),
        ({"model": ["a=sklearn.svm.SVR"]}, "must name a module or a file"),
        ({"model": ["a=absent.py:Model"]}, "Cannot make 'a'.*FileNotFoundError"),
        ({"model": ["a=sklearn.preprocessing:Normalizer"]}, "lacks fit or predict"),
        ({"model": ["Ridge=sklearn.svm:SVR"]}, "another name"),
        ({"model": ["a=sklearn.svm:SVR"] * 2}, "name of its own"),
        ({"model": ["a=sklearn.svm:SVR"], "save": "a"}, "holds no code"),
        ({"metric": "auc"}, "--metric for regression is one of 'r2'"),
        ({"unpenalised": ["age"]}, "'age' is not among"),
        ({"positive": "1"}, "has no classes"),
    ],
)
def test_mistakes_show_before_anything_is_fitted(read, options, message):
    with pytest.raises(ValueError, match=message):
        plan_study(read(FRAME, **options))
