"""A finished run, with what is derived from it made on demand and remembered."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, TypeVar

import numpy as np
import pandas as pd

from som_core.analysis.profiles import Profile, profile_of
from som_core.analysis.summaries import (
    AnySummary,
    CategorySummary,
    NumberSummary,
    summarize,
    summarize_categories,
    summarize_numbers,
)
from som_core.figures.markers import MOST_CLASSES
from som_core.health import Finding, check_health
from som_core.pipeline import Result
from som_core.tables.subset import take_rows

Value = TypeVar("Value")
_FEW_ROWS = 60
_MOST_PROFILED = 200  # of a wider table's columns, profiles use those that the map explains best


class Memory(Protocol):
    def __call__(self, key: tuple, make: Callable[[], Value]) -> Value:
        """What `make` returns, which is always the same for a key."""


def forgetful(key: tuple, make: Callable[[], Value]) -> Value:
    return make()


@dataclass(frozen=True)
class Overview:
    summaries: list[AnySummary]
    explained: dict[str, float]


class RunView:
    def __init__(self, result: Result, remember: Memory = forgetful) -> None:
        self.table, self.model, self.placement = result.table, result.model, result.placement
        self.grid, self.roles = result.model.grid, result.model.roles
        self.result, self.remember = result, remember
        self._nodes = (self.placement.nodes, self.grid.size)

    @cached_property
    def class_columns(self) -> list[str]:
        """Those with few enough values to mark on the map; the label first."""
        names = [
            column.name
            for column in self.table.info.columns
            if 1 < column.distinct <= MOST_CLASSES and self.roles.columns[column.name].role != "id"
        ]
        return [] if self.roles.matrix else sorted(names, key=lambda name: name != self.roles.label)

    @property
    def label(self) -> str | None:
        """The label, if it holds classes and not amounts."""
        return self.roles.label if self.roles.label in self.class_columns else None

    @property
    def few_named_rows(self) -> bool:
        """Whether the rows are best told by their names."""
        return self.roles.id is not None and len(self.table.frame) <= _FEW_ROWS

    @property
    def layer_columns(self) -> list[str]:
        columns = self.roles.columns.items()
        usable = [name for name, c in columns if c.role == "feature" or c.kind in ("number", "category")]
        return [name for name in usable if self.table.column(name).distinct]

    def summary(self, name: str) -> AnySummary:
        return self.remember(("summary", name), lambda: self._summarize(name))

    def classes(self, name: str) -> CategorySummary:
        return self.remember(
            ("classes", name), lambda: summarize_categories(name, self.table.categories(name), *self._nodes)
        )

    def distances(self) -> NumberSummary:
        return self.remember(
            ("distances",), lambda: summarize_numbers("", self.placement.distances, *self._nodes)
        )

    @cached_property
    def overview(self) -> Overview:
        """The trained columns and the label."""
        return self.remember(("overview",), self._overview)

    @cached_property
    def findings(self) -> list[Finding]:
        return self.remember(("health",), lambda: check_health(self.result))

    def profile(self, chosen: np.ndarray) -> Profile:
        return profile_of(chosen, self.model.hits, self.overview.summaries)

    def rows_on(self, chosen: np.ndarray) -> np.ndarray:
        """One boolean for each row, from one for each node."""
        return np.append(chosen, False)[self.placement.nodes]

    def encoded(self, rows: np.ndarray) -> np.ndarray:
        return self.model.encoder.encode(take_rows(self.table, rows))

    def scored(self, rows: np.ndarray, explain_all: bool = False) -> pd.DataFrame:
        return self.model.scored_rows(take_rows(self.table, rows), self.placement.take(rows), explain_all)

    def names(self, rows: Any, column: str | None = None) -> list[str]:
        """What to call these rows: their ID, or their number in the table."""
        column = column or self.roles.id
        if column is None:
            return [f"Row {number + 1}" for number in self.table.frame.index[rows]]
        return self.table.as_written(column).iloc[rows].astype("str").fillna("(none)").tolist()

    def _summarize(self, name: str) -> AnySummary:
        kind = "category" if name == self.label else self.roles.columns[name].kind
        return summarize(self.table, name, kind, *self._nodes)

    def _overview(self) -> Overview:
        summaries = [self._summarize(name) for name in self.roles.named("label") + self.model.encoder.names]
        explained = {summary.name: summary.explained for summary in summaries}
        summaries.sort(key=lambda summary: (summary.name != self.roles.label, -explained[summary.name]))
        return Overview(summaries[:_MOST_PROFILED], explained)
