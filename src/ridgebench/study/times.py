"""Read a column of dates or numbers as an order in time, and notice a table that is in one."""

import re
import warnings

import numpy as np
import pandas as pd

from ridgebench.arrays import Indices
from ridgebench.study.settings import StudySettings
from ridgebench.tables.numerals import NumberReader
from ridgebench.tables.table import Table

_DATE = re.compile(r"\d+[-/.]\w+[-/.]\d+|\b(1[6-9]|20)\d\d[-/ ]?[-/Q]\d|\b(1[6-9]|20)\d\d$")
# Not "time", which is more often a duration.
_TIME_NAME = re.compile(r"(.*[\W_])?(date(time)?|timestamp|day|week|month|year)", re.IGNORECASE)
# A table that is sorted by a few years is seldom a time series.
_FEWEST_TIMES = 20


def read_times(table: Table, name: str, rows: Indices, settings: StudySettings) -> Indices:
    """Number the distinct times of these rows from the earliest on."""
    reader = NumberReader(table, [name], settings.missing, settings.decimal)
    if reader.is_numeric(name):
        readings = [reader.values(name, "")[rows]]
    else:
        cells = np.array(table.column(name), object)[rows]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of a day that comes first, which is tried too
            readings = [
                pd.to_datetime(cells, errors="coerce", utc=True, **style).tz_localize(None).values
                for style in ({"format": "ISO8601"}, {}, {"dayfirst": True})
            ]
    orders = [np.unique(each, return_inverse=True)[1] for each in readings if pd.notna(each).all()]
    if not orders:
        row = rows[max(pd.isna(each).argmax() for each in readings)]
        raise table.error(row, name, "every row needs a number, or a date in the first row's form")
    if pd.notna(readings[0]).all() or (orders[0] == orders[-1]).all():
        return orders[0]
    if len(in_order := [order for order in orders if _is_sorted(order)]) != 1:
        raise table.error(rows[0], name, "the day or the month may come first; write 2024-01-31")
    return in_order[0]


def find_times(table: Table, rows: Indices, settings: StudySettings) -> str | None:
    """Return a column of dates, or of numbers named like them, by which these rows are sorted."""
    for name, cells in table.columns.items():
        first = cells[rows[0]]
        is_date = _DATE.search(first) and not re.fullmatch(r"[-+]?\d*[.,]?\d*", first)
        if name != settings.target and (is_date or _TIME_NAME.fullmatch(name)):
            try:
                times = read_times(table, name, rows, settings)
            except ValueError:
                continue
            if _is_sorted(times) and times.max() + 1 >= _FEWEST_TIMES:
                return name
    return None


def _is_sorted(times: Indices) -> bool:
    return bool((np.diff(times) >= 0).all() or (np.diff(times) <= 0).all())
