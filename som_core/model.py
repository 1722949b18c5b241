"""A model: all that a run learned, and none of its rows. It places and scores the rows of any table."""

import hashlib
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from som_core.analysis.drift import Baseline
from som_core.analysis.outliers.reasons import UNPLACED, reason_sentences
from som_core.analysis.outliers.score import Explanation, OutlierModel
from som_core.analysis.quality import Quality
from som_core.analysis.segments.segmenter import Segmenter, SegmentMethod
from som_core.arrays import Array
from som_core.files import replacing
from som_core.maps.grid import Grid
from som_core.maps.plan import Plan
from som_core.maps.search import distances, nearest_nodes
from som_core.model_file import model_bytes
from som_core.recipe import Recipe, Roles
from som_core.tables.encoding import Encoder
from som_core.tables.levels import level_key
from som_core.tables.lookup import find_columns
from som_core.tables.options import ReadOptions
from som_core.tables.precedent import Precedent
from som_core.tables.read import read_table
from som_core.tables.subset import take_rows
from som_core.tables.table import Table
from som_core.wording import count

Source: TypeAlias = str | Path | pd.DataFrame
EXPLAINED_SHARE = 0.05


@dataclass(frozen=True)
class Placement:
    """Where each row lies. A row with no usable value has node -1, and NaN for the rest."""

    nodes: np.ndarray
    distances: np.ndarray  # to the best node
    scores: np.ndarray

    def take(self, rows: np.ndarray) -> "Placement":
        return Placement(self.nodes[rows], self.distances[rows], self.scores[rows])


def place(
    rows: np.ndarray, best: np.ndarray, weights: np.ndarray, outliers: OutlierModel, encoder: Encoder
) -> Placement:
    nodes = best.astype(np.int32)
    apart = distances(rows, weights, nodes[:, None])[:, 0].astype(np.float32)
    return Placement(nodes, apart, outliers.score(rows, nodes, encoder).astype(np.float64))


def indexed_like(source: Source, rows: pd.DataFrame) -> pd.DataFrame:
    """A frame's own index, so that results line up when they are assigned to it. Its names are now columns'."""
    if not isinstance(source, pd.DataFrame):
        return rows
    index = source.index if len(rows) == len(source) else source.index[rows.index]
    return rows.set_axis(index.set_names([None] * index.nlevels))


@dataclass(frozen=True)
class Segments:
    method: SegmentMethod  # how the map was cut, and into how many, before any change by hand
    count: int
    of_node: Array
    names: tuple[str, ...]

    @property
    def key(self) -> str:
        """Tells one division from another, whatever their names."""
        return hashlib.sha256(self.method.encode() + self.of_node.astype(np.int32).tobytes()).hexdigest()[:16]


