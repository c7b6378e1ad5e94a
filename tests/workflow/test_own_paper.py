"""Follow the docs pages on starting a paper and on using the workflow as a module."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from ridgebench import cli
from ridgebench.suite.layout import ROOT

PAGE = (ROOT / "docs/own-paper.md").read_text()


@pytest.fixture
def demo(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    project.write(".gitignore", "mine")
    assert cli.main(["init", "demo"]) == 0
    return project


def test_init_writes_what_the_page_shows_and_overwrites_nothing(demo, capsys):
    files = re.findall(r"^`(\S+)`\n\n```\w+\n(.*?)```", PAGE, re.MULTILINE | re.DOTALL)
    assert len(files) == 3
    for name, text in files:
        assert text in demo.read(name)
    steps = yaml.safe_load(demo.read(".github/workflows/demo.yml"))["jobs"]["reproduce"]["steps"]
    assert {"run": "ridgebench reproduce demo"} in steps
    assert demo.read(".gitignore") == "mine"
    causes = {"demo": "exists already", "../x": "lower-case", "all": "taken", "svm_lab": "taken"}
    for name, cause in causes.items():
        assert cli.main(["init", name]) == 2
        assert cause in capsys.readouterr().err
    assert [path.name for path in Path("papers").iterdir()] == ["demo"]


def test_reproduce_pin_compile_and_see_a_change_fail(demo, capfd):
    demo.write("papers/other/broken.py", "1 / 0")
    typed = demo.read("papers/demo/reference.yaml")
    assert cli.main(["pin", "demo"]) == 2
    assert "run `ridgebench reproduce demo` first" in capfd.readouterr().err
    demo.run("reproduce", "demo", module="ridgebench.cli")
    assert demo.read("results/manuscript/demo/accuracy.md") in PAGE
    if shutil.which("pdflatex"):
        typeset = ["pdflatex", "-halt-on-error", "demo.tex"]
        subprocess.run(typeset, check=True, stdin=subprocess.DEVNULL, capture_output=True)

    assert cli.main(["pin", "papers/demo"]) == 0
    assert capfd.readouterr().out in PAGE
    assert demo.read("papers/demo/reference.yaml") == typed

    summary = demo.read("papers/demo/summary.py").replace(".max()", ".min()")
    demo.write("papers/demo/summary.py", f"{summary}UNPINNED = ['means.*']\n")
    output = demo.run("reproduce", "demo", module="ridgebench.cli", status=1)
    assert "Run demo/fits" not in output
    assert "1 failed, 33 reproduced" in output
    assert "failed demo/summary/best_accuracy" in output

    earlier = demo.read("papers/demo/pins.yaml")
    assert cli.main(["pin", "demo"]) == 0
    assert "Pinned 26 numbers" in capfd.readouterr().out
    assert demo.read("papers/demo/pins.yaml.1") == earlier


@pytest.mark.parametrize("other", ["results/studies/demo", "results/comparisons/demo"])
def test_pin_refuses_a_name_with_two_meanings(demo, capsys, other):
    Path(other).mkdir(parents=True)
    assert cli.main(["pin", "demo"]) == 2
    assert set(re.findall(r"\S+/demo", capsys.readouterr().err)) == {"papers/demo", other}
    assert cli.main(["pin", "papers/demo"]) == 2
    assert "run `ridgebench reproduce demo` first" in capsys.readouterr().err


def test_the_workflow_as_a_module(small_paper):
    (snakefile,) = re.findall(
        r"```snakemake\n(.*?)```", (ROOT / "docs/workflow.md").read_text(), re.DOTALL
    )
    small_paper.write("Snakefile", snakefile)
    small_paper.run("--cores", "1", module="snakemake")
    assert small_paper.read("count.txt").strip() == "1"
    assert small_paper.statuses() == {"x": "reproduced"}
