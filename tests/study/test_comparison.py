import math
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

from ridgebench.cli import main
from ridgebench.study.comparison.job import Run, run_method
from ridgebench.study.comparison.outputs import write_outputs
from ridgebench.study.comparison.plan import plan_comparison
from ridgebench.study.comparison.ranks import fewest_datasets, holm, rank_methods
from ridgebench.study.comparison.settings import COLLECTIONS, Comparison
from ridgebench.study.methods import Method
from ridgebench.suite.data.declarations import read_datasets
from ridgebench.suite.tsv import read_rows

REAL = str(Path(__file__).parents[3] / "shared" / "data")
GIVEAWAYS = {"casual", "registered", "logwage", "Today", "Accept", "Enroll", "ID", "train"}
FAULTY = """
import os, pathlib, signal, subprocess, time
import numpy as np

class Faulty:
    def __init__(self, fault):
        self.fault = fault
    def fit(self, X, y):
        exec(self.fault)
    def predict(self, X):
        return np.full(len(X), getattr(self, "value", 0.0))
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = np.random.default_rng(0).normal(size=(30, 3))
    np.savetxt("a.csv", rows, delimiter=",", header="u,v,y", comments="")
    Path("faulty.py").write_text(FAULTY)
    return tmp_path


def plan_of(*datasets, **settings):
    return plan_comparison(Comparison(list(datasets), **settings), read_datasets(), [REAL])


def run_with(fault, time_limit=60):
    data = plan_of({"file": "a.csv", "target": "y"}).sources["a"].read(Path())
    return run_method(data, Method("mine", "faulty.py:Faulty", {"fault": fault}), time_limit)


def test_a_constant_order_has_the_textbook_statistics():
    merits = np.outer(np.arange(1.0, 9), [1, 3, 2])
    ranking = rank_methods(merits, ["c", "a", "b"])
    assert list(ranking.mean_ranks.items()) == [("a", 1), ("b", 2), ("c", 3)]
    # Friedman's statistic is then n(k − 1), and a χ² with 2 degrees of freedom is exponential.
    assert (ranking.friedman, ranking.friedman_p) == pytest.approx((16, math.exp(-8)))
    assert {pair[2:] for pair in ranking.pairs} == {(8, 0, 0, 2 / 256, 6 / 256, True)}
    assert ranking.groups() == []
    fewer = rank_methods(merits[: fewest_datasets(3) - 1], ["c", "a", "b"])
    assert fewer.groups() == [["a", "b", "c"]]
    assert rank_methods(merits[: fewest_datasets(3)], ["c", "a", "b"]).groups() == []


def test_darwins_maize_has_its_known_signed_rank_p():
    leads = [6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75]
    ranking = rank_methods(np.column_stack([leads, np.zeros(15)]), ["crossed", "selfed"])
    assert ranking.pairs[0][2:] == (13, 0, 2, 1352 / 2**15, 1352 / 2**15, True)


def test_holms_correction():
    assert holm(np.array([0.01, 0.04, 0.03, 0.005])) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_failures_share_the_last_places_and_rounding_breaks_no_tie():
    merits = np.array([[np.nan, np.nan, -1e9], [0.1 + 0.2, 0.3, 0.0]])
    assert rank_methods(merits, list("abc")).mean_ranks == {"a": 2, "b": 2, "c": 2}
    assert rank_methods(np.ones((4, 3)), list("abc")).friedman_p == 1


def test_the_unit_of_a_target_does_not_move_the_tests():
    errors = np.random.default_rng(0).uniform(1, 2, size=(9, 3))
    units = 10.0 ** np.arange(9)[:, None]
    first, second = (rank_methods(-e, list("abc"), True) for e in (errors, units * errors))
    assert first == second


@pytest.mark.parametrize(
    ("fault", "status", "cause", "is_retried"),
    [
        ("1 / 0", "failed", "ZeroDivisionError", False),
        ("self.value = np.nan", "failed", "NaN", False),
        ("import a_package_that_is_absent", "failed", "ModuleNotFoundError", True),
        ("os._exit(0)", "crashed", "exit code 0", False),
        ("signal.raise_signal(signal.SIGKILL)", "crashed", "SIGKILL", True),
    ],
)
@pytest.mark.filterwarnings("ignore")
def test_a_failure_is_a_result(folder, fault, status, cause, is_retried):
    run = run_with(fault)
    assert (run.status, run.scores, run.is_worth_retrying) == (status, {}, is_retried)
    assert cause in run.failure


@pytest.mark.filterwarnings("ignore")
def test_the_time_limit_ends_a_method_and_its_workers(folder):
    fault = "pathlib.Path('pid').write_text(str(subprocess.Popen(['sleep', '60']).pid))"
    started = time.monotonic()
    assert run_with(f"{fault}; time.sleep(60)", time_limit=2).status == "timed out"
    assert time.monotonic() - started < 30
    pid = int(Path("pid").read_text())
    states = [each.info["status"] for each in psutil.process_iter(["status"]) if each.pid == pid]
    assert states in ([], [psutil.STATUS_ZOMBIE])


@pytest.mark.filterwarnings("ignore:.*fork")
def test_every_output_shows_a_failure_and_keeps_text_inert(folder):
    plan = plan_of({"file": "a.csv", "target": "y"}, model=["ridge", "my_own=faulty.py:Faulty"])
    baseline = run_method(plan.sources["a"].read(Path()), Method("baseline"), 60)
    ridge = Run(scores={"r2": [-5, -6, -4]}, seconds=0.1)
    row = {"baseline": baseline, "ridge": ridge, "my_own": Run("crashed", "=<script>")}
    write_outputs(folder, plan, {"a": row})
    assert [tuple(each.values()) for each in read_rows(folder / "ranks.tsv")] == [
        *(("ridge", "1.0"), ("my_own", "2.0"))
    ]
    failed = [each for each in read_rows(folder / "scores.tsv") if each["model"] == "my_own"]
    assert [(each["score"], each["failure"]) for each in failed] == [("nan", "'=<script>")] * 3
    assert r"my\_own" in (latex := Path("scores.tex").read_text()) and "crashed" in latex
    page = Path("report.html").read_text()
    assert "my_own crashed on a" in page and "is not significant" in page
    assert "<script>" not in page


@pytest.mark.filterwarnings("ignore:invalid value")  # ionosphere has a constant column
@pytest.mark.parametrize("task", COLLECTIONS)
def test_no_feature_of_a_collection_gives_the_target_away(task):
    plan = plan_of(task)
    assert (plan.task, len(plan.sources)) == (task, 10)
    for source in plan.sources.values():
        if not (place := source.local_folder([REAL])):
            pytest.skip("the collections' files are not here")
        data = source.read(place, task)
        assert not GIVEAWAYS & {*data.number_columns, *data.text_columns}
        assert np.nanmax(abs(np.corrcoef(data.features.numbers.T, data.outcome)[-1, :-1])) < 0.85


def test_a_run_does_not_depend_on_the_other_methods_or_datasets():
    alone = plan_of("hitters", model=["ridge"])
    among = plan_of("regression", model=["mine=sklearn.svm:SVR"])
    assert alone.run_as_json("hitters", "ridge") == among.run_as_json("hitters", "ridge")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("hiters", "'hiters' is no file, no collection"),
        ("hitters sonar", "sonar is for classification and hitters is for regression"),
        ("sonar a.csv --target y", "a.csv is for regression"),
        ("a.csv", "--target must name"),
        ("a.csv --target y --target u", "one for each"),
        ("hitters --target y", "are for files"),
        ("hitters --model logistic", "not one of our models"),
        ("hitters --model ridge=sklearn.svm:SVR", "another name"),
        ("hitters --model mine=absent.py:build", "Cannot make 'mine'"),
        ("hitters --metric auc", "r2, rmse, mae"),
        ("hitters --name ../up", "plain folder name"),
        ("", "Name datasets"),
    ],
)
def test_a_mistake_is_one_line_and_starts_no_job(folder, capsys, arguments, message):
    assert main(["compare", *arguments.split()]) == 2
    assert message in capsys.readouterr().err
    assert not Path("results").exists()
