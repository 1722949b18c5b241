"""gunicorn reads this by itself when it starts in this folder. Options on its command line win."""

import os
import subprocess
import sys
from typing import Any

bind = f"127.0.0.1:{os.environ.get('PORT') or 8050}"
workers = 2
threads = 24  # a slow upload or download holds a thread, so a full room needs many
timeout = 120
graceful_timeout = 8  # container hosts commonly kill 10 s after SIGTERM
limit_request_line = 8190  # the address carries the selection


def on_starting(server: Any) -> None:
    """Compile the kernels once, in a process of its own: the master must stay safe to fork."""
    subprocess.run([sys.executable, "-m", "som_core.runtime.warming"], check=True)


def post_worker_init(worker: Any) -> None:
    sys.modules["app"].web.warm_up()


def worker_exit(server: Any, worker: Any) -> None:
    if "app" in sys.modules:
        sys.modules["app"].web.stop_jobs()
