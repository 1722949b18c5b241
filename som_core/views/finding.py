"""Find a row by its ID or name, and the rows most like it."""

from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from som_core.maps.search import distances
from som_core.views.run import RunView

_CANDIDATES = 20_000


def find_rows(view: RunView, text: str, most: int = 20) -> dict[int, str]:
    """Row and name of those whose ID, name or free text holds `text`. Exact matches come first."""
    text = text.strip()
    columns = [n for n, c in view.roles.columns.items() if c.role == "id" or c.kind == "text"][:5]
    exact: dict[int, str] = {}
    holding: dict[int, str] = {}
    for column in columns:
        cells = view.remember(("text", column), partial(_as_text, view.table.as_written(column)))
        rows = np.flatnonzero(cells.str.contains(text.lower(), regex=False, na=False))
        same = rows[cells.iloc[rows].str.len() == len(text)]
        for found, some in ((exact, same[:most]), (holding, rows[:most])):
            found.update(zip(some.tolist(), view.names(some, column), strict=True))
    number = text.lower().removeprefix("row").strip()
    if view.roles.id is None and number.isdecimal():
        rows = np.flatnonzero(view.table.frame.index == int(number[:15]) - 1)
        exact.update(zip(rows.tolist(), view.names(rows), strict=True))
    return dict(list((exact | holding).items())[:most])


def _as_text(cells: pd.Series) -> pd.Series:
    return pd.Series(pa.array(cells).cast(pa.large_string()), dtype="str").str.lower()


def nearest_rows(
    view: RunView, row: int, count: int = 5, among: np.ndarray | None = None, but_for: str | None = None
) -> dict[int, float]:
    """Row and distance, nearest first, leaving the column `but_for` aside.

    A large table is searched only on the nodes nearest to the row.
    """
    nodes, weights = view.placement.nodes, view.model.weights
    if nodes[row] < 0:
        return {}
    point = view.encoded(np.array([row]))
    if but_for:
        point[:, view.model.encoder.spans[view.model.encoder.names.index(but_for)]] = np.nan
    order = np.argsort(_distances_to(point, weights), kind="stable")
    allowed = (nodes >= 0) if among is None else (nodes >= 0) & among
    allowed[row] = False
    hits = np.bincount(nodes[allowed], minlength=len(weights))[order]
    near = np.zeros(len(weights), bool)
    near[order[hits.cumsum() - hits < _CANDIDATES]] = True
    candidates = np.flatnonzero(allowed & view.rows_on(near))[: 5 * _CANDIDATES]
    if not len(candidates) or np.isnan(point).all():
        return {}
    squares = (view.encoded(candidates).astype(np.float64) - point) ** 2
    shared = (~np.isnan(squares)).sum(axis=1)
    # A row that shares few columns could look near by chance, so each one it lacks counts as a typical gap.
    typical = np.nansum(squares) / max(shared.sum(), 1)
    apart = np.sqrt(np.nansum(squares, axis=1) + typical * ((~np.isnan(point)).sum() - shared))
    best = np.argsort(apart, kind="stable")[:count]
    return dict(zip(candidates[best].tolist(), apart[best].tolist(), strict=True))


def _distances_to(point: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return distances(point, weights, np.arange(len(weights), dtype=np.int32)[None])[0]
