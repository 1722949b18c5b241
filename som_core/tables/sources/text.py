"""CSV and other delimited text."""

import codecs
import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, NamedTuple, TextIO

import pyarrow as pa

from som_core.errors import TableError
from som_core.tables import bare, formulas, limits, numerals
from som_core.tables.grid import Cells, Grid
from som_core.tables.options import SEPARATOR_NAMES, ReadOptions
from som_core.tables.phrases import quote_row
from som_core.tables.roles import may_name_ids
from som_core.tables.sources import blocks, decoding
from som_core.tables.sources.body import Body, Gatherer, without_filler
from som_core.tables.sources.dialect import NO_SEPARATOR, open_quote_error
from som_core.tables.sources.footer import FOOTER_ROWS
from som_core.tables.sources.layout import Layout, find_layout
from som_core.tables.sources.margins import Piece, spare_in, trimmed_grid
from som_core.tables.sources.pattern import is_comment
from som_core.threads import in_order
from som_core.wording import count

BLOCK_BYTES = 1 << 22
BLOCK_BYTES_PER_COLUMN = 1 << 13  # each column of each block has a fixed cost
MOST_TOP_LINES = 100_000
_OTHER_FORMAT = re.compile(r'\s*(%PDF|<[?!]|<html|<table|\[?\s*\{\s*"|\{\\rtf)', re.IGNORECASE)


@dataclass(frozen=True)
class _Pass:
    """One run through the file."""

    path: Path
    encoding: str
    layout: Layout
    early: dict[int, str]  # the columns to parse at once, with their decimal marks
    only: frozenset[int] | None = None  # the columns to keep, if not all


class _Block(NamedTuple):
    body: Body
    long_rows: list[blocks.LongRow]
    size: int  # in bytes
    share: float  # of the file, up to its end


def read_text(path: Path, options: ReadOptions, progress: Callable[[float], None]) -> Grid:
    first = _first_pass(path, options)
    if path.stat().st_size > BLOCK_BYTES:
        first = replace(first, early=_bare_columns(first.layout, options))
    body, long_rows = _gather(first, _blocks(first), lambda share: progress(0.8 * share))
    if failed := frozenset(index for index, cells in enumerate(body.columns) if cells is None):
        second = replace(first, early={}, only=failed)
        again, _ = _gather(second, _blocks(second), lambda share: progress(0.8 + 0.2 * share))
        body = replace(
            body, columns=[(again if i in failed else body).columns[i] for i in range(len(body.columns))]
        )
    return _grid(first, body, long_rows, options)


def text_pieces(path: Path, options: ReadOptions, size: int) -> Iterator[tuple[Grid, float]]:
    """Pieces of about `size` bytes, each with the share of the file that is then done."""
    run = _first_pass(path, options)
    held: list[_Block] = []
    spare = None
    for block in chain(_blocks(run), [None]):
        held += [block] if block else []
        # The last two blocks wait, so that totals and notes below the table all come in the last piece.
        ready = held[:-2] if block else held
        if block is None or sum(each.size for each in ready) >= size:
            body, long_rows = _gather(run, ready, lambda _: None)
            spare = spare_in(run.layout.header, body) if spare is None else spare
            if (grid := _grid(run, body, long_rows, options, Piece(spare, block is None))).rows:
                yield grid, ready[-1].share
            held = held[len(ready) :]


def _first_pass(path: Path, options: ReadOptions) -> _Pass:
    encoding = options.encoding or decoding.find_encoding(path)
    with _opened(path, encoding) as stream:
        return _Pass(path, encoding, find_layout(_top_lines(stream, options.header_row or 0), options), {})


def _grid(
    run: _Pass, body: Body, long_rows: list[blocks.LongRow], options: ReadOptions, piece: Piece | None = None
) -> Grid:
    layout, separator = run.layout, run.layout.dialect.separator
    found = {"separator": None if separator == NO_SEPARATOR else separator, "header_row": layout.header_line}
    options = options.model_copy(update=found | {"encoding": run.encoding})
    grid = trimmed_grid(layout.header, body, _describe(layout, run.encoding), options, piece)
    return replace(
        grid,
        names=formulas.unescape(pa.array(grid.names, pa.string())).to_pylist(),
        notes=(*grid.notes, *_long_row_notes(long_rows, grid.rows)),
        row_names=int(layout.has_row_names),
    )


@contextmanager
def _opened(path: Path, encoding: str) -> Iterator[TextIO]:
    try:
        with path.open(encoding="utf-8-sig" if encoding == "utf-8" else encoding, newline="") as stream:
            yield stream
    except UnicodeError:
        raise TableError(f"Part of the file is not {encoding.upper()} text; name its encoding.") from None


def _as_utf8(file: BinaryIO, encoding: str) -> BinaryIO:
    """Without a byte-order mark. The body stays bytes, since Arrow takes those."""
    if encoding != "utf-8":
        return io.BufferedReader(pa.transcoding_input_stream(pa.PythonFile(file), encoding, "utf-8"))
    if file.read(3) != codecs.BOM_UTF8:
        file.seek(0)
    return file


