"""Opening a store's file when it is damaged, read-only, in use or no store at all."""

import os
import subprocess
import sys
from contextlib import closing

import duckdb
import pytest

from samewise.core.errors import NotFoundError
from samewise.store import restoring
from samewise.store.errors import (
    DamagedError,
    InUseError,
    NotAStoreError,
    WriteError,
)
from samewise.store.storage.database import Database
from samewise.store.store import Store
from store.samples import built, clusters, hits

AS_BUILT = {1: "a1 a2 a3", 4: "b1 b2", 6: "c1", 7: "d1"}


def test_a_file_that_is_no_store_is_refused_by_name(path):
    with pytest.raises(NotFoundError):
        Store.open(path)
    assert not path.exists()
    for content in (b"", b"Id,Name\n" * 2000):
        path.write_bytes(content)
        with pytest.raises(NotAStoreError):
            Store.open(path)
    path.unlink()
    with duckdb.connect(path) as connection:
        connection.execute("CREATE TABLE orders (id INT)")
    with pytest.raises(NotAStoreError):
        Store.open(path)


def test_a_damaged_store_says_so_and_can_be_restored(path):
    with built(path) as store:
        backup = store.backups.create()
    path.write_bytes(path.read_bytes()[:20_000])
    with pytest.raises(DamagedError):
        Store.open(path)
    assert restoring.restore(backup, path).previous.stat().st_size == 20_000
    with Store.open(path) as store:
        assert clusters(store) == AS_BUILT


def test_a_store_is_open_in_one_place_only(store):
    with pytest.raises(InUseError):
        Store.open(store.path)
    store.backups.create()
    store.change_passphrase("the file is replaced")
    other = subprocess.run(
        [sys.executable, "-m", "samewise", "store", "backup", store.path], capture_output=True
    )
    assert b"is open in another program" in other.stderr


def test_a_read_only_store_is_searched_and_never_replaced(path, monkeypatch):
    built(path).close()
    content = path.read_bytes()
    monkeypatch.setattr(os, "access", lambda *_: False)
    with Store.open(path) as store:
        backup = store.backups.create()
        for change in (
            lambda: store.records.delete("a1"),
            lambda: store.records.erase([1]),
            lambda: store.backups.restore(backup),
        ):
            with pytest.raises(WriteError, match="read-only"):
                change()
        assert hits(store.search.like(store.records.get("c1").data)) == ["c1"]
    assert path.read_bytes() == content


def test_a_store_is_not_opened_twice_under_two_names(store):
    os.link(store.path, other := store.path.with_name("other.samewise"))
    with pytest.raises(InUseError):
        Store.open(other)


@pytest.mark.skipif(os.name == "nt", reason="Windows does not let an open file go")
def test_no_change_is_acknowledged_once_the_file_has_gone(store):
    store.path.unlink()
    with pytest.raises(WriteError, match="while it was open"):
        store.records.delete("a1")
    assert clusters(store) == AS_BUILT


def test_a_change_made_elsewhere_while_the_file_was_let_go_is_noticed(path):
    built(path).close()
    with closing(Database(path)) as database:
        database._disconnect()
        with duckdb.connect(path) as other:
            other.execute("UPDATE samewise_internal.write_state SET last_write = 'another'")
        with pytest.raises(InUseError, match="Another program"):
            database.write(lambda connection: None)
