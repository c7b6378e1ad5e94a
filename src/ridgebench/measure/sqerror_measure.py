"""Mean squared error."""

import numpy as np

from ridgebench.measure.measure_utilities import GridScorer, define_measure
from ridgebench.support.arrays import Floats


@define_measure(iserror=True)
def sqerror(Y: Floats) -> GridScorer:
    """sqerror(Y, P): the mean of (Y − P)² over all entries."""
    return lambda P: summed_squares(P - Y) / Y.size


def summed_squares(residuals: Floats) -> Floats:
    """Return the sum of squares at each index of the first axis."""
    flat = residuals.reshape(len(residuals), -1)
    return np.vecdot(flat, flat)
