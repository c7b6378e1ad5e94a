"""How a Newton step is solved, and the thresholds that decide it. Costs are rough nanoseconds."""

import numpy as np

from ridgebench.arrays import Floats

# The most unknowns whose Hessian is formed: with a copy and its factor it takes 400 MB.
LARGEST_HESSIAN = 4096
# Up to this many unknowns the Hessian is cheap however sparse the columns are. Beyond, it may
# have this many values for each of their entries, since a sweep reads it in order and only once.
_FEW_UNKNOWNS, _VALUES_PER_ENTRY = 500, 8
# One pass over X checks up to this many penalties, at little more than the cost of one. They
# span at most this ratio, within which the gradient still tells which columns will enter.
BLOCK, BLOCK_RATIO = 12, 0.55
# A column is a candidate for a block if its gradient is within this share of the last L1 penalty.
STRONG_MARGIN = 0.25
# Once this share of many columns is in, the others come too fast to foresee, so all are offered.
LARGE_SHARE = 0.25
# A longer jump between penalties goes by stages of this ratio, solved to this tolerance.
STAGE_RATIO, STAGE_TOL = 0.2, 1e-3
# At least this many coefficients may enter at once; otherwise as many as there are.
LEAST_GROWTH = 64
# Once a zero's gradient is within the first share of the L1 penalty, all within the second join the
# Newton steps. Each such batch costs a pass over the working columns, however small it is.
DUE, JOINS = 0.01, 0.06
# A fit may miss its optimality conditions by this share without an exact step as proof.
NEAR = 0.03
# After a step that gained this share of the objective, other candidates may have to join.
LONG_STEP = 1e-4
# A fit that needs more steps than this is held up by descent, as on nearly equal columns. Its
# further steps are solved exactly.
MOST_ROUGH_STEPS = 8
# Leave-one-out solves its doubtful rows again at the penalties within this ratio of the best one.
CONTENDING_RATIO = 1.25
# Smaller data is not worth compiling the loops for float32.
_LARGE_DATA = 2**18


def suits_float32(rows: int, scale: Floats, l1s: Floats, first_l1: float, tol: float) -> bool:
    """Tell whether a path may keep the shifted columns and the Hessian in float32.

    That halves the traffic to memory, which bounds the speed. It changes the minimum by about the
    square of float32's rounding, as long as the L1 penalty keeps the coefficients moderate.
    """
    sizes = np.append(scale, first_l1)
    is_moderate = sizes.min() > 1e-8 and sizes.max() < 1e8 and l1s.min() >= 1e-5 * first_l1
    return bool(rows * len(scale) >= _LARGE_DATA and len(l1s) > 1 and tol >= 1e-8 and is_moderate)


def trusted_steps(rows: int, unknowns: int) -> tuple[float, float]:
    """Return the leverage, and the move of a log-odds or log-rate, that call for a row's refit.

    The step of leave-one-out misses the columns that enter or leave. Past a leverage of 0.8 that
    spoils the mean error by any factor. Below, it is noise, which matters on few rows; and there
    refits are cheap too.
    """
    cost_of_all = rows**2 * unknowns
    if cost_of_all < 2e6:
        return 0.25, 0.5
    return (0.5, 2.0) if cost_of_all < 1e8 else (0.8, float("inf"))


def most_refits(rows: int, unknowns: int) -> int:
    """Return how many refits leave-one-out affords at once. More doubtful rows share them."""
    return max(10, int(5e7 / (rows * unknowns)))


def choose_route(unknowns: int, entries: float, is_penalised: bool) -> str:
    """Return "hessian" or "columns": what coordinate descent reads in a Newton step.

    `entries` counts the non-zeros in the unknowns' columns. Without a penalty only the Hessian's
    exact solves can show that a fit is done.
    """
    is_cheap = unknowns <= _FEW_UNKNOWNS or unknowns**2 <= _VALUES_PER_ENTRY * entries
    is_wanted = is_cheap or not is_penalised
    return "hessian" if is_wanted and unknowns <= LARGEST_HESSIAN else "columns"


def hessian_cost(unknowns: int, entries: float, is_sparse: bool) -> float:
    return 5e4 + entries * (2 + unknowns * (0.3 if is_sparse else 0.02))


def step_cost(unknowns: int, entries: float, sweeps: float) -> float:
    return 5e4 + 0.3 * entries + 0.08 * sweeps * unknowns**2


def sweeps_per_solve(unknowns: int, non_zero: int) -> int:
    """Return how many sweeps over a Hessian cost as much as an exact solve with it."""
    solve = 1.5e5 + 4 * non_zero**2 + 0.012 * non_zero**3
    return 10 + int(solve / (200 + 25 * unknowns + 0.06 * unknowns**2))
