import json
import re

import pytest

from ridgebench.suite.checks.compare import check_paper
from ridgebench.suite.checks.pins import advice_on_failure, pin_path, pin_values
from ridgebench.suite.checks.reference import read_reference
from ridgebench.suite.errors import SuiteError
from ridgebench.suite.layout import ROOT
from ridgebench.suite.results import write_values

HEAD = "format: 1\nexperiments:\n  fit:\n    x: "


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("- a", "must hold"),
        ("experiments: {}", "format is missing"),
        ("format: 2\nexperiments: {}", "reads format 1, not 2"),
        ("format: 1\nexperiments: {a: [", "line 3"),
        (HEAD + "{published: 1}", "fit/x: place is missing"),
        (HEAD + "{place: a, published: 1, tolerence: 1}", "'tolerence' is not among"),
        (HEAD + "{place: a, published: .nan}", "not a finite number"),
        (HEAD + "{place: a, published: '1,5'}", "not a finite number"),
        (HEAD + "{place: a, published: 1, tolerance: inf}", "not a finite number"),
        (HEAD + "{place: a, published: [~]}", "no number"),
        (HEAD + "{place: a, published: [[1], [1, 2]]}", "differ in length"),
        (HEAD + "{place: a, published: [1, 2], labels: [a]}", "labels has 1 entries"),
        (HEAD + "{place: a, published: 1, erratum: Wrong.}", "needs its corrected value"),
        (HEAD + "{place: a, published: 1, corrected: 2}", "needs an erratum"),
        (HEAD + "{kind: interval, place: a, published: 1, tolerance: 9}", "'tolerance'"),
        (HEAD + "{place: a, published: 1, unexplained: Odd.}", "needs its corrected value"),
        (HEAD + "{place: a, published: 1, corrected: 2, erratum: A, unconverged: B}", "different"),
        (HEAD + "{place: a, published: [1], differences: [{erratum: A, cells: {b: 2}}]}", "'b'"),
        (HEAD + "{place: a, published: [[1, 2]], columns: [a]}", "columns has 1 entries, not 2"),
        (HEAD + "{place: a, published: 1, digits: 3, relative: 1}", "in place of"),
        (HEAD + "{kind: pinned, published: 1}", "'published' is not among"),
        (HEAD + "{kind: rough, published: 1}", "kind must be one of"),
        (HEAD + "{place: a, published: 1}\n    x: {place: a, published: 2}", "x stands twice"),
    ],
)
def test_a_faulty_file_is_refused_with_its_name_and_the_cause(tmp_path, text, cause):
    (path := tmp_path / "reference.yaml").write_text(text)
    with pytest.raises(SuiteError, match=f"reference.yaml: .*{re.escape(cause)}"):
        read_reference(path)


def test_the_documented_example_shows_its_kinds(tmp_path):
    example = (ROOT / "docs/references.md").read_text().split("```")[1].removeprefix("yaml")
    (path := tmp_path / "reference.yaml").write_text(example)
    kinds = {check.kind for check in read_reference(path)["penalty"].values()}
    assert kinds == {"exact", "interval", "claim", "pinned"}


def test_a_pinned_study_is_checked_like_any_reference(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    values = tmp_path / "results/studies/red wine/values.json"
    numbers = {"ridge: r2": 0.35, "=1.x": [1e-5, float("nan"), 0.0], "undefined": float("nan")}
    write_values(values, numbers)
    assert pin_values("red wine", values.parent) == 3
    pin = pin_path("red wine")

    def outcome():
        rows = check_paper("studies", read_reference(pin), {"red wine": values.parent})
        return {row["check"]: row["status"] for row in rows}

    assert outcome() == dict.fromkeys(["ridge: r2", "=1.x[0]", "=1.x[2]"], "reproduced")
    values.write_text(json.dumps(numbers | {"ridge: r2": 0.35001}))
    assert outcome()["ridge: r2"] == "failed"


def test_a_pin_of_an_earlier_release_opens_and_is_named_as_such(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_values("values.json", {"r2": 0.35})
    pin_values("red wine", tmp_path)
    assert advice_on_failure("red wine") == "To accept the new numbers: ridgebench pin 'red wine'"
    pin_path("red wine").write_text(HEAD + "{kind: pinned, expected: 0.3}")
    assert read_reference(pin_path("red wine"))["fit"]["x"].numbers == ["0.3"]
    assert re.search("earlier release.*ridgebench pin 'red wine'", advice_on_failure("red wine"))
