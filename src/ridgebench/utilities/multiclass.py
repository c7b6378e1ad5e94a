"""Convert between class numbers and one ±1 column a class."""

from typing import Any

import numpy as np

from ridgebench.support.arrays import Floats, Indices
from ridgebench.support.inputs import as_floats
from ridgebench.support.memory import require_memory


def to_one_vs_all(Y: Any, startzero: bool = True) -> Floats:
    """Return +1 in the column of each row's class and −1 elsewhere.

    Classes are numbered from 0, or from 1 if `startzero` is false.
    """
    labels = as_floats(Y, "Y")
    if labels.size == 0 or labels.shape[1:] not in ((), (1,)):
        raise ValueError(f"Y must be a non-empty list of class numbers, got shape {labels.shape}")
    first = 0 if startzero else 1
    classes = labels.ravel() - first
    if classes.min() < 0 or (classes != np.floor(classes)).any():
        raise ValueError(f"Y must hold whole class numbers from {first} on ({startzero=})")
    rows, columns = len(classes), int(classes.max()) + 1
    require_memory(rows * columns, f"Y with {columns:,} classes", "number the classes in sequence")
    encoded = np.full((rows, columns), -1.0)
    encoded[np.arange(rows), classes.astype(np.intp)] = 1.0
    return encoded


def from_one_vs_all(Y: Any, startzero: bool = True) -> Indices:
    """Return the class of each row's first largest entry, numbered as in `to_one_vs_all`."""
    scores = as_floats(Y, "Y")
    if scores.ndim != 2 or scores.size == 0:
        raise ValueError(f"Y must be a matrix with one column a class, got shape {scores.shape}")
    return scores.argmax(axis=1) + (0 if startzero else 1)
