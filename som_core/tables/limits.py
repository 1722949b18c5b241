"""Refuse what is past a limit, naming the setting that raises it."""

from som_core.errors import LimitError
from som_core.settings import settings

MEGABYTE = 1_000_000


def check_file_size(size: int) -> None:
    _check(size / MEGABYTE, settings().max_file_mb, "The file has", "MB (SOM_MAX_FILE_MB)")


def check_expanded_size(size: int) -> None:
    _check(size / MEGABYTE, settings().max_memory_mb, "The file expands to", "MB (SOM_MAX_MEMORY_MB)")


def check_shape(rows: int = 0, columns: int = 0) -> None:
    _check(rows, settings().max_rows, "The table has", "rows (SOM_MAX_ROWS)")
    _check(columns, settings().max_columns, "The table has", "columns (SOM_MAX_COLUMNS)")


def _check(amount: float, limit: int, subject: str, unit: str) -> None:
    if amount > limit:
        raise LimitError(f"{subject} more than the limit of {limit:,} {unit}.")
