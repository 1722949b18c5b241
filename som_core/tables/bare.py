"""The quick way to read a column that holds only bare numbers, such as -1.5e3, and gaps.

It looks at the bytes of Arrow's string arrays, which is many times as fast as a regular expression.
"""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from som_core.tables import gaps
from som_core.tables.numerals import OTHER_MARK, Text, is_number

EXACT_BELOW = 2.0**53  # float64 holds every whole number below this
PROBES = 500

_BARE = re.compile(r"[-+]?(?:\d*([.,])?\d*(?:[eE][-+]?\d+)?|inf)", re.ASCII | re.IGNORECASE)
_GAPS = pa.array(sorted(gaps.AMONG_NUMBERS))
_ZERO, _NINE, _PLUS, _COMMA, _POINT = b"09+,."


@dataclass(frozen=True)
class Numbers:
    values: np.ndarray  # float64, NaN at gaps
    mark: str  # the decimal mark; "" where there is none
    gap_words: frozenset[str] = frozenset()
    lost_digits: bool = (
        False  # a leading zero or plus; of whole numbers also an exponent, or their last digits
    )

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: slice) -> "Numbers":
        return Numbers(self.values[rows], self.mark, self.gap_words, self.lost_digits)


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
    return None if all(is_number(cell, OTHER_MARK[mark]) for cell in cells) else mark


def parse_bare(text: Text, mark: str) -> Numbers | None:
    """None if any cell is more than a gap or a bare number with this decimal mark."""
    cells = text.fill_null("") if text.null_count else text
    if isinstance(cells, pa.ChunkedArray):
        cells = cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks()
    bounds, data = _bytes(cells)
    raw = b"" if mark == "." else data.tobytes()
    if b"." in raw:
        return None
    if mark == ",":
        data = data + (data == _COMMA) * np.uint8(_POINT - _COMMA)
    # A cell that fails to parse is slow, so words are looked for first where the top of the column has any.
    is_gap = bounds[1:] == bounds[:-1]
    words = frozenset({""} if is_gap.any() else ())
    values = None if _gaps(cells, bounds[:PROBES], data)[1] - words else _cast(bounds, data, is_gap)
    if values is None:
        is_gap, words = _gaps(cells, bounds, data)
        values = _cast(bounds, data, is_gap) if words - {""} else None
    if values is None:
        return None
    is_inexact = not mark and (b"e" in raw or b"E" in raw or has_long_numbers(values))
    return Numbers(values, mark, words, is_inexact or (not mark and _is_padded(bounds, data)))


def _cast(bounds: np.ndarray, data: np.ndarray, is_gap: np.ndarray) -> np.ndarray | None:
    valid = pa.py_buffer(np.packbits(~is_gap, bitorder="little")) if is_gap.any() else None
    cells = pa.Array.from_buffers(
        pa.string(), len(bounds) - 1, [valid, pa.py_buffer(bounds), pa.py_buffer(data)]
    )
    try:
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def has_long_numbers(values: np.ndarray) -> bool:
    sizes = np.abs(values)
    return bool(((sizes >= EXACT_BELOW) & (sizes < np.inf)).any())


def _bytes(cells: pa.StringArray) -> tuple[np.ndarray, np.ndarray]:
    """Where each cell starts and the last ends, and the bytes of all cells, of which there is at least one."""
    _, offsets, data = cells.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(cells) + 1, 4 * cells.offset)
    start, stop = bounds[0], bounds[-1]
    used = np.frombuffer(data, np.uint8)[start:stop] if stop > start else np.zeros(1, np.uint8)
    return (bounds - start if start else bounds), used


def _gaps(cells: pa.StringArray, bounds: np.ndarray, data: np.ndarray) -> tuple[np.ndarray, frozenset[str]]:
    """No word for a gap ends in a digit, so only the cells that do not are looked up."""
    last = data.take(bounds[1:] - 1, mode="clip")
    is_gap = (last < _ZERO) | (last > _NINE) | (bounds[1:] == bounds[:-1])
    if not is_gap.any():
        return is_gap, frozenset()
    places = np.flatnonzero(is_gap)
    suspects = cells.take(places)
    known = pc.is_in(suspects, _GAPS)
    is_gap[places] = known.to_numpy(zero_copy_only=False)
    return is_gap, frozenset(suspects.filter(known).unique().to_pylist())


def _is_padded(bounds: np.ndarray, data: np.ndarray) -> bool:
    starts = bounds[:-1].astype(np.intp)
    first, second = data.take(starts, mode="clip"), data[len(data) > 1 :].take(starts, mode="clip")
    zero_then_digit = (first == _ZERO) & (second >= _ZERO) & (bounds[1:] - bounds[:-1] > 1)
    return bool((zero_then_digit | (first == _PLUS)).any())
