"""Column names: make them unique, and split them into words."""

import re
from collections.abc import Sequence


def unique_names(found: Sequence[str]) -> list[str]:
    """Trimmed; `column_N` where there is none; a repeat gets `_2`, `_3` and so on."""
    trimmed = [re.sub(r"\r\n?", "\n", name).strip() for name in found]
    taken = set(trimmed)
    names: dict[str, None] = {}
    for position, given in enumerate(trimmed, 1):
        name = stem = given or f"column_{position}"
        copy = 1
        while name in names or (name != given and name in taken):
            copy += 1
            name = f"{stem}_{copy}"
        names[name] = None
    return list(names)


def words(name: str) -> list[str]:
    """In lower case: "CustomerID" and "customer_id" both give customer, id."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    return re.findall(r"[^\W\d_]+|\d+|#", spaced.casefold())
