import pytest

from samewise.store.storage import encryption
from store.samples import PASSPHRASE, built


@pytest.fixture(autouse=True)
def quick_stretching(monkeypatch):
    """The committed encrypted store has the real costs."""
    monkeypatch.setattr(encryption, "ARGON2_COSTS", {"iterations": 1, "lanes": 1, "memory_cost": 8})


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
