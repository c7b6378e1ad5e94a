"""The commands `init` and `reproduce`."""

import argparse
from pathlib import Path
from typing import Any

from ridgebench.cli.options import add_command, add_cores, add_repeated
from ridgebench.study.comparison.settings import configured_names
from ridgebench.study.settings import PINNED_SETTINGS
from ridgebench.suite.errors import require_known
from ridgebench.suite.layout import TUTORIALS
from ridgebench.suite.run.launch import launch, require_extra


def add_commands(commands: Any) -> None:
    summary = "start a paper of your own in this folder"
    init = add_command(commands, "init", _init, summary, ["my_paper"])
    init.add_argument("name", metavar="NAME", help="lower-case letters, digits and _")

    examples = ["my_paper --dry-run", "--cores 2 --data-dir ~/datasets"]
    summary = "rerun and check papers, into ./results"
    reproduce = add_command(commands, "reproduce", _reproduce, summary, examples)
    add = reproduce.add_argument
    add("names", nargs="*", metavar="NAME", help="a paper, study or comparison (default: all)")
    add("-n", "--dry-run", action="store_true", help="list the jobs that are due, and run none")
    add("--force", action="store_true", help="also repeat the jobs that are up to date")
    add_cores(reproduce)
    add_repeated(reproduce, "--data-dir", "DIR", "look here for datasets", type=Path)


def _init(options: argparse.Namespace) -> int:
    require_extra()
    from ridgebench.suite.run.plan import own_papers_dir
    from ridgebench.suite.starter import start_paper

    print(*start_paper(options.name, own_papers_dir()), sep="\n")
    return 0


def _reproduce(options: argparse.Namespace) -> int:
    require_extra()
    for folder in options.data_dir:
        if not folder.is_dir():
            raise ValueError(f"--data-dir {folder} is not a folder")
    if options.names:
        require_known(options.names, _known_names(), "the command")
    folders = [str(folder.resolve()) for folder in options.data_dir]
    config = {"data_dirs": folders, "only": options.names}
    flags = {"--dry-run": options.dry_run, "--forceall": options.force}
    return launch(
        cores=options.cores,
        config={key: value for key, value in config.items() if value},
        arguments=[flag for flag, is_set in flags.items() if is_set],
    )


def _known_names() -> list[str]:
    from ridgebench.suite.run.catalog import paper_folders
    from ridgebench.suite.run.plan import own_papers_dir, setting

    papers = [*paper_folders(own_papers_dir()), *paper_folders(TUTORIALS)]
    pinned = sorted(PINNED_SETTINGS.glob("*.json"))
    studies = [*(path.stem for path in pinned), *setting("studies")]
    return [*(paper.name for paper in papers), *studies, *configured_names()]
