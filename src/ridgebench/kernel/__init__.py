"""Kernels. Each keeps a copy of its training rows; `getKM(X_test)` is test × train."""

from ridgebench.kernel.gaussian_kernel import GaussianKernel
from ridgebench.kernel.linear_kernel import LinearKernel
from ridgebench.kernel.monomials import Monomials
from ridgebench.kernel.polynomial_kernel import PolynomialKernel
from ridgebench.kernel.precomputed_kernel import PrecomputedKernel

__all__ = ["GaussianKernel", "LinearKernel", "Monomials", "PolynomialKernel", "PrecomputedKernel"]
