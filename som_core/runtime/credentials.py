"""The signing key, the password, and share links."""

import hmac
import secrets
import time
from typing import Any

import sqlalchemy as sa
from filelock import FileLock

from som_core.errors import LimitError, NotFoundError
from som_core.files import replacing
from som_core.runtime.catalogue import fetch, make_data_folder, shares, writing, wrong_passwords
from som_core.settings import settings

MOST_WRONG_PASSWORDS = 20  # from one address in a minute


def signing_key() -> str:
    if given := settings().secret_key:
        return given.get_secret_value()
    path = make_data_folder() / "signing.key"
    with FileLock(path.with_suffix(".lock")):  # workers start together
        if not path.exists():
            with replacing(path) as draft:
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_hex(32))
    return path.read_text()


def is_password(typed: str, address: str) -> bool:
    password, now = settings().password, time.time()
    with writing() as connection:
        connection.execute(wrong_passwords.delete().where(wrong_passwords.c.at < now - 60))
        tries = connection.execute(sa.select(wrong_passwords).filter_by(address=address)).all()
        if len(tries) >= MOST_WRONG_PASSWORDS:
            raise LimitError("There were too many wrong passwords; wait a minute.")
        if password and hmac.compare_digest(typed.encode(), password.get_secret_value().encode()):
            return True
        connection.execute(wrong_passwords.insert().values(address=address, at=now))
    return False


def share_of(link: str) -> Any:
    """Its `run` and `workspace`."""
    found = fetch(sa.select(shares).filter_by(id=link))
    if not found:
        raise NotFoundError(
            "This link does not work: its owner has stopped sharing, or it was not copied whole."
        )
    return found[0]
