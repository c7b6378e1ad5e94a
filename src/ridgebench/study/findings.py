"""What a study found, in sentences."""

import json
import math
import shlex

import numpy as np
from scipy import sparse

from ridgebench.linalg.matrices import row_classes
from ridgebench.study.candidates import BASELINE
from ridgebench.study.dataset import StudyData
from ridgebench.study.metrics import METRICS
from ridgebench.study.scores import Estimate
from ridgebench.study.settings import StudySettings
from ridgebench.study.study import Study
from ridgebench.tables.table import Notes, listed

_EXACT_FIT = 0.9999
_MOST_WARNINGS = 5
_WITHOUT_FACTORS = ("linear SVM", "kernel ridge")


def findings(study: Study) -> list[str]:
    winner, title, saved = study.winner, METRICS[study.metric].title, study.saved
    digits = number_format(study, study.metric)
    sentences = [task_sentence(study.data), _design_sentence(study)]
    if winner == BASELINE:
        sentences.append(f"No model beats the baseline in {title}.")
    else:
        score, gain = study.results[winner].scores[study.metric], study.leads[BASELINE]
        doubt = "" if gain.low > 0 else ": it is no better than the baseline, within noise"
        sentences.append(
            f"Best: {winner}, with {title} {spelled(score, digits)}. "
            f"Its lead over the baseline is {spelled(gain, digits)}{doubt}."
        )
    if ties := [name for name in study.ties if name != BASELINE]:
        sentences.append(
            f"It is a tie with {', '.join(ties)}: the difference is within noise, "
            "so other rows or another seed may change the order."
        )
    if study.beside and not study.data.is_test.any():
        # What a user who disregarded the groups or the time would have picked and reported.
        model, manner = study.best(study.beside), study.designs[1].name.capitalize()
        excess, score = study.optimism(model), study.beside[model].scores[study.metric]
        sentences.append(
            f"{manner} validation would have reported {title} {score.score:{digits}} for {model}, "
            f"which is {'' if excess.low > 0 else 'not clearly '}too good: "
            f"its optimism is {spelled(excess, digits)}."
        )
    if study.data.settings.save:
        sentences.append(f"The saved model is {saved}, as was asked.")
    elif saved != winner:
        sentences.append(
            f"A model file holds no code, so {winner} cannot be saved. "
            f"The saved model is {saved}, the best of ours."
        )
    elif winner == BASELINE:
        sentences.append("The baseline is saved.")
    return sentences


def task_sentence(data: StudyData) -> str:
    target, width = data.target, data.features.numbers.shape[1] + len(data.text_columns)
    override = "" if target.reason == "as was asked" else " (--task overrides this)"
    detail = f", {target.reason}{override}"
    if data.task == "survival":
        detail = f", with {data.strata.sum():,} events by {data.settings.event!r}"
    elif target.classes:
        detail = f" into {len(target.classes)} classes{detail}"
        if len(target.classes) == 2:
            detail += f". The positive class is {target.classes[1]!r} ({target.y.mean():.1%})"
    return (
        f"Task: {data.task} of {target.name!r}{detail}. "
        f"Data: {len(target.y):,} rows and {width:,} feature(s)."
    )


def _design_sentence(study: Study) -> str:
    data, settings, tested = study.data, study.data.settings, study.data.is_test.sum()
    design, repeats = study.designs[bool(tested)], settings.repeats
    if design.times is not None:
        text = (
            f"Nested forward validation along {data.time_column!r}: each of {len(design.splits)} "
            "periods is predicted from the rows before it."
        )
        if settings.time is None:
            text += " The rows are in that order; --shuffle disregards it."
    else:
        manner = [f"Nested {len(design.splits) // repeats}-fold cross-validation"]
        manner += [f"repeated {repeats} times"] * (repeats > 1)
        if data.strata.any():
            manner.append(f"stratified by {'class' if data.target.classes else 'event'}")
        if design.groups is not None:
            manner.append(
                f"with the {design.groups.max() + 1:,} groups of {settings.groups!r} whole"
            )
        text = ", ".join(manner) + "."
    if tested:
        text += (
            f" That chose the winner on the {len(data.is_test) - tested:,} training rows; "
            f"the scores are those of the {tested:,} test rows."
        )
    return text


def study_notes(study: Study) -> Notes:
    data, training = study.data, study.training
    failed = [f"{name} failed, so it has no score: {why}" for name, why in study.failures.items()]
    warned = [
        f"Warning while fitting {name}: {warning}"
        for name, result in study.results.items()
        for warning in result.warnings[:1]
    ]
    notes = [*failed, *data.notes.important, *study.notes, *warned[:_MOST_WARNINGS]]
    texts = zip(data.text_columns, data.features.texts, training.encoder.levels, strict=True)
    notes += [
        f"Column {name!r}: all but its {len(levels):,} commonest categories count as one."
        for name, cells, levels in texts
        if len(set(cells[~data.is_test])) > len(levels)
    ]
    if study.metric != data.metric:
        notes.append(f"{data.metric} is undefined on these folds, so {study.metric} decides.")
    if free := data.settings.unpenalised:
        bound = [name for name in _WITHOUT_FACTORS if name in study.results]
        notes.append(
            f"Not penalised: {listed(free, 30)}"
            + (f", except in {' and '.join(bound)}." if bound else ".")
        )
    if training.is_exchangeable and not sparse.issparse(training.X):
        rows = np.column_stack([training.X, training.y])
        if repeats := len(rows) - 1 - row_classes(rows).max():
            notes.append(
                f"{repeats:,} row(s) repeat another row. If they are copies, the scores are "
                "optimistic, kernel ridge's most: remove them, or group them with --groups."
            )
    if any(r.scores["r2"].score > _EXACT_FIT for r in study.results.values() if "r2" in r.scores):
        notes.append(
            "The fit is all but exact. If the target was computed from some of the columns, "
            "pass them to --ignore."
        )
    if data.target.classes and study.winner != BASELINE:
        predicted = set(study.results[study.winner].predictions.argmax(axis=1))
        if never := [c for k, c in enumerate(data.target.classes) if k not in predicted]:
            notes.append(
                f"No held-out row is most likely to be {listed(never)}. To find the likeliest "
                "rows, give `predict` --probabilities or a --threshold."
            )
    return Notes(notes, list(data.notes.routine))


def command_line(name: str, settings: StudySettings) -> str:
    """Return the command that runs a study; only the config can hold arguments and grids."""
    if not all(isinstance(entry, str) for entry in settings.model):
        return f"# In config/config.yaml:\nstudies: {{{json.dumps(name)}: {settings.as_json()}}}"
    words = ["ridgebench", "study", settings.file]
    for key, value in settings.given().items():
        option = "--" + key.replace("_", "-")
        if isinstance(value, bool):
            words.append(option if value else f"--no-{key}")
        elif key != "file":
            words += [f"{option}={v}" for v in (value if isinstance(value, list) else [value])]
    return shlex.join([*words, f"--name={name}"])


def number_format(study: Study, metric: str) -> str:
    """Give three decimals, or the winner three digits where the metric has the target's unit."""
    if METRICS[metric].kind != "loss" or study.data.target.classes:
        return "z.3f"
    score = study.results[study.winner].scores[metric].score
    return f"z.{max(2 - math.floor(math.log10(score)), 0)}f" if 1e-4 < score < 1e9 else "z.4g"


def spelled(estimate: Estimate, digits: str) -> str:
    score, low, high = (format(value, digits) for value in estimate)
    return f"{score} [{low}, {high}]"
