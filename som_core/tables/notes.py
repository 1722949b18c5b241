"""Tell the user how a table was read, and what deserves a look."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from som_core.tables import gaps
from som_core.tables.conventions import Conventions
from som_core.tables.grid import Grid
from som_core.tables.levels import level_key
from som_core.tables.phrases import quote_some
from som_core.tables.precedent import Precedent
from som_core.tables.roles import Facts
from som_core.wording import count

MOST_NOTES = 50


def summary(grid: Grid, columns: int, conventions: Conventions) -> str:
    mark = ", decimal comma" if conventions.mark == "," else ""
    set_aside = f" Set aside: {'; '.join(grid.set_aside)}." if grid.set_aside else ""
    return f"{grid.source}{mark}: {count(grid.rows, 'row')}, {count(columns, 'column')}.{set_aside}"


def column_notes(columns: Sequence[Facts], earlier: Precedent) -> list[str]:
    """One note for each remark, naming all columns that it fits."""
    names_by_remark = defaultdict(list)
    for column in columns:
        if earlier.features is None or level_key(column.name) in earlier.features:
            for remark in _remarks(column, to_train=earlier.features is None):
                names_by_remark[remark].append(column.name)
    notes = [f"{quote_some(names)}: {remark}" for remark, names in names_by_remark.items()]
    if len(notes) > MOST_NOTES:
        rest = dict.fromkeys(name for names in list(names_by_remark.values())[MOST_NOTES:] for name in names)
        notes[MOST_NOTES:] = [f"{quote_some(list(rest))}: more remarks like those above."]
    return notes


def gap_notes(conventions: Conventions, earlier: Precedent) -> list[str]:
    words = sorted(conventions.gap_words.difference(gaps.ALWAYS, earlier.gap_words))
    return [f"Taken as missing in every column: {quote_some(words)}."] if words else []


def _remarks(column: Facts, to_train: bool) -> Iterator[str]:
    found = column.profile
    yield from column.typed.remarks
    if found.infinite:
        yield "infinite values are treated as missing."
    if to_train and not found.present:
        yield "empty, so left out of training."
    elif to_train and found.distinct == 1 and len(column.typed.values) > 1:
        yield "constant, so left out of training."
    if found.missing_code:
        yield f"{found.missing_code} may be a code for a missing value; it was kept as a number."
    if found.lookalikes:
        yield f"the categories {quote_some(found.lookalikes)} look alike, but were kept apart."
    if to_train and found.merged:
        yield "spellings that differ only in case, spacing or Unicode form count as one category."
