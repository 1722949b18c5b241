"""Every public file reads as expected.json says."""

import json
import re

import numpy as np
import pandas as pd

from som_core.tables.read import read_table


def our_name(name, has_header):
    unnamed = re.fullmatch(r"Unnamed: (\d+)" if has_header else r"(\d+)", str(name))
    return f"column_{int(unnamed[1]) + 1}" if unnamed else name.strip()


def reference(path, arguments):
    """By pandas, with the arguments that fit the file."""
    if path.suffix == ".xlsx":
        return pd.read_excel(path, engine="openpyxl", **arguments)
    frame = pd.read_csv(path, **arguments).dropna(how="all")
    return frame.set_axis([our_name(name, "header" not in arguments) for name in frame], axis=1)


def test_every_file(shared_data, subtests):
    for file, expected in json.loads((shared_data / "expected.json").read_text(encoding="utf-8")).items():
        with subtests.test(file):
            arguments = {key: value for key, value in expected["pandas_arguments"].items() if value != [-200]}
            table, frame = read_table(shared_data / file), reference(shared_data / file, arguments)
            has_header = "header" not in arguments
            assert table.info.rows == expected["rows"]
            labels = [] if expected["label"] is None else [our_name(expected["label"], has_header)]
            assert [column.name for column in table.info.columns if column.role == "label"] == labels
            assert bool(table.info.matrix) == ("matrix" in file)
            numbers = expected["number_columns"]
            for name in frame if numbers == "all" else (our_name(name, has_header) for name in numbers):
                values = frame[name].replace(r"[$%, ]", "", regex=True).astype(float)
                assert table.column(name).kind == "number"
                np.testing.assert_allclose(table.numbers(name), values, rtol=1e-12, err_msg=name)
            for name in expected["other_columns"]:
                assert table.column(our_name(name, has_header)).kind != "number"
