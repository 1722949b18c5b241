"""Pick the column, if any, that tells each row's class."""

import re
from collections.abc import Sequence

from som_core.tables.roles import COUNT, Facts

MOST_CLASSES = 50
FEW = 10

_OUTCOMES = "label|target|outcome|churn|churned|fraud|fraudulent|diagnosis|survived|exited|attrition"
_IS_LABEL = re.compile(
    rf"(is )?({_OUTCOMES}|class|classes|labels|species|default|anomaly|outlier|klasse|classe|clase)"
)
_HAS_LABEL = re.compile(rf"(.* )?({_OUTCOMES}|default|species)( .*)?")
_MAY_BE_LABEL = re.compile(
    r"category|group|type|cluster|segment|variety|channel|result|response|status|quality"
)
_SEXES = {"male", "female", "man", "woman"}


def pick_label(features: Sequence[Facts]) -> Facts | None:
    """By a telling name; failing that, a column of few values at the edge of the table."""
    candidates = [column for column in reversed(features) if _has_classes(column)]
    if len(features) < 2 or not candidates:
        return None
    choices = (
        *(column for column in candidates if column.called(_IS_LABEL)),
        *(column for column in candidates if column.called(_HAS_LABEL) and column.profile.distinct <= FEW),
        *(column for column in candidates if column is features[-1] and _closes_table(features)),
        *(column for column in candidates if column.called(_MAY_BE_LABEL) and _repeats(column)),
        *(column for column in candidates if column is features[0] and _opens_table(features)),
    )
    return choices[0] if choices else None


def _has_classes(column: Facts) -> bool:
    discrete = column.typed.kind == "category" or column.profile.whole
    return discrete and column.profile.distinct <= MOST_CLASSES and not _is_sex(column)


def _is_sex(column: Facts) -> bool:
    """It describes a person, and is seldom what is to be told apart."""
    if column.profile.distinct > 4 or column.called(_IS_LABEL):
        return False
    values = {str(value).strip().casefold() for value in column.typed.values.iloc[:1000].dropna().unique()}
    return bool(values & _SEXES) or values == {"m", "f"} or column.name.casefold() in ("sex", "gender")


def _repeats(column: Facts) -> bool:
    return column.profile.present >= 2 * column.profile.distinct


def _closes_table(features: Sequence[Facts]) -> bool:
    *others, last = features
    if not _repeats(last):
        return False
    if last.typed.kind == "category":  # but of several that trail the measurements, none stands out
        is_category = [column.typed.kind == "category" for column in others]
        trailing = is_category[-1] and not is_category[0] and is_category == sorted(is_category)
        return last.profile.distinct <= 2 * FEW and not trailing
    return _is_class_number(last, others)


def _opens_table(features: Sequence[Facts]) -> bool:
    first, *others = features
    if not _repeats(first) or len(others) < 2 or any(column.typed.kind != "number" for column in others):
        return False
    if first.typed.kind == "category":
        return first.profile.distinct <= FEW or not first.named
    return not first.named and _is_class_number(first, others)


def _is_class_number(column: Facts, others: Sequence[Facts]) -> bool:
    """A few small numbers, in a table whose other columns are mostly not like that."""
    found = column.profile
    richer = sum(other.profile.distinct > max(found.distinct, FEW / 2) for other in others)
    small = found.distinct <= FEW and -1 <= found.low <= found.high <= FEW
    return small and 2 * richer > len(others) and not column.called(COUNT)
