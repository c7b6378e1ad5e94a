"""What can be timed: tasks, their cases, and each library's entry for them.

A task is a question with a judge. A case gives it data, and the two make a job. An entry is one
library's way to answer: `prepare(library, data)` does the untimed set-up and returns the call to
time. Afterwards, untimed, `read(result, data)` takes from its result the answer to be judged.
"""

import importlib
import pkgutil
import re
import sys
from collections import Counter
from functools import partial
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Callable, Dict, List, NamedTuple, Optional, Sequence, Union

OURS = "ridgebench"
# Our entries are named after the interface that they go through.
LEARNER, ESTIMATOR = "learner", "estimator"
# The target where both sides make the same BLAS call: a tie, within the noise of timing.
MATCH = 0.9
# As a memory limit: no more than the fastest peer takes.
AS_PEER = "peer"

Data = SimpleNamespace
Call = Callable[[], Any]
Prepare = Callable[..., Call]
Read = Callable[[Any, Data], Any]


class UnavailableError(Exception):
    """A peer or a dataset cannot be had, or a call did not finish; the message says why."""


class Verdict(NamedTuple):
    agrees: bool
    evidence: str


Judge = Callable[[Data, Any, Any], Verdict]


class Peer(NamedTuple):
    """A library. Without requirements it runs in the harness's own environment."""

    name: str
    load: Callable[[], Any] = lambda: None
    pip: Sequence[str] = ()
    conda: Sequence[str] = ()


class Case(NamedTuple):
    name: str
    # Returns the data. It is given the real dataset that `dataset` names, if any.
    make: Callable[..., Dict[str, Any]]
    dataset: Optional[str] = None
    # The speed-up to reach, in place of the general rule. It makes the job a headline job.
    target: Optional[float] = None
    # The most that we may allocate beyond the data, in MB, or AS_PEER.
    memory_limit: Union[float, str, None] = None
    # Large cases can take minutes, and run only when their tier is asked for.
    large: bool = False
    # Whether sweeps run on this case, to draw the distance from the optimum against time.
    curve: bool = False


class Entry(NamedTuple):
    peer: str
    # For ours the interface; for a peer the setting, of which the fastest sets the ratio.
    variant: str
    prepare: Prepare
    read: Read
    skip: str = ""
    # Replaces the target of a case that has one.
    target: Optional[float] = None
    # A point of a sweep is drawn, and sets no ratio.
    swept: bool = False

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
        is_skipped = self.skip and re.search(self.skip, case.name)
        return not is_skipped and (case.curve or not self.swept)

    @property
    def is_ours(self) -> bool:
        return self.peer == OURS and not self.swept


class Task:
    """A question. Its first case is small, and every entry warms up on it.

    An iterative fit has an `objective(data, answer)`: a number to minimise, or one for each penalty
    of a path. Ours may exceed a peer's by the share `slack`. The `judge`, if any, must agree too.
    """

    def __init__(
        self,
        name: str,
        judge: Optional[Judge],
        cases: Sequence[Case],
        read: Read = lambda result, data: result,
        objective: Optional[Callable[[Data, Any], Any]] = None,
        slack: float = 1e-6,
        in_process: bool = True,
    ) -> None:
        if not (judge or objective):
            raise ValueError(f"The task {name} needs a judge or an objective")
        self.name, self.judge, self.read = name, judge, read
        self.objective, self.slack = objective, slack
        self.cases = {case.name: case for case in cases}
        self.small = cases[0]
        # Peak memory is measured only for work done in the worker's own process.
        self.in_process = in_process
        self.entries: List[Entry] = []

    def entry(
        self, *names: str, setting: str = "", read: Optional[Read] = None, **options: Any
    ) -> Callable[[Prepare], Prepare]:
        """Enter a function for our interfaces or for peers. The options are those of `Entry`."""

        def enter(prepare: Prepare) -> Prepare:
            for name in names:
                is_interface = name in (LEARNER, ESTIMATOR)
                peer, variant = (OURS, setting or name) if is_interface else (name, setting)
                self.entries.append(Entry(peer, variant, prepare, read or self.read, **options))
            return prepare

        return enter

    def sweep(
        self, *names: str, read: Optional[Read] = None, **argument: Sequence[Any]
    ) -> Callable[[Prepare], Prepare]:
        """Enter a function once for each value of one keyword argument, such as a tolerance."""
        ((keyword, values),) = argument.items()

        def enter(prepare: Prepare) -> Prepare:
            for value in values:
                entry = self.entry(*names, setting=f"{keyword}={value}", read=read, swept=True)
                entry(partial(prepare, **{keyword: value}))
            return prepare

        return enter

    def entries_of(self, peer: str) -> List[Entry]:
        return [entry for entry in self.entries if entry.peer == peer]


class Catalog:
    """The peers and tasks that `jobs/`, `peers/` and a user's `files` define, also in lists."""

    def __init__(self, files: Sequence[str] = ()) -> None:
        self.peers: Dict[str, Peer] = {}
        self.tasks: Dict[str, Task] = {}
        # A peer's process runs only the files that concern it; its Python may not run the others.
        self.files: Dict[str, List[str]] = {}
        for folder in ("jobs", "peers"):
            parent = importlib.import_module(f"{__package__}.{folder}")
            for module in pkgutil.iter_modules(parent.__path__):
                imported = importlib.import_module(f"{parent.__name__}.{module.name}")
                self._collect(list(vars(imported).values()))
        for file in files:
            path, before = Path(file).resolve(), self._mentions()
            self._collect(list(vars(_run_file(path)).values()))
            for peer in self._mentions() - before:
                self.files.setdefault(peer, []).append(str(path))
        unknown = set(self._mentions()) - set(self.peers)
        if unknown:
            raise ValueError(f"Entries name peers that no Peer defines: {sorted(unknown)}")

    def _mentions(self) -> Any:
        entered = [entry.peer for task in self.tasks.values() for entry in task.entries]
        return Counter([*self.peers, *entered])

    def _collect(self, values: List[Any]) -> None:
        for value in values:
            if isinstance(value, list):
                self._collect(value)
            elif isinstance(value, (Peer, Task)):
                known: Any = self.peers if isinstance(value, Peer) else self.tasks
                if known.setdefault(value.name, value) is not value:
                    raise ValueError(f"{value.name} is defined twice")


def _run_file(path: Path) -> Any:
    """Import a user's file, which may import its neighbours."""
    spec: Any = spec_from_file_location(f"entered_{path.stem}", str(path))
    if spec is None:
        raise ValueError(f"{path} is not a Python file")
    sys.path.append(str(path.parent))
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
