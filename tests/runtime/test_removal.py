import io
import time

import sqlalchemy as sa
from click.testing import CliRunner

from som_core import samples
from som_core.cli import commands
from som_core.model_file import model_bytes
from som_core.runtime import catalogue
from som_core.runtime.cache import view_cache
from som_core.runtime.records import Review, save_review, save_segments
from som_core.runtime.removal import delete_unused_uploads
from som_core.runtime.usage import note_use
from tests.runtime.helpers import MINE, THEIRS, loaded, run_next, stored_files, trained

CONTENT = samples.credit_applications(100).to_csv(index=False).encode()


def everything():
    kinds = [each for each in catalogue.facts.metadata.tables.values() if each is not catalogue.facts]
    return stored_files(), {kind.name: catalogue.fetch(sa.select(kind)) for kind in kinds}


def worked_on(workspace):
    table = loaded(CONTENT, workspace)
    run = workspace.run(trained(table, workspace))
    workspace.share(run.id)
    save_segments(run.id, run.result.model.segments)
    save_review(run.upload, run.result.table.info, 0, Review(note="seen"))
    for kind in ("outliers", "segments"):
        run_next(workspace.check(run.id, kind))
    view_cache().set("view", 1)
    return run


def test_deleting_a_table_removes_all_that_came_from_it_and_nothing_else():
    worked_on(THEIRS)
    before = everything()
    run = worked_on(MINE)
    MINE.check(run.id, "outliers")
    MINE.delete_table(run.table_id)
    assert everything() == before
    assert view_cache().get("view") is None


def test_a_file_stays_while_another_reading_needs_it():
    table = loaded()
    again = run_next(MINE.read_again(table, missing=["5"]))
    MINE.delete_table(table)
    assert MINE.table(run_next(MINE.read_again(again))).table.column("b").missing == 1
    for each in MINE.tables():
        MINE.delete_table(each.id)
    assert stored_files() == set()


def test_a_file_that_could_not_be_read_goes_when_the_next_arrives(monkeypatch):
    loaded()
    before = everything()
    loaded(b"")
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + 60)
    delete_unused_uploads(MINE.id)
    assert everything() == before


def test_the_operator_lists_usage_and_purges_only_what_is_old(monkeypatch):
    run = worked_on(MINE)
    MINE.add_model("m.som", io.BytesIO(model_bytes(run.result.model)))
    mine = stored_files()
    theirs = worked_on(THEIRS)
    now, command = time.time(), CliRunner().invoke
    monkeypatch.setattr(time, "time", lambda: now + 31 * 86_400)
    note_use(THEIRS.id)
    size = sum(file.stat().st_size for path in mine for file in [path, *path.glob("*")] if file.is_file())
    assert command(commands, "usage").output.splitlines()[1].split()[:4] == [
        "mine",
        "1",
        "1",
        f"{size / 1e6:.1f}",
    ]

    before = everything()
    command(commands, "purge --unused-days 30", input="n\n")
    command(commands, "purge --unused-days 32 --yes")
    assert everything() == before
    command(commands, "purge --unused-days 30 --yes")
    files, records = everything()
    assert files == before[0] - mine
    assert [
        len(records[kind]) for kind in ("tables", "runs", "models", "shares", "reviews", "divisions")
    ] == [1, 1, 0, 1, 1, 1]
    assert len(THEIRS.run(theirs.id).result.rows) == 100
