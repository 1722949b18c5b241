"""Numbers as people write them: either decimal mark, thousands, currency, percent, accountants' minus."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from som_core.tables import gaps

Text = pa.Array | pa.ChunkedArray

OTHER_MARK = {".": ",", ",": "."}
EXACT_BELOW = 2.0**53  # float64 holds every whole number below this

_SPACES = " \u00a0\u202f\u2009"
_GROUPERS = _SPACES + "'’"
_SIGNS = "$€£¥₹₩₽₺₪₫₴₦₱฿¢%"
_CURRENCIES = "USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL|kr|zł|Kč|Rs"
UNIT = rf"(?:[{_SIGNS}]|(?:US|R|A|C|CA|AU|NZ|HK)\$|{_CURRENCIES})"
_AFFIXES = _SIGNS + _SPACES + "()+-" + "".join(filter(str.isalpha, UNIT))
_LOOKALIKES = dict(zip("０１２３４５６７８９．，％－−–", "0123456789.,%---", strict=True))
_INFINITY = "(?i:inf|infinity)|∞"
_GAPS = pa.array(sorted(gaps.AMONG_NUMBERS))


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
_BARE = re.compile(r"[-+]?(?:\d*([.,])?\d*(?:[eE][-+]?\d+)?|inf)", re.ASCII | re.IGNORECASE)


@dataclass(frozen=True)
class Numbers:
    """A column that held only bare numbers and gaps."""

    values: np.ndarray  # float64, NaN at gaps
    mark: str  # the decimal mark; "" where all are whole
    gap_words: frozenset[str] = frozenset()

    def __len__(self) -> int:
        return len(self.values)


def is_number(cell: str) -> bool:
    cell = cell.strip().translate(_TO_ASCII)
    return any(pattern.match(cell) for pattern in _COMPILED.values())


def bare_mark(cells: list[str], decimal: str | None) -> str | None:
    """The decimal mark of some bare numbers, "" if they are whole; None if not bare, or open to doubt."""
    cells = [cell for cell in cells if cell not in gaps.AMONG_NUMBERS]
    matches = [_BARE.fullmatch(cell) for cell in cells]
    marks = {match[1] for match in matches if match and match[1]}
    if not cells or not all(matches) or len(marks) > 1:
        return None
    if not marks:
        return ""
    (mark,) = marks
    if decimal:
        return mark if mark == decimal else None
    return None if all(map(_COMPILED[OTHER_MARK[mark]].match, cells)) else mark


def parse_bare(text: Text, mark: str) -> Numbers | None:
    """The quick way to read a column. None if any cell is more than a bare number or a gap."""
    words: frozenset[str] = frozenset()
    values = _cast(text, mark)
    if values is None:
        is_gap = pc.is_in(text, _GAPS)
        words = frozenset(text.filter(is_gap).unique().to_pylist())
        values = _cast(pc.if_else(is_gap, None, text), mark) if words else None
    return None if values is None else Numbers(values, mark, words)


def _cast(text: Text, mark: str) -> np.ndarray | None:
    if mark == ",":
        if _contains(text, b"."):
            return None
        text = pc.replace_substring(text, ",", ".")
    elif not mark and _contains(text, b"."):
        return None
    try:
        return text.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def _buffers(text: Text) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each chunk of a `pa.string()` array: where its cells start and end, and their bytes."""
    found = []
    for chunk in filter(len, text.chunks if isinstance(text, pa.ChunkedArray) else [text]):
        _, offsets, data = chunk.buffers()
        bounds = np.frombuffer(offsets, np.int32, len(chunk) + 1, 4 * chunk.offset)
        if bounds[-1] > bounds[0]:
            found.append((bounds, np.frombuffer(data, np.uint8)))
    return found


def _contains(text: Text, byte: bytes) -> bool:
    return any((data[bounds[0] : bounds[-1]] == byte[0]).any() for bounds, data in _buffers(text))


def loses_digits(text: Text, values: np.ndarray) -> bool:
    """Whether parsing bare numbers dropped a leading zero or plus, or the last digits of a long one."""
    for bounds, data in _buffers(text):  # ten times as fast as a regular expression
        first = data.take(bounds[:-1], mode="clip")
        second = data[1:].take(bounds[:-1], mode="clip") if len(data) > 1 else first
        padded = (first == ord("0")) & (second >= ord("0")) & (np.diff(bounds) > 1)
        if padded.any() or (first == ord("+")).any():
            return True
    return bool((np.abs(values) >= EXACT_BELOW).any())


def tidy(text: pa.Array) -> pa.Array:
    """Trimmed, and with typographic minus signs and full-width digits in ASCII."""
    text = pc.utf8_trim_whitespace(text)
    if not pc.all(pc.string_is_ascii(text)).as_py() and matching(text, f"[{''.join(_LOOKALIKES)}]").any():
        for lookalike, plain in _LOOKALIKES.items():
            text = pc.replace_substring(text, lookalike, plain)
    return text


def matching(text: Text, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(text, pattern).fill_null(False).to_numpy(zero_copy_only=False)


def readable(tidied: pa.Array) -> dict[str, np.ndarray]:
    """For each decimal mark, which cells are numbers under it."""
    return {mark: matching(tidied, pattern) for mark, pattern in _PATTERNS.items()}


def parse(tidied: pa.Array, valid: np.ndarray, mark: str) -> np.ndarray:
    """The `valid` cells, which are readable under `mark`, as float64; NaN elsewhere."""
    cells = tidied.filter(valid)
    digits = pc.utf8_trim(cells, _AFFIXES)
    infinite = matching(cells, _INFINITY)
    digits = pc.if_else(infinite, "inf", digits) if infinite.any() else digits
    for grouper in OTHER_MARK[mark] + _GROUPERS:
        if _contains(digits, grouper.encode()):
            digits = pc.replace_substring(digits, grouper, "")
    if mark == ",":
        digits = pc.replace_substring(digits, ",", ".")
    values = np.full(len(tidied), np.nan)
    values[valid] = digits.cast(pa.float64()).to_numpy() * np.where(matching(cells, r"\(|(^|[^eE])-"), -1, 1)
    return values
