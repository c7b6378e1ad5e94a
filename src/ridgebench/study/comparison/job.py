"""Validate one method on one dataset, in a process that may crash or be stopped."""

import json
import math
import multiprocessing
import signal
import statistics
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from ridgebench.study.candidates import BASELINE
from ridgebench.study.dataset import StudyData
from ridgebench.study.designs import Design, designs_of, fold_columns
from ridgebench.study.methods import Method
from ridgebench.study.outside import trial_estimator
from ridgebench.study.validation import validate
from ridgebench.suite.run.imports import imported_files, note_imported
from ridgebench.suite.tsv import write_text

# Installing a package or freeing memory mends these, and no record would show it.
_PASSING_CAUSES = ("ModuleNotFoundError", "ImportError", "MemoryError", "SIGKILL")


@dataclass(frozen=True)
class Run:
    """`scores` holds each metric's score and interval, unless there is a `failure`.

    `seconds` is the median time to tune and fit on a fold, so a first fold's compiling is not in
    it. The baseline's run also describes the `dataset`.
    """

    status: str = "ok"
    failure: str = ""
    scores: dict[str, Any] = field(default_factory=dict)
    seconds: float | None = None
    warnings: list[str] = field(default_factory=list)
    dataset: dict[str, Any] = field(default_factory=dict)

    @property
    def is_worth_retrying(self) -> bool:
        return any(cause in self.failure for cause in _PASSING_CAUSES)

    def write(self, path: Path) -> None:
        write_text(path, json.dumps(asdict(self)))


def read_run(path: str | Path) -> Run:
    return Run(**json.loads(Path(path).read_bytes()))


def run_method(data: StudyData, method: Method, time_limit: float) -> Run:
    design = designs_of(data)[0]
    with TemporaryDirectory() as scratch:
        result, imports = Path(scratch, "run.json"), Path(scratch, "imports.json")
        # A fork repeats no import, and imports take longer than most fits.
        child = multiprocessing.get_context("fork").Process(
            target=_validate, args=(data, design, method, result, imports)
        )
        child.start()
        try:
            child.join(time_limit)
        finally:
            if (code := child.exitcode) is None:
                _kill(child.pid)
                child.join()
        note_imported(json.loads(imports.read_bytes()) if imports.exists() else [])
        run = read_run(result) if result.exists() else _unfinished(code, time_limit)
    return replace(run, dataset=_describe(data, design)) if method.name == BASELINE else run


def _validate(data: StudyData, design: Design, method: Method, result: Path, imports: Path) -> None:
    def write_imports() -> None:
        write_text(imports, json.dumps(list(map(str, imported_files()))))

    if method.estimator:
        with suppress(ValueError):  # `validate` meets it again
            trial_estimator(method)
        write_imports()  # after a crash too, an edit to one of these must rerun the job
    outcome = validate(data, design, method, report=print)
    write_imports()
    if not math.isfinite(outcome.scores.get(data.metric, [math.nan])[0]):
        run = Run("failed", outcome.failure or f"its {data.metric} is infinite or undefined")
    else:
        seconds = statistics.median(fold.seconds for fold in outcome.folds)
        run = Run(scores=outcome.scores, seconds=seconds, warnings=outcome.warnings)
    run.write(result)


def _kill(pid: int | None) -> None:
    """End a process and the workers that it has started."""
    for process in [parent := psutil.Process(pid), *parent.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def _unfinished(code: int | None, time_limit: float) -> Run:
    if code is None:
        return Run("timed out", f"it passed the time limit of {time_limit:g} s")
    names = {-each.value: each.name for each in signal.Signals}
    return Run("crashed", f"its process ended with {names.get(code, f'exit code {code}')}")


def _describe(data: StudyData, design: Design) -> dict[str, Any]:
    classes = f" ({len(data.target.classes)} classes)" if data.target.classes else ""
    by = data.time_column or data.settings.groups
    return {
        "rows": f"{len(data.outcome):,}",
        "features": f"{data.features.numbers.shape[1] + len(data.text_columns):,}",
        "target": "column " * (not data.settings.header) + data.target.name + classes,
        "validation": f"{design.name} by {by}" if by else design.name,
        "notes": data.notes.important,
        "folds": {name: cells.tolist() for name, cells in fold_columns(data, [design]).items()},
    }
