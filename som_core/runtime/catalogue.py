"""The catalogue: everything that changes. Large, unchanging data is in the file store."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock

from som_core.errors import SettingError, SomError
from som_core.settings import settings

SCHEMA_VERSION = 1
_schema = sa.MetaData()


class _Text(sa.TypeDecorator):
    """Takes any string. PostgreSQL refuses a NUL, and UTF-8 half of a surrogate pair."""

    impl = sa.String
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and value.replace("\0", "?").encode(errors="replace").decode()


def _owned(name: str, *columns: sa.Column) -> sa.Table:
    return sa.Table(
        name,
        _schema,
        sa.Column("id", _Text, primary_key=True),
        sa.Column("workspace", _Text, nullable=False, index=True),
        sa.Column("created", sa.Double, nullable=False),
        *columns,
    )


facts = sa.Table("facts", _schema, sa.Column("name", _Text, primary_key=True), sa.Column("value", _Text))

# One reading of an uploaded file. Reading it with other options makes another table.
tables = _owned(
    "tables",
    sa.Column("name", _Text, nullable=False),
    sa.Column("upload", _Text, nullable=False),
    sa.Column("recipe", sa.JSON, nullable=False),  # the choices made so far, for the next run
)

runs = _owned(
    "runs",
    sa.Column("name", _Text, nullable=False),
    sa.Column("table_id", _Text, nullable=False, index=True),
    sa.Column("seconds", sa.Double, nullable=False),
)

# Model files that were added without their table.
models = _owned("models", sa.Column("name", _Text, nullable=False))

# Read-only links to runs. The id is the link's secret.
shares = _owned("shares", sa.Column("run", _Text, nullable=False, unique=True))

# What each workspace holds in the file store.
files = _owned(
    "files",
    sa.Column("shelf", _Text, primary_key=True),
    sa.Column("bytes", sa.BigInteger, nullable=False),
    sa.Column("used", sa.Double, nullable=False),  # when its workspace was last opened
)

wrong_passwords = sa.Table(
    "wrong_passwords",
    _schema,
    sa.Column("address", _Text, nullable=False),
    sa.Column("at", sa.Double, nullable=False),
)

# Each way that the user has cut a run's map, with their changes, so that the slider loses none of them.
divisions = sa.Table(
    "divisions",
    _schema,
    sa.Column("run", _Text, primary_key=True),
    sa.Column("method", _Text, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("chosen", sa.Double, nullable=False),  # the latest is in use
    sa.Column("of_node", sa.JSON, nullable=False),
    sa.Column("names", sa.JSON, nullable=False),
)

# Verdicts on unusual rows. They belong to the file's rows, so they outlive a run and another reading.
reviews = sa.Table(
    "reviews",
    _schema,
    sa.Column("upload", _Text, primary_key=True),
    sa.Column("layout", _Text, primary_key=True),  # which sheet and lines of the file the rows are
    sa.Column("row", sa.Integer, primary_key=True),
    sa.Column("verdict", _Text, nullable=False),
    sa.Column("note", _Text, nullable=False),
)

# A job that makes a table or a run gives it its own id.
jobs = _owned(
    "jobs",
    sa.Column("kind", _Text, nullable=False),
    sa.Column("order", sa.JSON, nullable=False),  # the arguments of the job's body
    sa.Column("status", _Text, nullable=False, index=True),
    sa.Column("turn", sa.Integer, nullable=False, index=True),  # see queue.py
    sa.Column("started", sa.Double),
    sa.Column("heartbeat", sa.Double),  # while it waits: when a worker was called, if none has answered
    sa.Column("progress", sa.Double, nullable=False, default=0.0),
    sa.Column("curve", sa.JSON),  # [share done, quantization error] pairs
    sa.Column("outcome", sa.JSON),  # of a job whose product is small
    sa.Column("message", _Text, nullable=False, default=""),
    sa.Column("seen", sa.Boolean, nullable=False, default=False),  # whether the user was told how it ended
)


def new_id() -> str:
    return secrets.token_hex(10)


def make_data_folder() -> Path:
    settings().data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    return settings().data_dir


def engine() -> sa.Engine:
    url = settings().database_url
    return _engine(settings().data_dir, url and url.get_secret_value(), os.getpid())


@cache
def _engine(folder: Path, url: str | None, _process: int) -> sa.Engine:
    """One for each process: a forked one must not use its parent's connections."""
    made = _postgresql(url) if url else _sqlite(folder / "catalogue.db")
    with (
        FileLock(make_data_folder() / "catalogue.lock"),
        made.begin() as connection,
    ):  # workers start together
        if not url:
            connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        if not sa.inspect(connection).has_table(facts.name) or not connection.scalar(_fact("schema")):
            _schema.create_all(connection)
            first = {"schema": str(SCHEMA_VERSION), "owner": new_id()}
            connection.execute(facts.insert(), [{"name": n, "value": v} for n, v in first.items()])
        if int(connection.scalars(_fact("schema")).one()) > SCHEMA_VERSION:
            raise SomError("The catalogue was written by a newer SOM Explorer; upgrade to open it.")
    return made


def _sqlite(path: Path) -> sa.Engine:
    url = sa.URL.create("sqlite", database=str(path))
    return sa.create_engine(url, connect_args={"timeout": 30}, hide_parameters=True, max_overflow=-1)


def _postgresql(url: str) -> sa.Engine:
    if not url.startswith("postgres"):
        raise SettingError("SOM_DATABASE_URL must start with postgresql://.")
    return sa.create_engine(
        sa.make_url(url).set(drivername="postgresql+psycopg"),
        connect_args={"connect_timeout": 5},
        hide_parameters=True,
        pool_pre_ping=True,
    )


def fetch(query: sa.Select) -> list[Any]:
    with engine().connect() as connection:
        return list(connection.execute(query))


@contextmanager
def writing() -> Iterator[sa.Connection]:
    """A transaction with no other writer beside it, in either database, so what it reads stays true."""
    with engine().begin() as connection:
        connection.execute(facts.update().filter_by(name="schema").values(value=facts.c.value))
        yield connection


def change(*statements: sa.Executable) -> int:
    """All or none. Returns how many rows the last one touched."""
    with writing() as connection:
        return [connection.execute(statement).rowcount for statement in statements][-1]


def fact(name: str) -> str:
    return fetch(_fact(name))[0].value


def _fact(name: str) -> sa.Select:
    return sa.select(facts.c.value).filter_by(name=name)
