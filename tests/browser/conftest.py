import pytest

from tests.browser.driver import User
from tests.servers import GUNICORN, serving


@pytest.fixture(scope="session")
def address(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    with serving(GUNICORN, folder) as address:
        yield address
    assert "Traceback" not in (folder / "log").read_text()


@pytest.fixture
def new_user(browser, address):
    """Every test also checks for a clean console, and for no request to another host."""
    users = []

    def arrive(**options):
        users.append(User(browser, address, **options))
        users[-1].open()
        return users[-1]

    yield arrive
    for user in users:
        user.context.close()
    assert [fault for user in users for fault in user.faults] == []


@pytest.fixture
def user(new_user):
    return new_user()
