"""What a user says about a comparison, on the command line or in the config."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ridgebench.study.settings import StudySettings, configured

# `ridgebench pin` keeps each pinned comparison's settings here, and the workflow runs them.
PINNED_COMPARISONS = Path("config", "comparisons")
RESULTS = Path("results", "comparisons")
OUTPUTS = (
    *("report.html", "summary.txt", "scores.tsv", "scores.tex", "scores.md", "ranks.tsv"),
    *("pairs.tsv", "values.json", "comparison.json"),
)
COLLECTIONS = {
    "regression": (
        *("abalone", "auto", "bikeshare", "college", "hitters", "nyse", "prostate", "wage"),
        *("winequality-red", "winequality-white"),
    ),
    "classification": (
        *("banknote_authentication", "caravan", "german", "glass", "ionosphere", "oj", "phoneme"),
        *("smarket", "sonar", "wheat-seeds"),
    ),
}


@dataclass(frozen=True)
class Comparison:
    """Which methods meet on which datasets. docs/comparisons.md describes each field."""

    datasets: list[str | dict[str, Any]]
    model: list[str | dict[str, Any]] = field(default_factory=list)
    task: str | None = None
    metric: str | None = None
    folds: int = StudySettings.folds
    repeats: int = StudySettings.repeats
    seed: int = StudySettings.seed
    time_limit: int = 3600

    def given(self) -> dict[str, Any]:
        """Return the fields that differ from their defaults."""
        defaults = vars(Comparison([]))
        return {key: value for key, value in vars(self).items() if value != defaults[key]}


def configured_comparisons(config: Mapping[str, Any]) -> dict[str, Comparison]:
    return configured(Comparison, "comparison", PINNED_COMPARISONS, config, "comparisons")


def configured_names() -> list[str]:
    """Name the pinned and the configured comparisons, outside the workflow."""
    from ridgebench.suite.run.plan import setting

    pinned = [path.stem for path in PINNED_COMPARISONS.glob("*.json")]
    return sorted({*pinned, *setting("comparisons")})
