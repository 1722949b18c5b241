"""Place new rows on a trained map."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from som_core.analysis.quality import measure_quality
from som_core.analysis.trained import TrainedMap
from som_core.errors import TableError
from som_core.model import Model
from som_core.pipeline import Result
from som_core.recipe import roles_for
from som_core.tables.encoding import ColumnChoice
from som_core.tables.levels import level_key
from som_core.tables.options import ReadOptions
from som_core.tables.pieces import read_in_pieces
from som_core.tables.table import Table

_FIRST_ROW = re.compile(r"(\(first(?: in|:) row )(\d+(?:,\d{3})*)")


def score_in_pieces(
    model: Model,
    path: Path,
    reading: ReadOptions,
    progress: Callable[[float], None],
    note: Callable[[str], None],
) -> Iterator[pd.DataFrame]:
    """The scored rows of a file of any size. Each kind of note is given once."""
    given, done = set(), 0
    for table, share in read_in_pieces(path, model.reading_with(reading)):
        rows, notes = model.score_table(table)
        for text in notes:
            if (kind := re.sub(r"(?<!\w)\d[\d,]*", "", text)) not in given:
                given.add(kind)
                note(text if share == 1 and not done else _of_piece(text, done, len(rows)))
        yield rows
        done += len(table.frame)
        progress(share)


def _of_piece(note: str, before: int, rows: int) -> str:
    """The reader numbers a piece's rows from 1."""
    note = _FIRST_ROW.sub(lambda found: f"{found[1]}{int(found[2].replace(',', '')) + before:,}", note)
    return f"In rows {before + 1:,} to {before + rows:,}: {note}"


def applied(model: Model, table: Table) -> Result:
    """A run of the new rows on the old map, which every view can show. Its baseline stays the training rows'."""
    known = {level_key(name): choice for name, choice in model.roles.columns.items()}
    model = model.matched_to(table)
    rows = model.encoder.encode(table)
    placement = model.place(table, rows)
    if (placement.nodes < 0).all():
        raise TableError("No row has a value in the columns that the map was trained on.")
    columns = {name: known.get(level_key(name), ColumnChoice()) for name in table.frame}
    columns = {
        name: choice
        if name in model.encoder.names
        else ColumnChoice(role=None if choice.role == "feature" else choice.role)
        for name, choice in columns.items()
    }
    choices = {"columns": columns, "features": model.encoder.names, "scaling": model.roles.scaling}
    recipe = model.recipe.replace(**choices, label=None, ignore=(), subset=None, matrix=False)
    trained = TrainedMap(model.encoder, model.grid, model.weights, rows, placement.nodes)
    quality = measure_quality(trained, placement.distances)
    changes = {
        "recipe": recipe,
        "roles": roles_for(recipe, table.info),
        "hits": trained.hits,
        "quality": quality,
    }
    return Result(table, replace(model, **changes, on_new_rows=True), placement)  # type: ignore[arg-type]
