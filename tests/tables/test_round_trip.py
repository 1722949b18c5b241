"""A table written in any supported dialect reads back equal."""

import csv
import io

from hypothesis import given, settings
from hypothesis import strategies as st

from som_core.errors import SomError

WORDS = ["red", "Zürich", "two words", "a,b", "a;b", "a|b", 'say "hi"', "line\nbreak", "l'été"]
NAMES = ["age", "Größe", "unit price", "a,b", "x.y", "rate (%)", "température"]
VALUES = {
    "whole": st.integers(-(10**7), 10**7),
    "fraction": st.integers(-(10**8), 10**8).map(lambda cents: cents / 100),
    "word": st.sampled_from(WORDS),
}


@st.composite
def tables(draw):
    """The first column proves the decimal mark, and keeps rows from being empty."""
    rows = draw(st.integers(4, 12))
    first, *names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=6, unique=True))
    table = {first: [row * 7 % 5 + 0.5 for row in range(rows)]}
    for name in names:
        values = VALUES[draw(st.sampled_from(list(VALUES)))]
        rest = st.lists(values | st.none(), min_size=rows - 2, max_size=rows - 2)
        table[name] = [draw(values), draw(values), *draw(rest)]
    return table


@st.composite
def files(draw):
    table = draw(tables())
    separator, mark = draw(st.sampled_from(",;\t| ")), draw(st.sampled_from(".,"))
    grouper = draw(st.sampled_from(["", "." if mark == "," else ",", "'"]))
    gap = draw(st.sampled_from(["?", "N/A"] + [""] * (separator != " ")))
    style = draw(st.sampled_from(["{}", "${}", "{}%"]))
    line_end = draw(st.sampled_from(["\n", "\r\n", "\r"]))

    def spell(value):
        if value is None or isinstance(value, str):
            return value or gap
        return style.format(f"{value:,}".translate({ord(","): grouper, ord("."): mark}))

    text = io.StringIO()
    text.write(
        draw(st.sampled_from(["", "Report\n\n", "# made by a script\n", f"sep={separator}\n"])).replace(
            "\n", line_end
        )
    )
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    for row in [table, *zip(*table.values(), strict=True)]:
        line = io.StringIO()
        csv.writer(line, delimiter=separator, quoting=quoting).writerow(map(spell, row))
        text.write(line.getvalue().removesuffix("\r\n") + line_end)
    text.write(draw(st.sampled_from(["", line_end, separator * (len(table) - 1)])))
    return table, text.getvalue().encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])))


@settings(max_examples=200)
@given(files())
def test_round_trip(read, cells, file):
    table, content = file
    assert cells(read(content)) == table


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from([*',,,;\t \n\n\n\r"#-.12a', "2020", "NA", "inf", "Total", "1e308"]), max_size=40)
)
def test_any_text_gives_a_table_or_one_sentence(read, pieces):
    try:
        table = read("".join(pieces))
    except SomError as error:
        assert str(error).endswith(".")  # noqa: PT017
    else:
        assert table.frame.shape == (table.info.rows, len(table.info.columns))
        assert all(len(table.numbers(name)) == len(table.categories(name)) > 0 for name in table.frame)
