"""One data set's generalised linear model: its grid, its paths and its held-out fits."""

import copy
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from ridgebench.arguments.inputs import as_count, as_flag, as_positive
from ridgebench.arrays import EPSILON, Floats, Indices, Matrix
from ridgebench.linalg.design import DesignMatrix
from ridgebench.linalg.matrices import dense, is_truly_sparse
from ridgebench.runtime.memory import require_memory
from ridgebench.runtime.threads import map_in_threads, with_quiet_blas
from ridgebench.solvers.elastic_net import ElasticNetProblem, Path, Settings
from ridgebench.solvers.glm import losses, options, routes
from ridgebench.solvers.glm.columns import Columns
from ridgebench.solvers.glm.cox import Cox
from ridgebench.solvers.glm.leave_one_out import held_out_scores
from ridgebench.solvers.glm.newton import Newton, Objective, PathPoint
from ridgebench.solvers.glm.path import Follower
from ridgebench.solvers.penalty import Penalty

GLM_TOL, GLM_MAX_ITER = 1e-7, 1000
_LOSSES: dict[str, Any] = {
    "gaussian": losses.Gaussian,
    "binomial": losses.Binomial,
    "poisson": losses.Poisson,
    "squared_hinge": losses.SquaredHinge,
}


class GlmProblem:
    """Minimises the weighted mean loss + α·(l1_ratio·‖β‖₁ + (1 − l1_ratio)·‖β‖²/2).

    X and the weights are checked already; `glm_path` describes the other arguments, which are
    checked here. Classes are numbered from 0, and `classes` counts them if y may lack the last.
    The loss is half the deviance, and the family "squared_hinge" has max(0, 1 − margin)².
    """

    def __init__(
        self,
        X: Matrix,
        y: Any,
        family: str,
        weights: Floats | None = None,
        offset: Any = None,
        intercept: bool = True,
        *,
        standardize: bool = False,
        penalty_factor: Any = None,
        bounds: Any = None,
        feature_groups: Any = None,
        grouped: bool | None = None,
        ties: str = "efron",
        strata: Any = None,
        classes: int = 0,
        tol: float = GLM_TOL,
        max_iter: int = GLM_MAX_ITER,
    ) -> None:
        (count, self.width), self.family, self.X = X.shape, family, X
        self.y = options.as_response(y, family, count)
        self.outputs = self.y.shape[1] if family == "gaussian" else 1
        if family == "multinomial":
            self.outputs = max(int(self.y.max()) + 1, classes)
        job = f"A fit of {self.outputs:,} outputs on {count:,} × {self.width:,}"
        require_memory(self.outputs * 40.0 * (count + self.width), job, "use fewer columns")
        if ties not in ("efron", "breslow"):
            raise ValueError(f"ties must be 'efron' or 'breslow', got {ties!r}")
        if strata is not None and family != "cox":
            raise ValueError("strata have a meaning only for the cox family")
        self.weights = np.ones(count) if weights is None else weights
        self.offset, self._ties = options.as_offset(offset, count, self.outputs), ties
        self._strata = np.zeros(count, np.intp)
        if strata is not None:
            self._strata = options.as_numbers(strata, "strata", count)
        self.intercept = as_flag(intercept, "fit_intercept") and family != "cox"
        self._standardize = as_flag(standardize, "standardize")
        self._grouped = family == "gaussian" if grouped is None else as_flag(grouped, "grouped")
        self._penalty = options.column_penalty(self.width, penalty_factor, bounds, feature_groups)
        is_plain = penalty_factor is None and bounds is None and feature_groups is None
        self._is_elastic_net = is_plain and family == "gaussian" and self.outputs == 1
        self.tol, self.max_iter = as_positive(tol, "tol"), as_count(max_iter, "max_iter")
        self._train_on(np.arange(count))

    def restricted(self, rows: Indices) -> "GlmProblem":
        """Return the problem that trains on these rows. Row numbers keep their meaning."""
        part = copy.copy(self)
        part._train_on(rows)
        return part

    def _train_on(self, rows: Indices) -> None:
        self.rows = rows[self.weights[rows] > 0]
        if not len(self.rows):
            raise ValueError("sample_weight is zero on all the training rows of a split")
        options.require_information(self.y[self.rows], self.family)
        self._prepared: tuple[Objective, PathPoint, Floats] | None = None

    def loss(self, rows: Indices, weights: Floats | None = None) -> losses.Loss:
        """Return the mean loss on these rows, under their own weights or the given ones."""
        y, weights = self.y[rows], self.weights[rows] if weights is None else weights
        weights = weights / weights.sum()
        if self.family == "cox":
            return Cox(y, weights, self._strata[rows], self._ties)
        if self.family == "multinomial":
            return losses.Multinomial(y, weights, self.outputs)
        return _LOSSES[self.family](y, weights)

    @with_quiet_blas
    def alphas(self, l1_ratio: float, count: int = 100, eps: float | None = None) -> Floats:
        """Return a geometric grid from the least alpha that empties the model to `eps` of that.

        As in glmnet, `eps` is 1e-2 for wide data and otherwise 1e-4, and ridge begins where an
        `l1_ratio` of 0.001 would.
        """
        require_memory(count * (self.width + 8.0), f"A path of {count:,} alphas", "use fewer")
        model, _, gradient = self._start
        first = model.entry_l1(gradient) / max(l1_ratio, 1e-3) or 1.0
        eps = eps or (1e-2 if len(self.rows) < self.width else 1e-4)
        return first * eps ** (np.arange(count) / max(count - 1, 1))

    @with_quiet_blas
    def path(self, alphas: Floats, l1_ratio: float) -> Path:
        """Solve each alpha. The `gaps` are each fit's optimality, as in `PathPoint`."""
        if self._is_elastic_net:
            return self._elastic_net_path(alphas, l1_ratio)
        return self._as_path(self._fits(alphas, l1_ratio))

    @with_quiet_blas
    def approximate_leave_one_out(self, alphas: Floats, l1_ratio: float) -> tuple[Path, Floats]:
        """Return the path, and each row's scores without it, (penalties, rows, 1)."""
        if self.outputs > 1 or self.family == "cox":
            raise ValueError("cv='alo' needs one target, two classes or counts; use folds here")
        model, fits = self._start[0], self._fits(alphas, l1_ratio)
        path = self._as_path(fits)

        def without(places: Indices) -> losses.Loss:
            weights = self.weights[self.rows]
            weights[places] = 0.0
            return self.loss(self.rows, weights)

        with np.errstate(all="ignore"):
            held_out, worst = held_out_scores(
                model, fits, l1_ratio, without, self.tol, self.max_iter
            )
        if len(self.rows) == len(self.y):
            scores = held_out[..., None]
        else:  # a row without weight is out already
            scores = self.scores(path)
            scores[:, self.rows, 0] = held_out
        if worst > self.tol:
            path = path._replace(gaps=np.maximum(path.gaps, worst), converged=False)
        return path, scores

    def _fits(self, alphas: Floats, l1_ratio: float) -> list[PathPoint]:
        (model, start, gradient), order = self._start, np.argsort(-alphas, kind="stable")
        l1s, first_l1 = alphas[order] * l1_ratio, model.entry_l1(gradient)
        is_start = (l1s > first_l1 * (1 - 1e-12)) | (start.optimality == np.inf)
        fits = [start._replace(alpha=alpha) for alpha in alphas[order][is_start]]
        rounds = routes.suits_float32(len(self.rows), model.columns.scale, l1s, first_l1, self.tol)
        model.columns.store_as(np.float32 if rounds else np.float64)
        follower = Follower(model, l1_ratio, self.tol, self.max_iter, exact=len(alphas) == 1)
        with np.errstate(all="ignore"):  # a trial step may overflow, and is then shortened
            fits += follower.follow(alphas[order][~is_start], start, gradient)
        return [fits[k] for k in np.argsort(order)]

    def _as_path(self, fits: list[PathPoint]) -> Path:
        design = self._start[0].columns
        used = [design.columns[fit.unknowns[fit.values != 0]] for fit in fits]
        columns = np.unique(np.concatenate([*used, [self.width]]))
        values = np.zeros((len(fits), self.outputs, len(columns)))
        for out, fit, own in zip(values, fits, used, strict=True):
            outputs = design.outputs[fit.unknowns[fit.values != 0]]
            out[outputs, np.searchsorted(columns, own)] = fit.values[fit.values != 0]
        values /= design.scale[columns]
        columns, intercepts, values = columns[:-1], values[..., -1], values[..., :-1]
        _, _, factors, lower, upper = self._penalty.of(columns)
        values = values.clip(lower, upper)
        if self.intercept:
            intercepts = intercepts - values @ design.shift[columns]
        if self.family == "multinomial":  # adding the same to every class changes no probability
            is_free = np.outer([fit.alpha for fit in fits], factors) == 0
            is_free &= np.isinf(lower) & np.isinf(upper)
            values -= values.mean(axis=1, keepdims=True) * is_free[:, None]
            intercepts = intercepts - intercepts.mean(axis=1, keepdims=True)
        gaps, steps = np.array([[f.optimality] for f in fits]), np.array([[f.steps] for f in fits])
        is_done, solver = bool((gaps <= self.tol).all()), f"newton-{fits[-1].route}"
        fitted = np.array([fit.loss for fit in fits])
        return Path(columns, values, intercepts, gaps, steps, is_done, solver, fitted)

    def check(self, *paths: Path) -> None:
        """Raise if the coefficients grow without bound, and warn if a fit is unfinished."""
        worst = np.max([path.gaps.max() for path in paths])
        if not worst < np.inf:
            raise ValueError(
                "No finite coefficients fit best: the unpenalised columns separate the classes, "
                "the zero counts or the events from the other rows. Penalise those columns"
            )
        if not all(path.converged for path in paths):
            warnings.warn(
                f"A fit stopped at optimality {worst:.2g}, above tol={self.tol:g}; raise max_iter "
                "or alpha, or standardize the columns",
                ConvergenceWarning,
                stacklevel=3,
            )

    def held_out(
        self, alphas: Floats, l1_ratio: float, splits: Sequence[tuple[Indices, Indices]]
    ) -> list[Path]:
        """Return the path on each split's training rows, solved side by side."""
        trains = [train for train, _ in splits]
        return map_in_threads(lambda r: self.restricted(r).path(alphas, l1_ratio), trains, "Folds")

    def scores(self, path: Path, rows: Indices | None = None) -> Floats:
        """Return the linear predictors with their offsets, (penalties, rows, outputs)."""
        if rows is None:
            return path.predict(self.X) + self.offset.T
        return path.predict(self.X[rows]) + self.offset.T[rows]

    def deviance(self, scores: Floats, rows: Indices | None = None) -> Floats:
        """Return the weighted mean deviance of each of the (penalties, rows, outputs) scores."""
        loss = self.loss(np.arange(len(self.y)) if rows is None else rows)
        return np.array([2 * loss.at(each.T)[0] for each in scores])

    @with_quiet_blas
    def null_deviance(self) -> float:
        """Return the mean deviance of the model that has only the intercept and the offset."""
        return 2 * self._start[0].null_loss

    def deviance_explained(self, path: Path) -> Floats:
        null = self.null_deviance()
        assert path.losses is not None
        return 1 - 2 * path.losses / null if null > 0 else np.zeros(len(path.values))

    def _training_rows(self) -> tuple[Matrix, Floats]:
        """Return them, and the scale on which each column is penalised."""
        is_whole = np.array_equal(self.rows, np.arange(len(self.y)))
        X, weights = self.X if is_whole else self.X[self.rows], self.weights[self.rows]
        X = X if is_truly_sparse(X) else dense(X)
        if not self._standardize:
            return X, np.ones(self.width)
        design = DesignMatrix(X, np.sqrt(weights / weights.sum()), centre=True)
        deviations = np.sqrt(design.squared_norms())
        return X, np.where(deviations > 8 * EPSILON * np.abs(design.means), deviations, 1.0)

    @property
    def _start(self) -> tuple[Objective, PathPoint, Floats]:
        # Not a cached_property, whose lock would make the folds take turns.
        self._prepared = self._prepared or self._prepare()
        return self._prepared

    def _prepare(self) -> tuple[Objective, PathPoint, Floats]:
        """Return the objective, the fit of all that is unpenalised, and the gradient there."""
        (X, scale), loss = self._training_rows(), self.loss(self.rows)
        layout = scale, self.outputs, self._grouped, self.intercept
        penalty, *unknowns = options.by_unknown(self._pinned(X), *layout)
        design = Columns(X, scale, self.intercept or self.family == "cox", *unknowns)
        offset, w = self.offset.take(self.rows, axis=1), np.zeros(len(penalty.lasso))
        if self.intercept:
            w[-self.outputs :] = loss.first_intercepts(offset)

        def fit_of(model: Objective, is_free: Any) -> PathPoint:
            newton = Newton(model)
            newton.offer(np.flatnonzero(is_free))
            return newton.solve(w, 0.0, 0.0, min(self.tol, 1e-10), GLM_MAX_ITER, True)

        with np.errstate(all="ignore"):
            # The loss of a constant y is all rounding, on the scale of its loss at zero.
            rounding = EPSILON * loss.at(0 * offset)[0]
            model = Objective(design, loss, penalty, offset, rounding)
            start = fit_of(model, design.columns == self.width)
            model = model._replace(null_loss=max(start.loss, rounding))
            if not self._penalty.ridge.all():
                start = fit_of(model, penalty.ridge == 0)
            return model, start, model.gradient(start)

    def _pinned(self, X: Matrix) -> Penalty:
        """Return the penalty, holding at zero the columns that the strata's baselines absorb."""
        _, firsts, strata, _ = np.unique_all(self._strata[self.rows])
        if len(firsts) == 1:
            return self._penalty
        varies = np.ravel((X[firsts[strata]] != X).sum(axis=0)) > 0
        lower, upper = np.where(varies, [self._penalty.lower, self._penalty.upper], 0.0)
        return self._penalty._replace(lower=lower, upper=upper)

    def _elastic_net_path(self, alphas: Floats, l1_ratio: float) -> Path:
        """Solve the plain Gaussian model, which has a faster solver of its own."""
        (X, scale), weights = self._training_rows(), self.weights[self.rows]
        if self._standardize:
            X = DesignMatrix(X, scale=scale).to_matrix()
        Y = (self.y - self.offset.T)[self.rows]
        data = X, Y, weights if np.ptp(weights) else None, self.intercept
        problem = ElasticNetProblem(*data, many_penalties=len(alphas) > 1)
        settings = Settings(False, self.tol / 10, 10 * self.max_iter)
        path = problem.path(alphas * l1_ratio, alphas * (1 - l1_ratio), settings)
        spread = Y[:, 0] - self.intercept * np.average(Y[:, 0], weights=weights)
        variance, values = np.average(spread**2, weights=weights), path.values[:, 0]
        # At the minimum, the residuals' covariance with the fit is the penalty's own slope.
        slopes = l1_ratio * np.sign(values) + (1 - l1_ratio) * values
        explained = values * (problem.covariances()[0, path.columns] + alphas[:, None] * slopes)
        return path._replace(
            values=path.values / scale[path.columns],
            gaps=path.gaps / (variance or 1.0),
            losses=(variance - explained.sum(axis=1)).clip(min=0) / 2,
        )
