"""What all figures share: colours, type, and text that stays text."""

import html
from typing import Any

from plotly.colors import sample_colorscale

from som_core.wording import shortened

Figure = dict[str, Any]

INK = "#1c2430"
FAINT = "rgba(128,138,152,0.35)"
GREY = "#9aa7b8"
ACCENT = "#2563c9"
SELECTED = "#d6187a"
SUSPECT = "#e8590c"
FONT = "system-ui, -apple-system, 'Segoe UI', Roboto, Arial, sans-serif"

# By default Plotly's toolbar offers to send the chart to Plotly's cloud.
GRAPH_CONFIG: Any = {"showSendToCloud": False, "displaylogo": False, "displayModeBar": False}

# Okabe and Ito's palette, then Tol's: both are safe for colour-blind readers. Classes differ by shape too.
_CLASSES = "#E69F00 #0072B2 #009E73 #CC79A7 #D55E00 #56B4E9 #F0E442 #332288 #882255 #999933 #44AA99 #555555"
_SEGMENTS = "#77AADD #EE8866 #44BB99 #EEDD88 #FFAABB #99DDFF #BBCC33 #AA88CC #AAAA00 #CC9966 #88BBAA #BBBBBB"


def _ramp(*colours: str) -> list[str]:
    """28 steps: each is a shape to draw, and the eye tells no more apart."""
    return sample_colorscale([[i / (len(colours) - 1), colour] for i, colour in enumerate(colours)], 28)


SLATE = _ramp("#f4f7fb", "#c3cfdf", "#7f93b0", "#4f6586", "#2a3b58")  # quiet, so that markers stand out
PALE = _ramp("#fbfcfe", "#dde4ee", "#aebdd1")  # under dark text
LIT = _ramp("#eef1f6", "#f6b3d5", "#e8539f", SELECTED)  # selected rows
DIVERGING = _ramp("#2f7bbd", "#f7f7f7", "#e0701a")
VALUES = _ramp("#ffffd9", "#c7e9b4", "#41b6c4", "#225ea8", "#0c2163")  # ColorBrewer YlGnBu


def class_colour(index: int) -> str:
    return _CLASSES.split()[index % 12]


def segment_colour(index: int) -> str:
    return _SEGMENTS.split()[index % 12]


def colorscale(ramp: list[str]) -> list[list]:
    return [[step / 9, ramp[step * 3]] for step in range(10)]


def plain(text: str, most: int = 60) -> str:
    """Users' text for a figure, where Plotly would otherwise render markup and links."""
    return html.escape(shortened(text, most), quote=False)


def figure(data: list[dict], **layout: Any) -> Figure:
    base = {
        "font": {"family": FONT, "size": 12, "color": INK},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "margin": {"l": 48, "r": 12, "t": 12, "b": 40},
        "hoverlabel": {"bgcolor": INK, "bordercolor": INK, "font": {"color": "#fff"}, "align": "left"},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    }
    return {"data": data, "layout": base | layout}


def axis(title: str = "", **more: Any) -> dict[str, Any]:
    base = {"gridcolor": "rgba(128,138,152,0.2)", "zeroline": False, "fixedrange": True, "automargin": True}
    return base | {"title": {"text": title, "standoff": 6}} | more
