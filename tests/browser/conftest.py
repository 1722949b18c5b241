import os
import sys

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import CHROMIUM, User, launch
from tests.servers import serving


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(
            "no chromium on PATH; install one, such as with `apt-get install chromium`"
        )
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def address(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    with serving([sys.executable, "-m", "gunicorn", "app:server", "--workers", "2"], folder) as address:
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
