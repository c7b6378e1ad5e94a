import bz2
import errno
import hashlib
import io
import shutil
import socket
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from ridgebench.suite.data import download
from ridgebench.suite.data.datasets import MissingDataError, load
from ridgebench.suite.data.declarations import read_datasets
from ridgebench.suite.data.fetch import fetch
from ridgebench.suite.data.receipts import RETRY_AFTER_SECONDS, needs_fetch
from ridgebench.suite.data.sources import DatasetSource, SourceFile
from ridgebench.suite.layout import ROOT

CONTENT = b"1 2 3\n" * 1000
FILE = SourceFile("toy.txt", hashlib.sha256(CONTENT).hexdigest())
GOOD, WRONG, CUT = (200, CONTENT, 0), (200, b"4 5 6\n", 0), (200, CONTENT[:100], len(CONTENT))
NOT_FOUND, BUSY = (404, b"", 0), (503, b"", 0)
DROPPED, SILENT, STALLED = "dropped", "silent", "stalled"


class Replies(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        reply = self.server.replies.pop(0)
        if reply not in (DROPPED, SILENT):
            status, body, length, *headers = CUT if reply == STALLED else reply
            self.send_response(status)
            for header in (("Content-Length", str(length or len(body))), *headers):
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)
        if reply in (SILENT, STALLED):
            self.rfile.read(1)  # until the client gives up

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RIDGEBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "cache" / "toy"


@pytest.fixture
def server(monkeypatch):
    """A loopback server that gives its `replies` in order, and a dataset that lives on it."""
    monkeypatch.delenv("RIDGEBENCH_OFFLINE")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "PAUSE_SECONDS", 0)
    with ThreadingHTTPServer(("127.0.0.1", 0), Replies) as server:
        base = f"http://127.0.0.1:{server.server_port}"
        server.asked, server.replies = [], []
        server.dataset = DatasetSource(
            "toy", [FILE], mirror=f"{base}/mirror/", origin=f"{base}/origin/"
        )
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def names(folder):
    return [path.name for path in folder.iterdir()]


def place(folder, content=CONTENT):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / FILE.name).write_bytes(content)


@pytest.mark.parametrize(
    ("replies", "asked"),
    [
        ([GOOD], ["mirror"]),
        ([CUT, GOOD], ["mirror", "mirror"]),
        ([BUSY, BUSY, GOOD], ["mirror"] * 3),
        ([DROPPED, DROPPED, GOOD], ["mirror"] * 3),
        ([NOT_FOUND, GOOD], ["mirror", "origin"]),
        ([WRONG, GOOD], ["mirror", "origin"]),
    ],
)
def test_download(server, cache, tmp_path, replies, asked):
    server.replies = list(replies)
    assert not fetch(server.dataset, tmp_path / "out", []).missing
    assert server.asked == [f"/{folder}/toy.txt" for folder in asked]
    assert (tmp_path / "out/toy.txt").read_bytes() == CONTENT
    assert names(cache) == ["toy.txt"]


@pytest.mark.parametrize("replies", [[GOOD], [NOT_FOUND], []], ids=["found", "failed", "offline"])
def test_passwords_and_tokens_are_sent_but_not_recorded(server, tmp_path, monkeypatch, replies):
    monkeypatch.setenv("RIDGEBENCH_OFFLINE", "0" if replies else "1")
    origin = server.dataset.origin.replace("//", "//me:secret@") + "?token=secret"
    dataset, server.replies = replace(server.dataset, mirror="", origin=origin), list(replies)
    fetch(dataset, tmp_path / "out", [])
    assert server.asked == ["/origin/toy.txt?token=secret"] * len(replies)
    assert "secret" not in (tmp_path / "out/receipt.json").read_text() + repr(dataset)
    assert not needs_fetch(dataset, tmp_path / "out", [], required=False)


@pytest.mark.parametrize(
    ("reply", "cause"), [(WRONG, "wrong checksum"), (CUT, "was cut"), (NOT_FOUND, "404")]
)
def test_a_failed_download_leaves_no_file(server, cache, tmp_path, reply, cause):
    server.replies = [reply] * 6
    receipt = fetch(server.dataset, tmp_path / "out", ["data"])
    assert "put toy.txt in data/" in receipt.missing
    assert [cause in problem for problem in receipt.problems] == [True, True]
    assert (names(cache), names(tmp_path / "out")) == ([], ["receipt.json"])


