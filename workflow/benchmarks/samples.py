"""The data of the cases: seeded random problems, and views of the real datasets."""

from functools import partial
from typing import Any, Callable, Dict, List, Optional

import numpy as np
from scipy import sparse

from .catalog import Case, Data

Sample = Dict[str, Any]

GRID = [2.0**power for power in range(-15, 16)]
TEST_ROWS = 50


def correlated_columns(rows: int, columns: int, correlation: float) -> np.ndarray:
    """Standard Gaussian columns, with this correlation between neighbours."""
    X = np.random.default_rng(0).standard_normal((rows, columns))
    for block in np.array_split(X, rows // 2000 + 1):
        for column in range(1, columns):
            block[:, column] *= np.sqrt(1 - correlation**2)
            block[:, column] += correlation * block[:, column - 1]
    return X


def regression(
    rows: int,
    columns: int,
    targets: int = 1,
    entries: Optional[int] = None,
    test_rows: int = TEST_ROWS,
) -> Sample:
    """A noisy, slightly curved response to up to 50 of the columns.

    Neighbouring dense columns are correlated. With `entries` to a row, X is sparse, and early
    columns are the most used, as words are.
    """
    generator = np.random.RandomState(0)
    total = rows + test_rows
    if entries is None:
        X = correlated_columns(total, columns, 0.6)
    else:
        places = (columns * generator.rand(total * entries) ** 4).astype(int)
        values = generator.rand(total * entries) * 2 / np.sqrt(entries)
        X = sparse.csr_matrix(
            (values, (np.repeat(np.arange(total), entries), places)), shape=(total, columns)
        )
    weights = np.zeros((columns, targets))
    used = generator.permutation(columns if entries is None else min(columns, 200))[:50]
    weights[used] = generator.randn(len(used), targets)
    signal = X @ weights
    signal /= signal.std()
    y = signal + 0.3 * np.sin(2 * signal) + 0.5 * generator.randn(total, targets) + 1
    return {"X": X[:rows], "y": y[:rows, 0] if targets == 1 else y[:rows], "X_test": X[rows:]}


def classification(rows: int, columns: int, classes: int = 2, **options: Any) -> Sample:
    """As `regression`, with labels ±1, or from 0 on if there are more than two classes."""
    sample = regression(rows, columns, 1 if classes == 2 else classes, **options)
    y = sample["y"]
    return {**sample, "y": np.where(y > np.median(y), 1.0, -1.0) if classes == 2 else y.argmax(1)}


def shape(
    rows: int, columns: int, make: Callable[..., Sample] = regression, **options: Any
) -> Case:
    """A random case named after its shape. Options are those of `Case` or else of `make`."""
    settings = {key: options.pop(key) for key in list(options) if key in Case._fields}
    name = f"{rows}x{columns}" + ("-sparse" if "entries" in options else "")
    name += "".join(f"-{options[key]}-{key}" for key in ("targets", "classes") if key in options)
    name += f"-at-{options['test_rows']}" if "test_rows" in options else ""
    return Case(name, partial(make, rows, columns, **options), **settings)


def a1a(rows: Optional[int] = None, dense: bool = True, **settings: Any) -> Case:
    def make(dataset: Any) -> Sample:
        X, X_test = dataset.X_train[:rows], dataset.X_test_padded
        X, X_test = (X.toarray(), X_test.toarray()) if dense else (X, X_test)
        return {"X": X, "y": dataset.y_train[:rows], "X_test": X_test, "y_test": dataset.y_test}

    name = "a1a" + (f"-{rows}" if rows else "") + ("" if dense else "-sparse")
    return Case(name, make, "a1a", **settings)


def table(name: str, standardize: bool = True, **settings: Any) -> Case:
    def make(dataset: Any) -> Sample:
        X = (dataset.X - dataset.X.mean(0)) / dataset.X.std(0) if standardize else dataset.X
        y = dataset.quality if name == "wine_quality" else dataset.y
        return {"X": X, "y": y, "X_test": X[:TEST_ROWS]}

    label = name.replace("_", "-") + ("" if standardize else "-unscaled")
    return Case(label, make, name, **settings)


def folds(rows: int, count: int) -> List[List[int]]:
    return [list(range(first, rows, count)) for first in range(count)]


def splits(rows: int, count: int) -> List[Any]:
    """The same folds, as scikit-learn's `cv` takes them."""
    return [(np.setdiff1d(np.arange(rows), test), np.array(test)) for test in folds(rows, count)]


def with_bias_column(X: Any) -> Any:
    """A column of ones, for the libraries whose intercept is penalised."""
    ones = np.ones((X.shape[0], 1))
    return sparse.hstack([X, ones], format="csr") if sparse.issparse(X) else np.hstack([X, ones])


def by_columns(X: Any) -> Any:
    """The layout that path solvers want; changing to it is not timed."""
    return X.tocsc() if sparse.issparse(X) else np.asfortranarray(X)


def width(data: Data) -> float:
    """A Gaussian kernel's gamma that suits the data."""
    return 1 / data.X.shape[1]


def gaussian(data: Data) -> Dict[str, Any]:
    """That kernel, in RLScore's arguments."""
    return {"kernel": "GaussianKernel", "gamma": width(data)}
