"""Fixed test sets, repeats, and forward validation."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import dump_svmlight_file
from sklearn.model_selection import TimeSeriesSplit

from ridgebench.study import tables
from ridgebench.study.dataset import study_dataset
from ridgebench.study.designs import designs_of
from ridgebench.study.findings import findings
from ridgebench.study.settings import StudySettings
from ridgebench.study.study import conduct

RANDOM = np.random.default_rng(0)
FRAME = pd.DataFrame(RANDOM.normal(size=(62, 2)), columns=["a", "b"])
FRAME["y"] = FRAME.a + RANDOM.normal(size=62) / 2
DATES = pd.date_range("2020-01-01", periods=62, freq="9D")


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d-%b-%Y", "%b %d, %Y"])
@pytest.mark.parametrize("step", [1, -1])
def test_a_table_in_date_order_is_validated_forward(read, form, step):
    forward, shuffled = designs_of(read(FRAME.assign(when=DATES.strftime(form)[::step])))
    assert (forward.name, shuffled.name) == ("forward", "shuffled")
    rows = np.arange(62)[::step]
    for ours, theirs in zip(forward.splits, TimeSeriesSplit(3).split(rows), strict=True):
        assert list(map(set, ours)) == [set(rows[side]) for side in theirs]


def test_only_a_table_in_order_is_taken_for_a_time_series(read):
    assert read(FRAME.assign(when=DATES), shuffle=True).times is None
    assert read(FRAME.assign(when=RANDOM.permutation(DATES))).times is None
    assert read(FRAME.assign(day=np.arange(62) // 2)).time_column == "day"
    assert read(FRAME.assign(dose=np.arange(62) // 2)).times is None


def test_no_outer_or_inner_fold_trains_on_the_present_or_the_future(read):
    times = RANDOM.integers(0, 15, 62)
    data = read(FRAME.assign(t=times), time="t")
    design = designs_of(data)[0]
    assert "t" not in data.number_columns
    for train, test in design.splits:
        assert times[train].max() < times[test].min()
        for before, after in design.inner_splits(train):
            assert times[train[before]].max() < times[train[after]].min()


def test_the_forward_score_chooses_the_winner(read):
    """Shuffled folds reward interpolating a random walk, which tells nothing of the future."""
    frame = pd.DataFrame({"when": DATES, "a": np.arange(62) / 7, "y": FRAME.b.cumsum()})
    study = conduct(read(frame, model=["kernel-ridge"]))
    assert study.best(study.beside) == "kernel ridge"
    assert (
        study.results["kernel ridge"].scores["r2"].score
        < study.beside["kernel ridge"].scores["r2"].low
    )
    assert study.winner == study.best(study.results)
    assert "Shuffled validation would have reported" in " ".join(findings(study))


def test_a_test_set_is_only_scored_whether_a_file_or_a_column(read):
    FRAME[40:][["y", "b", "a"]].to_csv("test.csv", sep=";", index=False)
    by_file = conduct(read(FRAME[:40], test="test.csv", model=["ridge"]))
    assert_allclose(by_file.model().predict(FRAME[40:]), by_file.results["ridge"].predictions)
    # With its targets turned over the test set prefers the baseline, but it has no say.
    marked = FRAME.assign(train=FRAME.index < 40, y=FRAME.y.where(FRAME.index < 40, -FRAME.y))
    by_column = conduct(read(marked, test_column="train=FALSE", model=["ridge"]))
    assert (by_column.winner, by_column.best(by_column.results)) == ("ridge", "baseline")
    assert_array_equal(by_column.results["ridge"].predictions, by_file.results["ridge"].predictions)


def test_an_svmlight_test_file_may_be_narrower(read):
    dump_svmlight_file(FRAME[["a", "b"]], FRAME.y, "train.svm", zero_based=False)
    dump_svmlight_file(FRAME[["a"]][:5], FRAME.y[:5], "test.svm", zero_based=False)
    data = study_dataset(StudySettings("train.svm", test="test.svm"))
    assert_allclose(data.X[data.is_test], FRAME[["a", "b"]][:5] * [1, 0])


def test_repeats_hold_each_row_out_again_without_counting_it_as_new_evidence(read):
    once, often = (conduct(read(FRAME, repeats=k, model=["ridge"])) for k in (1, 4))
    assert tables.prediction_columns(often)["line"].tolist() == np.arange(2, 64).repeat(4).tolist()
    assert len({tuple(test) for _, test in often.designs[0].splits}) == 12
    widths = [np.ptp(study.results["ridge"].scores["rmse"]) for study in (once, often)]
    assert widths[1] == pytest.approx(widths[0], rel=0.2)


@pytest.mark.parametrize(
    ("column", "options", "message"),
    [
        (["0", "1"], {"test_column": "c"}, "say which of them is meant, as in c=1"),
        (["2020-01-01", "soon"], {"time": "c"}, "line 3, column 'c': every row needs"),
        (["1/2/2020", "3/1/2020", "2/2/2020"], {"time": "c"}, "the day or the month"),
        ([1, 2], {"time": "c"}, "2 time"),
        ([1, 2], {"time": "c", "repeats": 2}, "--time and --repeats cannot"),
        ([1, 2], {"time": "c", "ignore": ["c"]}, "both --ignore and --time"),
    ],
)
def test_unclear_designs_are_refused(read, column, options, message):
    with pytest.raises(ValueError, match=message):
        read(FRAME.assign(c=np.resize(column, 62)), **options)


def test_a_mistake_in_the_test_file_names_that_file(read):
    FRAME[:3].assign(a=[1, "one", 3]).to_csv("test.csv", index=False)
    with pytest.raises(ValueError, match=r"test\.csv, line 3, column 'a'"):
        read(FRAME, test="test.csv")