@pytest.mark.parametrize("stall", [SILENT, STALLED])
def test_a_stall_is_retried(server, monkeypatch, tmp_path, stall):
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", (5, 0.5))
    server.replies = [stall, GOOD]
    assert not fetch(server.dataset, tmp_path / "out", []).missing
    assert server.asked == ["/mirror/toy.txt"] * 2


@pytest.mark.parametrize(
    ("header", "pause", "then"),
    [
        ("7", 7, "mirror"),
        ("Thu, 01 Jan 1970 00:01:00 GMT", 20, "mirror"),
        ("soon", 0, "mirror"),
        ("3600", 0, "origin"),
    ],
)
def test_retry_after_is_honoured(server, monkeypatch, tmp_path, header, pause, then):
    monkeypatch.setattr(time, "sleep", (pauses := []).append)
    monkeypatch.setattr(time, "time", lambda: 40.0)
    server.replies = [(429, b"", 0, ("Retry-After", header)), GOOD]
    assert not fetch(server.dataset, tmp_path / "out", []).missing
    assert (sum(pauses), server.asked[1]) == (pause, f"/{then}/toy.txt")


@pytest.mark.parametrize(
    ("name", "page", "content"),
    [
        ("toy.csv", b"\n<!DOCTYPE html><html>Sign in</html>", b"<DATE>,<PRICE>\n1,2\n"),
        ("toy.csv", b'{"error": "quota exceeded"}', CONTENT),
        ("toy.csv", b"", CONTENT),
        ("toy.bz2", b"Down for maintenance", bz2.compress(CONTENT)),
    ],
    ids=["html", "json", "empty", "text"],
)
def test_an_error_page_is_not_taken_for_a_file_without_checksum(
    server, cache, tmp_path, name, page, content
):
    dataset = replace(server.dataset, files=[SourceFile(name, verify=False)])
    server.replies = [(200, page, 0)] * 3 + [(200, content, 0)]
    assert fetch(dataset, tmp_path / "out", []).missing
    assert names(cache) == []
    (cache / name).write_bytes(page)
    assert not fetch(dataset, tmp_path / "out", []).missing
    assert (cache / name).read_bytes() == content


def test_a_file_is_taken_from_a_zip_and_known_by_its_git_blob_id(server, cache, tmp_path):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("folder/toy.txt", "hello\n")
    file = SourceFile("toy.txt", git_blob="ce013625030ba8dba906f756967f9e9ca394464a")
    dataset = replace(server.dataset, files=[file], origin=server.dataset.origin + "all.zip")
    server.replies = [WRONG, (200, packed.getvalue(), 0)]
    assert not fetch(dataset, tmp_path / "out", []).missing
    assert [path.read_text() for path in cache.iterdir()] == ["hello\n"]


def test_an_archive_is_downloaded_once_for_all_its_files(server, tmp_path):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name in "ab":
            archive.writestr(f"{name}/toy.txt", CONTENT)
    files = [replace(FILE, name=name, member=f"{name}/toy.txt") for name in "ab"]
    server.replies = [(200, packed.getvalue(), 0)]
    dataset = DatasetSource("toy", files, origin=server.dataset.origin + "all.zip?download=1")
    assert not fetch(dataset, tmp_path / "out", []).missing


def test_a_sole_file_is_taken_from_its_own_address_and_its_checksum_told(server, cache, tmp_path):
    place(cache, b"another project's file of this name")
    server.replies = [GOOD]
    dataset = DatasetSource("toy", [SourceFile("toy.txt")], origin=server.dataset.origin + "17?raw")
    assert FILE.sha256 in fetch(dataset, tmp_path / "out", []).missing
    assert not fetch(replace(dataset, files=[FILE]), tmp_path / "out", []).missing
    assert server.asked == ["/origin/17?raw"]


