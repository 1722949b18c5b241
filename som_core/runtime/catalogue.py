"""The catalogue: everything that changes. Large, unchanging data is in the file store."""

import secrets
from functools import cache
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock

from som_core.errors import SomError
from som_core.settings import settings

SCHEMA_VERSION = 1
_schema = sa.MetaData()


def _owned(name: str, *columns: sa.Column) -> sa.Table:
    return sa.Table(
        name,
        _schema,
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("workspace", sa.String, nullable=False, index=True),
        sa.Column("created", sa.Double, nullable=False),
        *columns,
    )


facts = sa.Table(
    "facts", _schema, sa.Column("name", sa.String, primary_key=True), sa.Column("value", sa.String)
)

# One reading of an uploaded file. Reading it with other options makes another table.
tables = _owned(
    "tables",
    sa.Column("name", sa.String, nullable=False),
    sa.Column("upload", sa.String, nullable=False),
    sa.Column("recipe", sa.JSON, nullable=False),  # the choices made so far, for the next run
)

runs = _owned(
    "runs",
    sa.Column("name", sa.String, nullable=False),
    sa.Column("table_id", sa.String, nullable=False, index=True),
    sa.Column("seconds", sa.Double, nullable=False),
)

# Model files that were added without their table.
models = _owned("models", sa.Column("name", sa.String, nullable=False))

# Each way that the user has cut a run's map, with their changes, so that the slider loses none of them.
divisions = sa.Table(
    "divisions",
    _schema,
    sa.Column("run", sa.String, primary_key=True),
    sa.Column("method", sa.String, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("chosen", sa.Double, nullable=False),  # the latest is in use
    sa.Column("of_node", sa.JSON, nullable=False),
    sa.Column("names", sa.JSON, nullable=False),
)

# Verdicts on unusual rows. They belong to the file's rows, so they outlive a run and another reading.
reviews = sa.Table(
    "reviews",
    _schema,
    sa.Column("upload", sa.String, primary_key=True),
    sa.Column("layout", sa.String, primary_key=True),  # which sheet and lines of the file the rows are
    sa.Column("row", sa.Integer, primary_key=True),
    sa.Column("verdict", sa.String, nullable=False),
    sa.Column("note", sa.String, nullable=False),
)

# A job that makes a table or a run gives it its own id.
jobs = _owned(
    "jobs",
    sa.Column("kind", sa.String, nullable=False),
    sa.Column("order", sa.JSON, nullable=False),  # the arguments of the job's body
    sa.Column("status", sa.String, nullable=False, index=True),
    sa.Column("heartbeat", sa.Double, nullable=False),
    sa.Column("progress", sa.Double, nullable=False, default=0.0),
    sa.Column("curve", sa.JSON),  # [share done, quantization error] pairs
    sa.Column("outcome", sa.JSON),  # of a job whose product is small
    sa.Column("message", sa.String, nullable=False, default=""),
    sa.Column("seen", sa.Boolean, nullable=False, default=False),  # whether the user was told how it ended
)


def new_id() -> str:
    return secrets.token_hex(10)


def engine() -> sa.Engine:
    return _engine(settings().data_dir)


@cache
def _engine(folder: Path) -> sa.Engine:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    url = sa.URL.create("sqlite", database=str(folder / "catalogue.db"))
    made = sa.create_engine(url, connect_args={"timeout": 30}, hide_parameters=True, max_overflow=-1)
    with FileLock(folder / "catalogue.lock"), made.begin() as connection:  # workers start together
        connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        _schema.create_all(connection)
        known = {row.name: row.value for row in connection.execute(sa.select(facts))}
        if not known:
            first = {"schema": str(SCHEMA_VERSION), "signing_key": secrets.token_hex(32), "owner": new_id()}
            connection.execute(
                facts.insert(), [{"name": name, "value": value} for name, value in first.items()]
            )
        elif int(known["schema"]) > SCHEMA_VERSION:
            raise SomError(
                f"The data folder {folder} was written by a newer SOM Explorer; upgrade to open it."
            )
    return made


def fetch(query: sa.Select) -> list[Any]:
    with engine().connect() as connection:
        return list(connection.execute(query))


def change(*statements: sa.Executable) -> int:
    """All or none. Returns how many rows the last one touched."""
    with engine().begin() as connection:
        return [connection.execute(statement).rowcount for statement in statements][-1]


def fact(name: str) -> str:
    return fetch(sa.select(facts.c.value).where(facts.c.name == name))[0].value
