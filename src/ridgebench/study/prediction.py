"""Predict the rows of a file with a saved model."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ridgebench.storage import load
from ridgebench.storage.cells import as_levels
from ridgebench.storage.study_model import Features, StudyModel, require_same_places
from ridgebench.tables.delimited import read_table
from ridgebench.tables.formats import is_svmlight, open_text
from ridgebench.tables.numerals import NumberReader
from ridgebench.tables.options import DataFile
from ridgebench.tables.table import Notes, Table, listed
from ridgebench.utilities.reader import read_svmlight
from ridgebench.utilities.text_file import TextFile


def predict_file(
    model_path: str,
    options: DataFile,
    keep: Sequence[str] = (),
    probabilities: bool = False,
    threshold: float | None = None,
) -> tuple[dict[str, Any], list[str]]:
    """Return the columns to print, which end with the predictions, and notes on the reading."""
    model, file, path = load(model_path), open_text(options), options.file
    names, texts = _columns_of(model)
    if names is None:
        if keep or options.delimiter or options.decimal or options.missing:
            raise ValueError(f"{model_path} takes svmlight files, which have no columns to name")
        X, notes = _svmlight_rows(model, model_path, file)
        return _predicted_columns(model, X, probabilities, threshold), notes
    if is_svmlight(file):
        raise ValueError(f"{path} is an svmlight file, but {model_path} takes named columns")
    reading = model.reading if isinstance(model, StudyModel) else {}
    missing = [*reading.get("missing", []), *options.missing]
    table = read_table(file, [*names, *texts], options.delimiter, reading.get("header", True))
    if not reading.get("header", True):
        require_same_places(model, path, table.filled_width(), len(table.columns))
        table.notes.routine.append("The columns are matched by position, as there is no header.")
    if absent := [name for name in (*names, *texts) if name not in table.columns]:
        raise ValueError(
            f"{path} lacks the column(s) {listed(absent, 30)}; it has {listed(table.columns, 30)}"
        )
    reader = NumberReader(table, names, missing, options.decimal, reading.get("decimal"))
    columns = [reader.values(name, "") for name in names]
    numbers = np.column_stack([*columns, np.empty((len(table.lines), 0))])
    if isinstance(model, StudyModel):
        levels = zip(texts, model.encoder.levels, strict=True)
        X = Features(numbers, [as_levels(n, table.column(n), missing, each) for n, each in levels])
        _note_new_values(model, names, X, table.notes)
    else:
        X = _without_names(model, table, names, numbers)
    predictions = _predicted_columns(model, X, probabilities, threshold)
    rows = zip(table.lines, *table.columns.values(), strict=True)
    if empty := [line for line, *cells in rows if not any(cells)]:
        table.notes.important.append(
            f"Rows with no values are predicted too: line {listed(empty)}."
        )
    kept = {name: table.column(name) for name in keep}
    if taken := kept.keys() & predictions.keys():
        raise ValueError(
            f"--keep cannot take a column named {listed(taken)}, the output's own name"
        )
    return kept | predictions, list(table.notes)


def _columns_of(model: Any) -> tuple[list[str] | None, list[str]]:
    if isinstance(model, StudyModel):
        return model.number_columns, model.text_columns
    return (list(model.feature_names_in_) if hasattr(model, "feature_names_in_") else None), []


def _without_names(model: Any, table: Table, names: list[str], numbers: Any) -> Any:
    if np.isnan(numbers).any():
        row, column = np.argwhere(np.isnan(numbers))[0]
        raise table.error(row, names[column], "the cell is missing, and this model cannot fill it")
    del model.feature_names_in_  # the columns are already in its order
    return numbers


def _svmlight_rows(model: Any, path: str, file: TextFile) -> tuple[Any, list[str]]:
    if "Pairwise" in type(model).__name__ or not hasattr(model, "predict"):
        raise ValueError(f"{path} holds a {type(model).__name__}; use it from Python")
    if not is_svmlight(file):
        raise ValueError(
            f"{path} has no column names, so {file.name} must be an svmlight file "
            "(label index:value ...)"
        )
    X, notes = read_svmlight(file.name, zero_based=True)[0], []
    width: int | None
    if isinstance(model, StudyModel):
        width, first = len(model.encoder.scales), model.reading.get("first_index", 1)
    else:
        width, first = getattr(model, "n_features_in_", None), int(0 not in X.indices)
    last = X.shape[1] - 1
    if (first and 0 in X.indices) or (not first and 0 not in X.indices and last == width):
        raise ValueError(
            f"{file.name} counts its features from {1 - first}, "
            f"but the training file of {path} counted them from {first}"
        )
    X = X[:, first:]
    if width is not None:
        if X.shape[1] > width:
            notes.append(
                f"Features beyond the first {width:,} were not in training, so are unused."
            )
        X.resize((X.shape[0], width))
    return X, notes


def _note_new_values(model: StudyModel, names: list[str], features: Features, notes: Notes) -> None:
    notes.routine += [
        f"Column {name!r} has {gaps:,} missing cell(s), which get the mean of the training rows."
        for name, gaps in zip(names, np.isnan(features.numbers).sum(axis=0), strict=True)
        if gaps
    ]
    texts = zip(model.text_columns, features.texts, model.encoder.levels, strict=True)
    for name, cells, levels in texts:
        if unknown := sorted(set(cells) - set(levels)):
            notes.important.append(
                f"Column {name!r} has categories that the model lacks, "
                f"which count as none of its own: {listed(unknown)}."
            )


def _predicted_columns(
    model: Any, X: Any, probabilities: bool, threshold: float | None
) -> dict[str, Any]:
    if threshold is not None and not isinstance(model, StudyModel):
        raise ValueError("--threshold needs a model that a study saved")
    values = model.predict(X) if threshold is None else model.predict(X, threshold)
    if values.ndim > 1:
        columns = {f"prediction_{k}": column for k, column in enumerate(values.T, 1)}
    else:
        columns = {"prediction": values}
    if not probabilities:
        return columns
    if not hasattr(model, "predict_proba"):
        raise ValueError(f"A {type(model).__name__} has no probabilities")
    shares = model.predict_proba(X).T
    classes: Any = model.classes if isinstance(model, StudyModel) else model.classes_
    return columns | {f"probability_{c}": p for c, p in zip(classes, shares, strict=True)}
