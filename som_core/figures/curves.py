"""Charts about training: its error, its schedule, and the trials of a tuning."""

from collections.abc import Sequence

import numpy as np

from som_core.figures.style import ACCENT, GREY, SUSPECT, Figure, axis, figure
from som_core.maps.plan import Plan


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


def schedule_curves(plan: Plan, now: float) -> Figure:
    """Sigma and, for online training, the learning rate, with a line at the share `now` of training."""
    times = np.linspace(0, 1, 60)
    line = {"type": "scatter", "mode": "lines", "x": times.tolist(), "hovertemplate": "%{y:.3g}"}
    lines = [line | {"name": "sigma", "y": plan.sigma_at(times).tolist(), "line": {"color": ACCENT}}]
    if plan.algorithm == "online":
        rate = {"name": "learning rate", "y": plan.rate_at(times).tolist(), "yaxis": "y2"}
        lines.append(line | rate | {"line": {"color": SUSPECT, "dash": "dash"}})
    cursor = {
        "type": "line",
        "x0": now,
        "x1": now,
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "line": {"color": GREY},
    }
    return figure(
        lines,
        shapes=[cursor],
        xaxis=axis("Training done", range=[-0.005, 1.005], tickformat=".0%"),
        yaxis=axis("Sigma", rangemode="tozero"),
        yaxis2=axis(
            "Rate", rangemode="tozero", overlaying="y", side="right", showgrid=False, tickmode="auto"
        ),
        showlegend=True,
    )


def trade_off(titles: Sequence[str], errors: np.ndarray, chosen: int) -> Figure:
    """`errors` is (trials, 2): quantization and topographic. The first trial is the automatic map."""

    def points(name: str, places: Sequence[int], **marker: object) -> dict:
        x, y = errors[list(places)].T.tolist()
        hover = "%{text}<br>Click to train it<extra></extra>"
        trace = {"type": "scatter", "mode": "markers", "name": name, "x": x, "y": y, "marker": marker}
        return trace | {
            "text": [titles[n] for n in places],
            "customdata": list(places),
            "hovertemplate": hover,
        }

    return figure(
        [
            points("tried", range(len(titles)), color=GREY, size=9),
            points("automatic", [0], color=ACCENT, size=13, symbol="diamond"),
            points("balanced", [chosen], color=SUSPECT, size=18, symbol="star"),
        ],
        xaxis=axis("Quantization error: lower fits closer"),
        yaxis=axis("Topographic error: lower is smoother", tickformat=".0%", rangemode="tozero"),
    )
