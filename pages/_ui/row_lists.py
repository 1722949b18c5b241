"""From a request's options to the rows that it lists, as pages for the table and as frames for a download."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from som_core.errors import SettingError
from som_core.runtime import store
from som_core.runtime.records import outlier_check, reviews_of, segment_check
from som_core.runtime.workspace import StoredRun
from som_core.views.case_details import groups_among, times_flagged
from som_core.views.cases import Triage, budget_rows, listed_cases, ranked_rows, ranking_values
from som_core.views.listing import Arrangement, arrange, cells_of
from som_core.views.run import RunView
from som_core.views.selection import selected_nodes

from .access import workspace
from .memory import view_of
from .page import read_as

PAGE_ROWS = 100
MOST_SHOWN = 300  # columns in a table on a page; a download has all
_EXPORT_ROWS = 100_000


@dataclass(frozen=True)
class Shown:
    name: str
    title: str
    numeric: bool
    width: int | None = None
    arrangeable: bool = True


def shown_columns(view: RunView, cases: bool) -> list[Shown]:
    """The row's name and label come first, since the table is often narrow."""
    first = [name for name in (view.roles.id, view.roles.label) if name]
    names = first + [name for name in view.roles.columns if name not in first and not name.startswith("som_")]
    own = [Shown(name, name, cells_of(view, name).dtype.kind in "iuf") for name in names[:MOST_SHOWN]]
    if view.roles.id is None:
        own.insert(0, Shown("som_number", "Row", True, 72, arrangeable=False))
    if not cases:
        return [*own, Shown("som_outlier_score", "Outlier score", True)]
    lead = 1 + bool(view.roles.label)
    return [
        Shown("som_rank", "Rank", True, 58),
        replace(own[0], width=own[0].width or 108),
        Shown("som_ranked_by", "Score", True, 64),
        Shown("som_review", "Review", False, 84),
        Shown("som_outlier_reason", "Why", False, 460, arrangeable=False),
        *own[1:lead],
        Shown("som_group", "Group", True, 72),
        Shown("som_times_flagged", "Flagged in refits", True),
        Shown("som_review_note", "Note", False, 200),
        *own[lead:],
    ]


@dataclass(frozen=True)
class RowList:
    run: StoredRun
    view: RunView
    title: str
    rows: np.ndarray  # places in the run, in the order shown
    extra: dict[str, pd.Series]  # columns that only this list has, indexed by place

    @property
    def cases(self) -> bool:
        return "som_rank" in self.extra

    def page(self, start: int) -> list[dict[str, Any]]:
        rows = self.rows[start : start + PAGE_ROWS]
        frame = self._frame(rows)
        names = [column.name for column in shown_columns(self.view, self.cases)]
        shown = frame.reindex(columns=names)
        if "som_number" in names:
            shown["som_number"] = frame.index + 1
        records = as_records(shown)
        return [record | {"row": row} for record, row in zip(records, rows.tolist(), strict=True)]

    def frames(self) -> Iterator[pd.DataFrame]:
        for start in range(0, max(len(self.rows), 1), _EXPORT_ROWS):
            yield self._frame(self.rows[start : start + _EXPORT_ROWS])

    def _frame(self, rows: np.ndarray) -> pd.DataFrame:
        frame = self.view.scored(rows, explain_all=self.cases)
        extra = {name: cells.loc[rows].array for name, cells in self.extra.items()}
        kept = frame.drop(columns=list(extra), errors="ignore")
        return pd.concat([kept, pd.DataFrame(extra, frame.index)], axis=1)


def as_records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """For the grid: fields `c0`, `c1`, ..., with only what JSON can carry."""
    cells = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    return [{f"c{place}": _plain(cell) for place, cell in enumerate(row)} for row in cells]


def _plain(cell: Any) -> Any:
    exact = type(cell) in (int, float) and abs(cell) < 2**53
    return cell if cell is None or exact else str(cell)


def case_columns(run: StoredRun, view: RunView, triage: Triage, cases: np.ndarray) -> dict[str, pd.Series]:
    groups = pd.Series(groups_among(view, cases), cases, "Int64")
    flagged = pd.Series(pd.NA, cases, "Int64")
    if check := store.get_check(outlier_check(run.id)):
        budget = budget_rows(triage.budget, len(ranked_rows(view, triage)))
        flagged = pd.Series(times_flagged(view, triage, check["scores"], cases, budget), cases, "Int64")
    return {
        "som_rank": pd.Series(np.arange(1, len(cases) + 1), cases),
        "som_ranked_by": pd.Series(ranking_values(view, triage.ranking)[cases].astype(np.float64), cases),
        "som_group": groups.mask(groups == 0),
        "som_times_flagged": flagged,
    }


def _review_columns(run: StoredRun, view: RunView, rows: np.ndarray, always: bool) -> dict[str, pd.Series]:
    reviews = reviews_of(run.upload, view.table.info)
    if reviews.empty and not always:
        return {}
    places = reviews.index.get_indexer(view.table.frame.index[rows])
    return {
        title: pd.Series(
            pd.array([text or None for text in reviews[name]], "str").take(places, allow_fill=True), rows
        )
        for title, name in (("som_review", "verdict"), ("som_review_note", "note"))
    }


def row_list(options: Mapping[str, str]) -> RowList:
    run = workspace().viewed_run(options.get("run", ""))
    view = view_of(run)
    chosen = selected_nodes(options.get("nodes"), view.grid.size)
    extra: dict[str, pd.Series] = {}
    if options.get("list") == "cases":
        triage = read_as(Triage, dict(options.items()))
        title, rows = "unusual-rows", listed_cases(view, triage, chosen)
        extra = case_columns(run, view, triage, rows)
    elif chosen.any():
        title, rows = "selection", np.flatnonzero(view.rows_on(chosen))
    else:
        title, rows = "scored", np.arange(len(view.placement.nodes))
    extra |= _review_columns(run, view, rows, always=bool(extra))
    if check := store.get_check(segment_check(run.id, view.model.segments)):
        extra["som_segment_stability"] = pd.Series(check["rows"][rows].astype(np.float64).round(3), rows)
    try:
        how = Arrangement(**json.loads(options.get("arrangement") or "{}"))
    except (json.JSONDecodeError, TypeError):
        raise SettingError("The sorting and filters in this address are damaged.") from None
    return RowList(run, view, title, arrange(view, rows, how, extra), extra)
