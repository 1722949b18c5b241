"""The figures of the Segments page, besides its map."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from som_core.analysis.summaries import AnySummary, NumberSummary, ratio
from som_core.figures.style import ACCENT, GREY, INK, Figure, axis, figure, plain
from som_core.maps.grid import Grid
from som_core.wording import brief, percent

_DIVERGING = [[0, "#6aa5d6"], [0.5, "#f7f7f7"], [1, "#ef9a54"]]  # pale enough for dark text
_MOST_LINES = 40


def evidence_bars(counts: Sequence[int], evidence: Sequence[float], suggested: int) -> Figure:
    bars = {
        **{"type": "bar", "x": list(counts), "y": list(evidence), "customdata": list(counts)},
        "marker": {"color": [ACCENT if count == suggested else GREY for count in counts]},
        "hovertemplate": "%{x} segments: %{y:.2f}<extra></extra>",
    }
    ticks = axis(showgrid=False, dtick=1 + len(counts) // 7, tickangle=0)
    return figure(
        [bars],
        xaxis=ticks,
        yaxis=axis(visible=False, range=[0, 1]),
        margin={"l": 0, "r": 0, "t": 2, "b": 18},
        hovermode="x",
    )


def badges(grid: Grid, nodes: np.ndarray, texts: Sequence[str], name: str | None = None) -> dict:
    """A trace with a short text on some nodes. With a `name` it is dark, and in the legend."""
    x, y = grid.positions[nodes].T.tolist()
    ink, paper = ("#fff", INK) if name else (INK, "#fff")
    return {
        **{
            "type": "scatter",
            "mode": "markers+text",
            "x": x,
            "y": y,
            "text": list(texts),
            "hoverinfo": "skip",
        },
        "marker": {"size": 24, "color": paper, "line": {"color": ink, "width": 1}},
        **{"textfont": {"color": ink, "size": 12, "weight": 600}, "name": name, "showlegend": bool(name)},
    }


def middle_nodes(grid: Grid, of_node: np.ndarray) -> np.ndarray:
    """For each segment, its node that lies nearest to its centre."""
    members = [np.flatnonzero(of_node == n) for n in range(of_node.max() + 1)]
    places = [grid.positions[nodes] for nodes in members]
    return np.array(
        [
            n[((p - np.median(p, axis=0)) ** 2).sum(axis=1).argmin()]
            for n, p in zip(members, places, strict=True)
        ]
    )


def comparison_heatmap(of_node: np.ndarray, names: Sequence[str], summaries: Sequence[AnySummary]) -> Figure:
    """Means and shares in their own units, coloured by how many standard deviations they are from the whole."""
    member = (of_node == np.arange(len(names))[:, None]).astype(float)
    lines = [line for summary in summaries for line in _lines(summary, member)]
    lines = sorted(lines, key=lambda line: -np.nansum(line[1] ** 2))[:_MOST_LINES]
    texts = [line[2] for line in lines]
    heatmap = {
        "type": "heatmap",
        "z": [line[1].round(3).tolist() for line in lines],
        "text": texts,
        "hovertext": [
            [f"{plain(name)}<br>{plain(title)}: {text}" for name, text in zip(names, row, strict=True)]
            for title, _, row in lines
        ],
        **{"texttemplate": "%{text}" if len(names) <= 10 else "", "textfont": {"color": INK, "size": 11}},
        **{"hoverinfo": "text", "colorscale": _DIVERGING, "zmin": -1.5, "zmax": 1.5, "showscale": False},
        **{"xgap": 2, "ygap": 2},
    }
    titles: dict[str, Any] = {
        "tickvals": list(range(len(lines))),
        "ticktext": [plain(line[0], 30) for line in lines],
    }
    return figure(
        [heatmap],
        xaxis=axis("Segment", side="top", dtick=1, showgrid=False),
        yaxis=axis(autorange="reversed", showgrid=False, **titles),
        **{"margin": {"l": 8, "r": 0, "t": 44, "b": 0}, "height": 50 + 24 * len(lines)},
    )


def _lines(summary: AnySummary, member: np.ndarray) -> list[tuple[str, np.ndarray, list[str]]]:
    """Title, deviations and texts: one line for a number, and one for each common level of a category."""
    sizes, total = member @ summary.present, max(summary.present.sum(), 1)
    if isinstance(summary, NumberSummary):
        means = summary.low + ratio(member @ summary.sums, sizes)
        return [
            (
                summary.name,
                (means - summary.mean) / summary.spread,
                [brief(m) if m == m else "" for m in means],
            )
        ]
    usual, lines = summary.counts.sum(axis=0) / total, []
    common = np.argsort(-usual, kind="stable")[: np.count_nonzero(usual)]
    for level in common[1:] if len(common) == 2 else common[:4]:
        shares = ratio(member @ summary.counts[:, level], sizes)
        deviations = (shares - usual[level]) / (np.sqrt(usual[level] * (1 - usual[level])) or 1)
        texts = [percent(round(share, 2)) if share == share else "" for share in shares]
        lines.append((f"{summary.name}: {summary.levels[level]}", deviations, texts))
    return lines
