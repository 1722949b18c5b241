import pytest

from som_core import samples
from tests.servers import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture(scope="session")
def content():
    """A table whose every ID holds a word that must not get out."""
    frame = samples.credit_applications(300)
    return frame.assign(Application="private-" + frame.Application).to_csv(index=False).encode()
