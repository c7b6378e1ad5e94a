"""The `ridgebench` command, with one module for each group of commands.

A command imports what it needs only when it runs, so that `--help` is instant.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from ridgebench.cli import benchmark, compare, papers, pins, studies
from ridgebench.suite.run.launch import INTERRUPTED, MissingExtraError

MISTAKE, MISSING_EXTRA, CLOSED_PIPE = 2, 3, 141

_GROUPS = (studies, compare, papers, pins, benchmark)
_EXIT_CODES = f"""exit codes:
  0  done
  1  a check or a job failed
  {MISTAKE}  a mistake in the command or in a file
  {MISSING_EXTRA}  the workflow extra is not installed"""


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # as the files that were read
    options = _parser().parse_args(arguments)
    try:
        status = options.run(options)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return CLOSED_PIPE
    except MissingExtraError as error:
        return _fail(error, MISSING_EXTRA)
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else error, MISTAKE)
    except (ValueError, MemoryError) as error:
        return _fail(error, MISTAKE)


def _fail(message: object, status: int) -> int:
    print(f"ridgebench: error: {message}", file=sys.stderr)
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ridgebench",
        description="Compare regularized models on your data, and reproduce published results.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "--version", action="version", version=f"ridgebench {version('ridgebench')}"
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for group in _GROUPS:
        group.add_commands(commands)
    examples = [str(command.epilog).splitlines()[1] for command in commands.choices.values()]
    parser.epilog = "\n".join(["examples:", *examples, "", _EXIT_CODES])
    return parser
