import gzip
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy import sparse

from ridgebench.study.dataset import study_dataset
from ridgebench.study.settings import StudySettings, study_name
from ridgebench.study.spreadsheet import write_columns

SIZES = [1200.5 + 7 * k for k in (0, 1, 2, 3, 9, 4, 11, 5, 8, 6, 10, 7)]
TOWNS = ["Oslo", "São Paulo", "NA"] * 4
PRICES = [k / 4 - 1 for k in range(12)]
CLEAN = "size,town,price\n" + "".join(
    f"{size},{town},{price}\n" for size, town, price in zip(SIZES, TOWNS, PRICES, strict=True)
)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(text, /, name="data.csv", target="price", **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return study_dataset(StudySettings(str(tmp_path / name), target, **options))

    return read


def with_column(name, cells, text=CLEAN, delimiter=","):
    lines = zip([name, *cells], text.splitlines(), strict=True)
    return "".join(f"{cell}{delimiter}{line}\n" for cell, line in lines)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        CLEAN.replace(",", "   ").replace("São Paulo", '"São Paulo"').replace("\n", " \n "),
        EUROPEAN,
        EUROPEAN.replace("\n1", "\n1."),
        EUROPEAN.replace("\n1", "\n1\u202f"),
        EUROPEAN.replace(",5;", ",5 €;"),
        "sep=;\n" + EUROPEAN,
        "# " + CLEAN.replace(",", " ").replace("São Paulo", '"São Paulo"'),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("-", "−").rstrip(),
        "Prices, by town\nprice\n\n" + CLEAN,
        'The "big" survey;;\n;;\n' + EUROPEAN,
        "price;;\n" + EUROPEAN,
        '"' + CLEAN.replace(",", '","').replace("\n", '"\n"').replace('\n"1', '\n"1,')[:-1],
    ],
)
def test_the_same_table_in_another_form_reads_the_same(read, text):
    data = read(text)
    assert (data.number_columns, data.text_columns) == (["size"], ["town"])
    assert data.features.numbers[:, 0].tolist() == SIZES
    assert data.features.texts[0].tolist() == TOWNS
    assert data.target.y.tolist() == PRICES


def test_a_packed_file_reads_the_same(read):
    assert read(gzip.compress(CLEAN.encode()), "data.csv.gz").target.y.tolist() == PRICES


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (CLEAN, {"target": "Price"}, "no column 'Price'.*Did you mean 'price'"),
        (CLEAN, {"target": None}, "--target must name.*'size', 'town', 'price'"),
        (CLEAN, {"groups": "price"}, "both --target and --groups"),
        (CLEAN, {"groups": "town"}, "line 4, column 'town': 'NA' may be a name or a gap"),
        (CLEAN, {"groups": "town", "missing": ["NA"]}, "line 4.*group is missing"),
        (CLEAN, {"target": "town", "task": "regression"}, "line 2, column 'town'.*not a number"),
        (CLEAN, {"ignore": ["size", "town"]}, "no column to predict from"),
        (CLEAN, {"folds": 7}, "12 usable row.*7 folds need 14"),
        (CLEAN.replace("1214.5", "<5"), {}, "line 4, column 'size': '<5' is not a number"),
        (CLEAN.replace("1214.5", "inf"), {}, "line 4, column 'size': 'inf' is not finite"),
        (CLEAN.replace("1214.5", "1e999"), {}, "line 4, column 'size'.*too large"),
        (CLEAN.replace("1214.5", "1_214"), {}, "line 4, column 'size'"),
        (CLEAN.replace("1214.5", '"1214,5"'), {}, "line 4.*not a number with a decimal point"),
        (CLEAN.replace("1214.5", "$3").replace("1200.5", "3%"), {}, "mixes the units"),
        (CLEAN.replace("1214.5", "1214,5"), {}, "line 4: found 4 cell"),
        (CLEAN.replace("1214.5,", ""), {}, "line 4: found 2 cell"),
        (CLEAN.replace("1214.5", '"1214.5'), {}, "line 4: a quoted cell is not closed"),
        (CLEAN.replace("town", "size"), {}, "line 1: two columns are named 'size'"),
        (CLEAN + ",Total,4.5\n", {}, "line 14: 'Total' looks like a summary"),
        (CLEAN.encode("latin-1"), {}, "line 3: this is not UTF-8"),
        ("1,2.5\n" * 12, {"target": "1"}, "line 1: these are numbers.*--no-header"),
        ("a;price\n" + "1,234;1\n2,500;2\n" * 6, {}, "'1,234' may be 1234 or 1.234.*--decimal"),
        ("a;price\n" + "1.234;1\n2.500;2\n" * 6, {}, "'1.234' may be 1.234 or 1234"),
        ("a,price\n" + "1,7\n2,7\n" * 6, {}, "nothing to predict"),
        (with_column("g", "ab" * 6), {"groups": "g"}, "2 group"),
        ("size,price\n", {}, "holds no data"),
        ("", {}, "holds no data"),
    ],
)
def test_a_mistake_is_named_with_its_place(read, text, options, message):
    with pytest.raises(ValueError, match=message):
        read(text, **options)


def test_other_columns_or_an_option_settle_the_decimal_mark(read):
    doubtful = ["1,234", "2,500"] * 6
    assert read(with_column("a", doubtful, EUROPEAN, ";")).features.numbers[0, 0] == 1.234
    with_points = with_column("a", doubtful, CLEAN.replace(",", ";"), ";")
    assert read(with_points).features.numbers[0, 0] == 1234
    alone = "a;price\n" + "1,234;1\n2,500;2\n" * 6
    assert read(alone, decimal="comma").features.numbers[0, 0] == 1.234
    assert read(alone, decimal="point").features.numbers[0, 0] == 1234