@dataclass(frozen=True)
class Model:
    recipe: Recipe
    roles: Roles
    encoder: Encoder
    plan: Plan
    weights: Array  # (nodes, features)
    hits: Array  # rows on each node
    quality: Quality
    outliers: OutlierModel
    unusual_from: float  # the score that the most unusual 5% of the training rows reach
    segmenter: Segmenter
    segments: Segments
    baseline: Baseline
    precedent: Precedent = field(default_factory=Precedent)
    on_new_rows: bool = False  # `hits`, `quality` and `roles` are those of scored rows, not of training rows

    def __post_init__(self) -> None:
        """A model may come from a file, and the kernels do not check their bounds."""
        nodes, features, of_node = self.grid.size, self.encoder.spans[-1].stop, self.segments.of_node
        sound = (
            self.weights.shape == (nodes, features)
            and self.hits.shape == of_node.shape == self.baseline.hits.shape == (nodes,)
            and 0 <= of_node.min() <= of_node.max() < len(self.segments.names)
            and self.outliers.fits(features)
        )
        if not sound:
            raise ValueError("The model's parts do not fit together.")

    def __repr__(self) -> str:
        columns, segments = (
            count(len(self.encoder.names), "column"),
            count(len(self.segments.names), "segment"),
        )
        return f"<Model: {self.grid.rows} x {self.grid.cols} nodes, {columns}, {segments}>"

    @property
    def grid(self) -> Grid:
        return self.plan.grid

    def save(self, path: str | Path) -> None:
        with replacing(Path(path)) as draft:
            draft.write_bytes(model_bytes(self))

    def score(self, source: Source, reading: ReadOptions | Mapping[str, Any] | None = None) -> pd.DataFrame:
        """The scored rows of a file or frame. Columns are matched by name; what is doubtful raises a warning."""
        table = read_table(source, self.reading_with(ReadOptions(**dict(reading or {}))))
        rows, notes = self.score_table(table)
        for note in notes:
            warnings.warn(note, stacklevel=2)
        return indexed_like(source, rows)

    def score_table(self, table: Table) -> tuple[pd.DataFrame, list[str]]:
        """The scored rows, and notes on them."""
        model = self.matched_to(table)
        notes = [*table.info.notes, *model.encoder.surprises(table)]
        return model.scored_rows(table, model.place(table)), notes

    def weights_table(self) -> pd.DataFrame:
        """One row for each node, in the table's own units. A category gives its commonest level."""
        row, col = np.divmod(np.arange(self.grid.size), self.grid.cols)
        names = np.array(self.segments.names, object)[self.segments.of_node]
        nodes = {"som_row": row, "som_col": col, "som_hits": self.hits}
        nodes |= {"som_segment": self.segments.of_node, "som_segment_name": names}
        return pd.concat([pd.DataFrame(nodes), self.encoder.decode(self.weights)], axis=1)

    def reading_with(self, reading: ReadOptions) -> ReadOptions:
        """A new file may be laid out in another way, but its cells mean what the training file's did."""
        missing = tuple(dict.fromkeys(self.recipe.reading.missing + reading.missing))
        features, gap_words = tuple(map(level_key, self.encoder.names)), self.precedent.gap_words + missing
        precedent = self.precedent.model_copy(update={"features": features, "gap_words": gap_words})
        return reading.replace(missing=missing, precedent=precedent)

    def matched_to(self, table: Table) -> "Model":
        """The same model, calling its columns as `table` does."""
        names = find_columns(self.encoder.names, list(table.frame.columns))
        codings = [
            replace(coding, name=name) for coding, name in zip(self.encoder.codings, names, strict=True)
        ]
        return replace(self, encoder=Encoder(tuple(codings)))

    def place(self, table: Table, encoded: np.ndarray | None = None) -> Placement:
        rows = self.encoder.encode(table) if encoded is None else encoded
        return place(rows, nearest_nodes(rows, self.weights)[:, 0], self.weights, self.outliers, self.encoder)

    def explain(self, table: Table) -> Explanation:
        return self.outliers.explain(self.encoder.encode(table), self.encoder)

    def scored_rows(self, table: Table, placement: Placement, explain_all: bool = False) -> pd.DataFrame:
        """Every input column, and the `som_*` ones."""
        nodes, unplaced = placement.nodes.astype(np.int64), placement.nodes < 0
        segments = self.segments.of_node[nodes].astype(np.int64)
        names = pd.array(self.segments.names, "str").take(np.where(unplaced, -1, segments), allow_fill=True)
        results = {
            "som_row": pd.arrays.IntegerArray(nodes // self.grid.cols, unplaced.copy()),
            "som_col": pd.arrays.IntegerArray(nodes % self.grid.cols, unplaced.copy()),
            "som_segment": pd.arrays.IntegerArray(segments, unplaced.copy()),
            "som_segment_name": names,
            "som_outlier_score": placement.scores,
            "som_outlier_reason": self._reasons(
                table, placement, -np.inf if explain_all else self.unusual_from
            ),
        }
        ids = {column.name for column in table.info.columns if column.role == "id" or column.padded}
        ids = ids.union(self.roles.named("id")) - {c.name for c in self.encoder.codings if c.kind == "number"}
        own = {
            n: table.as_written(n) if n in ids else table.frame[n] for n in table.frame if n not in results
        }
        return pd.DataFrame(own | results, copy=False)

    def _reasons(self, table: Table, placement: Placement, lowest: float) -> pd.api.extensions.ExtensionArray:
        unusual = np.flatnonzero(placement.scores >= lowest)
        which = np.where(placement.nodes < 0, 0, -1)
        which[unusual] = np.arange(len(unusual)) + 1
        sentences = [UNPLACED]
        for start in range(0, len(unusual), 20_000):
            some = take_rows(table, unusual[start : start + 20_000])
            sentences += reason_sentences(some, self.encoder, self.explain(some)).tolist()
        return pd.array(sentences, "str").take(which, allow_fill=True)
