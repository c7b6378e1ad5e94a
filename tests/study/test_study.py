import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics
from sklearn.compose import make_column_transformer
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from ridgebench.storage import load, save
from ridgebench.storage.study_model import Features
from ridgebench.study.candidates import too_slow
from ridgebench.study.dataset import study_dataset
from ridgebench.study.designs import designs_of, fold_numbers
from ridgebench.study.findings import findings
from ridgebench.study.methods import Method
from ridgebench.study.prediction import predict_file
from ridgebench.study.preparation import learn_encoder
from ridgebench.study.run import run_study
from ridgebench.study.settings import StudySettings
from ridgebench.study.study import conduct
from ridgebench.study.validation import validate
from ridgebench.tables.options import DataFile


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table(rows=60, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, 2)) * [1, 1000], columns=["a", "b"])
    frame["town"] = random.choice(["Oslo", "Bergen", "Bodø"], rows)
    frame["y"] = 2 * frame.a + 3 * (frame.town == "Oslo") + random.normal(size=rows) / 2
    frame.loc[::7, "b"] = np.nan
    return frame


def study_of(frame, target="y", **options):
    frame.to_csv("data.csv", index=False)
    return study_of_file(StudySettings("data.csv", target, **options))


def study_of_file(settings):
    return conduct(study_dataset(settings))


def test_the_encoder_matches_scikit_learns_on_new_rows():
    train, test = table(), table(20, seed=1).replace("Bodø", "Tromsø")
    train["flat"], test["flat"] = 0.1, 5.0

    def features(frame):
        return Features(frame[["a", "b", "flat"]].to_numpy(), [frame.town.to_numpy(object)])

    oracle = make_column_transformer(
        (make_pipeline(StandardScaler(), SimpleImputer()), ["a", "b"]),
        (MissingIndicator(), ["b"]),
        (OneHotEncoder(handle_unknown="ignore"), ["town"]),
    ).fit(train)
    encoded = learn_encoder(features(train)).transform(features(test))
    assert_allclose(np.delete(encoded, 2, axis=1), oracle.transform(test), atol=1e-12)
    assert not encoded[:, 2].any()


def test_nothing_is_learnt_from_a_folds_test_rows():
    """Whatever happens to one test row, the predictions for its fellow test rows stay."""
    frame = table()
    before = study_of(frame, folds=3)
    frame.loc[1, ["a", "b", "town", "y"]] = [500.0, -1e7, "Molde", 1e4]
    after, design = study_of(frame, folds=3), before.designs[0]
    fellows = (design.folds == design.folds[design.rows == 1]) & (design.rows != 1)
    assert not before.failures
    for model, result in before.results.items():
        assert_array_equal(after.results[model].predictions[fellows], result.predictions[fellows])
        assert not np.allclose(after.results[model].predictions, result.predictions)


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 12)), min_size=1), st.integers(2, 5))
def test_folds_keep_groups_whole_and_spread_classes(rows, folds):
    classes, groups = np.array(rows).T
    grouped = fold_numbers(classes, groups, folds, 0)
    assert len(set(zip(groups, grouped, strict=True))) == len(set(groups))
    assert len(set(grouped)) == min(folds, len(set(groups)))
    for numbers in (fold_numbers(classes, g, folds, 0) for g in (None, np.arange(len(rows)))):
        for k in set(classes):
            assert np.ptp(np.bincount(numbers[classes == k], minlength=folds)) <= 1


def test_regression_scores_match_scikit_learns():
    study = study_of(table())
    y = study.data.outcome[study.designs[0].rows]
    oracles = metrics.r2_score, metrics.root_mean_squared_error, metrics.mean_absolute_error
    for result in study.results.values():
        scores = result.scores.values()
        assert_allclose([s.score for s in scores], [f(y, result.predictions) for f in oracles])
        assert all(low < score < high for score, low, high in scores)
    assert study.leads["baseline"].low > 0.7


@pytest.mark.parametrize(("unit", "offset"), [(1e-9, 0), (1e18, 1e23)])
def test_no_score_depends_on_a_unit_or_an_offset(unit, offset):
    frame = table()
    converted = frame.assign(y=frame.y * unit + offset, a=frame.a * unit - offset)
    before, after = (study_of(each, folds=2).results for each in (frame, converted))
    for model in before:
        assert after[model].scores["r2"] == pytest.approx(before[model].scores["r2"], abs=1e-6)


