"""Bad input and limits: each gets one sentence that names the cause."""

import gzip
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from som_core.errors import LimitError, SettingError, TableError
from som_core.tables.read import read_table

FRAME = pd.DataFrame({"a": [1, 4, 2], "b": [5, 3, 9], "c": [2, 2, 7]})


def as_workbook(frame):
    frame.to_excel(content := io.BytesIO(), index=False)
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf", "is empty"),
        (b"\n \n,,\n", "is empty"),
        (b"a,b\n", "no rows"),
        (b"a,b\n,\n", "no rows"),
        (bytes(range(256)) * 4, "not"),
        (bytes(500), "not delimited text"),
        (gzip.compress(b"a,b\n1,2\n" * 50), "compressed"),
        (b'[{"a": 1}]', "not delimited text"),
        (b"%PDF-1.7\n", "not delimited text"),
        (as_workbook(FRAME)[:-200], "damaged workbook"),
        (as_workbook(FRAME[:0]), "no rows"),
        (FRAME.to_parquet()[:-20], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "file",
)
def test_bad_files(read, content, cause):
    with pytest.raises(TableError, match=cause):
        read(content)


def test_bad_sources(tmp_path):
    causes = {
        "does not exist": tmp_path / "gone",
        "is a folder": tmp_path,
        "is empty": pd.DataFrame(),
        "not list": [],
    }
    for cause, source in causes.items():
        with pytest.raises(TableError, match=cause):
            read_table(source)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("separator", ";;"),
        ("decimal", "x"),
        ("header_row", -1),
        ("header_row", 9),
        ("encoding", "klingon"),
        ("encoding", "base64"),
        ("sheet", "data"),
    ],
)
def test_bad_options(read, name, value):
    with pytest.raises(SettingError, match=name.replace("_", " ")):
        read("a,b\n1,2\n", **{name: value})


@pytest.mark.parametrize("setting", ["SOM_MAX_ROWS", "SOM_MAX_COLUMNS"])
@pytest.mark.parametrize("form", ["text", "workbook", "parquet", "frame"])
def test_rows_and_columns_at_and_over_the_limit(read, monkeypatch, setting, form):
    content = {
        "text": FRAME.to_csv(index=False) + ",,\nTotal,17,11",
        "workbook": as_workbook(FRAME),
        "parquet": FRAME.to_parquet(),
    }
    load = (lambda: read_table(FRAME)) if form == "frame" else (lambda: read(content[form]))
    monkeypatch.setenv(setting, "3")
    assert load().frame.shape == (3, 3)
    monkeypatch.setenv(setting, "2")
    with pytest.raises(LimitError, match=setting):
        load()


def test_file_size_at_and_over_the_limit(read, monkeypatch):
    monkeypatch.setenv("SOM_MAX_FILE_MB", "1")
    content = "abcd,efgh\n" + "1234,5678\n" * 99_999
    assert read(content).info.rows == 99_999
    with pytest.raises(LimitError, match="SOM_MAX_FILE_MB"):
        read(content + "\n")


def test_parquet_at_and_over_the_memory_limit(read, monkeypatch):
    monkeypatch.setenv("SOM_MAX_MEMORY_MB", "1")
    assert read(pd.DataFrame({"x": np.zeros(125_000)}).to_parquet()).info.rows == 125_000
    for column in (np.zeros(125_001), ["long text " * 200] * 500):
        with pytest.raises(LimitError, match="SOM_MAX_MEMORY_MB"):
            read(pd.DataFrame({"x": column}).to_parquet())


def test_a_workbook_that_expands_past_the_memory_limit(read, monkeypatch):
    monkeypatch.setenv("SOM_MAX_MEMORY_MB", "1")
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZ5000"] = 1
    book.save(far_cell := io.BytesIO())
    long_cells = as_workbook(pd.DataFrame({"x": [f"{row}" + "x" * 30_000 for row in range(40)]}))
    for content in (far_cell.getvalue(), long_cells):
        with pytest.raises(LimitError, match="SOM_MAX_MEMORY_MB"):
            read(content)


def test_a_frame_with_broken_text():
    with pytest.raises(TableError, match="'name' holds text that is not valid"):
        read_table(pd.DataFrame({"name": pd.Series(["caf\udce9", "tea"], dtype=object)}))
