"""Find empty columns and notes beside a table."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from som_core.tables.bare import Numbers
from som_core.tables.grid import Cells


def spare_columns(names: Sequence[str], columns: Sequence[Cells]) -> tuple[list[int], list[int]]:
    """Empty columns without a name; and mostly empty ones on the right, from the first without a name."""
    counts = {index: int(_is_filled(columns[index]).sum()) for index, name in enumerate(names) if not name}
    empty = [index for index, cells in counts.items() if not cells]
    if not any(names):  # inner columns stay, or those after them would be numbered wrongly
        used = sorted(set(counts) - set(empty)) or [0]
        return [index for index in empty if not used[0] < index < used[-1]], []
    first_name = next(index for index, name in enumerate(names) if name)
    start = len(names)
    for index in reversed(range(first_name + 1, len(names))):
        rows = len(columns[index])
        if _is_filled(columns[index]).sum() > min(rows / 2, max(rows / 10, 20)):
            break
        if index in empty or not any(names[index:]):
            start = index
    return empty, [index for index in range(start, len(names)) if index not in empty]


def _is_filled(cells: Cells) -> np.ndarray:
    if isinstance(cells, Numbers):
        return ~np.isnan(cells.values)
    return pc.not_equal(pc.utf8_trim_whitespace(cells), "").fill_null(False).to_numpy()


def rows_in_use(columns: Sequence[Cells]) -> int:
    """Notes beside a table can reach further down than the table does."""
    return 1 + max(int(np.flatnonzero(_is_filled(cells)).max(initial=0)) for cells in columns)
