"""Where views that can be recomputed are kept: in files, or in Redis."""

from cachelib import BaseCache, FileSystemCache, RedisCache

from som_core.runtime.catalogue import make_data_folder
from som_core.settings import settings

_SECONDS = 24 * 3600


def view_cache() -> BaseCache:
    if url := settings().redis_url:
        from redis import Redis  # in the `team` extra

        client = Redis.from_url(url.get_secret_value(), socket_timeout=2, socket_connect_timeout=2)
        return RedisCache(client, key_prefix="som-view:", default_timeout=_SECONDS)
    return FileSystemCache(str(make_data_folder() / "cache"), threshold=2_000, default_timeout=_SECONDS)
