"""Where every row has copies in its group, the copies must not count as evidence."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ridgebench.study.candidates import CANDIDATES
from ridgebench.study.dataset import study_dataset
from ridgebench.study.designs import designs_of
from ridgebench.study.methods import Method
from ridgebench.study.scores import lead
from ridgebench.study.settings import StudySettings
from ridgebench.study.validation import prepare, validate

GROUPS = np.arange(80) // 4


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    random, path = np.random.default_rng(0), tmp_path_factory.mktemp("study") / "data.csv"
    frame = pd.DataFrame(random.normal(size=(20, 11))[GROUPS], columns=list("abcdefhijky"))
    frame.assign(g=GROUPS).to_csv(path, index=False)
    return study_dataset(StudySettings(str(path), "y", "g"))


def test_inner_folds_keep_groups_whole_within_every_outer_fold(data):
    trainings = [prepare(data, d, train) for d in designs_of(data) for train, _ in d.splits]
    # A target value names its group. Five outer folds are grouped, and five are not.
    whole = [all(set(t.y[a]).isdisjoint(t.y[b]) for a, b in t.splits) for t in trainings]
    assert whole == [True] * 5 + [False] * 5


@pytest.mark.parametrize("name", list(CANDIDATES["regression"])[1:])
def test_no_model_is_tuned_on_copies_of_its_held_out_rows(data, name):
    training = prepare(data, designs_of(data)[0], np.arange(80))
    curves = CANDIDATES["regression"][name](training).curves
    # Copies are predicted almost exactly, whereas nothing predicts the target of a new group.
    assert min(curve.scores.min() for curve in curves) > 0.3 * training.y.var()


def test_a_lead_has_students_paired_interval_over_the_groups_with_twice_the_variance(data):
    design = designs_of(data)[0]
    results = [validate(data, design, Method(name)) for name in ("ridge", "baseline")]
    errors = [np.abs(data.outcome - r.predictions[design.rows.argsort()])[::4] for r in results]
    low, high = stats.ttest_rel(errors[1], errors[0]).confidence_interval(0.95)
    ours = lead(*(result.replicates["mae"] for result in results), design, "mae")
    assert ours.score == pytest.approx((low + high) / 2)
    assert ours.high - ours.low == pytest.approx(np.sqrt(2) * (high - low))
