"""From scikit-learn's `cv` and `groups` arguments to the folds of a search."""

import numbers
from typing import Any

import numpy as np
from sklearn import model_selection

from ridgebench.arguments.inputs import as_indices, require_unmasked
from ridgebench.arrays import Indices, Matrix
from ridgebench.core.folds import Folds


def make_folds(cv: Any, X: Matrix, y: Any, groups: Any, *, classifier: bool) -> Folds:
    """Return the folds of a splitter, an iterable of index pairs, or a number of folds.

    Numbered folds are stratified for classes and keep groups whole. None leaves out one row at
    a time, or one group, and so does "alo".
    """
    rows = X.shape[0]
    if rows < 2:
        raise ValueError("Cross-validation needs at least two rows, got 1 sample")
    if groups is None and (cv is None or is_alo(cv) or type(cv) is model_selection.LeaveOneOut):
        return Folds(rows)
    groups = None if groups is None else _as_group_numbers(groups, rows)
    if groups is not None and (cv is None or type(cv) is model_selection.LeaveOneGroupOut):
        # The splitter would list the training rows of every group: rows × groups in all.
        order = np.argsort(groups, kind="stable")
        return Folds(rows, np.split(order, np.cumsum(np.bincount(groups))[:-1]))
    if isinstance(cv, numbers.Integral):
        plain, grouped = model_selection.KFold, model_selection.GroupKFold
        if classifier:
            plain, grouped = model_selection.StratifiedKFold, model_selection.StratifiedGroupKFold
        cv = (plain if groups is None else grouped)(cv)
    tests: list[Indices] = []
    trains = {}
    for split in model_selection.check_cv(cv).split(X, y, groups):
        train, test = (_as_rows(side, rows) for side in split)
        is_partition = (np.bincount(np.concatenate([train, test]), minlength=rows) == 1).all()
        if groups is not None or not is_partition:
            _require_apart(train, test, groups)
        if not is_partition:
            trains[len(tests)] = train
        tests.append(test)
    if not tests:
        raise ValueError("cv gave no splits")
    return Folds(rows, tests, trains)


def is_alo(cv: Any) -> bool:
    """Tell whether `cv` asks for approximate leave-one-out."""
    return isinstance(cv, str) and cv == "alo"


def _require_apart(train: Indices, test: Indices, groups: Indices | None) -> None:
    if np.isin(test, train, kind="table").any() and not np.array_equal(train, test):
        raise ValueError(
            "cv puts a row on both sides of a split, so it would not be held out; "
            "for training scores, give the same rows as both sides"
        )
    if groups is not None and np.isin(groups[test], groups[train]).any():
        raise ValueError(
            "cv puts rows of one group on both sides of a split; "
            "pass a number of folds or a group splitter such as GroupKFold, or leave out groups"
        )


def _as_group_numbers(groups: Any, rows: int) -> Indices:
    require_unmasked(groups, "groups")
    labels = np.asarray(groups)
    if labels.shape != (rows,):
        raise ValueError(f"groups must have shape ({rows},), got {labels.shape}")
    try:
        if (labels != labels).any():
            raise TypeError
        codes = np.unique(labels, return_inverse=True)[1]
    except TypeError:
        raise ValueError("groups must be all text or all numbers, with none missing") from None
    if not codes.any():
        raise ValueError("groups must hold at least two different groups")
    return codes


def _as_rows(values: Any, rows: int) -> Indices:
    array = np.asarray(values)
    if array.dtype == bool and array.shape == (rows,):
        array = np.flatnonzero(array)
    return as_indices(array, "Each side of a split in cv", rows)
