"""A run of new rows, against the rows that its map was trained on."""

from dataclasses import dataclass

import numpy as np

from som_core.analysis.drift import Shift, column_shifts, shift_of
from som_core.figures.layers import Layer
from som_core.figures.style import DIVERGING
from som_core.views.run import RunView
from som_core.wording import listing


@dataclass(frozen=True)
class Drift:
    columns: list[Shift]
    segments: Shift
    segment_shares: np.ndarray  # (2, segments): then, and now

    @property
    def alarming(self) -> bool:
        return self.segments.alarming or self.columns[0].alarming

    @property
    def verdict(self) -> str:
        if moved := [shift.name for shift in self.columns if shift.alarming]:
            return f"The new rows have drifted, most of all in {listing(moved, 3)}."
        if self.segments.alarming:
            return "The new rows have drifted: no one column moved, but they fall into other segments."
        return (
            "No drift: the new rows differ from the training rows by chance at most, or too little to matter."
        )


def drift_of(view: RunView) -> Drift:
    model, segments = view.model, view.model.segments
    counts = np.array([np.bincount(segments.of_node, hits) for hits in (model.baseline.hits, model.hits)])
    columns = view.remember(("drift",), lambda: column_shifts(model.baseline, view.table, model.encoder))
    return Drift(columns, shift_of("segments", *counts), counts / counts.sum(axis=1, keepdims=True))


def gain_layer(view: RunView) -> Layer:
    """In standard errors, with each node's neighbours counted in, so that chance stays pale."""
    grid = view.grid
    (a, b), totals = grid.edges.T, (view.model.baseline.hits.sum(), view.model.hits.sum())
    old, new = (
        hits + np.bincount(a, hits[b], grid.size) + np.bincount(b, hits[a], grid.size)
        for hits in (view.model.baseline.hits, view.model.hits)
    )
    gain = 2 * (np.sqrt(new / totals[1]) - np.sqrt(old / totals[0])) / np.sqrt(1 / totals[0] + 1 / totals[1])
    reach = max(float(np.abs(gain).max()), 6.0)
    ends = ("lost rows", "gained rows")
    return Layer(
        "Change, in standard errors", gain, DIVERGING, ends=ends, span=(-reach, reach), write="{:+.1f}".format
    )
