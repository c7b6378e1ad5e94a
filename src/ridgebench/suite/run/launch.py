"""Start Snakemake on the packaged workflow."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ridgebench.suite.errors import SuiteError
from ridgebench.suite.layout import WORKFLOW

INTERRUPTED = 130
CLUSTER_JOBS = 32

_EXTRA = ("snakemake", "matplotlib", "jinja2", "pandas", "pooch", "yaml")


class MissingExtraError(ImportError):
    """Only the solvers are installed."""


def require_extra() -> None:
    if absent := [name for name in _EXTRA if find_spec(name) is None]:
        raise MissingExtraError(
            f"The workflow needs {', '.join(absent)}. Install ridgebench again with its "
            "`workflow` extra, as in: pip install '.[workflow]'"
        )


def launch(
    targets: Sequence[str] = (),
    *,
    cores: int | None = None,
    config: Mapping[str, Any] | None = None,
    arguments: Sequence[str] = (),
) -> int:
    """Run the workflow in the current folder and return 0, 1 if it failed, or 130 if interrupted.

    `config` overrides `config/config.yaml`, and `arguments` go to Snakemake.
    """
    require_extra()
    state = Path(".snakemake").absolute()
    state.mkdir(exist_ok=True)
    command = [sys.executable, "-m", "ridgebench.suite.run.terminal"]
    command += ["--configfile", str(state / "launch-config.json")]
    command += ["--workflow-profile", str(WORKFLOW / "profiles" / "default")]
    command += ["--snakefile", str(WORKFLOW / "Snakefile"), *_default_limit(arguments)]
    command += ["--cores", str(cores), *arguments] if cores else arguments
    try:
        with _sole_run(state) as lock:
            (state / "launch-config.json").write_text(json.dumps(dict(config or {})))
            return _run([*command, "--", *targets] if targets else command, lock)
    except SuiteError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1


def _default_limit(arguments: Sequence[str]) -> list[str]:
    """Use all cores, or limit a cluster's jobs, unless the arguments or a profile set a limit."""
    options = ("-e", "--executor", "-j", "--jobs", "--profile")
    if os.environ.get("SNAKEMAKE_PROFILE") or any(word.startswith(options) for word in arguments):
        from snakemake.cli import parse_args

        chosen = parse_args(list(arguments))[1]
        # On a cluster, this machine's cores would cap the sum over all jobs.
        if chosen.executor not in (None, "local"):
            return [] if chosen.jobs else ["--jobs", str(CLUSTER_JOBS)]
        if chosen.cores or chosen.jobs:
            return []
    return ["--cores", str(usable_cores())]


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _run(command: list[str], lock: list[int]) -> int:
    # Snakemake shares the lock, which thus outlives this process if only it is killed.
    with subprocess.Popen(command, pass_fds=lock) as process:
        try:
            code = process.wait()
        except KeyboardInterrupt:
            process.wait()
            return INTERRUPTED
    if code < 0:
        raise SuiteError(f"Snakemake was killed by signal {-code}. Run the same command again.")
    return int(code != 0)


@contextmanager
def _sole_run(state: Path) -> Iterator[list[int]]:
    """Hold a lock that ends with its process, and clear Snakemake's after a killed run."""
    unfinished = state / "launch-unfinished"
    with (state / "launch-lock").open("w") as lock:
        try:
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            held = [lock.fileno()]
        except BlockingIOError:
            raise SuiteError(f"another run is at work in {state.parent}") from None
        except (ImportError, OSError):
            # Without flock a killed run cannot be told from a live one, so Snakemake's lock stays.
            held = []
        if held and unfinished.exists():
            shutil.rmtree(state / "locks", ignore_errors=True)
        unfinished.touch()
        yield held
        unfinished.unlink(missing_ok=True)


if __name__ == "__main__":
    sys.exit(launch(arguments=sys.argv[1:]))
