"""Separators, headers and margins of text files."""

import pytest

from som_core.errors import TableError

HEADER = "name,size,weight\n"
ROWS = "Ann,1,2.5\nBob,4,0.25\nCy,2,7\nDi,8,1.5\nEd,3,4\n"
CLEAN = {"name": ["Ann", "Bob", "Cy", "Di", "Ed"], "size": [1, 4, 2, 8, 3], "weight": [2.5, 0.25, 7, 1.5, 4]}
TEXT = HEADER + ROWS

SAME_TABLE = {
    "title": ("Sizes, 2024\n\n" + TEXT, "1 line above"),
    "padded title": ("Sizes,,\n,,\n" + TEXT, "1 line above"),
    "export details": ("Rows,5\nBy,me\n\n" + TEXT, "2 lines above"),
    "comments": ('# one, two, three\n# a 5" disk\n' + TEXT, "2 lines above"),
    "many comments": ("# remark\n" * 700 + TEXT, "700 lines above"),
    "comment among rows": (TEXT.replace("Cy", "# moved\nCy"), "1 comment line"),
    "commented header": ("# " + TEXT, "header on line 1"),
    "sep line": ("sep=:\n" + TEXT.replace(",", ":"), '":"-separated'),
    "group names": (",Body,\n" + TEXT, "1 line above"),
    "units": (HEADER + ",cm,kg\n" + ROWS, "further header row"),
    "dashes": (HEADER + "-,-,-\n" + ROWS, "further header row"),
    "descriptions": (HEADER + "Who?,How tall?,How heavy?\n" + ROWS, "further header row"),
    "header again": (TEXT.replace("Cy", HEADER + "Cy"), "1 repeated header row"),
    "empty rows": (TEXT.replace("Cy", "\n,,\n  \nCy"), "3 empty rows"),
    "doubled line ends": (TEXT.replace("\n", "\r\r\n"), "6 empty rows"),
    "empty columns": ("".join(f",{line},\n" for line in TEXT.splitlines()), "2 empty columns"),
    "separator after rows only": (HEADER + ROWS.replace("\n", ",\n"), "1 empty column"),
    "total": (TEXT + "Total,18,15.25\n", "1 row of totals"),
    "total without label": (TEXT + ",18,15.25\n", "1 row of totals"),
    "statistics": (TEXT + "Mean,3.6,3.05\nMax,8,7\n", "2 rows of totals"),
    "total and notes": (
        TEXT + "Total,18,15.25\n\nSource: a survey\nAll rights reserved\n",
        "3 rows of totals",
    ),
    "code fence": (f"```csv\n{TEXT}```\n", "1 row of totals or notes"),
    "note beside": (TEXT.replace("\n", ",,\n").replace("7,,", "7,,check this"), "notes beside"),
    "padded names": (" name , size,weight \n" + ROWS, "5 rows"),
    "space after separator": (TEXT.replace(",", ", ").replace("2.5", '"2.5"'), "Comma"),
    "aligned with spaces": (TEXT.replace(",", "   ").replace("Cy", " Cy"), "Space"),
    "doubled tab": (TEXT.replace(",", "\t").replace("Cy", "Cy\t"), "5 rows"),
    "quoted decimal commas": (
        TEXT.replace("2.5", '"2,5"').replace("0.25", '"0,25"').replace("1.5", '"1,5"'),
        "comma:",
    ),
}


@pytest.mark.parametrize(("text", "told"), SAME_TABLE.values(), ids=SAME_TABLE)
def test_reads_as_the_clean_file_and_says_how(read, cells, text, told):
    table = read(text)
    assert cells(table) == CLEAN
    assert told in table.info.summary
    assert cells(read(text, **table.info.options.model_dump())) == CLEAN


@pytest.mark.parametrize("last", ["Total,2,3", "Max,2,3", "Average,1,1", "Flo,,", "Flo,18,15.25", "NA,NA,NA"])
def test_a_last_row_that_only_resembles_a_footer_stays(read, last):
    assert read(f"{TEXT}{last}\n").info.rows == 6


