"""The error curve that is drawn while a map trains."""

from collections.abc import Sequence

from som_core.figures.style import ACCENT, Figure, axis, figure


def error_curve(points: Sequence[Sequence[float]]) -> Figure:
    """`points` are pairs of the share of training done and the quantization error."""
    line = {
        "type": "scatter",
        "mode": "lines",
        "x": [point[0] for point in points],
        "y": [point[1] for point in points],
        "line": {"color": ACCENT, "width": 2.5},
        "hovertemplate": "%{y:.3g} at %{x:.0%}<extra></extra>",
    }
    return figure(
        [line],
        xaxis=axis("Training done", range=[0, 1], tickformat=".0%"),
        yaxis=axis("Mean distance from a row to its node", rangemode="tozero", showticklabels=bool(points)),
        margin={"l": 56, "r": 24, "t": 12, "b": 44},
    )
