"""A table as it was read: its cells, what each column holds, and how the file was understood."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict

from som_core.tables.options import ReadOptions

Kind = Literal["number", "category", "date", "text"]
Role = Literal["feature", "label", "id", "ignored"]
MatrixKind = Literal["similarity", "distance"]


class Column(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    kind: Kind  # what the cells hold, whatever the role
    role: Role  # the suggestion; a recipe may override it
    reason: str = ""  # why it is not suggested as a feature, in a few plain words
    missing: int = 0
    mean: float | None = None
    histogram: tuple[int, ...] = ()  # at most 16 bars: equal bins for numbers, else the commonest values
    looks_like_codes: bool = False  # whole numbers that probably stand for categories
    likely_missing_code: str | None = None  # such as "-200": pointed out, never assumed


class TableInfo(BaseModel):
    """All that is known of a table, without its cells."""

    model_config = ConfigDict(frozen=True)

    rows: int
    columns: tuple[Column, ...]
    options: ReadOptions = ReadOptions()  # what was used, chosen or found
    summary: str = ""  # one line: how the file was read and what was set aside
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    matrix: MatrixKind | None = None


@dataclass(frozen=True)
class Table:
    """`frame` has one row for each data row, a RangeIndex and unique names: numbers parsed, text as written."""

    frame: pd.DataFrame
    info: TableInfo

    def numbers(self, name: str) -> np.ndarray:
        """Any column as float64, shape (rows,); NaN where a cell is missing, infinite or no number."""
        values = pd.to_numeric(self.frame[name], errors="coerce").to_numpy(np.float64, na_value=np.nan)
        return np.where(np.isfinite(values), values, np.nan)

    def categories(self, name: str) -> pd.Categorical:
        """Any column as sorted text levels; spellings that differ in case, spacing or Unicode form are one."""
        return pd.Categorical(self.frame[name].astype("str"))

    def as_written(self, name: str) -> pd.Series:
        """A column for use as an ID: `frame[name]`, or its text where parsing lost zeros or digits."""
        return self.frame[name]
