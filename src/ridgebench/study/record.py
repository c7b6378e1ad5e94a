"""Record what a study's folder was computed from, so that stale numbers are never pinned."""

import json
from pathlib import Path
from typing import NamedTuple

from ridgebench.study.settings import StudySettings, study_folder
from ridgebench.suite.data import sources

RECORD = "study.json"


class Record(NamedTuple):
    settings: StudySettings
    sha256: str

    def as_json(self) -> str:
        return json.dumps({"settings": self.settings.given(), "sha256": self.sha256}, indent=1)


def checksum(settings: StudySettings) -> str:
    """Return the SHA-256 of the data file, followed by that of the test file if there is one."""
    return " and ".join(sources.checksum(Path(file)) for file in settings.files)


def read_record(name: str) -> Record | None:
    """Return the record of a finished study in the current folder, if there is one."""
    try:
        stored = json.loads((study_folder(name) / RECORD).read_text(encoding="utf-8"))
        return Record(StudySettings(**stored["settings"]), stored["sha256"])
    except (OSError, ValueError, TypeError, KeyError):
        return None
