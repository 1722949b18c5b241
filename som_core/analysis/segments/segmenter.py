"""Divide the nodes into segments. docs/segment-method.md describes the method."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from som_core.analysis.segments.centres import centres_of, k_means, merged_groups, ward_merges
from som_core.analysis.segments.count import Suggestion, suggest
from som_core.analysis.segments.graph import link_cells
from som_core.analysis.trained import TrainedMap
from som_core.arrays import Array
from som_core.errors import SettingError
from som_core.maps.search import nearest_nodes
from som_core.threads import single_blas_thread

SegmentMethod = Literal["structure", "ward", "k-means"]
_MOST_CELLS = 300


@dataclass(frozen=True)
class Segmenter:
    """All that is needed to cut the map again, at once and without the rows. It is kept in the model file.

    `evidence` says, for each number in `counts`, how much more thinly the rows are linked across the borders
    than inside the segments: 0 is no more thinly, and 1 is an empty gap. Its highest is the suggestion.
    """

    counts: tuple[int, ...]
    evidence: tuple[float, ...]
    soft: bool  # no number has clear borders, so the candidates are divisions of even size
    stand_in: Array  # for every node, the place of the nearest among the nodes with rows
    # The rest is about the nodes with rows only.
    weights: Array
    hits: Array
    cuts: Array  # by structure: cuts[count - 1] is each node's segment
    finer_merges: Array  # Ward's within the last of `cuts`, for higher counts
    merges: Array  # Ward's

    @property
    def suggested(self) -> int:
        return self.counts[int(np.argmax(self.evidence))]

    @property
    def most(self) -> int:
        """The number of nodes with rows."""
        return len(self.hits)

    def cut(self, count: int, method: SegmentMethod = "structure") -> np.ndarray:
        """Every node's segment. Each of the `count` segments holds rows, and segment 0 the most."""
        if not 1 <= count <= self.most:
            raise SettingError(
                f"The number of segments must be from 1 to {self.most:,}, the number of nodes that hold rows, "
                f"not {count:,}."
            )
        groups = self._groups(count, method)
        _, first_nodes = np.unique(groups, return_index=True)
        order = np.lexsort((first_nodes, -np.bincount(groups, self.hits)))
        return np.argsort(order)[groups[self.stand_in]]

    def _groups(self, count: int, method: SegmentMethod) -> np.ndarray:
        if method != "structure":
            groups = merged_groups(self.merges, self.most, count)
            return groups if method == "ward" else k_means(self.weights, self.hits, groups)
        if count <= len(self.cuts):
            return self.cuts[count - 1]
        return merged_groups(self.finer_merges, self.most, count)


def fit_segmenter(trained: TrainedMap) -> Segmenter:
    held = np.flatnonzero(trained.hits)
    weights, hits = trained.weights[held], trained.hits[held]
    stand_in = nearest_nodes(trained.weights, weights)[:, 0]
    stand_in[held] = np.arange(len(held))
    merges = ward_merges(weights, hits)
    cells = merged_groups(merges, len(held), min(len(held), _MOST_CELLS))
    if len(held) == 1:
        found = Suggestion(np.zeros((1, 1), int), {1: 0.0}, soft=True)
    else:
        categories = any(coding.kind == "category" for coding in trained.encoder.codings)
        with single_blas_thread():
            graph = link_cells(trained, cells[stand_in], centres_of(weights, hits, cells))
            found = suggest(graph, categories)
    cuts = found.cuts[:, cells].astype(np.int16)
    return Segmenter(
        counts=tuple(found.evidence),
        evidence=tuple(found.evidence.values()),
        soft=found.soft,
        stand_in=stand_in,
        weights=weights,
        hits=hits,
        cuts=cuts,
        finer_merges=ward_merges(weights, hits, within=cuts[-1]),
        merges=merges,
    )
