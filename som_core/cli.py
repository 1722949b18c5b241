"""The `som-explorer` command. Each subcommand imports what it needs, so that `--help` answers at once."""

import atexit
import gc
import json
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from som_core.errors import SettingError, SomError
from som_core.files import check_writable
from som_core.operating import purge, usage

_PATH = click.Path(path_type=Path)
_OUTPUT = click.Path(path_type=Path, resolve_path=True)  # a link stays, and its target is replaced
_NOT_WRITTEN = (".xlsx", ".xls", ".ods", ".tsv", ".json", ".feather", ".gz", ".zip")
_READING = ("separator", "decimal", "header_row", "encoding", "missing", "sheet")


def _reading_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--sheet", help="The sheet of a workbook."),
        click.option("--missing", multiple=True, metavar="CODE", help="A code for no value, such as -200."),
        click.option("--encoding", help="Such as utf-8, cp1250 or shift_jis."),
        click.option("--header-row", type=int, help="The header's line, from 1; 0 if there is none."),
        click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
        click.option("--separator", help="A character, or comma, semicolon, tab, pipe or space."),
    ):
        command = option(command)
    return command


def _given(options: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: options[name] for name in names if options[name] not in (None, ())}


def _grid(_context: click.Context, _option: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (sides := re.fullmatch(r"\s*(\d+)\s*[xX×]\s*(\d+)\s*", text)):
        raise SettingError(f"The grid must be rows x columns, such as 10x12, not {text!r}.")
    return int(sides[1]), int(sides[2])


def _check_outputs(inputs: list[Path | None], outputs: list[Path | None]) -> None:
    """Before the work starts: no output may replace an input, another output or a device, or lack its folder."""
    taken = [path for path in inputs if path]
    for path in filter(None, outputs):
        for other in taken:
            if path == other.resolve() or (path.exists() and other.exists() and path.samefile(other)):
                raise SettingError(f"{path} is also an input or another output; choose another name.")
        check_writable(path)
        taken.append(path)


def _table_output(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() in _NOT_WRITTEN:
        raise SettingError(f"Rows cannot be written as {path.suffix}; end the name in .csv or .parquet.")
    return path


_table_option = partial(click.option, type=_OUTPUT, callback=_table_output)


@click.group(commands=[usage, purge])
@click.version_option(package_name="som-explorer")
def commands() -> None:
    """Self-organizing maps for tables."""


@commands.command()
@click.argument("file", type=_PATH, required=False)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), help="Default: $PORT, or 8050.")
@_reading_options
def serve(file: Path | None, host: str, port: int | None, **options: Any) -> None:
    """Start the dashboard, with FILE already loaded."""
    from som_core.serving import run_dashboard
    from som_core.tables.options import ReadOptions

    run_dashboard(file, ReadOptions(**_given(options, *_READING)), host, port)


@commands.command()
@click.argument("file", type=_PATH)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@_reading_options
def inspect(file: Path, as_json: bool, **options: Any) -> None:
    """Show how FILE is read, and each column's suggested role."""
    from som_core.tables.options import ReadOptions
    from som_core.tables.read import read_table

    info = read_table(file, ReadOptions(**_given(options, *_READING))).info
    if as_json:
        columns = [c.model_dump(include={"name", "kind", "role", "missing", "mean"}) for c in info.columns]
        notes = [info.summary, *info.notes]
        click.echo(json.dumps({"rows": info.rows, "matrix": info.matrix, "notes": notes, "columns": columns}))
        return
    _say(info.summary)
    width = min(max(len(column.name) for column in info.columns), 40)
    for column in info.columns:
        gaps = f"{column.missing:,} missing" if column.missing else ""
        _say(
            f"  {column.name:{width}}  {column.kind:8}  {column.role:7}  {gaps:15}  {column.reason}".rstrip()
        )
    for note in info.notes:
        _say(f"Note: {note}")


