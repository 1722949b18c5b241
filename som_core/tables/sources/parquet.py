"""A Parquet file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from som_core.errors import TableError
from som_core.tables import limits
from som_core.tables.grid import Grid
from som_core.tables.options import ReadOptions
from som_core.tables.sources.frame import nullable_integer, read_frame

SIGNATURE = b"PAR1\x15"  # with the first byte of a page header, since a column may be named PAR1


def read_parquet(path: Path, options: ReadOptions) -> Grid:
    with _refusing_damage():
        return _grid(_read_within_limits(path), options)


def parquet_pieces(path: Path, options: ReadOptions, size: int) -> Iterator[tuple[Grid, float]]:
    """Pieces of about `size` bytes, each with the share of the rows that is then done."""
    import pyarrow.parquet as pq

    with _refusing_damage(), pq.ParquetFile(path, pre_buffer=False, buffer_size=1 << 20) as file:
        rows, columns, done = file.metadata.num_rows, file.metadata.num_columns, 0
        if not rows or not columns:
            raise TableError("The table is empty.")
        limits.check_shape(columns=columns)
        for batch in file.iter_batches(max(size // (8 * columns), 1)):
            done += len(batch)
            yield _grid(pa.Table.from_batches([batch]), options), done / rows


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError):
        raise TableError("The Parquet file is damaged or incomplete.") from None


def _grid(stored: pa.Table, options: ReadOptions) -> Grid:
    frame = stored.to_pandas(types_mapper=nullable_integer, date_as_object=False, split_blocks=True)
    return read_frame(frame, options, "Parquet")


def _read_within_limits(path: Path) -> pa.Table:
    import pyarrow.parquet as pq  # slow to import, and seldom needed

    metadata = pq.read_metadata(path)
    limits.check_shape(metadata.num_rows, metadata.num_columns)
    pages = sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
    size = 8 * metadata.num_rows * metadata.num_columns
    limits.check_expanded_size(max(pages, size))
    # Text stays packed in dictionaries until it is known to fit.
    texts = [column.path for column in metadata.schema if column.physical_type == "BYTE_ARRAY"]
    with pq.ParquetFile(path, read_dictionary=[name for name in texts if ".list." not in name]) as file:
        stored = file.read()
    chunks = (chunk for column in stored.columns for chunk in column.chunks)
    limits.check_expanded_size(size + sum(map(_text_size, chunks)))
    return stored


def _text_size(chunk: pa.Array) -> int:
    if not pa.types.is_dictionary(chunk.type):
        return 0
    return pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0
