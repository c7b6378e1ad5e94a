"""Run experiments, their checks and their figures directly, while writing them."""

import time
from collections.abc import Sequence
from pathlib import Path

from ridgebench.suite.checks.compare import check_paper
from ridgebench.suite.checks.reference import read_reference
from ridgebench.suite.checks.verdict import closing_lines, describe, has_failed
from ridgebench.suite.data.declarations import read_datasets
from ridgebench.suite.data.fetch import fetch
from ridgebench.suite.errors import SuiteError
from ridgebench.suite.layout import TUTORIALS
from ridgebench.suite.results import Results
from ridgebench.suite.run.catalog import Script, find_papers
from ridgebench.suite.run.combinations import combinations
from ridgebench.suite.run.experiment import run_on_fetched
from ridgebench.suite.run.plan import own_papers_dir, setting
from ridgebench.suite.run.sweep import join


def try_out(name: str, out: Path, data_dirs: Sequence[str] | None, *, show: bool) -> int:
    """Run `paper` or `paper/experiment`, print how its checks came out, and return an exit code."""
    paper_name, _, only = name.partition("/")
    own = find_papers(own_papers_dir(), paper_name)
    paper = (find_papers(TUTORIALS, paper_name) | own).get(paper_name)
    scripts = _with_needs(paper.experiments, only) if paper else []
    if paper is None or not scripts:
        raise SuiteError(f"there is no experiment named {name}")
    reference = read_reference(paper.reference) if paper.reference.exists() else {}
    datasets = read_datasets(own_papers_dir())
    data_dirs = setting("data_dirs") if data_dirs is None else data_dirs
    rows, missing = [], []
    for script in scripts:
        folder = out / "tables" / paper.name / script.name
        checks = reference.get(script.name, {})
        start = time.process_time()
        fetched = [out / "resources" / dataset for dataset in script.datasets]
        missing += [fetch(datasets[data.name], data, data_dirs).missing for data in fetched]
        _run(script, folder, fetched, out)
        ran = time.process_time()
        if script.figures:
            from ridgebench.suite.report.figures import draw_figures

            figures = out / "figures" / paper.name
            draw_figures(script.figure_script, Results(folder, checks), figures)
        drew = time.process_time()
        print(f"{script.name}: {ran - start:.1f} CPU seconds, and {drew - ran:.1f} for figures")
        rows += check_paper(paper.name, {script.name: checks}, {script.name: folder})
    print(*(map(describe, rows) if show else ()), *closing_lines(rows), sep="\n")
    return int(has_failed(rows) or (paper_name in own and any(missing)))


def _with_needs(scripts: Sequence[Script], only: str) -> list[Script]:
    wanted = {only} if only else {script.name for script in scripts}
    for script in reversed(scripts):
        if script.name in wanted:
            wanted.update(script.needs)
    return [script for script in scripts if script.name in wanted]


def _run(script: Script, folder: Path, datasets: list[Path], out: Path) -> None:
    needs = [folder.with_name(name) for name in script.needs]
    if not (every := combinations(script)):
        return run_on_fetched(script.path, folder, datasets, needs)
    parts = [out / "sweeps" / script.full_name / combination.name for combination in every]
    for combination, part in zip(every, parts, strict=True):
        run_on_fetched(script.path, part, datasets, needs, combination.params)
    join([combination.params for combination in every], parts, folder)
