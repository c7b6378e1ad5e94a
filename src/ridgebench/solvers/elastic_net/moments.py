"""The inner products of centred data, and how those of several folds add up."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ridgebench.arrays import Floats
from ridgebench.linalg.symmetric import subtract_outer

# A difference that leaves this share of every sum of squares has lost two bits at most.
_LEAST_REST = 0.25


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


def without(whole: Moments, part: Moments) -> Moments | None:
    """Return the moments of the other rows, or None if `part`, which is overwritten, dominates."""
    width, weight = len(whole.gram), whole.weight - part.weight
    if weight < _LEAST_REST * whole.weight:
        return None
    away = part.shift - whole.shift + part.offsets - whole.offsets
    between = away * np.sqrt(part.weight * whole.weight / weight)
    gram = np.subtract(whole.gram, part.gram, out=part.gram)
    subtract_outer(gram, between[:width])
    cross = whole.cross - part.cross - np.outer(between[width:], between[:width])
    squares = whole.squares - part.squares - between[width:] ** 2
    before = np.append(whole.gram.diagonal(), whole.squares)
    if (np.append(gram.diagonal(), squares) < _LEAST_REST * before).any():
        return None
    offsets = whole.offsets - away * (part.weight / weight)
    return Moments(gram, cross, squares, weight, whole.shift, offsets)
