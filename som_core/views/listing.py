"""Sort and filter a list of rows, for the table on a page and for its download."""

import operator
from collections.abc import Mapping
from typing import Literal

import numpy as np
import pandas as pd

from som_core.choices import Choices
from som_core.errors import SettingError
from som_core.views.run import RunView

_COMPARISONS = {
    "equals": operator.eq,
    "notEqual": operator.ne,
    "lessThan": operator.lt,
    "greaterThan": operator.gt,
}


class Filter(Choices):
    column: str
    test: Literal["equals", "notEqual", "lessThan", "greaterThan", "inRange", "contains", "blank", "notBlank"]
    value: float | str | None = None
    upper: float | None = None


class Arrangement(Choices):
    sort: str | None = None
    descending: bool = False
    filters: tuple[Filter, ...] = ()


def arrange(view: RunView, rows: np.ndarray, how: Arrangement, extra: Mapping[str, pd.Series]) -> np.ndarray:
    """`extra` holds further columns, with one value for each of `rows` and indexed by them."""
    for each in how.filters:
        cells = (
            extra[each.column].loc[rows] if each.column in extra else cells_of(view, each.column).iloc[rows]
        )
        rows = rows[_passes(cells, each)]
    if how.sort is None:
        return rows
    if how.sort in extra:
        return rows[_order(extra[how.sort].loc[rows], how.descending)]
    cells = cells_of(view, how.sort)
    if len(rows) < 50_000:
        return rows[_order(cells.iloc[rows], how.descending)]
    order = view.remember(("order", how.sort, how.descending), lambda: _order(cells, how.descending))
    listed = np.zeros(len(cells), bool)
    listed[rows] = True
    return order[listed[order]]


def cells_of(view: RunView, column: str) -> pd.Series:
    if column == "som_outlier_score":
        return pd.Series(view.placement.scores, copy=False)
    if column not in view.roles.columns:
        raise SettingError("The table has no such column to sort or filter by.")
    return (
        view.table.as_written(column)
        if view.roles.columns[column].role == "id" or view.table.column(column).padded
        else view.table.frame[column]
    )


def _order(cells: pd.Series, descending: bool) -> np.ndarray:
    """Stable, with gaps last."""
    cells = cells.reset_index(drop=True)
    if isinstance(cells.dtype, pd.CategoricalDtype):
        cells = cells.cat.reorder_categories(
            sorted(cells.cat.categories, key=lambda level: str(level).lower())
        )
    return cells.sort_values(ascending=not descending, kind="stable").index.to_numpy(np.int32)


def _passes(cells: pd.Series, each: Filter) -> np.ndarray:
    if each.test in ("blank", "notBlank"):
        return cells.isna().to_numpy() == (each.test == "blank")
    if isinstance(each.value, str) and each.test != "inRange":
        text, wanted = cells.astype("str").str.lower(), each.value.lower()
        passed = (
            text.str.contains(wanted, regex=False)
            if each.test == "contains"
            else _COMPARISONS[each.test](text, wanted)
        )
    elif cells.dtype.kind not in "iuf" or not isinstance(each.value, float) or each.test == "contains":
        raise SettingError(f"That filter does not fit the column {each.column}.")
    elif each.test == "inRange":
        passed = cells.between(each.value, np.inf if each.upper is None else each.upper)
    else:
        passed = _COMPARISONS[each.test](cells, each.value)
    return passed.fillna(False).to_numpy(bool)
