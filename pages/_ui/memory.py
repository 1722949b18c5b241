"""flask-caching, for what can be recomputed. Its keys hold only ids of things that never change."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from flask import Flask
from flask_caching import Cache

from som_core.runtime.cache import view_cache
from som_core.runtime.workspace import StoredRun
from som_core.views.run import RunView, Value

cache = Cache()


def backend(*_flask_options: Any) -> Any:
    """The core makes it, since it must empty it when something is deleted."""
    return view_cache()


def install(server: Flask) -> None:
    cache.init_app(server, {"CACHE_TYPE": f"{__name__}.backend"})
    with server.app_context(), suppress(Exception):
        cache.clear()  # what another version computed may have another form


def remember(owner: str, key: tuple, make: Callable[[], Value]) -> Value:
    """`owner` is the id of a table or run that the caller got from its workspace."""
    name = hashlib.sha256(repr((owner, key)).encode()).hexdigest()
    with suppress(Exception):  # a cache that is down costs only time
        if (known := cache.get(name)) is not None:
            return known
    value = make()
    with suppress(Exception):
        cache.set(name, value)
    return value


def view_of(run: StoredRun) -> RunView:
    return RunView(run.result, partial(remember, run.id))
