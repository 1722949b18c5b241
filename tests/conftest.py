import os
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from som_core import samples
from tests.browser.driver import CHROMIUM, launch

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the public data files are not in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def applications(tmp_path_factory):
    """The generated credit applications, as a file."""
    path = tmp_path_factory.mktemp("tables") / "applications.csv"
    samples.credit_applications().to_csv(path, index=False)
    return path


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(
            "no chromium on PATH; install one, such as with `apt-get install chromium`"
        )
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path_factory, monkeypatch):
    """No test touches the developer's own workspaces."""
    monkeypatch.setenv("SOM_DATA_DIR", str(tmp_path_factory.mktemp("data")))
