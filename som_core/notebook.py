"""What `analyze` returns: the rows and the model, and the pages' own figures."""

from pathlib import Path

import numpy as np
from plotly import graph_objects as go

from som_core.figures.names import Viewport
from som_core.figures.style import Figure
from som_core.files import replacing
from som_core.pipeline import Result
from som_core.tables.lookup import find_columns
from som_core.views.cases import Triage, listed_cases
from som_core.views.maps import cases_map, layer_for, map_of, names_map, planes_gallery, segments_map
from som_core.views.run import RunView


class Figures:
    """Each method gives a Plotly figure."""

    def __init__(self, result: Result) -> None:
        self._view = RunView(result)

    def map(self, layer: str = "u-matrix", markers: str = "markers") -> go.Figure:
        """`layer` is "u-matrix", "hits", "distance", "segments" or a column; `markers` "markers", "pies" or "none"."""
        view = self._view
        key = f"column:{layer}" if layer in view.layer_columns else layer
        return _shown(map_of(view, layer_for(view, key), view.label, markers))

    def names(self, column: str | None = None, width: int = 800, height: int = 640) -> go.Figure:
        view = self._view
        column = (
            find_columns([column], list(view.roles.columns))[0] if column else view.roles.id or view.label
        )
        return _shown(names_map(view, column, Viewport(width, height)), width=width, height=height)

    def planes(self, width: int = 900) -> go.Figure:
        return _shown(planes_gallery(self._view, width), width=width)

    def segments(self) -> go.Figure:
        return _shown(segments_map(self._view, layer_for(self._view, "segments")))

    def outliers(self, budget: int | str = "5%") -> go.Figure:
        cases = listed_cases(self._view, Triage(budget=str(budget)), np.zeros(self._view.grid.size, bool))
        return _shown(cases_map(self._view, cases))


class Analysis(Result):
    @property
    def figures(self) -> Figures:
        return Figures(self)

    def save_report(self, path: str | Path, name: str = "table.csv", rows: bool = True) -> None:
        """One HTML file that opens offline. `name` is the table's file, for its title and its command."""
        from som_core.report import report_html

        with replacing(Path(path)) as draft:
            draft.write_text(report_html(RunView(self), name, rows), encoding="utf-8")


def _shown(figure: Figure, **size: int) -> go.Figure:
    return go.Figure(figure).update_layout(template="none", paper_bgcolor="#fff", **size)
