"""The operator's commands. They read the same SOM_* settings as the server, and may run beside it."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from som_core.runtime.usage import Usage


@click.command()
def usage() -> None:
    """List what each workspace stores."""
    from som_core.runtime.usage import usages

    _print(usages())


@click.command()
@click.option(
    "--unused-days", type=click.IntRange(min=1), required=True, help="Those not opened for this many days."
)
@click.option("--yes", is_flag=True, help="Do not ask first.")
def purge(unused_days: int, yes: bool) -> None:
    """Delete old workspaces, with all that they store."""
    from som_core.runtime.removal import delete_workspace
    from som_core.runtime.shelves import remove_abandoned_drafts
    from som_core.runtime.usage import usages

    def unused() -> "list[Usage]":
        return [each for each in usages() if each.used < time.time() - unused_days * 86_400]

    listed = unused()
    _print(listed)
    if listed and not yes:
        click.confirm("Delete these for good?", abort=True)
    old = [each for each in unused() if each in listed]  # someone may have come back meanwhile
    for each in old:
        delete_workspace(each.workspace)
    remove_abandoned_drafts()
    click.echo(f"Deleted: {len(old)}.")


def _print(found: Sequence["Usage"]) -> None:
    line = "{:20}  {:>6}  {:>6}  {:>10}  {}".format
    click.echo(line("Workspace", "Tables", "Runs", "MB", "Last used"))
    for each in found:
        day = time.strftime("%Y-%m-%d", time.localtime(each.used))
        click.echo(line(each.workspace, each.tables, each.runs, f"{each.bytes / 1e6:,.1f}", day))
    click.echo(f"In all: {sum(each.bytes for each in found) / 1e6:,.1f} MB.")
