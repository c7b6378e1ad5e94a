"""What can be timed: tasks, their cases, and each library's entry for them.

A task is a question with a judge. A case gives it data, and the two make a job. An entry is one
library's way to answer: `prepare(library, data)` does the untimed set-up and returns the call to
time. Afterwards, untimed, `read(result, data)` takes from its result the answer to be judged.
"""

import importlib
import pkgutil
import re
from types import SimpleNamespace
from typing import Any, Callable, Dict, List, NamedTuple, Optional, Sequence

OURS = "ridgebench"
# Our entries are named after the interface that they go through.
LEARNER, ESTIMATOR = "learner", "estimator"

Data = SimpleNamespace
Call = Callable[[], Any]
Prepare = Callable[[Any, Data], Call]
Read = Callable[[Any, Data], Any]


class UnavailableError(Exception):
    """A peer or a dataset cannot be had, or a call did not finish; the message says why."""


class Verdict(NamedTuple):
    agrees: bool
    evidence: str


Judge = Callable[[Data, Any, Any], Verdict]


class Peer(NamedTuple):
    """A library. Without `pip` requirements it runs in the harness's own environment."""

    name: str
    load: Callable[[], Any]
    pip: Sequence[str] = ()
    conda: Sequence[str] = ()


class Case(NamedTuple):
    name: str
    # Returns the data. It is given the real dataset that `dataset` names, if any.
    make: Callable[..., Dict[str, Any]]
    dataset: Optional[str] = None
    target: float = 2.0
    # Cases with a size are the points of the task's time-against-size curve.
    size: Optional[int] = None
    # A quicker case of the same task to warm up on, where one call takes seconds.
    warm_up: Optional[str] = None
    # The most that we may allocate, as a multiple of the data's size.
    memory_target: Optional[float] = None


class Entry(NamedTuple):
    peer: str
    # For ours the interface; for a peer the setting, of which the fastest is reported.
    variant: str
    prepare: Prepare
    read: Read
    skip: str

    def call(self, library: Any, data: Data) -> Call:
        """Do the set-up, and return what is timed."""
        prepared = self.prepare(library, data)

        def finished() -> Any:
            result = prepared()
            # A learner may put off its last step until its predictor is first used.
            getattr(result, "predictor", None)
            return result

        return finished

    def runs(self, case: Case) -> bool:
        return not (self.skip and re.search(self.skip, case.name))


class Task:
    def __init__(
        self,
        name: str,
        judge: Judge,
        cases: Sequence[Case],
        read: Read = lambda result, data: result,
        size_label: str = "Rows",
        in_process: bool = True,
    ) -> None:
        self.name, self.judge, self.read, self.size_label = name, judge, read, size_label
        self.cases = {case.name: case for case in cases}
        # Peak memory is measured only for work done in the worker's own process.
        self.in_process = in_process
        self.entries: List[Entry] = []

    def entry(
        self, *names: str, setting: str = "", read: Optional[Read] = None, skip: str = ""
    ) -> Callable[[Prepare], Prepare]:
        """Enter a function for our interfaces or for peers, but not on cases that match `skip`."""

        def enter(prepare: Prepare) -> Prepare:
            for name in names:
                peer, variant = (OURS, name) if name in (LEARNER, ESTIMATOR) else (name, setting)
                self.entries.append(Entry(peer, variant, prepare, read or self.read, skip))
            return prepare

        return enter


class Catalog:
    """The peers and tasks that the modules under `package` define, at any depth of lists."""

    def __init__(self, package: str = __package__) -> None:
        self.package = package
        self.peers: Dict[str, Peer] = {}
        self.tasks: Dict[str, Task] = {}
        for folder in ("jobs", "peers"):
            parent = importlib.import_module(f"{package}.{folder}")
            for module in pkgutil.iter_modules(parent.__path__):
                imported = importlib.import_module(f"{parent.__name__}.{module.name}")
                self._collect(list(vars(imported).values()))
        unknown = {entry.peer for task in self.tasks.values() for entry in task.entries}
        unknown -= set(self.peers)
        if unknown:
            raise ValueError(f"Entries name peers that have no file in peers/: {sorted(unknown)}")

    def _collect(self, values: List[Any]) -> None:
        for value in values:
            if isinstance(value, list):
                self._collect(value)
            elif isinstance(value, (Peer, Task)):
                known: Any = self.peers if isinstance(value, Peer) else self.tasks
                if known.setdefault(value.name, value) is not value:
                    raise ValueError(f"{value.name} is defined twice")