def test_every_model_ranks_a_rare_class_and_the_saved_one_too():
    frame = table(300)
    is_rare = np.random.default_rng(1).random(300) < 0.25 * (frame.a > 0.7)
    study = study_of(frame.assign(y=is_rare), folds=3)
    assert [r.scores["auc"].score > 0.8 for r in study.results.values()] == [False, *[True] * 5]
    assert metrics.roc_auc_score(is_rare, study.model().decision_function(frame)[:, 1]) > 0.8


@pytest.mark.parametrize(("rows", "kept"), [(4_000, 400), (100_000, 180)])
def test_only_the_feature_with_too_many_categories_loses_any(rows, kept):
    texts = [(np.arange(rows) % count).astype(str) for count in [400, *[2] * 40, 40]]
    levels = learn_encoder(Features(np.empty((rows, 0)), texts)).levels
    assert list(map(len, levels)) == [kept, *[2] * 40, 40]


@pytest.mark.parametrize("cuts", [[1], [0, 2]])
def test_classification_scores_match_scikit_learns(cuts):
    frame = table()
    study = study_of(frame.assign(y=np.digitize(frame.y, cuts)), folds=2, model=["ridge", "lasso"])
    y, folds = study.data.outcome[study.designs[0].rows], study.designs[0].folds
    for model, result in study.results.items():
        p = result.predictions
        problems = [
            (y[folds == fold] == k, p[folds == fold, k])
            for fold in range(2)
            for k in ([1] if len(cuts) == 1 else range(3))
        ]
        expected = [
            metrics.log_loss(y, p),
            sum(metrics.brier_score_loss(y == k, p[:, k]) for k in range(len(cuts) + 1))
            / (2 if len(cuts) == 1 else 1),
            np.mean([metrics.roc_auc_score(*problem) for problem in problems]),
            np.mean([metrics.average_precision_score(*problem) for problem in problems]),
            metrics.accuracy_score(y, p.argmax(axis=1)),
            metrics.balanced_accuracy_score(y, p.argmax(axis=1)),
        ]
        assert_allclose([s.score for s in result.scores.values()], expected)
        assert (
            model == "baseline"
            or expected[0] < 0.8 * study.results["baseline"].scores["log_loss"].score
        )


@pytest.mark.parametrize("classes", [False, True])
def test_noise_is_no_better_than_the_baseline(classes):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(80, 30))).add_prefix("x")
    y = random.integers(0, 2, 80) if classes else random.random(80)
    study = study_of(frame.assign(y=y), folds=3)
    assert "no better than the baseline" in (text := findings(study)[2]) or "No model" in text


def test_groups_show_the_optimism_of_ungrouped_validation():
    random, groups = np.random.default_rng(0), np.arange(120) // 6
    X = random.normal(size=(20, 6))[groups] + random.normal(size=(120, 6)) / 20
    frame = pd.DataFrame(X).add_prefix("x").assign(g=groups, y=random.normal(size=20)[groups])
    study = study_of(frame, groups="g")
    assert study.results["kernel ridge"].scores["r2"].score < 0.2
    assert study.beside["kernel ridge"].scores["r2"].score > 0.9
    assert study.optimism("kernel ridge").low > 0
    assert "g" not in study.data.number_columns
    for train, test in study.training.splits:
        assert not set(groups[train]) & set(groups[test])


@pytest.mark.parametrize(
    ("labels", "groups"),
    [("a" * 11 + "b", None), ("a" * 6 + "b" + "c" * 5, None), ("aaaabbbbcccc", "111122223333")],
)
def test_classes_that_a_training_fold_lacks_do_no_harm(labels, groups):
    frame = table(12).assign(y=list(labels), g=list(groups or labels))
    study = study_of(frame, **({"groups": "g"} if groups else {"ignore": ["g"]}), folds=2)
    assert not study.failures
    for scores in (result.scores for result in study.results.values()):
        assert scores["accuracy"].score <= (0 if groups else 11 / 12)
        assert np.isfinite(list(scores.values())).all()


