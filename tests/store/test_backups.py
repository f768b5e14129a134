"""Backing up a store, and restoring it."""

import lzma
import shutil
from pathlib import Path

import duckdb
import pytest

from samewise.store import restoring
from samewise.store.errors import PlainBackupError, WrongKeyError
from samewise.store.storage import ledger
from samewise.store.store import Store
from store.make_used_stores import FOLDER
from store.samples import (
    COLUMNS,
    PASSPHRASE,
    built,
    clusters,
    hits,
    on_disk,
    source,
)

TOBIAS = ["Mr Tobias Quennell", "9 Saltmarsh Close", "Wymondham", "NR18 0XS"]
IDA = ["Ida Nash", "2 Fore Street", "Looe", "PL13 1AA"]


def test_a_backup_is_restored_and_what_it_replaces_is_kept(store):
    store.records.put(["n", *IDA])
    backup = store.backups.create()
    store.records.delete("n")
    kept = store.backups.restore(backup).previous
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
    restoring.restore(backup, path, lambda: passphrase)
    with Store.open(path, passphrase) as store:
        store.records.erase([])
    with Store.open(path, passphrase) as store:
        assert add(store) == ("4", 4, 4)


def fixture(name):
    return lzma.decompress((FOLDER / f"{name}.samewise.xz").read_bytes())


def add_a_person(store, unique_id):
    return store.records.put([unique_id, f"Ida {unique_id}", "", "", ""]).after.record.cluster_id


def damage(path):
    """Leave nothing of the file that DuckDB could read."""
    path.write_bytes(bytes(20_000))


def damage_the_records(path):
    """Leave a file that opens, but whose counters cannot be read."""
    with duckdb.connect(path) as connection:
        connection.execute("DROP TABLE IF EXISTS samewise_internal.counters")
        connection.execute("DROP TABLE IF EXISTS pages")


def lose_the_home(monkeypatch, tmp_path):
    monkeypatch.setenv("SAMEWISE_HOME", str(tmp_path / "another computer"))


@pytest.fixture
def elsewhere(tmp_path_factory):
    return tmp_path_factory.mktemp("elsewhere")


@pytest.mark.parametrize("passphrase", [None, PASSPHRASE])
@pytest.mark.parametrize("mishap", [lambda path: None, damage, damage_the_records, Path.unlink])
@pytest.mark.parametrize("has_home", [True, False])
def test_no_cluster_id_is_reused_whatever_state_the_store_is_in(
    path, passphrase, mishap, has_home, monkeypatch, tmp_path
):
    monkeypatch.setattr(ledger, "_IDS_RESERVED_AT_ONCE", 2)
    with built(path, passphrase=passphrase) as store:
        backup = store.backups.create()
        issued = [add_a_person(store, name) for name in ("Nash", "Orme", "Pike")]
    if not has_home:
        lose_the_home(monkeypatch, tmp_path)

    for name in ("Quill", "Rudd"):
        mishap(path)
        restoring.restore(backup, path)
        with Store.open(path, passphrase) as store:
            assert add_a_person(store, name) > max(issued)
            issued.append(store.records.get(name).cluster_id)


def test_a_plain_backup_is_encrypted_as_it_is_restored(store, elsewhere):
    before = clusters(store)
    backup = store.backups.create(elsewhere / "plain")
    store.change_passphrase(PASSPHRASE)
    store.records.delete("d1")

    store.lock()
    with pytest.raises(PlainBackupError):
        store.backups.restore(backup)
    assert store.backups.paths() == [backup]

    store.unlock(PASSPHRASE)
    assert store.backups.restore(backup).was_encrypted_anew
    assert (store.encrypted, clusters(store)) == (True, before)
    assert b"HARCASTLE" not in on_disk(store)


@pytest.mark.parametrize("mishap", [lambda path: None, damage, damage_the_records, Path.unlink])
def test_a_closed_store_stays_encrypted_whatever_state_it_is_in(path, mishap, elsewhere):
    with built(path) as store:
        before = clusters(store)
        backup = store.backups.create(elsewhere / "plain")
        store.change_passphrase(PASSPHRASE)
    mishap(path)

    with pytest.raises(PlainBackupError):
        restoring.restore(backup, path)
    restoring.restore(backup, path, lambda: PASSPHRASE)
    with Store.open(path, PASSPHRASE) as store:
        assert clusters(store) == before
        assert backup in store.backups.paths()
        assert store.encrypted
    assert not any(b"Harcastle" in file.read_bytes() for file in path.parent.glob("people.*"))


