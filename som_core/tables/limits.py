"""Refuse what is past a limit, naming the setting that raises it."""

from som_core.errors import LimitError
from som_core.settings import Settings

MEGABYTE = 1_000_000


def check_file_size(size: int, settings: Settings) -> None:
    if size > settings.max_file_mb * MEGABYTE:
        raise LimitError(
            f"The file is larger than the limit of {settings.max_file_mb:,} MB (SOM_MAX_FILE_MB)."
        )


def check_expanded_size(size: int, settings: Settings) -> None:
    if size > settings.max_memory_mb * MEGABYTE:
        raise LimitError(
            f"The file expands to more than the limit of {settings.max_memory_mb:,} MB (SOM_MAX_MEMORY_MB)."
        )


def check_rows(rows: int, settings: Settings) -> None:
    if rows > settings.max_rows:
        raise LimitError(f"The table has more than the limit of {settings.max_rows:,} rows (SOM_MAX_ROWS).")


def check_columns(columns: int, settings: Settings) -> None:
    if columns > settings.max_columns:
        raise LimitError(
            f"The table has more than the limit of {settings.max_columns:,} columns (SOM_MAX_COLUMNS)."
        )
