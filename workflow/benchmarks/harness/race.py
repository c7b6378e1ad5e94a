"""Time the entries of one job against each other."""

import statistics
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from .. import exchange
from ..catalog import OURS, Case, Entry, Task, UnavailableError
from .workers import Worker, Workers

# A sample repeats a quick call for this long, so that the clock and waking up do not count.
SAMPLE_SECONDS = 0.02
# Each entry is sampled until it has used this much time, within the bounds on repeats.
BUDGET_SECONDS = 0.8
LEAST_REPEATS = 2
# A call that takes longer than this is timed once.
LONG_SECONDS = 8.0


class Job(NamedTuple):
    task: Task
    case: Case
    # Positions in `task.entries`, by which the workers know them.
    entries: list[int]

    @property
    def name(self) -> str:
        return f"{self.task.name}/{self.case.name}"


@dataclass
class Run:
    """What one entry did on one job, or the reason why it did not."""

    entry: Entry
    samples: list[float] = field(default_factory=list)
    peak_bytes: int | None = None
    versions: str = ""
    answer: Any = None
    reason: str = ""

    @property
    def seconds(self) -> float:
        return statistics.median_low(self.samples)

    def wants_more(self, runs: Iterable["Run"]) -> bool:
        if self.samples and self.entry.peer != OURS:
            fastest = min(run.seconds for run in runs if run.samples and run.entry.peer != OURS)
            # A peer this far behind another sets no ratio, so the budget alone decides.
            if self.seconds > 2 * fastest:
                return sum(self.samples) < BUDGET_SECONDS
        if self.samples and self.seconds > LONG_SECONDS:
            return False
        return len(self.samples) < LEAST_REPEATS or sum(self.samples) < BUDGET_SECONDS


def race(
    job: Job,
    data: dict[str, Any],
    warm_up: dict[str, Any] | None,
    workers: Workers,
    folder: Path,
    repeats: int,
) -> list[Run]:
    """Warm up, on `warm_up` or else on the data, then sample each entry in turn.

    With no repeats, each entry is called once and that call is timed: a trial, not a measurement.
    """
    runs = {number: Run(job.task.entries[number]) for number in job.entries}
    assigned: dict[int, Worker] = {}

    def for_each(step: Callable[[int, Run], None], order: list[int]) -> None:
        for number in order:
            if not runs[number].reason:
                with _noting_reason(runs[number]):
                    step(number, runs[number])

    def prepare(number: int, run: Run) -> None:
        worker = assigned[number] = workers.get(run.entry.peer)
        run.versions = worker.versions
        if repeats:
            worker.ask("prepare", job.task.name, number, str(warm_up_data))
            worker.ask("time", number, 0, False)
        if not repeats or warm_up:
            worker.ask("prepare", job.task.name, number, str(folder / "data"))

    def sample(number: int, run: Run) -> None:
        if run.wants_more(runs.values()):
            memory = job.task.in_process and not run.samples
            result = assigned[number].ask("time", number, SAMPLE_SECONDS, memory)
            run.samples.append(result["seconds"])
            if memory:
                run.peak_bytes = result["peak_bytes"]

    def collect(number: int, run: Run) -> None:
        assigned[number].ask("save_answer", number, str(folder / f"answer-{number}"))
        run.answer = exchange.load(folder / f"answer-{number}")

    exchange.save(data, warm_up_data := folder / "data")
    if warm_up:
        exchange.save(warm_up, warm_up_data := folder / "warm-up")
    for_each(prepare, job.entries)
    for turn in range(max(repeats, 1)):
        # Going back and forth spreads any drift of the machine evenly.
        for_each(sample, job.entries[:: -1 if turn % 2 else 1])
    for_each(collect, job.entries)
    for worker in set(assigned.values()):
        with suppress(UnavailableError):
            worker.ask("forget")
    return list(runs.values())


@contextmanager
def _noting_reason(run: Run) -> Iterator[None]:
    try:
        yield
    except UnavailableError as error:
        run.reason = str(error)
