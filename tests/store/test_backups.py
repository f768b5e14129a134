"""Backing up a store, and restoring it."""

import pytest

from samewise.store import backups
from samewise.store.store import Store
from store.samples import (
    COLUMNS,
    PASSPHRASE,
    built,
    hits,
    source,
)

TOBIAS = ["Mr Tobias Quennell", "9 Saltmarsh Close", "Wymondham", "NR18 0XS"]
IDA = ["Ida Nash", "2 Fore Street", "Looe", "PL13 1AA"]


def test_a_backup_is_restored_and_what_it_replaces_is_kept(store):
    store.records.put(["n", *IDA])
    backup = store.backups.create()
    store.records.delete("n")
    kept = store.backups.restore(backup)
    assert hits(store.search.like(["", *IDA])) == ["n"]
    assert store.backups.paths() == [backup, kept]
    store.backups.restore(kept)
    assert hits(store.search.like(["", *IDA])) == []


@pytest.mark.parametrize("passphrase", [None, PASSPHRASE])
def test_no_id_is_issued_again_after_a_restore(path, passphrase):
    def add(store):
        record = store.records.put(["", *IDA]).after.record
        return record.unique_id, record.internal_id, record.cluster_id

    unnumbered = source(
        [TOBIAS], {name: COLUMNS[name] for name in ("Name", "Street", "Town", "Postcode")}
    )
    with built(path, unnumbered, passphrase=passphrase) as store:
        backup = store.backups.create()
        assert add(store) == ("2", 2, 2)
        store.backups.restore(backup)
        store.backups.restore(backup)
    with Store.open(path, passphrase) as store:
        assert add(store) == ("3", 3, 3)
    backups.restore(backup, path, lambda: passphrase)
    with Store.open(path, passphrase) as store:
        store.records.erase([])
    with Store.open(path, passphrase) as store:
        assert add(store) == ("4", 4, 4)
