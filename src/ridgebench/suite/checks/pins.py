"""Write a study's or a paper's numbers as a reference file, and check a paper against it."""

import math
import shlex
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from ridgebench.suite.checks.reference import FORMAT, Check, read_header, read_reference
from ridgebench.suite.errors import SuiteError
from ridgebench.suite.layout import versions
from ridgebench.suite.results import Results
from ridgebench.suite.tsv import write_text

# Rounding differs between machines by far less; one changed row of a table moves a score by more.
RELATIVE_TOLERANCE = 1e-6
# For numbers that are zero but for rounding.
ABSOLUTE_TOLERANCE = 1e-12


def pin_path(study: str) -> Path:
    return Path("config", "pins", f"{study}.yaml")


def pin_values(name: str, folder: Path) -> int:
    """Pin the finite numbers in a study's or a comparison's `folder`, and count them."""
    entries = {key: {"expected": value.tolist()} for key, value in Results(folder).values.items()}
    return write_pins(pin_path(name), {name: entries})


def write_pins(path: Path, experiments: Mapping[str, Mapping[str, dict[str, Any]]]) -> int:
    """Write each experiment's entries as pins of their finite `expected` numbers; count those."""
    tolerances = {"tolerance": ABSOLUTE_TOLERANCE, "relative": RELATIVE_TOLERANCE}
    pins: dict[str, dict[str, Any]] = {}
    count = 0
    for experiment, entries in experiments.items():
        for name, entry in entries.items():
            if finite := _count_finite(entry["expected"]):
                pin = {"kind": "pinned", **entry, "expected": _finite_only(entry["expected"])}
                pins.setdefault(experiment, {})[name] = pin | tolerances
                count += finite
    if not count:
        raise SuiteError(f"there is no number to pin in {', '.join(experiments)}")
    content = {"format": FORMAT, "pinned_by": versions("ridgebench"), "experiments": pins}
    style: dict[str, Any] = {"allow_unicode": True, "default_flow_style": None, "width": 200}
    write_text(path, yaml.safe_dump(content, sort_keys=False, **style))
    return count


def read_pins(path: Path, typed: Mapping[str, Mapping[str, Check]]) -> dict[str, dict[str, Check]]:
    """Read a paper's pins, under names that none of its `typed` checks has."""
    pins = read_reference(path)
    for experiment, checks in pins.items():
        for name in checks.keys() & typed.get(experiment, {}).keys():
            checks[name] = replace(checks[name], name=f"{name} (pinned)")
    return pins


def advice_on_failure(study: str) -> str:
    """Say how to pin again, and why that may be due if another release made the pin."""
    advice = f"To accept the new numbers: ridgebench pin {shlex.quote(study)}"
    maker = read_header(pin_path(study)).get("pinned_by", "an earlier release")
    if maker == versions("ridgebench"):
        return advice
    return (
        f"The pin was made by {maker}. Releases differ in how studies tune and choose models, "
        f"so scores can move on the same data; the changelog says how. {advice}"
    )


def _finite_only(value: Any) -> Any:
    if isinstance(value, list):
        return [_finite_only(entry) for entry in value]
    return float(f"{value:.12g}") if math.isfinite(value) else None


def _count_finite(value: Any) -> int:
    return sum(map(_count_finite, value)) if isinstance(value, list) else math.isfinite(value)
