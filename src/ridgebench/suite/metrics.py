"""List a paper's results with one row a number."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ridgebench.suite.checks import entry_names, observe
from ridgebench.suite.errors import SuiteError
from ridgebench.suite.reference import Check
from ridgebench.suite.results import Results
from ridgebench.suite.tsv import Row


def metric_rows(
    paper: str, reference: Mapping[str, Mapping[str, Check]], folders: Mapping[str, Path]
) -> list[Row]:
    """List the recorded values, and what checks take from tables under the check's name."""
    rows = []
    for experiment, folder in folders.items():
        results = Results(folder)
        values = dict(results.values)
        for check in reference.get(experiment, {}).values():
            if check.kind not in ("interval", "claim") and check.of[0] not in results.values:
                # The table of checks reports what is missing.
                with suppress(SuiteError):
                    values.setdefault(check.name, observe(check, results))
        rows += [
            {"tutorial": paper, "experiment": experiment, "metric": entry, "value": repr(number)}
            for name, value in values.items()
            for entry, number in zip(
                entry_names(name, value.shape), value.ravel().tolist(), strict=True
            )
        ]
    return rows
