"""Turn columns into features, and features back into the table's own units."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from som_core.choices import Choices
from som_core.errors import LimitError, SettingError
from som_core.settings import settings
from som_core.tables.levels import level_key
from som_core.tables.scaling import Scaling, offset_and_scale
from som_core.tables.table import Kind, MatrixKind, Role, Table
from som_core.threads import in_parts
from som_core.wording import listing, shortened

MOST_LEVELS = 100  # of one category; the rarer ones share the code "none of these"
_BLOCK_CELLS = 1 << 19  # features are written a block of rows at a time, which stays in the cache
_FARTHEST = 1e15  # squares of features must fit in float32


class ColumnChoice(Choices):
    """What the user chose for one column. None keeps the reader's suggestion."""

    role: Role | None = None
    kind: Kind | None = None
    weight: Annotated[float, Field(gt=0, le=1000)] = 1.0  # multiplies the column's distances
    log: bool = False
    fill: str | float | None = None  # for its gaps, in its own units


@dataclass(frozen=True)
class NumberCoding:
    name: str
    offset: float = 0.0
    scale: float = 1.0
    log: Literal["log", "log1p"] | None = None  # log1p, mirrored, serves columns with zero or negative values
    fill: float | None = None
    own: float | None = None  # in a matrix, what the item has with itself, whatever the diagonal says
    kind: Literal["number"] = "number"

    @property
    def width(self) -> int:
        return 1

    def read(self, table: Table) -> np.ndarray:
        """The column, filled and transformed but not yet scaled."""
        values = table.numbers(self.name)
        if self.own is not None and table.info.matrix:
            values = np.where(table.frame.index == matrix_items(table).index(self.name), self.own, values)
        if self.fill is not None:
            values = np.where(np.isnan(values), self.fill, values)
        if self.log == "log":
            return np.log(np.maximum(values, np.finfo(np.float32).tiny))
        return np.sign(values) * np.log1p(np.abs(values)) if self.log else values

    def surprise(self, table: Table) -> str | None:
        """The reader itself reports a few stray words among numbers."""
        if table.column(self.name).kind in ("number", "date"):
            return None
        cells = table.frame[self.name]
        words = cells[cells.notna() & np.isnan(table.numbers(self.name))]
        return f"has values that are no numbers, taken as missing: {_some(words)}" if len(words) else None

    def write(self, values: np.ndarray, out: np.ndarray) -> None:
        out[:, 0] = ((values - self.offset) / self.scale).clip(-_FARTHEST, _FARTHEST)

    def decode(self, features: np.ndarray) -> np.ndarray:
        values = features[:, 0].astype(np.float64) * self.scale + self.offset
        if self.log == "log":
            return np.exp(values)
        return np.sign(values) * np.expm1(np.abs(values)) if self.log else values


@dataclass(frozen=True)
class CategoryCoding:
    name: str
    levels: tuple[str, ...]
    height: float = 1.0  # a row's own level gets this value, the others 0
    fill: str | None = None
    kind: Literal["category"] = "category"

    @property
    def width(self) -> int:
        return len(self.levels)

    def read(self, table: Table) -> np.ndarray:
        """Each row's place in `levels`; `width` for any other level, and -1 for a gap."""
        column = _filled(table.categories(self.name), self.fill)
        places = {level_key(level): place for place, level in enumerate(self.levels)}
        lookup = [places.get(level_key(level), self.width) for level in column.categories]
        return np.array([*lookup, -1], np.int16)[column.codes]

    def surprise(self, table: Table) -> str | None:
        if not (new := self.read(table) == self.width).any():
            return None
        return f"has values that the map was not trained on: {_some(table.categories(self.name)[new])}"

    def write(self, places: np.ndarray, out: np.ndarray) -> None:
        codes = np.vstack([np.eye(self.width + 1, self.width) * self.height, np.full(self.width, np.nan)])
        out[:] = codes.astype(np.float32)[places]

    def decode(self, features: np.ndarray) -> np.ndarray:
        return np.array(self.levels, object)[features.argmax(axis=1)]


Coding = NumberCoding | CategoryCoding


