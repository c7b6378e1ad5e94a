"""Turn a comparison into its runs, one for each dataset and method."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from ridgebench.study.comparison.settings import COLLECTIONS, Comparison
from ridgebench.study.dataset import StudyData, study_dataset
from ridgebench.study.methods import Method, name_key
from ridgebench.study.metrics import TASK_METRICS
from ridgebench.study.settings import StudySettings, safe_name, study_name
from ridgebench.study.validation import methods_of
from ridgebench.suite.data.archives import is_archive
from ridgebench.suite.data.loading import Data
from ridgebench.suite.data.sources import DatasetSource
from ridgebench.suite.errors import SuiteError, require_known
from ridgebench.suite.tsv import write_table

_SHARED = ("metric", "folds", "repeats", "seed", "model")


class Source(NamedTuple):
    """A user's file, or a `declared` dataset, whose file is known once it has been fetched."""

    settings: StudySettings
    declared: DatasetSource | None

    def read(self, folder: Path, task: str | None = None) -> StudyData:
        """Read the file, or the declared dataset in `folder`, and refuse any other `task`."""
        with TemporaryDirectory() as scratch:
            data = study_dataset(self._located(folder, Path(scratch)))
        # Told from the values, counts would split a set of regressions into two tasks.
        if data.task == "counts" and not self.settings.task:
            data.task = "regression"
        if task not in (None, data.task):
            raise SuiteError(
                f"{self.settings.file} is for {data.task}, but the comparison is for {task}. "
                "Compare it apart, or give all one task with --task"
            )
        return data

    def local_folder(self, data_dirs: Sequence[str]) -> Path | None:
        """Return where the data can be read before any job has run."""
        if self.declared is None:
            return Path()
        places = self.declared.places(file := self.declared.files[0], data_dirs)
        return next((p.parent for p in places if p.is_file() and not file.flaw(p)), None)

    def _located(self, folder: Path, scratch: Path) -> StudySettings:
        if (dataset := self.declared) is None:
            return self.settings
        first, *others = (file.name for file in dataset.files)
        if not (dataset.reader or others or is_archive(first)):
            return replace(self.settings, file=str(folder / first))
        data = Data(dataset, folder, scratch)
        if not (hasattr(data, "y") and hasattr(getattr(data, "X", None), "__array__")):
            raise SuiteError(f"{dataset.name} must be one table, or give a dense X and a y")
        columns = dict(enumerate(data.X.T, 1)) | {"y": data.y}
        if (groups := getattr(data, "groups", None)) is not None:
            columns["group"] = groups
        table = scratch / f"{dataset.name}.tsv"
        write_table(table, list(map(str, columns)), zip(*columns.values(), strict=True))
        kept = {key: getattr(self.settings, key) for key in ("task", *_SHARED)}
        return StudySettings(str(table), "y", None if groups is None else "group", **kept)


@dataclass(frozen=True)
class ComparisonPlan:
    """The `sources` by their names in the tables, and the `methods` by their files' stems."""

    comparison: Comparison
    task: str
    metric: str
    sources: dict[str, Source]
    methods: dict[str, Method]

    def run_as_json(self, dataset: str, method: str) -> str:
        """Describe all that one run depends on, and nothing of the other runs."""
        run = {"task": self.task, "time_limit": self.comparison.time_limit}
        settings = replace(self.sources[dataset].settings, metric=self.metric).given()
        return json.dumps(run | {"settings": settings, "method": asdict(self.methods[method])})


def plan_comparison(
    comparison: Comparison, declared: Mapping[str, DatasetSource], data_dirs: Sequence[str]
) -> ComparisonPlan:
    sources = _sources(comparison, declared)
    task = _task(list(sources.values()), data_dirs)
    metric = comparison.metric or TASK_METRICS[task][0]
    require_known([metric], TASK_METRICS[task], f"the metric for {task}")
    methods = {name_key(method.name): method for method in methods_of(comparison.model, task)}
    if len(methods) == 1:
        raise SuiteError("a comparison needs a method besides the baseline")
    return ComparisonPlan(comparison, task, metric, sources, methods)


def _sources(comparison: Comparison, declared: Mapping[str, DatasetSource]) -> dict[str, Source]:
    entries: list[Any] = []
    for entry in comparison.datasets:
        members = COLLECTIONS.get(entry, [entry]) if isinstance(entry, str) else [entry]
        entries += [member for member in members if member not in entries]
    sources = [_source(entry, comparison, declared) for entry in entries]
    stems = [s.declared.name if s.declared else study_name(s.settings.file) for s in sources]
    names = [
        stem if stems.count(stem) == 1 else safe_name(f"{s.settings.file} {s.settings.target}")
        for stem, s in zip(stems, sources, strict=True)
    ]
    for name in (name for name in names if names.count(name) > 1):
        raise SuiteError(f"two datasets would be called {name!r}; rename a file")
    return dict(zip(names, sources, strict=True))


def _source(entry: Any, comparison: Comparison, declared: Mapping[str, DatasetSource]) -> Source:
    dataset = declared.get(entry) if isinstance(entry, str) else None
    if isinstance(entry, str):
        entry = {"file": entry} | (dataset.options if dataset else {})
    for key in sorted(entry.keys() & set(_SHARED)):
        raise SuiteError(f"{entry['file']}: {key} is a setting of the whole comparison")
    if not (dataset or Path(entry["file"]).is_file()):
        raise SuiteError(
            f"{entry['file']!r} is no file, no collection ({', '.join(COLLECTIONS)}) and no "
            f"dataset ({', '.join(sorted(declared))})"
        )
    shared = {k: v for k, v in comparison.given().items() if k in ("task", *_SHARED)}
    return Source(StudySettings(**entry | shared | {"model": []}), dataset)


def _task(sources: list[Source], data_dirs: Sequence[str]) -> str:
    """Return the task that the datasets state, or else that of the first one at hand."""
    stated = {source.settings.task: source.settings.file for source in sources}
    if len(tasks := sorted(filter(None, stated))) > 1:
        examples = " and ".join(f"{stated[task]} is for {task}" for task in tasks)
        raise SuiteError(f"a comparison has one task, but {examples}")
    if tasks:
        return tasks[0]
    for source in sources:
        if folder := source.local_folder(data_dirs):
            return source.read(folder).task
    raise SuiteError("no dataset is here yet to tell the task from, so please give --task")
