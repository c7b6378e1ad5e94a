"""Two-step ridge regression on all pairs of two sets of objects."""

from functools import cached_property
from typing import Any

import numpy as np

from ridgebench.arguments.inputs import as_folds, as_positive
from ridgebench.arrays import Floats, Indices
from ridgebench.learner.pair_data import PairData, PairLearner, PairwisePredictor
from ridgebench.predictor.pairwise import as_pairs
from ridgebench.solvers.pairwise import symmetric, two_step
from ridgebench.solvers.pairwise.smoothers import Smoother
from ridgebench.solvers.ridge import KernelRidgeProblem, LinearRidgeProblem

# Relative to the largest entry, what may separate two matrices that are meant to be equal.
_ROUNDING = 1e-6


class TwoStepRLS(PairLearner):
    """RLS over the objects of side 1, and then over those of side 2.

    Each hold-out method costs a few matrix products, whatever the number of folds.

    Parameters
    ----------
    Y : array-like of shape (n1, n2) or (n1 * n2,)
        A label for every pair. In flat labels, pair (i, j) is at `i + j * n1`.
    regparam1 : float
        The penalty of the step over side 1. It must be positive.
    regparam2 : float
        The penalty of the step over side 2.
    X1 : array-like of shape (n1, n_features1), default=None
        The features of the objects of side 1. Give `X1` and `X2`, or `K1` and `K2`.
    X2 : array-like of shape (n2, n_features2), default=None
        The features of the objects of side 2.
    K1 : array-like of shape (n1, n1), default=None
        The kernel matrix of the objects of side 1.
    K2 : array-like of shape (n2, n2), default=None
        The kernel matrix of the objects of side 2.

    Attributes
    ----------
    predictor : LinearPairwisePredictor or KernelPairwisePredictor
        The trained model.
    solver_ : tuple of str
        The route of each side's ridge regression.
    """

    def __init__(
        self,
        *,
        Y: Any,
        regparam1: float,
        regparam2: float,
        X1: Any = None,
        X2: Any = None,
        K1: Any = None,
        K2: Any = None,
    ) -> None:
        self._data = data = PairData(X1, X2, K1, K2)
        self._Y = data.labels(Y)
        ridge = KernelRidgeProblem if data.is_kernel else LinearRidgeProblem
        self._problems = ridge(data.first, self._Y[:, :1]), ridge(data.second, self._Y.T[:, :1])
        self.solve(regparam1, regparam2)

    def solve(self, regparam1: float, regparam2: float) -> None:
        """Retrain with other penalties.

        Parameters
        ----------
        regparam1 : float
            The penalty of the step over side 1. It must be positive.
        regparam2 : float
            The penalty of the step over side 2.
        """
        penalties = as_positive(regparam1, "regparam1"), as_positive(regparam2, "regparam2")
        first = second = Smoother(self._problems[0], penalties[0])
        if self._data.first is not self._data.second or penalties[0] != penalties[1]:
            second = Smoother(self._problems[1], penalties[1])
        self._smoothers, self.solver_ = (first, second), (first.solver, second.solver)
        self.regparam1, self.regparam2 = penalties
        vars(self).pop("predictor", None)

    @cached_property
    def predictor(self) -> PairwisePredictor:  # type: ignore[override]
        """Built on first use, so a loop over penalties never pays for it."""
        first, second = self._smoothers
        return self._data.predictor(second.coefficients(first.coefficients(self._Y).T).T)

    def in_sample_loo(self) -> Floats:
        """Predict each pair from all the other labels, as for a new pair.

        Returns
        -------
        ndarray of shape (n1 * n2,)
            The predictions, with pair (i, j) at `i + j * n1`.
        """
        return _flat(two_step.leave_one_out(*self._smoothers, self._Y))

    def in_sample_kfoldcv(self, folds: Any) -> Floats:
        """Predict each fold of pairs from the other labels.

        Parameters
        ----------
        folds : list of (array-like of int, array-like of int)
            Disjoint folds, each the row indices and the column indices of its pairs.

        Returns
        -------
        ndarray of shape (n1 * n2,)
            The predictions, with pair (i, j) at `i + j * n1`. A pair in no fold is 0.
        """
        checked = []
        for k, fold in enumerate(folds):
            if not hasattr(fold, "__len__") or len(fold) != 2:
                raise ValueError(f"folds[{k}] must be two lists: row indices and column indices")
            lists = {f"folds[{k}][0]": fold[0], f"folds[{k}][1]": fold[1]}
            checked.append(as_pairs(lists, self._Y.shape))
        places = [rows + len(self._Y) * columns for rows, columns in checked]
        _require_apart(places, "folds", self._Y.size)
        return _flat(two_step.hold_out(*self._smoothers, self._Y, checked))

    def leave_x1_out(self) -> Floats:
        """Predict each row of Y from the other rows, as for a new object of side 1.

        Returns
        -------
        ndarray of shape (n1 * n2,)
            The predictions, with pair (i, j) at `i + j * n1`.
        """
        first, second = self._smoothers
        return _flat(second.fitted(first.leave_one_out(self._Y).T).T)

    def leave_x2_out(self) -> Floats:
        """Predict each column of Y from the other columns, as for a new object of side 2.

        Returns
        -------
        ndarray of shape (n1 * n2,)
            The predictions, with pair (i, j) at `i + j * n1`.
        """
        first, second = self._smoothers
        return _flat(first.fitted(second.leave_one_out(self._Y.T).T))

    def x1_kfold_cv(self, folds: Any) -> Floats:
        """Predict each fold of rows of Y from the other rows.

        Parameters
        ----------
        folds : list of lists of int
            Disjoint folds of the rows of Y.

        Returns
        -------
        ndarray of shape (n1 * n2,)
            The predictions, with pair (i, j) at `i + j * n1`. A pair in no fold is 0.
        """
        rows, (first, second) = self._folds(folds, "folds", 0), self._smoothers
        return _flat(second.fitted(first.hold_out(self._Y, rows).T).T)

    def x2_kfold_cv(self, folds: Any) -> Floats:
        """Predict each fold of columns of Y from the other columns.

        Parameters
        ----------
        folds : list of lists of int
            Disjoint folds of the columns of Y.

        Returns
        -------
        ndarray of shape (n1 * n2,)
            The predictions, with pair (i, j) at `i + j * n1`. A pair in no fold is 0.
        """
        columns, (first, second) = self._folds(folds, "folds", 1), self._smoothers
        return _flat(first.fitted(second.hold_out(self._Y.T, columns).T))

    def out_of_sample_loo(self) -> Floats:
        """Predict (i, j) without row i and column j, as for two new objects.

        Returns
        -------
        ndarray of shape (n1 * n2,)
            The predictions, with pair (i, j) at `i + j * n1`.
        """
        first, second = self._smoothers
        return _flat(second.leave_one_out(first.leave_one_out(self._Y).T).T)

    def out_of_sample_kfold_cv(self, rowfolds: Any, colfolds: Any) -> Floats:
        """Predict (i, j) without the row fold of i and the column fold of j.

        Parameters
        ----------
        rowfolds : list of lists of int
            Disjoint folds of the rows of Y.
        colfolds : list of lists of int
            Disjoint folds of the columns of Y.

        Returns
        -------
        ndarray of shape (n1 * n2,)
            The predictions, with pair (i, j) at `i + j * n1`. A pair in no fold is 0.
        """
        rows, columns = self._folds(rowfolds, "rowfolds", 0), self._folds(colfolds, "colfolds", 1)
        first, second = self._smoothers
        return _flat(second.hold_out(first.hold_out(self._Y, rows).T, columns).T)

    def in_sample_loo_symmetric(self) -> Floats:
        """Predict (i, j) without the labels of (i, j) and (j, i), as for a new edge of a graph.

        The sides must be equal, and Y symmetric or antisymmetric.

        Returns
        -------
        ndarray of shape (n1 * n2,)
            The predictions, with pair (i, j) at `i + j * n1`.
        """
        self._require_graph("in_sample_loo_symmetric", self._has_mirrored_labels)
        return _flat(symmetric.leave_edge_out(*self._smoothers, self._Y))

    def leave_vertex_out(self) -> Floats:
        """Predict row i of Y without row i and column i, as for a new vertex of a graph.

        The sides must be equal, and Y symmetric or antisymmetric.

        Returns
        -------
        ndarray of shape (n1 * n2,)
            The predictions, with pair (i, j) at `i + j * n1`.
        """
        self._require_graph("leave_vertex_out", self._has_mirrored_labels)
        return _flat(symmetric.leave_vertex_out(*self._smoothers, self._Y))

    def out_of_sample_loo_symmetric(self) -> Floats:
        """Predict (i, j) without rows i and j and columns i and j, as for two new vertices.

        The sides must be equal.

        Returns
        -------
        ndarray of shape (n1 * n2,)
            The predictions, with pair (i, j) at `i + j * n1`.
        """
        self._require_graph("out_of_sample_loo_symmetric", True)
        return _flat(symmetric.leave_both_vertices_out(*self._smoothers, self._Y))

    def _folds(self, folds: Any, name: str, side: int) -> list[Indices]:
        checked = as_folds(folds, name, self._Y.shape[side])
        _require_apart(checked, name, self._Y.shape[side])
        return checked

    @cached_property
    def _has_mirrored_labels(self) -> bool:
        return _are_close(self._Y, self._Y.T) or _are_close(self._Y, -self._Y.T)

    def _require_graph(self, method: str, labels_suit: bool) -> None:
        first, second = self._data.first, self._data.second
        if first is not second and not _are_close(first, second):
            names = "K1 and K2" if self._data.is_kernel else "X1 and X2"
            raise ValueError(f"{method} is for one set of objects: {names} must be equal")
        if not labels_suit:
            raise ValueError(f"{method} needs a symmetric or antisymmetric Y")


def _flat(matrix: Floats) -> Floats:
    return matrix.ravel(order="F")


def _are_close(one: Floats, other: Floats) -> bool:
    if one.shape != other.shape:
        return False
    return bool((one == other).all() or abs(one - other).max() <= _ROUNDING * abs(one).max())


def _require_apart(folds: list[Indices], name: str, size: int) -> None:
    """The result has one place a pair, so nothing may be held out twice."""
    if not folds or max(map(len, folds)) >= size:
        raise ValueError(f"{name} must hold at least one fold, and leave something to train on")
    if np.bincount(np.concatenate(folds)).max() > 1:
        raise ValueError(f"{name} holds out the same entry more than once")
