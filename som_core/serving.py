"""Start the dashboard. This is the one place where the core reaches up to the app."""

from importlib import import_module
from pathlib import Path

from som_core.errors import TableError
from som_core.recipe import Recipe
from som_core.runtime.catalogue import fact
from som_core.runtime.jobs import perform
from som_core.runtime.queue import take_job
from som_core.runtime.tasks import BODIES
from som_core.runtime.workspace import Workspace
from som_core.settings import settings
from som_core.tables.options import ReadOptions


def run_dashboard(file: Path | None, reading: ReadOptions, host: str, port: int | None) -> None:
    if file:
        _load(Workspace(fact("owner")), file, Recipe(reading=reading))
    installed = (
        Path(__file__).parent / "_dashboard"
    ).is_dir()  # where a wheel holds app.py, pages and assets
    app = import_module("som_core._dashboard.app" if installed else "app")
    app.serve(host, settings().port if port is None else port)


def _load(workspace: Workspace, file: Path, recipe: Recipe) -> None:
    if not file.is_file():
        raise TableError(f"There is no file {file}.")
    newest = workspace.tables()[:1]
    with file.open("rb") as stream:
        job_id = workspace.upload(file.name, stream, recipe)
    workspace.mark_seen(job_id)
    upload = workspace.job(job_id).order["upload"]
    if any((table.upload, table.recipe.reading) == (upload, recipe.reading) for table in newest):
        workspace.cancel(job_id)  # it is there from the last start, with its runs
        return
    perform(take_job(job_id), BODIES)
    if workspace.job(job_id).status != "done":
        raise TableError(workspace.job(job_id).message)