def test_folders_come_before_the_cache_and_the_cache_before_the_network(server, cache, tmp_path):
    place(cache)
    place(tmp_path / "damaged", b"x")
    place(tmp_path / "whole")
    receipt = fetch(server.dataset, tmp_path / "out", ["absent", "damaged", "whole"])
    assert receipt.sources == {"toy.txt": "whole/toy.txt"}
    found = hashlib.sha256(b"x").hexdigest()
    assert receipt.problems == [f"damaged/toy.txt: wrong checksum (found {found}), passed over"]
    assert fetch(server.dataset, tmp_path / "out", []).sources["toy.txt"].startswith(str(cache))
    assert server.asked == []


def test_a_corrupt_cached_file_is_replaced(server, cache, tmp_path):
    place(cache, CONTENT[:-1])
    server.replies = [GOOD]
    assert not fetch(server.dataset, tmp_path / "out", []).missing
    assert (cache / "toy.txt").read_bytes() == CONTENT


def test_runs_can_share_a_cache(server, cache, tmp_path):
    server.replies = [GOOD] * 4
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: fetch(server.dataset, tmp_path / name, []), "abcd"))
    assert {(tmp_path / name / "toy.txt").read_bytes() for name in "abcd"} == {CONTENT}
    assert names(cache) == ["toy.txt"]


def test_an_opt_in_dataset_is_downloaded_only_when_required(server, tmp_path):
    server.replies = [GOOD]
    dataset = replace(server.dataset, opt_in=True)
    assert "require" in fetch(dataset, tmp_path / "out", []).missing
    assert not fetch(dataset, tmp_path / "out", [], required=True).missing


def test_offline_opens_no_connection(server, monkeypatch, tmp_path):
    monkeypatch.setenv("RIDGEBENCH_OFFLINE", "1")
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("It connected."))
    assert "RIDGEBENCH_OFFLINE" in fetch(server.dataset, tmp_path / "out", []).missing


def test_a_full_disk_is_an_error_and_leaves_nothing(monkeypatch, tmp_path):
    def fill_up(_, target):
        target.write_bytes(CONTENT[:10])
        raise OSError(errno.ENOSPC, "No space left on device")

    place(tmp_path / "data")
    monkeypatch.setattr(shutil, "copyfile", fill_up)
    with pytest.raises(OSError, match="No space"):
        fetch(DatasetSource("toy", [FILE]), tmp_path / "out", ["data"])
    assert names(tmp_path / "out") == []


def test_a_fetch_is_repeated_when_a_file_turns_up_or_changes(tmp_path):
    arguments = (DatasetSource("toy", [FILE]), tmp_path / "out", ["data"])
    for folder, content in [("data", CONTENT), ("out", b""), ("data", b"")]:
        fetch(*arguments)
        assert not needs_fetch(*arguments, required=False)
        place(tmp_path / folder, content)
        assert needs_fetch(*arguments, required=False)


def test_a_failed_download_is_repeated_later_or_when_required(server, monkeypatch, tmp_path):
    server.replies = [NOT_FOUND] * 2
    arguments = (server.dataset, tmp_path / "out", [])
    fetch(*arguments)
    assert [needs_fetch(*arguments, required=flag) for flag in (False, True)] == [False, True]
    later = time.time() + RETRY_AFTER_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert needs_fetch(*arguments, required=False)


@pytest.mark.parametrize("name", ["housing", "wine", "breast_cancer"])
def test_a_package_gives_the_values_of_the_real_file(name):
    real = ROOT.parent / "shared/data"
    if not (real / read_datasets()[name].files[0].name).exists():
        pytest.skip("needs the real file in ../shared/data")
    packaged, expected = load(name), load(name, [real])
    np.testing.assert_array_equal(packaged.X, expected.X)
    np.testing.assert_array_equal(packaged.y, expected.y)


def test_a_package_with_other_values_is_refused(tmp_path):
    dataset = replace(read_datasets()["wine"], package_values="0" * 64)
    receipt = fetch(dataset, tmp_path / "out", [])
    assert receipt.missing
    assert "differ" in receipt.problems[0]


def test_loading_names_the_missing_files():
    with pytest.raises(MissingDataError, match=r"a1a\.t and a1a"):
        load("a1a")


def test_every_dataset_has_checksums():
    datasets = read_datasets()
    files = [file for dataset in datasets.values() if not dataset.opt_in for file in dataset.files]
    assert all(file.sha256 or file.git_blob for file in files)
