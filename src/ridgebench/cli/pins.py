"""The command `pin`."""

import argparse
from pathlib import Path
from typing import Any

from ridgebench.cli.options import add_command
from ridgebench.study.comparison.settings import RESULTS
from ridgebench.study.settings import study_folder
from ridgebench.suite.run.launch import require_extra


def add_commands(commands: Any) -> None:
    summary = "keep the numbers of a paper, study or comparison, for later runs to check"
    pin = add_command(commands, "pin", _pin, summary, ["my_paper", "winequality-red"])
    pin.add_argument("name", metavar="NAME", help="its name or its folder, or a study's data file")


def _pin(options: argparse.Namespace) -> int:
    require_extra()
    print(*_pin_named(options.name), sep="\n")
    return 0


def _pin_named(name: str) -> list[str]:
    from ridgebench.suite.run.catalog import paper_folders, read_paper
    from ridgebench.suite.run.pinning import pin_paper
    from ridgebench.suite.run.plan import own_papers_dir

    comparison, papers = RESULTS / Path(name).name, paper_folders(own_papers_dir())
    named = [f for f in (comparison, *papers, study_folder(name)) if f.name == name and f.is_dir()]
    if len(named) > 1:
        raise ValueError(f"{name!r} is ambiguous; say {' or '.join(map(str, named))}")
    if comparison.is_dir() and Path(name).parent.name in ("", RESULTS.name):
        from ridgebench.study.comparison.command import pin as pin_comparison

        return pin_comparison(comparison.name)
    for folder in papers:
        if name == folder.name or Path(name).resolve() == folder.resolve():
            return pin_paper(read_paper(folder))
    from ridgebench.study.pinning import pin as pin_study

    return pin_study(name)