@pytest.mark.parametrize(
    ("name", "cells", "cause", "keep"),
    [
        ("patient_id", [7 * k % 12 + 100 for k in range(12)], "an id", "numeric"),
        ("n", range(12), "numbers the rows", "numeric"),
        ("code", [f"X{k}" for k in range(12)], "hardly repeats", "text"),
        ("day", ["2024-03-01", "2024-03-02"] * 6, "dates", "text"),
    ],
)
def test_a_column_that_is_left_out_is_named_and_can_be_kept(read, name, cells, cause, keep):
    data = read(with_column(name, cells))
    assert name not in data.number_columns + data.text_columns
    assert any(repr(name) in note and cause in note for note in data.notes)
    kept = read(with_column(name, cells), **{keep: [name]})
    assert name in (kept.number_columns if keep == "numeric" else kept.text_columns)


def test_gaps_are_counted_and_rows_keep_their_lines(read):
    text = CLEAN.replace("1207.5", "n/a").replace("1214.5", "-999").replace(",-1.0", ",")
    data = read("Title\n\n" + text, missing=["-999"])
    assert_array_equal(data.features.numbers[:3, 0], [np.nan, np.nan, 1221.5])
    assert data.places[1].tolist() == list(range(5, 16))
    notes = " ".join(data.notes)
    assert "1 row(s) with no 'price' are left out: line 4" in notes
    assert "'size' has 2 missing cell(s) ('-999', 'n/a')" in notes
    assert "skipped above it: 'Title'" in notes


@pytest.mark.parametrize(
    ("values", "task"),
    [
        (["yes", "no"], "classification"),
        ([0.5, 1.5], "classification"),
        ([1, 2, 3], "classification"),
        (range(10), "classification"),
        (range(3, 9), "regression"),
        (range(30), "regression"),
        ([0.5, 1, 2], "regression"),
    ],
)
def test_the_task_is_told_from_the_target(read, values, task):
    text = "a,price\n" + "".join(f"0.5,{value}\n" for value in values) * 6
    assert (read(text).target.classes is None) == (task == "regression")
    assert read(text, task="classification").target.classes == sorted(values)


def test_a_file_with_no_header_has_numbered_columns(read):
    data = read(CLEAN.partition("\n")[2], target="3", header=False)
    assert (data.number_columns, data.target.y.tolist()) == (["1"], PRICES)


def test_svmlight_is_told_by_its_content_and_stays_sparse_when_wide(read):
    text = "# note\n1 qid:0\n" + "".join(f"{k % 2} qid:{k // 3} {k}:0.5\n" for k in range(1, 12))
    data = read(text, target=None, groups="qid")
    assert data.features.numbers.shape == (12, 11)
    assert (data.target.classes, len(set(data.groups))) == ([0, 1], 4)
    assert sparse.issparse(read(text + "1 qid:9 90000:1\n", target=None).features.numbers)
    with pytest.raises(ValueError, match="'ignore' cannot apply"):
        read(text, ignore=["1"])


@settings(max_examples=300)
@given(
    st.lists(st.tuples(st.integers(0, len(CLEAN)), st.text(',;"\n\t .-1eN%:\ufeff', max_size=3)))
)
def test_a_mangled_file_is_read_or_refused_by_name(tmp_path_factory, edits):
    text = CLEAN
    for position, insert in edits:
        text = text[:position] + insert + text[position + 1 :]
    path = tmp_path_factory.getbasetemp() / "mangled.csv"
    path.write_text(text, encoding="utf-8")
    try:
        data = study_dataset(StudySettings(str(path), "price"))
    except ValueError as error:
        assert "mangled.csv" in str(error)
    else:
        assert len(data.features.numbers) == len(data.target.y) >= 10
        assert np.isfinite(data.target.y).all()


@pytest.mark.parametrize(
    ("file", "name"),
    [("a/my data.v2.csv.GZ", "my data.v2"), ("{x}$(y).tsv", "_x___y_"), ("...csv", "study")],
)
def test_a_study_is_named_by_its_files_stem(file, name):
    assert study_name(file) == name


def test_no_cell_becomes_a_formula():
    stream = io.StringIO()
    write_columns(stream, {"=name": ["=1+1", "@x", "-1.5", "-2+3", -4]}, ",")
    assert stream.getvalue().split() == ["'=name", "'=1+1", "'@x", "-1.5", "'-2+3", "-4"]


@pytest.mark.parametrize(
    "labels",
    [
        ["Y", "N", "yes", "No"],
        ["TRUE", "FALSE", "1", "False"],
        ["ex-smoker", "never", "Ex smoker", "never"],
    ],
)
def test_short_and_hyphenated_spellings_are_one_class(read, labels):
    y = read(with_column("kind", labels * 3), target="kind").target.y
    assert_array_equal(y == y[0], [True, False] * 6)


@pytest.mark.parametrize("label", ["", "All", "Summe"])
def test_a_row_of_sums_is_refused_under_any_label(read, label):
    with pytest.raises(ValueError, match=r"line 14.*sums of the rows above"):
        read(f"{CLEAN}{sum(SIZES):.0f},{label},{sum(PRICES)}\n")
