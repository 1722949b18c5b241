"""What `analyze` returns: the rows and the model, and the pages' own figures."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from plotly import graph_objects as go

from som_core.describe import describe_run
from som_core.errors import SettingError
from som_core.figures.names import Viewport
from som_core.figures.style import Figure
from som_core.files import replacing
from som_core.health import Finding, verdict
from som_core.model import Source, indexed_like
from som_core.pipeline import Result
from som_core.tables.lookup import find_columns
from som_core.views.cases import Triage, listed_cases
from som_core.views.maps import cases_map, layer_for, map_of, names_map, planes_gallery, segments_map
from som_core.views.run import RunView
from som_core.wording import listing

_LAYERS = ("u-matrix", "hits", "distance", "segments")
_MARKERS = ("markers", "pies", "none")


class Figures:
    """Each method gives a Plotly figure."""

    def __init__(self, view: RunView) -> None:
        self._view = view

    def map(self, layer: str = "u-matrix", markers: str = "markers") -> go.Figure:
        """`layer` is "u-matrix", "hits", "distance", "segments" or a column; `markers` "markers", "pies" or "none"."""
        view = self._view
        if markers not in _MARKERS:
            raise SettingError(f"The markers cannot be {markers!r}: choose from {listing(_MARKERS)}.")
        is_column = layer in view.layer_columns or layer not in _LAYERS
        key = f"column:{self._column(layer)}" if is_column else layer
        return _shown(map_of(view, layer_for(view, key), view.label, markers))

    def names(self, column: str | None = None, width: int = 800, height: int = 640) -> go.Figure:
        view = self._view
        column = self._column(column) if column else view.roles.id or view.label
        return _shown(names_map(view, column, Viewport(width, height)), width=width, height=height)

    def planes(self, width: int = 900) -> go.Figure:
        return _shown(planes_gallery(self._view, width), width=width)

    def segments(self) -> go.Figure:
        return _shown(segments_map(self._view, layer_for(self._view, "segments")))

    def outliers(self, budget: int | str = "5%") -> go.Figure:
        cases = listed_cases(self._view, Triage(budget=str(budget)), np.zeros(self._view.grid.size, bool))
        return _shown(cases_map(self._view, cases))

    def _column(self, name: str) -> str:
        return find_columns([name], list(self._view.roles.columns))[0]


@dataclass(frozen=True, repr=False)
class Analysis(Result):
    source: Source = "table.csv"  # as it was given

    @cached_property
    def rows(self) -> pd.DataFrame:
        return indexed_like(self.source, super().rows)

    @property
    def notes(self) -> list[str]:
        """How the table was read, and what about it deserves a look."""
        return [self.table.info.summary, *self.table.info.notes]

    @property
    def findings(self) -> list[Finding]:
        """Of the health check. `analyze(source, recipe=finding.recipe)` mends one."""
        return self._view.findings

    @property
    def figures(self) -> Figures:
        return Figures(self._view)

    @cached_property
    def _view(self) -> RunView:
        return RunView(Result(self.table, self.model, self.placement))  # a cycle would hold on to the table

    def save_report(self, path: str | Path, name: str | None = None, rows: bool = True) -> None:
        """One HTML file that opens offline. `name` is the table's file, for its title and its command."""
        from som_core.report import report_html

        name = name or ("table.csv" if isinstance(self.source, pd.DataFrame) else Path(self.source).name)
        with replacing(Path(path)) as draft:
            draft.write_text(report_html(self._view, name, rows), encoding="utf-8")

    def summary(self) -> list[str]:
        """What `som-explorer train` prints."""
        reading, *notes = self.notes
        faults = [f"  {found.text}" for found in self.findings]
        return [
            reading,
            *(f"Note: {n}" for n in notes),
            *describe_run(self.model),
            verdict(self.findings),
            *faults,
        ]

    def __repr__(self) -> str:
        return "\n".join(self.summary())


def _shown(figure: Figure, **size: int) -> go.Figure:
    return go.Figure(figure).update_layout(template="none", paper_bgcolor="#fff", **size)
