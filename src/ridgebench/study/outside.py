"""Load, tune and calibrate an estimator that is not one of ours."""

import importlib.util
import inspect
import operator
import re
import sys
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid

from ridgebench.arrays import Floats, Matrix
from ridgebench.storage.study_model import both_columns, log_probabilities
from ridgebench.study.calibration import calibrate
from ridgebench.study.methods import Method
from ridgebench.study.metrics import METRICS
from ridgebench.study.training import Curve, Fit, Training

# Larger errors could not be squared and added up.
_LARGEST = 1e151


class _Scores(NamedTuple):
    """Makes a classifier without probabilities predict a score for each class."""

    classifier: Any
    class_count: int

    def predict(self, X: Matrix) -> Floats:
        if hasattr(self.classifier, "decision_function"):
            return both_columns(np.asarray(self.classifier.decision_function(X)))
        votes = np.ravel(self.classifier.predict(X))[:, None] == np.arange(self.class_count)
        if not votes.any(axis=1).all():
            raise ValueError("it predicts values that are not classes, as a regressor does")
        return votes.astype(float)


def build(method: Method, setting: dict[str, Any], seed: int) -> Any:
    """Return a new estimator at one setting of the grid. An unset `random_state` gets the seed."""
    source, rest = _load(str(method.estimator)), method.arguments | setting
    if hasattr(source, "fit") and not inspect.isclass(source):
        estimator = clone(source, safe=False)
    else:
        estimator = source(**_pop_arguments(source, rest))
    if not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
        raise TypeError(f"it gives a {type(estimator).__name__}, which lacks fit or predict")
    for name, value in getattr(estimator, "get_params", dict)().items():
        if name.rpartition("__")[2] == "random_state" and value is None:
            rest.setdefault(name, seed)
    if rest:
        estimator.set_params(**rest)
    return estimator


def trial_estimator(method: Method) -> Any:
    """Make the method at its first setting. If even that fails, the command has a mistake."""
    try:
        return build(method, ParameterGrid(method.grid)[0], 0)
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}"
        raise ValueError(f"Cannot make {method.name!r} from {method.estimator}: {cause}") from error


def fit_outside(method: Method, data: Training) -> Fit:
    """Choose the setting with the best mean score over the inner folds, and fit it to all rows."""
    settings, metric = list(ParameterGrid(method.grid)), METRICS[data.metric]
    splits = [s for s in data.splits if len(np.unique(data.y[s[0]])) >= len(data.classes)]

    def fitted(setting: dict[str, Any], rows: Any) -> Any:
        estimator = build(method, setting, data.seed)
        estimator.fit(data.X[rows], data.y[rows])
        if data.classes and not hasattr(estimator, "predict_proba"):
            return _Scores(estimator, len(data.classes))
        return estimator

    def held_out(setting: dict[str, Any]) -> tuple[list[float], Floats | None]:
        """Return the merit on each inner fold, and the calibration if one is needed."""
        if not splits:
            raise ValueError("no inner fold has every class to train on")
        values, calibration = [], None
        for train, test in splits:
            estimator, X = fitted(setting, train), data.X[test]
            is_raw = isinstance(estimator, _Scores)
            values.append(
                estimator.predict(X) if is_raw else Fit(estimator, {}, []).predict(X, data)
            )
            require_finite_predictions(values[-1])
        truths = [data.y[test] for _, test in splits]
        if is_raw:
            calibration = calibrate(np.concatenate(values), np.concatenate(truths))
            values = [np.exp(log_probabilities(scores, calibration)) for scores in values]
        return list(map(metric.merit, truths, values)), calibration

    everything = np.arange(len(data.y))
    if len(settings) == 1:
        estimator = fitted(settings[0], everything)
        calibration = held_out(settings[0])[1] if isinstance(estimator, _Scores) else None
        return Fit(estimator, settings[0], [], calibration)
    merits, calibrations = zip(*map(held_out, settings), strict=True)
    means = np.nanmean(merits, axis=1)
    best, errors = int(np.nanargmax(means)), np.full(len(means), np.nan)
    curve = Curve("", "setting", settings, metric.title, metric.sign * means, errors, best)
    return Fit(fitted(settings[best], everything), settings[best], [curve], calibrations[best])


def require_finite_predictions(predictions: Floats) -> None:
    if not (np.abs(predictions) < _LARGEST).all():
        raise ValueError(f"it predicts values above {_LARGEST:g}, NaN or infinity")


def _pop_arguments(function: Any, values: dict[str, Any]) -> dict[str, Any]:
    """Take out what the function accepts. The rest, such as `svc__C`, is for `set_params`."""
    parameters = inspect.signature(function).parameters
    takes_any = any(each.kind == each.VAR_KEYWORD for each in parameters.values())
    names = [name for name in values if name in parameters or (takes_any and "__" not in name)]
    return {name: values.pop(name) for name in names}


def _load(source: str) -> Any:
    """Import `module:name` or `file.py:name`. Modules are also sought in the current folder."""
    place, _, name = source.rpartition(":")
    path = Path(place).absolute()
    is_file = path.suffix == ".py"
    if (folder := str(path.parent if is_file else Path.cwd())) not in sys.path:
        sys.path.append(folder)
    if not is_file:
        return operator.attrgetter(name)(importlib.import_module(place))
    # A name of its own, since the file's may be taken, as that of random.py is.
    key = "_method_" + re.sub(r"\W", "_", str(path))
    if key not in sys.modules:
        specification: Any = importlib.util.spec_from_file_location(key, path)
        sys.modules[key] = module = importlib.util.module_from_spec(specification)
        try:
            specification.loader.exec_module(module)
        except BaseException:
            del sys.modules[key]
            raise
    return operator.attrgetter(name)(sys.modules[key])
