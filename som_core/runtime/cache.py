"""Where views that can be recomputed are kept: in files, or in Redis."""

import random
from pathlib import Path
from typing import Any

from cachelib import BaseCache, FileSystemCache, RedisCache

from som_core.runtime.catalogue import make_data_folder
from som_core.settings import settings

_SECONDS = 24 * 3600
_MOST_FILES = 5_000
_SETS_A_COUNT = 200


class _Files(FileSystemCache):
    """Empties itself when full. cachelib's own limit reads every file at each `set` once it is reached."""

    def set(self, *arguments: Any, **options: Any) -> Any:
        if not random.randrange(_SETS_A_COUNT) and len(list(_folder().iterdir())) > _MOST_FILES:
            self.clear()
        return super().set(*arguments, **options)


def view_cache() -> BaseCache:
    if url := settings().redis_url:
        from redis import Redis  # in the `team` extra

        client = Redis.from_url(url.get_secret_value(), socket_timeout=2, socket_connect_timeout=2)
        return RedisCache(client, key_prefix="som-view:", default_timeout=_SECONDS)
    return _Files(str(_folder()), threshold=0, default_timeout=_SECONDS)


def _folder() -> Path:
    return make_data_folder() / "cache"
