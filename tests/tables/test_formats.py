"""Workbooks, Parquet, R data and other encodings give what a clean text file gives."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import rdata
from numpy.testing import assert_array_equal

from ridgebench.tables.dataset import read_dataset
from ridgebench.tables.options import DataFile

NUMBERS = np.random.default_rng(0).normal(50, 10, (12, 3)).round(3)
FRAME = pd.DataFrame(NUMBERS, columns=["größe", "b", "y"])


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_clean(name, **options):
    data = read_dataset(DataFile(name, "y", **options))
    assert data.feature_names() == ["größe", "b"]
    assert_array_equal(np.column_stack([data.X, data.y]), NUMBERS)
    return data


@pytest.mark.parametrize(
    "spell", [float, str, " {:.4f} ".format, lambda x: f"{x}0".replace(".", ",")]
)
def test_a_workbook_with_a_title_and_numbers_stored_as_text(spell):
    frame = FRAME.astype(object)
    frame.loc[::2, "b"] = frame.b[::2].map(spell)
    with pd.ExcelWriter("t.xlsx") as book:
        frame.to_excel(book, startrow=2, startcol=1, index=False)
        book.sheets["Sheet1"]["A1"] = "Trial of May"
    assert assert_clean("t.xlsx").places[1][0] == 4


def test_the_largest_sheet_with_the_target_is_read_unless_one_is_named():
    with pd.ExcelWriter("t.xlsx") as book:
        pd.DataFrame(np.ones((20, 5))).to_excel(book, sheet_name="Notes")
        FRAME.to_excel(book, sheet_name="Trial", index=False)
        FRAME[:5].to_excel(book, sheet_name="Pilot", index=False)
    assert "'Trial' is read" in assert_clean("t.xlsx").notes.important[0]
    assert len(read_dataset(DataFile("t.xlsx", "y", sheet="Pilot")).y) == 5
    with pytest.raises(ValueError, match=r"no sheet 'Other'.*'Notes'"):
        assert_clean("t.xlsx", sheet="Other")


def test_parquet_keeps_a_named_index_and_gaps():
    FRAME.set_index("größe").to_parquet("t")
    assert_clean("t")
    FRAME.assign(b=pd.array([None, *[1, 2, 3] * 3, 1, 1], "Int32")).to_parquet("t")
    assert_array_equal(read_dataset(DataFile("t", "y")).X[:2, 1], [np.nan, 1])


def test_r_objects_are_chosen_by_name_and_matrices_spread():
    rdata.write_rda("t.rda", {"trial": FRAME, "other": {"x": NUMBERS[:, :2], "y": NUMBERS[:, 2]}})
    assert_clean("t.rda", sheet="trial")
    assert read_dataset(DataFile("t.rda", "y", sheet="other")).feature_names() == ["x.1", "x.2"]
    with pytest.raises(ValueError, match="'trial', 'other'; choose one"):
        assert_clean("t.rda")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_an_encoding_is_named(encoding):
    FRAME.to_csv("t.csv", index=False, encoding=encoding)
    assert_clean("t.csv", encoding=encoding)
    with pytest.raises(ValueError, match=r"line 1: this is not UTF-8 text.*--encoding"):
        assert_clean("t.csv")
    with pytest.raises(ValueError, match="not ascii text"):
        assert_clean("t.csv", encoding="ascii")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.xlsx", b"PK\x03\x04cut"),
        ("t", b"PAR1\x15cut"),
        ("t.rda", gzip.compress(b"RDX3\nX\n", mtime=0)),
    ],
)
def test_a_damaged_file_is_named(name, content):
    Path(name).write_bytes(content)
    with pytest.raises(ValueError, match=f"{name} cannot be read as"):
        assert_clean(name)
