"""Multi-class accuracy on one-vs-all columns."""

from ridgebench.measure.measure_utilities import GridScorer, define_measure
from ridgebench.support.arrays import Floats


@define_measure(iserror=False)
def ova_accuracy(Y: Floats) -> GridScorer:
    """ova_accuracy(Y, P): the share of rows whose first largest entry is in the same column."""
    if Y.shape[1] < 2:
        raise ValueError("Y must have one column a class for ova_accuracy; see to_one_vs_all")
    classes = Y.argmax(axis=1)
    return lambda P: (P.argmax(axis=2) == classes).sum(axis=1) / len(Y)
