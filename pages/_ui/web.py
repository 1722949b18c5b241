"""The Flask side of the app: wiring, start-up, and the local server."""

import logging
import signal
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from wsgiref.types import StartResponse, WSGIEnvironment

import click
from dash import Dash
from flask import Flask, abort, request
from werkzeug.middleware.dispatcher import DispatcherMiddleware
from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.serving import make_server
from werkzeug.utils import redirect

from som_core.runtime import warming
from som_core.runtime.catalogue import fact
from som_core.runtime.shelves import remove_abandoned_drafts
from som_core.settings import settings

from . import access, guards, memory, routes, sign_in, static_files
from .background import job_manager, start_job_server, stop_jobs
from .shell import OTHER_PAGES, PAGES

__all__ = ["install", "job_manager", "serve", "stop_jobs", "warm_up"]


def install(app: Dash) -> None:
    server = app.server
    guards.install(app)
    sign_in.install(server)
    access.install(server)
    memory.install(server)
    static_files.install(server)
    server.before_request(_refuse_unknown_page)
    server.register_blueprint(routes.blueprint)
    # A false scheme or host harms only its sender, so these two need no list of trusted proxies.
    server.wsgi_app = ProxyFix(_under_prefix(server), x_for=0, x_proto=1, x_host=1)


def _under_prefix(server: Flask) -> DispatcherMiddleware:
    """A proxy may pass the prefix on or take it off. Links are relative, so the first page needs its slash."""
    prefix, app = settings().url_prefix, server.wsgi_app

    def mounted(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        return (app if environ["PATH_INFO"] else redirect(f"{prefix}/"))(environ, start_response)

    return DispatcherMiddleware(app, {prefix: mounted} if prefix else {})


def _refuse_unknown_page() -> None:
    """Dash answers any path with the app."""
    if (
        request.url_rule
        and request.url_rule.rule == "/<path:path>"
        and request.path not in PAGES | OTHER_PAGES
    ):
        abort(404, "There is no page at this address.")


def warm_up() -> None:
    fact("schema")  # a catalogue that cannot be opened stops the start
    remove_abandoned_drafts()
    with ThreadPoolExecutor(1) as pool:
        jobs = pool.submit(start_job_server)
        warming.warm_up()
        jobs.result()


def serve(server: Flask, host: str, port: int) -> None:
    logging.getLogger("werkzeug").setLevel(logging.WARNING)  # a request log would hold the private link
    listener = make_server(host, port, server, threaded=True)
    click.echo("Starting. The first start compiles the kernels, which takes about half a minute.", err=True)
    warm_up()
    shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    with server.app_context():
        click.echo(
            f"SOM Explorer is at http://{shown}:{listener.server_port}{access.private_link(fact('owner'))}"
        )
    click.echo("That link opens your own workspace, so keep it private. Press Ctrl+C to stop.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        listener.serve_forever()
    stop_jobs()
