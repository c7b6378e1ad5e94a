import re
from html import unescape
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from ridgebench.suite.checks.compare import check_paper
from ridgebench.suite.checks.reference import read_reference
from ridgebench.suite.checks.verdict import CHECK_COLUMNS, file_failure
from ridgebench.suite.data.fetch import fetch
from ridgebench.suite.data.sources import DatasetSource, SourceFile
from ridgebench.suite.report.entries import entries, ours
from ridgebench.suite.report.summary import Outcome
from ridgebench.suite.results import write_values
from ridgebench.suite.run.catalog import find_papers
from ridgebench.suite.tsv import read_back, write_rows, write_text

REFERENCE = """
format: 1
title: <i>Rooms</i>
source: '"><img src=x> javascript:alert(1)'
experiments:
  fit:
    error: {place: Table 1, published: 25.497}
    rows: {place: "{{ 1 + 1 }} \\a", published: 506}
    slope: {place: Page 2, published: 0.50, corrected: 0.60, unconverged: The gap is 0.1 & more.}
    table:
      place: Table 2
      rows: [=a, b]
      columns: [u, v, w]
      published: |
        .   2.0 3.0
        4.0 5.0
    path: {kind: pinned, expected: %s}
"""
VALUES = {"error": 25.49722, "rows": 506.001, "slope": 0.6, "table": [[1, 2, 3], [4, 5, 6]]}


@pytest.fixture
def outcome(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_text(reference := Path("papers/own/reference.yaml"), REFERENCE % list(range(30)))
    write_values("fit/values.json", VALUES | {"path": np.arange(30)})
    rows = check_paper("own", read_reference(reference), {"fit": Path("fit")})
    write_rows(Path("checks.tsv"), CHECK_COLUMNS, rows)
    receipt = fetch(DatasetSource("toy", [SourceFile("toy.csv", "0" * 64)]), Path("toy"), ["data"])
    return Outcome(read_back(Path("checks.tsv")), [receipt], [])


def page(outcome):
    return outcome.page(list(find_papers("papers").values()), Path(), {"own/fit": 1.25})


def words(html):
    return " ".join(unescape(re.sub("<[^>]*>", " ", html)).split())


def test_what_failed_stands_first_with_its_numbers(outcome):
    text = words(page(outcome).partition("<body>")[2])
    assert re.match(
        r"ridgebench report 1 of 37 checks failed\..*? 506 506\.001 exact \+0\.001", text
    )
    assert text.index("506.001") < text.index("Rooms")


def test_a_check_shows_published_beside_ours(outcome):
    text = words(page(outcome))
    assert "Table 1 error 25.497 25.49722 ± 0.001 reproduced" in text
    assert "0.50 held to 0.60 0.6 ± 0.01 unconverged Unconverged. The gap is 0.1 & more." in text
    assert re.findall("<summary>(.*?)<", page(outcome)) == ["All 30 numbers"]


def test_a_table_is_laid_out_as_printed(outcome):
    columns, body = entries(outcome.rows)[3].grid()
    printed = [(label, [cell and cell["published"] for cell in cells]) for label, cells in body]
    assert columns == ["u", "v", "w"]
    assert printed == [("=a", [None, "2.0", "3.0"]), ("b", ["4.0", "5.0", None])]


@pytest.mark.parametrize(
    ("expected", "value", "shown"),
    [("-2.6e+04", "-26103.154", "-2.610e+04"), ("0.00", "-1e-17", "0.0000"), ("13", "13", "13")],
)
def test_ours_follows_the_printed_notation(expected, value, shown):
    assert ours({"expected": expected, "ours": value, "miss": "0", "status": "erratum"}) == shown


def test_text_stays_text_and_nothing_is_loaded(outcome):
    rows = [*outcome.rows, file_failure("own", "fit", "<script>", "</td>")]
    html = page(Outcome(rows, outcome.receipts, []))
    assert all(text in unescape(html) for text in ("<i>Rooms</i>", "{{ 1 + 1 }}", "<script>"))
    assert not re.search(r'<i>|<script>|<img|href=.javascript|src="(?!data:)|url\(', html)


def test_junit_counts_checks_and_required_data(outcome):
    root = ElementTree.fromstring(Outcome(outcome.rows, outcome.receipts, ["toy"]).junit())
    failed = [case.get("name") for case in root.iterfind(".//testcase[failure]")]
    assert failed == ["rows", "toy"]
    assert (root.get("tests"), root.get("failures")) == ("38", "2")
    assert len(root.findall(".//testcase")) == 38
    assert "The gap" in root.find(".//testcase[@name='slope']/system-out").text
