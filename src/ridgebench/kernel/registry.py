"""Kernels by RLScore's names."""

from typing import Any

from ridgebench.kernel.base import Kernel
from ridgebench.kernel.gaussian_kernel import GaussianKernel
from ridgebench.kernel.linear_kernel import LinearKernel
from ridgebench.kernel.polynomial_kernel import PolynomialKernel

_KERNELS: dict[str, type[Kernel]] = {
    "LinearKernel": LinearKernel,
    "GaussianKernel": GaussianKernel,
    "PolynomialKernel": PolynomialKernel,
}
_PARAMETERS = {
    "LinearKernel": ("bias",),
    "GaussianKernel": ("gamma",),
    "PolynomialKernel": ("degree", "gamma", "coef0"),
    "PrecomputedKernel": (),
}


def check_kernel_arguments(name: Any, parameters: dict[str, Any]) -> None:
    """Refuse an unknown kernel, and any keyword that the kernel would not use."""
    if not isinstance(name, str) or name not in _PARAMETERS:
        raise ValueError(f"kernel must be one of {', '.join(_PARAMETERS)}, got {name!r}")
    for keyword in parameters:
        if keyword not in _PARAMETERS[name]:
            takes = ", ".join(_PARAMETERS[name]) or "no parameters"
            raise TypeError(f"Unexpected argument {keyword!r}: {name} takes {takes}")


def make_kernel(name: str, X: Any, **parameters: Any) -> Kernel:
    """Return the named kernel on the rows of X. A precomputed one has no rows to be made from."""
    check_kernel_arguments(name, parameters)
    return _KERNELS[name](X, **parameters)
