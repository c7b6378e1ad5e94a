"""Load a data file, packed or not, within the memory there is."""

import bz2
import codecs
import gzip
import lzma
import os
import zlib
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeAlias

from ridgebench.support.memory import require_memory

FileName: TypeAlias = str | os.PathLike[str]

_UNPACKERS: dict[str, Callable[[Any], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_PIECE_BYTES = 2**22
# Data packs 5 to 50 times. Beyond the allowance, a far higher ratio marks a file without end.
_ALLOWANCE_BYTES = 2**27
_LARGEST_RATIO = 200
# The text, and the numbers read from it in pieces and joined.
_MEMORY_PER_BYTE = 4


class TextFile:
    """A file's bytes, with no byte-order mark and with every line ended by a newline."""

    def __init__(self, fname: FileName) -> None:
        if not isinstance(fname, str | os.PathLike):
            raise ValueError(f"fname must be the path of a file, got {fname!r}")
        self.name = os.fspath(fname)
        text = _load(Path(fname)).removeprefix(codecs.BOM_UTF8)
        if b"\r" in text:
            text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        self.text = text if text.endswith(b"\n") or not text else text + b"\n"
        if (position := text.find(b"\0")) >= 0:
            raise self.error(
                self.line_at(position),
                "this is not UTF-8 text; save it so, or if it is packed, name it .gz, .bz2 or .xz",
            )

    def line_at(self, position: int) -> int:
        """Return the number of the line that holds a byte."""
        return self.text.count(b"\n", 0, position) + 1

    def error(self, line: int, cause: str) -> ValueError:
        return ValueError(f"{self.name}, line {line}: {cause}")

    def require_data(self, rows: int) -> None:
        if rows == 0:
            raise ValueError(f"{self.name} holds no data")


def as_text(word: bytes) -> str:
    """Decode part of a file, keeping words with different bytes different."""
    return word.decode(errors="backslashreplace")


def _load(path: Path) -> bytes:
    unpack = _UNPACKERS.get(path.suffix.lower())
    pieces, size = [], 0
    with path.open("rb") as raw, (unpack or nullcontext)(raw) as stream:
        _require_room(path, os.fstat(raw.fileno()).st_size)
        try:
            while piece := stream.read(_PIECE_BYTES):
                pieces.append(piece)
                size += len(piece)
                _require_room(path, size)
                if unpack and size > max(_ALLOWANCE_BYTES, _LARGEST_RATIO * raw.tell()):
                    raise MemoryError(
                        f"{path} unpacks to over {size / 1e6:,.0f} MB, more than {_LARGEST_RATIO} "
                        "times its packed size; if it really is data, unpack it first"
                    )
        except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            raise ValueError(f"{path} is damaged or not a {path.suffix} file: {error}") from None
    return b"".join(pieces)


def _require_room(path: Path, size: int) -> None:
    job = f"Reading {size / 1e6:,.0f} MB or more of text from {path}"
    require_memory(size * _MEMORY_PER_BYTE / 8, job, "split the file or take a sample of its rows")
