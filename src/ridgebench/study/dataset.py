"""Read a study's file, settle its task, and check that it has enough for nested validation."""

import re
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse, stats

from ridgebench.arrays import Indices
from ridgebench.linalg.matrices import dense, is_truly_sparse
from ridgebench.runtime.memory import require_memory
from ridgebench.study.metrics import TASK_METRICS
from ridgebench.study.settings import StudySettings
from ridgebench.study.times import find_times, read_times
from ridgebench.tables.dataset import Dataset, read_dataset
from ridgebench.tables.spellings import meaning
from ridgebench.tables.table import listed
from ridgebench.tables.target import Target, read_groups

# Up to this width svmlight rows are made dense, so that they can be centred.
_NARROW = 200
_FEWEST_ROWS = 10
_FEWEST_GROUPS = 3
_FEWEST_TIMES = 4
MOST_CLASSES = 100
_CONFLICTS = [
    *(("time", other) for other in ("groups", "shuffle", "repeats")),
    *((test, "repeats") for test in ("test", "test_column")),
    *(("test", "test_column"), ("event", "task")),
]
_EVENT_NAME = re.compile("status|event|censor(ed)?", re.IGNORECASE)
_TEST_NAME = re.compile("(is_?)?(train|test)|split", re.IGNORECASE)


@dataclass
class StudyData(Dataset):
    """`outcome` is what the methods fit: values, class numbers, or columns of time and event."""

    settings: StudySettings
    task: str
    outcome: np.ndarray
    is_test: np.ndarray
    time_column: str | None
    times: Indices | None

    @property
    def metric(self) -> str:
        """The metric that picks settings and the winner."""
        return self.settings.metric or TASK_METRICS[self.task][0]

    @property
    def training_rows(self) -> Indices:
        """All rows but those of a fixed test set."""
        return np.flatnonzero(~self.is_test)

    @property
    def strata(self) -> Indices:
        """What the folds spread evenly: the classes, or the events."""
        if self.task == "survival":
            return self.outcome[:, 1].astype(np.intp)
        return self.outcome if self.target.classes else np.zeros(len(self.outcome), np.intp)


def study_dataset(settings: StudySettings) -> StudyData:
    for pair in _CONFLICTS:
        if settings.given().keys() >= set(pair):
            first, second = (f"--{option}".replace("_", "-") for option in pair)
            raise ValueError(f"{first} and {second} cannot be used together")
    marks = {"--event": settings.event, "--test-column": settings.test_column}
    reserved = {option: mark.rsplit("=", 1)[0] for option, mark in marks.items() if mark}
    reserved |= {"--time": settings.time} if settings.time else {}
    reading = replace(settings, task="regression") if settings.event else settings
    file = read_dataset(reading, reserved, settings.test)
    is_test = file.is_appended
    if settings.test_column:
        is_test = _marked(file, settings.test_column, ["test"], settings)
    if is_test.all():
        raise ValueError(f"{settings.file} has no row to train on besides the test set")
    task, outcome = _task(file, settings)
    time_column, times = settings.time, None
    if file.table is not None:
        if not (time_column or settings.shuffle or settings.groups or settings.event):
            time_column = find_times(file.table, file.rows[~is_test], settings)
        if time_column:
            # Test rows need no time: their order in the file stands for it.
            times = np.arange(len(is_test))
            times[~is_test] = read_times(file.table, time_column, file.rows[~is_test], settings)
    file.table = None  # its cells take ten times the memory of the numbers
    data = StudyData(
        **vars(file),
        settings=settings,
        task=task,
        outcome=outcome,
        is_test=is_test,
        time_column=time_column,
        times=times,
    )
    _require_enough(data)
    _check_options(data)
    X = data.features.numbers
    if sparse.issparse(X) and not (X.shape[1] > _NARROW and is_truly_sparse(X)):
        job = f"Centring {settings.file}"
        require_memory(3 * X.shape[0] * X.shape[1], job, "take a sample of its rows")
        data.features = data.features._replace(numbers=dense(X))
    return data


