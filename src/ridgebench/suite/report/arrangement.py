"""Arrange a paper's recorded tables for its manuscript, as its `tables.yaml` asks."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ridgebench.suite.errors import SuiteError, require_known
from ridgebench.suite.report.manuscript import BEST, Cell, as_latex, as_markdown, numbers
from ridgebench.suite.results import Results, as_number
from ridgebench.suite.text_yaml import as_mapping, as_text, as_texts, read_yaml, require_keys
from ridgebench.suite.tsv import Row, write_text

_KEYS = {"where", "rows", "columns", "values", "error", "best", "best_in", "decimals", "labels"}
_SPREADS = ("standard_error", "standard_deviation", "none")
_ABSENT = "–"


def write_tables(layouts: Path, folders: Mapping[str, Path], out: Path) -> None:
    """Write `<name>.tex` and `<name>.md` for each entry, given the experiments' folders by name."""
    out.mkdir(parents=True, exist_ok=True)
    for name, layout in read_yaml(layouts).items():
        try:
            if not name.replace("-", "_").isidentifier():
                raise SuiteError("a table's name takes letters, digits, - and _")
            require_keys(as_mapping(layout, "a table"), {"of"}, _KEYS)
            experiment, _, table = as_text(layout["of"], "of").partition(".")
            require_known([experiment], folders, "`of`")
            if not (results := Results(folders[experiment])).not_run:
                header, rows = arrange(results, table, layout)
                write_text(out / f"{name}.tex", as_latex(header, rows))
                write_text(out / f"{name}.md", as_markdown(header, rows))
        except (ValueError, TypeError) as error:
            raise SuiteError(f"{layouts}, {name}: {error}") from None


def arrange(
    results: Results, table: str, layout: Mapping[str, Any]
) -> tuple[list[str], list[list[Cell]]]:
    """Return the header and the rows. Recorded rows that fall into one cell are averaged."""
    where, labels = (as_mapping(layout.get(key, {}), key) for key in ("where", "labels"))
    recorded = [row for _, row in results.rows(table, where)]
    if not recorded:
        raise SuiteError(f"the table {table} has no such rows")
    down, across, values = (
        as_texts(layout.get(key, []), key) for key in ("rows", "columns", "values")
    )
    error, best = layout.get("error", _SPREADS[0]), layout.get("best", {})
    require_known([*down, *across, *values], recorded[0], "it")
    require_known([error], [*_SPREADS, *recorded[0]], "`error`")
    numeric = results.numeric_columns(table)
    values = values or [column for column in numeric if column not in (*down, *across, error)]
    is_grouped = bool(down or across)
    if not is_grouped:
        down = [column for column in recorded[0] if column not in numeric + values]
    best = best if isinstance(best, dict) else dict.fromkeys(values, best)
    best_in = layout.get("best_in", "row" if across else "column")
    require_known(best, values, "`best`")
    require_known(best.values(), BEST, "`best`")
    require_known([best_in], ("row", "column"), "`best_in`")

    groups: dict[tuple[Any, Any], list[Row]] = defaultdict(list)
    for number, row in enumerate(recorded):
        line = (0 if is_grouped else number, *(row[column] for column in down))
        groups[line, tuple(row[column] for column in across)].append(row)
    compared = defaultdict(list)
    for line, head in groups:
        compared[line if best_in == "row" else head].append((line, head))
    decimals = int(layout["decimals"]) if "decimals" in layout else None
    cells: dict[tuple[Any, ...], Cell] = {}
    for value in values:
        for places in compared.values():
            means, errors = zip(
                *(_estimate(groups[at], value, error) for at in places), strict=True
            )
            rounded = numbers(means, errors, best.get(value, ""), decimals)
            cells |= {(*at, value): cell for at, cell in zip(places, rounded, strict=True)}

    def named(*words: str) -> str:
        return ", ".join(labels.get(word, word) for word in words)

    lines, heads = (dict.fromkeys(keys) for keys in zip(*groups, strict=True))
    columns = [(head, value) for head in heads for value in values]
    titles = [named(*h) if h and len(values) == 1 else named(*h, value) for h, value in columns]
    return [*map(named, down), *titles], [
        [*map(named, line[1:]), *(cells.get((line, *column), _ABSENT) for column in columns)]
        for line in lines
    ]


def _estimate(rows: Sequence[Row], column: str, error: str) -> tuple[float, float]:
    """Return the mean and its error. One NaN makes the mean NaN, so no failure is hidden."""
    values = np.array([as_number(row[column]) for row in rows])
    if error not in _SPREADS:
        if len(rows) > 1:
            raise SuiteError(f"the errors in {error} need one recorded row for each cell")
        return values[0], as_number(rows[0][error])
    if error == "none" or len(values) == 1 or not np.isfinite(values).all():
        return values.mean(), math.nan
    count = len(values) if error == "standard_error" else 1
    return values.mean(), values.std(ddof=1) / math.sqrt(count)
