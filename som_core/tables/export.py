"""Write rows as CSV or Parquet."""

import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.feather
import pyarrow.parquet

from som_core.files import replacing
from som_core.tables.formulas import FORMULA_START
from som_core.threads import in_order

_PIECE_CELLS = 500_000


def _as_text(values: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """A spreadsheet shows text that starts with an apostrophe as it is, and does not run it."""
    if pa.types.is_duration(values.type):  # Arrow would write a bare count of some unit
        values = pa.array(values.to_pandas().astype("str"))
    if pa.types.is_dictionary(values.type):
        values = values.cast(values.type.value_type)
    if not (pa.types.is_string(values.type) or pa.types.is_large_string(values.type)):
        return values
    return pc.replace_substring_regex(values, f"({FORMULA_START})", r"'\1", max_replacements=1)


def _csv(numbered: tuple[int, pa.Table]) -> bytes:
    place, table = numbered
    safe = pa.table(
        [_as_text(column) for column in table.columns], _as_text(pa.array(table.column_names)).to_pylist()
    )
    out = pa.BufferOutputStream()
    pyarrow.csv.write_csv(safe, out, pyarrow.csv.WriteOptions(include_header=not place))
    return out.getvalue().to_pybytes()


def _cut(table: pa.Table) -> Iterator[pa.Table]:
    rows = max(_PIECE_CELLS // table.num_columns, 1_000)
    return (table.slice(start, rows) for start in range(0, max(len(table), 1), rows))


def csv_pieces(frames: Iterable[pd.DataFrame]) -> Iterator[bytes]:
    """One CSV file from frames with the same columns. The byte-order mark tells Excel that it is UTF-8."""
    tables = (pa.Table.from_pandas(frame, preserve_index=False) for frame in frames)
    pieces = (piece for table in tables for piece in _cut(table))
    yield b"\xef\xbb\xbf"
    yield from in_order(_csv, enumerate(pieces))


def parquet_pieces(frames: Iterable[pd.DataFrame]) -> Iterator[bytes]:
    """One Parquet file. A column's type may differ between frames, so they wait on disk until all are known."""
    with tempfile.TemporaryDirectory() as folder:
        parts: list[Path] = []
        schemas = []
        for frame in frames:
            table = pa.Table.from_pandas(frame, preserve_index=False)
            parts.append(Path(folder, str(len(parts))))
            pyarrow.feather.write_feather(table, parts[-1], "uncompressed")
            schemas.append(table.schema)
        same = all(schema.types == schemas[0].types for schema in schemas)
        schema = schemas[0] if same else pa.schema(map(_common_field, zip(*schemas, strict=True)))
        with pyarrow.parquet.ParquetWriter(whole := Path(folder, "whole"), schema) as writer:
            for part in parts:
                writer.write_table(pyarrow.feather.read_table(part).cast(schema, safe=False))
                part.unlink()
        with whole.open("rb") as file:
            yield from iter(lambda: file.read(1 << 20), b"")


def _common_field(fields: tuple[pa.Field, ...]) -> pa.Field:
    kinds = {field.type for field in fields}
    if len(kinds) == 1:
        return fields[0]
    numbers = all(pa.types.is_integer(kind) or pa.types.is_floating(kind) for kind in kinds)
    return fields[0].with_type(pa.float64() if numbers else pa.large_string())


def write_rows(rows: pd.DataFrame | Iterable[pd.DataFrame], path: Path) -> None:
    """Parquet if the name ends in `.parquet`, else CSV."""
    pieces = parquet_pieces if path.suffix.lower() == ".parquet" else csv_pieces
    with replacing(path) as draft, draft.open("wb") as file:
        file.writelines(pieces([rows] if isinstance(rows, pd.DataFrame) else rows))
