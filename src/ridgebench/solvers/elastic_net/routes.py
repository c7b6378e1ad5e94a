"""Which method solves an elastic net, and the thresholds that decide it."""

from ridgebench.arrays import Floats, Matrix
from ridgebench.linalg.matrices import is_truly_sparse
from ridgebench.solvers.elastic_net.settings import Settings

# The most columns whose Gram matrix is formed and factorised: with its factor it takes 270 MB.
LARGEST_GRAM = 4096
# The whole Gram matrix costs no more than a few dozen passes over X up to this many columns, and
# less than managing a working set up to this many multiplications.
_FEW_COLUMNS, _CHEAP_GRAM = 128, 2**25
# A working set of this many columns is solved exactly, since its factor costs less than descent's
# sweeps. So is one four times as large while at most half this many coefficients are non-zero.
ALWAYS_EXACT = 256
# Up to this many columns, a new factor for each l2 is too cheap to avoid or hand to LAPACK.
CHEAP_FACTOR = 160
# The folds' moments are all kept if there are at most this many, since a training set adds up all
# but one. They may hold as many values as X, within these bounds.
MOST_SHARED_FOLDS, FEWEST_SHARED_VALUES, MOST_SHARED_VALUES = 32, 2**20, 2**26
# From this many multiplications on, the folds' moments repay starting threads.
WORTH_THREADS = 2**26


def choose_route(X: Matrix, many_fits: bool) -> str:
    """Return "gram" (gram_solver.py) or "working-set" (working_set.py), whichever costs less.

    The Gram matrix costs O(nd²), after which no cost depends on n. With `many_fits`, such as a
    path or several targets, that is repaid unless X is wide or sparse.
    """
    rows, width = X.shape
    is_cheap = width <= _FEW_COLUMNS or (rows * width**2 <= _CHEAP_GRAM and width <= 1024)
    is_repaid = many_fits and width <= min(2 * rows, LARGEST_GRAM) and not is_truly_sparse(X)
    return "gram" if is_cheap or is_repaid else "working-set"


def suits_ridge(count: int, width: int, l1s: Floats, l2s: Floats, settings: Settings) -> bool:
    """Tell whether ridge regression should take the place of a working set.

    Without an L1 penalty the set would grow to every column. With no penalty at all, a set too
    large to factorise would be left to descent, whose duality gap then never closes.
    """
    if settings.positive or l1s.any():
        return False
    return count <= LARGEST_GRAM if l2s.all() else min(count, width) > LARGEST_GRAM
