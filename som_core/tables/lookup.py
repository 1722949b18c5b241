"""Find columns by name, whatever their case or padding."""

from collections.abc import Sequence

from som_core.errors import TableError
from som_core.tables.levels import level_key
from som_core.wording import listing


def find_columns(wanted: Sequence[str], names: Sequence[str]) -> list[str]:
    """The table's own name for each wanted one. An exact match comes first."""
    exact, alike = set(names), {level_key(name): name for name in reversed(names)}
    absent = [repr(name) for name in wanted if name not in exact and level_key(name) not in alike]
    if absent:
        raise TableError(f"The table has no column {listing(absent)}; it has {listing(names, 8)}.")
    return [name if name in exact else alike[level_key(name)] for name in wanted]
