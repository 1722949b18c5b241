"""What was decided on the top of a file stays right when later rows differ."""

import numpy as np
import pandas as pd
import pytest

from som_core.errors import TableError
from som_core.tables.read import read_table
from som_core.tables.sources import decoding, text

ROWS, DEEP = 3000, 2500


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 4000)
    monkeypatch.setattr(text, "BLOCK_BYTES_PER_COLUMN", 1)
    monkeypatch.setattr(decoding, "SAMPLE_BYTES", 4000)


def file(deep=None, end=""):
    lines = [f"{row + 100},{row % 97}.5,{'abc'[row % 3]}\n" for row in range(ROWS)]
    lines[DEEP] = f"{deep}\n" if deep else lines[DEEP]
    return "key,x,c\n" + "".join(lines) + end


@pytest.mark.parametrize("threads", ["1", "2"])
def test_agrees_with_pandas(read, tmp_path, monkeypatch, threads):
    monkeypatch.setenv("SOM_THREADS", threads)
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=ROWS), "n": random.integers(-50, 50, ROWS)})
    frame.loc[:1500, "long"] = random.normal(
        size=1501
    )  # rows get shorter, so the first guess of their number is low
    frame.loc[::7, "x"] = np.nan
    pd.testing.assert_frame_equal(read(frame.to_csv(index=False)).frame, frame, check_exact=True)


@pytest.mark.parametrize("key", ["007", "+7", "9007199254740993", "123456789012345678901234", "A7", "7.50"])
def test_an_id_deep_in_the_file_keeps_its_digits(read, key):
    written = read(file(f"{key},1.5,a")).as_written("key").astype(str)
    assert (written[0], written[DEEP]) == ("100", key)


def test_a_fractional_id_keeps_its_trailing_zeros(read):
    table = read("Item ID,x\n" + "".join(f"1.{row},{row % 7}\n" for row in range(ROWS)))
    assert table.as_written("Item ID")[[1, 10, 100]].tolist() == ["1.1", "1.10", "1.100"]


@pytest.mark.parametrize(
    ("deep", "row", "told"),
    [
        ("7,oops,a", [7, None, "a"], "first in row 2,501"),
        ("7,NA,NA", [7, None, None], '"NA"'),
        ('7,"2,5",a', [7, 2.5, "a"], "both decimal"),
        ("7,2.5", [7, 2.5, None], "row 2,501"),
        ("7,2.5,a,b", [7, 2.5, "a"], "line 2,502"),
    ],
)
def test_a_late_surprise_is_read_and_reported(read, cells, deep, row, told):
    table = read(file(deep))
    assert [column[DEEP] for column in cells(table).values()] == row
    assert table.info.rows == ROWS
    assert told in " ".join(table.info.notes)


def test_late_thousands_change_how_the_top_is_read(read):
    assert read("n;c\n" + "1.500;a\n" * ROWS + "1.234.567;b\n").numbers("n")[[0, -1]].tolist() == [
        1500,
        1234567,
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_late_accents(read, encoding):
    assert read(file("7,1.5,Région parisienne").encode(encoding)).frame["c"][DEEP] == "Région parisienne"


def test_a_second_encoding_is_refused(read):
    with pytest.raises(TableError, match="not UTF-8"):
        read(file().replace("key", "clé").encode() + b"7,1.5,caf\xe9\n")


def test_footer_and_empty_rows(read):
    table = read(file(",,", end="\nTotal,1,\nSource: a survey\n"))
    assert table.info.rows == ROWS - 1
    assert table.frame.dtypes.tolist()[:2] == [np.int64, np.float64]


def test_blocks_are_not_cut_inside_quotes(read):
    notes = ['5" disk', '"a\nb,\n""c""\n"', '"ends in a comma,"', '""'] * 1000
    table = read("n,note\n" + "".join(f"{n},{note}\n" for n, note in enumerate(notes)))
    assert table.frame["n"].tolist() == list(range(4000))
    assert table.frame["note"].value_counts().to_dict() == dict.fromkeys(
        ['5" disk', 'a\nb,\n"c"\n', "ends in a comma,"], 1000
    )


def test_a_late_open_quote_is_refused(read):
    with pytest.raises(TableError, match="line 2,502"):
        read(file('7,1.5,"a'))


def test_an_open_quote_is_found_among_cells_that_span_lines(read):
    lines = [f'{n},"first\nsecond"\n' for n in range(ROWS)]
    lines[DEEP] = f'{DEEP},"never closed\n'
    with pytest.raises(TableError, match="line 5,002"):
        read("n,note\n" + "".join(lines))


def test_progress_rises_from_0_to_1(read):
    shares = []
    read(file("7,oops,a"), shares.append)
    assert (shares[0], shares[-1]) == (0, 1)
    assert len(shares) > 10
    assert shares == sorted(shares)


def test_progress_can_cancel(read):
    def cancel(share):
        if share > 0.2:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        read(file(), cancel)


def test_columns_that_hardly_ever_repeat():
    numbers = np.arange(110_000)
    frame = pd.DataFrame({"name": [f"C{n}" for n in numbers], "price": [f"${n:,}.50" for n in numbers]})
    frame.loc[[5, 7], :] = ["?", "ask"]
    table = read_table(frame)
    assert [(c.kind, c.role, c.missing) for c in table.info.columns] == [
        ("text", "id", 2),
        ("number", "feature", 2),
    ]
    np.testing.assert_array_equal(
        table.numbers("price"), np.where(np.isin(numbers, [5, 7]), np.nan, numbers + 0.5)
    )
    assert table.frame["name"].dropna().tolist() == frame["name"].drop([5, 7]).tolist()


def test_the_profile_of_many_fractions():
    values = np.random.default_rng(0).normal(size=110_000)
    gappy, coded = np.where(values > 1, np.nan, values), np.where(np.arange(110_000) == 1, -9999, values)
    table = read_table(pd.DataFrame({"gappy": gappy, "coded": coded}))
    found, known = table.column("gappy"), values[values <= 1]
    assert (found.missing, found.mean) == (110_000 - len(known), pytest.approx(known.mean()))
    np.testing.assert_allclose(found.histogram, np.histogram(known, 16)[0], atol=0.005 * len(known))
    assert table.column("coded").likely_missing_code == "-9999"
