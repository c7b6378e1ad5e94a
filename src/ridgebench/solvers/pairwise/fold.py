"""Held-out residuals of a few rows from a spectrum, exact however small the penalty."""

import numpy as np
from scipy.linalg import lapack

from ridgebench.solvers.pairwise.spectrum import Spectrum
from ridgebench.support.arrays import Floats, Indices

# An eigenvalue of N[F, F] below this is recomputed without subtracting; below the next it is zero.
_DELICATE = 1e-4
_ROUNDING = 1e-20


class SpectralFold:
    """Solves M[F, F]·r = (M·y)[F], where M = N + U·diag(λ/(e + λ))·Uᵀ.

    The two terms can differ by any factor, as when F holds two equal rows or a feature of its own.
    So the system is written in the eigenvectors of N[F, F], and its zeros are made exact. A fold
    of more rows than U has columns is first projected on those columns.
    """

    def __init__(self, spectrum: Spectrum, rows: slice | Indices) -> None:
        self._values = spectrum.values
        own = spectrum.vectors[rows]
        self._basis: Floats | None = None
        if own.shape[0] > own.shape[1]:
            self._basis, own = np.linalg.qr(own)
        self._own, self._is_outside = own, np.ones((len(own), 1))
        self._outside: Floats | float = 0.0
        if own.size and not spectrum.is_complete:
            identity = np.eye(len(own))
            self._outside = identity - own @ own.T
            if lapack.dpotrf(self._outside - _DELICATE * identity)[1]:
                self._separate(spectrum, rows)

    def forgotten(self, penalties: Floats, along: Floats, outside: Floats) -> Floats:
        """Return what holding out F takes from Uᵀy, (penalties, rank, outputs).

        `along` is Uᵀy and `outside` is (N·y)[F].
        """
        if not self._own.size:
            return np.zeros((len(penalties), *along.shape))
        if self._basis is not None:
            outside = self._is_outside * (self._basis.T @ outside)
        grid = penalties[:, None, None]
        shrunk = self._own * (grid / (self._values + grid))
        residuals = shrunk @ along + outside
        # Cholesky's accuracy does not depend on the scales of the rows.
        for system, right in zip(shrunk @ self._own.T + self._outside, residuals, strict=True):
            _, right[:], failed = lapack.dposv(system, right)
            if failed:
                raise ValueError("regparam is too small: rounding decides the held-out predictions")
        return self._own.T @ residuals

    def _separate(self, spectrum: Spectrum, rows: slice | Indices) -> None:
        shares, rotation = np.linalg.eigh(self._outside)
        if not (delicate := shares.searchsorted(_DELICATE)):
            return
        basis = rotation if self._basis is None else self._basis @ rotation
        own = rotation.T @ self._own
        gaps = spectrum.vectors @ own[:delicate].T
        gaps[rows] -= basis[:, :delicate]
        shares[:delicate], finer = np.linalg.eigh(gaps.T @ gaps)
        basis[:, :delicate], own[:delicate] = basis[:, :delicate] @ finer, finer.T @ own[:delicate]
        shares[shares < _ROUNDING] = 0.0
        self._basis, self._own, self._outside = basis, own, np.diag(shares)
        self._is_outside = np.sign(shares)[:, None]
