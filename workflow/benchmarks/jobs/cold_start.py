"""Start Python, import the library and fit 100 rows, with numba's cache and without it."""

import json
import os
import subprocess
import sys
import tempfile
from functools import partial
from typing import Any, Dict

from ..catalog import ESTIMATOR, LEARNER, Call, Case, Data, Task
from ..judges import close

SCRIPT = """
import numpy as np
from {module} import {model}
X = np.sin(np.arange(500.0) ** 2).reshape(100, 5)
y = np.sign(X.sum(axis=1))
print({fit}.predict(X).tolist())
"""
CASES = [
    Case("cached", lambda: {"cached": True}),
    Case("uncached", lambda: {"cached": False}, warm_up="cached"),
]


def cold_start(name: str, model: str, fit: str, modules: Dict[str, str]) -> Task:
    task = Task(f"cold-start-{name}", close(1e-3), CASES, in_process=False)
    for side, module in modules.items():
        script = SCRIPT.format(module=module, model=model, fit=model + fit)
        task.entry(side)(partial(in_new_process, script))
    return task


def in_new_process(script: str, library: Any, data: Data) -> Call:
    command = [sys.executable, "-c", script]

    def run() -> Any:
        with tempfile.TemporaryDirectory() as empty:
            variables = {**os.environ, **({} if data.cached else {"NUMBA_CACHE_DIR": empty})}
            return json.loads(subprocess.check_output(command, env=variables))

    return run


def estimator(module: str) -> Dict[str, str]:
    return {ESTIMATOR: "ridgebench.estimators", "scikit-learn": f"sklearn.{module}"}


TASKS = [
    cold_start(
        "rls",
        "LeaveOneOutRLS",
        "(X, y)",
        {LEARNER: "ridgebench.learner", "rlscore": "rlscore.learner"},
    ),
    cold_start("lasso", "Lasso", "(0.01).fit(X, y)", estimator("linear_model")),
    cold_start("svc", "SVC", "().fit(X, y)", estimator("svm")),
]
