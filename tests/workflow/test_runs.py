import bz2
import os
import shutil

import yaml

from ridgebench.suite.layout import ROOT

PERTURBATION = """
_exact_solve = LinearRidge.solve
LinearRidge.solve = lambda self, penalty: _exact_solve(self, penalty * 1.001)
"""


def copy_with_one_experiment(checkout):
    """Copy the project, keeping of the tutorials only linear RLS on housing and its checks."""
    for folder in ("src", "workflow", "config"):
        shutil.copytree(ROOT / folder, checkout / folder)
    shutil.copy(ROOT / "environment.yml", checkout)
    for script in (checkout / "workflow/scripts/experiments/rlscore_regression").glob("[!_]*.py"):
        if script.stem != "housing_linear":
            script.unlink()
    shutil.rmtree(checkout / "workflow/scripts/figures")
    path = checkout / "config/reference/rlscore_regression.yaml"
    reference = yaml.load(path.read_text(), yaml.BaseLoader)
    reference["experiments"] = {"housing_linear": reference["experiments"]["housing_linear"]}
    path.write_text(yaml.safe_dump(reference))


def test_a_slightly_wrong_solver_is_rerun_and_fails(project, tmp_path):
    copy_with_one_experiment(checkout := tmp_path / "checkout")
    project.environment["PYTHONPATH"] = str(checkout / "src")
    project.write("config/config.yaml", "tutorials: [rlscore_regression]")
    project.run()
    assert set(project.statuses().values()) == {"reproduced"}
    assert project.run().count("Job ") == 1

    with (checkout / "src/ridgebench/solvers/ridge/__init__.py").open("a") as source:
        source.write(PERTURBATION)
    output = project.run(status=1)
    assert "Fetch" not in output
    assert "failed rlscore_regression/housing_linear/default_test_error" in output
    assert project.statuses()["default_test_error"] == "failed"
    assert "checks failed" in project.read("results/report.html")
    assert "default_test_error" in project.read("results/summary.md")


def test_missing_data_is_loud_and_is_picked_up_later(small_paper):
    project = small_paper
    # E2006 has no checksum, so a file of our own can stand for it.
    body = "experiment.value('x', len(experiment.load('e2006').y))"
    project.write("papers/own/fit.py", f"DATASETS = ['e2006']\ndef run(experiment): {body}\n")
    project.write("config/config.yaml", "{tutorials: [], require: [e2006]}")
    assert "FAILED, as it is required" in project.run(status=1)
    advice = "put E2006.train.bz2 in data/"
    assert advice in project.read("results/checks.tsv")
    assert advice in project.read("results/summary.md")

    project.write("config/config.yaml", "tutorials: []")
    assert f"NOT RUN, 1 checks. Dataset e2006 is missing: {advice}" in project.run("own")
    assert project.statuses("results/checks/own.tsv") == {"x": "not_run"}

    (project.folder / "data").mkdir()
    (project.folder / "data/E2006.train.bz2").write_bytes(bz2.compress(b"1 1:2\n3 1:4\n"))
    project.run("own")
    assert project.statuses("results/checks/own.tsv") == {"x": "reproduced"}
    assert not (project.folder / "results/summary.md").exists()


def test_a_changed_reference_or_script_is_noticed_whatever_its_date(small_paper):
    project = small_paper

    def change(name, old, new):
        project.write(name, project.read(name).replace(old, new))
        os.utime(project.folder / name, (1, 1))

    project.run("own")
    change("papers/own/reference.yaml", "published: 2", "published: 3")
    assert "Run own/fit" not in project.run("own", status=1)
    change("papers/own/fit.py", "2", "1 / 0")
    assert "ZeroDivisionError" in project.run("own", status=1)
    assert not (project.folder / "results/checks/own.tsv").exists()


def test_a_misspelt_setting_is_refused(project):
    assert "'requier' was unexpected" in project.run("--config", "requier=[wine]", status=1)
