"""The record of a fetch, by which a later run knows whether to fetch again."""

import json
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from ridgebench.suite.data.sources import DatasetSource, SourceFile, is_offline
from ridgebench.suite.tsv import write_text

RECEIPT = "receipt.json"
# A failed download is not tried again at once, so that a rerun with nothing to do stays quick.
RETRY_AFTER_SECONDS = 600


@dataclass(frozen=True)
class Receipt:
    """`sources` says where each file came from, and `missing` why the dataset is incomplete."""

    dataset: DatasetSource
    sources: dict[str, str]
    checksums: dict[str, str]
    missing: str
    problems: list[str]
    stamps: dict[str, list[int]]
    tried_download_at: float

    def write(self, folder: Path) -> None:
        write_text(folder / RECEIPT, json.dumps(asdict(self), indent=2) + "\n")


def read_receipt(folder: Path) -> Receipt:
    fields = json.loads((folder / RECEIPT).read_bytes())
    entry = fields.pop("dataset")
    entry["files"] = [SourceFile(**file) for file in entry["files"]]
    return Receipt(DatasetSource(**entry), **fields)


def stamps(
    dataset: DatasetSource, folder: Path, data_dirs: Sequence[str | Path]
) -> dict[str, list[int]]:
    """Return the size and time of every local copy of the dataset's files."""
    paths = [p for file in dataset.files for p in dataset.places(file, [*data_dirs, folder])]
    found = {str(path.absolute()): path.stat() for path in paths if path.is_file()}
    return {path: [status.st_size, status.st_mtime_ns] for path, status in found.items()}


def needs_fetch(
    dataset: DatasetSource, folder: Path, data_dirs: Sequence[str | Path], required: bool
) -> bool:
    """Tell whether the entry or a local file has changed, or a failed download is due again."""
    try:
        receipt = read_receipt(folder)
    except (OSError, ValueError, TypeError, KeyError):
        return True
    is_due = time.time() > receipt.tried_download_at + RETRY_AFTER_SECONDS and not dataset.opt_in
    retry = bool(receipt.missing) and not is_offline() and (required or is_due)
    has_changed = asdict(receipt.dataset) != asdict(dataset.without_secrets())
    return retry or has_changed or receipt.stamps != stamps(dataset, folder, data_dirs)
