"""From a grid of cells to a table: kinds, profiles, roles and notes."""

from collections.abc import Callable, Sequence

import pandas as pd

from som_core.tables import notes
from som_core.tables.conventions import Survey, learn, survey
from som_core.tables.grid import Grid
from som_core.tables.kinds import give_kind
from som_core.tables.label import pick_label
from som_core.tables.matrix import find_matrix
from som_core.tables.names import unique_names
from som_core.tables.profile import profile
from som_core.tables.roles import Facts, looks_like_codes, suggest_role
from som_core.tables.table import Column, Role, Table, TableInfo
from som_core.threads import in_order


def assemble(grid: Grid, progress: Callable[[float], None], earlier: list[Survey] | None = None) -> Table:
    """For a file that comes in pieces, `earlier` carries what the pieces before have proved, and is added to."""
    surveys = list(in_order(lambda cells: survey(cells, grid.options), grid.columns))
    conventions = learn([*surveys, *(earlier or ())], grid.options)
    if earlier is not None:
        earlier[:] = [
            Survey(
                pd.Series(),
                None,
                "" if conventions.mark_is_guess else conventions.mark,
                conventions.gap_words,
            )
        ]
    progress(0.4)
    names = unique_names(grid.names)
    typed = dict(zip(names, in_order(lambda column: give_kind(column, conventions), surveys), strict=True))
    progress(0.7)
    if matrix := find_matrix(typed):
        typed = matrix.columns
    made_up = {name for name, given in zip(names, grid.names, strict=True) if not given.strip()}
    facts = [
        Facts(name, name not in made_up, typed[name], found)
        for name, found in zip(typed, in_order(profile, typed.values()), strict=True)
    ]
    roles = _matrix_roles(facts) if matrix else _roles(facts, grid.row_names)
    info = TableInfo(
        rows=grid.rows,
        columns=tuple(_describe(column, *roles[column.name], bool(matrix)) for column in facts),
        options=grid.options,
        decimal=conventions.mark,
        summary=notes.summary(grid, len(facts), conventions),
        notes=(
            *grid.notes,
            *(matrix.notes if matrix else ()),
            *notes.column_notes(facts),
            *notes.gap_notes(conventions),
        ),
        sheets=grid.sheets,
        matrix=matrix.kind if matrix else None,
    )
    frame = pd.DataFrame({name: column.values for name, column in typed.items()}, copy=False)
    return Table(frame, info, {name: c.written for name, c in typed.items() if c.written is not None})


def _matrix_roles(columns: Sequence[Facts]) -> dict[str, tuple[Role, str]]:
    return {c.name: ("id", "names the items") if c is columns[0] else ("feature", "") for c in columns}


def _roles(columns: Sequence[Facts], row_names: int) -> dict[str, tuple[Role, str]]:
    roles: dict[str, tuple[Role, str]] = {
        column.name: ("id", "names the rows") if position < row_names else suggest_role(columns, position)
        for position, column in enumerate(columns)
    }
    if label := pick_label([column for column in columns if roles[column.name][0] == "feature"]):
        roles[label.name] = "label", "looks like each row's class"
    return roles


def _describe(column: Facts, role: Role, reason: str, in_matrix: bool) -> Column:
    found = column.profile
    return Column(
        name=column.name,
        kind=column.typed.kind,
        role=role,
        reason=reason,
        missing=len(column.typed.values) - found.present,
        infinite=found.infinite,
        distinct=found.distinct,
        mean=found.mean,
        histogram=found.histogram,
        looks_like_codes=not in_matrix and looks_like_codes(column),
        likely_missing_code=found.missing_code,
    )
