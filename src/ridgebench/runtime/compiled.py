"""The decorators of compiled solvers, and the BLAS and LAPACK routines that they call.

SciPy's routines are bound by symbol name, which numba can cache. Its own `np.linalg` takes seconds
to compile and has neither a symmetric product nor a triangular solve. Matrices are C-ordered.
"""

from functools import partial
from typing import Any

import numpy as np

from ridgebench.arrays import Floats
from ridgebench.runtime.memory import collector_paused

# Other modules take numba from here. The collector would take a third of this import's time.
with collector_paused():
    import numba
    from llvmlite import binding
    from numba.extending import get_cython_function_address

    from ridgebench.runtime.dispatcher import cached_function

# Sums may be reordered, so that loops vectorise; infinities keep their meaning.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract", "nsz"},
    "no_cfunc_wrapper": True,
}
# Untyped, since numba's own annotations leave out some of its options.
njit: Any = numba.njit
# For functions that both Python and compiled code call as they are.
jitable: Any = numba.extending.register_jitable
compiled: Any = partial(cached_function, **_OPTIONS)
# For functions that only compiled code calls. Without their wrappers for Python and C, a logistic
# fit has a seventh less code to compile.
internal: Any = njit(no_cpython_wrapper=True, **_OPTIONS)
# For the innermost loops, which allocate nothing. Counting references there costs a sparse
# logistic fit about 6%.
inlined: Any = njit(no_cpython_wrapper=True, forceinline=True, _nrt=False, **_OPTIONS)

_UPPER, _PLAIN = ord("U"), ord("N")
# Relative to the diagonal: enough to carry a singular matrix through rounding.
_LEAST_DAMPING = 1e-14


def _bind(library: str, name: str, arguments: int) -> Any:
    address = get_cython_function_address(f"scipy.linalg.cython_{library}", name)
    binding.add_symbol(f"ridgebench_{name}", address)
    signature = numba.types.void(*[numba.types.voidptr] * arguments)
    return numba.types.ExternalFunction(f"ridgebench_{name}", signature)


_syrk = _bind("blas", "dsyrk", 10)
_potrf = _bind("lapack", "dpotrf", 5)


@inlined
def dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for i in range(len(first)):
        total += first[i] * second[i]
    return total


@inlined
def add_scaled(out: Floats, scale: float, values: Floats) -> None:
    for i in range(len(out)):
        out[i] += scale * values[i]


@internal
def assign_scaled(out: Floats, scale: float, values: Floats) -> None:
    for i in range(len(out)):
        out[i] = scale * values[i]


@internal
def add_gram(block: Floats, rows: int, gram: Floats) -> None:
    """Add BᵀB to the lower triangle of `gram`, where B is the first `rows` rows of `block`."""
    flags, sizes, one = np.empty(2, np.uint8), np.empty(2, np.int32), np.empty(1)
    flags[0], flags[1], sizes[0], sizes[1], one[0] = _UPPER, _PLAIN, len(gram), rows, 1.0
    n, k, unit = sizes.ctypes, sizes[1:].ctypes, one.ctypes
    _syrk(flags.ctypes, flags[1:].ctypes, n, k, unit, block.ctypes, n, unit, gram.ctypes, n)


@internal
def damped_cholesky(matrix: Floats) -> Floats:
    """Return L with LLᵀ ≈ `matrix`, which is positive semi-definite and read below its diagonal.

    The diagonal is raised by as little as lets the factorisation succeed, and a zero there
    becomes 1. So a solve gives a direction of descent even where the matrix is singular.
    """
    size = len(matrix)
    factor, flag, numbers = np.empty((size, size)), np.empty(1, np.uint8), np.empty(2, np.int32)
    flag[0], numbers[0], numbers[1] = _UPPER, size, 1
    damping = _LEAST_DAMPING
    while numbers[1] and damping < 1e3:
        for i in range(size):
            assign_scaled(factor[i, :i], 1.0, matrix[i])
            factor[i, i] = matrix[i, i] * (1 + damping) if matrix[i, i] > 0 else 1.0
        _potrf(flag.ctypes, numbers.ctypes, factor.ctypes, numbers.ctypes, numbers[1:].ctypes)
        damping *= 30
    return factor


@internal
def cholesky_solve(factor: Floats, values: Floats) -> None:
    """Overwrite `values` with (LLᵀ)⁻¹·values."""
    for i in range(len(values)):
        values[i] = (values[i] - dot(values[:i], factor[i])) / factor[i, i]
    for i in range(len(values) - 1, -1, -1):
        values[i] /= factor[i, i]
        add_scaled(values[:i], -values[i], factor[i])
