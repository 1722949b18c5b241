"""Imported once by the process that jobs are forked from, so that each job starts warm."""

import sqlalchemy.dialects.sqlite  # noqa: F401

from som_core.runtime.warming import warm_up

from . import background  # noqa: F401

warm_up()
