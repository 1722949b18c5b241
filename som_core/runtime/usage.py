"""What each workspace stores, and when it was last used."""

import time
from contextlib import suppress
from dataclasses import dataclass

import sqlalchemy as sa

from som_core.runtime.catalogue import change, fetch, files

_PRECISION_SECONDS = 3_600


@dataclass(frozen=True)
class Usage:
    workspace: str
    tables: int
    runs: int
    bytes: int
    used: float


def usages() -> list[Usage]:
    """The largest first."""
    counts = (sa.func.count().filter(files.c.shelf == shelf) for shelf in ("tables", "runs"))
    size = sa.cast(sa.func.sum(files.c.bytes), sa.BigInteger)
    query = sa.select(files.c.workspace, *counts, size, sa.func.max(files.c.used)).group_by(files.c.workspace)
    return [Usage(*row) for row in fetch(query.order_by(size.desc()))]


def note_use(workspace: str) -> None:
    now = time.time()
    stale = (files.c.workspace == workspace) & (files.c.used < now - _PRECISION_SECONDS)
    with suppress(sa.exc.OperationalError):  # a full disk must not stop anyone from looking
        if fetch(sa.select(files.c.id).where(stale).limit(1)):
            change(files.update().where(stale).values(used=now))
