"""Dates and times: recognise them in text, and count them in days."""

import re
import warnings

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.tseries.api import guess_datetime_format

from som_core.tables.numerals import matching

_DAY, _MONTH, _YEAR = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:0?[1-9]|1[0-2])", r"(?:1[5-9]|2[0-2])\d\d"
_LATE_DAY = r"(?:1[3-9]|[23]\d)"  # which no month can be
_NAME = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_ANY_YEAR = rf"(?:{_YEAR}|\d\d)"
_DATES = (
    rf"{_YEAR}[-/.]{_MONTH}[-/.]{_DAY}",
    rf"{_YEAR}[-/]{_MONTH}|{_MONTH}/{_YEAR}",
    rf"(?:{_DAY}[-/.]{_MONTH}|{_MONTH}[-/.]{_DAY})[-/.]{_ANY_YEAR}",
    rf"(?:[a-z]+,? )?(?:{_DAY}(?:st|nd|rd|th|\.)?[- /]?)?{_NAME},?[- /]?{_ANY_YEAR}",
    rf"(?:[a-z]+,? )?{_NAME} {_DAY}(?:st|nd|rd|th)?,? {_YEAR}",
)
_TIME = r"[0-2]?\d(?::[0-5]\d(?::[0-5]\d(?:[.,]\d+)?)?|\.[0-5]\d\.[0-5]\d)(?: ?[ap]m)?"
_ZONE = r"(?: ?(?:z|utc|gmt|[-+]\d\d(?::?\d\d)?))?"
_PATTERN = rf"(?i)^(?:(?:{'|'.join(_DATES)})(?:(?:t|,? +){_TIME}{_ZONE})?|{_TIME})$"
_DOTTED_DATE = rf"{_DAY}\.{_MONTH}\."
_COMPILED = re.compile(_PATTERN)
_PROBES = 200


def is_date(cell: str) -> bool:
    return bool(_COMPILED.match(cell.strip()))


def holds_dates(spellings: pa.Array, counts: np.ndarray) -> bool:
    """Whether nine cells in ten are dates or times, judged on spellings from all over the column."""
    probes = np.arange(0, len(spellings), 1 + len(spellings) // _PROBES)
    found = np.array([is_date(cell) for cell in spellings.take(probes).to_pylist()], bool)
    return bool(found.any() and counts[probes][found].sum() >= 0.9 * counts[probes].sum())


def order_is_open(spellings: pa.Array) -> bool:
    """Whether every date could be day first or month first, as 01/02/2024 can."""
    return bool(matching(spellings, rf"^\s*{_MONTH}[-/]{_MONTH}[-/]\d\d").all())


def proven_month_first(spellings: pa.Array) -> bool | None:
    """True if some date is like 02/13/2024, and else False if one is like 13/02/2024."""
    if matching(spellings, rf"^\s*{_MONTH}[-/.]{_LATE_DAY}[-/.]").any():
        return True
    return False if matching(spellings, rf"^\s*{_LATE_DAY}[-/.]{_MONTH}[-/.]").any() else None


def days(column: pd.Series, month_first: bool) -> np.ndarray:
    """Days since 1970-01-01, or since midnight for a time alone; NaN where there is no date."""
    if column.dtype.kind == "m":
        return (column / pd.Timedelta(days=1)).to_numpy(np.float64, na_value=np.nan)
    if column.dtype.kind == "M":
        return _since_1970(pd.to_datetime(column, utc=True))
    codes, spellings = pd.factorize(column)
    text = pd.Series(spellings.astype("str")).str.strip()
    return np.append(_parse(text.where(text.str.match(_PATTERN)), month_first), np.nan)[codes]


def _parse(text: pd.Series, month_first: bool) -> np.ndarray:
    is_time = text.str.match(f"(?i){_TIME}$")
    if text.dropna().str.match(_DOTTED_DATE).all():  # 01.02.24 could also be a time
        is_time[:] = False
    clock = text.str.replace(r"^(\d+)\.(\d+)\.", r"\1:\2:", regex=True) if is_time.any() else text
    text = text.mask(is_time, "1970-01-01 " + clock)
    year_first = text.str.match(r"\d{4}")
    values = np.full(len(text), np.nan)
    for rows, day_first in ((year_first, False), (text.notna() & ~year_first, not month_first)):
        if rows.any():
            values[rows] = _parse_alike(text[rows], day_first)
    return values


def _parse_alike(text: pd.Series, day_first: bool) -> np.ndarray:
    """By the first cell's format, which is quick, and cell by cell where that fails."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        layout = guess_datetime_format(text.iloc[0], dayfirst=day_first) or "ISO8601"
    values = _since_1970(pd.to_datetime(text, format=layout, errors="coerce", utc=True)).copy()
    failed = np.isnan(values)
    rest = pd.to_datetime(text[failed], format="mixed", dayfirst=day_first, errors="coerce", utc=True)
    values[failed] = _since_1970(rest)
    return values


def _since_1970(moments: pd.Series) -> np.ndarray:
    return (moments.dt.tz_localize(None).to_numpy() - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
