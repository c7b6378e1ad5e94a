"""A saved model reads new rows as it read its training rows, from a file or from a DataFrame."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import dump_svmlight_file

from ridgebench.predictor import LinearPredictor
from ridgebench.storage import save
from ridgebench.storage.study_model import StudyModel
from ridgebench.study.dataset import study_dataset
from ridgebench.study.prediction import predict_file
from ridgebench.study.preparation import learn_encoder
from ridgebench.study.settings import StudySettings
from ridgebench.tables.options import DataFile

RANDOM = np.random.default_rng(0)
FRAME = pd.DataFrame(RANDOM.normal(size=(24, 3)).round(3), columns=["y", "a", "b"])


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved_model(target="y", **options):
    """Save a model of t.csv in which every encoded column has its own weight."""
    data = study_dataset(StudySettings("t.csv", target, **options))
    encoder = learn_encoder(data.features)
    weights = np.sqrt(np.arange(encoder.transform(data.features).shape[1]) + 2)
    columns = data.number_columns, data.text_columns
    predictor = LinearPredictor(weights)
    model = StudyModel("ridge", target, None, *columns, encoder, predictor, data.reading)
    save(model, "model.npz")
    return model, predictor.predict(encoder.transform(data.features))


def predicted(text=None):
    if text is not None:
        Path("t.csv").write_text(text)
    return predict_file("model.npz", DataFile("t.csv"))[0]["prediction"]


@pytest.mark.parametrize(
    ("cells", "options", "pandas_options"),
    [
        (["TRUE", "FALSE", "NA"], {}, {}),
        (["true", "false", "True"], {}, {}),
        (["NA", "None", "", "brick"], {}, {}),
        (["NA", "SE", "FI"], {}, {}),
        (["01", "2.50", "3.0", ""], {"text": ["c"]}, {}),
        (["1", "2", "-9"], {"text": ["c"], "missing": ["-9"]}, {}),
        (["2024-03-01", "2024-04-01", ""], {"text": ["c"]}, {"parse_dates": ["c"]}),
        (["1.5", "?", "$1,200"], {}, {}),
        (["1.5", "-999", "-999.0", "4"], {"missing": ["-999"]}, {}),
    ],
)
def test_a_dataframe_and_its_file_predict_as_in_training(cells, options, pandas_options):
    frame = FRAME.rename(columns={"a": " a"}).assign(c=np.resize(cells, len(FRAME)))
    frame.to_csv("t.csv", index=False)
    model, expected = saved_model(**options)
    assert "c" in model.number_columns + model.text_columns
    assert_allclose(predicted(), expected)
    assert_allclose(model.predict(pd.read_csv("t.csv", **pandas_options)), expected)


def test_categories_that_pandas_has_merged_get_a_warning():
    FRAME.assign(c=["NA", "None"] * 12).to_csv("t.csv", index=False)
    model, expected = saved_model(text=["c"])
    with pytest.warns(UserWarning, match="matches 2 of"):
        model.predict(pd.read_csv("t.csv"))
    assert_allclose(model.predict(pd.read_csv("t.csv", dtype=str, na_filter=False)), expected)


@pytest.mark.parametrize(
    ("columns", "gaps", "spelled"),
    [
        (["a", "b"], "a,b\n,\n1,2\n\n,\n", "a,b\nNA,NA\n1,2\nNA,NA\n"),
        (["a", "b"], "a\tb\n1\t2\n\t\n", "a,b\n1,2\nNA,NA\n"),
        (["a"], 'a\n1\n\n""\n2\n""\n\n', "a\n1\nNA\nNA\n2\nNA\n"),
    ],
)
def test_a_row_of_gaps_is_a_row(columns, gaps, spelled):
    FRAME[["y", *columns]].to_csv("t.csv", index=False)
    saved_model()
    assert predicted(gaps).tolist() == predicted(spelled).tolist()


@pytest.mark.parametrize("target_is_last", [False, True])
def test_columns_without_names_must_keep_their_places(target_is_last):
    frame = FRAME.assign(n=range(24))[list("naby" if target_is_last else "yabn")]
    frame.to_csv("t.csv", index=False, header=False)
    model, expected = saved_model("4" if target_is_last else "1", header=False)
    assert_allclose(model.predict(pd.read_csv("t.csv", header=None)), expected)
    assert_allclose(predicted(frame.assign(y="").to_csv(index=False, header=False)), expected)
    with pytest.raises(ValueError, match=r"has 5 column.*by position"):
        predicted(frame.to_csv(header=False))
    without_target = frame.drop(columns="y").to_csv(index=False, header=False)
    if target_is_last:
        assert_allclose(predicted(without_target), expected)
    else:
        with pytest.raises(ValueError, match=r"has 3 column.*by position"):
            predicted(without_target)
        with pytest.raises(ValueError, match="by position"):
            model.predict(pd.read_csv("t.csv", header=None))


@pytest.mark.parametrize("zero_based", [False, True])
def test_svmlight_features_keep_their_first_index(zero_based):
    dump_svmlight_file(FRAME[["a", "b"]], FRAME.y, "t.csv", zero_based=zero_based)
    model, expected = saved_model()
    assert_allclose(predicted(), expected)
    assert_allclose(predicted(f"0 {2 - zero_based}:5\n"), model.predict([[0, 5]]))
    dump_svmlight_file(FRAME[["a", "b"]], FRAME.y, "t.csv", zero_based=not zero_based)
    with pytest.raises(ValueError, match="counts its features from"):
        predicted()
