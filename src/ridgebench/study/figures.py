"""A study's figures. Each function's docstring is its caption."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy import stats
from sklearn.metrics import precision_recall_curve, roc_curve

from ridgebench.arrays import Floats
from ridgebench.plots import CrossValidationDisplay, PathDisplay
from ridgebench.study.candidates import BASELINE
from ridgebench.study.metrics import METRICS, ranking_problems
from ridgebench.study.study import Study
from ridgebench.suite.report.style import COLORS, plain

_MOST_POINTS = 5_000
_MOST_LABELLED_CLASSES = 12
_RATES = np.linspace(0, 1, 501)
_REFERENCE: dict[str, Any] = {"color": "0.6", "linestyle": ":", "zorder": 0}
Drawing = Callable[[Figure, Study], None]


def figures_of(study: Study) -> list[Drawing]:
    drawings: list[Drawing] = [scores]
    if study.data.task == "classification":
        drawings += [roc, precision_recall] * ("auc" in study.results[study.winner].scores)
        drawings += [calibration, confusion]
    else:
        drawings += [survival_curves if study.data.task == "survival" else predicted_against_actual]
    if study.paths is not None and study.paths.names:
        drawings += [coefficient_paths]
    return drawings + [tuning_curves] * bool(_penalised(study))


def scores(figure: Figure, study: Study) -> None:
    """Each model's score on held-out rows, with its 95% interval."""
    axes, metric, places = figure.subplots(), study.metric, np.arange(len(study.results))
    series = zip(study.designs, (study.results, study.beside), strict=False)
    for k, (design, results) in enumerate(series):
        score, low, high = np.array([result.scores[metric] for result in results.values()]).T
        heights = places + 0.24 * (k - (len(study.designs) - 1) / 2)
        style: Any = {"label": design.name.capitalize(), "fmt": "os"[k], "capsize": 2}
        axes.errorbar(score, heights, xerr=np.abs([score - low, high - score]), **style)
    axes.axvline(study.results[BASELINE].scores[metric].score, **_REFERENCE)
    axes.set_yticks(places, list(study.results))
    better = "higher" if METRICS[metric].sign > 0 else "lower"
    axes.set(xlabel=f"Held-out {METRICS[metric].title} ({better} is better)")
    axes.set_ylim(len(places) - 0.5, -0.5)
    if study.beside:
        figure.legend(loc="outside upper right", ncols=2)


def predicted_against_actual(figure: Figure, study: Study) -> None:
    """The best model's held-out predictions, for at most 5,000 rows; the line is a perfect fit."""
    (y, predictions), axes = _held_out(study, study.winner), figure.subplots()
    rows = np.random.default_rng(0).permutation(len(y))[:_MOST_POINTS]
    opacity = float(np.clip(10 / np.sqrt(len(rows)), 0.2, 0.8))
    axes.plot(y[rows], predictions[rows], "o", alpha=opacity, ms=3, mew=0, rasterized=True)
    axes.plot(*[[y[rows].min(), y[rows].max()]] * 2, color="black", linewidth=0.8)
    axes.set(
        xlabel=f"Actual {_label(study.data.target.name)}", ylabel=f"Predicted by {study.winner}"
    )


def survival_curves(figure: Figure, study: Study) -> None:
    """Kaplan–Meier curves of the held-out rows, split into thirds by their risk within a fold."""
    (y, risks), folds = _held_out(study, study.winner), study.designs[0].folds
    thirds, axes = np.empty(len(y), int), figure.subplots()
    for fold in np.unique(folds):
        ranks = stats.rankdata(risks[folds == fold])
        thirds[folds == fold] = 3 * (ranks - 0.5) // len(ranks)
    for third in np.unique(thirds):
        times, events = y[thirds == third].T
        curve = stats.ecdf(stats.CensoredData.right_censored(times, events == 0)).sf
        label = f"{('Low', 'Middle', 'High')[third]} risk by {study.winner}"
        axes.step([0, *curve.quantiles], [1, *curve.probabilities], where="post", label=label)
    axes.set(
        xlabel=_label(study.data.target.name), ylabel="Share without the event", ylim=(0, 1.02)
    )
    axes.legend(loc="lower left")


def roc(figure: Figure, study: Study) -> None:
    """Held-out ROC curves, averaged over folds and over each class against the rest."""
    axes = figure.subplots()
    for label, rates in _mean_curves(
        study, "auc", lambda *p: np.interp(_RATES, *roc_curve(*p)[:2])
    ):
        axes.plot([0, *_RATES], [0, *rates], label=label)
    axes.plot([0, 1], [0, 1], **_REFERENCE)
    axes.set(xlabel="False positive rate", ylabel=f"True positive rate{_positive(study)}")
    axes.legend(loc="lower right", title="AUC", alignment="left")


def precision_recall(figure: Figure, study: Study) -> None:
    """Held-out precision at each recall, averaged as for ROC; the dotted line is chance."""

    def precisions(members: np.ndarray, probabilities: Floats) -> Floats:
        precision, recall, _ = (x[::-1] for x in precision_recall_curve(members, probabilities))
        return precision[np.searchsorted(recall, _RATES.clip(min=1e-9))]

    axes = figure.subplots()
    for label, values in _mean_curves(study, "average_precision", precisions):
        axes.plot(_RATES, values, label=label)
    axes.axhline(study.results[BASELINE].scores["average_precision"].score, **_REFERENCE)
    axes.set(xlabel=f"Recall{_positive(study)}", ylabel="Precision", ylim=(0, None))
    axes.legend(title="Average precision", alignment="left")