@commands.command()
@click.argument("file", type=_PATH)
@click.option("--label", metavar="COL", help="A column to show and not train on.")
@click.option("--no-label", is_flag=True, help="No column is a label.")
@click.option("--ignore", metavar="COL", multiple=True, help="A column to leave out; repeat for more.")
@click.option("--scaling", help="standard, robust, min-max, column-max, table-max or none.")
@click.option("--grid", metavar="ROWSxCOLS", callback=_grid, help="Such as 10x12.")
@click.option("--sigma", type=float, help="The neighbourhood's first width, in nodes.")
@click.option("--learning-rate", type=float, help="Above 0, up to 1.")
@click.option("--iterations", type=int, help="How many rows are presented.")
@click.option("--segments", metavar="K", type=int, help="How many segments.")
@click.option("--seed", "random_state", metavar="N", type=int, help="Default: 0.")
@click.option(
    "--recipe", metavar="JSON", help="Choices as JSON, or a file of it; the other options override it."
)
@click.option("--model", type=_OUTPUT, help="Write the model to this .som file.")
@_table_option("--rows", help="Write the scored rows to this .csv or .parquet file.")
@_table_option("--weights", help="Write the nodes' weights, in the table's units, to this .csv file.")
@click.option("--report", type=_OUTPUT, help="Write a report to this .html file.")
@click.option("--no-report-rows", is_flag=True, help="Leave IDs and single rows out of the report.")
@_reading_options
def train(file: Path, model: Path | None, rows: Path | None, **options: Any) -> None:
    """Train a map on FILE. What is not given is chosen from the table."""
    report, weights, recipe = options["report"], options["weights"], options["recipe"]
    recipe_file = Path(recipe) if recipe and not recipe.lstrip().startswith("{") else None
    _check_outputs([file, recipe_file], [model, rows, weights, report])
    if options["no_label"] and options["label"]:
        raise SettingError("--label and --no-label contradict each other.")
    if options["no_report_rows"] and not report:
        raise SettingError("--no-report-rows needs --report.")

    from som_core.api import analyze
    from som_core.recipe import recipe_from
    from som_core.tables.export import write_rows

    recipe = recipe_from(recipe)
    result = analyze(
        file,
        label=False if options["no_label"] else options["label"],
        recipe=recipe.replace(reading=recipe.reading.replace(**_given(options, *_READING))),
        **_given(options, "ignore", "scaling", "segments"),
        **_given(options, "grid", "sigma", "learning_rate", "iterations", "random_state"),
    )
    if model:
        result.model.save(model)
    if rows:
        write_rows(result.rows, rows)
    if weights:
        write_rows(result.model.weights_table(), weights)
    if report:
        result.save_report(report, rows=not options["no_report_rows"])
    for line in result.summary():  # last, so that a closed pipe such as `| head` costs no output file
        _say(line)


@commands.command()
@click.argument("model", type=_PATH)
@click.argument("file", type=_PATH)
@_table_option("--rows", required=True, help="Write the scored rows to this .csv or .parquet file.")
@_reading_options
def score(model: Path, file: Path, rows: Path, **options: Any) -> None:
    """Place the rows of FILE on a saved MODEL. FILE may be larger than memory."""
    _check_outputs([model, file], [rows])

    from som_core.api import load
    from som_core.scoring import score_in_pieces
    from som_core.tables.export import write_rows
    from som_core.tables.options import ReadOptions

    loaded, reading = load(model), ReadOptions(**_given(options, *_READING))
    notes: list[str] = []
    with click.progressbar(
        length=1000, label="Scoring", file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as bar:
        pieces = score_in_pieces(
            loaded, file, reading, lambda share: bar.update(int(1000 * share) - bar.pos), notes.append
        )
        write_rows(pieces, rows)
    for note in notes:
        _say(f"Note: {note}")


def _say(line: str, err: bool = False) -> None:
    """Control characters from a table would break the line, or steer the terminal."""
    click.echo(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line), err=err)


def main() -> None:
    atexit.register(gc.freeze)  # spares the last collection, which is a quarter of a small table's run
    try:
        commands(standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.ClickException as error:
        _say(error.format_message(), err=True)
        sys.exit(2)
    except (SomError, OSError) as error:
        _say(str(error), err=True)
        sys.exit(1)
    except click.Abort:
        sys.exit(130)
