"""Read a reference file: the numbers and claims that experiments are checked against.

Every scalar is read as text, because a number's printed digits set its tolerance.
"""

import math
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from ridgebench.suite.errors import mistakes_in
from ridgebench.suite.text_yaml import (
    as_choice,
    as_mapping,
    as_text,
    as_texts,
    read_yaml,
    require_keys,
)

FORMAT = 1
PUBLISHED_KINDS = ("exact", "interval", "claim")
STATISTICS = ("mean", "std", "first")
# Why ours may differ from what is printed. Each is a key of an entry, and a status.
DIFFERENCES = ("erratum", "unconverged", "unexplained")

_HEADER = {"title", "source", "note", "pinned_by"}
_COMMON = {"kind", "of", "where", "at", "statistic", "place", "note"}
_TOLERANCES = {"tolerance", "relative", "digits"}
_LAYOUT = {"labels", "rows", "columns"}
_CORRECTIONS = {*DIFFERENCES, "corrected", "differences"}
# For each kind, the keys that it needs and the others that it takes.
_KEYS = {
    "exact": ({"published", "place"}, _LAYOUT | _CORRECTIONS | _TOLERANCES),
    "interval": ({"published", "place"}, _LAYOUT | _CORRECTIONS),
    "claim": ({"published", "place", "holds"}, set(DIFFERENCES)),
    "pinned": ({"expected"}, _LAYOUT | _TOLERANCES),
    "peer": ({"expected"}, _LAYOUT | _TOLERANCES),
}
_CHOICES = {"kind": tuple(_KEYS), "holds": ("always", "mostly"), "statistic": STATISTICS}


class Difference(NamedTuple):
    """Why a printed number or claim does not hold. Without a `corrected` value it must fail."""

    status: str
    evidence: str
    corrected: str | None = None


class Cell(NamedTuple):
    """A number's name within its entry, and the labels by which a page lays it out."""

    name: str
    row: str = ""
    column: str = ""


@dataclass(frozen=True)
class Check:
    """One entry of a reference file. `numbers` are flat and as printed, None where skipped."""

    name: str
    kind: str
    of: list[str]
    where: dict[str, str] = field(default_factory=dict)
    at: list[int] = field(default_factory=list)
    statistic: str = ""
    numbers: list[str | None] = field(default_factory=list)
    shape: tuple[int, ...] = ()
    cells: list[Cell] = field(default_factory=list)
    differences: dict[int, Difference] = field(default_factory=dict)
    tolerance: float | None = None
    relative: float = 0.0
    digits: float | None = None
    claim: str = ""
    holds: str = ""
    place: str = ""
    note: str = ""

    @property
    def is_over_splits(self) -> bool:
        return self.kind in ("interval", "claim")


def read_reference(path: Path) -> dict[str, dict[str, Check]]:
    """Return the checks by experiment and name."""
    content = read_yaml(path)
    checks: dict[str, dict[str, Check]] = {}
    with mistakes_in(path):
        require_keys(content, {"format", "experiments"}, _HEADER)
        if content["format"] != str(FORMAT):
            raise ValueError(f"this version reads format {FORMAT}, not {content['format']}")
        for experiment, entries in as_mapping(content["experiments"], "experiments").items():
            checks[experiment] = {}
            for name, entry in as_mapping(entries, experiment).items():
                with mistakes_in(f"{experiment}/{name}"):
                    checks[experiment][name] = _check(name, as_mapping(entry, "a check"))
    return checks


def read_header(path: Path) -> dict[str, str]:
    """Return what a valid reference file says of itself, such as its title."""
    return {key: str(value) for key, value in read_yaml(path).items() if key in _HEADER}


def _check(name: str, entry: dict[str, Any]) -> Check:
    fields: dict[str, Any] = {"kind": "exact", "of": as_texts(entry.get("of") or name, "of")}
    fields |= {key: as_choice(entry[key], key, _CHOICES[key]) for key in _CHOICES if key in entry}
    needed, optional = _KEYS[kind := fields["kind"]]
    require_keys(entry, needed, optional | _COMMON)
    fields |= {key: as_text(entry.get(key, ""), key) for key in ("place", "note")}
    fields["at"] = [int(position) for position in as_texts(entry.get("at", []), "at")]
    where = as_mapping(entry.get("where", {}), "where")
    fields["where"] = {key: as_text(value, "where") for key, value in where.items()}
    for key in _TOLERANCES & entry.keys():
        fields[key] = float(_number(entry[key]))
        if fields[key] < 0:
            raise ValueError(f"{key} is negative")
    if "digits" in entry and len(_TOLERANCES & entry.keys()) > 1:
        raise ValueError("digits stands in place of tolerance and relative")
    if kind == "claim":
        refuted = {0: reason} if (reason := _reason(entry)) else {}
        fields |= {"claim": as_text(entry["published"], "a claim"), "differences": refuted}
        return Check(name, **fields)
    numbers, shape = _flatten(entry["published" if kind in PUBLISHED_KINDS else "expected"])
    if not any(numbers):
        raise ValueError("there is no number to check")
    cells = _cells(entry, shape, fields["of"], fields["at"])
    differences = _differences(entry, kind, cells) | _differences_by_cell(entry, numbers, cells)
    return Check(name, numbers=numbers, shape=shape, cells=cells, differences=differences, **fields)


