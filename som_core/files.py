"""Write a file so that nobody ever sees half of it."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from som_core.errors import SettingError


def check_writable(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise SettingError(f"{path} cannot be written: it is a folder, a pipe or a device.")
    if not path.parent.is_dir():
        raise SettingError(f"{path} cannot be written: its folder does not exist.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a temporary name beside `path`, which takes its place if the block succeeds."""
    check_writable(path)
    path = path.resolve()  # a link stays a link
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
