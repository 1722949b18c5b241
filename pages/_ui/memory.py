"""flask-caching, for what can be recomputed. Its keys hold only ids of things that never change."""

import hashlib
from collections.abc import Callable
from functools import partial

from flask import Flask
from flask_caching import Cache

from som_core.runtime.workspace import StoredRun
from som_core.settings import settings
from som_core.views.run import RunView, Value

cache = Cache()


def install(server: Flask) -> None:
    folder = settings().data_dir / "cache"
    options = {"CACHE_DIR": str(folder), "CACHE_THRESHOLD": 2_000, "CACHE_DEFAULT_TIMEOUT": 24 * 3600}
    cache.init_app(server, {"CACHE_TYPE": "FileSystemCache", **options})
    with server.app_context():
        cache.clear()  # what another version computed may have another form


def remember(owner: str, key: tuple, make: Callable[[], Value]) -> Value:
    """`owner` is the id of a table or run that the caller got from its workspace."""
    name = hashlib.sha256(repr((owner, key)).encode()).hexdigest()
    value = cache.get(name)
    if value is None:
        value = make()
        cache.set(name, value)
    return value


def view_of(run: StoredRun) -> RunView:
    return RunView(run.result, partial(remember, run.id))