@pytest.mark.parametrize("first", [",,1", "NA,NA,NA", "Flo,,", "Flo,tall,2"])
def test_a_poor_first_row_is_no_header(read, first):
    table = read(f"{HEADER}{first}\n{ROWS}")
    assert (list(table.frame), table.info.rows) == (list(CLEAN), 6)


def test_subtotals_among_the_rows_are_pointed_out(read):
    table = read(TEXT.replace("Cy", "Subtotal,5,2.75\nCy"))
    assert "may be totals" in table.info.notes[0]


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (ROWS, ["column_1", "column_2", "column_3"], 5),
        ("x,y\nx,w\nz,y\nx,y\n", ["column_1", "column_2"], 4),
        ("1,5;2,5\n3,5;4,25\n", ["column_1", "column_2"], 2),
        ("land,2019,2020\nA,1.5,2\nB,3,4\n", ["land", "2019", "2020"], 2),
        ("2019,2020,2021\n15,25,3\n3,4,5\n", ["2019", "2020", "2021"], 2),
        ("2019,1.5\n2020,2\n2021,7\n", ["column_1", "column_2"], 3),
        ("0,1,2\n.5,.2,.1\n.3,.4,.9\n", ["0", "1", "2"], 2),
        ("a,a, a ,,a_2\n1,2,3,4,1\n5,6,7,9,3\n", ["a", "a_3", "a_4", "column_4", "a_2"], 2),
        (",A,,B,\nid,x,y,x,y\nr,1,2,3,4\ns,5,3,1,1\n", ["id", "A x", "A y", "B x", "B y"], 2),
        ("#,Name,HP\n1,Ivy,45\n2,Oak,60\n", ["#", "Name", "HP"], 2),
        ("# x y z\n1 2 3.5\n2 1 4.5\n", ["x", "y", "z"], 2),
        ("name\tx\ty\nSample 1\t0.5\t2\nSample 2\t1.5\t3\n", ["name", "x", "y"], 2),
        ("n,tags\n1,a|b\n5,c|d\n2,e|f\n", ["n", "tags"], 3),
        ("Report\nx,y\n" + "1,2\n5,3\n" * 10, ["x", "y"], 20),
        ("value\n1,5\n2,25\n", ["value"], 2),
        ("name\nAnn Lee\nBob Ray\nCy Fox\n", ["name"], 3),
        ('"a" "b"\n"r1" 1 2\n"r2" 3 5\n', ["column_1", "a", "b"], 2),
        ('"a\r\nb",c\r\n1,2\r\n', ["a\nb", "c"], 1),
    ],
)
def test_names(read, text, names, rows):
    table = read(text)
    assert (list(table.frame), table.info.rows) == (names, rows)


def test_options_override_what_would_be_found(read, cells):
    assert read("land,2019,2020\nA,1,2\n", header_row=0).info.rows == 2
    assert cells(read("a,b\n7,3\n1,2\n", header_row=2)) == {"7": [1], "3": [2]}
    assert list(read("a;b,c\n1;2,3\n", separator="comma").frame) == ["a;b", "c"]
    assert cells(read("город,n\nОмск,1\n".encode("cp1251"), encoding="cp1251"))["город"] == ["Омск"]


def test_ragged_rows_are_kept_and_reported(read, cells):
    table = read(TEXT.replace("Bob,4,0.25", "Bob,4").replace("Di,8,1.5", "Di,8,1,5"))
    assert cells(table)["weight"] == [2.5, None, 7, 1, 4]
    assert "too few cells (first: row 2)" in table.info.notes[0]
    assert "on line 5" in table.info.notes[1]


@pytest.mark.parametrize("text", ["a,b\n1,5,2,5\n3,5,4,25\n", "name,height\nAnn,1,82\nBob,1,65\n"])
def test_unquoted_decimal_commas_are_refused(read, text):
    with pytest.raises(TableError, match="2 names but the rows have"):
        read(text)


@pytest.mark.parametrize("later", ["Di", '"Di"'])
def test_an_open_quote_does_not_swallow_rows(read, later):
    with pytest.raises(TableError, match="line 3 is never closed"):
        read(TEXT.replace("Bob", '"Bob').replace("Di", later))
