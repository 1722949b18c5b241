"""What cells say: numbers, gaps, categories and dates, and each column seen as another kind."""

import re
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest

from som_core.tables.formulas import FORMULA_START
from som_core.tables.levels import level_key
from som_core.tables.subset import take_rows

NAN = np.nan


@pytest.fixture
def column(read):
    def column(*cells, **options):
        return read("x\trow\n" + "".join(f"{cell}\t{row}\n" for row, cell in enumerate(cells)), **options)

    return column


@pytest.mark.parametrize(
    ("written", "values"),
    [
        (["1,234.5", "12", "1,23,456"], [1234.5, 12, 123456]),
        (["1.234,5", "1.234"], [1234.5, 1234]),
        (["1\u00a0234,5", "2 000", "1'000"], [1234.5, 2000, 1000]),
        (["$1.50 ", "-$2", "$-3", "($4.25)", "5-"], [1.5, -2, -3, -4.25, -5]),
        (["12,5 €", "−3 €"], [12.5, -3]),
        (["58.1%", "2 %"], [58.1, 2]),
        (["EUR 5", "EUR 1e-2"], [5, 0.01]),
        (["１２", "+3", ".5", "6."], [12, 3, 0.5, 6]),
        (["1", "?", "NA", " ", "n/a", "-", "#DIV/0!", "2"], [1, *[NAN] * 6, 2]),
    ],
)
def test_numbers_as_people_write_them(column, written, values):
    table = column(*written)
    assert table.column("x").kind == "number"
    np.testing.assert_array_equal(table.numbers("x"), values)
    assert not any('"x"' in note for note in table.info.notes)


def test_other_columns_settle_a_doubtful_mark(read):
    assert read("a;b\n1.234;2,5\n5.678;1\n").numbers("a").tolist() == [1234, 5678]
    assert read("a;b\n1.234;2.5\n5.678;1\n").numbers("a").tolist() == [1.234, 5.678]


def test_an_ambiguous_mark_is_told_and_can_be_set(column):
    assert "ambiguous" in column("1,234", "5,678").info.notes[0]
    assert column("1.250", "12", "3.456").numbers("x").tolist() == [1250, 12, 3456]
    chosen = column("1,234", "5,678", decimal=",")
    assert (chosen.numbers("x").tolist(), chosen.info.notes) == ([1.234, 5.678], ())


@pytest.mark.parametrize(
    ("written", "told"),
    [
        (["1.5", "2,5", "3.5"], "both decimal points and decimal commas"),
        (["$1", "€2", "$3"], "different units"),
        (["5%", "0.07", "9%"], "different units"),
        (["1", "2", "about 3", "4"], '"about 3" (first in row 3)'),
        (["1", "inf", "-Infinity", "4"], "infinite"),
        (["7", "7"], "constant"),
        (["1", "2", "-999", "3"], "-999 may be a code"),
    ],
)
def test_a_note_names_the_column(column, written, told):
    table = column(*written)
    assert table.column("x").kind == "number"
    assert table.info.notes[0].startswith('"x"')
    assert told in table.info.notes[0]


def test_profile_against_numpy(column):
    values = np.random.default_rng(0).normal(size=300)
    found = column(*values, "", "inf").column("x")
    assert (found.missing, found.infinite, found.distinct) == (2, 1, 300)
    assert found.mean == pytest.approx(values.mean())
    assert found.histogram == tuple(np.histogram(values, 16)[0])
    assert found.likely_missing_code is None


def test_missing_codes_are_pointed_out_then_applied(read, cells):
    text = "t;c\n1,5;a\n-200,0;-200\n2,5;gone\n-200;a\n3;b\n"
    assert read(text).column("t").likely_missing_code == "-200"
    table = read(text, missing=("-200", "gone"))
    assert cells(table) == {"t": [1.5, None, 2.5, None, 3], "c": ["a", None, None, "a", "b"]}


def test_na_is_a_value_unless_it_marks_gaps_among_numbers(read, cells):
    assert cells(read("c,v\nNA,1\nNone,2\n?,3\n"))["c"] == ["NA", "None", None]
    assert cells(read("c,v\nNA,1\nNone,NA\nUS,3\n"))["c"] == [None, "None", "US"]


def test_coded_answers_are_categories(column):
    assert column(*["0", "1", "2", "3+"] * 10).column("x").kind == "category"


def test_spellings_of_a_level_are_one_but_stay_as_written(column, cells):
    written = ["Café Nord", "CAFÉ  NORD ", "Cafe\u0301\u00a0Nord", "Café Nord", "bar", "bar"]
    table = column(*written)
    assert cells(table)["x"] == written
    assert table.categories("x").tolist() == ["Café Nord"] * 4 + ["bar"] * 2
    assert table.categories("x").categories.tolist() == ["bar", "Café Nord"]
    assert level_key("ＳＴＲＡßＥ") == level_key("strasse") != level_key("stras se")


def test_numbers_as_categories(column):
    levels = column("10", "2.0", "", "1.5", "2", "many").categories("x")
    assert levels.categories.tolist() == ["1.5", "2", "10", "many"]
    assert levels.codes.tolist() == [2, 1, -1, 0, 1, 3]


def test_text_as_numbers(column):
    np.testing.assert_array_equal(
        column("a", "b", "$1,000.5", "", "inf").numbers("x"), [NAN, NAN, 1000.5, NAN, NAN]
    )


@pytest.mark.parametrize(
    "written",
    [
        ["2024-02-01", "2024-02-13"],
        ["01/02/2024", "13/02/2024"],
        ["2/1/2024", "2/13/2024"],
        ["01.02.24", "13.02.24"],
        ["1 Feb 2024", "February 13, 2024"],
        ["2024-02-01T01:00:00+01:00", "2024-02-13 00:00"],
    ],
)
def test_dates_as_days(column, written):
    table = column(*written, "")
    first = (date(2024, 2, 1) - date(1970, 1, 1)).days
    assert (table.column("x").kind, table.column("x").role) == ("date", "ignored")
    np.testing.assert_array_equal(table.numbers("x"), [first, first + 12, NAN])


def test_times_as_days(column):
    assert column("06:00", "18.00.00").numbers("x").tolist() == [0.25, 0.75]


@pytest.mark.parametrize(
    "written",
    [
        ["7", "007"],
        ["+4930", "12"],
        ["1.10", "1.1"],
        ["9007199254740993", "1"],
        ["1" * 25, "1" * 24 + "2"],
        ["1E5", "2"],
    ],
)
def test_ids_keep_their_digits(column, written):
    assert column(*written).as_written("x").astype(str).tolist() == written


def test_whole_numbers_stay_whole_beside_gaps(column):
    assert column("9007199254740993", "", "2").frame["x"].to_csv(index=False).split() == [
        "x",
        "9007199254740993",
        '""',
        "2",
    ]


def test_the_apostrophe_of_an_export_comes_off(read, cells):
    texts = ["=1+1", "+", "-x", "@a", "\tb", "'=c", "'d", "e'"]
    needs = [bool(re.match(FORMULA_START, text)) for text in texts]
    assert (
        needs
        == pc.match_substring_regex(pa.array(texts), FORMULA_START).to_pylist()
        == [True] * 6 + [False] * 2
    )
    rows = "".join("'" * need + f"{text},1\n" for text, need in zip(texts, needs, strict=True))
    assert cells(read("'=name,n\n" + rows))["=name"] == texts


def test_some_rows_keep_the_order_of_day_and_month_that_the_whole_column_shows(column):
    table = column("2/1/2024", "2/13/2024")
    assert take_rows(table, np.array([0])).numbers("x")[0] == table.numbers("x")[0]
