"""A table as it was read: its cells, what each column holds, and how the file was understood."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from pydantic import BaseModel, ConfigDict

from som_core.tables import dates
from som_core.tables.levels import level_key, number_levels, text_levels
from som_core.tables.options import ReadOptions
from som_core.tables.precedent import Precedent
from som_core.tables.spellings import Spellings

Kind = Literal["number", "category", "date", "text"]
Role = Literal["feature", "label", "id", "ignored"]
MatrixKind = Literal["similarity", "distance"]


class Column(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    kind: Kind  # what the cells hold, whatever the role
    role: Role  # the suggestion; a recipe may override it
    reason: str = ""  # why it is not suggested as a feature, in a few plain words
    missing: int = 0  # cells with no usable value: gaps, and among numbers also stray words and infinities
    infinite: int = 0
    distinct: int = 0  # in a large table, only rough for fractions and for text that hardly ever repeats
    mean: float | None = None
    histogram: tuple[int, ...] = ()  # at most 16 bars: equal bins for numbers, else the commonest values
    padded: bool = False  # whole numbers such as 01234 or +4930123456, which lose something when parsed
    looks_like_codes: bool = False  # whole numbers that probably stand for categories
    likely_missing_code: str | None = None  # such as "-200": pointed out, never assumed


class TableInfo(BaseModel):
    """All that is known of a table, without its cells."""

    model_config = ConfigDict(frozen=True)

    rows: int
    columns: tuple[Column, ...]
    options: ReadOptions = ReadOptions()  # what was used, chosen or found; `decimal` only if chosen
    decimal: str = "."  # the file's decimal mark, chosen or found; a column may prove the other
    summary: str = ""  # one line: how the file was read and what was set aside
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    matrix: MatrixKind | None = None
    precedent: Precedent = Precedent()  # what it settles for later rows


def as_floats(cells: pd.Series) -> np.ndarray:
    """float64, with NaN at the gaps."""
    is_plain = isinstance(cells.dtype, np.dtype)
    return cells.to_numpy(np.float64) if is_plain else cells.to_numpy(np.float64, na_value=np.nan)


@dataclass(frozen=True)
class Table:
    """`frame` has one row for each data row, a RangeIndex and unique names: numbers parsed, text as written."""

    frame: pd.DataFrame
    info: TableInfo
    written: Mapping[str, pd.Series] = field(default_factory=dict)  # text that `frame` cannot give back

    def column(self, name: str) -> Column:
        return self._columns[name]

    @cached_property
    def _columns(self) -> dict[str, Column]:
        return {column.name: column for column in self.info.columns}

    def numbers(self, name: str) -> np.ndarray:
        """Any column as float64, shape (rows,); NaN where a cell is missing, infinite or no number.

        Dates are days since 1970. The result may be a read-only view of `frame`.
        """
        column, cells = self.column(name), self.frame[name]
        if column.kind == "date":
            return dates.days(cells, self.info.precedent.month_first.get(level_key(name), False))
        if column.kind == "number" or cells.dtype.kind == "b":
            values = as_floats(cells)
            if not column.infinite:
                return values
        else:
            text = pa.array(cells).cast(pa.large_string())
            values = Spellings(text, self.info.options.decimal).values(self.info.decimal)
        return np.where(np.isinf(values), np.nan, values)

    def categories(self, name: str) -> pd.Categorical:
        """Any column as sorted text levels; spellings that differ in case, spacing or Unicode form are one.

        Numbers come in numeric order, followed by any stray words among them.
        """
        cells = self.frame[name]
        if self.column(name).kind != "number":
            return text_levels(cells)
        levels = number_levels(cells)
        if name not in self.written or not self.column(name).missing:
            return levels
        strays = text_levels(self.written[name].where(cells.isna()))
        codes = np.where(strays.codes < 0, levels.codes, strays.codes.astype(int) + len(levels.categories))
        return pd.Categorical.from_codes(codes, levels.categories.append(strays.categories))

    def as_written(self, name: str) -> pd.Series:
        """A column for use as an ID: `frame[name]`, or its text where parsing lost zeros or digits."""
        return self.written.get(name, self.frame[name]).rename(name)
