"""What `ridgebench compare` and `ridgebench pin` do around the workflow."""

from dataclasses import replace
from typing import Any

from sklearn.base import is_classifier, is_regressor

from ridgebench.study.comparison.plan import plan_comparison
from ridgebench.study.comparison.settings import (
    COLLECTIONS,
    PINNED_COMPARISONS,
    RESULTS,
    Comparison,
)
from ridgebench.study.methods import parse_methods
from ridgebench.study.outside import trial_estimator
from ridgebench.study.pinning import write_pin
from ridgebench.study.settings import plain_name, safe_name
from ridgebench.suite.data.declarations import read_datasets
from ridgebench.suite.run.launch import launch
from ridgebench.suite.run.plan import own_papers_dir, setting
from ridgebench.suite.run.provenance import RECORDS, is_current, read_provenance


def compare(comparison: Comparison, name: str | None, cores: int | None, folders: list[str]) -> int:
    """Report any mistake in one line, then run the comparison and return the exit code."""
    outside = [trial_estimator(each) for each in parse_methods(comparison.model) if each.estimator]
    if not comparison.datasets:
        comparison = replace(comparison, datasets=[comparison.task or _suited_collection(outside)])
    folders = folders or setting("data_dirs")
    plan = plan_comparison(comparison, read_datasets(own_papers_dir()), folders)
    for source in plan.sources.values():
        if folder := source.local_folder(folders):
            source.read(folder, plan.task)
    if name is None:
        words = [w for w in comparison.datasets if isinstance(w, str) and w in COLLECTIONS]
        first, *others = words if words == comparison.datasets else plan.sources
        name = safe_name(first + f"-and-{len(others)}-more" * bool(others))
    only = {plain_name(name, "comparison"): comparison.given()}
    return run([name], cores, {"only_comparisons": only, "data_dirs": folders})


def run(names: list[str], cores: int | None, config: dict[str, Any]) -> int:
    """Run the workflow's comparisons, and print the summaries of these."""
    status = launch(["comparisons"], cores=cores, config=config)
    for name in [] if status else names:
        print("\n" + (RESULTS / name / "summary.txt").read_text(encoding="utf-8"))
        print(f"Report: {RESULTS / name / 'report.html'}")
    return status


def pin(name: str) -> list[str]:
    """Pin a finished comparison with its settings, and say what was written."""
    if not _is_current(name):
        raise ValueError(
            f"The comparison {name!r} is unfinished or out of date; run it again first"
        )
    text = (RESULTS / name / "comparison.json").read_text(encoding="utf-8")
    return write_pin(f"comparisons/{name}", RESULTS / name, PINNED_COMPARISONS, text)


def _is_current(name: str) -> bool:
    """Tell whether the summary, and each run that it read, still rest on the present files."""
    summary = str(RECORDS / "comparisons" / f"{name}.json")
    job = read_provenance(summary)
    runs = [file for file in job.sources if file.startswith(str(RECORDS))] if job else []
    return all(map(is_current, [summary, *runs]))


def _suited_collection(estimators: list[Any]) -> str:
    for estimator in estimators:
        if hasattr(estimator, "__sklearn_tags__"):
            if is_classifier(estimator):
                return "classification"
            if is_regressor(estimator):
                return "regression"
    raise ValueError(f"Name datasets, or one of the collections {' and '.join(COLLECTIONS)}")
