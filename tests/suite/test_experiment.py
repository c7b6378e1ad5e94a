import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml

from ridgebench.suite.__main__ import main
from ridgebench.suite.checks.reference import read_reference
from ridgebench.suite.errors import SuiteError
from ridgebench.suite.layout import TUTORIALS, WORKFLOW
from ridgebench.suite.report import latex
from ridgebench.suite.report.markup import markdown_text, report_text
from ridgebench.suite.report.style import drawing, mark_published, plain
from ridgebench.suite.results import Results
from ridgebench.suite.run.experiment import run_script
from ridgebench.suite.run.plan import make_plan, restore_types

CONFIG = {"papers_dir": "papers", "tutorials": "all", "require": []}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text=""):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def run(body, head=""):
    write("papers/own/select.py", f"{head}\ndef run(experiment):\n    {body}\n")
    run_script("papers/own/select.py", "out", {})
    return Results("out")


def test_values_and_tables_keep_every_digit():
    results = run(
        "experiment.values(third=1 / 3, grid=[[1, 2], [3, float('nan')]]);"
        "experiment.table('t', [{'x': 1 / 3, 'ok': True}, {'x': 2, 'ok': False}], name='NA')"
    )
    assert results.value("third") == 1 / 3
    np.testing.assert_array_equal(results.value("grid"), [[1, 2], [3, np.nan]])
    assert results.select("t.x", {}).tolist() == [1 / 3, 2]
    expected = {"x": pytest.approx([1 / 3, 2]), "ok": [True, False], "name": ["NA", "NA"]}
    assert results.table("t").to_dict("list") == expected
    assert results.select("t.ok", {}).tolist() == [1, 0]


def test_a_script_reads_its_helpers_and_listed_files():
    write("papers/own/_helper.py", "FACTOR = 2")
    write("papers/own/n.txt", "21")
    head = "from ._helper import FACTOR\nFILES = ['n.txt']"
    body = "experiment.value('n', FACTOR * int(experiment.file('n.txt').read_text()))"
    assert run(body, head).value("n") == 42


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("experiment.load('wine')", "list it in DATASETS"),
        ("experiment.file('n.txt')", "list it in FILES"),
        ("experiment.value('x', 'text')", "not a number"),
        ("experiment.value('x', 1); experiment.value('x', 2)", "already recorded"),
        ("experiment.table('t', a=[1], b=[1, 2])", "one length"),
        ("experiment.table('../t', a=[1])", "new name"),
    ],
)
def test_mistakes_in_a_script(body, cause):
    with pytest.raises(SuiteError, match=cause):
        run(body)


@pytest.mark.parametrize(
    ("files", "settings", "cause"),
    [
        ({"own/a.py": "DATASETS = ['iris']"}, {}, "a.py names 'iris'"),
        ({"own/a.py": "DATASETS = 'wine'"}, {}, "line 1: DATASETS must be a list"),
        ({"own/a.py": "\ndef run(:"}, {}, "a.py, line 2"),
        ({"own/My test.py": ""}, {}, "lower-case"),
        ({"own/a.py": "", "own/reference.yml": ""}, {}, "name it reference.yaml"),
        ({"svm_lab/a.py": ""}, {}, "svm_lab is taken"),
        ({"own/a.py": "", "own/figures/a.py": "def curve(f, r): pass"}, {}, "caption"),
        ({}, {"require": ["housng"]}, "`require` names 'housng'"),
        ({}, {"tutorials": ["svm"]}, "`tutorials` names 'svm'"),
    ],
)
def test_mistakes_are_found_before_anything_runs(files, settings, cause):
    for name, text in files.items():
        write(f"papers/{name}", text)
    with pytest.raises(SuiteError, match=re.escape(cause)):
        make_plan(CONFIG | settings)


def test_every_built_in_experiment_is_checked():
    for paper in make_plan(CONFIG).papers.values():
        assert read_reference(paper.reference).keys() == {s.name for s in paper.experiments}


