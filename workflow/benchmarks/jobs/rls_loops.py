"""Loops over `solve` and the hold-out methods, as RLScore's users write them."""

from typing import Any

import numpy as np

from ..answers import performances
from ..catalog import LEARNER, Call, Data, Task
from ..judges import close
from ..samples import GRID, a1a, classification, folds, gaussian, shape, table

SIZES = [shape(30, 5), table("housing", standardize=False), shape(20000, 100)]
KERNEL_SIZES = [shape(30, 5), table("housing"), shape(1200, 20)]

linear = Task("loop-loo", close(), SIZES)
kernel = Task("loop-gaussian-loo", close(1e-5), KERNEL_SIZES)
hold_out = Task("loop-holdout", close(), [shape(30, 5), shape(3000, 50), shape(400, 2000)])
pairs = Task("loop-leave-pair-out", close(), [shape(30, 5), shape(1000, 50)])
pair_auc = Task(
    "leave-pair-out-auc",
    # Equal rows tie in exact arithmetic; the peer lets rounding order those few pairs.
    close(1e-4),
    [shape(30, 5, classification), shape(300, 1000, classification), a1a(1000, target=100)],
    performances,
)


def _sweep(library: Any, data: Data, **kernel: Any) -> Call:
    def errors() -> Any:
        learner, found = library.learner.RLS(data.X, data.y, **kernel), []
        for regparam in GRID:
            learner.solve(regparam)
            found.append(library.measure.sqerror(data.y, learner.leave_one_out()))
        return found

    return errors


@linear.entry(LEARNER, "rlscore")
def linear_sweep(library: Any, data: Data) -> Call:
    return _sweep(library, data)


@kernel.entry(LEARNER, "rlscore")
def kernel_sweep(library: Any, data: Data) -> Call:
    return _sweep(library, data, **gaussian(data))


@hold_out.entry(LEARNER, "rlscore")
def hold_out_sweep(library: Any, data: Data) -> Call:
    held_out = folds(len(data.y), 10)

    def predictions() -> Any:
        learner, found = library.learner.RLS(data.X, data.y), []
        for regparam in GRID:
            learner.solve(regparam)
            found += [learner.holdout(fold) for fold in held_out]
        return found

    return predictions


@pairs.entry(LEARNER, "rlscore")
def listed_pairs(library: Any, data: Data) -> Call:
    starts, ends = np.triu_indices(min(len(data.y), 400), 1)
    return lambda: library.learner.RLS(data.X, data.y).leave_pair_out(starts, ends)


@pair_auc.entry(LEARNER, "rlscore")
def all_pairs(library: Any, data: Data) -> Call:
    return lambda: library.learner.LeavePairOutRLS(data.X, data.y, regparams=[2.0**-5, 1.0, 2.0**5])
