"""Pin a study's numbers, with its settings, so that every later run checks them."""

import json
from pathlib import Path

from ridgebench.study.record import RECORD, checksum, read_record
from ridgebench.study.settings import PINNED_SETTINGS, study_folder, study_name
from ridgebench.suite.checks.pins import pin_path, pin_values
from ridgebench.suite.tsv import keeping_earlier, write_text
from ridgebench.tables.table import listed


def pin(study: str) -> list[str]:
    """Pin the study given by its name, folder or file, and say what was written."""
    finished = sorted(path.parent.name for path in study_folder("").glob(f"*/{RECORD}"))
    name = next((n for n in (Path(study).name, study_name(study)) if n in finished), study)
    if name not in finished or (record := read_record(name)) is None:
        others = (
            f"the studies here are {listed(finished)}" if finished else "run `ridgebench study`"
        )
        raise ValueError(f"There is no paper of yours and no finished study {study!r}; {others}")
    if checksum(record.settings) != record.sha256:
        files = " or ".join(record.settings.files)
        raise ValueError(f"{files} has changed since the study {name!r} ran; run it again first")
    text = json.dumps(record.settings.given(), indent=1) + "\n"
    return write_pin(name, study_folder(name), PINNED_SETTINGS, text)


def write_pin(key: str, results: Path, settings_folder: Path, settings_text: str) -> list[str]:
    """Pin a study's or a comparison's numbers under `key`, and keep its settings."""
    name = results.name
    pins, settings = pin_path(key), settings_folder / f"{name}.json"
    with keeping_earlier(pins, settings) as kept:
        count = pin_values(key, results)
        write_text(settings, settings_text)
    return [f"Pinned {count} numbers of {name!r} in {pins}, and its settings in {settings}.", *kept]
