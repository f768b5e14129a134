import signal
from contextlib import contextmanager

import pytest

from samewise.store.errors import WriteError
from samewise.store.store import Store
from store.crashing import crash, crash_upgrades
from store.samples import built, clusters

resource = pytest.importorskip("resource")


@contextmanager
def room_for(size):
    """No file may grow past this size."""
    limits, handler = (
        resource.getrlimit(resource.RLIMIT_FSIZE),
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN),
    )
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_a_killed_process_loses_no_acknowledged_change_and_leaves_no_half_of_one(tmp_path):
    assert crash(3, tmp_path).total() == 3


def test_a_killed_upgrade_loses_nothing(tmp_path):
    assert crash_upgrades(2, tmp_path).total() == 2


def test_a_build_on_a_full_disk_leaves_nothing(path):
    with room_for(100_000), pytest.raises(WriteError, match="disk has room"):
        built(path)
    assert not list(path.parent.iterdir())


@pytest.mark.parametrize(
    "change",
    [
        lambda store: store.records.put({"Id": "n", "Notes": "long " * 40_000}),
        lambda store: store.records.erase([2]),
        lambda store: store.change_passphrase("a new one"),
        lambda store: store.backups.create(),
    ],
)
def test_a_full_disk_gives_a_clear_error_and_loses_nothing(store, change):
    store.records.delete("a1")
    before = clusters(store)
    with room_for(100_000):
        with pytest.raises(WriteError, match="Nothing was changed"):
            change(store)
        assert clusters(store) == before
    assert not list(store.path.parent.glob(".*"))
    store.records.delete("d1")
    store.close()
    with Store.open(store.path) as again:
        assert clusters(again) == {name: ids for name, ids in before.items() if ids != "d1"}
