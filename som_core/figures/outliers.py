"""The figures of the fraud view, besides its map."""

from collections.abc import Mapping

import numpy as np

from som_core.analysis.outliers.evidence import Evidence
from som_core.figures.style import GREY, SUSPECT, Figure, axis, figure

_BINS = 30


def score_histogram(ranked: np.ndarray, budget: int) -> Figure:
    """`ranked` falls. A bar's `customdata` is the budget that would just include it."""
    low, high = float(ranked[-1]), float(ranked[min(len(ranked) // 500, budget - 1)])
    edges = np.linspace(low, high if high > low else low + 1, _BINS + 1)
    at_least = np.searchsorted(-ranked, -edges[:-1], side="right")
    counts, threshold = -np.diff(at_least, append=0), float(ranked[budget - 1])
    bars = {
        "type": "bar",
        "x": ((edges[:-1] + edges[1:]) / 2).tolist(),
        "y": np.sqrt(counts).tolist(),  # on a plain scale the tail, which matters here, would not show
        "customdata": [str(budget) for budget in at_least],
        "marker": {"color": np.where(edges[1:] >= threshold, SUSPECT, GREY).tolist()},
        "hovertemplate": "Click for the top %{customdata}<extra></extra>",
    }
    line = {"type": "line", "x0": threshold, "x1": threshold, "yref": "paper", "y0": 0, "y1": 1}
    return figure(
        [bars],
        shapes=[line | {"line": {"color": SUSPECT, "width": 1.5, "dash": "dot"}}],
        xaxis=axis(showgrid=False, nticks=4),
        yaxis=axis(visible=False),
        **{"margin": {"l": 0, "r": 0, "t": 2, "b": 18}, "bargap": 0.08, "hovermode": "x"},
    )


def precision_recall(rankings: Mapping[str, Evidence], base_rate: float) -> Figure:
    """The first ranking is ours."""
    styles = [{"color": SUSPECT, "width": 2.5}, {"color": "#0072B2", "width": 1.5}]
    hover = {"type": "scatter", "mode": "lines", "hovertemplate": "precision %{y:.0%} at recall %{x:.0%}"}
    lines = [
        hover
        | {"name": name, "line": style}
        | dict(zip("xy", np.round(found.curve(), 4).tolist(), strict=True))
        for (name, found), style in zip(rankings.items(), styles, strict=True)
    ]
    chance = hover | {
        "name": "Chance",
        "x": [0, 1],
        "y": [base_rate] * 2,
        "line": {"color": GREY, "dash": "dot"},
    }
    return figure(
        [*lines, chance],
        xaxis=axis("Recall: share of known fraud found", tickformat=".0%", range=[0, 1.02]),
        yaxis=axis("Precision", tickformat=".0%", rangemode="tozero"),
    )
