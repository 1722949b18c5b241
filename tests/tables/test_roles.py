import numpy as np
import pandas as pd
import pytest

from som_core.tables.read import read_table

ROWS = 60
RANDOM = np.random.default_rng(0)
MEASURES = {name: RANDOM.normal(size=ROWS) for name in ("u", "v", "w")}
DISTINCT = RANDOM.permutation(10_000)[:ROWS] + 30_000
CLASSES = np.arange(ROWS) % 3


def roles(**columns):
    return {column.name: column.role for column in read_table(pd.DataFrame(columns)).info.columns}


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("CustomerID", DISTINCT, "id"),
        ("customerid", DISTINCT, "id"),
        ("Policy Number", DISTINCT, "id"),
        ("n", np.arange(ROWS) + 1, "id"),
        ("x", [f"{n:07}" for n in DISTINCT], "id"),
        ("town", [f"Town {n}" for n in DISTINCT], "id"),
        ("income", DISTINCT, "feature"),
        ("income", np.sort(DISTINCT), "feature"),
        ("paid", DISTINCT, "feature"),
        ("number of sales", DISTINCT, "feature"),
        ("year", np.arange(ROWS) + 1960, "feature"),
        ("zip", DISTINCT // 100, "ignored"),
        ("branch", [f"{n % 30 * 700:05}" for n in range(ROWS)], "ignored"),
        ("Order Date", DISTINCT + 10_000, "ignored"),
        ("created_at", DISTINCT + 1_700_000_000.5, "ignored"),
        ("sales to date", DISTINCT * 3, "feature"),
        ("remark", [f"the customer called us about order {n}" for n in DISTINCT], "ignored"),
        ("day", pd.date_range("2024-01-01", periods=ROWS), "ignored"),
        ("x", [5] * ROWS, "ignored"),
        ("x", [None] * ROWS, "ignored"),
        ("som_segment", CLASSES, "ignored"),
        ("target", CLASSES, "label"),
        ("is_fraud", CLASSES % 2, "label"),
        ("target", MEASURES["u"] * 2, "feature"),
    ],
)
def test_role_of_a_first_column(name, values, role):
    column = read_table(pd.DataFrame({name: values} | MEASURES)).column(name)
    assert column.role == role
    assert bool(column.reason) == (role != "feature")


def test_a_last_column_of_few_values_is_the_label_unless_another_is_named_so():
    assert roles(**MEASURES, kind=CLASSES)["kind"] == "label"
    assert roles(**MEASURES, kind=CLASSES, som_row=CLASSES)["kind"] == "label"
    assert roles(churn=CLASSES % 2, **MEASURES, kind=CLASSES) == dict.fromkeys(
        [*MEASURES, "kind"], "feature"
    ) | {"churn": "label"}


def test_no_label_among_columns_that_are_all_alike():
    assert set(roles(a=CLASSES, b=CLASSES[::-1], c=CLASSES).values()) == {"feature"}


def test_a_total_beside_the_table_is_left_out():
    assert roles(**MEASURES, Total=sum(MEASURES.values()))["Total"] == "ignored"
    assert roles(**MEASURES, Total=MEASURES["u"] ** 2)["Total"] == "feature"


def test_integers_that_look_like_codes():
    table = read_table(pd.DataFrame({"zone": CLASSES + 1, "n_children": CLASSES, "amount": DISTINCT}))
    assert [column.looks_like_codes for column in table.info.columns] == [True, False, False]
