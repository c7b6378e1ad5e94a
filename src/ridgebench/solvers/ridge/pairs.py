"""Leave-pair-out: the hold-out identity for two rows is a 2 × 2 system, solved in closed form."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ridgebench.arrays import EPSILON, Floats, Indices
from ridgebench.runtime.threads import map_in_threads, row_blocks
from ridgebench.solvers.ridge.residuals import ResidualOperator
from ridgebench.solvers.ridge.thresholds import SMALLEST_PIVOT, TINY_PREDICTION

_BLOCK_ROWS = 64


class _Singles(NamedTuple):
    """Rows' entries on M's diagonal, inverted, and their leave-one-out residuals."""

    reciprocals: Floats
    residuals: Floats

    def at(self, rows: Indices) -> "_Singles":
        return _Singles(self.reciprocals.take(rows, axis=0), self.residuals.take(rows, axis=0))


def _singles(operator: ResidualOperator, targets: Floats) -> _Singles:
    reciprocals = 1 / operator.diagonal()[:, None]
    return _Singles(reciprocals, operator.apply(targets) * reciprocals)


def _eliminate(entries: Floats, first: _Singles, second: _Singles) -> tuple[Floats, Floats, Floats]:
    """Return both rows' held-out residuals times the determinant, and it, for unit diagonals."""
    on_first, on_second = entries * first.reciprocals, entries * second.reciprocals
    return (
        first.residuals - on_first * second.residuals,
        second.residuals - on_second * first.residuals,
        1 - on_first * on_second,
    )


def pair_predictions(
    operator: ResidualOperator, targets: Floats, labels: Floats, first: Indices, second: Indices
) -> Floats:
    """Return both rows' predictions, (2, pairs, outputs); NaN where rounding decides."""
    singles, count = _singles(operator, targets), len(targets)
    result = np.empty((2, len(first), targets.shape[1]))
    # Small integers are sorted by counting.
    numbers = (np.arange(count) // _BLOCK_ROWS).astype(np.min_scalar_type(count)).take(first)

    def fill(pairs: Indices) -> None:
        sides = first.take(pairs), second.take(pairs)
        (rows, row_places), (columns, column_places) = (_distinct(side, count) for side in sides)
        entries = operator.block(rows, columns).take(row_places * len(columns) + column_places)
        *residuals, determinants = _eliminate(entries[:, None], *map(singles.at, sides))
        determinants[determinants < SMALLEST_PIVOT] = np.nan
        for out, side, own in zip(result, sides, residuals, strict=True):
            out[pairs] = labels.take(side, axis=0) - own / determinants

    ends = np.bincount(first, minlength=count).cumsum()[_BLOCK_ROWS - 1 :: _BLOCK_ROWS]
    blocks = np.split(numbers.argsort(kind="stable"), ends)
    map_in_threads(fill, [pairs for pairs in blocks if len(pairs)], "Pairs")
    return result


def tiny_pair_predictions(
    M: Floats, labels: Floats, first: Indices, second: Indices, order_only: bool
) -> Floats:
    """Return −M[F, F]⁻¹·M[F, rest]·y[rest] for each pair F, (2, pairs); NaN where that cancels.

    The pair's own labels never enter, so a prediction has digits however far below them it lies.
    One that cancels is far smaller than its partner, so for `order_only` it may stay.
    """
    terms = M * labels
    np.fill_diagonal(terms, 0.0)
    others = np.zeros_like(terms)  # each row's sum without one column, from both sides of it
    others[:, 1:] = terms[:, :-1].cumsum(axis=1)
    others[:, :-1] += terms[:, :0:-1].cumsum(axis=1)[:, ::-1]
    sides = [
        _Singles(1 / M[rows, rows], -others[rows, partners] / M[rows, rows])
        for rows, partners in ((first, second), (second, first))
    ]
    *products, determinants = _eliminate(M[first, second], *sides)
    is_lost = np.abs(products) < TINY_PREDICTION * np.abs([side.residuals for side in sides])
    is_lost &= not order_only
    return products / np.where(is_lost | (determinants < SMALLEST_PIVOT), np.nan, determinants)


def concordance(
    operator: ResidualOperator,
    targets: Floats,
    classes: Indices,
    closeness: float,
    predict: Callable[[Indices, Indices], Floats],
) -> Floats:
    """Return for each output the share of differently labelled pairs that are ordered rightly.

    Each pair is predicted by the model without it. Rows with the same number in `classes` are
    equal, so they tie, as do predictions that differ by rounding alone; a tie counts half.
    It takes O(n²) beyond M's entries, in blocks. Only pairs that are ill-conditioned, or within
    `closeness` times the labels of a tie, are listed and sent to `predict`. NaN without any pair.
    """
    singles = _singles(operator, targets)
    has_duplicates = classes.max() < len(classes) - 1

    def of_output(output: int) -> float:
        labels = targets[:, output]
        own = _Singles(singles.reciprocals[:, 0], singles.residuals[:, output])
        order = np.argsort(labels, kind="stable")
        lower = np.searchsorted(labels[order], labels[order])  # how many labels lie below each
        size = max(np.abs(labels).max(), np.abs(own.residuals).max())
        rounding = 256 * EPSILON * size
        clear = max(rounding, closeness * size)
        start = int(np.searchsorted(lower, 1))
        if start == len(order):
            return np.nan

        def visit(block: slice) -> tuple[int, Indices]:
            """Return the pairs ordered rightly less those ordered wrongly, and the open pairs."""
            rows, columns = order[start:][block], order[: lower[start:][block][-1]]
            high, low, determinants = _eliminate(
                operator.block(rows, columns), own.at(rows[:, None]), own.at(columns)
            )
            margins = labels[rows, None] - labels[columns]
            counts = margins > 0
            if has_duplicates:
                counts &= classes[rows, None] != classes[columns]
            margins *= determinants
            margins -= high
            margins += low
            is_open = determinants < SMALLEST_PIVOT
            if closeness:
                is_open |= np.abs(margins) <= clear
            i, j = np.divmod(np.flatnonzero(counts & is_open), len(columns))
            counts[i, j] = False
            right = np.count_nonzero(counts & (margins > clear))
            wrong = np.count_nonzero(counts & (margins < -clear))
            return int(right - wrong), np.array([rows[i], columns[j]])

        blocks = row_blocks(len(order) - start, 2 * lower[-1], least=128)
        leads, listed = zip(*map_in_threads(visit, blocks, "Pairs"), strict=True)
        lead, (first, second) = sum(leads), np.hstack(listed)
        if len(first):
            high, low = predict(first, second)[:, :, output]
            ties = np.minimum(rounding, TINY_PREDICTION * np.maximum(abs(high), abs(low)))
            lead += np.sign(high - low)[abs(high - low) > ties].sum()
        return 0.5 + lead / (2 * lower.sum())

    return np.array([of_output(output) for output in range(targets.shape[1])])


def _distinct(indices: Indices, count: int) -> tuple[Indices, Indices]:
    """Return what np.unique with return_inverse does, without sorting."""
    present = np.zeros(count, bool)
    present[indices] = True
    return np.flatnonzero(present), (np.cumsum(present) - 1).take(indices)
