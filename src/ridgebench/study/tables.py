"""A study's numbers as columns for TSV files, and as the values that `pin` takes."""

from pathlib import Path
from typing import Any

import numpy as np

from ridgebench.runtime.files import atomic_path
from ridgebench.study.methods import name_key
from ridgebench.study.spreadsheet import write_columns
from ridgebench.study.study import Study


def write_tsv(path: Path, columns: dict[str, Any]) -> None:
    with atomic_path(path) as partial, partial.open("w", encoding="utf-8", newline="") as stream:
        write_columns(stream, columns, "\t")


def _as_columns(names: str, rows: list[tuple[Any, ...]]) -> dict[str, Any]:
    return {name: [row[k] for row in rows] for k, name in enumerate(names.split())}


def score_columns(study: Study) -> dict[str, Any]:
    rows = [
        (model, metric, *estimate)
        for model, result in study.results.items()
        for metric, estimate in result.scores.items()
    ]
    rows += [(model, study.metric, np.nan, np.nan, np.nan) for model in study.failures]
    return _as_columns("model metric score low high", rows)


def difference_columns(study: Study) -> dict[str, Any]:
    rows = [
        (model, study.metric, study.winner, *lead, model in study.ties)
        for model, lead in study.leads.items()
    ]
    return _as_columns("model metric winner lead low high tie", rows)


def optimism_columns(study: Study) -> dict[str, Any]:
    metric, (first, second) = study.metric, study.designs
    scores = {
        m: [r[m].scores[metric].score for r in (study.results, study.beside)] for m in study.beside
    }
    rows = [(model, metric, *pair, *study.optimism(model)) for model, pair in scores.items()]
    return _as_columns(f"model metric {first.name} {second.name} optimism low high", rows)


def prediction_columns(study: Study) -> dict[str, Any]:
    """One row each time that an example is held out, and columns for each model's prediction."""
    data, design = study.data, study.designs[0]
    order = np.argsort(design.rows, kind="stable")
    rows, (unit, places) = design.rows[order], data.places
    predictions = {model: result.predictions[order] for model, result in study.results.items()}
    columns: dict[str, Any] = {unit: places[rows], "fold": design.folds[order] + 1}
    if data.groups is not None:
        columns["group"] = data.groups[rows]
    columns["actual"] = data.y[rows].tolist()
    if data.task == "survival":
        columns["event"] = data.strata[rows]
    if (classes := data.target.classes) is None:
        return columns | predictions
    columns |= {model: np.array(classes, object)[p.argmax(1)] for model, p in predictions.items()}
    labels = {1: "score"} if len(classes) == 2 else {k: f"P({c})" for k, c in enumerate(classes)}
    return columns | {
        f"{model} {label}": p[:, k]
        for model, p in predictions.items()
        for k, label in labels.items()
    }


def coefficient_columns(study: Study) -> dict[str, Any]:
    rows: list[tuple[Any, ...]] = []
    for model, found in study.coefficients.items():
        for k, output in enumerate(found.outputs):
            if study.data.task != "survival":
                rows.append((model, "(intercept)", float(found.intercepts[k]), output, "", ""))
            numbers = (
                x[k].tolist() for x in (found.values, found.standardised, study.selected[model])
            )
            rows += [
                (model, feature, value, output, *others)
                for feature, value, *others in zip(found.features, *numbers, strict=True)
            ]
    return _as_columns("model feature coefficient class standardised selected", rows)


def tuning_columns(study: Study) -> dict[str, Any]:
    rows = [
        (model, c.label, c.parameter, str(c.grid[k]), c.measure, score, k == c.chosen)
        for model, fit in study.fits.items()
        for c in fit.curves
        for k, score in enumerate(c.scores.tolist())
    ]
    return _as_columns("model curve parameter value measure score chosen", rows)


def path_columns(study: Study) -> dict[str, Any]:
    target, rows = study.data.target.name, []
    if (paths := study.paths) is not None:
        rows = [
            (f"{target} = {label}" if label else target, name, alpha, value, alpha == paths.chosen)
            for label, name, values in zip(
                paths.classes, paths.names, paths.coefficients, strict=True
            )
            for alpha, value in zip(paths.alphas.tolist(), values.tolist(), strict=True)
        ]
    return _as_columns("target feature alpha coefficient chosen", rows)


def pinned_values(study: Study) -> dict[str, Any]:
    """Return the numbers that a paper would quote, by name."""
    values: dict[str, Any] = {"rows": len(study.data.outcome)}
    for model, result in study.results.items():
        for metric, (score, low, high) in result.scores.items():
            name = f"{model}_{metric}"
            values |= {name: score, f"{name}_low": low, f"{name}_high": high}
    metric, design = study.metric, study.designs[-1].name
    values |= {f"{m}_{metric}_{design}": r.scores[metric].score for m, r in study.beside.items()}
    return {name_key(name): value for name, value in values.items()}
