"""Builds the dashboard. `gunicorn app:server` serves it, and `python app.py` runs it on this machine."""

from importlib import import_module
from pathlib import Path

import dash

from som_core.settings import settings

# In a wheel this file and its pages live inside `som_core._dashboard`.
PAGES = f"{__package__}.pages" if __package__ else "pages"
shell, web = (import_module(f"{PAGES}._ui.{name}") for name in ("shell", "web"))

manager = web.job_manager()
app = dash.Dash(
    __name__,
    assets_folder=str(Path(__file__).parent / "assets"),
    use_pages=True,
    pages_folder="",
    routes_pathname_prefix="/",
    requests_pathname_prefix=f"{settings().url_prefix}/",
    include_pages_meta=False,
    suppress_callback_exceptions=True,
    compress=True,
    title="SOM Explorer",
    update_title=None,
    index_string=shell.INDEX,
    on_error=shell.show_error,
    background_callback_manager=manager,
)
server = app.server
celery = manager.handle  # with SOM_REDIS_URL set, `celery --app app.celery worker` runs the jobs
app.layout = shell.layout()
web.install(app)
for path, name in (shell.PAGES | shell.OTHER_PAGES).items():
    page = import_module(f"{PAGES}.{path[1:] or 'data'}")
    dash.register_page(page.__name__, path, title=f"{name} · SOM Explorer", layout=page.layout)


def serve(host: str, port: int) -> None:
    web.serve(server, host, port)


if __name__ == "__main__":
    serve("127.0.0.1", settings().port)
