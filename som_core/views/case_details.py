"""What there is to say about the listed unusual rows: each one's causes, their groups, and the evidence."""

from dataclasses import dataclass

import numpy as np

from som_core.analysis.outliers.evidence import Evidence, evidence_for, yardstick_scores
from som_core.analysis.outliers.reasons import actual_and_expected
from som_core.analysis.outliers.suspects import Excess, excess, suspect_groups
from som_core.maps.sampling import sample_of
from som_core.tables.levels import level_key
from som_core.tables.subset import take_rows
from som_core.views.cases import Triage, having_label, ranked_rows, ranking_values
from som_core.views.run import RunView

_MOST_GROUPED = 1_000  # of a longer list, the first this many are searched for groups
_MOST_COUNTED = 10_000
_EVIDENCE_ROWS = 100_000


@dataclass(frozen=True)
class Cause:
    column: str
    share: float
    actual: str
    expected: str


def causes_of(view: RunView, row: int, most: int = 5) -> list[Cause]:
    table, encoder = take_rows(view.table, np.array([row])), view.model.encoder
    explanation = view.model.explain(table)
    causes: list[Cause] = []
    for column in np.argsort(-explanation.shares[0], kind="stable")[:most]:
        if explanation.shares[0, column] >= 0.02 or not causes:
            (actual,), (expected,) = actual_and_expected(table, encoder, explanation, column, np.array([0]))
            causes.append(Cause(encoder.names[column], explanation.shares[0, column], actual, expected))
    return causes


def groups_among(view: RunView, cases: np.ndarray) -> np.ndarray:
    """For each case its group's number from 1, or 0."""
    first = cases[:_MOST_GROUPED]

    def find() -> np.ndarray:
        rows = view.encoded(first)
        return 1 + suspect_groups(rows, view.model.outliers.explain(rows, view.model.encoder).expected)

    found = view.remember(("groups", first.tobytes()), find) if len(first) else np.zeros(0, int)
    return np.pad(found, (0, len(cases) - len(first)))


def heaviest_excess(view: RunView, cases: np.ndarray) -> Excess | None:
    """Columns that were not trained on count too, but the label does not."""
    counted = cases[sample_of(len(cases), _MOST_COUNTED)]
    found = view.remember(("excesses", counted.tobytes()), lambda: _excesses(view, counted))
    return max(filter(None, found), key=lambda each: each.flagged, default=None)


def _excesses(view: RunView, cases: np.ndarray) -> list[Excess | None]:
    listed, found = take_rows(view.table, cases), []
    for name in [name for name in view.class_columns if name != view.label][:100]:
        whole = view.classes(name)
        counts = {level_key(str(level)): n for level, n in listed.categories(name).value_counts().items()}
        flagged = np.array([counts.get(level_key(level), 0) for level in whole.levels])
        found.append(excess(name, list(whole.levels), flagged, whole.counts.sum(axis=0)))
    return found


def evidence_of(view: RunView, triage: Triage, fraud: str) -> tuple[Evidence, Evidence] | None:
    """Ours and Isolation Forest's, on the same rows; None if those are all known fraud, or none is."""
    placed = np.flatnonzero(view.placement.nodes >= 0)
    rows = placed[sample_of(len(placed), _EVIDENCE_ROWS)]
    known = having_label(view, fraud)[rows]
    if known.all() or not known.any():
        return None

    def measure() -> tuple[Evidence, Evidence]:
        forest = view.remember(("forest",), lambda: yardstick_scores(view.encoded(rows)))
        return evidence_for(ranking_values(view, triage.ranking)[rows], known), evidence_for(forest, known)

    return view.remember(("evidence", triage.ranking, fraud), measure)


def times_flagged(
    view: RunView, triage: Triage, refits: np.ndarray, cases: np.ndarray, budget: int
) -> np.ndarray:
    """In how many of the refits, whose scores are (refits, rows), each case is within the budget."""

    def thresholds() -> np.ndarray:
        rows = ranked_rows(view, triage)
        return np.array([np.partition(scores[rows], -budget)[-budget] for scores in refits])

    if not budget:
        return np.zeros(len(cases), int)
    lowest = view.remember(("thresholds", triage.only, budget), thresholds)
    return (refits[:, cases] >= lowest[:, None]).sum(axis=0)
