"""Compiled loops behind kernels, products and measures.

Loading numba takes longer than a small job, so import this module only where the input is large.
"""

import numpy as np
from numpy.typing import NDArray

from ridgebench.support.arrays import Floats, Indices
from ridgebench.support.compiled import compiled
from ridgebench.support.elementary import exp_below_zero

# A compressed sparse matrix: where each row or column starts, its indices and its values.
# The loops index by unsigned numbers, which spares numba its test for negative ones.
Compressed = tuple[Indices, Indices, Floats]


@compiled
def exponentiate_clamped(values: Floats) -> None:
    """Overwrite each x in a matrix with exp(min(x, 0))."""
    for i in range(len(values)):
        for j in range(values.shape[1]):
            values[i, j] = exp_below_zero(min(values[i, j], 0.0))


@compiled
def sparse_times_vector(rows: Compressed, vector: Floats, out: Floats) -> None:
    starts, columns, values = rows
    for i in range(len(out)):
        total = 0.0
        for k in range(np.uint64(starts[i]), np.uint64(starts[i + 1])):
            total += values[k] * vector[np.uint64(columns[k])]
        out[i] = total


@compiled
def gather_columns(rows: Compressed, places: Indices, out: Floats) -> None:
    """Add column j of sparse rows to column `places[j]` of `out`, unless that is −1."""
    starts, columns, values = rows
    for i in range(len(out)):
        for k in range(np.uint64(starts[i]), np.uint64(starts[i + 1])):
            place = places[np.uint64(columns[k])]
            if place >= 0:
                out[i, place] += values[k]


@compiled
def add_sparse_product(
    left: Compressed, right: Compressed, right_stops: Indices, out: Floats
) -> None:
    """Add the product of two matrices compressed by rows; the right one's end at `right_stops`."""
    starts, columns, values = left
    right_starts, right_columns, right_values = right
    for i in range(len(out)):
        for k in range(np.uint64(starts[i]), np.uint64(starts[i + 1])):
            j, value = np.uint64(columns[k]), values[k]
            for m in range(np.uint64(right_starts[j]), np.uint64(right_stops[j])):
                out[i, np.uint64(right_columns[m])] += value * right_values[m]


@compiled
def find_first_largest(scores: Floats, out: Indices) -> float:
    """Fill in each row's first largest column, and return the sum of all squares."""
    squares = 0.0
    for i in range(len(scores)):
        best, place, row_squares = scores[i, 0], 0, scores[i, 0] ** 2
        for j in range(1, scores.shape[1]):
            score = scores[i, j]
            # Selections, since a branch would be mispredicted.
            place = j if score > best else place
            best = score if score > best else best
            row_squares += score * score
        out[i] = place
        squares += row_squares
    return squares


@compiled
def inversions_by_tree(ranks: NDArray[np.uint32], depth: int) -> int:
    """Count the pairs i < j with ranks[i] > ranks[j], for ranks below 2^depth, in O(n·depth).

    Each node of a binary tree counts the ranks so far that turned right there, to the higher
    ones. A rank that turns left is below all of those.
    """
    right_turns = np.zeros(1 << depth, np.uint32)
    inversions = np.int64(0)
    for rank in ranks:
        node = np.int64(rank) + (1 << depth)
        for _ in range(depth):
            is_right, node = node & 1, node >> 1
            higher = np.int64(right_turns[np.uint64(node)])
            inversions += higher & (is_right - 1)
            right_turns[np.uint64(node)] = higher + is_right
    return int(inversions)
