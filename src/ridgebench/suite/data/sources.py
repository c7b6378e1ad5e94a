"""Where each dataset's files may be, and how to tell that a file is the right one."""

import hashlib
import importlib.util
import os
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import platformdirs

from ridgebench.suite.errors import SuiteError

_SIGNATURES = {".bz2": b"BZh", ".gz": b"\x1f\x8b", ".xz": b"\xfd7zXZ", ".zip": b"PK"}
_MARKUP = (".htm", ".html", ".json", ".jsonl", ".xml")
# How a server's own message begins: as HTML, XML or JSON.
_MESSAGE = re.compile(rb'<(!|\?xml|(html|head|body|title|h1|p|div|script|meta|error)\b)|\{\s*"')


@dataclass(frozen=True)
class SourceFile:
    """A file is known by its SHA-256, or by its git blob id where only that is on record.

    `member` is its path in an archive, where its name alone does not tell.
    """

    name: str
    sha256: str = ""
    git_blob: str = ""
    verify: bool = True
    member: str = ""

    @property
    def lacks_checksum(self) -> bool:
        return self.verify and not (self.sha256 or self.git_blob)

    def flaw(self, path: Path) -> str:
        """Say why the file at `path` is not this one, or return "" if nothing speaks against it."""
        if self.git_blob:
            header = f"blob {path.stat().st_size}\0".encode()
            wanted, found = self.git_blob, checksum(path, lambda: hashlib.sha1(header))
        elif self.sha256:
            wanted, found = self.sha256, checksum(path)
        else:
            return self._flaw_in_start(path)
        return "" if found == wanted.lower() else f"wrong checksum (found {found})"

    def _flaw_in_start(self, path: Path) -> str:
        with path.open("rb") as stream:
            start, suffix = stream.read(1024), Path(self.name).suffix.lower()
        if not start.strip():
            return "an empty file"
        if suffix not in _MARKUP and _MESSAGE.match(start.removeprefix(BOM_UTF8).lstrip().lower()):
            return "a web page in place of the file"
        return "" if start.startswith(_SIGNATURES.get(suffix, b"")) else f"not a {suffix} file"


@dataclass(frozen=True)
class DatasetSource:
    """An entry of a `datasets.yaml`, with the table reader's `options`. See docs/datasets.md."""

    name: str
    files: list[SourceFile]
    credit: str = ""
    mirror: str = field(default="", repr=False)
    origin: str = field(default="", repr=False)
    opt_in: bool = False
    package: str = ""
    package_values: str = ""
    reader: str = ""
    options: dict[str, Any] = field(default_factory=dict)
    declared_in: str = field(default="", compare=False)

    def without_secrets(self) -> "DatasetSource":
        return replace(self, mirror=shown(self.mirror), origin=shown(self.origin))

    def places(self, file: SourceFile, data_dirs: Sequence[str | Path]) -> list[Path]:
        """Return the local paths to try for a file, the cache last."""
        folders = [*(Path(folder).expanduser() for folder in data_dirs), cache_dir() / self.name]
        return [folder / file.name for folder in folders]

    def function(self, reference: str) -> Callable[..., Any]:
        """Import `file.py:function`, where the file lies beside the entry's own."""
        file, _, name = reference.rpartition(":")
        path = Path(self.declared_in).parent / file
        specification = importlib.util.spec_from_file_location(f"_datasets_{path.stem}", path)
        if specification and specification.loader and path.is_file():
            specification.loader.exec_module(
                module := importlib.util.module_from_spec(specification)
            )
            if hasattr(module, name):
                return getattr(module, name)
        raise SuiteError(f"{self.declared_in}, {self.name}: {path} has no function {name}")


def shown(address: str) -> str:
    """Return an address without its login and its query, where passwords and tokens travel."""
    return re.sub(r"\?.*", "?…", re.sub(r"//[^/]*@", "//", address, count=1))


def checksum(path: Path, method: Any = "sha256") -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, method).hexdigest()


def cache_dir() -> Path:
    return Path(os.environ.get("RIDGEBENCH_CACHE") or platformdirs.user_cache_dir("ridgebench"))


def is_offline() -> bool:
    return os.environ.get("RIDGEBENCH_OFFLINE", "") not in ("", "0")