def _cells(
    entry: dict[str, Any], shape: tuple[int, ...], of: list[str], at: list[int]
) -> list[Cell]:
    def labels(key: str, default: list[str]) -> list[str]:
        if len(given := as_texts(entry.get(key, default), key)) != len(default):
            raise ValueError(f"{key} has {len(given)} entries, not {len(default)}")
        return given

    def indices(sizes: tuple[int, ...]) -> list[str]:
        return [",".join(map(str, index)) for index in product(*map(range, sizes))]

    is_labelled = bool({"rows", "columns"} & entry.keys())
    if is_labelled and (len(shape) < 2 or "labels" in entry):
        raise ValueError("rows and columns name those of a table; a vector takes labels alone")
    names = labels("labels", list(map(str, at)) if len(at) == math.prod(shape) else indices(shape))
    if len(shape) < 2 or "labels" in entry:
        shown = of if len(of) == len(names) > 1 and "labels" not in entry else names
        return [Cell(name, row) for name, row in zip(names, shown, strict=True)]
    heads = [name.rpartition(".")[2] for name in of] if len(of) == shape[-1] else []
    grid = product(
        labels("rows", indices(shape[:-1])), labels("columns", heads or indices(shape[-1:]))
    )
    return [
        Cell(f"{row}, {column}" if is_labelled else name, row, column)
        for name, (row, column) in zip(names, grid, strict=True)
    ]


def _reason(entry: dict[str, Any]) -> Difference | None:
    given = [Difference(key, as_text(entry[key], key)) for key in DIFFERENCES if entry.get(key)]
    if len(given) > 1:
        raise ValueError("cells that differ for different reasons are listed under differences")
    return given[0] if given else None


def _differences(entry: dict[str, Any], kind: str, cells: list[Cell]) -> dict[int, Difference]:
    reason = _reason(entry)
    if "corrected" not in entry:
        if reason and (kind, reason.status) != ("interval", "erratum"):
            raise ValueError(f"{reason.status} needs its corrected value, which is then guarded")
        return dict.fromkeys(range(len(cells)), reason) if reason else {}
    if not reason:
        raise ValueError("corrected needs an erratum, unconverged or unexplained that says why")
    if len(corrected := _flatten(entry["corrected"])[0]) != len(cells):
        raise ValueError(f"corrected has {len(corrected)} entries for {len(cells)} numbers")
    return {at: reason._replace(corrected=text) for at, text in enumerate(corrected) if text}


def _differences_by_cell(
    entry: dict[str, Any], numbers: list[str | None], cells: list[Cell]
) -> dict[int, Difference]:
    positions = {cell.name: at for at, cell in enumerate(cells) if numbers[at]}
    listed, differences = entry.get("differences", []), {}
    for group in listed if isinstance(listed, list) else [listed]:
        require_keys(as_mapping(group, "a difference"), {"cells"}, set(DIFFERENCES))
        if not (reason := _reason(group)):
            raise ValueError(f"a difference needs one of {', '.join(DIFFERENCES)}")
        for name, value in as_mapping(group["cells"], "cells").items():
            if name not in positions:
                example = next(iter(positions))
                raise ValueError(f"there is no cell {name!r} left; they are named like {example!r}")
            differences[positions.pop(name)] = reason._replace(corrected=_number(value))
    return differences


def _flatten(nested: Any) -> tuple[list[str | None], tuple[int, ...]]:
    if isinstance(nested, str) and "\n" in nested:
        rows = [line.split() for line in nested.splitlines() if line.strip()]
        padded = [row + ["~"] * (max(map(len, rows)) - len(row)) for row in rows]
        nested = padded[0] if len(padded) == 1 else padded
    if not isinstance(nested, list):
        return [None if nested in ("~", "null", ".") else _number(nested)], ()
    parts = [_flatten(part) for part in nested]
    if len({shape for _, shape in parts}) > 1:
        raise ValueError("the rows of numbers differ in length")
    inner = parts[0][1] if parts else ()
    return [text for texts, _ in parts for text in texts], (len(parts), *inner)


def _number(value: Any) -> str:
    text = as_text(value, "a number").replace("−", "-")
    with suppress(ValueError):
        if math.isfinite(float(text)):
            return text
    raise ValueError(f"{text!r} is not a finite number")
