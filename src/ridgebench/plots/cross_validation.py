"""The held-out score along a grid of penalties."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from ridgebench.core.scoring import standard_error
from ridgebench.estimators.cross_validated import CrossValidated
from ridgebench.plots.shared import axes_or_new, chosen_curve, penalty_name


@dataclass(repr=False, eq=False)
class CrossValidationDisplay:
    """A cross-validation curve with error bars, and lines at the two usual choices of penalty.

    Make one with `from_estimator`, or from arrays and then call `plot`.

    Parameters
    ----------
    penalties : array-like of shape (n_penalties,)
        The horizontal axis, which is logarithmic.
    scores : array-like of shape (n_penalties,)
        The mean held-out score or loss at each.
    errors : array-like of shape (n_penalties,), default=None
        Their standard errors, drawn as bars.
    best : float, default=None
        The penalty with the best score.
    one_standard_error : float, default=None
        The strongest penalty that scores within one standard error of it.
    xlabel, ylabel : str, default="alpha" and "held-out score"
        The titles of the axes.

    Attributes
    ----------
    ax_ : matplotlib.axes.Axes
        The axes that were drawn on.
    figure_ : matplotlib.figure.Figure
        Their figure.
    """

    penalties: Any
    scores: Any
    errors: Any = None
    _: KW_ONLY
    best: float | None = None
    one_standard_error: float | None = None
    xlabel: str = "alpha"
    ylabel: str = "held-out score"

    @classmethod
    def from_estimator(
        cls, estimator: Any, X: Any = None, y: Any = None, *, ax: Any = None, **fit_params: Any
    ) -> Self:
        """Draw the curve of a search, at its chosen kernel width or `l1_ratio`.

        Parameters
        ----------
        estimator : estimator
            One of ridgebench's `CV` estimators. It must be fitted unless X and y are given.
        X, y : array-like, default=None
            Data to fit a copy of it to. A leave-one-out search keeps no score for each row, so
            without them its curve has no error bars.
        ax : matplotlib.axes.Axes, default=None
            Where to draw. None makes a new figure.
        **fit_params
            Further arguments of `fit`, such as `groups`.

        Returns
        -------
        CrossValidationDisplay
            The display, already drawn. A loss is shown as positive, so that lower is better.
        """
        if not isinstance(estimator, CrossValidated):
            raise ValueError(f"estimator must be one of ridgebench's CV classes, got {estimator!r}")
        if X is not None:
            estimator = clone(estimator)
            estimator._pooled_errors = []
            estimator.fit(X, y, **fit_params)
        check_is_fitted(estimator)
        penalties, scores, by_fold = chosen_curve(estimator)
        best, name, is_finite = np.nanargmax(scores), penalty_name(estimator), np.isfinite(scores)
        errors, cautious = np.array(estimator._pooled_errors or np.full(len(scores), np.nan)), None
        if np.isfinite(by_fold[best]).sum() > 1:
            errors[is_finite] = standard_error(by_fold[is_finite].T)
        if np.isfinite(errors[best]):
            close = penalties[scores >= scores[best] - errors[best]]
            cautious = close.min() if name == "C" else close.max()
        label = estimator.scoring if isinstance(estimator.scoring, str) else "score"
        if estimator.scoring is None:
            label = "accuracy" if scores[best] > 0 else f"neg_{estimator._default_loss}"
        return cls(
            penalties,
            -scores if label.startswith("neg_") else scores,
            None if cautious is None else errors,
            best=penalties[best],
            one_standard_error=cautious,
            xlabel=name,
            ylabel="held-out " + label.removeprefix("neg_").replace("_", " "),
        ).plot(ax)

    def plot(self, ax: Any = None) -> Self:
        """Draw the curve.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, default=None
            Where to draw. None makes a new figure.

        Returns
        -------
        self
            The display.
        """
        self.ax_ = ax = axes_or_new(ax)
        self.figure_ = ax.figure
        ax.errorbar(self.penalties, self.scores, self.errors, fmt="o", markersize=3, ecolor="0.75")
        marks = (self.best, "best", "--"), (self.one_standard_error, "one standard error", ":")
        for penalty, label, style in marks:
            if penalty is not None:
                label = f"{label}: {penalty:.3g}"
                ax.axvline(penalty, color="0.2", linewidth=1, linestyle=style, label=label)
                ax.legend(frameon=True, edgecolor="none", framealpha=0.9)
        ax.set(xlabel=self.xlabel, ylabel=self.ylabel, xscale="log")
        return self
