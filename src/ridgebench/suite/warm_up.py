"""Compile the solvers and fill the other caches once, so that no job pays for it."""

import compileall
import tempfile
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path

import numpy as np
from scipy import sparse

from ridgebench import estimators
from ridgebench.suite.launch import usable_cores
from ridgebench.suite.layout import PACKAGE
from ridgebench.utilities.reader import read_svmlight

# Estimators that share compiled code stand together, so that one process compiles it.
_FAMILIES = (
    ("LinearSVC", "LogisticRegression", "LinearSVCCV", "LogisticRegressionCV"),
    ("Lasso", "ElasticNetCV"),
    ("SVC", "GreedySelector", "KernelRidgeCV"),
)


def _fit(names: tuple[str, ...]) -> None:
    generator = np.random.default_rng(0)
    # Solvers take other routes on wide and on larger data.
    for rows, columns in ((40, 4), (20, 60), (500, 8)):
        X, y = generator.normal(size=(rows, columns)), np.arange(rows) % 2
        for name in names:
            model = getattr(estimators, name)()
            model.fit(X, y)
            if model.__sklearn_tags__().input_tags.sparse:
                model.fit(sparse.csr_array(X * (X > 1)), y)


def _read_and_find_fonts() -> None:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "rows.txt")).write_text("1 1:0.5\n")
        read_svmlight(path)
    import_module("matplotlib.font_manager")


def warm_up() -> None:
    compileall.compile_dir(PACKAGE, quiet=1)
    with ProcessPoolExecutor(min(usable_cores(), len(_FAMILIES))) as pool:
        jobs = [
            *(pool.submit(_fit, names) for names in _FAMILIES),
            pool.submit(_read_and_find_fonts),
        ]
        for job in jobs:
            job.result()


if __name__ == "__main__":
    warm_up()
