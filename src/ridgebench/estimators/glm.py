"""What the models that `GlmProblem` solves share: their options, and a fit at one penalty."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np

from ridgebench.arguments.inputs import as_flag, as_floats, as_matrix, as_positive
from ridgebench.arrays import Floats
from ridgebench.core.search import HeldOut
from ridgebench.estimators import paths
from ridgebench.estimators.base import Estimator, Task
from ridgebench.linalg.design import DesignMatrix
from ridgebench.linalg.matrices import dense
from ridgebench.linalg.rounding import may_fit_rounding, truncated_to_precision
from ridgebench.solvers.elastic_net import Path
from ridgebench.solvers.glm import GlmProblem

# A column that varies by less than this share of another holds only rounding.
_NEGLIGIBLE = 1e-12


@dataclass(repr=False, eq=False, kw_only=True)
class GlmModel(Estimator):
    """A linear model with an elastic net penalty and its options. A subclass gives `_family`."""

    penalty_factor: Any = None
    bounds: Any = None
    feature_groups: Any = None
    standardize: bool = False
    tol: float = 1e-7
    max_iter: int = 1000
    n_jobs: int | None = None
    verbose: bool = False
    _reads_float32 = True

    def _family(self) -> dict[str, Any]:
        """Return the family's name and own arguments, as `GlmProblem` takes them."""
        raise NotImplementedError

    def _options(self) -> dict[str, Any]:
        options = self.penalty_factor, self.bounds, self.feature_groups, self.standardize
        return paths.penalty_options(*options, getattr(self, "positive", False))

    def _glm_problem(self, task: Task, alpha: float = np.inf) -> GlmProblem:
        X = as_matrix(task.X, "X", check=False, keep_float32=True)
        if may_fit_rounding(X, task.precision, alpha * X.shape[0]):
            centre = getattr(self, "fit_intercept", True)
            X = truncated_to_precision(dense(X), False, task.precision, centre=centre)
        return GlmProblem(
            X,
            task.truth,
            weights=task.weights,
            intercept=as_flag(getattr(self, "fit_intercept", False), "fit_intercept"),
            tol=self.tol,
            max_iter=self.max_iter,
            **self._family() | self._options() | task.by_row,
        )

    def _alphas(
        self, problem: GlmProblem, l1_ratio: float, count: int, eps: float | None = None
    ) -> Floats:
        """Return the automatic grid, which by default goes on until small columns can enter."""
        if eps is not None:
            return problem.alphas(l1_ratio, count, eps)
        is_wide, variances = len(problem.rows) < problem.width, self._variances(problem)
        small = np.median(variances) if is_wide else variances.min()
        usual, share = 1e-2 if is_wide else 1e-4, small / variances.max()
        # The L2 penalty shrinks a column by its curvature alone, however well it predicts.
        is_poisson = problem.family == "poisson"
        curvature = np.average(problem.y, weights=problem.weights) if is_poisson else 1.0
        first, last = curvature * 100 * variances.sum(), np.inf
        if l1_ratio:
            first = problem.alphas(1.0, 1)[0] / l1_ratio
            last = first * min(usual, (usual * share) ** 0.5)
        if l1_ratio < 1:
            last = min(last, curvature * small * usual**0.5 / 10 / (1 - l1_ratio))
        return np.geomspace(first, last, count)

    def _variances(self, problem: GlmProblem) -> Floats:
        """Return those of the penalised columns that vary, each over its penalty factor."""
        variances = np.ones(problem.width)
        if not self.standardize:
            shares = problem.weights / problem.weights.sum()
            variances = DesignMatrix(problem.X, np.sqrt(shares), centre=True).squared_norms()
        factors = 1.0 if self.penalty_factor is None else np.asarray(self.penalty_factor, float)
        variances = variances / np.where(factors, factors, np.inf)
        varying = variances[variances > _NEGLIGIBLE**2 * variances.max()]
        return varying if len(varying) else np.ones(1)

    def _may_resume(self, task: Task, problem: GlmProblem, l1_ratio: float, penalty: float) -> bool:
        """Tell whether a model too small to overfit gains much at a far weaker penalty.

        Behind a large common factor the score is level for decades before it rises again.
        """
        alpha = self._convert_penalties(task, penalty)
        last = problem.path(np.array([alpha]), l1_ratio)
        if 10 * np.count_nonzero(last.values.any(axis=1)) > len(problem.rows):
            return False
        ahead = problem.path(np.array([1e-4 * alpha]), l1_ratio)
        return bool(problem.deviance_explained(ahead) - problem.deviance_explained(last) > 0.01)

    def _convert_penalties(self, task: Task, penalties: Any) -> Any:
        """Turn the estimator's penalties into the problem's alphas, or back."""
        return penalties

    def _fit_glm(self, task: Task, problem: GlmProblem, l1_ratio: float, penalty: float) -> None:
        alphas = self._convert_penalties(task, np.array([penalty]))
        problem.check(path := problem.path(alphas, l1_ratio))
        self._adopt(task, path)

    def _adopt(self, task: Task, path: Path) -> None:
        """Set the fitted attributes from a path of one penalty."""
        self.coef_, self.intercept_ = path.coefficients(task.X.shape[1])[0], path.intercepts[0]
        if task.truth.ndim == 1:
            self.coef_, self.intercept_ = self.coef_[0], self.intercept_.item()
        self.optimality_, self.solver_ = float(path.gaps.max()), path.solver
        self.n_iter_: Any = int(path.rounds.max())

    def _approximate(self, problem: GlmProblem, l1_ratio: float, alphas: Floats) -> HeldOut:
        path, scores = problem.approximate_leave_one_out(alphas, l1_ratio)
        problem.check(path)
        return HeldOut.of([self._response(scores)])

    def _response(self, scores: Floats) -> Floats:
        """Turn linear predictors into what a scorer takes."""
        return scores

    def _offset_task(
        self, X: Any, y: Any, sample_weight: Any, offset: Any = None, **by_row: Any
    ) -> Task:
        task = self._task(X, y, sample_weight)
        self.has_offset_ = offset is not None
        by_row["offset"] = _as_offset(offset, len(task.Y)) if self.has_offset_ else None
        return task._replace(by_row={k: v for k, v in by_row.items() if v is not None})

    def _offset_values(self, X: Any, offset: Any) -> Floats:
        values = self._linear_values(X)
        if offset is None and self.has_offset_:
            raise ValueError("This model was fitted with an offset, so pass one here too, or 0")
        return values if offset is None else values + _as_offset(offset, len(values))


@dataclass(repr=False, eq=False)
class SingleGlm(GlmModel):
    """Fits at one penalty."""

    alpha: float = 1.0
    _: KW_ONLY
    l1_ratio: float = 0.0

    def _fit_task(self, task: Task) -> Self:
        l1_ratio, alpha = self._setting()
        self._fit_glm(task, self._glm_problem(task, alpha), l1_ratio, alpha)
        return self

    def _setting(self) -> tuple[float, float]:
        return paths.as_l1_ratio(self.l1_ratio), as_positive(self.alpha, "alpha", allow_zero=True)


def _as_offset(offset: Any, rows: int) -> Floats:
    values = as_floats(offset, "offset")
    if values.shape not in ((), (rows,), (rows, 1)):
        raise ValueError(f"offset must have shape ({rows},), got {values.shape}")
    return np.full(rows, values.ravel())
