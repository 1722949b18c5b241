"""Scripts and styles: each is compressed once, and a browser fetches it once."""

import gzip
from functools import lru_cache

from flask import Flask, Response, request

_FOLDERS = ("/_dash-component-suites/", "/assets/")
_A_DAY = 24 * 3600
_A_YEAR = 365 * _A_DAY


def install(server: Flask) -> None:
    server.after_request(_compress_and_cache)


def _compress_and_cache(response: Response) -> Response:
    """Runs before flask-compress, which would compress megabytes again for each visitor."""
    if not request.path.startswith(_FOLDERS) or response.status_code not in (200, 304):
        return response
    # Dash puts a version in most addresses. The others, such as plotly.js, are checked by their tag.
    versioned = response.cache_control.max_age or "m" in request.args
    response.headers["Cache-Control"] = f"max-age={_A_YEAR}, immutable" if versioned else "no-cache"
    if request.path.endswith(".svg"):  # a browser wants the icon again at each change of the address
        response.headers["Cache-Control"] = f"max-age={_A_DAY}"
    if tag := response.get_etag()[0]:
        response.set_etag(tag, weak=True)  # the same for every encoding
        response.make_conditional(request)
    if response.status_code == 200 and request.accept_encodings["gzip"]:
        response.direct_passthrough = False
        response.set_data(_compressed(response.get_data()))
        response.content_encoding = "gzip"
    return response


@lru_cache(maxsize=128)
def _compressed(content: bytes) -> bytes:
    return gzip.compress(content, 6)
