"""The kernel support vector classifier."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from ridgebench.arguments.inputs import as_count, as_flag, as_positive
from ridgebench.arrays import Floats, Matrix
from ridgebench.estimators.base import Classifier, Task
from ridgebench.estimators.kernels import KernelEstimator, row_shares
from ridgebench.estimators.one_against_one import (
    ClassPairs,
    pack_coefficients,
    pair_coefficients,
    votes,
)
from ridgebench.kernel.function_kernel import RESULT
from ridgebench.kernel.precomputed_kernel import as_square_matrix, require_kernel
from ridgebench.linalg.matrices import dense, is_truly_sparse, typical_non_zeros
from ridgebench.runtime.memory import require_memory
from ridgebench.runtime.threads import with_quiet_blas
from ridgebench.solvers.kernel_svm.decomposition import DualSolution, Gram, solve_dual
from ridgebench.solvers.kernel_svm.gram import EvaluatedGram, StoredGram
from ridgebench.solvers.kernel_svm.primal import solve_primal

# Up to this many rows, several pairs of classes share one kernel matrix.
_SHARED_UP_TO = 2000
# On rows with this few non-zeros, computing a Gaussian kernel's value costs about as much as
# storing it in fresh memory, so only this share of the cache is used.
_FEW_NON_ZEROS, _CHEAP_SHARE = 24, 0.25
# A given matrix is tested on this many rows before the fit, which could cycle on a non-kernel.
_ROWS_CHECKED_FIRST = 400
# Violations of the optimality conditions, in margins. From the first on, the primal problem is
# solved instead where it can be; from the second on, predictions would show the error.
_PRIMAL_FROM, _WRONG_FROM = 1e-3, 0.05
_SCALING = "The usual cause is the scaling of X: standardise it, as StandardScaler does"


@dataclass(repr=False, eq=False, kw_only=True)
class SVC(Classifier, KernelEstimator):
    """The support vector classifier with a kernel.

    It minimises ‖f‖²/2 + C·Σᵢ weightᵢ·max(0, 1 − yᵢ·(f(xᵢ) + b)), with b unpenalised. Several
    classes are fitted one against one, and the attributes are laid out as in scikit-learn.

    Parameters
    ----------
    C : float, default=1.0
        The cost of a row inside the margin. A larger C fits the training rows more closely.
    kernel : str or callable, default="rbf"
        One of "linear", "rbf", "poly", "laplacian", "cosine" and "precomputed", or a name of your
        own `ridgebench.kernel.Kernel`. A function takes two matrices and returns their kernel.
    gamma : {"scale", "auto"} or float, default="scale"
        The kernel's gamma, if it has one. "auto" is 1 / n_features, and "scale" follows the
        weighted spread of X.
    degree : int, default=3
        The power of the polynomial kernel.
    coef0 : float, default=0.0
        The constant term of the polynomial kernel, 0 or more.
    kernel_params : dict, default=None
        Further keyword arguments for a kernel function or a kernel of your own.
    tol : float, default=1e-3
        The fit stops when `optimality_` is at most this.
    cache_size : float, default=200
        The most megabytes of kernel values that are remembered for a pair of classes.
    class_weight : dict or "balanced", default=None
        A factor of C for each class. "balanced" gives all classes the same total weight.
    max_iter : int, default=-1
        Stop after this many steps and warn. With -1, a fit that stays far from the optimum raises.
    decision_function_shape : {"ovr", "ovo"}, default="ovr"
        Whether `decision_function` has a column for each class or for each pair of classes.
    break_ties : bool, default=False
        Whether a tied vote goes to the class with the highest scores, and not to the first.
    n_jobs : int, default=None
        The most threads that a call uses. None follows BLAS's limit, and -1 means all cores.
    verbose : bool, default=False
        Whether `fit` shows a progress bar.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The sorted class labels.
    class_weight_ : ndarray of shape (n_classes,)
        Each class's factor of C.
    support_ : ndarray of shape (n_support,)
        The row numbers of the support vectors, class by class.
    support_vectors_ : ndarray or csr_array of shape (n_support, n_features)
        Those rows. It is empty for a precomputed kernel.
    n_support_ : ndarray of shape (n_classes,)
        The number of support vectors in each class.
    dual_coef_ : ndarray of shape (n_classes - 1, n_support)
        Each support vector's coefficient against each other class.
    coef_ : ndarray of shape (n_pairs, n_features)
        The columns' coefficients, for the linear kernel. For a polynomial kernel whose `solver_`
        is "primal", those of its monomials.
    intercept_ : ndarray of shape (n_pairs,)
        The offset b of each pair of classes.
    gamma_ : float
        The gamma that was used.
    n_iter_ : ndarray of shape (n_pairs,)
        The steps that each pair took.
    optimality_ : float
        The largest violation of the optimality conditions, in units of the margin. Where
        `solver_` is "primal", the duality gap as a share of the objective.
    solver_ : {"dual-cached", "dual-stored", "primal"}
        The route: the dual problem on kernel values that are computed on demand or held whole,
        or the primal problem, where rounding defeats the dual.
    """

    C: float = 1.0
    kernel: Any = "rbf"
    gamma: str | float = "scale"
    degree: int = 3
    coef0: float = 0.0
    kernel_params: dict[str, Any] | None = None
    tol: float = 1e-3
    cache_size: float = 200
    class_weight: Any = None
    max_iter: int = -1
    decision_function_shape: str = "ovr"
    break_ties: bool = False
    n_jobs: int | None = None
    verbose: bool = False

    @with_quiet_blas
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the model.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            The training rows. With a precomputed kernel, their square kernel matrix.
        y : array-like of shape (n_samples,)
            The class labels.
        sample_weight : array-like of shape (n_samples,), default=None
            A weight of 0 or more for each row. A weight of 2 counts as the row given twice.

        Returns
        -------
        self
            The fitted estimator.
        """
        as_flag(self.break_ties, "break_ties")
        if (shape := self.decision_function_shape) not in ("ovr", "ovo"):
            raise ValueError(f"decision_function_shape must be 'ovr' or 'ovo', got {shape!r}")
        task = self._classification_task(X, y, sample_weight)
        pairs = ClassPairs(task.truth, len(self.classes_), as_positive(self.C, "C"), task.weights)
        rows, centre = self._rows_to_fit(task)
        self.gamma_ = self._gamma(rows, task.sample_weight)
        self.__dict__.pop("coef_", None)
        duals = self._solve(rows, pairs, np.max(task.precision))

        self.support_, self.dual_coef_ = pack_coefficients(pairs, duals)
        self.n_support_ = np.bincount(task.truth[self.support_], minlength=len(self.classes_))
        is_precomputed = self.kernel == "precomputed"
        self.support_vectors_ = np.empty((0, 0)) if is_precomputed else task.X[self.support_]
        self.intercept_ = np.array([dual.offset for dual in duals])
        self.class_weight_ = self._class_weights(task.truth, task.sample_weight)
        if self.kernel == "linear" and self.solver_ != "primal":
            unpacked = pair_coefficients(self.dual_coef_, self.n_support_)
            self.coef_ = dense(rows[self.support_].T @ unpacked).T
        if centre is not None:
            self.intercept_ -= self.coef_ @ centre
        self._report(duals)
        return self

    def decision_function(self, X: Any) -> Floats:
        """Score each row for the classes.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            The new rows. With a precomputed kernel, their values against the training rows.

        Returns
        -------
        ndarray of shape (n_samples,), (n_samples, n_classes) or (n_samples, n_pairs)
            For two classes one score, positive for the second. Else see `decision_function_shape`.
        """
        scores = self._pair_scores(X)
        if scores.shape[1] == 1:
            return scores[:, 0]
        if self.decision_function_shape == "ovo":
            return scores
        return votes(scores, len(self.classes_), with_confidence=True)

    def predict(self, X: Any) -> Any:
        """Predict the class that wins most of its pairs.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            The new rows. With a precomputed kernel, their values against the training rows.

        Returns
        -------
        ndarray of shape (n_samples,)
            One of `classes_` for each row.
        """
        scores = self._pair_scores(X)
        if scores.shape[1] == 1:
            return self.classes_[(scores[:, 0] > 0).astype(int)]
        wins = votes(scores, len(self.classes_), with_confidence=self.break_ties)
        return self.classes_[wins.argmax(axis=1)]

    def _rows_to_fit(self, task: Task) -> tuple[Matrix, Floats | None]:
        """Return X in the form that is fastest to multiply, and the centre that was subtracted."""
        rows, (count, width) = task.X, task.X.shape
        if not (isinstance(rows, np.ndarray) or is_truly_sparse(rows) or callable(self.kernel)):
            require_memory(4 * count * width, "A dense copy of X", "use LinearSVC")
            rows = dense(rows)
        if self.kernel == "linear":
            size = len(self.classes_) ** 2 * width
            require_memory(size, f"coef_ on {width:,} columns", "drop unused columns")
            if isinstance(rows, np.ndarray):  # the intercept absorbs the centre, which saves digits
                centre = row_shares(task.weights, count) @ rows
                return rows - centre, centre
        return rows, None

    def _gamma(self, X: Matrix, weights: Floats | None) -> float:
        kind = self._kernel_with_gamma()
        if self.gamma not in ("scale", "auto"):
            return as_positive(self.gamma, "gamma")
        if self.gamma == "scale" and kind is not None:
            return kind.scale_gamma(X, row_shares(weights, X.shape[0]))
        return 1 / X.shape[1]

    def _solve(self, X: Matrix, pairs: ClassPairs, precision: float) -> list[DualSolution]:
        """Choose the route, record it in `solver_`, and return each pair's solution."""
        tol, room = as_positive(self.tol, "tol"), as_positive(self.cache_size, "cache_size") * 2**17
        count = X.shape[0]
        limit = max(10**7, 100 * count)
        if self.max_iter != -1:
            limit = as_count(self.max_iter, "max_iter")

        def solve_on(gram: Gram) -> list[DualSolution]:
            self.solver_ = "dual-stored" if isinstance(gram, StoredGram) else "dual-cached"
            return pairs.map(
                lambda rows, signs, costs: solve_dual(
                    gram.restricted(rows), signs, costs, tol, limit, room
                )
            )

        if self.kernel == "precomputed":
            return _solve_given(as_square_matrix(X, "X"), "X", precision, pairs, solve_on)
        if callable(self.kernel):
            kernel = self._kernel_on(X, self.gamma_)
            return _solve_given(kernel.matrix(X), RESULT, kernel.precision, pairs, solve_on)
        is_cheap = self.kernel == "rbf" and typical_non_zeros(X) <= _FEW_NON_ZEROS
        cached = room * (_CHEAP_SHARE if is_cheap else 1)
        gram: Gram = EvaluatedGram(X, partial(self._kernel_on, gamma=self.gamma_), cached)
        if len(pairs.members) > 1 and count <= _SHARED_UP_TO and count**2 <= room:
            gram = StoredGram(gram.block(np.arange(count)), np.arange(count))
        duals = solve_on(gram)
        if self._shortfall(duals) > max(tol, _PRIMAL_FROM):
            return self._solve_primal(X, pairs) or duals
        return duals

    def _shortfall(self, duals: list[DualSolution]) -> float:
        """Return the optimality, but for steps that the user's `max_iter` ruled out."""
        return max(dual.optimality if self.max_iter == -1 else dual.rounding for dual in duals)

    def _solve_primal(self, X: Matrix, pairs: ClassPairs) -> list[DualSolution] | None:
        """Fit `coef_` on the kernel's features, or return None if they cannot be written out."""
        if self.kernel != "linear":
            if (monomials := self._kernel_on(X, self.gamma_).explicit_features(X)) is None:
                return None
            X = monomials.matrix(X)
            warnings.warn(
                "The kernel's values are so large that their rounding hides the margin, so SVC "
                f"fitted the polynomial's monomials instead, and predicts from coef_. {_SCALING}",
                ConvergenceWarning,
                stacklevel=5,
            )
        solved = pairs.map(lambda rows, signs, costs: solve_primal(X[rows], signs, costs))
        self.solver_, self.coef_ = "primal", np.array([weights for weights, _ in solved])
        return [dual for _, dual in solved]

    def _report(self, duals: list[DualSolution]) -> None:
        """Record how well the fit converged. Raise if it is wrong, and warn if it missed `tol`."""
        self.n_iter_ = np.array([dual.steps for dual in duals])
        self.optimality_ = max(dual.optimality for dual in duals)
        if self.optimality_ <= self.tol:
            return
        cause = "it ran out of steps; raise max_iter, lower C or scale X"
        if max(dual.rounding for dual in duals) > self.tol:
            cause = (
                "C times the kernel's values is so large that their rounding hides the margin. "
                f"{_SCALING}. Otherwise lower C, and give a precomputed kernel in float64"
            )
        message = (
            f"SVC stopped at optimality {self.optimality_:.2g}, above tol={self.tol:g}: {cause}"
        )
        if self._shortfall(duals) > max(self.tol, _WRONG_FROM):
            raise ValueError(message)
        warnings.warn(message, ConvergenceWarning, stacklevel=4)

    def _pair_scores(self, X: Any) -> Floats:
        if "coef_" in vars(self):
            return self._feature_values(X)
        X = self._prediction_data(X)
        coefficients = pair_coefficients(self.dual_coef_, self.n_support_)
        if self.kernel == "precomputed":
            return dense(X[:, self.support_]) @ coefficients + self.intercept_
        return self._kernel_values(X, self.support_vectors_, coefficients)


def _solve_given(
    K: Floats,
    name: str,
    precision: float,
    pairs: ClassPairs,
    solve: Callable[[Gram], list[DualSolution]],
) -> list[DualSolution]:
    """Solve on the user's matrix, and test it on all that the solution reads: its support rows.

    Testing the whole of a large matrix would take many times as long as the fit.
    """
    everything = np.arange(len(K))
    require_kernel(K, name, precision, everything[:: -(-len(K) // _ROWS_CHECKED_FIRST)])
    duals = solve(StoredGram(np.ascontiguousarray(K.T if K.flags.f_contiguous else K), everything))
    if len(K) > _ROWS_CHECKED_FIRST:
        require_kernel(K, name, precision, pack_coefficients(pairs, duals)[0])
    for place, (rows, dual) in enumerate(zip(pairs.members, duals, strict=True)):
        # Stored values err independently, each by about a quarter of `precision`.
        sizes = np.abs(K.diagonal()[rows])
        noise = precision / 4 * np.sqrt(sizes.max(initial=0) * (sizes @ dual.coefficients**2))
        duals[place] = dual._replace(rounding=max(dual.rounding, noise))
    return duals