def test_the_bytes_of_a_damaged_store_tell_that_it_was_encrypted(path, monkeypatch, tmp_path):
    with built(path) as store:
        backup = store.backups.create()
        store.change_passphrase(PASSPHRASE)
    path.write_bytes(bytes(12_288) + path.read_bytes()[12_288:])
    lose_the_home(monkeypatch, tmp_path)
    with pytest.raises(PlainBackupError):
        restoring.restore(backup, path)


def test_a_mistyped_passphrase_never_becomes_the_stores(store):
    backup = store.backups.create()
    store.change_passphrase(PASSPHRASE)
    store.close()
    with pytest.raises(WrongKeyError):
        restoring.restore(backup, store.path, lambda: "mistyped")


def test_a_backup_brings_back_its_passphrase_and_says_so(encrypted):
    backup = encrypted.backups.create()
    encrypted.change_passphrase("a later one")
    assert "the passphrase that it had" in str(encrypted.backups.restore(backup))
    encrypted.unlock(PASSPHRASE)


def test_the_backup_of_an_upgrade_is_known_and_is_restored_encrypted(path, elsewhere, monkeypatch):
    path.write_bytes(fixture("format-1-plain"))
    Store.open(path).close()
    lose_the_home(monkeypatch, elsewhere)
    with Store.open(path.rename(elsewhere / "renamed.samewise")) as store:
        before = clusters(store)
        (backup,) = store.backups.all()
        assert (backup.path.parent, backup.encrypted) == (path.parent, False)

        store.change_passphrase(PASSPHRASE)
        store.backups.restore(backup.path)
        assert (store.encrypted, clusters(store)) == (True, before)
        assert b"HARCASTLE" not in on_disk(store)


def test_a_locked_store_of_the_first_format_remembers_its_backup(path, elsewhere):
    path.write_bytes(fixture("format-1-encrypted"))
    with Store.open(path) as store:
        backup = store.backups.create(elsewhere / "early")
    with Store.open(path, PASSPHRASE) as store:
        assert backup in store.backups.paths()


@pytest.mark.parametrize("passphrase", [None, PASSPHRASE])
def test_the_file_knows_every_backup_through_rewrites_and_restores(
    path, passphrase, elsewhere, monkeypatch, tmp_path
):
    built(path, passphrase=passphrase).close()
    with Store.open(path) as store:
        first = store.backups.create(elsewhere / "first")
        second = store.backups.create(elsewhere / "second")
    lose_the_home(monkeypatch, tmp_path)

    with Store.open(path, passphrase) as store:
        store.records.erase([7])
        kept = store.backups.restore(first).previous
        assert set(store.backups.paths()) == {first, second, kept}
        assert {backup.state for backup in store.backups.remove_all()} == {"removed"}
        assert (store.backups.all(), list(elsewhere.iterdir())) == ([], [])


def test_only_the_file_that_was_made_is_removed(store, elsewhere):
    store.backups.create(elsewhere / "replaced").write_text("The minutes of a meeting")
    store.backups.create(elsewhere / "moved").rename(elsewhere / "somewhere")
    store.path.with_name("people.samewise.wal.unused-1").write_text("Tobias")
    states = {backup.path.name: backup.state for backup in store.backups.remove_all()}
    assert states == {
        "replaced": "changed",
        "moved": "missing",
        "people.samewise.wal.unused-1": "removed",
    }
    assert (elsewhere / "replaced").exists()


def test_a_copy_of_a_store_leaves_the_backups_of_the_original(store, elsewhere):
    backup = store.backups.create()
    store.close()
    with Store.open(shutil.copy(store.path, elsewhere)) as copy:
        assert [found.state for found in copy.backups.remove_all()] == ["of the original"]
    assert backup.exists()


def test_the_latest_backup_of_a_damaged_store_is_found_anywhere(store, elsewhere):
    backup = store.backups.create(elsewhere / "far")
    store.close()
    damage(store.path)
    assert restoring.latest_backup(store.path) == backup


@pytest.mark.parametrize("encrypted", [False, True])
def test_only_a_plain_stores_ledger_names_who_made_a_backup(encrypted):
    entry = ledger.BackupEntry("copy", "store", "00", encrypted, "ann", "2027-01-04")
    saved = ledger.Ledger("id", encrypted, backups=(entry,)).to_json()
    assert saved["backups"][0]["user"] == ("" if encrypted else "ann")
