import csv

import pandas as pd
import pytest

from som_core.tables.export import csv_pieces, write_rows
from som_core.tables.read import read_table

TEXTS = ["=1+1", "+a", "-b", "@c", "'=d", "e=f", 'say "hi", twice', "é\nlines"]


def test_a_spreadsheet_runs_no_text_and_the_reader_gets_it_back(tmp_path):
    frame = pd.DataFrame({"=head": TEXTS, "n": [-1.5] * 8, "c": pd.Categorical(["=x", "y"] * 4)})
    write_rows(frame, tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        texts, numbers, levels = zip(*csv.reader(file), strict=True)
    assert texts == ("'=head", "'=1+1", "'+a", "'-b", "'@c", "''=d", *TEXTS[5:])
    assert (numbers[1], levels[1]) == ("-1.5", "'=x")
    assert read_table(tmp_path / "out.csv").frame["=head"].tolist() == TEXTS


def test_several_frames_make_one_file_with_one_header():
    frames = [pd.DataFrame({"a": []}), pd.DataFrame({"a": [1]}), pd.DataFrame({"a": [2]})]
    assert b"".join(csv_pieces(frames)).decode("utf-8-sig").split() == ['"a"', "1", "2"]


def test_parquet_keeps_text_as_it_is(tmp_path):
    write_rows(pd.DataFrame({"t": TEXTS}), tmp_path / "out.parquet")
    assert pd.read_parquet(tmp_path / "out.parquet").t.tolist() == TEXTS


def test_a_failed_export_leaves_the_old_file(tmp_path):
    (tmp_path / "out.csv").write_text("old")
    with pytest.raises(ValueError, match="convert"):
        write_rows(pd.DataFrame({"a": [object()]}), tmp_path / "out.csv")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.csv", "old")]


def test_a_duration_is_written_with_its_units(tmp_path):
    waits = pd.to_timedelta([90, None, 86_400], "s")
    write_rows(pd.DataFrame({"wait": waits, "n": 1}), tmp_path / "out.csv")
    assert pd.to_timedelta(pd.read_csv(tmp_path / "out.csv").wait).tolist() == waits.tolist()
