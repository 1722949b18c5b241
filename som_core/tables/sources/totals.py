"""Tell a row of totals or averages from a row of data. A label alone proves little: Total is also a firm."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from som_core.tables.bare import Numbers
from som_core.tables.grid import Cells
from som_core.tables.sources.pattern import Row, cell_kind, filled
from som_core.tables.spellings import Spellings

MOST_CHECKED = 12
_TOTALS = r"totals?|sum|summe|gesamt(summe)?|insgesamt|totaal|totale|totaux|somme|suma|合计|合計|итого"
TOTAL = rf"(?i)^[^0-9a-z]*((grand|sub|overall|column)[ -]?)?({_TOTALS})([^0-9a-z]*$|[ :(])"
_STATISTICS: dict[str, tuple[Callable[[np.ndarray], float], ...]] = {
    TOTAL: (np.sum,),
    r"(?i)\W*(all|overall)\W*$": (np.sum, np.mean),
    r"(?i)\W*(average|avg|mean|mittelwert|moyenne)\W*$": (np.mean,),
    r"(?i)\W*median\W*$": (np.median,),
    r"(?i)\W*(min|minimum)\W*$": (np.min,),
    r"(?i)\W*(max|maximum)\W*$": (np.max,),
    r"(?i)\W*(count|std|sd|stdev)\W*$": (len,),
}


def has_total_label(row: Row) -> bool:
    return any(re.match(TOTAL, cell) for cell in row)


def sums_up(row: Row, above: Sequence[Row], columns: Sequence[Cells], set_apart: bool) -> bool:
    """Whether `row`, the last of `columns`, sums up the others. `above` holds a few of those."""
    kinds = list(map(cell_kind, row))
    numbers = [place for place, kind in enumerate(kinds) if kind == "number"][:MOST_CHECKED]
    if "word" not in kinds:
        has_blank_label = filled(row) < min(map(filled, above[-5:]), default=0)
        enough = len(numbers) >= (2 if has_blank_label else 3) and len(columns[0]) > (
            2 if has_blank_label else 5
        )
        return enough and all(_is_sum(columns[place]) for place in numbers)
    place = kinds.index("word")
    statistics = next((found for label, found in _STATISTICS.items() if re.match(label, row[place])), None)
    if not statistics or pc.any(pc.equal(columns[place][:-1], row[place])).as_py():
        return False
    if set_apart or (above and all(cell_kind(other[place]) != "word" for other in above)):
        return True
    values = [_values(columns[place]) for place in numbers]
    agreeing = sum(any(_ends_with(statistic, column) for statistic in statistics) for column in values)
    if re.match(TOTAL, row[place]):  # often beside means, or over rounded or filtered rows
        fewer_words = kinds.count("word") < min(
            (list(map(cell_kind, r)).count("word") for r in above), default=0
        )
        towering = sum(column[-1] > 1.5 * np.fmax.reduce(column[:-1]) for column in values)
        return bool(agreeing or fewer_words or (len(row[place].split()) < 3 and 2 * towering > len(values)))
    return 2 * agreeing > len(values)


def _values(column: Cells) -> np.ndarray:
    values = column.values if isinstance(column, Numbers) else Spellings(column).values()
    return np.where(np.abs(values) < 1e290, values, np.nan)


def _is_sum(column: Cells) -> bool:
    if isinstance(column, pa.ChunkedArray):  # slow to parse, and its end most often says no
        end = np.nan_to_num(_values(column[-20:]))
        if end.min() >= 0 and end[-1] < 0.99 * end[:-1].sum():
            return False
    return _ends_with(np.sum, _values(column))


def _ends_with(statistic: Callable[[np.ndarray], float], values: np.ndarray) -> bool:
    """Up to rounding. Any column of zeros would agree, so those do not count."""
    above = values[:-1][~np.isnan(values[:-1])]
    return bool(np.count_nonzero(above) > 1 and np.isclose(statistic(above), values[-1], rtol=2e-3, atol=0))