def test_models_too_slow_for_the_data_are_named():
    assert "logistic" in too_slow(np.broadcast_to(0.0, (100_000, 50)), 60)
    assert not too_slow(np.broadcast_to(0.0, (63, 2308)), 4)


def test_the_saved_model_matches_columns_by_name():
    frame = table()
    save(study_of(frame).model(), "model.npz")
    new = pd.DataFrame({"town": ["Oslo", "Bergen", None], "b": [0, np.nan, 9], "a": [1.25, -1, 0]})
    expected = load("model.npz").predict(new)
    assert expected[:2] == pytest.approx([5.5, -2], abs=0.7)
    new.assign(who=["x", "y", "z"]).to_csv("new.csv", sep=";", decimal=",", index=False)
    columns, notes = predict_file("model.npz", DataFile("new.csv"), keep=["who"])
    assert columns["who"] == ["x", "y", "z"]
    assert_array_equal(columns["prediction"], expected)
    assert [note.split()[1] for note in notes] == ["'town'", "'b'"]
    new.drop(columns="a").to_csv("new.csv", index=False)
    with pytest.raises(ValueError, match=r"new.csv lacks the column\(s\) 'a'"):
        predict_file("model.npz", DataFile("new.csv"))
    with pytest.raises(ValueError, match="lacks the columns 'a'"):
        load("model.npz").predict(new.drop(columns="a"))


def test_a_wide_svmlight_file_is_studied_and_predicted_sparse():
    lines = [f"{2 * (k % 2) - 1:+} {1 + k % 2}:1 {1000 + 37 * k}:3\n" for k in range(40)]
    Path("rows.svm").write_text("".join(lines))
    study = study_of_file(StudySettings("rows.svm", folds=2))
    assert study.training.X.nnz == 80
    assert study.results["ridge"].scores["accuracy"].score == 1
    assert study.results["ridge"].scores["accuracy"].low < 0.95
    save(study.model(), "model.npz")
    for text in ("0 2:1\n0 1:1\n", "0 2:1 9999:4\n0 1:1\n"):
        Path("new.svm").write_text(text)
        assert predict_file("model.npz", DataFile("new.svm"))[0]["prediction"].tolist() == [1, -1]


def test_names_stay_text_in_every_output():
    frame = table().rename(columns={"a": r"=$\frac{$ <script>", "town": "../_町"})
    frame = frame.assign(y=np.where(frame.y > 1, "=HYPERLINK(1)", "<b>$"), g=np.arange(60) // 3)
    frame.rename(columns={"y": "<i>y"}).to_csv("data.csv", index=False)
    run_study(
        "data",
        StudySettings("data.csv", "<i>y", "g", folds=2, model=["lasso"]),
        4,
        lambda message: None,
    )
    folder = Path("results/studies/data")
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert "&lt;i&gt;y" in page
    assert not any(tag in page for tag in ("<script", "<i>", "<b>"))
    for name in ("predictions.tsv", "paths.tsv", "coefficients.tsv"):
        with (folder / name).open(encoding="utf-8") as stream:
            cells = [cell for row in csv.reader(stream, delimiter="\t") for cell in row]
        assert any(cell.startswith("'=") for cell in cells)
        assert not any(cell.startswith("=") for cell in cells)
    drawn = {path.stem for path in (folder / "figures").iterdir()}
    assert drawn == {
        *("scores", "roc", "precision_recall", "calibration", "confusion"),
        *("tuning_curves", "coefficient_paths"),
    }
    assert (folder / "grouping.tex").read_text(encoding="utf-8").count(r"\\") == 3


def test_the_logistic_lasso_looks_behind_a_predictive_common_factor(tmp_path):
    rng = np.random.default_rng(0)
    own, factor = rng.normal(size=(150, 4)), rng.normal(size=(150, 1))
    y = factor[:, 0] / 2 + own[:, 1] - own[:, 2] > rng.logistic(size=150) / 3
    table = pd.DataFrame((3000 * factor + own).round(4)).add_prefix("x").assign(y=y)
    table.to_csv(tmp_path / "spectra.csv", index=False)
    data = study_dataset(StudySettings(str(tmp_path / "spectra.csv"), "y", folds=3))
    result = validate(data, designs_of(data)[0], Method("lasso"))
    assert result.scores["auc"].score > 0.9
    assert result.warnings == []
