"""Read the target and the groups, and tell regression from classification."""

import re
from typing import Any, NamedTuple

import numpy as np

from ridgebench.arrays import Floats, Indices
from ridgebench.storage.cells import GAP_WORDS
from ridgebench.tables.numerals import NumberReader
from ridgebench.tables.options import DataFile
from ridgebench.tables.spellings import meaning, text_cells, unify
from ridgebench.tables.table import Table, listed

_FEW_VALUES = 5
_MOST_CODES = 10
_ROWS_PER_CLASS = 5
_CLASS_NAME = re.compile(r"(.*[\W_])?(class|type|category|species|digit|code)([\W_]?id)?", re.I)
_ANSWERS = {"y": 1, "yes": 1, "n": 0, "no": 0, "true": 1, "false": 0, "1": 1, "0": 0}


class Target(NamedTuple):
    """`y` holds class numbers where there are `classes`. `reason` says why the task was chosen."""

    name: str
    y: np.ndarray
    classes: list[Any] | None
    reason: str


def numeric_target(name: str, values: Floats, task: str | None) -> Target:
    distinct, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    reason = "as was asked"
    if task is None:
        task, reason = _detect(name, distinct, counts)
    if task != "classification":
        return Target(name, values, None, reason)
    classes = [int(value) if value.is_integer() else value for value in distinct.tolist()]
    return Target(name, codes, classes, reason)


def read_target(
    table: Table, name: str, reader: NumberReader, options: DataFile
) -> tuple[Target, Indices]:
    """Return the target of the rows that have one, and those rows."""
    is_amount = options.task not in (None, "classification")
    if name in options.text and is_amount:
        raise ValueError(f"Column {name!r} cannot be both --text and the target of a regression")
    is_numeric = name not in options.text and (is_amount or reader.is_numeric(name))
    if is_numeric:
        values = reader.values(name, "; --text reads the column as classes")
        present = ~np.isnan(values)
    else:
        values = _labels(table, name, options)
        present = values != ""
    if not present.any():
        raise ValueError(f"{table.file}: the target column {name!r} is empty")
    if lines := np.array(table.lines)[~present].tolist():
        table.notes.important.append(
            f"{len(lines):,} row(s) with no {name!r} are left out: line {listed(lines)}."
        )
    rows = np.flatnonzero(present)
    if is_numeric:
        return numeric_target(name, values[rows], options.task), rows
    classes, codes = np.unique(values[rows], return_inverse=True)
    return Target(name, codes, classes.tolist(), "since it holds text"), rows


def read_groups(table: Table, name: str, rows: Indices, options: DataFile) -> np.ndarray:
    groups = _labels(table, name, options)[rows]
    if (gaps := groups == "").any():
        raise table.error(rows[gaps.argmax()], name, "the group is missing; every row needs one")
    return groups


def _labels(table: Table, name: str, options: DataFile) -> np.ndarray:
    """Return class or group names in one spelling each, refusing one that may mark a gap."""
    if name in options.text:
        return text_cells(table, name, options.missing)
    cells = text_cells(table, name, [*options.missing, "?"])
    # "none" and "-" are common names of classes.
    if doubtful := {c for c in set(cells) if c.lower() in GAP_WORDS - {"", "none", "-"}}:
        row = next(k for k, cell in enumerate(cells) if cell in doubtful)
        cause = "may be a name or a gap; pass the column to --text, or the word to --missing"
        raise table.error(row, name, f"{cells[row]!r} {cause}")
    if {_ANSWERS.get(cell.lower()) for cell in set(cells) - {""}} == {0, 1}:
        return unify(table, name, cells, lambda cell: _ANSWERS.get(cell.lower()))
    return unify(table, name, cells, meaning)


def _detect(name: str, distinct: Floats, counts: np.ndarray) -> tuple[str, str]:
    count, low, high = len(distinct), distinct[0], distinct[-1]
    if count <= 2:
        return "classification", "since it takes two values"
    if (distinct != distinct.round()).any():
        return "regression", f"since it takes {count:,} values, not all whole"
    values = f"since it takes {count:,} whole values from {low:g} to {high:g}"
    steps, is_common = np.diff(distinct), counts >= _ROWS_PER_CLASS
    is_numbered = low in (0, 1) and is_common.all()
    # An amount would not skip a value between two common ones.
    skips = ((steps > steps.min()) & is_common[:-1] & is_common[1:]).any()
    is_dense = low in (0, 1) and high <= 2 * count <= 4 * _MOST_CODES
    if counts.mean() >= _ROWS_PER_CLASS and (
        count <= _FEW_VALUES
        or _CLASS_NAME.fullmatch(name)
        or (count <= _MOST_CODES and is_numbered and steps.min() == 1)
        or (skips and (count <= _MOST_CODES or is_dense))
    ):
        return "classification", f"{values}, which look like class codes"
    return "regression", f"{values}, which look like amounts"
