"""Run a paper's experiments, checks and figures without Snakemake, while writing them."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from ridgebench.suite.errors import SuiteError
from ridgebench.suite.run.trial import try_out


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m ridgebench.suite")
    trial = parser.add_subparsers(required=True).add_parser("try", help=__doc__)
    trial.add_argument("name", help="a tutorial or paper, or <paper>/<experiment>")
    trial.add_argument("--out", type=Path, required=True, help="a folder other than results/")
    trial.add_argument("--data-dirs", nargs="*", help="default: the setting data_dirs")
    trial.add_argument("--show", action="store_true", help="print every check")
    try:
        return try_out(**vars(parser.parse_args(arguments)))
    except SuiteError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
