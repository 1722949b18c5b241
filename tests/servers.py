"""Start real servers on loopback, and stop them with all that they started."""

import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).parents[1]
GUNICORN = [sys.executable, "-m", "gunicorn", "app:server", "--workers", "2"]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def until(found, seconds=120):
    """What `found()` returns, once that is true."""
    deadline = time.monotonic() + seconds
    while not (value := found()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return value


class Service:
    """A command that runs until it is stopped, and can be started again. `options` are Popen's."""

    def __init__(self, command, log, is_ready, **options):
        self.command, self.log, self.is_ready, self.options = command, log, is_ready, options

    def start(self):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                self.command, stdout=log, stderr=log, start_new_session=True, **self.options
            )
        until(lambda: self.process.poll() is not None or self.is_ready(), 300)
        assert self.process.poll() is None, self.log.read_text()

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_):
        self.kill()


class Server(Service):
    """The app. Its `data` and its `log` are in `folder`; each of `settings` is a SOM_ variable."""

    def __init__(self, folder, command=GUNICORN, cwd=ROOT, env=os.environ, user=None, **settings):
        self.port, self.data = free_port(), folder / "data"
        self.address = f"http://127.0.0.1:{self.port}"
        self.env = {**env, "PORT": str(self.port), "SOM_DATA_DIR": str(self.data)}
        self.env |= {f"SOM_{name.upper()}": str(value) for name, value in settings.items()}
        super().__init__(command, folder / "log", self._answers, cwd=cwd, env=self.env, user=user)

    def _answers(self):
        try:
            return urllib.request.urlopen(f"{self.address}/healthz", timeout=60).status == 200
        except OSError:
            return False


@contextmanager
def serving(command, folder, cwd=ROOT, env=os.environ):
    with Server(folder, command, cwd, env) as server:
        yield server.address
