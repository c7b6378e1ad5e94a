"""The kernel support vector classifier."""

import warnings
from itertools import combinations
from typing import Any, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags

from ridgebench.estimators.base import Classifier, as_weights
from ridgebench.estimators.kernels import estimator_kernel
from ridgebench.kernel.base import Kernel
from ridgebench.kernel.precomputed_kernel import as_kernel_matrix
from ridgebench.solvers.kernel_svm.decomposition import Dual, Gram, solve_dual
from ridgebench.solvers.kernel_svm.gram import CompiledGaussianKernel, EvaluatedGram, StoredGram
from ridgebench.support.arrays import Floats, Indices, Matrix
from ridgebench.support.inputs import as_count, as_flag, as_matrix, as_positive
from ridgebench.support.matrices import dense, is_truly_sparse, squared_row_norms
from ridgebench.support.threads import map_in_threads

# Up to this many rows, the pairs of classes share one kernel matrix.
_SHARED_UP_TO = 2000
# A Cholesky factorisation of more rows than this would outlast the fit.
_MOST_CHECKED_ROWS = 400


class SVC(Classifier):
    """Minimises ‖f‖²/2 + C·Σᵢ weightᵢ·max(0, 1 − yᵢ·(f(xᵢ) + b)), with b unpenalised.

    `kernel` is "rbf", "poly", "linear", "precomputed", or a function of two matrices. Several
    classes are fitted one against one. The fit stops when `optimality_`, the largest violation of
    the optimality conditions in units of the margin, is at most `tol`. `cache_size` bounds the
    block of kernel values that a fit holds, in MB. Fitted attributes are laid out as scikit-learn's.
    """

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: Any = "rbf",
        degree: int = 3,
        gamma: str | float = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        cache_size: float = 200,
        class_weight: Any = None,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.tol = tol
        self.cache_size = cache_size
        self.class_weight = class_weight
        self.max_iter = max_iter
        self.decision_function_shape = decision_function_shape
        self.break_ties = break_ties

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self._check_choices()
        X, y = self._training_data(X, y)
        codes, weights = self._encode_classes(y, sample_weight, self.class_weight)
        count, classes = len(codes), len(self.classes_)
        costs = as_positive(self.C, "C") * (np.ones(count) if weights is None else weights)
        max_steps = (
            max(10**7, 100 * count) if self.max_iter == -1 else as_count(self.max_iter, "max_iter")
        )
        limits = (
            as_positive(self.tol, "tol"),
            max_steps,
            as_positive(self.cache_size, "cache_size") * 2**17,
        )
        self.gamma_ = (
            _gamma(self.gamma, X, as_weights(sample_weight, count))
            if self.kernel in ("rbf", "poly")
            else 1.0
        )
        rows, centre = (X if is_truly_sparse(X) else dense(X)), np.zeros(X.shape[1])
        if self.kernel == "linear" and isinstance(rows, np.ndarray):
            centre = rows.sum(axis=0) / count  # the intercept absorbs it, and no digits are lost
            rows = rows - centre
        gram = self._gram(rows, classes)

        def solve_pair(pair: tuple[int, int]) -> tuple[Indices, Dual]:
            members = np.flatnonzero((codes == pair[0]) | (codes == pair[1]))
            # scikit-learn's signs: positive is the second of two classes, but the first of a pair.
            signs = 2.0 * (codes[members] == pair[classes == 2]) - 1
            part = gram if classes == 2 else gram.restricted(members)
            return members, solve_dual(part, signs, costs[members], *limits)

        pairs = list(combinations(range(classes), 2))
        solved = (
            list(map(solve_pair, pairs))
            if count <= _SHARED_UP_TO
            else map_in_threads(solve_pair, pairs)
        )
        self._store(X, codes, pairs, solved)
        if self.kernel == "linear":
            self.coef_ = (rows[self.support_].T @ self._pair_coefficients()).T
            self.intercept_ -= self.coef_ @ centre
        self._report([dual for _, dual in solved])
        return self

    def decision_function(self, X: Any) -> Floats:
        """Return one score for two classes; else one a pair ("ovo") or one a class ("ovr")."""
        scores = self._pair_scores(X)
        if scores.shape[1] == 1:
            return scores[:, 0]
        return scores if self.decision_function_shape == "ovo" else self._votes(scores, True)

    def predict(self, X: Any) -> Any:
        scores = self._pair_scores(X)
        if scores.shape[1] == 1:
            return self.classes_[(scores[:, 0] > 0).astype(int)]
        return self.classes_[self._votes(scores, self.break_ties).argmax(axis=1)]

    def _check_choices(self) -> None:
        as_flag(self.break_ties, "break_ties")
        if not callable(self.kernel) and self.kernel not in (
            "rbf",
            "poly",
            "linear",
            "precomputed",
        ):
            raise ValueError(
                "kernel must be 'rbf', 'poly', 'linear', 'precomputed' or a function, "
                f"got {self.kernel!r}"
            )
        if self.decision_function_shape not in ("ovr", "ovo"):
            raise ValueError(
                f"decision_function_shape must be 'ovr' or 'ovo', got {self.decision_function_shape!r}"
            )

    def _kernel_on(self, rows: Matrix) -> Kernel:
        if self.kernel == "rbf":
            return CompiledGaussianKernel(rows, self.gamma_)
        return estimator_kernel(self.kernel, rows, self.gamma_, self.degree, self.coef0)

    def _gram(self, X: Matrix, classes: int) -> Gram:
        everything = np.arange(X.shape[0])
        if self.kernel == "precomputed" or callable(self.kernel):
            return StoredGram(
                _given_kernel(self.kernel(X, X) if callable(self.kernel) else X, len(everything)),
                everything,
            )
        gram = EvaluatedGram(X, self._kernel_on, self.cache_size * 2**17)
        if classes > 2 and len(everything) <= _SHARED_UP_TO:
            return StoredGram(gram.block(everything), everything)
        return gram

    def _store(
        self,
        X: Matrix,
        codes: Indices,
        pairs: list[tuple[int, int]],
        solved: list[tuple[Indices, Dual]],
    ) -> None:
        """Give each support vector one coefficient for each of the other classes."""
        table = np.zeros((len(self.classes_) - 1, len(codes)))
        for (first, second), (members, dual) in zip(pairs, solved, strict=True):
            table[np.where(codes[members] == first, second - 1, first), members] = dual.coefficients
        support = np.flatnonzero(table.any(axis=0))
        self.support_ = support[np.argsort(codes[support], kind="stable")]
        self.n_support_ = np.bincount(codes[support], minlength=len(self.classes_))
        self.support_vectors_ = (
            np.empty((0, 0)) if self.kernel == "precomputed" else X[self.support_]
        )
        self.dual_coef_ = table[:, self.support_]
        self.intercept_ = np.array([dual.offset for _, dual in solved])

    def _report(self, duals: list[Dual]) -> None:
        self.n_iter_ = np.array([dual.steps for dual in duals])
        rounding = max(dual.rounding for dual in duals)
        self.optimality_ = float(max(rounding, *(dual.violation for dual in duals)))
        if self.optimality_ > self.tol:
            cause = "it ran out of steps; raise max_iter, lower C or scale X"
            if rounding > self.tol:
                cause = (
                    "C times the kernel's values is so large that rounding hides the margin. "
                    "The usual cause is the scaling of X: centre and scale it, as StandardScaler does"
                )
            warnings.warn(
                f"SVC stopped at optimality {self.optimality_:.2g}, above tol={self.tol:g}: {cause}",
                ConvergenceWarning,
                stacklevel=3,
            )

    def _pair_coefficients(self) -> Floats:
        """Return `dual_coef_` as (support vectors, pairs of classes)."""
        classes = len(self.classes_)
        if classes == 2:
            return self.dual_coef_.T
        ends = np.cumsum(self.n_support_)
        spans = list(map(slice, ends - self.n_support_, ends))
        result = np.zeros((len(self.support_), len(self.intercept_)))
        for pair, (first, second) in enumerate(combinations(range(classes), 2)):
            result[spans[first], pair] = self.dual_coef_[second - 1, spans[first]]
            result[spans[second], pair] = self.dual_coef_[first, spans[second]]
        return result

    def _pair_scores(self, X: Any) -> Floats:
        X = self._prediction_data(X)
        if self.kernel == "linear":
            return X @ self.coef_.T + self.intercept_
        coefficients = self._pair_coefficients()
        if self.kernel == "precomputed":
            return X[:, self.support_] @ coefficients + self.intercept_
        if callable(self.kernel):
            return self.kernel(X, self.support_vectors_) @ coefficients + self.intercept_
        return self._kernel_on(self.support_vectors_).product(X, coefficients) + self.intercept_

    def _votes(self, scores: Floats, with_confidence: bool) -> Floats:
        """Count each class's wins; the summed scores, squeezed into ±1/3, can break ties."""
        identity = np.eye(len(self.classes_))
        first, second = identity[np.array(list(combinations(range(len(identity)), 2))).T]
        votes = (scores >= 0) @ (first - second) + second.sum(axis=0)
        if with_confidence:
            sums = scores @ (first - second)
            votes += sums / (3 * (np.abs(sums) + 1))
        return votes


def _gamma(gamma: Any, X: Matrix, weights: Floats | None) -> float:
    if gamma == "auto":
        return 1 / X.shape[1]
    if gamma != "scale":
        return as_positive(gamma, "gamma")
    shares = np.full(X.shape[0], 1 / X.shape[0]) if weights is None else weights / weights.sum()
    mean = (shares @ X).sum() / X.shape[1]
    if is_truly_sparse(X):
        spread = shares @ squared_row_norms(X) - X.shape[1] * mean**2
    else:
        spread = shares @ squared_row_norms(dense(X) - mean)
    return float(1 / spread) if spread > 0 else 1.0


def _given_kernel(values: Any, count: int) -> Floats:
    K = dense(as_matrix(values, "The kernel matrix"))
    if K.shape != (count, count):
        raise ValueError(f"X must be a square kernel matrix, got shape {K.shape}")
    step = -(-count // _MOST_CHECKED_ROWS)
    as_kernel_matrix(K[::step, ::step], "X")
    return K
