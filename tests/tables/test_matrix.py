import numpy as np
import pandas as pd
import pytest

POINTS = np.random.default_rng(0).normal(size=(8, 2))
DISTANCES = np.linalg.norm(POINTS[:, None] - POINTS, axis=2).round(4)
ITEMS = [f"item {letter}" for letter in "abcdefgh"]


def square(values):
    return pd.DataFrame(values, ITEMS, ITEMS)


@pytest.mark.parametrize("both_axes", [True, False])
@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (DISTANCES, "distance"),
        (np.exp(-DISTANCES), "similarity"),
        (np.exp(-DISTANCES) - np.eye(8), "similarity"),
        (np.where(np.tri(8), DISTANCES, np.nan), "distance"),
    ],
    ids=["distance", "similarity", "zero diagonal", "triangle"],
)
def test_recognised(read, values, kind, both_axes):
    table = read(square(values).to_csv(index=both_axes))
    assert table.info.matrix == kind
    assert [column.role for column in table.info.columns] == ["id"] + ["feature"] * 8
    assert table.frame.iloc[:, 0].tolist() == list(table.frame)[1:] == ITEMS
    np.testing.assert_array_equal(table.frame[ITEMS], np.where(np.isnan(values), values.T, values))


def test_columns_follow_the_order_of_the_rows(read):
    table = read(square(DISTANCES)[ITEMS[::-1]].to_csv())
    np.testing.assert_array_equal(table.frame.iloc[:, 1:], DISTANCES)


def test_asymmetry_is_reported(read):
    values = DISTANCES.copy()
    values[1, 4] += 1
    (note,) = read(square(values).to_csv()).info.notes
    assert 'not symmetric: the largest difference is between "item b" and "item e"' in note


def test_a_table_that_happens_to_be_square_is_no_matrix(read):
    assert read(square(np.random.default_rng(1).normal(size=(8, 8))).to_csv(index=False)).info.matrix is None


def test_the_names_may_come_last_and_other_text_may_describe_the_items(read):
    table = read(square(DISTANCES).assign(name=ITEMS, group=list("xy" * 4)).iloc[:, ::-1].to_csv(index=False))
    assert (table.info.matrix, list(table.frame)) == ("distance", ["name", *ITEMS, "group"])
    assert [column.role for column in table.info.columns] == ["id", *["feature"] * 8, "ignored"]
