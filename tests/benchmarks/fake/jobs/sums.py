"""Libraries that add up numbers, and misbehave in the ways that the harness must survive."""

import os
import time
from pathlib import Path

import numpy as np

from workflow.benchmarks.catalog import ESTIMATOR, LEARNER, Case, Task
from workflow.benchmarks.judges import close


def numbers(count=5):
    return {"x": np.arange(float(count))}


def adding(name):
    """Note each call in the file that the test names. Sleeping makes one call one sample."""

    def prepare(library, data):
        def call():
            with Path(os.environ["CALLS"]).open("a") as calls:
                print(name, len(data.x), file=calls)
            time.sleep(0.021)
            print("Chatter on standard output")
            return data.x.sum()

        return call

    return prepare


total = Task(
    "sum", close(), [Case("5", numbers, size=5), Case("9", lambda: numbers(9), size=9, warm_up="5")]
)
total.entry(LEARNER)(adding("ours"))
total.entry("honest", setting="right")(adding("honest"))
total.entry("honest", setting="hasty", skip="9")(lambda library, data: lambda: 0.0)
total.entry("wrong", skip="9")(lambda library, data: lambda: data.x.sum() + 1e-3)
total.entry("absent", "broken", skip="9")(adding("never"))

faulty = Task("faulty", close(), [Case("5", numbers)])
faulty.entry(LEARNER)(lambda library, data: lambda: 1 / 0)
faulty.entry(ESTIMATOR, "honest")(lambda library, data: data.x.sum)
faulty.entry("wrong")(lambda library, data: lambda: os._exit(3))

spoiling = Task("spoiling", close(), [Case("5", numbers)])
spoiling.entry(LEARNER)(lambda library, data: data.x.fill(0) or (lambda: 10.0))
spoiling.entry(ESTIMATOR, "wrong")(lambda library, data: data.x.sum)

memory = Task("memory", close(), [Case("5", numbers, memory_target=1.5)])
memory.entry(LEARNER)(lambda library, data: lambda: np.ones(5_000_000).max())
memory.entry("honest")(lambda library, data: lambda: 1.0)

real = Task("real", close(), [Case("a1a", lambda dataset: numbers(), "a1a")])
real.entry(LEARNER, "honest")(adding("never"))

settings = Task("settings", close(), [Case("none", numbers)])
settings.entry(LEARNER)(lambda library, data: lambda: [1, 1])
settings.entry("honest")(
    lambda library, data: lambda: [len(os.sched_getaffinity(0)), int(os.environ["OMP_NUM_THREADS"])]
)

endless = Task("endless", close(), [Case("5", numbers)])
endless.entry("honest")(lambda library, data: lambda: time.sleep(600))
