"""One unusual row: why it is unusual, what ordinary rows like it hold, and the reviewer's verdict."""

import time
from typing import Any

import numpy as np
from dash import Input, State, callback, dcc, html, set_props

from som_core.runtime.records import Review, reviews_of, save_review
from som_core.runtime.workspace import StoredRun
from som_core.stability import SCALINGS, SEEDS
from som_core.tables.subset import take_rows
from som_core.views.case_details import Cause, causes_of
from som_core.views.cases import Triage
from som_core.views.finding import nearest_rows
from som_core.views.run import RunView
from som_core.wording import number, percent, shortened

from .controls import action, field, plain_table, switch, text_box
from .memory import view_of
from .page import Options, place_in, row_in, run_to_change
from .row_lists import case_columns

_VERDICTS = {"": "To review", "confirmed": "Confirmed", "cleared": "Cleared"}


def open_case(view: RunView, cases: np.ndarray, options: Options) -> int | None:
    """The row that the user opened, if it is listed; else the first."""
    row = row_in(view, options.get("case"))
    return row if row is not None and row in cases else int(cases[0]) if len(cases) else None


def case_details(run: StoredRun, view: RunView, triage: Triage, cases: np.ndarray, row: int | None) -> list:
    if row is None:
        return [html.P("No row is listed.", className="muted")]
    causes, columns = causes_of(view, row), case_columns(run, view, triage, cases)
    facts = [f"rank {columns['som_rank'][row]:,}", f"outlier score {number(view.placement.scores[row], 3)}"]
    if columns["som_times_flagged"].notna().any():
        facts.append(f"flagged in {columns['som_times_flagged'][row]} of {SEEDS * len(SCALINGS)} refits")
    bars = [
        [
            c.column,
            _bar(c.share),
            percent(c.share),
            html.Strong(shortened(c.actual, 24)),
            shortened(c.expected, 24),
        ]
        for c in causes
    ]
    usual = view.placement.scores < view.model.unusual_from
    ordinary = list(nearest_rows(view, row, 3, among=usual, but_for=causes[0].column))
    groups = columns["som_group"].fillna(0).to_numpy(int)
    group = groups[cases == row][0]
    members = cases[groups == group][:50].tolist() if group else []
    return [
        html.Div([html.H2(view.names([row])[0]), html.Small(" · ".join(facts))], className="toolbar"),
        _review_form(run, view, row),
        plain_table(["Why it is unusual", "", "Share", "This row", "Similar rows"], bars),
        _side_by_side(view, "Ordinary rows otherwise like it", ordinary, causes, linked=False),
        _side_by_side(view, f"Its group, number {group}", members, causes, linked=True),
    ]


def _bar(share: float) -> html.Span:
    return html.Span(html.I(style={"width": f"{share:.0%}"}), className="share")


def _side_by_side(
    view: RunView, title: str, rows: list[int], causes: list[Cause], linked: bool
) -> html.Table | None:
    if not rows:
        return None
    names, columns = view.names(rows), [cause.column for cause in causes[:3]]
    heads = [
        action(n, "option", "link", name="case", value=str(r)) if linked else n
        for n, r in zip(names, rows, strict=True)
    ]
    values = [_cells(view, rows, column) for column in columns]
    return plain_table(
        [title, *(shortened(column, 16) for column in columns)], zip(heads, *values, strict=True)
    )


def _cells(view: RunView, rows: list[int], column: str) -> list[str]:
    """Numbers are written as in the reasons above them."""
    if view.roles.columns[column].kind != "number":
        return [shortened(cell, 16) for cell in view.names(rows, column)]
    values = take_rows(view.table, np.array(rows)).numbers(column)
    return ["(none)" if np.isnan(value) else number(value) for value in values]


def _review_form(run: StoredRun, view: RunView, row: int) -> html.Div:
    reviews = reviews_of(run.upload, view.table.info)
    numbered = view.table.frame.index[row]
    review = Review(**reviews.loc[numbered]) if numbered in reviews.index else Review()
    if run.shared:
        return html.Div([html.Strong(_VERDICTS[review.verdict]), review.note], className="review")
    return html.Div(
        [
            switch("verdict", _VERDICTS, review.verdict),
            field("Note", text_box("review-note", review.note, debounce=True, maxLength=2_000), ""),
            dcc.Store(id="review-row", data={"run": run.id, "row": row}),
        ],
        className="review",
    )


@callback(
    Input("verdict", "value"),
    Input("review-note", "value"),
    State("review-row", "data"),
    prevent_initial_call=True,
)
def keep_review(verdict: Any, text: str, subject: dict) -> None:
    run = run_to_change(subject)
    view = view_of(run)
    numbered = int(view.table.frame.index[place_in(len(view.table.frame), subject.get("row"), "row")])
    save_review(run.upload, view.table.info, numbered, Review(verdict=verdict, note=text or ""))
    set_props("reviewed", {"data": time.time()})
