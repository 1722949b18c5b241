import io

from som_core import Recipe
from som_core.runtime import jobs, queue
from som_core.runtime.tasks import BODIES
from som_core.runtime.workspace import Workspace
from som_core.settings import settings

MINE, THEIRS = Workspace("mine"), Workspace("theirs")
TABLE = b"a,b\n1,2\n3,5\n4,1\n"


def run_next(job):
    jobs.perform(queue.next_job(), BODIES)
    return job


def loaded(content=TABLE, workspace=MINE):
    return run_next(workspace.upload("t.csv", io.BytesIO(content), Recipe()))


def trained(table, workspace=MINE, **options):
    return run_next(workspace.train(table, Recipe(map=options)))


def stored_files():
    return {path for path in settings().data_dir.glob("*/*") if path.parent.name != "cache"}