def _top_lines(stream: TextIO, header_row: int) -> list[str]:
    """Enough to see the header and some rows: more lines where they are short."""
    lines: list[str] = []
    rows = size = 0
    for line in stream:
        lines.append(line)
        if len(lines) >= header_row and line.strip() and not is_comment([line]):
            rows, size = rows + 1, size + len(line)
        if rows >= 500 or (size > 200_000 and rows >= 30) or size > 5_000_000 or len(lines) > MOST_TOP_LINES:
            break
    start = "".join(lines)[:10_000]
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", start)) > max(0.05 * len(start), 1) or _OTHER_FORMAT.match(
        start
    ):
        raise TableError(decoding.NOT_A_TABLE)
    if not any(line.strip(",;| \t\r\n") for line in lines):
        raise TableError("The file is empty.")
    return lines


def _bare_columns(layout: Layout, options: ReadOptions) -> dict[int, str]:
    """Text takes more memory than numbers, so a large file's bare numbers are parsed block by block."""
    rows = [row for row in layout.header.pattern.body if len(row) >= layout.width]
    marks = {i: bare.bare_mark([row[i] for row in rows], options.decimal) for i in range(layout.width)}
    for index, name in enumerate(layout.header.names):
        if options.precedent.is_text(name) or (marks.get(index) and may_name_ids(name)):
            marks[index] = None  # as an ID, 1.10 is not 1.1
    return {index: mark for index, mark in marks.items() if mark is not None}


def _blocks(run: _Pass) -> Iterator[_Block]:
    layout, size = run.layout, run.path.stat().st_size
    line, done = layout.lines_above + 1, 0
    with _opened(run.path, run.encoding) as text, run.path.open("rb") as file:
        stream = _as_utf8(file, run.encoding)
        stream.read(len("".join(islice(text, layout.lines_above)).encode()))
        block_size = max(BLOCK_BYTES, BLOCK_BYTES_PER_COLUMN * layout.width)
        parts = blocks.blocks(stream, block_size, layout.dialect.separator)
        for split, body in in_order(lambda data: _read_block(data, run), parts):
            if split.open_quote is not None:
                raise open_quote_error(line + split.open_quote)
            done = done + split.size if stream is file else file.tell()  # recoded text has another length
            long_rows = [(line + offset, cells) for offset, cells in split.long_rows]
            yield _Block(body, long_rows, split.size, min(done / size, 1))
            line += split.lines


def _gather(
    run: _Pass, parts: Iterable[_Block], progress: Callable[[float], None]
) -> tuple[Body, list[blocks.LongRow]]:
    gatherer, long_rows = Gatherer(run.layout.width), []
    for block in parts:
        gatherer.add(block.body, block.share)
        limits.check_shape(rows=gatherer.rows - FOOTER_ROWS)
        long_rows += block.long_rows
        progress(block.share)
    return gatherer.body(), long_rows


def _read_block(data: bytes, run: _Pass) -> tuple[blocks.Split, Body]:
    split = blocks.split(data, run.layout.dialect, run.layout.width)
    body = without_filler(split.columns, run.layout.header.names)
    escaped = b"'" in data
    columns = [_keep(index, cells, run, escaped) for index, cells in enumerate(body.columns)]
    return split, replace(body, columns=columns)


def _keep(index: int, text: pa.ChunkedArray, run: _Pass, escaped: bool) -> Cells | None:
    if run.only is not None and index not in run.only:
        return None
    if index not in run.early:
        return formulas.unescape(text) if escaped else text
    numbers = bare.parse_bare(text, run.early[index])
    return None if numbers is None or numbers.lost_digits else numbers


def _long_row_notes(long_rows: list[blocks.LongRow], rows: int) -> list[str]:
    if not long_rows:
        return []
    shifted = [(line, cells) for line, cells in long_rows if cells[0].strip()]
    line, cells = (shifted or long_rows)[0]
    if sum(numerals.is_number(cells[0]) for _, cells in shifted) > max(0.1 * rows, 1):
        raise TableError(
            f"Line {line:,} and {count(len(shifted) - 1, 'other')} have more cells than the table has columns; "
            "check the separator, and that numbers with commas are in quotes."
        )
    warning = (
        " If a separator lacks its quotes there, that row's values are in the wrong columns."
        if shifted
        else ""
    )
    return [
        f"Cells past the last column were set aside in {count(len(long_rows), 'row')}, "
        f"such as {quote_row(cells)} on line {line:,}.{warning}"
    ]


def _describe(layout: Layout, encoding: str) -> str:
    separator = layout.dialect.separator
    name = SEPARATOR_NAMES.get(separator, f'"{separator}"').capitalize()
    kind = "Text in one column" if separator == NO_SEPARATOR else f"{name}-separated text"
    header = f"header on line {layout.header_line}" if layout.header_line else "no header"
    return f"{kind} ({encoding.upper()}), {header}"
