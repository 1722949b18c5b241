"""The Flask side of the app: wiring, start-up, and the local server."""

import logging
from concurrent.futures import ThreadPoolExecutor

import click
from flask import Flask
from werkzeug.serving import make_server

from som_core.runtime import warming

from . import access, memory, routes
from .background import job_manager, start_job_server

__all__ = ["install", "job_manager", "serve", "warm_up"]


def install(server: Flask) -> None:
    access.install(server)
    memory.install(server)
    server.register_blueprint(routes.blueprint)


def warm_up() -> None:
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
    click.echo(f"SOM Explorer is at http://{shown}:{listener.server_port}{access.owner_link()}")
    click.echo("That link opens your own workspace, so keep it private. Press Ctrl+C to stop.")
    listener.serve_forever()
