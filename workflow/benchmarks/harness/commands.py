"""Time ridgebench beside its peers, and beside solvers of your own.

examples:
  ridgebench benchmark list gaussian
  ridgebench benchmark run 'loo/a1a|auc' --out results/benchmarks.tsv
  ridgebench benchmark run lasso-fit --with my_solver.py
  ridgebench benchmark profile gaussian-loo/2000x20/learner
"""

import argparse
import cProfile
import pstats
import re
import sys
import time
from pathlib import Path

import pandas as pd
from ridgebench.runtime.files import atomic_path

from ..catalog import OURS, Catalog, Data, UnavailableError
from . import summary, table
from .environments import python_of
from .run import REPEATS, TIERS, make_data, run_jobs, select


def list_jobs(options: argparse.Namespace) -> None:
    """print the jobs with their stated targets and their entries"""
    for job in select(Catalog(options.files), options.pattern, tier=options.tier):
        names = dict.fromkeys(e.variant if e.is_ours else e.peer for e in job.entries)
        names.pop(OURS, None)
        target = f"{job.case.target:.3g}×" if job.case.target else ""
        print(f"{job.name:<52} {target:>5}  {', '.join(names)}")


def install(options: argparse.Namespace) -> None:
    """build the peers' environments and print their interpreters"""
    for name, peer in Catalog(options.files).peers.items():
        if re.search(options.pattern, name):
            try:
                print(f"{name}: {python_of(peer)}")
            except UnavailableError as error:
                print(f"{name}: {error}")


def run(options: argparse.Namespace) -> None:
    """time the jobs and print each ratio against the fastest agreeing peer"""
    catalog, out = Catalog(options.files), options.out
    jobs = select(catalog, options.pattern, options.peers, options.tier)
    rows = table.read(out) if out and out.exists() else pd.DataFrame(columns=table.COLUMNS)
    if options.resume:
        done = set(rows.job)
        jobs = [job for job in jobs if not done.issuperset(job.names)]
    options.log.parent.mkdir(parents=True, exist_ok=True)
    with options.log.open("a") as log:
        for new in run_jobs(catalog, jobs, log, options.data_dir, options.cores, options.repeats):
            print(*summary.lines(new), sep="\n", flush=True)
            rows = table.merged(rows, new)
            if out:
                table.write(rows, out)
    print(summary.tally(rows))


def profile(options: argparse.Namespace) -> None:
    """call only our side, in this process, and print its time and profile"""
    catalog = Catalog(options.files)
    library = catalog.peers[OURS].load()
    for job in select(catalog, options.pattern, tier=options.tier):
        data = Data(**make_data(job.case, options.data_dir))
        for entry in (entry for entry in job.entries if entry.is_ours):
            call = entry.call(library, data)
            call()
            times: list[float] = []
            while sum(times) < 0.5:
                start = time.perf_counter()
                call()
                times.append(time.perf_counter() - start)
            best = summary.duration(min(times))
            print(f"{job.name}/{entry.variant}: {best}, the best of {len(times)} calls", flush=True)
            if options.lines:
                with cProfile.Profile() as profiler:
                    for _ in times:
                        call()
                pstats.Stats(profiler).strip_dirs().sort_stats(options.sort).print_stats(
                    options.lines
                )


def report(options: argparse.Namespace) -> None:
    """write the Markdown table and the figures beside a table of results"""
    from ridgebench.suite.report.style import drawing

    from . import figures

    rows = table.read(options.table)
    with atomic_path(options.table.with_suffix(".md")) as path:
        path.write_text(summary.markdown(rows), encoding="utf-8")
    for draw in (figures.speedups, figures.convergence):
        with drawing(options.table.parent / "figures" / "benchmarks" / draw.__name__) as figure:
            draw(figure, rows)


def check(options: argparse.Namespace) -> None:
    """fail if one of our calls failed or an answer differs from a peer's"""
    rows = table.read(options.table)
    print(summary.tally(rows))
    for (peer, note), part in rows[rows.status == "not_run"].groupby(["peer", "note"]):
        print(f"Not run, {len(part)} jobs against {peer}: {note}")
    faults = summary.faults(rows)
    if len(faults):
        sys.exit(
            "\n".join(
                f"{r.job} against {r.peer}: {r.status}: {r.note}" for r in faults.itertuples()
            )
        )


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "ridgebench benchmark",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(required=True)
    parsers = {}
    for action in (list_jobs, install, run, profile, report, check):
        name = action.__name__.removesuffix("_jobs")
        parsers[action] = command = commands.add_parser(name, help=action.__doc__)
        command.set_defaults(action=action)
        if action in (report, check):
            command.add_argument("table", type=Path)
        else:
            command.add_argument("pattern", nargs="?", default="", help="a regular expression")
            command.add_argument(
                "--with",
                dest="files",
                action="append",
                default=[],
                metavar="FILE",
                help="a Python file with solvers or tasks of your own (repeatable)",
            )
        if action in (list_jobs, run, profile):
            command.add_argument(
                "--tier", choices=TIERS, default="default", help="large jobs can take minutes"
            )
        if action in (run, profile):
            command.add_argument(
                "--data-dir", nargs="*", default=["../shared/data"], help="folders with datasets"
            )
    add = parsers[run].add_argument
    add("--peers", default="", help="a regular expression for the peers' names")
    add("--cores", type=int, help="how many cores every side gets (default: all)")
    add(
        "--repeats",
        type=int,
        default=REPEATS,
        help="the most samples of an entry; 0 calls each once, with no warm-up",
    )
    add("--out", type=Path, help="a TSV file, into which each job's rows are merged as it ends")
    add("--resume", action="store_true", help="leave out the jobs that --out already has")
    add(
        "--log",
        type=Path,
        default=Path("logs/benchmarks/libraries.log"),
        help="for what the libraries print",
    )
    add = parsers[profile].add_argument
    add("--lines", type=int, default=20, help="lines of the profile; 0 prints only the time")
    add("--sort", choices=["tottime", "cumtime"], default="tottime")
    return parser.parse_args(arguments)


def main(arguments: list[str]) -> None:
    options = parse(arguments)
    try:
        options.action(options)
    except (UnavailableError, re.error) as error:
        raise ValueError(str(error)) from None
