import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from som_core.errors import LimitError, SettingError
from som_core.runtime.credentials import MOST_WRONG_PASSWORDS, is_password, signing_key


def test_the_key_is_made_once_for_each_data_folder_or_given(monkeypatch, tmp_path):
    with ThreadPoolExecutor(8) as pool:
        (key,) = set(pool.map(lambda _: signing_key(), range(8)))
    monkeypatch.setenv("SOM_DATA_DIR", str(tmp_path))
    assert len(key) == 64
    assert signing_key() != key
    monkeypatch.setenv("SOM_SECRET_KEY", "k" * 32)
    assert signing_key() == "k" * 32
    monkeypatch.setenv("SOM_SECRET_KEY", "k" * 31)
    with pytest.raises(SettingError, match="SOM_SECRET_KEY"):
        signing_key()


def test_guessing_the_password_is_slowed(monkeypatch):
    monkeypatch.setenv("SOM_PASSWORD", "clé")
    assert not any(is_password(f"guess {n}", "here") for n in range(MOST_WRONG_PASSWORDS - 1))
    assert is_password("clé", "here")
    assert not is_password("", "here")
    with pytest.raises(LimitError, match="wait a minute"):
        is_password("clé", "here")
    assert is_password("clé", "elsewhere")
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + 61)
    assert is_password("clé", "here")
