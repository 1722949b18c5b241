"""Tell a header of numbers, such as years, from a first row of data."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa

from som_core.tables.sources.pattern import Pattern, Row, cell_kind, filled
from som_core.tables.spellings import Spellings


def are_numbered_names(rows: Sequence[Row], pattern: Pattern) -> bool:
    """Years, positions or wavelengths in the first row, and nothing like them in the rows below."""
    first, *below = [_numbers(row) for row in rows[:6] if filled(row)]
    if not below:
        return len(first) > 2 and are_years(rows[0])
    if are_years(rows[0]):
        return not any(len(row) and (np.abs(row - first.mean()) < 200).all() for row in below)
    if len(first) < 2 or not _rises(first):
        return False
    are_positions = first[0] in (0, 1) and (np.diff(first) == 1).all()
    if are_positions and all((np.floor(row) < row).any() for row in below):
        return True
    has_corner = pattern.misfits(rows[0]) > 0 or not rows[0][0].strip()
    is_even = len(first) > 3 and len(set(np.diff(first))) == 1
    stands_out = 2 * sum(map(_rises, below)) < len(below)
    return bool(stands_out and (is_even or len(first) > 7 or (are_positions and has_corner)))


def are_years(row: Row) -> bool:
    values = _numbers(row)
    in_order = _rises(values) or _rises(-values)
    return bool(len(values) and in_order and np.isin(values, np.arange(1800, 2101)).all())


def _numbers(row: Row) -> np.ndarray:
    cells = pa.array([cell for cell in row if cell_kind(cell) == "number"], pa.string())
    return Spellings(cells).values().clip(-1e100, 1e100)


def _rises(values: np.ndarray) -> bool:
    return all(a < b for a, b in pairwise(values))
