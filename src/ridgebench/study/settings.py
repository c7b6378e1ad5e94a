"""What a user says about a study, on the command line or in the config."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ridgebench.suite.errors import SuiteError
from ridgebench.tables.options import DataFile

# `ridgebench pin` keeps each pinned study's settings here, and the workflow runs them.
PINNED_SETTINGS = Path("config", "studies")
_OUTPUTS = (
    *("report.html", "summary.txt", "scores.tsv", "scores.md", "scores.tex", "predictions.tsv"),
    *("tuning.tsv", "paths.tsv", "coefficients.tsv", "differences.tsv", "folds.tsv"),
    *("numbers.tex", "model.npz", "values.json", "study.json"),
)
_PACKED = (".gz", ".bz2", ".xz")


@dataclass(frozen=True)
class StudySettings(DataFile):
    """A file, and how to validate which methods on it. docs/studies.md describes each field."""

    event: str | None = None
    positive: str | None = None
    folds: int = 5
    seed: int = 0
    repeats: int = 1
    time: str | None = None
    shuffle: bool = False
    test: str | None = None
    test_column: str | None = None
    metric: str | None = None
    model: list[str | dict[str, Any]] = field(default_factory=list)
    unpenalised: list[str] = field(default_factory=list)
    save: str | None = None

    @property
    def files(self) -> list[str]:
        return [self.file] if self.test is None else [self.file, self.test]

    def as_json(self) -> str:
        return json.dumps(self.given(), sort_keys=True)


def configured_studies(config: Mapping[str, Any]) -> dict[str, StudySettings]:
    return configured(StudySettings, "study", PINNED_SETTINGS, config, "studies")


def configured(
    kind: type, noun: str, pinned: Path, config: Mapping[str, Any], key: str
) -> dict[str, Any]:
    """Return the command line's one study or comparison; or else those pinned and configured."""
    only, found = config.get(f"only_{key}"), {}
    for path in [] if only else sorted(pinned.glob("*.json")):
        try:
            found[path.stem] = kind(**json.loads(path.read_text(encoding="utf-8")))
        except (TypeError, ValueError) as error:
            raise SuiteError(f"{path} does not hold a {noun}'s settings: {error}") from None
    found |= {name: kind(**options) for name, options in (only or config[key]).items()}
    return {plain_name(name, noun): settings for name, settings in found.items()}


def plain_name(name: str, noun: str) -> str:
    if name != safe_name(name):
        raise SuiteError(
            f"the {noun} {name!r} needs a plain folder name, such as {safe_name(name)!r}"
        )
    return name


def study_name(file: str) -> str:
    """Return the file's stem, without what a shell, a path or a wildcard would read as code."""
    path = Path(file)
    stem = (path.with_suffix("") if path.suffix.lower() in _PACKED else path).stem
    return safe_name(stem)


def safe_name(text: str) -> str:
    return re.sub(r"[^\w. -]", "_", text)[:100].strip(". -") or "study"


def study_folder(name: str) -> Path:
    return Path("results", "studies", name)


def study_outputs(name: str) -> list[str]:
    """Return the files that every study writes, besides its figures."""
    return [str(study_folder(name) / output) for output in _OUTPUTS]
