"""The command `compare`."""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import Any

from ridgebench.cli.options import add_command, add_cores, add_repeated
from ridgebench.cli.studies import add_fold_options, add_number
from ridgebench.study.comparison.settings import COLLECTIONS, Comparison, configured_names
from ridgebench.suite.run.launch import require_extra
from ridgebench.tables.options import TASKS


def add_commands(commands: Any) -> None:
    examples = [
        "classification --model forest=sklearn.ensemble:ExtraTreesClassifier",
        "hitters auto sales.csv --target price --model ridge --model mine=methods.py:build",
    ]
    summary = "rank methods, yours too, over many datasets"
    compare = add_command(commands, "compare", _compare, summary, examples)
    add = compare.add_argument
    datasets = f"a name, a file, a collection ({', '.join(COLLECTIONS)}) or a configured comparison"
    add("datasets", nargs="*", metavar="DATASET", help=datasets)
    add_repeated(compare, "--model", "METHOD", "one of ours, or NAME=module:Class, NAME=file.py:f")
    add("--name", help="folder under results/comparisons (default: after the datasets)")
    add("--task", choices=TASKS, help="default: that of the datasets")
    add("--metric", help="tunes and ranks the methods (default: r2, or log_loss for classes)")
    add_fold_options(compare)
    limit = "seconds for one method on one dataset"
    add_number(compare, "--time-limit", 1, Comparison.time_limit, limit)
    add_cores(compare)
    add_repeated(compare, "--data-dir", "DIR", "look here for datasets first")
    files = compare.add_argument_group("reading files (the config takes all of a study's options)")
    add_repeated(files, "--target", "COLUMN", "what to predict: one for all files, or one for each")
    add_repeated(files, "--ignore", "COLUMN", "leave this column out")
    files.add_argument("--groups", metavar="COLUMN", help="keep rows that share it in one fold")
    files.add_argument("--no-header", action="store_true", help="name the columns 1, 2, 3, ...")


def _compare(options: argparse.Namespace) -> int:
    require_extra()
    from ridgebench.study.comparison.command import compare, run

    options.datasets = _with_reading_options(options)
    comparison = Comparison(**{f.name: getattr(options, f.name) for f in fields(Comparison)})
    configured = configured_names()
    names = options.datasets or configured
    has_settings = options.name or comparison.given().keys() - {"datasets"}
    if has_settings or not names or any(name not in configured for name in names):
        return compare(comparison, options.name, options.cores, options.data_dir)
    folders = {"data_dirs": options.data_dir} if options.data_dir else {}
    return run(names, options.cores, {"only": names} | folders)


def _with_reading_options(options: argparse.Namespace) -> list[str | dict[str, Any]]:
    files = [word for word in options.datasets if Path(word).is_file()]
    reading = {"ignore": options.ignore, "groups": options.groups}
    reading = {key: value for key, value in reading.items() if value}
    reading |= {"header": False} if options.no_header else {}
    if (reading or options.target) and not files:
        raise ValueError(
            "--target, --ignore, --groups and --no-header are for files; none is named"
        )
    if len(options.target) not in (0, 1, len(files)):
        raise ValueError(f"Give one --target for all {len(files)} file(s), or one for each")
    targets = iter(options.target * len(files))
    return [
        {"file": word, **reading} | ({"target": next(targets)} if options.target else {})
        if word in files and (reading or options.target)
        else word
        for word in options.datasets
    ]
