"""Read a file or a DataFrame into a `Table`."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from som_core.tables.assemble import assemble
from som_core.tables.options import ReadOptions
from som_core.tables.sources.frame import read_frame
from som_core.tables.table import Table


def read_table(
    source: str | Path | pd.DataFrame,
    options: ReadOptions | None = None,
    progress: Callable[[float], None] | None = None,
) -> Table:
    frame = source if isinstance(source, pd.DataFrame) else pd.read_csv(source, dtype="str", na_filter=False)
    return assemble(read_frame(frame, options or ReadOptions()), progress or (lambda _: None))
