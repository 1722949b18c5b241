"""What every source hands over: named columns whose kinds are not yet known."""

from dataclasses import dataclass
from typing import TypeAlias

import pandas as pd
import pyarrow as pa

from som_core.tables.bare import Numbers
from som_core.tables.options import ReadOptions

# Text as `pa.string()`; numbers parsed early to save memory; or numbers, dates or booleans that came typed.
Cells: TypeAlias = pa.ChunkedArray | Numbers | pd.Series


@dataclass(frozen=True)
class Grid:
    names: list[str]  # as found: "" where there is none, and perhaps repeated
    columns: list[Cells]
    source: str  # such as "Comma-separated text (UTF-8), header on line 1"
    options: ReadOptions  # the user's, with what the source found out filled in
    set_aside: tuple[str, ...] = ()  # such as "2 empty rows"
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    row_names: int = 0  # how many of the first columns are known to name the rows

    @property
    def rows(self) -> int:
        return len(self.columns[0]) if self.columns else 0
