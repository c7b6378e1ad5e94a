"""Follow the docs pages on adding a paper and on using the workflow as a module."""

import re
import shutil
import subprocess

from ridgebench.suite.layout import ROOT


def test_the_page_on_your_own_paper(project):
    page = (ROOT / "docs/own-paper.md").read_text()
    files = re.findall(r"^`(\S+)`\n\n```\w+\n(.*?)```", page, re.MULTILINE | re.DOTALL)
    assert len(files) == 5
    for name, text in files:
        project.write(name, text)
    (command,) = re.findall(r"```bash\nridgebench (.*)\n```", page)
    project.run(*command.split(), module="ridgebench.cli")

    assert project.statuses() == {"rows": "reproduced", "best_error": "reproduced"}
    macro = r"\defineresult{rooms/penalty/best_error}{\ensuremath{23.73}}"
    assert macro in project.read("results/latex/rooms.tex")
    assert "The dashed line is the published minimum." in project.read("results/report.html")
    assert (project.folder / "results/figures/rooms/error_by_penalty.pdf").exists()
    if shutil.which("pdflatex"):
        typeset = ["pdflatex", "-halt-on-error", "manuscript.tex"]
        subprocess.run(typeset, cwd=project.folder, check=True, stdin=subprocess.DEVNULL)


def test_the_workflow_as_a_module(small_paper):
    (snakefile,) = re.findall(
        r"```snakemake\n(.*?)```", (ROOT / "docs/workflow.md").read_text(), re.DOTALL
    )
    small_paper.write("Snakefile", snakefile)
    small_paper.run("--cores", "1", module="snakemake")
    assert small_paper.read("count.txt").strip() == "1"
    assert small_paper.statuses() == {"x": "reproduced"}