def calibration(figure: Figure, study: Study) -> None:
    """The best model's held-out probabilities, binned, against how often the class occurred."""
    (y, predicted), axes = _held_out(study, study.winner), figure.subplots()
    occurred = y[:, None] == np.arange(predicted.shape[1])
    first = int(predicted.shape[1] == 2)
    predicted, occurred = predicted[:, first:].ravel(), occurred[:, first:].ravel()
    edges = np.linspace(0, 1, np.clip(len(predicted) // 20, 2, 10) + 1)[1:-1]
    # Bins of equal size suit a rare class, but with many classes they would all lie near 0.
    bins = np.digitize(predicted, np.quantile(predicted, edges) if first else edges)
    for rows in (bins == k for k in np.unique(bins)):
        test = stats.binomtest(occurred[rows].sum(), rows.sum())
        axes.vlines(predicted[rows].mean(), *test.proportion_ci(method="wilson"), linewidth=1)
        axes.plot(predicted[rows].mean(), test.statistic, "o", color=COLORS[0])
    axes.axline((0, 0), slope=1, **_REFERENCE)
    axes.set(xlabel=f"Probability by {study.winner}{_positive(study)}")
    axes.set(ylabel="Observed share, with 95% interval")


def confusion(figure: Figure, study: Study) -> None:
    """The best model's held-out predictions: counts of rows, coloured by their share of a class."""
    classes, winner = list(map(str, study.data.target.classes or [])), study.winner
    y, probabilities = _held_out(study, winner)
    counts = np.zeros((len(classes), len(classes)), int)
    np.add.at(counts, (y, probabilities.argmax(axis=1)), 1)
    shares = counts / counts.sum(axis=1, keepdims=True).clip(min=1)
    axes = figure.subplots()
    image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    figure.colorbar(image, label="Share of the actual class")
    if len(classes) <= _MOST_LABELLED_CLASSES:
        size = 9 if len(classes) < 7 else 6
        for (row, column), count in np.ndenumerate(counts):
            color = "white" if shares[row, column] > 0.55 else "black"
            axes.text(column, row, f"{count:,}", ha="center", va="center", color=color, size=size)
    places = range(0, len(classes), math.ceil(len(classes) / _MOST_LABELLED_CLASSES))
    labels = [_label(classes[k], 16) for k in places]
    is_crowded = max(map(len, labels)) * len(labels) > 40
    angle, alignment = (40, "right") if is_crowded else (0, "center")
    axes.set_xticks(places, labels, rotation=angle, ha=alignment)
    axes.set_yticks(places, labels)
    axes.set(xlabel=f"Predicted by {winner}", ylabel=f"Actual {_label(study.data.target.name, 24)}")
    axes.grid(False)


def tuning_curves(figure: Figure, study: Study) -> None:
    """Inner validation scores ± one standard error in the final fit, with the chosen penalty."""
    models = _penalised(study)
    lines = math.ceil(len(models) / 2)
    figure.set_size_inches(6.5, 0.4 + 1.8 * lines)
    for place, model in enumerate(models, 1):
        axes = figure.add_subplot(lines, 2, place)
        curve = next(curve for curve in study.fits[model].curves if curve.chosen is not None)
        best = curve.scores[curve.chosen]
        CrossValidationDisplay(
            curve.grid,
            curve.scores,
            curve.errors,
            best=curve.grid[curve.chosen],
            xlabel=curve.parameter,
            ylabel=curve.measure[0].upper() + curve.measure[1:],
        ).plot(ax=axes)
        axes.legend().remove()
        axes.set_title(", ".join(filter(None, [model, curve.label])))
        # Tiny penalties can err without bound, which would flatten the rest.
        strongest = curve.grid.argmin() if curve.parameter == "C" else curve.grid.argmax()
        if axes.get_ylim()[1] > (ceiling := 1.5 * curve.scores[strongest]) > best:
            axes.set_ylim(np.nanmin(curve.scores) - 0.15 * (ceiling - best), ceiling)


def coefficient_paths(figure: Figure, study: Study) -> None:
    """The lasso's coefficients of the scaled features as its penalty falls past the chosen one."""
    paths = study.paths
    assert paths is not None
    names = [_shortened(name, 24) for name in paths.names]
    display = PathDisplay(
        paths.alphas, paths.coefficients.T, feature_names=names, chosen=paths.chosen
    )
    display.plot(ax=figure.subplots())


def _held_out(study: Study, model: str) -> tuple[np.ndarray, Floats]:
    return study.data.outcome[study.designs[0].rows], study.results[model].predictions


def _penalised(study: Study) -> list[str]:
    return [model for model in study.ours if study.fits[model].curves]


def _mean_curves(study: Study, metric: str, curve: Any) -> Iterator[tuple[str, Floats]]:
    """Yield each model's label, and the mean of a curve over the classes and their folds."""
    for model, result in study.results.items():
        if model != BASELINE:
            problems = ranking_problems(*_held_out(study, model), study.designs[0].folds).values()
            by_class = [np.mean([curve(*problem) for problem in each], axis=0) for each in problems]
            yield f"{result.scores[metric].score:.3f}  {model}", np.mean(by_class, axis=0)


def _positive(study: Study) -> str:
    classes = study.data.target.classes or []
    return f" ({_label(str(classes[1]), 20)})" if len(classes) == 2 else ""


def _label(text: str, width: int = 40) -> str:
    return plain(_shortened(text, width))


def _shortened(text: str, width: int) -> str:
    """Keep a user's text short and on one line."""
    line = " ".join(text.split())
    end = width // 3  # long names often differ only there
    return line if len(line) <= width else f"{line[: width - end - 1]}…{line[-end:]}"
