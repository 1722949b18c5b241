"""Suggest the number of segments."""

from dataclasses import dataclass

import numpy as np

from som_core.analysis.cut_graph import CellGraph
from som_core.analysis.cut_structure import Division, divisions

_MOST_COUNT = 50
_SOFT_COUNTS = range(3, 7)
_CLEAR = 0.6  # tables of pure noise stay below this evidence
_LEAST_REST, _AMPLE_REST = 0.05, 0.15  # shares of the rows outside the largest segment
_SOFT_TOLL = 0.02  # as a share of all links


@dataclass(frozen=True)
class Suggestion:
    cuts: np.ndarray  # cuts[count - 1] is each cell's segment
    evidence: dict[int, float]  # for each candidate number
    soft: bool


def suggest(graph: CellGraph) -> Suggestion:
    rows = graph.links.sum()
    most = min(max(int(rows**0.5), _SOFT_COUNTS[-1]), _MOST_COUNT, len(graph.hits))
    plain = dict(enumerate(divisions(graph, most), 1))
    evidence = {n: _evidence(plain[n], graph.hits) for n in plain if 2 <= n <= max(rows**0.5, 2)}
    if max(evidence.values()) >= _CLEAR:
        return Suggestion(np.array([d.segments for d in plain.values()]), evidence, soft=False)

    # With no real groups the weakest links lie around the tails, so a high toll asks for even sizes instead.
    even = dict(enumerate(divisions(graph, min(most, _SOFT_COUNTS[-1]), _SOFT_TOLL * rows), 1))
    counts = [n for n in _SOFT_COUNTS if n <= most] or [most]
    evidence = {n: _evidence(even[n], graph.hits) for n in counts}
    best = max(evidence, key=evidence.__getitem__)
    chosen = plain | {n: even[n] for n in even if n == best or plain[n].clarity < _CLEAR}
    return Suggestion(np.array([d.segments for d in chosen.values()]), evidence, soft=True)


def _evidence(division: Division, hits: np.ndarray) -> float:
    """The clarity, marked down where one segment holds most rows: it is easy to cut off a small corner."""
    rest = 1 - np.bincount(division.segments, hits).max() / hits.sum()
    if rest < _LEAST_REST:
        return 0.0
    return max(float(1 - (1 - division.clarity) / min(rest / _AMPLE_REST, 1)), 0.0)
