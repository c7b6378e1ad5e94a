"""The coefficients along a grid of penalties."""

import copy
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn.preprocessing import StandardScaler

from ridgebench import estimators
from ridgebench.arrays import Floats
from ridgebench.estimators.base import Task
from ridgebench.estimators.glm import GlmModel
from ridgebench.estimators.ridge import linear_problem
from ridgebench.plots.shared import axes_or_new, chosen_curve, penalty_name

_RIDGES = estimators.Ridge, estimators.RidgeCV, estimators.RidgeClassifierCV


@dataclass(repr=False, eq=False)
class PathDisplay:
    """A line for each column, which shows its coefficient as the penalty changes.

    Make one with `from_estimator`, or from arrays and then call `plot`.

    Parameters
    ----------
    penalties : array-like of shape (n_penalties,)
        The horizontal axis, which is logarithmic.
    coefs : array-like of shape (n_penalties, n_features) or (n_penalties, n_outputs, n_features)
        The coefficients, as `glm_path` returns them. Several outputs are drawn as their norm.
    feature_names : sequence of str, default=None
        The columns' names, for the legend. None is x0, x1 and so on.
    chosen : float, default=None
        A penalty to mark with a vertical line.
    n_labels : int, default=8
        How many columns get a colour and a name: the largest at `chosen`, or else anywhere.
    xlabel, ylabel : str, default="alpha" and "coefficient"
        The titles of the axes.

    Attributes
    ----------
    ax_ : matplotlib.axes.Axes
        The axes that were drawn on.
    figure_ : matplotlib.figure.Figure
        Their figure.
    """

    penalties: Any
    coefs: Any
    _: KW_ONLY
    feature_names: Any = None
    chosen: float | None = None
    n_labels: int = 8
    xlabel: str = "alpha"
    ylabel: str = "coefficient"

    @classmethod
    def from_estimator(
        cls, estimator: Any, X: Any, y: Any, *, ax: Any = None, **fit_params: Any
    ) -> Self:
        """Compute and draw the path of a linear model, and mark its own penalty.

        Parameters
        ----------
        estimator : estimator
            A ridge, lasso, elastic net, logistic, Poisson or Cox model, or its search. If it is
            not fitted yet, a copy is.
        X, y : array-like
            The training data.
        ax : matplotlib.axes.Axes, default=None
            Where to draw. None makes a new figure.
        **fit_params
            Further arguments of `fit`, such as `sample_weight` or `offset`.

        Returns
        -------
        PathDisplay
            The display, already drawn. With `standardize=True` it shows each coefficient times
            its column's standard deviation, so that the lines can be compared.
        """
        is_ridge = isinstance(estimator, _RIDGES) and not getattr(estimator, "positive", False)
        if not (is_ridge or isinstance(estimator, GlmModel)):
            raise ValueError(f"There is no coefficient path for {estimator!r}")
        model, name = copy.copy(estimator), penalty_name(estimator)
        if not hasattr(model, "coef_"):
            model.fit(X, y, **fit_params)
        fit_params.pop("groups", None)
        weights, ylabel = fit_params.pop("sample_weight", None), "coefficient"
        is_search = hasattr(model, "cv_scores_")
        penalties = chosen_curve(model)[0] if is_search else None
        if is_ridge:
            penalties, coefs = _ridge_path(model, model._task(X, y, weights), penalties)
        else:
            task = model._offset_task(X, y, weights, **fit_params)
            penalties, coefs = _glm_path(model, task, penalties)
            if model.standardize:
                coefs *= np.sqrt(
                    StandardScaler(with_mean=False)
                    .fit(task.X.astype(float), None, task.weights)
                    .var_
                )
                ylabel = "standardised coefficient"
        chosen = getattr(model, f"{name}_" if is_search else name)
        return cls(
            penalties,
            coefs,
            feature_names=getattr(model, "feature_names_in_", None),
            chosen=chosen if np.ndim(chosen) == 0 and 0 < chosen < np.inf else None,
            xlabel=name,
            ylabel=ylabel,
        ).plot(ax)

    def plot(self, ax: Any = None) -> Self:
        """Draw the path.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, default=None
            Where to draw. None makes a new figure.

        Returns
        -------
        self
            The display.
        """
        order, coefs, ylabel = np.argsort(self.penalties), np.asarray(self.coefs), self.ylabel
        if coefs.ndim not in (2, 3) or len(coefs) != len(order):
            raise ValueError(f"coefs must have a row for each penalty, got shape {coefs.shape}")
        if coefs.ndim == 3 and coefs.shape[1] > 1:
            coefs, ylabel = np.linalg.norm(coefs, axis=1), f"norm of the {ylabel}s"
        penalties, coefs = np.asarray(self.penalties)[order], coefs.reshape(len(order), -1)[order]
        names = self.feature_names
        names = [f"x{k}" for k in range(coefs.shape[1])] if names is None else list(names)
        self.ax_ = ax = axes_or_new(ax)
        self.figure_ = ax.figure
        sizes = peaks = abs(coefs).max(axis=0)
        if self.chosen is not None:
            sizes = abs(coefs[abs(penalties - self.chosen).argmin()])
            ax.axvline(self.chosen, color="0.2", linewidth=1, linestyle="--")
        used = np.lexsort((-peaks, -sizes))[: np.count_nonzero(peaks)]
        named, others = np.split(used, [self.n_labels])
        ax.plot(penalties, np.c_[coefs[:, others], 0 * penalties], color="0.8", linewidth=0.7)
        if len(named):
            labels = [str(names[k]).replace("$", r"\$") for k in named]  # not mathematics
            lines = ax.plot(penalties, coefs[:, named])
            # The names come afterwards, since Matplotlib 3.9 drops one that starts with "_".
            blanks = [""] * len(lines)
            legend = ax.legend(
                lines, blanks, loc="upper left", bbox_to_anchor=(1, 1), frameon=False
            )
            for text, label in zip(legend.texts, labels, strict=True):
                text.set_text(label)
        ax.set(xlabel=self.xlabel, ylabel=ylabel, xscale="log")
        return self


def _ridge_path(model: Any, task: Task, alphas: Floats | None) -> tuple[Floats, Floats]:
    problem = linear_problem(model, task)
    if alphas is None:
        alphas = np.geomspace(*problem.penalty_range())
    problem.expect(len(alphas))
    return alphas, np.array([problem.solve(alpha)[0].T for alpha in alphas])


def _glm_path(model: Any, task: Task, penalties: Floats | None) -> tuple[Floats, Floats]:
    problem = model._glm_problem(task)
    ratio = model._setting()[0] if penalties is None else model.l1_ratio_
    if penalties is None:
        penalties = model._convert_penalties(task, model._alphas(problem, ratio, 100))
    problem.check(path := problem.path(model._convert_penalties(task, penalties), ratio))
    return penalties, path.coefficients(problem.width)
