import pytest

from samewise.store.storage import encryption
from samewise.store.storage.debouncer import Debouncer
from store.samples import PASSPHRASE, built


@pytest.fixture(autouse=True)
def quick_stretching(monkeypatch):
    """The committed encrypted store has the real costs."""
    monkeypatch.setattr(encryption, "ARGON2_COSTS", {"iterations": 1, "lanes": 1, "memory_cost": 8})


@pytest.fixture
def no_pause(monkeypatch):
    """Changes stay in the write-ahead log, as if they came too fast for a pause."""
    monkeypatch.setattr(Debouncer, "touch", lambda self: None)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "people.samewise"


@pytest.fixture
def store(path):
    with built(path) as opened:
        yield opened


@pytest.fixture
def encrypted(path):
    with built(path, passphrase=PASSPHRASE) as opened:
        yield opened
