"""The steps that the workflow's rules run. Each imports only what it needs, to start quickly."""

import argparse
import sys
from pathlib import Path

from ridgebench.suite.errors import SuiteError


def try_out(args: argparse.Namespace) -> int:
    from ridgebench.suite.trial import try_out

    run, draw = not args.figures_only, not args.no_figures
    return try_out(args.name, args.out, args.data_dirs, run=run, draw=draw, show=args.show)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m ridgebench.suite")
    step = parser.add_subparsers(required=True).add_parser("try")
    step.add_argument("name")
    step.add_argument("--out", type=Path, required=True)
    step.add_argument("--data-dirs", nargs="*", default=["data", "../shared/data"])
    for flag in ("--figures-only", "--no-figures", "--show"):
        step.add_argument(flag, action="store_true")
    try:
        return try_out(parser.parse_args())
    except SuiteError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
