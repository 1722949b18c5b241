"""A short rule that picks out a segment's rows: 'income > 52,000 and home is “owns”'."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from som_core.wording import number, percent

_MOST_CONDITIONS = 3
_WORTH_A_CONDITION = 0.02  # gain in F1


@dataclass(frozen=True)
class Binned:
    """A column as small whole numbers, and the conditions that can be put on it."""

    name: str
    codes: np.ndarray  # the last code is a gap, which meets no condition
    conditions: list[str]
    meets: np.ndarray  # (conditions, codes)
    centres: np.ndarray | None  # for numbers, each bin's mean


@dataclass(frozen=True)
class Rule:
    text: str
    precision: float  # the share of the rule's rows that are in the segment
    coverage: float  # the share of the segment's rows that meet the rule

    @property
    def sentence(self) -> str:
        return f"{self.text} (precision {percent(self.precision)}, coverage {percent(self.coverage)})"


def bin_numbers(name: str, values: np.ndarray) -> Binned:
    """Thresholds are rounded first, so that a rule means exactly what it says."""
    present = values[~np.isnan(values)]
    cuts = np.quantile(present, np.linspace(0, 1, 49)[:-1], method="lower") if len(present) else np.zeros(1)
    digits = int(np.clip(3 + np.log10(np.abs(cuts).max() / (np.ptp(cuts) or np.inf) + 1), 3, 12))
    cuts = np.unique([float(f"{cut:.{digits}g}") for cut in cuts])
    codes = np.where(np.isnan(values), len(cuts) + 1, np.searchsorted(cuts, values))
    below = np.arange(len(cuts) + 2) <= np.arange(len(cuts))[:, None]
    meets = np.vstack([below, ~below])
    meets[:, -1] = False
    sizes, sums = (np.bincount(codes, each, len(cuts) + 2) for each in (None, np.nan_to_num(values)))
    conditions = [f"{name} {sign} {number(cut, digits)}" for sign in "≤>" for cut in cuts]
    return Binned(name, codes, conditions, meets, sums / np.maximum(sizes, 1))


def bin_levels(name: str, values: pd.Categorical) -> Binned:
    levels = values.value_counts().nlargest(30).index
    codes = np.where(
        values.isna(), len(levels) + 1, pd.Index(levels.astype("str")).get_indexer(values) % (len(levels) + 1)
    )
    same = np.eye(len(levels), len(levels) + 2, dtype=bool)
    meets = np.vstack([same, ~same])
    meets[:, -1] = False
    return Binned(
        name,
        codes,
        [f"{name} {verb} “{level}”" for verb in ("is", "is not") for level in levels],
        meets,
        None,
    )


def rule_for(member: np.ndarray, columns: list[Binned]) -> Rule | None:
    """Adds the condition that raises F1 most, while one helps. `member` has a boolean for each row."""
    meeting, reached = np.arange(len(member)), 0.0
    texts: list[str] = []
    while len(texts) < _MOST_CONDITIONS and member.any() and not member.all():
        inside = member[meeting]
        scores = [_f1(column, meeting, inside, member.sum()) for column in columns]
        best = max(range(len(columns)), key=lambda place: scores[place].max(initial=0))
        if scores[best].max(initial=0) < reached + _WORTH_A_CONDITION * bool(texts) + 1e-12:
            break
        column, condition = columns[best], int(scores[best].argmax())
        reached = scores[best][condition]
        texts.append(column.conditions[condition])
        meeting = meeting[column.meets[condition][column.codes[meeting]]]
    hits = member[meeting].sum()
    return Rule(" and ".join(texts), hits / len(meeting), hits / member.sum()) if texts else None


def _f1(column: Binned, rows: np.ndarray, inside: np.ndarray, members: int) -> np.ndarray:
    counts = np.bincount(2 * column.codes[rows] + inside, minlength=2 * column.meets.shape[1]).reshape(-1, 2)
    others, hits = (column.meets @ counts).T
    return 2 * hits / (hits + others + members)
