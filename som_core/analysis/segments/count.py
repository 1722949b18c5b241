"""Suggest the number of segments, and settle the division for each number."""

from dataclasses import dataclass

import numpy as np

from som_core.analysis.segments.graph import CellGraph
from som_core.analysis.segments.moves import compact_segments
from som_core.analysis.segments.structure import TOLL, Division, assess, divisions

_MOST_COUNT = 50
_MOST_WITH_CATEGORIES = 8  # every combination of levels stands apart, and would be a segment
_SOFT_COUNTS = range(3, 7)
_REAL = 0.6  # tables of pure noise stay below this evidence
_WORTH_FOLLOWING = 0.5  # below this evidence, compact segments serve better than the weakest links
_SOFT_TOLL = 0.02  # as a share of all links
_LEAST_REST, _AMPLE_REST = 0.05, 0.12  # shares of the rows outside the largest segment


@dataclass(frozen=True)
class Suggestion:
    cuts: np.ndarray  # cuts[count - 1] is each cell's segment
    evidence: dict[int, float]  # for each candidate number
    soft: bool


def suggest(graph: CellGraph, categories: bool) -> Suggestion:
    rows = graph.links.sum()
    most = min(max(int(rows**0.5), _SOFT_COUNTS[-1]), _MOST_COUNT, len(graph.hits))
    found = dict(enumerate(divisions(graph, most), 1))
    highest = min(max(rows**0.5, 2), _MOST_WITH_CATEGORIES if categories else most)
    evidence = {n: _useful_evidence(found[n], graph.hits) for n in found if 2 <= n <= highest}
    soft = max(evidence.values()) < _REAL
    # With no real groups the weakest links lie around the tails, so a high toll asks for even sizes.
    toll, needed = (_SOFT_TOLL * rows, _REAL) if soft else (TOLL, _WORTH_FOLLOWING)
    unclear = [n for n in found if _evidence(found[n], graph.hits) < needed]
    soft_counts = [n for n in _SOFT_COUNTS if n in unclear] or [min(_SOFT_COUNTS[-1], most)]
    compact = {*unclear, *soft_counts} if soft else unclear
    cuts = {n: compact_segments(graph, n, toll) if n in compact else found[n].segments for n in found}
    if soft:
        evidence = {n: _useful_evidence(assess(graph, cuts[n]), graph.hits) for n in soft_counts}
    return Suggestion(np.array(list(cuts.values())), evidence, soft)


def _rest(division: Division, hits: np.ndarray) -> float:
    return float(1 - np.bincount(division.segments, hits).max() / hits.sum())


def _evidence(division: Division, hits: np.ndarray) -> float:
    """The clarity, marked down where one segment holds most rows: any rare value cuts off a small corner."""
    doubt = np.clip(_AMPLE_REST / max(_rest(division, hits), _LEAST_REST), 1, 2) ** 2
    return max(float(1 - doubt * (1 - division.clarity)), 0.0)


def _useful_evidence(division: Division, hits: np.ndarray) -> float:
    """However clear, a few rows beside all the rest are outliers, and no division to suggest."""
    return _evidence(division, hits) if _rest(division, hits) >= _LEAST_REST else 0.0
