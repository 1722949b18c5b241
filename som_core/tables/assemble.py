"""From a grid of cells to a table: kinds, profiles, roles and notes."""

from collections.abc import Callable, Sequence

import pandas as pd

from som_core.tables import gaps, notes
from som_core.tables.conventions import Conventions, learn, survey
from som_core.tables.grid import Grid
from som_core.tables.kinds import give_kind
from som_core.tables.label import pick_label
from som_core.tables.levels import level_key
from som_core.tables.matrix import find_matrix
from som_core.tables.names import unique_names
from som_core.tables.precedent import Precedent
from som_core.tables.profile import profile
from som_core.tables.roles import Facts, looks_like_codes, suggest_role
from som_core.tables.table import Column, Role, Table, TableInfo
from som_core.threads import in_order

_WORTH_THREADS = 20_000  # rows; on shorter columns, threads mostly wait for the GIL


def assemble(grid: Grid, progress: Callable[[float], None]) -> Table:
    names, earlier = unique_names(grid.names), grid.options.precedent
    each = in_order if grid.rows >= _WORTH_THREADS else map
    surveys = list(each(lambda n: survey(names[n], grid.columns[n], grid.options), range(len(names))))
    conventions = learn(surveys, grid.options)
    progress(0.4)
    kinds = each(
        lambda n: give_kind(surveys[n], conventions, earlier.month_first.get(level_key(names[n]))),
        range(len(names)),
    )
    typed = dict(zip(names, kinds, strict=True))
    progress(0.7)
    if matrix := find_matrix(typed):
        typed = matrix.columns
    made_up = {name for name, given in zip(names, grid.names, strict=True) if not given.strip()}
    facts = [
        Facts(name, name not in made_up, typed[name], found)
        for name, found in zip(typed, each(profile, typed.values()), strict=True)
    ]
    roles = _matrix_roles(facts, matrix.items) if matrix else _roles(facts, grid.row_names)
    info = TableInfo(
        rows=grid.rows,
        columns=tuple(_describe(column, *roles[column.name], bool(matrix)) for column in facts),
        options=grid.options,
        decimal=conventions.mark,
        summary=notes.summary(grid, len(facts), conventions),
        notes=(
            *grid.notes,
            *(matrix.notes if matrix else ()),
            *notes.column_notes(facts, earlier),
            *notes.gap_notes(conventions, earlier),
        ),
        sheets=grid.sheets,
        matrix=matrix.kind if matrix else None,
        precedent=_precedent(facts, conventions, earlier),
    )
    frame = pd.DataFrame({name: column.values for name, column in typed.items()}, copy=False)
    return Table(frame, info, {name: c.written for name, c in typed.items() if c.written is not None})


def _precedent(columns: Sequence[Facts], conventions: Conventions, earlier: Precedent) -> Precedent:
    typed = {level_key(column.name): column.typed for column in columns if column.profile.present}
    text = (key for key, column in typed.items() if column.kind in ("category", "text"))
    orders = {key: column.month_first for key, column in typed.items() if column.month_first is not None}
    return Precedent(
        decimal=earlier.decimal if conventions.mark_is_guess else conventions.mark,
        gap_words=tuple(sorted(conventions.gap_words - gaps.ALWAYS)),
        real_words=tuple(sorted(set(earlier.real_words).union(*(c.real_words for c in typed.values())))),
        text=tuple(sorted({*earlier.text, *text})),
        month_first=earlier.month_first | orders,
        features=earlier.features,
    )


def _matrix_roles(columns: Sequence[Facts], items: Sequence[str]) -> dict[str, tuple[Role, str]]:
    roles: dict[str, tuple[Role, str]] = {c.name: ("ignored", "no item of the matrix") for c in columns}
    return roles | dict.fromkeys(items, ("feature", "")) | {columns[0].name: ("id", "names the items")}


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
        padded=column.padded,
        looks_like_codes=not in_matrix and looks_like_codes(column),
        likely_missing_code=found.missing_code,
    )
