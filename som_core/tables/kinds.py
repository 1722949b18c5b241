"""Give one column its kind and its final values."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from som_core.tables import dates, numerals
from som_core.tables.bare import Numbers, has_long_numbers
from som_core.tables.conventions import Conventions, Survey
from som_core.tables.numerals import OTHER_MARK
from som_core.tables.phrases import quote, quote_some
from som_core.tables.spellings import MANY_NUMBERS, Spellings
from som_core.tables.table import Kind
from som_core.wording import count

MOST_LEVELS = 10_000
MARK_NAMES = {".": "point", ",": "comma"}


@dataclass(frozen=True)
class Typed:
    kind: Kind
    values: pd.Series
    written: pd.Series | None = None
    remarks: tuple[str, ...] = ()  # each follows the column's name in a note
    counts: np.ndarray | None = None  # of each spelling, where they are known already
    month_first: bool | None = None  # of dates in text, if their order is known
    real_words: frozenset[str] = frozenset()  # values of its text that would be gaps among numbers


def give_kind(column: Survey, conventions: Conventions, month_first: bool | None) -> Typed:
    """`month_first` is the order of the column's earlier dates."""
    content = column.content
    if isinstance(content, pd.Series):
        return _from_typed(content, conventions)
    if isinstance(content, Numbers):
        return _from_numbers(content.values, column.written, conventions, ())
    if not column.is_text:
        remarks = tuple(_number_remarks(content, conventions))
        return _from_numbers(content.values(conventions.mark), column.written, conventions, remarks)
    return _from_text(content, conventions, month_first)


def _from_typed(values: pd.Series, conventions: Conventions) -> Typed:
    if values.dtype.kind in "mM":
        return Typed("date", values)
    if values.dtype.kind == "b":
        return Typed("category", values)
    if conventions.gap_numbers and (coded := values.isin(conventions.gap_numbers)).any():
        values = (values if values.dtype.kind == "f" else values.convert_dtypes()).mask(coded)
    return Typed("number", values)


def _from_numbers(
    values: np.ndarray, text: pa.ChunkedArray | None, conventions: Conventions, remarks: tuple[str, ...]
) -> Typed:
    if conventions.gap_numbers:
        coded = np.isin(values, conventions.gap_numbers)
        values = np.where(coded, np.nan, values)
        text = None if text is None else pc.if_else(coded, None, text)
    if text is not None and np.isnan(values).any():
        is_gap = pc.is_in(pc.utf8_trim_whitespace(text), pa.array(conventions.gap_words))
        text = pc.if_else(is_gap, None, text)
    written = None if text is None else pd.Series(text, dtype="str")
    numbers = _whole_if_possible(values, text)
    if written is not None and numbers.dtype.kind == "f" and _are_long_codes(values, written):
        return Typed("text", written)
    return Typed("number", numbers, written, remarks)


def _whole_if_possible(values: np.ndarray, text: pa.ChunkedArray | None) -> pd.Series:
    """int64, or Int64 with gaps, where every number is whole; otherwise float64."""
    if is_whole(values) and not np.isinf(values).any():
        is_gap = np.isnan(values)
        whole = _long_integers(text) if has_long_numbers(values) else np.where(is_gap, 0, values)
        if whole is not None:
            whole = whole.astype(np.int64)
            return pd.Series(pd.arrays.IntegerArray(whole, is_gap) if is_gap.any() else whole, copy=False)
    return pd.Series(np.require(values, requirements="W"), copy=False)


def _are_long_codes(values: np.ndarray, written: pd.Series) -> bool:
    """More digits than any number type holds, and as many in each cell."""
    if not has_long_numbers(values):
        return False
    cells = written.dropna()
    return bool(cells.str.isdigit().all() and cells.str.len().nunique() == 1)


def is_whole(values: np.ndarray) -> bool:
    """Gaps count as whole. The first few values settle most columns."""
    return not any((np.floor(part) < part).any() for part in (values[:100], values))


