"""DataFrames, workbooks and Parquet files, and keeping a table on disk."""

import io
from datetime import date
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pytest

from som_core.errors import SettingError
from som_core.tables.options import ReadOptions
from som_core.tables.read import read_table
from som_core.tables.storage import load_info, load_table, save_table

EVERY_DTYPE = pd.DataFrame(
    {
        "float": [1.5, np.nan, np.inf, 2],
        "float32": np.float32([1.5, 2, 3, np.nan]),
        "int": np.uint8([1, 2, 3, 5]),
        "nullable": pd.array([2**60 + 1, None, 3, 4]),
        "decimal": [Decimal("1.50"), None, Decimal(2), Decimal(3)],
        "digits": ["007", "12", None, "1"],
        "bool": [True, False, True, True],
        "maybe": [True, None, False, True],
        "category": pd.Categorical(["a", None, "b", "a"], ["a", "b", "unused"]),
        "text": ["w", "x", "y", "z"],
        "moment": pd.date_range("1970-01-02", periods=4, tz="Europe/Paris"),
        "day": [date(1970, 1, day) for day in (1, 2, 3, 4)],
        "span": pd.to_timedelta([1, 2, None, 4], "D"),
        "lists": [[1], [2], [1], None],
        "nothing": [None] * 4,
    }
)
KINDS = ["number"] * 6 + ["category"] * 3 + ["text"] + ["date"] * 3 + ["category"] * 2


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize("form", ["frame", "arrow frame", "parquet"])
def test_every_dtype(read, form):
    frame = (
        pd.read_parquet(io.BytesIO(EVERY_DTYPE.to_parquet()), dtype_backend="pyarrow")
        if "arrow" in form
        else EVERY_DTYPE
    )
    table = read(frame.to_parquet()) if form == "parquet" else read_table(frame)
    assert [column.kind for column in table.info.columns] == KINDS
    assert table.frame["nullable"][0] == 2**60 + 1
    assert table.as_written("digits")[0] == "007"
    np.testing.assert_array_equal(table.numbers("float"), [1.5, np.nan, np.nan, 2])
    np.testing.assert_array_equal(table.numbers("maybe"), [1, np.nan, 0, 1])
    np.testing.assert_array_equal(table.numbers("day"), [0, 1, 2, 3])
    np.testing.assert_array_equal(table.numbers("span"), [1, 2, np.nan, 4])
    assert table.categories("category").categories.tolist() == ["a", "b"]


def test_a_frame_is_never_changed():
    frame = EVERY_DTYPE.copy()
    table = read_table(frame, ReadOptions(missing=("2",)))
    table.frame.loc[0, "float"] = 9
    assert table.column("int").missing == 1
    pd.testing.assert_frame_equal(frame, EVERY_DTYPE)


def test_names_of_any_type_and_repeats():
    frame = pd.DataFrame([[1, 2, 3, 4, 5]], columns=[0, "a", " a", ("b", "c"), ""])
    assert list(read_table(frame).frame) == ["0", "a", "a_2", "b c", "column_5"]


def test_only_a_meaningful_index_becomes_an_id(cells):
    frame = pd.DataFrame({"x": [1.5, 2.5, np.nan]}, index=[7, 3, 3])
    assert cells(read_table(frame)) == {"x": [1.5, 2.5, None]}
    assert read_table(frame.rename_axis("case")).column("case").role == "id"
    assert cells(read_table(frame.set_axis(list("abc"))))["index"] == ["a", "b", "c"]


def test_a_sheet_is_trimmed_like_text(read, cells):
    rows = [
        ["Report"],
        [],
        [None, "id", "x", "day"],
        [None, "007", 1.234, date(2024, 1, 2)],
        [None, "008", "#N/A", None],
        [None, "009", 2, date(2024, 1, 3)],
        [None, "Total", 3.234],
    ]
    table = read(workbook(data=rows))
    assert cells(table) == {"id": [7, 8, 9], "x": [1.234, None, 2], "day": ["2024-01-02", None, "2024-01-03"]}
    assert table.as_written("id").tolist() == ["007", "008", "009"]
    assert table.info.options.header_row == 3


def test_a_sheets_own_numbers_do_not_depend_on_the_decimal_mark(read):
    content = workbook(data=[["x", "y"], [1.234, "2,5"], [5.678, "1.000,5"]])
    for table in (read(content), read(content, decimal=",")):
        assert table.frame.to_numpy().tolist() == [[1.234, 2.5], [5.678, 1000.5]]


def test_choice_of_sheet(read):
    content = workbook(
        about=[["Read me"]], blank=[], first=[["a", "b"], [1, 2], [3, 4]], second=[["c"], [5], [6]]
    )
    table = read(content)
    assert (table.info.options.sheet, table.info.sheets) == ("first", ("about", "blank", "first", "second"))
    assert list(read(content, sheet="second").frame) == ["c"]
    with pytest.raises(SettingError, match='no sheet "third"'):
        read(content, sheet="third")


def test_a_saved_table_loads_equal(tmp_path):
    table = read_table(EVERY_DTYPE)
    save_table(table, tmp_path / "table")
    loaded = load_table(tmp_path / "table")
    pd.testing.assert_frame_equal(loaded.frame, table.frame)
    assert loaded.info == load_info(tmp_path / "table") == table.info
    for name in table.frame:
        np.testing.assert_array_equal(loaded.numbers(name), table.numbers(name))
        pd.testing.assert_extension_array_equal(loaded.categories(name), table.categories(name))
        pd.testing.assert_series_equal(loaded.as_written(name), table.as_written(name))


def test_loaded_numbers_are_not_copied(tmp_path):
    save_table(read_table(pd.DataFrame({"x": [1.5, np.nan, 3]})), tmp_path)
    table = load_table(tmp_path)
    assert np.shares_memory(table.numbers("x"), table.numbers("x"))
    assert not table.frame["x"].array._ndarray.flags.writeable  # still the mapped file