def test_trying_an_experiment_reports_its_checks(capsys):
    run("experiment.value('x', 2)")
    entry = "select: {x: {place: here, published: 3}}"
    write("papers/own/reference.yaml", f"format: 1\nexperiments: {{{entry}}}")
    assert main(["try", "own/select", "--out", "trial"]) == 1
    assert "failed own/select/x: ours 2, expected 3" in capsys.readouterr().out


def test_trying_an_experiment_follows_the_settings():
    write("config/config.yaml", "papers_dir: mine\ndata_dirs: [tables]")
    write("tables/t.csv", "a,y\n1,2\n")
    write("mine/own/datasets.yaml", "t: {files: {t.csv: {verify: false}}}")
    write("mine/own/fit.py", "DATASETS = ['t']\ndef run(e): e.value('n', len(e.load('t').files))")
    assert main(["try", "own", "--out", "trial"]) == 0
    assert Results("trial/tables/own/fit").value("n") == 1
    assert main(["try", "own", "--out", "trial", "--data-dirs"]) == 1


def test_a_figure_has_the_same_bytes_on_a_later_day(monkeypatch):
    def draw(day):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", str(86400 * day))
        with drawing("figure", ("png", "pdf", "svg")) as figure:
            axes = figure.subplots()
            mark_published(axes, [1, 2], [3, 4], ms=2)
            axes.set_title(plain(r"$\broken{$"))
        return {path.name: path.read_bytes() for path in Path().iterdir()}

    assert len(first := draw(1)) == 3
    assert draw(2) == first


def test_latex_macros():
    values = {"n": 506.0, "error": 23.7, "tiny": -1.23456e-7, "gone": np.nan, "a}b": 1.0}
    rows = [
        {"tutorial": "p", "experiment": "e", "metric": k, "value": v} for k, v in values.items()
    ]
    assert latex.macros(rows, digits=4).splitlines()[-3:] == [
        r"\defineresult{p/e/n}{\ensuremath{506}}",
        r"\defineresult{p/e/error}{\ensuremath{23.70}}",
        r"\defineresult{p/e/tiny}{\ensuremath{-1.235\times10^{-7}}}",
    ]


def test_text_stays_text():
    from docutils.core import publish_doctree
    from jinja2 import Template

    text = ".. raw:: html <b>{{ 1 + 1 }} {% if %} {# *a* `b` c_ |d| \\"
    assert publish_doctree(Template(report_text(text)).render()).astext() == text
    assert markdown_text("a_b | <i> _c_") == r"a_b \| \<i\> \_c\_"
    assert latex.escape(r"5% \input{x}_") == r"5\% \textbackslash{}input\{x\}\_"


def test_a_copy_of_a_tutorial_runs_as_your_own_paper(capsys):
    shutil.copytree(TUTORIALS / "rlscore_regression", "papers/mine")
    assert main(["try", "mine/housing_linear", "--out", "trial", "--data-dirs"]) == 0
    assert " reproduced" in capsys.readouterr().out
    assert Path("trial/figures/mine/housing_penalty_curve.png").exists()


def test_only_your_own_papers_require_their_data():
    write("papers/own/a.py", "DATASETS = ['davis']")
    required = make_plan(CONFIG | {"require": ["wine"]}).required
    assert required["own"] == ["davis"]
    assert required["rlscore_prediction"] == []
    assert required["rlscore_regression"] == ["wine"]
    assert required["all"] == ["davis", "wine"]


def test_settings_nested_on_the_command_line_get_their_types_back():
    schema = yaml.safe_load((WORKFLOW / "schemas/config.schema.yaml").read_text())
    study = {"file": "7", "target": "3", "folds": "3", "header": "False", "seed": "x"}
    restored = restore_types({"studies": {"s": study}, "unknown": {"a": "1"}}, schema)
    assert restored["studies"]["s"] == study | {"folds": 3, "header": False}
    assert restored["unknown"] == {"a": "1"}
