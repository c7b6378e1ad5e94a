"""Which rows are held out: shuffled folds, whole groups, the future, or a fixed test set."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ridgebench.arrays import Indices
from ridgebench.study.dataset import StudyData

Splits = list[tuple[Indices, Indices]]
_INNER_FOLDS = 5
_BLOCKS = 20


@dataclass(frozen=True)
class Design:
    """The outer `splits` into training and test rows, and the rule that also makes inner ones.

    The rule follows `times`, or else keeps `groups` whole. These, `strata`, and the `blocks` that
    the intervals leave out in turn, hold a number for each row of the data.
    """

    name: str
    splits: Splits
    strata: Indices
    groups: Indices | None
    times: Indices | None
    blocks: Indices
    seed: int

    @property
    def rows(self) -> Indices:
        """The test rows of one split after another, which is the order of held-out predictions."""
        return np.concatenate([test for _, test in self.splits])

    @property
    def folds(self) -> Indices:
        """The number of the split that holds out each of `rows`."""
        return np.arange(len(self.splits)).repeat([len(test) for _, test in self.splits])

    def inner_splits(self, rows: Indices, count: int = _INNER_FOLDS, repeat: int = 0) -> Splits:
        """Split these rows by the design's rule, and return positions among them."""
        if self.times is not None:
            return _forward_splits(self.times[rows], count)
        groups = None if self.groups is None else self.groups[rows]
        numbers = fold_numbers(self.strata[rows], groups, count, self.seed + repeat)
        return [
            (np.flatnonzero(numbers != k), np.flatnonzero(numbers == k)) for k in np.unique(numbers)
        ]


def designs_of(data: StudyData) -> list[Design]:
    """Return the design whose scores are reported, then any that is shown beside it."""
    settings, rows = data.settings, data.training_rows
    groups = None if data.groups is None else np.unique(data.groups, return_inverse=True)[1]
    if data.times is None:
        blocks = fold_numbers(data.is_test.astype(np.intp), groups, _BLOCKS, settings.seed + 1)
    else:
        # Neighbours in time have similar errors, so they leave together.
        blocks = np.empty_like(data.times)
        for part in (data.is_test, ~data.is_test):
            times = data.times[part]
            blocks[part] = np.searchsorted(np.sort(times), times) * _BLOCKS // max(len(times), 1)

    def cross_validation(name: str, groups: Indices | None, times: Indices | None) -> Design:
        rule = Design(name, [], data.strata, groups, times, blocks, settings.seed)
        splits = [
            (rows[train], rows[test])
            for repeat in range(settings.repeats if times is None else 1)
            for train, test in rule.inner_splits(rows, settings.folds, repeat)
        ]
        return replace(rule, splits=splits)

    if data.is_test.any():
        within = cross_validation("cross-validated", groups, data.times)
        return [replace(within, name="test", splits=[(rows, np.flatnonzero(data.is_test))]), within]
    names = ["shuffled"] if groups is None else ["grouped", "ungrouped"]
    first, *others = names if data.times is None else ["forward", "shuffled"]
    beside = [cross_validation(name, None, None) for name in others]
    return [cross_validation(first, groups, data.times), *beside]


def fold_columns(data: StudyData, designs: list[Design]) -> dict[str, Any]:
    """One row an example, and one column a split, which says "train", "test" or nothing."""
    columns: dict[str, Any] = dict([data.places])
    for design in designs:
        for number, (train, test) in enumerate(design.splits, 1):
            parts = columns[f"{design.name} {number}"] = np.full(len(data.outcome), "", object)
            parts[train], parts[test] = "train", "test"
    return columns


def fold_numbers(strata: Indices, groups: Indices | None, folds: int, seed: int) -> Indices:
    """Return each row's fold. There are fewer folds only where there are fewer rows or groups."""
    random = np.random.default_rng(seed)
    if groups is None:
        shuffled = random.permutation(len(strata))
        numbers = np.empty(len(strata), np.intp)
        numbers[shuffled[strata[shuffled].argsort(kind="stable")]] = np.arange(len(strata)) % folds
        return numbers
    groups = np.unique(groups, return_inverse=True)[1]
    shares = np.zeros((groups.max() + 1, strata.max() + 1))
    np.add.at(shares, (groups, strata), 1 / np.bincount(strata)[strata])
    shuffled = random.permutation(len(shares))
    largest_first = shuffled[(-np.bincount(groups))[shuffled].argsort(kind="stable")]
    # Each group joins the fold that has least of its classes, or among those, least of anything.
    costs = shares + 1e-9
    held = np.zeros((folds, shares.shape[1]))
    fold_of_group = np.empty(len(shares), np.intp)
    for group in largest_first.tolist():
        fold = fold_of_group[group] = (held @ costs[group]).argmin()
        held[fold] += shares[group]
    return fold_of_group[groups]


def _forward_splits(times: Indices, count: int) -> Splits:
    """Cut as scikit-learn's `TimeSeriesSplit` does, but never between rows of one time."""
    size = max(len(times) // (count + 1), 1)
    starts = np.unique(np.sort(times)[::-1][size - 1 :: size][:count])
    periods = np.searchsorted(starts[starts > times.min()], times, side="right")
    return [
        (np.flatnonzero(periods < k), np.flatnonzero(periods == k))
        for k in range(1, periods.max() + 1)
    ]
