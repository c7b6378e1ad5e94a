"""The commands `study` and `predict`."""

import argparse
import sys
from dataclasses import fields
from typing import Any

from ridgebench.cli.options import add_command, add_cores, add_repeated, whole_number
from ridgebench.study.settings import StudySettings
from ridgebench.suite.run.launch import require_extra
from ridgebench.tables.options import DECIMALS, DELIMITERS, TASKS, DataFile

_READING_OPTIONS = ("delimiter", "decimal", "missing", "encoding", "sheet")


def add_commands(commands: Any) -> None:
    examples = [
        "winequality-red.csv --target quality",
        "visits.tsv.gz --target outcome --groups patient --ignore ward --cores 4",
        "train.csv --target y --test test.csv --model forest=sklearn.ensemble:ExtraTreesClassifier",
        "patients.xlsx --target months --event died --unpenalised age",
        "train.svm --groups qid",
    ]
    summary = "compare models on a file by nested validation"
    _add_study_options(add_command(commands, "study", _study, summary, examples))

    examples = ["results/studies/winequality-red/model.npz new-wines.csv > predictions.csv"]
    summary = "print a saved model's predictions as CSV"
    predict = add_command(commands, "predict", _predict, summary, examples)
    predict.add_argument("model", metavar="MODEL", help="a model file, such as a study's model.npz")
    predict.add_argument("file", metavar="FILE", help="rows to predict; columns match by name")
    add_repeated(predict, "--keep", "COLUMN", "print this column beside the predictions")
    predict.add_argument("--probabilities", action="store_true", help="add a column for each class")
    predict.add_argument(
        "--threshold",
        type=float,
        metavar="P",
        help="predict the positive class from this probability on",
    )
    _add_reading_options(predict)


def _study(options: argparse.Namespace) -> int:
    require_extra()
    from ridgebench.study.command import study

    settings = StudySettings(
        **{field.name: getattr(options, field.name) for field in fields(StudySettings)}
    )
    return study(settings, options.name, options.cores)


def _predict(options: argparse.Namespace) -> int:
    from ridgebench.study.prediction import predict_file
    from ridgebench.study.spreadsheet import write_columns

    reading = {name: getattr(options, name) for name in _READING_OPTIONS}
    file = DataFile(options.file, **reading)
    columns, notes = predict_file(
        options.model, file, options.keep, options.probabilities, options.threshold
    )
    for note in notes:
        print(f"Note: {note}", file=sys.stderr)
    write_columns(sys.stdout, columns, ",")
    return 0


class _OneColumn(argparse.Action):
    """Refuse a second column, which argparse would let replace the first."""

    def __call__(self, parser: Any, options: Any, column: Any, option: Any = None) -> None:
        if (first := getattr(options, self.dest)) not in (None, column):
            parser.error(f"{option} takes one column, but got {first!r} and {column!r}")
        setattr(options, self.dest, column)


def _add_study_options(study: Any) -> None:
    study.add_argument("file", metavar="FILE", help="CSV, TSV, xlsx, Parquet, R data or svmlight")
    column = {"metavar": "COLUMN", "action": _OneColumn}
    study.add_argument("--target", help="what to predict (svmlight: not needed)", **column)
    study.add_argument(
        "--event", metavar="COLUMN[=VALUE]", help="survival: tells events from censored times"
    )
    study.add_argument("--positive", metavar="CLASS", help="of two classes (default: the last)")
    study.add_argument("--task", choices=TASKS, help="default: told from the target's values")
    study.add_argument("--name", help="folder under results/studies (default: the file's stem)")
    add_cores(study)
    design = study.add_argument_group("holding rows out")
    design.add_argument("--groups", help="keep rows that share it in one fold", **column)
    design.add_argument("--time", help="predict later rows from earlier ones", **column)
    design.add_argument("--shuffle", action="store_true", help="even a table in date order")
    design.add_argument("--test", metavar="FILE", help="a fixed test set")
    design.add_argument("--test-column", metavar="COLUMN[=VALUE]", help="marks a fixed test set")
    add_fold_options(design)
    models = study.add_argument_group("models")
    add_repeated(
        models, "--model", "NAME[=SOURCE]", "one of ours, or add module:Class or file.py:function"
    )
    models.add_argument("--metric", help="picks settings and the winner, such as auc or mae")
    add_repeated(models, "--unpenalised", "COLUMN", "never shrink this column's coefficient")
    models.add_argument(
        "--save", metavar="NAME", help="save this model (default: the best of ours)"
    )
    reading = _add_reading_options(study)
    add_repeated(reading, "--ignore", "COLUMN", "leave this column out")
    add_repeated(reading, "--text", "COLUMN", "read this column as categories")
    add_repeated(reading, "--numeric", "COLUMN", "use this column as numbers, even an id")
    reading.add_argument(
        "--no-header", dest="header", action="store_false", help="name the columns 1, 2, 3, ..."
    )


def add_fold_options(parser: Any) -> None:
    for name, least, summary in (
        ("folds", 2, "the number of outer folds"),
        ("repeats", 1, "how often the rows are dealt into folds"),
        ("seed", 0, "shuffles the folds"),
    ):
        add_number(parser, f"--{name}", least, getattr(StudySettings, name), summary)


def add_number(parser: Any, option: str, least: int, default: int, summary: str) -> None:
    text = f"{summary} (default: {default})"
    parser.add_argument(option, type=whole_number(least), default=default, metavar="N", help=text)


def _add_reading_options(parser: Any) -> Any:
    reading = parser.add_argument_group("reading a table")
    reading.add_argument("--delimiter", choices=DELIMITERS, help="default: told from the file")
    reading.add_argument("--decimal", choices=DECIMALS, help="settles a number such as 1,234")
    add_repeated(reading, "--missing", "WORD", "one more way to spell a missing cell")
    reading.add_argument("--encoding", help="of a text file, such as cp1252 (default: UTF-8)")
    reading.add_argument("--sheet", help="a workbook's sheet, or an object in an R file")
    return reading
