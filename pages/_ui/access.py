"""Which workspace a request belongs to. A long-lived signed cookie names it."""

import hashlib
from datetime import timedelta

from flask import Flask, Response, redirect, request, session
from flask.typing import ResponseReturnValue
from itsdangerous import BadSignature, URLSafeSerializer

from som_core.errors import NotFoundError, SomError
from som_core.runtime.catalogue import fact, new_id
from som_core.runtime.workspace import Workspace


def workspace() -> Workspace:
    if "workspace" not in session:
        raise SomError("SOM Explorer needs its cookie to know your workspace; allow cookies and reload.")
    return Workspace(session["workspace"])


def owner_link() -> str:
    """The path that opens the owner's workspace. It is the same at each start."""
    return f"/open/{_links().dumps(fact('owner'))}"


def install(server: Flask) -> None:
    key = fact("signing_key")
    server.config.update(
        SECRET_KEY=key,
        # Browsers share cookies between ports, so each data folder gets its own name.
        SESSION_COOKIE_NAME=f"som-{hashlib.sha256(key.encode()).hexdigest()[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=400),  # the longest that browsers keep
    )
    server.after_request(_greet)
    server.add_url_rule("/open/<token>", view_func=_open)


def _greet(response: Response) -> Response:
    """Only a whole page sets the cookie: the requests that it then makes in parallel all agree."""
    if request.method == "GET" and response.status_code == 200 and response.mimetype == "text/html":
        _enter(session.get("workspace") or new_id())
        response.headers["Cache-Control"] = "no-store"
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    return response


def _open(token: str) -> ResponseReturnValue:
    try:
        _enter(_links().loads(token))
    except BadSignature:
        raise NotFoundError("This link does not open a workspace here.") from None
    return redirect("/")


def _enter(workspace_id: str) -> None:
    session["workspace"] = workspace_id
    session.permanent = True


def _links() -> URLSafeSerializer:
    return URLSafeSerializer(fact("signing_key"), salt="private link")
