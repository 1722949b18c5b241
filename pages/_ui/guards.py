"""What holds for every request: no writes from other sites, safe headers, and a sentence for any fault."""

from urllib.parse import urlsplit

from dash import Dash
from flask import Response, abort, jsonify, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from som_core.errors import LimitError, NotFoundError, SomError
from som_core.runtime.faults import sentence_for

from .plain_page import plain_page, wants_page

_LARGEST_REQUEST = 2_000_000  # bytes; an upload has limits of its own
_POLICY = (
    "default-src 'self'; script-src 'self' {}; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "font-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def install(app: Dash) -> None:
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        if response.mimetype == "text/html":
            response.headers["Content-Security-Policy"] = _POLICY.format(" ".join(app.csp_hashes()))
        if request.is_secure:
            response.headers["Strict-Transport-Security"] = "max-age=31536000"
        return response

    def refuse_unknown_callback() -> None:
        if request.path == "/_dash-update-component" and request.method == "POST":
            body = request.get_json()
            if not isinstance(body, dict) or str(body.get("output")) not in app.callback_map:
                abort(400, "This page is from another version of SOM Explorer; reload it.")

    app.server.config["MAX_CONTENT_LENGTH"] = _LARGEST_REQUEST
    app.server.before_request(_refuse_other_sites)
    app.server.before_request(refuse_unknown_callback)
    app.server.after_request(add_headers)
    app.server.register_error_handler(Exception, _refuse)


def _refuse_other_sites() -> None:
    """Browsers tell where a request comes from; over plain HTTP, only in its origin. Other clients need not."""
    if request.method in ("GET", "HEAD"):
        return
    if site := request.headers.get("Sec-Fetch-Site"):
        own = site in ("same-origin", "none")
    else:
        own = request.origin is None or urlsplit(request.origin).netloc == request.host
    if not own:
        abort(403, "Only SOM Explorer's own pages may send this. A proxy must pass on the Host header.")


def _refuse(error: Exception) -> ResponseReturnValue:
    if isinstance(error, HTTPException):
        text, status = error.description or error.name, error.code or 400
    else:
        statuses: dict[type, int] = {NotFoundError: 404, LimitError: 413}
        text, status = (
            sentence_for(error),
            statuses.get(type(error), 400 if isinstance(error, SomError) else 503),
        )
    return (plain_page("This cannot be shown", text) if wants_page() else jsonify(error=text)), status