def _task(file: Dataset, settings: StudySettings) -> tuple[str, np.ndarray]:
    """Return the task and the outcome, and bring `file.target` into line with them."""
    name, y, classes, reason = file.target
    if settings.positive is not None:
        meanings = [meaning(str(each)) for each in classes or []]
        if classes is None or len(classes) != 2 or meaning(settings.positive) not in meanings:
            found = f"the classes {listed(classes)}" if classes else "no classes"
            raise ValueError(f"--positive must name one of two classes, but {name!r} has {found}")
        if meanings[0] == meaning(settings.positive):
            file.target = Target(name, 1 - y, classes[::-1], reason)
    if classes is not None:
        return "classification", file.target.y
    if (settings.event or settings.task == "counts") and y.min() < 0:
        kind, (unit, places) = "times" if settings.event else "counts", file.places
        raise ValueError(
            f"{settings.file}, {unit} {places[y.argmin()]}: {kind} cannot be negative, "
            f"but {name!r} is {y.min():g}"
        )
    if settings.event:
        events = _marked(file, settings.event, ["1", "true", "yes"], settings)
        return "survival", np.column_stack([y, events])
    # A normal model of such a target would often predict less than nothing.
    is_near_zero = y.min() in (0, 1) and y.mean() < 2 * y.std() and stats.skew(y) > 0.5
    if settings.task is None and is_near_zero and (y == y.round()).all():
        reason = f"since it takes whole values from {y.min():g} to {y.max():g}, mostly small ones"
        file.target = Target(name, y, None, reason)
        return "counts", y
    return settings.task or "regression", y


def _marked(file: Dataset, mark: str, usual: list[str], settings: StudySettings) -> np.ndarray:
    """Tell which rows hold the value of `COLUMN=VALUE`, or else one of the `usual` values."""
    name, *given = mark.rsplit("=", 1)
    assert file.table is not None
    cells = read_groups(file.table, name, file.rows, settings)
    values = sorted(set(cells))
    wanted = [value for value in values if meaning(value) in map(meaning, given or usual)]
    # In R, a status of 1 beside 2 means censored.
    is_clear = len(values) <= 2 and meaning("2") not in map(meaning, values)
    if not (wanted and (given or is_clear)):
        raise ValueError(
            f"{settings.file}: column {name!r} holds {listed(values)}; "
            f"say which of them is meant, as in {name}={values[-1]}"
        )
    return np.isin(cells, wanted)


def _require_enough(data: StudyData) -> None:
    target, settings, file = data.target, data.settings, data.settings.file
    y, fewest = target.y[~data.is_test], max(_FEWEST_ROWS, 2 * settings.folds)
    if len(y) < fewest:
        raise ValueError(f"{file} has {len(y)} usable row(s); {settings.folds} folds need {fewest}")
    if (settings.test or settings.test_column) and data.is_test.sum() < 2:
        raise ValueError(f"The test set needs at least two rows with a value of {target.name!r}")
    if (y == y[0]).all():
        raise ValueError(f"{file}: {target.name!r} has one value, so there is nothing to predict")
    if target.classes is not None:
        if len(target.classes) > min(MOST_CLASSES, len(y) / 2):
            raise ValueError(
                f"{file}: {target.name!r} has {len(target.classes):,} classes in {len(y):,} rows "
                f"({listed(target.classes, 3)}); a study takes up to {MOST_CLASSES}, "
                "with two rows a class on average"
            )
        counts = np.bincount(y, minlength=len(target.classes))
        if rare := [c for c, n in zip(target.classes, counts, strict=True) if n < settings.folds]:
            data.notes.important.append(f"Some folds lack these rare classes: {listed(rare)}.")
    for column, values, kind, least in (
        (settings.groups, data.groups, "group", _FEWEST_GROUPS),
        (data.time_column, data.times, "time", _FEWEST_TIMES),
    ):
        if values is not None and (count := len(set(values[~data.is_test]))) < least:
            raise ValueError(
                f"{file}: {column!r} has {count} {kind}(s), "
                f"but nested validation needs at least {least}"
            )


def _check_options(data: StudyData) -> None:
    columns, notes = [*(data.number_columns or []), *data.text_columns], data.notes.important
    if data.metric not in (metrics := TASK_METRICS[data.task]):
        raise ValueError(f"--metric for {data.task} is one of {listed(metrics, 9)}")
    if unknown := [name for name in data.settings.unpenalised if name not in columns]:
        raise ValueError(f"--unpenalised {listed(unknown)} is not among {listed(columns, 30)}")
    for name in columns:
        used = f"Column {name!r} is used as a feature. If it"
        if _TEST_NAME.fullmatch(name):
            notes.append(f"{used} marks a test set, pass it to --test-column.")
        elif _EVENT_NAME.fullmatch(name) and data.task in ("regression", "counts"):
            notes.append(f"{used} tells events from censored times, pass it to --event.")
    if data.groups is not None and (
        shared := set(data.groups[data.is_test]) & set(data.groups[~data.is_test])
    ):
        notes.append(f"{len(shared):,} group(s) have both training and test rows.")
