"""The real jobs. scikit-learn is the one peer that the tests' own environment has."""

import ast
import importlib
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegressionCV

import ridgebench.learner
from workflow.benchmarks import catalog, exchange
from workflow.benchmarks.__main__ import main
from workflow.benchmarks.catalog import OURS, Catalog, Data

CATALOG = Catalog()
SOURCES = Path(catalog.__file__).parent
IN_PROCESS = [task for task in CATALOG.tasks.values() if task.in_process]


def spoiled(answer):
    if isinstance(answer, (list, tuple)):
        return [spoiled(part) for part in answer]
    if isinstance(answer, np.ndarray) and answer.dtype.kind == "i":
        return answer + (answer < answer.max())
    return float(answer) + 1 if isinstance(answer, str) else answer * 1.1


@pytest.mark.parametrize("task", IN_PROCESS, ids=lambda task: task.name)
def test_on_its_first_case_a_judge_accepts_our_answer_and_refuses_a_spoiled_one(task, tmp_path):
    if task.name == "logistic-cv" and not hasattr(LogisticRegressionCV(), "use_legacy_attributes"):
        pytest.skip("the entry is written for a later scikit-learn, which the benchmarks pin")
    case = next(iter(task.cases.values()))
    data, ours, theirs = Data(**case.make()), [], []
    for number, entry in enumerate(task.entries):
        if entry.peer == OURS or (entry.peer == "scikit-learn" and "cores" not in entry.variant):
            result = entry.call(CATALOG.peers[entry.peer].load(), data)()
            exchange.save(entry.read(result, data), tmp_path / str(number))
            (ours if entry.peer == OURS else theirs).append(exchange.load(tmp_path / str(number)))
    for other in ours + theirs:
        assert all(task.judge(data, answer, other).agrees for answer in ours)
        assert not task.judge(data, spoiled(ours[0]), other).agrees


def test_every_case_has_our_entry_and_a_peers():
    for task in CATALOG.tasks.values():
        for case in task.cases.values():
            sides = {entry.peer == OURS for entry in task.entries if entry.runs(case)}
            assert sides == {True, False}, (task.name, case.name)
            assert case.warm_up in {None, *task.cases}, (task.name, case.name)


def test_every_learner_has_a_job():
    text = "".join(path.read_text() for path in (SOURCES / "jobs").glob("*.py"))
    assert [name for name in ridgebench.learner.__all__ if f".{name}" not in text] == []


def test_what_the_peers_import_is_python_3_6():
    for path in SOURCES.rglob("*.py"):
        if path.name != "__main__.py" and path.parent.name != "harness":
            ast.parse(path.read_text(encoding="utf-8"), path.name, feature_version=(3, 6))


def test_the_docs_add_a_job_and_a_peer_with_one_file_each(tmp_path, monkeypatch):
    page = (SOURCES.parents[1] / "docs" / "benchmarks.md").read_text(encoding="utf-8")
    job, peer = re.findall(r"```py\n(.*?)```", page, flags=re.DOTALL)
    copy = shutil.copytree(SOURCES, tmp_path / "extended_benchmarks")
    (copy / "jobs" / "new.py").write_text(job)
    (copy / "peers" / "new.py").write_text(peer)
    monkeypatch.syspath_prepend(tmp_path)
    extended = importlib.import_module("extended_benchmarks.catalog").Catalog()
    assert "skglm" in [entry.peer for entry in extended.tasks["lasso-fit"].entries]
    task = extended.tasks["polynomial-fit"]
    data = Data(**task.cases["30x5"].make())
    model = task.entries[0].call(ridgebench, data)()
    assert task.read(model, data).shape == (len(data.X_test),)


def test_a_timed_fit_includes_a_predictor_that_is_built_on_first_use():
    built = []

    class Lazy:
        predictor = property(built.append)

    entry = catalog.Entry(OURS, "learner", lambda library, data: Lazy, read=None, skip="")
    assert [entry.call(None, None)()] == built


def test_the_commands_list_and_profile_jobs_by_pattern(capsys):
    main(["list", "^sqerror/30/"])
    assert capsys.readouterr().out.split()[:4] == ["sqerror/30", "2×", "learner,", "rlscore,"]
    main(["profile", "^sqerror/30/"])
    assert "sqerror_measure.py" in capsys.readouterr().out
    with pytest.raises(SystemExit, match="No job matches"):
        main(["run", "nothing at all"])
