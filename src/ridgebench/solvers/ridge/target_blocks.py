"""Work through many targets a block at a time, so that no step holds all of them in float64."""

from collections.abc import Iterator

import numpy as np

from ridgebench.arrays import Floats, Indices
from ridgebench.runtime.progress import tracked
from ridgebench.solvers.ridge.problem import RidgeProblem, is_taken_in_blocks
from ridgebench.solvers.ridge.route import Model
from ridgebench.solvers.ridge.thresholds import BLOCK_LABELS, FEWEST_BLOCK_TARGETS


def target_blocks(targets: Indices, rows: int) -> list[Indices]:
    """Cut targets that take `rows` values each into blocks of about equal size."""
    size = max(BLOCK_LABELS // rows, FEWEST_BLOCK_TARGETS)
    return np.array_split(targets, -(-len(targets) // size))


def part_of(problem: RidgeProblem, targets: Indices) -> RidgeProblem:
    """Return the problem of some targets, which shares every factorisation."""
    if len(targets) == problem.Y.shape[1]:
        return problem
    return problem.with_labels(problem.Y.take(targets, axis=1))


def parts_by_penalty(
    problem: RidgeProblem, penalties: float | Floats
) -> Iterator[tuple[float, Indices, RidgeProblem]]:
    """Yield a penalty, a block of the targets that have it, and their problem."""
    penalties = np.broadcast_to(penalties, problem.Y.shape[1])
    # A target takes its labels or coefficients, and a copy of them.
    height = 2 * max(problem.points.shape) if is_taken_in_blocks(problem.Y) else 1
    blocks = [
        block
        for penalty in np.unique(penalties)
        for block in target_blocks(np.flatnonzero(penalties == penalty), height)
    ]
    for block in tracked(blocks, "Targets") if len(blocks) > 1 else blocks:
        yield float(penalties[block[0]]), block, part_of(problem, block)


def solve_each_target(
    problem: RidgeProblem, penalties: float | Floats, method: str = "solve"
) -> Model:
    """Return the coefficients, in the type of Y, and the offsets; each target at its penalty."""
    offsets = np.empty(problem.Y.shape[1])
    coefficients = np.empty((len(offsets), problem.points.shape[1]), problem.Y.dtype).T
    for penalty, targets, part in parts_by_penalty(problem, penalties):
        coefficients[:, targets], offsets[targets] = getattr(part, method)(penalty)
        problem.solver = part.solver
    return coefficients, offsets
