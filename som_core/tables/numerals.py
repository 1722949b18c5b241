"""Numbers as people write them: either decimal mark, thousands, currency, percent, accountants' minus."""

import re
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

Text: TypeAlias = pa.Array | pa.ChunkedArray

OTHER_MARK = {".": ",", ",": "."}

_SPACES = " \u00a0\u202f\u2009"
_GROUPERS = _SPACES + "'’"
_SIGNS = "$€£¥₹₩₽₺₪₫₴₦₱฿¢%"
_CURRENCIES = "USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL|kr|zł|Kč|Rs"
UNIT = rf"(?:[{_SIGNS}]|(?:US|R|A|C|CA|AU|NZ|HK)\$|{_CURRENCIES})"
_AFFIXES = _SIGNS + _SPACES + "()+-" + "".join(filter(str.isalpha, UNIT))
_LOOKALIKES = dict(zip("０１２３４５６７８９．，％－−–", "0123456789.,%---", strict=True))
_INFINITY = "(?i:inf|infinity)|∞"


def _pattern(mark: str) -> str:
    grouper, space = f"[{OTHER_MARK[mark]}{_GROUPERS}]", f"[{_SPACES}]*"
    grouped = rf"[1-9]\d{{0,2}}(?:{grouper}\d{{3}})+"
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if mark == "." else ""
    digits = rf"(?:(?:\d+|{grouped}{lakhs})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    before, after = f"(?:{UNIT}{space})?", f"(?:{space}{UNIT})?"
    signed = f"[-+]?{before}{digits}|{before}[-+]{digits}|{before}{digits}-"
    bracketed = rf"{before}\({before}{digits}{after}\)"
    return f"^(?:(?:{signed}|{bracketed}){after}|[-+]?(?:{_INFINITY}))$"


_PATTERNS = {mark: _pattern(mark) for mark in OTHER_MARK}
_COMPILED = {mark: re.compile(pattern, re.ASCII) for mark, pattern in _PATTERNS.items()}
_TO_ASCII = str.maketrans(_LOOKALIKES)


def is_number(cell: str, marks: str = ".,") -> bool:
    cell = cell.strip() if cell.isascii() else cell.strip().translate(_TO_ASCII)
    return any(_COMPILED[mark].match(cell) for mark in marks)


def tidy(text: pa.Array) -> pa.Array:
    """Trimmed, and with typographic minus signs and full-width digits in ASCII."""
    text = pc.utf8_trim_whitespace(text)
    if not pc.all(pc.string_is_ascii(text)).as_py() and matching(text, f"[{''.join(_LOOKALIKES)}]").any():
        for lookalike, plain in _LOOKALIKES.items():
            text = pc.replace_substring(text, lookalike, plain)
    return text


def matching(text: Text, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(text, pattern).fill_null(False).to_numpy(zero_copy_only=False)


def readable(tidied: pa.Array, mark: str) -> np.ndarray:
    """Which cells are numbers under this decimal mark."""
    return matching(tidied, _PATTERNS[mark])


def parse(tidied: pa.Array, valid: np.ndarray, mark: str) -> np.ndarray:
    """The `valid` cells, which are readable under `mark`, as float64; NaN elsewhere."""
    cells = tidied.filter(valid)
    digits = pc.utf8_trim(cells, _AFFIXES)
    infinite = matching(cells, _INFINITY)
    digits = pc.if_else(infinite, "inf", digits) if infinite.any() else digits
    for grouper in OTHER_MARK[mark] + (_GROUPERS if matching(digits, f"[{_GROUPERS}]").any() else ""):
        digits = pc.replace_substring(digits, grouper, "")
    if mark == ",":
        digits = pc.replace_substring(digits, ",", ".")
    values = np.full(len(tidied), np.nan)
    values[valid] = digits.cast(pa.float64()).to_numpy() * np.where(matching(cells, r"\(|(^|[^eE])-"), -1, 1)
    return values
