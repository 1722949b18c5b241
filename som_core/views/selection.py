"""A selection of nodes as text for a URL: `3.7.10-14`. assets/selection.js reads and writes the same form."""

import re

import numpy as np

from som_core.errors import SettingError


def selected_nodes(text: str | None, size: int) -> np.ndarray:
    """One boolean for each of `size` nodes."""
    chosen = np.zeros(size, bool)
    for part in filter(None, str(text or "").split(".")):
        ends = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", part)
        if not ends or int(ends[2] or ends[1]) >= size or int(ends[1]) >= size:
            raise SettingError("The selection in this address does not fit this map.")
        chosen[int(ends[1]) : int(ends[2] or ends[1]) + 1] = True
    return chosen


def selection_text(chosen: np.ndarray) -> str:
    firsts, stops = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).reshape(-1, 2).T
    return ".".join(f"{a}-{b - 1}" if b > a + 1 else str(a) for a, b in zip(firsts, stops, strict=True))
