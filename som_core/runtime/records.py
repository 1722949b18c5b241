"""What users add to their tables and runs: verdicts on rows, segments, and the results of checks.

The caller got the table or run from its workspace.
"""

import time
from typing import Annotated, Literal

import numpy as np
import pandas as pd
import sqlalchemy as sa
from pydantic import Field

from som_core.choices import Choices
from som_core.model import Segments
from som_core.runtime.catalogue import change, divisions, fetch, reviews
from som_core.tables.table import TableInfo


class Review(Choices):
    verdict: Literal["", "confirmed", "cleared"] = ""
    note: Annotated[str, Field(max_length=2_000)] = ""


def _rows_of(upload: str, info: TableInfo) -> dict[str, str]:
    return {"upload": upload, "layout": f"{info.rows}:{info.options.header_row}:{info.options.sheet}"}


def reviews_of(upload: str, info: TableInfo) -> pd.DataFrame:
    """`verdict` and `note`, indexed by the row's number in the table."""
    found = fetch(
        sa.select(reviews.c.row, reviews.c.verdict, reviews.c.note).filter_by(**_rows_of(upload, info))
    )
    return pd.DataFrame(found, columns=["row", "verdict", "note"]).set_index("row")


def save_review(upload: str, info: TableInfo, row: int, review: Review) -> None:
    key = _rows_of(upload, info) | {"row": row}
    keep = [reviews.insert().values(**key, **dict(review))] if review != Review() else []
    change(reviews.delete().filter_by(**key), *keep)


def segments_of(run_id: str, **cut: object) -> Segments | None:
    """The last that the user chose, of those with this `method` and `number` if they are given."""
    query = sa.select(divisions).filter_by(run=run_id, **cut).order_by(divisions.c.chosen.desc()).limit(1)
    return next(
        (Segments(d.method, d.number, np.array(d.of_node), tuple(d.names)) for d in fetch(query)), None
    )


def save_segments(run_id: str, segments: Segments) -> None:
    key = {"run": run_id, "method": segments.method, "number": segments.count}
    content = {"of_node": segments.of_node.tolist(), "names": segments.names, "chosen": time.time()}
    change(divisions.delete().filter_by(**key), divisions.insert().values(**key, **content))


def outlier_check(run_id: str) -> str:
    """The name of a check's files in the store."""
    return f"{run_id}-outliers"


def segment_check(run_id: str, segments: Segments) -> str:
    return f"{run_id}-segments-{segments.key}"
