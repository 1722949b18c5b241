"""The rows below the header, gathered block by block."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from som_core.tables.bare import Numbers
from som_core.tables.grid import Cells


@dataclass(frozen=True)
class Body:
    columns: Sequence[Cells | None]  # None: a column whose early parsing failed
    lengths: np.ndarray  # for each row, how many cells its line had
    after_gap: np.ndarray  # for each row and one past the last, whether an empty row came before it
    dropped: Counter[str] = field(default_factory=Counter)


def from_rows(rows: Sequence[Sequence[str]], width: int) -> list[pa.ChunkedArray]:
    """Columns of text, with nulls where a row is short."""
    padded = [row if len(row) == width else [*row, *[None] * width][:width] for row in rows]
    columns = zip(*padded, strict=True) if rows else [()] * width
    return [pa.chunked_array(pa.array(column, pa.string())) for column in columns]


def without_filler(columns: list[pa.ChunkedArray], names: Sequence[str]) -> Body:
    """Drop empty rows, comments and repeats of the header."""
    lengths = np.full(len(columns[0]), len(columns), np.int32)
    if columns[-1].null_count:
        lengths -= sum(
            column.is_null().to_numpy().astype(np.int32) for column in columns if column.null_count
        )
    empty = _rows_like(columns, [""] * len(columns))
    filler = {"empty row": empty}
    if len(columns) > 1 and any(names):
        filler["repeated header row"] = _rows_like(columns, names) & ~empty
    if (short := 2 * lengths <= len(columns)).any():
        filler["comment line"] = short & pc.starts_with(columns[0], "#").fill_null(False).to_numpy()
    kept = ~np.any(list(filler.values()), axis=0)
    after_gap = np.append(False, empty)[np.append(kept, True)]
    if not kept.all():
        columns = pa.table(columns, names=[""] * len(columns)).filter(kept).columns
    return Body(
        columns, lengths[kept], after_gap, Counter({k: int(rows.sum()) for k, rows in filler.items()})
    )


def _rows_like(columns: Sequence[pa.ChunkedArray], cells: Sequence[str]) -> np.ndarray:
    """Which rows read as `cells`, spaces apart. The first column or two settle nearly all."""
    found = np.ones(len(columns[0]), bool)
    for column, cell in zip(columns, cells, strict=False):
        if found.all():
            found = _equals(column, cell)
        elif found.any():
            found[np.flatnonzero(found)] = _equals(column.filter(found), cell)
        else:
            break
    return found


def _equals(column: pa.ChunkedArray, cell: str) -> np.ndarray:
    return np.require(
        pc.equal(pc.utf8_trim_whitespace(column), cell).fill_null(not cell).to_numpy(), requirements="W"
    )


class Gatherer:
    """Joins blocks. Numbers go straight to their final place, so that they are never in memory twice."""

    def __init__(self, width: int) -> None:
        self.rows = 0
        self._chunks: list[list[pa.Array]] = [[] for _ in range(width)]
        self._numbers: dict[int, Numbers] = {}
        self._failed: set[int] = set()
        self._lengths: list[np.ndarray] = [np.zeros(0, np.int32)]
        self._after_gap = bytearray(1)
        self._dropped: Counter[str] = Counter()

    def add(self, block: Body, share: float) -> None:
        """`share` is how much of the file has come, this block included."""
        for index, cells in enumerate(block.columns):
            if cells is None:
                self._failed.add(index)
            elif isinstance(cells, Numbers):
                self._add_numbers(index, cells, share)
            else:
                self._chunks[index] += cells.chunks
        self.rows += len(block.lengths)
        self._lengths.append(block.lengths)
        self._after_gap[-1] |= bool(block.after_gap[0])
        self._after_gap += block.after_gap[1:].tobytes()
        self._dropped += block.dropped

    def _add_numbers(self, index: int, block: Numbers, share: float) -> None:
        before, rows = self._numbers.get(index, block), self.rows + len(block)
        values = before.values
        if before is block or len(values) < rows:
            values = np.empty(int(1.1 * rows / share))  # pages that stay unused cost nothing
            kept = min(self.rows, len(before))
            values[:kept] = before.values[:kept]
        values[self.rows : rows] = block.values
        self._numbers[index] = Numbers(values, block.mark, before.gap_words | block.gap_words)

    def body(self) -> Body:
        columns = [self._column(index) for index in range(len(self._chunks))]
        return Body(
            columns, np.concatenate(self._lengths), np.frombuffer(self._after_gap, bool), self._dropped
        )

    def _column(self, index: int) -> Cells | None:
        if index in self._failed:
            return None
        if index in self._numbers:
            return self._numbers[index][: self.rows]
        return pa.chunked_array(self._chunks[index], pa.string())
