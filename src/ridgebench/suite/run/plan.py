"""What a run consists of, given its settings."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ridgebench.suite.data.declarations import read_datasets, require_built_in
from ridgebench.suite.data.sources import DatasetSource
from ridgebench.suite.errors import SuiteError, require_known
from ridgebench.suite.layout import SCHEMA, TUTORIALS
from ridgebench.suite.run.catalog import Paper, Script, find_papers
from ridgebench.suite.text_yaml import read_yaml

# Each paper becomes a target, so it cannot take the name of another.
_TARGETS = ("all", "benchmarks", "comparisons", "studies")


@dataclass(frozen=True)
class Plan:
    """All that can be asked for by name, and the papers `chosen` for the default target.

    `required` lists, for each paper and for `all`, the datasets without which that target fails.
    """

    datasets: dict[str, DatasetSource]
    papers: dict[str, Paper]
    chosen: list[Paper]
    required: dict[str, list[str]]

    @property
    def experiments(self) -> list[Script]:
        return [script for paper in self.papers.values() for script in paper.experiments]

    @property
    def chosen_datasets(self) -> list[str]:
        return sorted(set(self.required["all"]).union(*(paper.datasets for paper in self.chosen)))


def make_plan(config: Mapping[str, Any]) -> Plan:
    """Find the datasets and papers, and refuse a name that belongs to none."""
    datasets = read_datasets(config["papers_dir"])
    tutorials, own = find_papers(TUTORIALS), find_papers(config["papers_dir"])
    for name in own:
        require_free_name(name, config["papers_dir"])
    names = list(tutorials) if config["tutorials"] == "all" else config["tutorials"]
    require_known(names, tutorials, "the setting `tutorials`")
    require_known(config["require"], datasets, "the setting `require`")
    papers, required = tutorials | own, {}
    only = config.get("only")
    names = [name for name in papers if name in only] if only else [*names, *own]
    require_built_in(
        {d for name in names if name not in own for d in papers[name].datasets}, datasets
    )
    for name, paper in papers.items():
        for script in paper.experiments:
            require_known(script.datasets, datasets, f"DATASETS in {script.path}")
        required[name] = sorted(d for d in paper.datasets if name in own or d in config["require"])
    always = () if only else config["require"]
    required["all"] = sorted(set(always).union(*(required[name] for name in names)))
    return Plan(datasets, papers, [papers[name] for name in names], required)


def require_free_name(name: str, papers_dir: str | Path) -> None:
    if name in _TARGETS or (TUTORIALS / name).is_dir():
        raise SuiteError(f"{papers_dir}: the name {name} is taken; a paper of yours needs another")


def setting(key: str) -> Any:
    """Read a setting as text, outside the workflow, which validates it."""
    path, default = Path("config", "config.yaml"), read_yaml(SCHEMA)["properties"][key]["default"]
    value = read_yaml(path).get(key) if path.exists() else None
    return value if isinstance(value, type(default)) else default


def own_papers_dir() -> Path:
    return Path(setting("papers_dir"))


def restore_types(value: Any, schema: Any) -> Any:
    """Give settings the types of their schema: what is nested in `--config` arrives as text."""
    if isinstance(value, dict) and isinstance(schema, dict):
        named, others = schema.get("properties", {}), schema.get("additionalProperties")
        return {key: restore_types(item, named.get(key, others)) for key, item in value.items()}
    match value, schema:
        case str(), {"type": "integer"} if value.removeprefix("-").isdecimal():
            return int(value)
        case str(), {"type": "boolean"}:
            return {"true": True, "false": False}.get(value.lower(), value)
    return value
