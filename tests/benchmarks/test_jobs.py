"""The real jobs. scikit-learn is the one peer that the tests' own environment has."""

import ast
import re
from pathlib import Path

import numpy as np
import pytest
from benchmarks import catalog, exchange, families
from benchmarks.catalog import OURS, Catalog, Data
from benchmarks.harness.commands import main
from benchmarks.harness.race import Job, Run
from benchmarks.harness.rows import rows_of
from sklearn.linear_model import LogisticRegressionCV

import ridgebench.estimators
import ridgebench.learner

CATALOG = Catalog()
SOURCES = Path(catalog.__file__).parent
IN_PROCESS = [task for task in CATALOG.tasks.values() if task.in_process]


def spoiled(answer):
    if isinstance(answer, (list, tuple)):
        return [spoiled(part) for part in answer]
    if isinstance(answer, np.ndarray) and answer.dtype.kind == "i":
        return answer
    return answer * 1.5


@pytest.mark.parametrize("task", IN_PROCESS, ids=lambda task: task.name)
def test_on_its_small_case_our_answer_is_accepted_and_a_spoiled_one_refused(task, tmp_path):
    if task.name == "logistic-cv" and not hasattr(LogisticRegressionCV(), "use_legacy_attributes"):
        pytest.skip("the entry is written for a later scikit-learn, which the benchmarks pin")
    sample, runs = task.small.make(), []
    for number, entry in enumerate(task.entries):
        if entry.peer in (OURS, "scikit-learn") and not re.search("cores|=", entry.variant):
            result = entry.call(CATALOG.peers[entry.peer].load(), Data(**sample))()
            exchange.save(entry.read(result, Data(**sample)), tmp_path / str(number))
            runs.append(Run(entry, [1.0], answer=exchange.load(tmp_path / str(number))))
    # Our own answer stands in for the peers that are not installed.
    ours = next(run for run in runs if run.entry.is_ours)
    runs.append(Run(ours.entry._replace(peer="stand-in"), [1.0], answer=ours.answer))

    def statuses():
        return {row["status"] for row in rows_of(Job(task, task.small, []), sample, runs)}

    assert statuses() == {"agree"}
    ours.answer = spoiled(ours.answer)
    assert "disagree" in statuses()


@pytest.mark.parametrize("family", ["gaussian", "binomial", "poisson", "multinomial", "cox"])
def test_the_penalties_start_where_the_first_column_enters(family):
    data = Data(**families.simulated(family, 100, 5))
    coefs = ridgebench.estimators.glm_path(
        data.X, data.y, family=family, l1_ratio=1, alphas=data.alphas[0] * np.array([1.001, 0.999])
    ).coefs
    assert not coefs[0].any() and coefs[1].any()


def test_approximate_leave_one_out_is_refused_for_a_penalty_far_too_large_or_small():
    data = Data(**families.simulated("binomial", 200, 100))
    task = CATALOG.tasks["l1-logistic-10-fold"]
    by_folds, by_one_fit = (
        entry.read(entry.call(ridgebench, data)(), data) for entry in task.entries_of(OURS)
    )
    assert task.judge(data, by_one_fit, by_folds).agrees
    path = ridgebench.estimators.glm_path(
        data.X, data.y, family="binomial", l1_ratio=1, alphas=data.alphas[[0, -1]]
    )
    for coef, intercept in zip(path.coefs, path.intercepts, strict=True):
        assert not task.judge(data, [None, coef.ravel(), intercept], by_folds).agrees


def test_new_rows_follow_the_simulation():
    data = Data(**families.simulated("binomial", 50000, 30))
    coefs = [data.true_coef, np.roll(data.true_coef, 1)]
    drawn = families.losses_on_new_rows(data, coefs, [0, 0])
    data.X_test, data.y_test = data.X, data.y
    assert drawn == pytest.approx(families.losses_on_new_rows(data, coefs, [0, 0]), rel=0.02)


def test_every_case_has_our_entry_and_a_peers():
    for task in CATALOG.tasks.values():
        for case in task.cases.values():
            sides = {entry.peer == OURS for entry in task.entries if entry.runs(case)}
            assert sides == {True, "memory-map" in task.name}, (task.name, case.name)


def test_what_the_peers_import_is_python_3_6():
    for path in SOURCES.rglob("*.py"):
        if path.name != "__main__.py" and path.parent.name != "harness":
            ast.parse(path.read_text(encoding="utf-8"), path.name, feature_version=(3, 6))


def test_the_manuals_task_runs(tmp_path):
    page = (SOURCES.parents[1] / "docs" / "benchmarks.md").read_text(encoding="utf-8")
    (tmp_path / "polynomial.py").write_text(re.findall(r"```py\n(.*?)```", page, re.DOTALL)[1])
    task = Catalog([tmp_path / "polynomial.py"]).tasks["polynomial-fit"]
    data = Data(**task.small.make())
    model = task.entries[0].call(ridgebench, data)()
    assert task.read(model, data).shape == (len(data.X_test),)


def test_a_timed_fit_includes_a_predictor_that_is_built_on_first_use():
    built = []

    class Lazy:
        predictor = property(built.append)

    entry = catalog.Entry(OURS, "learner", lambda library, data: Lazy, read=None)
    assert [entry.call(None, None)()] == built


def test_the_commands_list_and_profile_jobs_by_pattern(capsys):
    main(["list", "^auc/1000000/"])
    assert capsys.readouterr().out.split()[:4] == ["auc/1000000", "5×", "learner,", "scikit-learn,"]
    main(["profile", "^auc/30/"])
    assert "auc_measure.py" in capsys.readouterr().out
