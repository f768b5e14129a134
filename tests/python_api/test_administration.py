"""Looking after a store from Python."""

import pyarrow as pa
import pytest

import samewise

PASSPHRASE = "quiet harbour lantern"
PEOPLE = pa.table(
    {
        "id": ["a", "b"],
        "name": ["Ida Nash", "Tobias Quennell"],
        "address": ["2 Fore Street, Looe, PL13 1AA", "9 Saltmarsh Close, Wymondham, NR18 0XS"],
    }
)


@pytest.fixture
def store(tmp_path):
    with samewise.Store.build(tmp_path / "people.samewise", PEOPLE) as built:
        yield built


def test_erasing_and_encrypting_name_the_backups(store, tmp_path, monkeypatch):
    monkeypatch.delenv("SAMEWISE_PASSPHRASE", raising=False)
    backup = store.backup(tmp_path / "far.bak")
    assert [found.path for found in store.erase(["b"])] == [backup]
    assert [found.encrypted for found in store.change_passphrase(PASSPHRASE)] == [False]
    store.close()

    with pytest.raises(samewise.LockedError):
        samewise.Store.restore(store.path, backup)
    samewise.Store.restore(store.path, backup, PASSPHRASE)
    with pytest.raises(samewise.LockedError):
        samewise.Store.open(store.path)
    with samewise.Store.open(store.path, PASSPHRASE) as restored:
        assert len(restored) == 2
        assert [found.state for found in restored.remove_backups()] == ["removed", "removed"]


def test_a_store_grows_and_goes_back_to_a_ruleset(store):
    store.refresh(PEOPLE.append_column("region", [["West", "East"]]), add_columns=True)
    store.add_column("mobile", tag="phone:mobile")
    assert list(store.get("b").values.values())[-2:] == ["East", ""]

    store.add_source("shop", PEOPLE[:1])
    (first, *_) = store.ruleset_versions()
    store.restore_ruleset(first.number)
    assert store.ruleset_versions()[-1].ruleset == first.ruleset
    assert store.get("a", "shop").values["name"] == "Ida Nash"
