"""The Segments page's right-hand panel: each segment described, and the segments compared."""

import pandas as pd
from dash import html

from som_core.analysis.profiles import profile_of
from som_core.figures.segments import comparison_heatmap
from som_core.figures.style import segment_colour
from som_core.runtime import store
from som_core.runtime.records import segment_check
from som_core.runtime.workspace import StoredRun
from som_core.views.run import RunView
from som_core.views.segments import (
    compared_with_k_means,
    label_agreement,
    label_counts,
    rules_of,
    sampled_rows,
    trained_summaries,
)
from som_core.views.selection import selection_text
from som_core.wording import percent, shortened

from .controls import action, field, graph, plain_table, text_box
from .memory import view_of
from .profile_panel import written

TABS = {"list": "Describe", "heatmap": "Compare", "label": "Label", "k-means": "k-means"}
_RULES = (
    "A rule's precision is the share of its rows that are in the segment, "
    "and its coverage the share of the segment that it finds."
)
_AGREEMENT = "Agreement is the adjusted Rand index: 1 is the same division, and 0 is chance."


def segment_tab(run: StoredRun, tab: str) -> list:
    view = view_of(run)
    if tab == "heatmap":
        return _heatmap(view)
    if tab == "label" and view.label:
        parts = _against_label(view)
    else:
        parts = _against_k_means(view) if tab == "k-means" else _cards(run, view)
    measured = len(sampled_rows(view))
    sampled = f"Rules, agreement and k-means are measured on a sample of {measured:,} rows."
    return [*parts, html.Small(sampled) if measured < view.model.hits.sum() else None]


def _cards(run: StoredRun, view: RunView) -> list:
    segments, check = view.model.segments, store.get_check(segment_check(run.id, view.model.segments))
    counts = label_counts(view) if view.label else None
    cards = []
    for number, (name, rule) in enumerate(zip(segments.names, rules_of(view), strict=True)):
        chosen = segments.of_node == number
        box = text_box(
            {"segment-name": f"{segments.key}:{number}"},
            name,
            debounce=True,
            maxLength=100,
            readOnly=run.shared,
        )
        select = action("Select", "select", "quiet small", nodes=selection_text(chosen))
        lines = [
            html.Div([field(f"Segment {number}", box, ""), select], className="toolbar"),
            _line("Members", ", ".join(view.names(view.rows_on(chosen)))) if view.few_named_rows else None,
            written(profile_of(chosen, view.model.hits, trained_summaries(view))),
            _line(view.label, _rates(counts.loc[number])) if counts is not None else None,
            _line("Rule", rule.sentence) if rule else None,
            _line("Stability", _stability(check["segments"][number])) if check else None,
        ]
        cards.append(html.Div(lines, className="segment", style={"--key": segment_colour(number)}))
    return [*cards, html.Small(_RULES, hidden=len(cards) < 2)]


def _line(title: str | None, text: str) -> html.P:
    return html.P([html.Strong(f"{title}: "), text])


def _rates(counts: pd.Series) -> str:
    top = counts[counts > 0].nlargest(4)
    return " · ".join(f"{percent(n / counts.sum())} “{level}”" for level, n in top.items()) or "not known"


def _stability(overlap: float) -> str:
    verdict = "stable" if overlap >= 0.75 else "roughly stable" if overlap >= 0.5 else "unstable"
    return f"{verdict}; refits find it again with {overlap:.0%} overlap"


def _heatmap(view: RunView) -> list:
    segments = view.model.segments
    figure = comparison_heatmap(segments.of_node, segments.names, view.overview.summaries)
    key = html.Small("Means and shares. Orange is above the whole table's, and blue below.")
    return [key, graph("segment-heatmap", figure, height=figure["layout"]["height"])]


def _against_label(view: RunView) -> list:
    counts, found = label_counts(view), label_agreement(view)
    lines = [
        [f"{number}: {name}", *(f"{n:,}" for n in counts.loc[number])]
        for number, name in enumerate(view.model.segments.names)
    ]
    scores = {"The segments": found.segments, f"The best single column, {found.column}": found.of_column}
    return [
        html.H2(f"Rows by segment and {view.label}"),
        plain_table(["Segment", *(shortened(level, 14) for level in counts)], lines, "wide"),
        plain_table(
            [f"Agreement with {view.label}", ""], [[title, f"{score:.2f}"] for title, score in scores.items()]
        ),
        html.Small(_AGREEMENT),
    ]


def _against_k_means(view: RunView) -> list:
    ours, theirs = compared_with_k_means(view)
    measures = {"Silhouette": (ours.silhouette, theirs.silhouette)}
    measures[f"Agreement with {view.label}"] = (ours.agreement, theirs.agreement)
    lines = [
        [
            title,
            f"{a:.2f}",
            f"{b:.2f}",
            "tie" if round(a, 2) == round(b, 2) else "segments" if a > b else "k-means",
        ]
        for title, (a, b) in measures.items()
        if a is not None and b is not None
    ]
    return [
        html.H2(f"k-means on the rows, with k = {len(view.model.segments.names)}"),
        plain_table(["", "Segments", "k-means", "Higher"], lines),
        html.Small(f"The silhouette rewards round, compact groups, as k-means seeks them. {_AGREEMENT}"),
        html.Div(
            action("Show its clusters and centroids on the map", "option", name="layer", value="k-means")
        ),
    ]
