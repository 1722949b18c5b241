"""With SOM_PASSWORD set, any address shows a sign-in form, and then what was asked for."""

import hmac
from urllib.parse import quote

from flask import Flask, current_app, jsonify, redirect, request, session
from flask.typing import ResponseReturnValue

from som_core.errors import LimitError
from som_core.runtime.credentials import is_password
from som_core.settings import settings

from .plain_page import plain_page, wants_page

_OPEN_TO_ALL = ("som.health", "_dash_assets.static")


def install(server: Flask) -> None:
    server.before_request(_require_password)
    server.add_url_rule("/api/sign-out", view_func=_sign_out, methods=["POST"])


def _require_password() -> ResponseReturnValue | None:
    password = settings().password
    if password is None or request.endpoint in _OPEN_TO_ALL:
        return None
    # The cookie holds a mark of the password, so a new password signs everyone out.
    key = current_app.config["SECRET_KEY"].encode()
    mark = hmac.new(key, b"password:" + password.get_secret_value().encode(), "sha256").hexdigest()[:32]
    if session.get("signed_in") == mark:
        return None
    if not wants_page():
        return jsonify(error="You are signed out; reload the page to sign in."), 401
    if request.method != "POST":
        return _form("Enter the password that you were given.", 401)
    request.max_content_length = 10_000
    try:
        if not is_password(request.form.get("password", ""), request.remote_addr or ""):
            return _form("That is not the password.", 401)
    except LimitError as error:
        return _form(str(error), 429)
    session["signed_in"] = mark
    query = quote(request.query_string, safe="%&=+")
    return redirect(settings().url_prefix + quote(request.path) + f"?{query}" * bool(query), 303)


def _form(text: str, status: int) -> ResponseReturnValue:
    return plain_page("Sign in to SOM Explorer", text, button="Sign in", password=True), status


def _sign_out() -> ResponseReturnValue:
    session.pop("signed_in", None)
    return jsonify({})
