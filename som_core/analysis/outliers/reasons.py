"""Put the cause of a row's outlier score into words, in the table's own units."""

import numpy as np

from som_core.analysis.outliers.score import Explanation
from som_core.tables.encoding import Encoder
from som_core.tables.table import Table
from som_core.wording import number

UNPLACED = "No usable value, so the row is not on the map."
_SECOND_SHARE = 0.15  # a second column is named when it has this much of the score


def actual_and_expected(
    table: Table, encoder: Encoder, explanation: Explanation, column: int, rows: np.ndarray
) -> tuple[list[str], list[str]]:
    """Both as text, for some of the explained rows in one trained column."""
    coding = encoder.codings[column]
    expected = coding.decode(explanation.expected[rows, encoder.spans[column]]).tolist()
    if coding.kind == "category":
        actual = table.frame[coding.name].iloc[rows].astype("str").fillna("missing")
        return actual.tolist(), expected
    values = table.numbers(coding.name)[rows].tolist()
    return [number(v) if v == v else "missing" for v in values], [f"about {number(v, 3)}" for v in expected]


def reason_sentences(table: Table, encoder: Encoder, explanation: Explanation) -> np.ndarray:
    """One for each row of `table`: 'amount 9,800, similar rows have about 310.'"""
    sentences = np.full(len(table.frame), "", object)
    order = np.argsort(-explanation.shares, axis=1, kind="stable")[:, :2]
    for rank, columns in enumerate(order.T):
        named = (rank == 0) | (explanation.shares[np.arange(len(order)), columns] >= _SECOND_SHARE)
        for column in np.unique(columns[named]):
            rows = np.flatnonzero(named & (columns == column))
            lead = "; " * rank + encoder.codings[column].name
            pairs = zip(*actual_and_expected(table, encoder, explanation, column, rows), strict=True)
            sentences[rows] += np.array([f"{lead} {a}, similar rows have {e}" for a, e in pairs], object)
    return sentences + "."
