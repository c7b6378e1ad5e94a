"""Tables as other programs write them, and tables that would mislead if taken at their word."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import dump_svmlight_file

from ridgebench.tables.dataset import read_dataset
from ridgebench.tables.options import DataFile

RANDOM = np.random.default_rng(0)
ROWS = 48
FRAME = pd.DataFrame(RANDOM.normal(50, 10, (ROWS, 3)).round(2), columns=["a", "b", "y"])
CSV = FRAME.to_csv(index=False)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(content, target="y", **options):
    text = content if isinstance(content, str) else content.to_csv(index=False)
    Path("t.txt").write_text(text, encoding="utf-8")
    return read_dataset(DataFile("t.txt", target, **options))


def with_line(number, line, text=CSV):
    lines = text.splitlines(keepends=True)
    return "".join([*lines[: number - 1], line + "\n", *lines[number - 1 :]])


def test_a_table_gives_a_matrix_a_target_and_names():
    data = read(FRAME.assign(kind=["u", "v", ""] * 16, y=["no", "yes"] * 24))
    assert data.feature_names() == ["a", "b", "kind = (missing)", "kind = u", "kind = v"]
    assert_array_equal(data.X[1], [FRAME.a[1], FRAME.b[1], 0, 0, 1])
    assert data.y[:2].tolist() == ["no", "yes"]


@pytest.mark.parametrize("names", [np.arange(ROWS) * 7 + 3, [f"the {k}" for k in range(ROWS)]])
@pytest.mark.parametrize("delimiter", [" ", "\t", ","])
@pytest.mark.parametrize("label", [False, ""])
def test_rs_row_names_are_no_feature(names, delimiter, label):
    named = FRAME.set_axis(list(map(str, names)))
    data = read(named.to_csv(sep=delimiter, index_label=label, quoting=2))
    assert_array_equal(np.column_stack([data.X, data.y]), FRAME)


@pytest.mark.parametrize("delimiter", [" ", "\t"])
def test_rs_escaped_quotes_are_read(delimiter):
    rows = [f'"{k}" {a} "say_\\"{k % 2}\\"" {y}' for k, a, _, y in FRAME.itertuples()]
    data = read("\n".join(['"a" "word" "y"', *rows]).replace(" ", delimiter))
    assert set(data.features.texts[0]) == {'say_"0"', 'say_"1"'}


def test_ucis_spacing_gaps_and_comment_are_read():
    rows = [f'{y}   {a if k else "?"}  {b}\t"car {k % 3}"' for k, a, b, y in FRAME.itertuples()]
    data = read("\n".join(["|first version", *rows]), "1", header=False)
    assert_array_equal(data.X[:, :2], FRAME[["a", "b"]].assign(a=[np.nan, *FRAME.a[1:]]))
    assert data.text_columns == ["4"]


def test_doubled_tabs_are_read_as_one_and_noted():
    data = read(CSV.replace(",", "\t\t", 20).replace(",", "\t"))
    assert_array_equal(np.column_stack([data.X, data.y]), FRAME)
    assert "run of tabs" in data.notes.important[0]


@pytest.mark.parametrize("zero_based", [True, False])
def test_scikit_learns_svmlight_is_read(zero_based):
    X, options = FRAME[["a", "b"]], {"comment": "a: b", "query_id": np.arange(ROWS) // 4}
    dump_svmlight_file(X, FRAME.y, "t.svm", zero_based=zero_based, **options)
    data = read_dataset(DataFile("t.svm", groups="qid"))
    assert_allclose(data.X.toarray(), X)
    assert len(set(data.groups)) == ROWS / 4


@pytest.mark.parametrize(
    ("name", "write", "kind"),
    [
        ("t.dta", FRAME.to_stata, "Stata"),
        ("t.json.gz", FRAME.to_json, "JSON"),
        ("t", FRAME.to_html, "HTML"),
        ("t", lambda path: path.write_text("% old\n\n@RELATION t\n@data\n1,2\n"), "ARFF"),
        ("t.sav", lambda path: path.write_bytes(b"$FL2@(#) \0"), "SPSS"),
    ],
)
def test_another_format_is_named(name, write, kind):
    write(Path(name))
    with pytest.raises(ValueError, match=f"{kind}.*save the table as CSV"):
        read_dataset(DataFile(name, "y"))


def test_a_quote_in_a_tsv_is_a_character():
    words = ['"', "it", '"said', 'so"'] * 12
    rows = [f"{a}\t{word}\t{y}" for a, word, y in zip(FRAME.a, words, FRAME.y, strict=True)]
    assert read("\n".join(["a\tword\ty", *rows])).features.texts[0].tolist() == words


def test_a_cell_of_several_lines_is_read_and_noted():
    data = read(FRAME.assign(remark=["first\nsecond", *["fine"] * (ROWS - 1)]))
    assert len(data.y) == ROWS
    assert "several lines at line 2" in data.notes.important[0]


@pytest.mark.parametrize(
    ("text", "target", "message"),
    [
        (with_line(9, '1,2",3', with_line(5, '1,"2,3')), "y", "line 5: a quote.*joins"),
        (with_line(5, "1,234,5,"), "y", "line 5: found 4 cell"),
        (with_line(5, "1,3,", CSV.replace("\n", ",\n")), "y", "line 5: found 3 cell"),
        (CSV.replace("b,y", "y"), "y", "line 2: found 3 cell"),
        (with_line(7, "a,b,y"), "y", "line 7: this repeats the header"),
        (with_line(1, "1.5,2.5,3.5"), "y", "line 1: this looks like data"),
        ("Ann,3,1.5\nBob,4,2.5\nCy,5,3.5\n", "3", "line 1.*--no-header"),
        ("M,7,1.5\nF,4,2.5\nM,5,3.5\n", "M", "line 1.*--no-header"),
        ("p,x,s\ne,x,y\np,b,s\n", "p", "line 1.*--no-header"),
    ],
)
def test_rows_that_would_be_lost_or_shifted_are_refused(text, target, message):
    with pytest.raises(ValueError, match=message):
        read(text, target)


def test_numbers_may_name_columns():
    assert read(CSV.replace("a,b", "7157,1956")).number_columns == ["7157", "1956"]


@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        (["low", "high", "Low", "HIGH", "low", "high."], ["HIGH", "low"]),
        (["a b", "a  b", "a b", "1", "1.0", "c"], ["1", "a b", "c"]),
        (["1", "1.0", "2", "2."], [1, 2]),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
        (["é", "e\u0301", "x"], ["x", "é"]),
        (["hid", "hId", "?"], ["hId", "hid"]),
    ],
)
def test_spellings_of_a_class_are_one_class(cells, classes):
    assert read(FRAME.assign(y=np.resize(cells, ROWS))).target.classes == classes


def test_spellings_of_a_group_are_one_group_unless_it_is_text():
    frame = FRAME.assign(g=["p1", "P1", "7", "7.0"] * 12)
    assert len(set(read(frame, groups="g").groups)) == 2
    assert len(set(read(frame, groups="g", text=["g"]).groups)) == 4


@pytest.mark.parametrize(
    ("name", "values", "task"),
    [
        ("y", [1, 2, 3, 5, 6, 7], "classification"),
        ("y", [110, 120, 210, 220, 310, 900], "classification"),
        ("class", range(3, 11), "classification"),
        ("y", [10, 20, 30, 40, 50, 60], "regression"),
        ("y", [*[0, 1, 2, 3] * 11, 4, 4, 6, 9], "regression"),
    ],
)
def test_class_codes_are_told_from_amounts(name, values, task):
    target = read(FRAME[["a"]].assign(**{name: np.resize(values, ROWS)}), name).target
    assert (target.classes is None) == (task == "regression")


@pytest.mark.parametrize(
    ("values", "is_kept"),
    [
        (np.arange(ROWS) + 1001, False),
        (np.arange(ROWS)[::-1], False),
        (RANDOM.permutation(ROWS) + 101, False),
        (np.sort(RANDOM.choice(80, ROWS, replace=False)) + 500, False),
        (np.arange(ROWS) + 1950, True),
        (np.arange(ROWS) + 18, True),
    ],
)
def test_running_numbers_are_left_out_but_ages_and_years_are_not(values, is_kept):
    data = read(FRAME.assign(n=values))
    assert ("n" in data.number_columns) == is_kept
    assert "'n'" in data.notes.important[0]


@pytest.mark.parametrize("cells", [["17", "4", "23", "C85", "B 7"], ["0", "1", "2", "3+"]])
def test_codes_that_are_mostly_digits_are_categories(cells):
    assert read(FRAME.assign(code=np.resize(cells, ROWS))).text_columns == ["code"]


def test_amounts_with_a_few_words_are_not_categories():
    with pytest.raises(ValueError, match="line 2, column 'n': '12 kg' is not a number"):
        read(FRAME.assign(n=["12 kg", "7 kg", *range(ROWS - 2)]))


@pytest.mark.parametrize(
    ("y", "copy"),
    [
        (FRAME.y, (32 - 1.8 * FRAME.y).round(1)),
        (FRAME.y, np.log(FRAME.y).where(FRAME.a > 40)),
        (np.resize(["u", "v", "w"], ROWS), np.resize([2, 0, 1], ROWS)),
        (np.resize([0, 1], ROWS), np.resize(["sick", "well"], ROWS)),
    ],
)
def test_a_copy_of_the_target_is_left_out_and_named_first(y, copy):
    frame = FRAME.assign(id=range(ROWS), y=y, twin=copy)
    data = read(frame)
    assert data.feature_names() == ["a", "b"]
    assert "'twin' is left out: it is a copy" in next(iter(data.notes))
    option = "text" if copy.dtype.kind == "U" else "numeric"
    assert "twin" in read(frame, **{option: ["twin"]}).feature_names()[2]


def test_a_feature_that_is_merely_strong_is_kept():
    assert "near" in read(FRAME.assign(near=FRAME.y + FRAME.a / 50)).number_columns
    data = read(FRAME.assign(y=FRAME.a > 50))
    assert data.number_columns == ["a", "b"]
    assert "'a' alone sorts the rows" in data.notes.important[0]
