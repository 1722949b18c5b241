"""Where stored files lie, and how much room each workspace has left for more."""

import errno
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import sqlalchemy as sa

from som_core.errors import LimitError
from som_core.runtime.catalogue import change, engine, fetch, files, writing
from som_core.settings import settings

Shelf = Literal["uploads", "tables", "runs", "checks", "models"]
_MB = 1_000_000
_ABANDONED_SECONDS = 3_600


@dataclass(frozen=True)
class Room:
    """The bytes that are taken, by one workspace and by all."""

    own: int
    total: int

    def check(self, more: int) -> None:
        limits = settings()
        if self.own + more > limits.max_workspace_mb * _MB:
            raise LimitError(
                f"Your workspace would be past its limit of {limits.max_workspace_mb:,} MB (SOM_MAX_WORKSPACE_MB); "
                "delete a table or a run on the Runs page."
            )
        if self.total + more > limits.max_total_mb * _MB:
            raise LimitError(
                f"The server's storage would be past its limit of {limits.max_total_mb:,} MB (SOM_MAX_TOTAL_MB); "
                "delete a table or a run, or ask its operator."
            )


def room_of(workspace: str) -> Room:
    with engine().connect() as connection:
        return _room(connection, workspace)


def path_of(shelf: Shelf, name: str) -> Path:
    return settings().data_dir / shelf / name


@contextmanager
def keeping(workspace: str, shelf: Shelf, name: str | Callable[[], str]) -> Iterator[Path]:
    """Yields a path for a file or folder. Once written, it gets its name if the workspace has room for it."""
    draft = path_of(shelf, f".{secrets.token_hex(8)}.part")
    try:
        draft.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        key = {"shelf": shelf, "id": name if isinstance(name, str) else name()}
        size, now = (
            sum(each.stat().st_size for each in (draft.iterdir() if draft.is_dir() else [draft])),
            time.time(),
        )
        with writing() as connection:
            connection.execute(files.delete().filter_by(**key))
            _room(connection, workspace).check(size)
            connection.execute(
                files.insert().values(**key, workspace=workspace, bytes=size, created=now, used=now)
            )
        if not path_of(shelf, key["id"]).exists():  # one name, one content
            draft.replace(path_of(shelf, key["id"]))
    except OSError as error:
        if error.errno is None and shutil.disk_usage(draft.parent).free < _MB:  # NumPy does not say why
            error.errno = errno.ENOSPC
        raise
    finally:
        _erase(draft)


def remove_files(*conditions: sa.ColumnElement[bool]) -> None:
    """The files go before their records, so that none is ever left uncounted."""
    found = fetch(sa.select(files).where(*conditions))
    for file in found:
        _erase(path_of(file.shelf, file.id))
    if found:
        change(*(files.delete().filter_by(shelf=file.shelf, id=file.id) for file in found))


def remove_abandoned_drafts() -> None:
    """A process that is killed leaves what it was writing."""
    for draft in settings().data_dir.glob("*/.*.part"):
        with suppress(FileNotFoundError):
            if draft.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                _erase(draft)


def _room(connection: sa.Connection, workspace: str) -> Room:
    taken = sa.func.sum(files.c.bytes)
    sums = connection.execute(sa.select(taken.filter(files.c.workspace == workspace), taken)).one()
    return Room(*(int(each or 0) for each in sums))


def _erase(path: Path) -> None:
    with suppress(FileNotFoundError):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
