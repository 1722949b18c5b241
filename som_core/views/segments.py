"""Divide a run's map again, and describe its segments."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from som_core.analysis.segments.agreement import Clusters, agreement, best_single_column, k_means, silhouette
from som_core.analysis.segments.naming import segment_names
from som_core.analysis.segments.rules import Binned, Rule, bin_levels, bin_numbers, rule_for
from som_core.analysis.segments.segmenter import SegmentMethod
from som_core.analysis.summaries import AnySummary, NumberSummary
from som_core.errors import SettingError
from som_core.maps.sampling import sample_of
from som_core.model import Segments
from som_core.tables.subset import take_rows
from som_core.views.run import RunView

# Rules and comparisons of a larger table are measured on a sample, which is smaller if the table is wide.
_SAMPLED_CELLS, _FEWEST_SAMPLED, _MOST_SAMPLED = 1_000_000, 2_000, 20_000
_RULE_COLUMNS = 40


def trained_summaries(view: RunView) -> list[AnySummary]:
    return [summary for summary in view.overview.summaries if summary.name != view.roles.label]


def divided(view: RunView, method: SegmentMethod, count: int) -> Segments:
    of_node = view.model.segmenter.cut(count, method)
    return Segments(method, count, of_node, segment_names(of_node, view.model.hits, trained_summaries(view)))


def renamed(segments: Segments, segment: int, name: str) -> Segments:
    name, names = " ".join(name.split())[:100], list(segments.names)
    if not name or name in names[:segment] + names[segment + 1 :]:
        raise SettingError("Each segment needs a name of its own.")
    names[segment] = name
    return Segments(segments.method, segments.count, segments.of_node, tuple(names))


def with_selection(view: RunView, chosen: np.ndarray) -> Segments:
    """The chosen nodes become the last segment. One that is left without rows goes, and its nodes with them."""
    old, hits = view.model.segments, view.model.hits
    if not hits[chosen].any():
        raise SettingError("Select nodes that hold rows, to make a segment of them.")
    kept = np.unique(old.of_node[~chosen & (hits > 0)])
    of_node = np.where(~chosen & np.isin(old.of_node, kept), np.searchsorted(kept, old.of_node), len(kept))
    names = [old.names[segment] for segment in kept]
    name = segment_names(of_node, hits, trained_summaries(view))[-1]
    while name in names:
        name += " (selected)"
    return Segments(old.method, old.count, of_node, (*names, name))


def label_counts(view: RunView) -> pd.DataFrame:
    """Rows of each segment (down) with each value of the label (across)."""
    classes = view.classes(view.label or "")
    counts = (
        pd.DataFrame(classes.counts, columns=list(classes.levels)).groupby(view.model.segments.of_node).sum()
    )
    return counts.loc[:, counts.any()]


def rules_of(view: RunView) -> list[Rule | None]:
    def find() -> list[Rule | None]:
        columns, own = _binned(view), _own_segments(view)
        return [rule_for(own == segment, columns) for segment in range(len(view.model.segments.names))]

    return view.remember(("rules", view.model.segments.key), find)


@dataclass(frozen=True)
class LabelAgreement:
    segments: float
    column: str
    of_column: float


def label_agreement(view: RunView) -> LabelAgreement:
    label, count = _label_codes(view), len(view.model.segments.names)
    column = view.remember(("best column", count), lambda: best_single_column(_binned(view), label, count))
    return LabelAgreement(agreement(_own_segments(view), label), *column)


@dataclass(frozen=True)
class Scores:
    silhouette: float | None
    agreement: float | None


def k_means_of(view: RunView) -> Clusters:
    """On the sampled rows, with as many clusters as there are segments."""
    count = len(view.model.segments.names)
    return view.remember(("k-means", count), lambda: k_means(_filled_rows(view), count))


def compared_with_k_means(view: RunView) -> tuple[Scores, Scores]:
    """The segments' scores, and those of k-means."""

    def score(groups: np.ndarray) -> Scores:
        return Scores(
            silhouette(_filled_rows(view), groups),
            agreement(groups, _label_codes(view)) if view.label else None,
        )

    key = ("compared", view.model.segments.key)
    return view.remember(key, lambda: (score(_own_segments(view)), score(k_means_of(view).of_row)))


def sampled_rows(view: RunView) -> np.ndarray:
    placed = np.flatnonzero(view.placement.nodes >= 0)
    most = min(max(_SAMPLED_CELLS // view.model.weights.shape[1], _FEWEST_SAMPLED), _MOST_SAMPLED)
    return placed[sample_of(len(placed), most)]


def _own_segments(view: RunView) -> np.ndarray:
    return view.model.segments.of_node[view.placement.nodes[sampled_rows(view)]]


def _label_codes(view: RunView) -> np.ndarray:
    return take_rows(view.table, sampled_rows(view)).categories(view.label or "").codes


def _filled_rows(view: RunView) -> np.ndarray:
    """k-means takes no gaps, so each gets its node's weight."""
    rows = sampled_rows(view)
    encoded = view.encoded(rows)
    return np.where(np.isnan(encoded), view.model.weights[view.placement.nodes[rows]], encoded)


def _binned(view: RunView) -> list[Binned]:
    def make() -> list[Binned]:
        table = take_rows(view.table, sampled_rows(view))
        return [
            bin_numbers(each.name, table.numbers(each.name))
            if isinstance(each, NumberSummary)
            else bin_levels(each.name, table.categories(each.name))
            for each in trained_summaries(view)[:_RULE_COLUMNS]
        ]

    return view.remember(("binned",), make)
