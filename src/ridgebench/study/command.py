"""What `ridgebench study` does around the workflow."""

import sys
from dataclasses import replace
from pathlib import Path

from ridgebench.study.dataset import study_dataset
from ridgebench.study.record import Record, checksum, read_record
from ridgebench.study.settings import StudySettings, plain_name, study_folder, study_name
from ridgebench.study.study import plan_study
from ridgebench.suite.checks.pins import advice_on_failure, pin_path
from ridgebench.suite.run.launch import launch
from ridgebench.suite.tsv import read_rows


def study(settings: StudySettings, name: str | None, cores: int | None) -> int:
    """Run one study, print its summary, and return the workflow's exit code."""
    name = study_name(settings.file) if name is None else plain_name(name, "study")
    test = settings.test and _shortest_spelling(Path(settings.test))
    settings = replace(settings, file=_shortest_spelling(Path(settings.file)), test=test)
    record, earlier = Record(settings, checksum(settings)), read_record(name)
    if earlier != record:
        # A mistake shows here in one line, and before any earlier result is removed.
        plan_study(study_dataset(settings))
    if earlier is not None and earlier.settings.file != settings.file:
        print(
            f"Replacing the study {name!r} of {earlier.settings.file}; --name would keep both.",
            file=sys.stderr,
        )
    config = {"only_studies": {name: settings.given()}}
    status = launch(["studies"], cores=cores, config=config)
    folder = study_folder(name)
    if read_record(name) == record:
        print((folder / "summary.txt").read_text(encoding="utf-8"))
        print(f"Report: {folder / 'report.html'}\nModel:  {folder / 'model.npz'}")
        _print_verdict(name)
    return status


def _print_verdict(name: str) -> None:
    if not (checks := study_folder(name) / "checks.tsv").exists() or not pin_path(name).exists():
        return
    statuses = [row["status"] for row in read_rows(checks)]
    if failed := statuses.count("failed"):
        print(
            f"Pins:   FAILED, {failed} of {len(statuses)} numbers differ from {pin_path(name)}; "
            f"see {checks}. {advice_on_failure(name)}"
        )
    else:
        print(f"Pins:   all {len(statuses)} numbers match {pin_path(name)}")


def _shortest_spelling(path: Path) -> str:
    """Spell one file one way, and relative where it can be, so that a pinned project can move."""
    if path.exists() and not path.is_file():
        raise ValueError(f"{path} must be a regular file, since a study reads it more than once")
    whole = path.parent.resolve() / path.name
    return str(whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole)
