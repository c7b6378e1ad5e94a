"""Read the `datasets.yaml` files: ours, the user's, and those in the papers' folders."""

import re
from collections.abc import Collection
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ridgebench.suite.data.sources import DatasetSource, SourceFile
from ridgebench.suite.errors import SuiteError, mistakes_in
from ridgebench.suite.layout import CONFIG, WORKFLOW
from ridgebench.suite.text_yaml import (
    as_choice,
    as_mapping,
    as_text,
    as_texts,
    read_yaml,
    require_keys,
)
from ridgebench.tables import options

DATASETS = "datasets.yaml"

_OPTIONS = {key: value for key, value in asdict(options.DataFile("")).items() if key != "file"}
_SOURCES = dict.fromkeys(("credit", "mirror", "origin", "package", "package_values", "reader"), "")
_FILE_KEYS = {"sha256": "", "git_blob": "", "verify": True, "member": ""}
_CHOICES = {"task": options.TASKS, "decimal": options.DECIMALS, "delimiter": options.DELIMITERS}


def read_datasets(papers_dir: str | Path | None = None) -> dict[str, DatasetSource]:
    """Return the built-in datasets. Given a `papers_dir`, the user's join and may replace them."""
    ours = [CONFIG / DATASETS, *sorted(WORKFLOW.glob(f"**/{DATASETS}"))]
    if papers_dir is None:
        return _joined(ours)
    own = [Path("config", DATASETS), *sorted(Path(papers_dir).glob(f"[!._]*/{DATASETS}"))]
    return _joined(ours) | _joined([p for p in own if p.exists() and p.resolve() not in ours])


def require_built_in(names: Collection[str], datasets: dict[str, DatasetSource]) -> None:
    """Refuse a user's dataset in place of one that a built-in paper is about to read."""
    for name, dataset in read_datasets().items() if names else ():
        if name in names and datasets[name] != dataset:
            place = datasets[name].declared_in
            raise SuiteError(f"{place}: a built-in paper has its own {name}; rename yours")


def _joined(paths: list[Path]) -> dict[str, DatasetSource]:
    datasets: dict[str, DatasetSource] = {}
    for path in paths:
        for name, entry in read_yaml(path).items():
            with mistakes_in(f"{path}, {name}"):
                dataset = _dataset(name, entry, path)
                if datasets.setdefault(name, dataset) != dataset:
                    raise ValueError(f"{datasets[name].declared_in} has another of this name")
    return datasets


def _dataset(name: str, entry: Any, path: Path) -> DatasetSource:
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise ValueError("a dataset's name is made of letters, digits, _, - and .")
    defaults = _SOURCES | {"opt_in": False} | _OPTIONS
    require_keys(as_mapping(entry, "a dataset"), {"files"}, set(defaults))
    keys = _typed({key: value for key, value in entry.items() if key != "files"}, defaults)
    for key in ("mirror", "origin"):
        if key in keys and not re.match("https?://[^/]", keys[key]):
            raise ValueError(f"{key} must start with https:// or http://; local files go in data/")
    if not (files := [_file(*item) for item in as_mapping(entry["files"], "files").items()]):
        raise ValueError("files is empty")
    reading = {key: keys.pop(key) for key in _OPTIONS if key in keys}
    return DatasetSource(name, files, **keys, options=reading, declared_in=str(path.absolute()))


def _file(name: str, entry: Any) -> SourceFile:
    if name != Path(name).name or name in ("", "..", "receipt.json"):
        raise ValueError(f"{name!r} cannot name a file; a path in an archive goes under member")
    require_keys(entry := as_mapping(entry or {}, name), set(), set(_FILE_KEYS))
    return SourceFile(name, **_typed(entry, _FILE_KEYS))


def _typed(entry: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    """Give each value the type of its default."""
    typed: dict[str, Any] = {}
    for key, value in entry.items():
        if key in _CHOICES:
            typed[key] = as_choice(value, key, _CHOICES[key])
        elif isinstance(defaults[key], bool):
            typed[key] = as_choice(as_text(value, key).lower(), key, ("true", "false")) == "true"
        else:
            typed[key] = (as_texts if isinstance(defaults[key], list) else as_text)(value, key)
    return typed
