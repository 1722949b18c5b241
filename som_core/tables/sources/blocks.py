"""Cut UTF-8 text into blocks of whole rows, and split a block into columns."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from som_core.tables.sources.body import from_rows
from som_core.tables.sources.dialect import Dialect

LongRow = tuple[int, list[str]]  # its line within the block, from 0, and the cells past the last column


@dataclass(frozen=True)
class Split:
    columns: list[pa.ChunkedArray]
    size: int  # in bytes
    lines: int
    long_rows: list[LongRow]
    open_quote: int | None = None  # the line, from 0, of a quote that is never closed


def blocks(stream: BinaryIO, size: int, separator: str) -> Iterator[bytes]:
    while start := stream.read(size):
        parts = [start + stream.readline()]
        inside = _may_end_in_quotes(parts[0], separator, False)
        while inside and (line := stream.readline()):
            parts.append(line)
            inside = _may_end_in_quotes(line, separator, True)
        yield b"".join(parts)


def _may_end_in_quotes(data: bytes, separator: str, before: bool) -> bool:
    """Whether the last quote that is not doubled starts a cell. A false alarm only makes a block longer."""
    if b'"' not in data:
        return before
    ends = separator.encode() + b"\r\n"
    for part in (data[data.rfind(b"\n", 0, -1) + 1 :], data):  # the last line mostly settles it
        head, quote, _ = part.replace(b'""', b"").rpartition(b'"')
        if quote:
            return head[-1:] in ends + b"\t" or head.rstrip(b" ")[-1:] in ends
    return before


def split(data: bytes, dialect: Dialect, width: int) -> Split:
    """By Arrow where each row fits and no quote is in doubt; otherwise by Python's slower, more lenient reader."""
    if not data.isascii():
        data.decode()  # raises unless it is UTF-8
    has_quotes = b'"' in data
    if has_quotes and (dialect.spaced or dialect.separator == " "):
        return _split_by_python(data, dialect, width)
    try:
        columns = _split_by_arrow(data, dialect, width)
    except pa.ArrowInvalid:
        return _split_by_python(data, dialect, width)
    lines = _line_count(data) if has_quotes else len(columns[0])
    spans_lines = lines != len(columns[0]) or _may_end_in_quotes(data, dialect.separator, False)
    if spans_lines and not _closes_all_quotes(data, dialect.separator):
        return _split_by_python(data, dialect, width)
    return Split(columns, len(data), lines, [])


def _closes_all_quotes(data: bytes, separator: str) -> bool:
    """Whether every cell that starts with a quote ends with one. Arrow lets an open one swallow rows."""
    ends = rf"\x{ord(separator):02x}\r\n"
    cell = f'(?:"(?:[^"]|"")*"|[^"{ends}][^{ends}]*)?'
    return pc.match_substring_regex(
        pa.scalar(data, pa.large_binary()), f"^{cell}(?:[{ends}]{cell})*$"
    ).as_py()


def _line_count(data: bytes) -> int:
    lone_returns = data.count(b"\r") - data.count(b"\r\n") if b"\r" in data else 0
    return data.count(b"\n") + lone_returns + (not data.endswith((b"\n", b"\r")))


def _split_by_arrow(data: bytes, dialect: Dialect, width: int) -> list[pa.ChunkedArray]:
    if dialect.separator == " ":
        data = b"".join(b" ".join(line.split()) + b"\n" for line in data.splitlines())
    names = [str(index) for index in range(width)]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(
            column_names=names, use_threads=False, block_size=min(len(data) + 1, 1 << 30)
        ),
        pyarrow.csv.ParseOptions(
            delimiter=dialect.separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            pad_short_rows=True,
        ),
        pyarrow.csv.ConvertOptions(default_column_type=pa.string(), check_utf8=False),
    )
    return [pc.ascii_ltrim(column, " ") for column in table.columns] if dialect.spaced else table.columns


def _split_by_python(data: bytes, dialect: Dialect, width: int) -> Split:
    lines = io.StringIO(data.decode(), newline="").readlines()
    rows, long_rows = [], []
    for span, cells in dialect.records(lines):
        if len(span) > 1 and not dialect.closes_quotes(lines[span.start : span.stop]):
            return Split(from_rows([], width), len(data), len(lines), [], span.start)
        if any(map(str.strip, cells[width:])):
            if dialect.separator == "\t" and len(aligned := list(filter(None, cells))) == width:
                cells = aligned  # tabs doubled to line the columns up
            else:
                long_rows.append((span.start, cells[width:]))
        rows.append(cells)
    return Split(from_rows(rows, width), len(data), len(lines), long_rows)
