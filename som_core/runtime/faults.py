"""What the user is told of a fault, and what the log is."""

import errno
import logging
import traceback

import sqlalchemy as sa

from som_core.errors import SomError

UNEXPECTED = "Something went wrong on the server; its log has the details. Your earlier work is safe."
_FULL = (
    "The server's disk is full. Your earlier work is safe; delete some or tell the operator, and try again."
)


def sentence_for(error: BaseException) -> str:
    """A fault that is not the user's is logged, without its message: that may quote a cell or a secret."""
    if isinstance(error, SomError):
        return str(error)
    sentence, frames = _sentence(error), "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("som_explorer").error(
        "%s\nTraceback:\n%s%s", sentence, frames, type(error).__qualname__
    )
    return sentence


def _sentence(error: BaseException) -> str:
    if type(error).__module__.startswith(("redis", "kombu")):  # both are optional, so not imported
        return "The server cannot reach its Redis. Your earlier work is safe; try again shortly."
    if isinstance(error, sa.exc.OperationalError):
        full = getattr(error.orig, "sqlite_errorname", "") == "SQLITE_FULL"
        return (
            _FULL
            if full
            else "The server cannot use its database. Your earlier work is safe; try again shortly."
        )
    if isinstance(error, OSError):
        cause = error.strerror or "a file is damaged"
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        return _FULL if full else f"The server could not use its data folder: {cause}."
    return "The server ran out of memory." if isinstance(error, MemoryError) else UNEXPECTED
