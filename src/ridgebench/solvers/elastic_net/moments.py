"""The inner products of centred data, and how those of several folds add up."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ridgebench.arrays import Floats


class Moments(NamedTuple):
    """ZᵀZ, YᵀZ and each target's ‖y‖², for centred and weighted rows [Z Y].

    The means of X and Y are shift + offsets, kept apart so that large ones cost no digits.
    """

    gram: Floats
    cross: Floats
    squares: Floats
    weight: float
    shift: Floats
    offsets: Floats


def weighted_deviations(
    rows: Floats, weights: Floats, intercept: bool
) -> tuple[Floats, Floats, Floats]:
    """Return √weight·(row − shift − offsets), shift and offsets, from a copy of the rows."""
    shift = rows[weights.argmax()] * intercept
    rows = rows - shift
    offsets = weights @ rows / weights.sum() * intercept
    return (rows - offsets) * np.sqrt(weights)[:, None], shift, offsets


def moments_of(rows: Floats, weights: Floats, intercept: bool, width: int) -> Moments:
    """Return the moments of a small array [X Y], in which X has `width` columns."""
    rows, shift, offsets = weighted_deviations(rows, weights, intercept)
    Z, Y = rows[:, :width], rows[:, width:].T
    return Moments(Z.T @ Z, Y @ Z, np.vecdot(Y, Y), weights.sum(), shift, offsets)


def merge(parts: Sequence[Moments], intercept: bool) -> Moments:
    """Return the moments of all the parts' rows: those within parts, plus those of their means.

    Nothing is subtracted, so an outlier in one fold leaves no trace in the moments of the others.
    """
    weights = np.array([part.weight for part in parts])
    shift = parts[int(weights.argmax())].shift
    means = np.array([part.shift - shift + part.offsets for part in parts])
    between = moments_of(means, weights, intercept, len(parts[0].gram))
    gram, cross, squares = between[:3]
    for part in parts:
        gram += part.gram
        cross += part.cross
        squares += part.squares
    return Moments(gram, cross, squares, between.weight, shift, between.shift + between.offsets)
