"""Copies of a store that are taken while it is open, with and without its write-ahead log."""

import multiprocessing
import os
import random
import shutil
import threading
import time
from contextlib import suppress

import duckdb
import pytest

from samewise.store.errors import DamagedError, NoLocksError
from samewise.store.storage import connections, database
from samewise.store.storage.debouncer import Debouncer
from samewise.store.storage.files import wal_path
from samewise.store.store import Store
from store.crashing import add_until_killed
from store.samples import PASSPHRASE, built, clusters

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows lets nobody copy an open store")
both_kinds = pytest.mark.parametrize("passphrase", [None, PASSPHRASE], ids=["plain", "encrypted"])
RECORDS_AT_FIRST = 7


def copy_of(path, name="copy", *, with_log=False):
    copy = shutil.copy(path, path.with_stem(name))
    if with_log:
        shutil.copy(wal_path(path), wal_path(copy))
    return copy


def opened(path, passphrase=None):
    """Return the number of records in a store, and all its notices as one text."""
    with Store.open(path, passphrase) as store:
        assert len(store.snapshot().records) == store.details().record_count
        return store.details().record_count, " ".join(store.notices)


def wait_for_the_pause():
    for thread in threading.enumerate():
        if thread.name == "samewise-debouncer":
            thread.join()


def test_a_cancelled_wait_calls_nothing():
    calls = []
    debouncer = Debouncer(lambda: calls.append("called"), delay=1000)
    debouncer.touch()
    debouncer.cancel()
    wait_for_the_pause()
    assert calls == []


@both_kinds
def test_after_a_pause_the_one_file_holds_everything(path, passphrase):
    with built(path, passphrase=passphrase) as store:
        store.records.delete("a1")
        store.records.delete("d1")
        wait_for_the_pause()
        assert opened(copy_of(path), passphrase) == (5, "")


@both_kinds
@pytest.mark.usefixtures("no_pause")
def test_a_copy_from_before_the_pause_says_so_until_it_is_changed(path, passphrase):
    with built(path, passphrase=passphrase) as store:
        assert opened(copy_of(path, "early"), passphrase) == (7, "")
        store.records.delete("a1")
        alone = copy_of(path)
        with_log = copy_of(path, "both", with_log=True)

    for _ in range(2):
        count, notice = opened(alone, passphrase)
        assert (count, "copy.samewise may be behind" in notice) == (7, True)
    # The log could have been copied before the last change.
    count, notice = opened(with_log, passphrase)
    assert (count, "may be behind" in notice) == (6, True)

    with Store.open(alone, passphrase) as store:
        store.records.delete("a2")
    assert opened(alone, passphrase) == (6, "")
    assert opened(path, passphrase) == (6, "")


@pytest.mark.usefixtures("no_pause")
def test_changes_that_never_pause_still_reach_the_file(path, monkeypatch):
    monkeypatch.setattr(database, "MOST_WRITES_IN_A_BURST", 2)
    with built(path) as store:
        for unique_id in ("a1", "a2", "a3"):
            store.records.delete(unique_id)
        count, notice = opened(copy_of(path))
    assert (count, "may be behind" in notice) == (5, True)


@both_kinds
@pytest.mark.usefixtures("no_pause")
@pytest.mark.parametrize("origin", ["another store", "a later state", "a sibling copy"])
def test_the_log_of_another_copy_is_set_aside_and_never_called_damage(path, passphrase, origin):
    built(path, passphrase=passphrase).close()
    other = path.with_stem("other")
    if origin == "another store":
        built(other, passphrase=passphrase).close()
    else:
        shutil.copy(path, other)

    with Store.open(path, passphrase) as store:
        store.records.delete("d1")
        copy = copy_of(path)
    if origin == "a later state":
        other = path
    with Store.open(other, passphrase) as store:
        store.records.delete("a1")
        log = wal_path(other).read_bytes()
    wal_path(copy).write_bytes(log)

    with Store.open(copy, passphrase) as store:
        assert clusters(store) == {1: "a1 a2 a3", 4: "b1 b2", 6: "c1", 7: "d1"}
        (notice,) = store.notices
    assert "renamed copy.samewise.wal.unused-1" in notice
    assert copy.with_name("copy.samewise.wal.unused-1").read_bytes() == log


@both_kinds
def test_copies_at_random_moments_are_whole_or_say_that_they_are_not(path, passphrase):
    built(path, passphrase=passphrase).close()
    context = multiprocessing.get_context("spawn")
    acknowledged = context.Value("i", 0, lock=False)
    writer = context.Process(target=add_until_killed, args=(path, passphrase, acknowledged))
    writer.start()

    rng = random.Random(1)
    copies = []
    try:
        while len(copies) < int(os.environ.get("SAMEWISE_COPIES", 20)) and writer.is_alive():
            time.sleep(rng.random() / 10)
            due = acknowledged.value
            if not due:
                continue
            copy = copy_of(path, f"copy {len(copies)}")
            is_torn = copy.read_bytes() != path.read_bytes()
            if rng.random() < 0.5:
                time.sleep(rng.random() / 20)
                with suppress(FileNotFoundError):
                    shutil.copy(wal_path(path), wal_path(copy))
            copies.append((copy, due, is_torn))
        assert writer.is_alive()
    finally:
        writer.kill()
        writer.join()

    for copy, due, is_torn in copies:
        try:
            count, notice = opened(copy, passphrase)
        except DamagedError as error:
            # No file can be read in one instant, so the copy may hold parts of two checkpoints.
            assert is_torn and "copy it again" in str(error)
        else:
            assert count >= RECORDS_AT_FIRST + due or "may be behind" in notice
    assert opened(path, passphrase)[0] >= RECORDS_AT_FIRST + acknowledged.value


@pytest.mark.parametrize(
    "reason",
    [
        "No locks available",
        "File locks are not supported for this file system, cannot open the file",
    ],
)
def test_a_share_without_locks_is_reported_as_that(path, monkeypatch, reason):
    def refuse(file, options):
        raise duckdb.IOException(f'IO Error: Could not set lock on file "{file}": {reason}')

    built(path).close()
    monkeypatch.setattr(connections, "_attach", refuse)
    with pytest.raises(NoLocksError, match="cannot lock files"):
        Store.open(path)
    with pytest.raises(NoLocksError, match="cannot lock files"):
        built(path.with_stem("new"))


def test_writes_use_the_full_fsync_of_macos(store):
    setting = store._shared.database.query("SELECT current_setting('fsync_mode')")
    assert setting == [("FULL",)]
