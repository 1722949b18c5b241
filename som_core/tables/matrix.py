"""Recognise a square table of items against themselves."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from som_core.tables.kinds import Typed
from som_core.tables.levels import level_key
from som_core.tables.phrases import quote
from som_core.tables.table import MatrixKind

FEWEST_ITEMS = 3
MOST_PROBED = 300


@dataclass(frozen=True)
class Matrix:
    kind: MatrixKind
    columns: dict[str, Typed]  # the items' names, then one column for each row, in the order of the rows
    items: list[str]  # the names of those; any further columns describe the items
    notes: tuple[str, ...]


def find_matrix(columns: dict[str, Typed]) -> Matrix | None:
    names = list(columns)
    size = len(columns[names[0]].values)
    if not FEWEST_ITEMS <= size <= len(names):
        return None
    numbers = [name for name in names if columns[name].kind == "number" or columns[name].values.isna().all()]
    if len(numbers) == len(names) == size + 1:  # the items may be numbered
        numbers = numbers[1:]
    if len(numbers) != size:
        return None
    others = sorted(set(names).difference(numbers), key=names.index)
    orders = ((name, _in_row_order(numbers, columns[name])) for name in others)
    corner, matched = next(((name, order) for name, order in orders if order), (None, None))
    if not matched and others:
        if others != names[:1]:
            return None
        corner = others[0]
    items = matched or numbers
    values = np.column_stack([_finite(columns[name]) for name in items])
    mirrored = np.isnan(values) & ~np.isnan(values.T)
    if not matched and not ((not corner or columns[corner].kind != "number") and _looks_square(values)):
        return None
    result = {corner: columns[corner]} if corner else _name_column(items)
    result |= {name: columns[name] for name in [*items, *others]}
    notes = _asymmetry(values, items)
    if mirrored.any():
        values = np.where(mirrored, values.T, values)
        result |= {name: Typed("number", pd.Series(values[:, i])) for i, name in enumerate(items)}
        notes += ("Gaps in the matrix were filled from the other side of its diagonal.",)
    return Matrix(_kind(values), result, items, notes)


def _finite(column: Typed) -> np.ndarray:
    if column.kind != "number":
        return np.full(len(column.values), np.nan)
    values = column.values.to_numpy(np.float64, na_value=np.nan)
    return np.where(np.abs(values) < 1e100, values, np.nan)


def _name_column(items: list[str]) -> dict[str, Typed]:
    name = "item"
    while name in items:
        name += "_"
    return {name: Typed("text", pd.Series(items, dtype="str"))}


def _in_row_order(items: Sequence[str], row_names: Typed) -> list[str] | None:
    """The columns in the order of the rows, if both axes have the same names. R writes "a b" as "a.b"."""
    by_key = {_key(name): name for name in items}
    keys = [_key(str(name)) for name in row_names.values]
    return [by_key[key] for key in keys] if sorted(keys) == sorted(by_key) else None


def _key(name: str) -> str:
    return re.sub(r"^x(?=\d)|[\W_]", "", level_key(name))


def _looks_square(values: np.ndarray) -> bool:
    """Without names to go by: symmetric, or nearly so or triangular with one value down the diagonal."""
    above = np.triu_indices(len(values), 1)
    upper, lower = values[above], values.T[above]
    level_diagonal = len(np.unique(values.diagonal())) == 1
    if np.isnan(upper).all() != np.isnan(lower).all():
        return level_diagonal
    both = ~np.isnan(upper + lower)
    if 2 * both.sum() <= len(both):
        return False
    mismatch, spread = np.abs(upper - lower)[both].mean(), upper[both].std()
    return bool(spread > 0 and mismatch <= spread * (0.4 if level_diagonal else 1e-6))


def _asymmetry(values: np.ndarray, items: Sequence[str]) -> tuple[str, ...]:
    difference = np.nan_to_num(np.abs(values - values.T))
    row, column = np.unravel_index(difference.argmax(), difference.shape)
    if difference[row, column] <= 1e-9 * np.nan_to_num(np.abs(values)).max():
        return ()
    return (
        f"The matrix is not symmetric: the largest difference is between {quote(items[row])} and "
        f"{quote(items[column])}, {values[row, column]:g} one way and {values[column, row]:g} the other.",
    )


def _kind(values: np.ndarray) -> MatrixKind:
    values = values[:: 1 + len(values) // MOST_PROBED, :: 1 + len(values) // MOST_PROBED]
    diagonal = np.nan_to_num(values.diagonal())
    others = np.where(np.eye(len(values), dtype=bool), np.nan, values)
    known = ~np.isnan(others)
    if not known.any():
        return "distance"
    if diagonal.any():
        return "similarity" if diagonal.mean() > others[known].mean() else "distance"
    # A zero diagonal says nothing. But alike items relate alike to all third items, so
    # the difference between two rows grows with a distance and shrinks with a similarity.
    unlike = np.array([np.nansum(np.abs(others - row), axis=1) for row in others])[known]
    spread = unlike.std() * others[known].std()
    agreement = np.mean((unlike - unlike.mean()) * others[known]) / spread if spread else 0
    return "similarity" if len(values) > 4 and agreement < -0.2 else "distance"
