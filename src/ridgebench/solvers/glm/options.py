"""Check a generalised linear model's targets and options, and turn them into a `Penalty`."""

from typing import Any

import numpy as np

from ridgebench.arguments.groups import rows_by_id
from ridgebench.arguments.inputs import as_floats, as_penalty_factor
from ridgebench.arrays import Floats, Indices
from ridgebench.solvers.penalty import Penalty

FAMILIES = ("gaussian", "binomial", "multinomial", "poisson", "cox", "squared_hinge")


def as_response(y: Any, family: str, rows: int) -> Floats:
    """Return y as (rows,), or as (rows, columns) for the Gaussian and Cox families."""
    if family not in FAMILIES:
        raise ValueError(f"family must be one of {', '.join(FAMILIES[:5])}; got {family!r}")
    y = as_floats(y, "y")
    if y.ndim not in (1, 2) or len(y) != rows or not y.size:
        raise ValueError(f"y must have a row for each of the {rows} rows of X, got shape {y.shape}")
    y = y.reshape(rows, -1)
    if family == "gaussian":
        return y
    if family == "cox":
        if y.shape[1] != 2 or not np.isin(y[:, 1], (0, 1)).all():
            raise ValueError("y must have two columns: the time, and 1 for an event or 0 for none")
        if y[:, 0].min() < 0:
            raise ValueError(f"A survival time cannot be negative, but y holds {y[:, 0].min():g}")
        return y
    if y.shape[1] != 1:
        raise ValueError(f"y must be one column for the {family} family, got {y.shape[1]}")
    if y.min() < 0:
        raise ValueError(f"A count cannot be negative, but y holds {y.min():g}")
    return np.ascontiguousarray(y[:, 0])


def require_information(y: Floats, family: str) -> None:
    """Refuse training rows on which the family has no best fit at any penalty."""
    if family == "poisson" and not y.any():
        raise ValueError("All the training counts are zero, so there is no rate to fit")
    if family == "cox" and not y[:, 1].any():
        raise ValueError("The training rows hold no event, so there is no hazard to fit")
    if family in ("binomial", "multinomial") and y.min() == y.max():
        raise ValueError("The training rows hold only one class")


def as_offset(offset: Any, rows: int, outputs: int) -> Floats:
    """Return (outputs, rows)."""
    if offset is None:
        return np.zeros((outputs, rows))
    offset = as_floats(offset, "offset")
    if offset.shape not in ((rows, outputs), (rows,) if outputs == 1 else None):
        shape = (rows,) if outputs == 1 else (rows, outputs)
        raise ValueError(f"offset must have shape {shape}, got {offset.shape}")
    return np.ascontiguousarray(offset.reshape(rows, outputs).T)


def as_numbers(ids: Any, name: str, count: int) -> Indices:
    """Number the distinct ids from 0, in order of first appearance."""
    members = rows_by_id(ids, name)
    if (found := sum(map(len, members))) != count:
        raise ValueError(f"{name} must hold {count} labels, got {found}")
    numbers = np.empty(count, np.intp)
    numbers[np.concatenate(members)] = np.repeat(np.arange(len(members)), list(map(len, members)))
    return numbers


def column_penalty(width: int, penalty_factor: Any, bounds: Any, feature_groups: Any) -> Penalty:
    """Return the penalty by column. A group's L1 term grows with the root of its size."""
    factors = np.ones(width) if penalty_factor is None else as_penalty_factor(penalty_factor, width)
    if bounds is not None and not (hasattr(bounds, "__len__") and len(bounds) == 2):
        raise ValueError(f"bounds must be a pair (lower, upper), got {bounds!r}")
    lower, upper = (None, None) if bounds is None else bounds
    lower = _by_column(-np.inf if lower is None else lower, "The lower bounds", width)
    upper = _by_column(np.inf if upper is None else upper, "The upper bounds", width)
    if not ((lower <= 0) & (upper >= 0)).all():
        raise ValueError("bounds must include zero: lower ≤ 0 ≤ upper for every column")
    if feature_groups is None:
        return Penalty(np.arange(width), factors, factors, lower, upper)
    groups = as_numbers(feature_groups, "feature_groups", width)
    if (factors != factors[np.unique(groups, return_index=True)[1]][groups]).any():
        raise ValueError("penalty_factor must be the same for all the columns of a feature group")
    return Penalty(groups, factors * np.sqrt(np.bincount(groups))[groups], factors, lower, upper)


def by_unknown(
    penalty: Penalty, scale: Floats, outputs: int, grouped: bool, intercept: bool
) -> tuple[Penalty, Indices, Indices]:
    """Return the penalty on the scaled unknowns, with the column and the output of each.

    The intercepts come last, in a column after those of X. `grouped` joins a column's outputs.
    """
    scaled = penalty._replace(lower=penalty.lower * scale, upper=penalty.upper * scale)
    free = len(scale), 0.0, 0.0, -np.inf, np.inf
    whole = Penalty._make(map(np.append, scaled, free))
    columns, places = np.divmod(np.arange((len(scale) + intercept) * outputs), outputs)
    groups = whole.groups[columns] * outputs + (0 if grouped else places)
    order = np.argsort(groups, kind="stable")
    return whole.of(columns[order])._replace(groups=groups[order]), columns[order], places[order]


def _by_column(values: Any, name: str, width: int) -> Floats:
    values = as_floats(values, name, check=False)
    if values.shape not in ((), (width,)):
        raise ValueError(f"{name} must be one number or {width}, got shape {values.shape}")
    return np.full(width, values)
