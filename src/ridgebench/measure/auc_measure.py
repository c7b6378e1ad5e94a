"""Area under the ROC curve."""

from typing import Any

import numpy as np

from ridgebench.measure.measure_utilities import GridScorer, UndefinedPerformance, define_measure
from ridgebench.measure.ordering import FEW_PAIRS, compare
from ridgebench.support.arrays import Floats, Indices


@define_measure(iserror=False)
def auc(Y: Floats) -> GridScorer:
    """auc(Y, P): the share of (positive, negative) pairs that P orders rightly, ties counting half.

    Labels are −1 and +1, or 0 and 1. The cost is O(n log n).
    """
    classes = [_split_classes(column) for column in Y.T]

    def score(P: Floats) -> Floats:
        total: Any = 0.0
        for output, (positive, negative) in enumerate(classes):
            scores = P[:, :, output]
            lead = _wins_less_losses(scores.take(positive, axis=1), scores.take(negative, axis=1))
            pairs = len(positive) * len(negative)
            total += (lead + pairs) / (2 * pairs)
        return total / len(classes)

    return score


def _split_classes(labels: Floats) -> tuple[Indices, Indices]:
    is_positive = labels == 1
    positive, negative = is_positive.nonzero()[0], (~is_positive).nonzero()[0]
    if len(negative) and not any(np.count_nonzero(labels == c) == len(negative) for c in (-1, 0)):
        raise ValueError("Y must hold -1 and +1, or 0 and 1, for auc; cindex takes any labels")
    if len(positive) == 0 or len(negative) == 0:
        raise UndefinedPerformance("auc is undefined where Y holds only one class")
    return positive, negative


def _wins_less_losses(first: Floats, second: Floats) -> Indices:
    """Sum sign(a − b) over all a in a row of `first` and b in that of `second`, sorting both."""
    if first.shape[1] * second.shape[1] <= FEW_PAIRS:
        return compare(first[:, :, None], second[:, None, :]).sum(axis=(1, 2))
    if first.shape[1] > second.shape[1]:
        return -_wins_less_losses(second, first)
    # NumPy sorts values several times faster than it finds their order.
    first.sort(axis=1)
    second.sort(axis=1)
    leads = []
    for sought, others in zip(first, second, strict=True):
        below = others.searchsorted(sought)
        tied = (others.take(below, mode="clip") == sought).nonzero()[0]
        ties = (others.searchsorted(sought[tied], "right") - below[tied]).sum()
        leads.append(2 * below.sum() + ties - len(sought) * len(others))
    return np.array(leads)
