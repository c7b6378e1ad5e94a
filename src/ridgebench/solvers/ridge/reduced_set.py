"""Restricting a kernel model to b basis rows makes it linear in at most b features."""

import numpy as np
from scipy import linalg

from ridgebench.support.arrays import EPSILON, Floats
from ridgebench.support.threads import blas_threads_for


def whitening(basis_kernel: Floats) -> Floats:
    """Return S such that the features K[:, basis]·S, with coefficients c, have ‖f‖ = ‖c‖.

    The coefficients of the basis rows are then S·c. Directions in which the basis is singular,
    as with a repeated row, are left out.
    """
    sizes = basis_kernel.diagonal()
    scales = np.where(sizes > 0, sizes, np.inf) ** -0.5
    with blas_threads_for(len(sizes)):
        values, vectors = linalg.eigh(
            basis_kernel * scales * scales[:, None], driver="evd", check_finite=False
        )
    kept = values > max(8 * EPSILON * values[-1], -2 * values[0])
    if not kept.any():
        return np.zeros((len(sizes), 1))
    return scales[:, None] * vectors[:, kept] / np.sqrt(values[kept])