def _long_integers(text: pa.ChunkedArray | None) -> np.ndarray | None:
    try:
        return None if text is None else text.cast(pa.int64()).fill_null(0).to_numpy()
    except pa.ArrowInvalid:
        return None


def _number_remarks(spellings: Spellings, conventions: Conventions) -> Iterator[str]:
    if strays := int(spellings.counts[spellings.is_stray].sum()):
        words = quote_some(spellings.text.filter(spellings.is_stray)[:1000].to_pylist(), 3)
        row = int(spellings.is_stray[spellings.codes].argmax()) + 1
        yield f"{count(strays, 'cell')} with no number, taken as missing: {words} (first in row {row:,})."
    mark = spellings.mark or conventions.mark
    if spellings.only_under(OTHER_MARK[mark]):
        yield "both decimal points and decimal commas occur; set the decimal mark if only one is meant."
    elif _mark_is_open(spellings, conventions):
        yield (
            f"numbers such as {quote(spellings.doubtful[0].as_py())} are ambiguous, and were read with a "
            f"decimal {MARK_NAMES[mark]}; set the decimal mark if that is wrong."
        )
    if len(units := _units(spellings)) > 1:
        yield f"numbers in different units ({quote_some(units)}) were read as written, not converted."


def _mark_is_open(spellings: Spellings, conventions: Conventions) -> bool:
    if spellings.mark or not len(spellings.doubtful):
        return False
    read_as_fractions = conventions.mark in spellings.doubtful[0].as_py()
    return conventions.mark_is_guess or (read_as_fractions and spellings.looks_grouped)


def _units(spellings: Spellings) -> list[str]:
    """The currency and percent signs in a column. A bare number counts only beside percentages."""
    rest = spellings.tidied.filter(spellings.is_number)
    units: list[str] = []
    while (marked := numerals.matching(rest, numerals.UNIT)).any():
        units.append(pc.extract_regex(rest.filter(marked)[:1], f"(?P<unit>{numerals.UNIT})")[0][0].as_py())
        rest = rest.filter(pc.invert(pc.match_substring(rest, units[-1])))
    return [*units, "none"] if "%" in units and numerals.matching(rest, "[1-9]").any() else units


def _from_text(spellings: Spellings, conventions: Conventions, month_first: bool | None) -> Typed:
    kept = ~spellings.among(conventions.gap_words)
    text, counts = spellings.text.filter(kept), spellings.counts[kept]
    codes = np.where(kept, np.cumsum(kept) - 1, -1).astype(np.int32)[spellings.codes]
    kind = _text_kind(text, counts)
    if kind == "category" and len(text):
        values = pd.Series(pd.Categorical.from_codes(codes, pd.Index(text, dtype="str"), validate=False))
    else:
        values = pd.Series(text.take(pa.array(codes, mask=codes < 0)), dtype="str")
    remarks = []
    if kind == "date" and (proven := dates.proven_month_first(text)) is not None:
        month_first = proven
    if kind == "date" and month_first is None and dates.order_is_open(text):
        remarks.append("the order of day and month is ambiguous; if used as numbers, the day comes first.")
    numbers = spellings.counts[spellings.is_number]
    if len(numbers) > MANY_NUMBERS and 2 * numbers.sum() > counts.sum():
        words = quote_some(spellings.text.filter(spellings.is_stray)[:3].to_pylist())
        remarks.append(f"mostly numbers, but read as text since many cells are not, such as {words}.")
    return Typed(
        kind, values, None, tuple(remarks), counts, month_first, spellings.gap_words() - conventions.gap_words
    )


def _text_kind(text: pa.Array, counts: np.ndarray) -> Kind:
    if dates.holds_dates(text, counts):
        return "date"
    levels, cells = len(text), counts.sum()
    seldom_repeats = levels > 0.5 * cells if levels > 20 else levels > max(0.9 * cells, 2)
    return "text" if seldom_repeats or levels > MOST_LEVELS else "category"
