"""What a team runs beside the app: Redis, PostgreSQL, a Celery worker and a TLS proxy."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.servers import ROOT, Server, Service, free_port

IF_ROOT = os.geteuid() == 0 or None  # `IF_ROOT and name` is the user to run a command as, if we are root


def program(name, package):
    """Skips the test if it is missing, except in CI."""
    places = [os.environ["PATH"], "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    found = shutil.which(name, path=os.pathsep.join(places))
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(
            f"no {name} on PATH; install it, such as with `apt-get install {package}`"
        )
    return found


@contextmanager
def open_folder():
    """One that another user can reach, unlike pytest's."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def postgresql():
    """Yields its URL."""
    port, user = free_port(), IF_ROOT and "nobody"
    initdb, postgres = (program(name, "postgresql") for name in ("initdb", "postgres"))
    with open_folder() as folder:
        (data := folder / "data").mkdir()
        if user:
            shutil.chown(data, user)
        subprocess.run(
            [initdb, data, "-U", "som", "-E", "UTF8", "--no-sync"], user=user, cwd=folder, check=True
        )
        command, log = [postgres, "-D", data, "-p", str(port), "-h", "127.0.0.1", "-k", data], folder / "log"
        with Service(
            command, log, lambda: "ready to accept" in log.read_text(), user=user, cwd=folder
        ) as service:
            yield f"postgresql://som@127.0.0.1:{port}/postgres"
            service.process.send_signal(2)  # its children are outside its process group
            service.process.wait()


@contextmanager
def team(folder, **settings):
    """gunicorn and a Celery worker, on Redis and PostgreSQL."""
    port, log = free_port(), folder / "celery.log"
    command = [
        program("redis-server", "redis-server"),
        "--bind",
        "127.0.0.1",
        "--port",
        str(port),
        "--save",
        "",
    ]
    with (
        Service(command, folder / "redis.log", lambda: listens(port), cwd=folder) as redis,
        postgresql() as database,
    ):
        web = Server(folder, redis_url=f"redis://127.0.0.1:{port}/0", database_url=database, **settings)
        command = [sys.executable, "-m", "celery", "--app", "app.celery", "worker", "--loglevel", "info"]
        with (
            web,
            Service(command, log, lambda: " ready." in log.read_text(), cwd=ROOT, env=web.env) as celery,
        ):
            yield SimpleNamespace(web=web, celery=celery, redis=redis)


@contextmanager
def tls_proxy(folder, server, prefix):
    """nginx with the block that docs/deployment.md gives. Yields the app's address there."""
    port, nginx = free_port(), program("nginx", "nginx-light")
    subprocess.run(
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem",
        shell=True,
        cwd=folder,
        check=True,
        capture_output=True,
    )
    block = (ROOT / "docs" / "deployment.md").read_text().split("```nginx")[1].split("```")[0]
    block = block.replace("http://127.0.0.1:8050", server.address)
    temporary = "".join(
        f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ {temporary} access_log off; server {{"
        f"listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem; {block} }} }}"
    )
    with Service(
        [nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"], folder / "nginx.log", lambda: listens(port)
    ):
        yield f"https://127.0.0.1:{port}{prefix}"