@dataclass(frozen=True)
class Encoder:
    codings: tuple[Coding, ...]

    @property
    def names(self) -> list[str]:
        return [coding.name for coding in self.codings]

    @cached_property
    def spans(self) -> list[slice]:
        """Which features belong to each column."""
        ends = np.cumsum([coding.width for coding in self.codings]).tolist()
        return [slice(end - coding.width, end) for coding, end in zip(self.codings, ends, strict=True)]

    def encode(self, table: Table) -> np.ndarray:
        """float32, shape (rows, features); NaN for a gap."""
        rows, features = len(table.frame), self.spans[-1].stop
        needed, limit = rows * features * 4 / 1e6, settings().max_memory_mb
        if needed > limit:
            raise LimitError(
                f"{rows:,} rows of {features:,} features need {needed:,.0f} MB, past the limit of {limit:,} MB "
                "(SOM_MAX_MEMORY_MB); ignore some columns, first the categories with many values."
            )
        out = np.empty((rows, features), np.float32)
        columns = [coding.read(table) for coding in self.codings]
        block = max(_BLOCK_CELLS // features, 4096)

        def write(first: int, stop: int) -> None:
            for start in range(first, stop, block):
                some = slice(start, min(start + block, stop))
                for coding, values, span in zip(self.codings, columns, self.spans, strict=True):
                    coding.write(values[some], out[some, span])

        in_parts(write, rows, 100 * features)
        return out

    def surprises(self, table: Table) -> list[str]:
        """A sentence for each column of new rows that is empty, or holds what the encoder cannot use."""
        return [
            f"{coding.name} {fault}."
            for coding in self.codings
            if (fault := coding.surprise(table) if table.column(coding.name).distinct else "is empty")
        ]

    def decode(self, features: np.ndarray) -> pd.DataFrame:
        """Numbers in their own units; for a category, its strongest level."""
        pairs = zip(self.codings, self.spans, strict=True)
        return pd.DataFrame({coding.name: coding.decode(features[:, span]) for coding, span in pairs})


def _some(values: pd.Series | pd.Categorical) -> str:
    return listing([repr(shortened(str(value), 40)) for value in values.unique()])


def matrix_items(table: Table) -> list[str]:
    """The columns of a matrix, in the order of its rows."""
    return [column.name for column in table.info.columns if column.role == "feature"]


def fit_encoder(
    table: Table, columns: Mapping[str, ColumnChoice], scaling: Scaling, matrix: MatrixKind | None = None
) -> Encoder:
    """`columns` are those to train on, each with its kind settled."""
    own = dict.fromkeys(matrix_items(table), _own_value(table, matrix)) if matrix else {}
    numbers = {
        name: _fit_number(table, name, choice, scaling, own.get(name))
        for name, choice in columns.items()
        if choice.kind in ("number", "date")
    }
    largest = max((coding.scale for coding in numbers.values()), default=1.0)
    for name, coding in numbers.items():
        numbers[name] = replace(coding, scale=(largest if scaling == "table-max" else coding.scale) or 1.0)
    mixed = 0 < len(numbers) < len(columns)
    spread = _typical_spread(table, list(numbers.values())) if mixed and scaling != "standard" else 1.0
    return Encoder(
        tuple(
            replace(numbers[name], scale=numbers[name].scale / choice.weight)
            if name in numbers
            else _fit_category(table, name, choice, spread)
            for name, choice in columns.items()
        )
    )


def _own_value(table: Table, matrix: MatrixKind) -> float:
    """Nothing is closer to an item than itself, though a matrix often has 0 or a gap there."""
    values = np.concatenate([table.numbers(name) for name in matrix_items(table)])
    return float(np.nanmax(values) if matrix == "similarity" else np.nanmin(values, initial=0))


def _present(values: np.ndarray) -> np.ndarray:
    gaps = np.isnan(values)
    return values[~gaps] if gaps.any() else values


def _fit_number(
    table: Table, name: str, choice: ColumnChoice, scaling: Scaling, own: float | None
) -> NumberCoding:
    fill = None if choice.fill is None else float(pd.to_numeric(choice.fill, errors="coerce"))
    if fill is not None and not np.isfinite(fill):
        raise SettingError(f"{name} holds numbers, so its gaps cannot be filled with {choice.fill!r}.")
    coding = NumberCoding(name, fill=fill, own=own)
    if choice.log:
        coding = replace(coding, log="log1p" if (coding.read(table) <= 0).any() else "log")
    offset, scale = offset_and_scale(_present(coding.read(table)), scaling)
    return replace(coding, offset=offset, scale=scale)


def _typical_spread(table: Table, codings: list[NumberCoding]) -> float:
    """The standard deviation of a typical number column once it is scaled."""
    spreads = [offset_and_scale(_present(c.read(table)), "standard")[1] / c.scale for c in codings]
    return float(np.median(spreads)) or 1.0


def _fit_category(table: Table, name: str, choice: ColumnChoice, spread: float) -> CategoryCoding:
    fill = None if choice.fill is None else str(choice.fill).removesuffix(".0")
    column = _filled(table.categories(name), fill)
    counts = np.bincount(column.codes[column.codes >= 0], minlength=len(column.categories))
    kept = np.sort(np.argsort(-counts, kind="stable")[: min(MOST_LEVELS, np.count_nonzero(counts))])
    if not len(kept):
        raise SettingError(f"{name} is empty, so it cannot be trained on.")
    # One-hot features have this variance together. Scaling it to 1 makes the column count as one number
    # column; the floor keeps a rare "yes" no farther from "no" than in an evenly split column.
    variance = max(1 - ((counts / counts.sum()) ** 2).sum(), 0.5)
    height = float(choice.weight * spread / np.sqrt(variance))
    return CategoryCoding(name, tuple(column.categories[kept]), height, fill)


def _filled(column: pd.Categorical, fill: str | None) -> pd.Categorical:
    if fill is None:
        return column
    same = [level for level in column.categories if level_key(level) == level_key(fill)]
    return column.fillna(same[0]) if same else column.add_categories([fill]).fillna(fill)
