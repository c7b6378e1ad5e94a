"""Restricting a kernel model to b basis rows makes it linear in at most b features."""

import numpy as np

from ridgebench.solvers.ridge.eigen import eigenpairs
from ridgebench.support.arrays import Floats


def whitening(basis_kernel: Floats) -> Floats:
    """Return S such that the features K[:, basis]·S, with coefficients c, have ‖f‖ = ‖c‖.

    The coefficients of the basis rows are then S·c. Directions in which the basis is singular,
    as with a repeated row, are left out.
    """
    sizes = basis_kernel.diagonal()
    scales = np.where(sizes > 0, sizes, np.inf) ** -0.5
    whitened = eigenpairs(basis_kernel * scales * scales[:, None]).whitened()
    return scales[:, None] * whitened if whitened.size else np.zeros((len(sizes), 1))
