"""A pandas DataFrame."""

import numpy as np
import pandas as pd
import pyarrow as pa

from som_core.errors import TableError
from som_core.tables import limits
from som_core.tables.grid import Cells, Grid
from som_core.tables.options import ReadOptions

# Of Python objects, by what pandas finds them to be. All else is read as text, whole numbers too.
_DTYPES = {"boolean": "boolean", "floating": "Float64", "mixed-integer-float": "Float64"}


def read_frame(frame: pd.DataFrame, options: ReadOptions, source: str = "DataFrame") -> Grid:
    """Every row and column is kept. An index that is more than row positions comes first, as IDs."""
    limits.check_shape(*frame.shape)
    names = [_name(label) for label in frame.columns]
    index = _meaningful_index(frame, names) if names else []
    columns = [*(level for _, level in index), *(column for _, column in frame.items())]
    return Grid(
        names=[*(name for name, _ in index), *names],
        columns=[_cells(column.reset_index(drop=True)) for column in columns],
        source=source,
        options=options,
        row_names=len(index),
    )


def _name(label: object) -> str:
    if isinstance(label, tuple):
        return " ".join(filter(None, map(_name, label)))
    return "" if label is None else str(label)


def _meaningful_index(frame: pd.DataFrame, names: list[str]) -> list[tuple[str, pd.Series]]:
    """Unnamed whole numbers are what filtering and sorting leave behind."""
    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    return [
        (_name(level.name) or ("" if "index" in names else "index"), level.to_series())
        for level in levels
        if (level.name is not None or level.dtype.kind not in "iu")
        and _name(level.name) not in filter(None, names)
    ]


def _cells(column: pd.Series) -> Cells:
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    if isinstance(column.dtype, pd.ArrowDtype) and column.dtype.kind in "iufbmM":
        column = pa.array(column).to_pandas(types_mapper=nullable_integer, date_as_object=False)
    if isinstance(column.dtype, np.dtype) and not column.dtype.isnative:  # as from a FITS file
        column = column.astype(column.dtype.newbyteorder("="))
    if column.dtype == object:
        column = column.astype(_DTYPES.get(pd.api.types.infer_dtype(column), object))
    if column.dtype.kind in "iubmM":
        return column
    if column.dtype.kind == "f":
        return column if column.dtype == np.float32 else column.astype(np.float64)
    return pa.chunked_array(pa.array(_text(column))).cast(pa.string())


def nullable_integer(kind: pa.DataType) -> pd.api.extensions.ExtensionDtype | None:
    """pandas would turn Arrow's whole numbers with gaps into floats, and so lose digits."""
    if not pa.types.is_integer(kind):
        return None
    return pd.UInt64Dtype() if kind == pa.uint64() else pd.Int64Dtype()


def _text(column: pd.Series) -> pd.Series:
    if column.dtype == object and pd.api.types.infer_dtype(column) != "string":
        column = column.map(_spell, na_action="ignore")
    try:
        return column.astype("str")
    except UnicodeEncodeError:
        raise TableError(f"The column {column.name!r} holds text that is not valid Unicode.") from None


def _spell(cell: object) -> str:
    return cell.decode(errors="backslashreplace") if isinstance(cell, bytes) else str(cell)
