"""Bring a dataset's verified files into one folder, or record why that was not possible."""

import hashlib
import shutil
import time
from collections.abc import Sequence
from pathlib import Path

from ridgebench.runtime.files import atomic_path
from ridgebench.suite.data.receipts import Receipt, stamps
from ridgebench.suite.data.sources import DatasetSource, SourceFile, checksum, is_offline
from ridgebench.suite.tsv import write_text


def fetch(
    dataset: DatasetSource, folder: Path, data_dirs: Sequence[str | Path], *, required: bool = False
) -> Receipt:
    """Try the data folders, the cache, the mirror, the origin and a package, in this order.

    An opt-in dataset is downloaded only if it is `required`.
    """
    may_download = not is_offline() and (required or not dataset.opt_in)
    problems: list[str] = []
    sources = {}
    for file in dataset.files:
        # Without a checksum, a cached file may be another project's of the same name.
        places = dataset.places(file, data_dirs)[: -1 if file.lacks_checksum else None]
        if source := _copy_local(file, places, folder, problems):
            sources[file.name] = source

    def absent() -> list[SourceFile]:
        return [file for file in dataset.files if file.name not in sources]

    for address in filter(None, (dataset.mirror, dataset.origin)):
        if may_download and absent():
            from ridgebench.suite.data.download import download

            for file, url in download(address, dataset, absent(), problems).items():
                if _copy_local(file, dataset.places(file, []), folder, problems):
                    sources[file.name] = url
    if absent() and dataset.package:
        sources |= _rebuild(dataset, folder, problems)
    checksums = {
        file.name: (not dataset.package and file.sha256) or checksum(folder / file.name)
        for file in dataset.files
        if file.name in sources
    }
    dataset = dataset.without_secrets()
    if absent():
        missing = _explain(dataset, absent(), data_dirs, may_download, problems)
    else:
        missing = _ask_for_checksums(dataset, checksums)
    tried_at, copies = time.time() if may_download else 0.0, stamps(dataset, folder, data_dirs)
    receipt = Receipt(dataset, sources, checksums, missing, problems, copies, tried_at)
    receipt.write(folder)
    return receipt


def _copy_local(file: SourceFile, places: list[Path], folder: Path, problems: list[str]) -> str:
    for path in filter(Path.is_file, places):
        if not (flaw := file.flaw(path)):
            with atomic_path(folder / file.name) as partial:
                shutil.copyfile(path, partial)
            return str(path)
        problems.append(f"{path}: {flaw}, passed over")
    return ""


def _rebuild(dataset: DatasetSource, folder: Path, problems: list[str]) -> dict[str, str]:
    """Write the file from a package's copy. The bytes differ, so the values are verified."""
    try:
        package, table, lines = dataset.function(dataset.package)()
    except ImportError as error:
        problems.append(str(error))
        return {}
    if hashlib.sha256(table.astype("<f8").tobytes()).hexdigest() != dataset.package_values:
        problems.append(f"the values in {package} differ from the known ones")
        return {}
    write_text(folder / dataset.files[0].name, "".join(f"{line}\n" for line in lines))
    return {dataset.files[0].name: f"the {package} package"}


def _ask_for_checksums(dataset: DatasetSource, found: dict[str, str]) -> str:
    unknown = [file.name for file in dataset.files if file.lacks_checksum]
    entries = " and ".join(f"`{name}: {{sha256: {found[name]}}}`" for name in unknown)
    return entries and (
        f"Dataset {dataset.name} lacks a checksum. If what was found is right, "
        f"write {entries} under its files in {dataset.declared_in}"
    )


def _explain(
    dataset: DatasetSource,
    absent: list[SourceFile],
    data_dirs: Sequence[str | Path],
    tried: bool,
    problems: list[str],
) -> str:
    names = " and ".join(file.name for file in absent)
    folder = dataset.places(absent[0], data_dirs)[0].parent
    if not (address := dataset.mirror or dataset.origin):
        download = "It has no address"
    elif tried:
        download = "The download failed"
    elif is_offline():
        download = f"RIDGEBENCH_OFFLINE forbids the download from {address}"
    else:
        download = f"It is large: listing it under `require` downloads it from {address}"
    causes = "; ".join([download, *problems[:4]])
    return f"Dataset {dataset.name} is missing: put {names} in {folder}/. {causes}"
