"""Download files into the cache: verified, and whole or not at all."""

import tempfile
import time
from pathlib import Path
from urllib.parse import quote, urlsplit

import pooch
import requests
from urllib3.exceptions import InvalidHeader, MaxRetryError
from urllib3.util import Retry

from ridgebench.runtime.files import atomic_path
from ridgebench.suite.data.archives import extract, is_archive
from ridgebench.suite.data.sources import DatasetSource, SourceFile, shown

ATTEMPTS = 3
PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 120
TIMEOUT_SECONDS = (5, 60)  # to connect, and between two pieces of the file


def download(
    address: str, dataset: DatasetSource, files: list[SourceFile], problems: list[str]
) -> dict[SourceFile, str]:
    """Get files from a folder's, an archive's or a sole file's address; return their sources."""
    path = (parts := urlsplit(address)).path
    is_packed = is_archive(path) and not any(is_archive(file.name) for file in files)
    is_folder = not is_packed and (path[-1:] in ("", "/") or len(dataset.files) > 1)
    urls = {}
    with tempfile.TemporaryDirectory() as scratch:
        (archive := Path(scratch, "archive")).touch()
        for file in files:
            in_folder = parts._replace(path=f"{path.rstrip('/')}/{quote(file.name)}")
            url = in_folder.geturl() if is_folder else address
            try:
                with atomic_path(dataset.places(file, [])[0]) as partial:
                    if not is_packed:
                        _transfer(url, partial)
                    else:
                        if file is files[0]:
                            _transfer(url, archive)
                        extract(archive, file.member or file.name, partial)
                    if flaw := file.flaw(partial):
                        raise ValueError(flaw)
                urls[file] = shown(url)
            except ValueError as error:
                problems.append(f"{shown(url)}: {error}")
    return urls


def _transfer(url: str, path: Path) -> None:
    """Try again only where that can help: after a stall, a cut or a server's passing fault."""
    pause = 0.0
    for attempt in range(1, ATTEMPTS + 1):
        time.sleep(pause)
        pause = attempt * PAUSE_SECONDS
        try:
            pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS, chunk_size=2**16)(url, str(path), None)
            return
        except requests.RequestException as error:
            if (reply := error.response) is not None:
                cause = f"HTTP status {reply.status_code}"
                pause = max(pause, _retry_after(reply))
                if pause > LONGEST_PAUSE_SECONDS:
                    cause += f", and the server asks to wait {pause:.0f} seconds"
                    break
                if reply.status_code < 500 and reply.status_code not in (408, 429):
                    break
            elif any(isinstance(reason, MaxRetryError) for reason in error.args):
                cause = f"no connection ({type(error).__name__})"
                break
            else:
                cause = f"the transfer stalled or was cut ({type(error).__name__})"
    raise ValueError(cause)


def _retry_after(reply: requests.Response) -> float:
    try:
        return Retry().parse_retry_after(reply.headers.get("Retry-After", "0"))
    except InvalidHeader:
        return 0.0
