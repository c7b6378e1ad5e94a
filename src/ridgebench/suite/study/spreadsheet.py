"""Write columns as CSV or TSV, so that no cell becomes a formula in a spreadsheet."""

import csv
import re
from collections.abc import Mapping
from typing import Any, TextIO

import numpy as np

_NUMBER_OR_SIGN = re.compile(r"[-+]([\d.,]+([eE][-+]?\d+)?)?")


def write_columns(stream: TextIO, columns: Mapping[str, Any], delimiter: str) -> None:
    writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
    writer.writerow(map(_as_text, columns))
    writer.writerows(zip(*map(_cells, columns.values()), strict=True))


def _cells(column: Any) -> Any:
    if isinstance(column, np.ndarray) and column.dtype.kind in "biuf":
        return column.tolist()
    return [_as_text(cell) if isinstance(cell, str) else cell for cell in column]


def _as_text(cell: str) -> str:
    is_formula = cell.startswith(tuple("=+-@\t\r")) and not _NUMBER_OR_SIGN.fullmatch(cell)
    return f"'{cell}" if is_formula else cell
