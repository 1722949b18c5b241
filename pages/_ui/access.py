"""Which workspace a request belongs to, and which runs are shared with it. A long-lived signed cookie names both."""

import hashlib
from datetime import timedelta

from flask import Flask, Response, current_app, redirect, request, session
from flask.sessions import SecureCookieSessionInterface
from flask.typing import ResponseReturnValue
from itsdangerous import BadSignature, URLSafeSerializer

from som_core.errors import NotFoundError, SomError
from som_core.runtime.catalogue import new_id
from som_core.runtime.credentials import share_of, signing_key
from som_core.runtime.usage import note_use
from som_core.runtime.workspace import Workspace
from som_core.settings import settings

from .plain_page import plain_page

_MOST_LINKS = 50  # a cookie holds 4 kB; an older link works again once it is opened again


class _Cookie(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def workspace() -> Workspace:
    if "workspace" not in session:
        raise SomError("SOM Explorer needs its cookie to know your workspace; allow cookies and reload.")
    return Workspace(session["workspace"], tuple(session.get("links", ())))


def private_link(workspace_id: str) -> str:
    """The path that opens a workspace. It is the same at each start."""
    return f"{settings().url_prefix}/open/{_signer().dumps(workspace_id)}"


def share_link(secret: str) -> str:
    return f"{settings().url_prefix}/shared/{secret}"


def in_full(path: str) -> str:
    """With the host that the browser used, which a proxy may hide in all but the origin."""
    return (request.origin or request.host_url.rstrip("/")) + path


def install(server: Flask) -> None:
    key = signing_key()
    server.config.update(
        SECRET_KEY=key,
        # Browsers share cookies between ports, so each data folder gets its own name.
        SESSION_COOKIE_NAME=f"som-{hashlib.sha256(key.encode()).hexdigest()[:8]}",
        SESSION_COOKIE_PATH=settings().url_prefix or "/",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=400),  # the longest that browsers keep
    )
    server.session_interface = _Cookie()
    server.after_request(_greet)
    server.add_url_rule("/open/<token>", view_func=_open_workspace, methods=["GET", "POST"])
    server.add_url_rule("/shared/<secret>", view_func=_open_share)


def _greet(response: Response) -> Response:
    """Only a whole page sets the cookie: the requests that it then makes in parallel all agree."""
    if request.method == "GET" and response.status_code == 200 and response.mimetype == "text/html":
        _enter(session.get("workspace") or new_id())
    return response


def _open_workspace(token: str) -> ResponseReturnValue:
    """Asks first if that would put work out of reach, or if another site sent the user: its link may be a trap."""
    try:
        wanted = _signer().loads(token)
    except BadSignature:
        raise NotFoundError("This link does not open a workspace here.") from None
    own = Workspace(session.get("workspace", ""))
    has_work = bool(own.tables() or own.models())
    sent = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    if request.method != "POST" and wanted != own.id and (has_work or sent):
        text = "Whoever has this link sees all that you upload there, so open it only if it is your own."
        way_back = in_full(private_link(own.id)) if has_work else None
        return plain_page("Open another workspace?", text, button="Open it", way_back=way_back)
    _enter(wanted)
    return redirect(f"{settings().url_prefix}/", 303)


def _open_share(secret: str) -> ResponseReturnValue:
    share = share_of(secret)
    note_use(share.workspace)
    session["links"] = [*(link for link in session.get("links", []) if link != secret), secret][-_MOST_LINKS:]
    return redirect(f"{settings().url_prefix}/map?run={share.run}")


def _enter(workspace_id: str) -> None:
    session["workspace"] = workspace_id
    session.permanent = True
    note_use(workspace_id)


def _signer() -> URLSafeSerializer:
    return URLSafeSerializer(current_app.config["SECRET_KEY"], salt="private link")
