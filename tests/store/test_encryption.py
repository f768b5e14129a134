import json
import logging

import duckdb
import pytest

from samewise.core.errors import SamewiseError
from samewise.store.errors import LockedError, TamperedError, WrongKeyError
from samewise.store.reading import unique_id_hashes
from samewise.store.store import Store
from store.samples import PASSPHRASE, clusters, on_disk

SECRETS = [b"HARCASTLE", b"KENDAL", b"LA9", b"ZEBEDEE", b"777123", b"NEIGHBOUR", b"EXAMPLE PAIR"]


def use(store):
    store.records.put(["777123", "Zebedee Crake", "5 Mill Lane", "Bath", "BA1 1AA"])
    store.decisions.add(1, 8, False, note="a neighbour")
    store.values.update("examples", {"one": "example pair"})
    store.backups.create()


def sql(path, statement, *values):
    with duckdb.connect(path) as connection:
        return connection.execute(statement, values).fetchall()


def test_nothing_personal_is_readable_in_the_file_its_log_or_a_backup(encrypted, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    use(encrypted)
    assert (tmp_path / "people.samewise.wal").stat().st_size
    hashes = unique_id_hashes(0, encrypted.snapshot().records.unique_ids())
    stored = on_disk(encrypted) + caplog.text.upper().encode()
    assert [secret for secret in SECRETS if len(secret) > 3 and secret in stored] == []
    assert not any(one.tobytes().upper() in stored for one in hashes)


def test_the_same_search_finds_it_all_in_a_plain_store(store):
    use(store)
    assert [secret for secret in SECRETS if secret not in on_disk(store)] == []


def test_a_locked_store_refuses_all_access_to_its_data(encrypted):
    snapshot = encrypted.snapshot()
    encrypted.records.delete("a1")
    encrypted.lock()
    calls = (
        encrypted.history.events,
        encrypted.decisions.all,
        encrypted.history.undo,
        encrypted.rulesets.blocking_statistics,
    )
    calls += (
        lambda: encrypted.records.get("a2"),
        lambda: encrypted.snapshot(snapshot),
        lambda: encrypted.search.by_fields({}),
    )
    for call in (
        *calls,
        lambda: encrypted.values.get("a"),
        lambda: encrypted.change_passphrase("another"),
    ):
        with pytest.raises(LockedError):
            call()
    assert (
        encrypted.details().locked,
        encrypted.details().sources,
        encrypted.history.undoable,
    ) == (
        True,
        (),
        None,
    )
    with pytest.raises(WrongKeyError):
        encrypted.unlock("guess")
    encrypted.unlock(PASSPHRASE)
    assert len(encrypted.snapshot(snapshot).records) == 6


def test_a_plain_store_has_no_lock_and_a_blank_passphrase_is_refused(store):
    for call in (
        store.lock,
        lambda: store.unlock("anything"),
        lambda: store.change_passphrase(" "),
    ):
        with pytest.raises(SamewiseError):
            call()
    assert store.records.get("a1")


def test_a_new_passphrase_comes_with_a_new_data_key(encrypted, path):
    encrypted.records.delete("a1")
    old_lock = json.loads(sql(encrypted.backups.create(), "SELECT header FROM samewise")[0][0])[
        "lock"
    ]
    encrypted.change_passphrase("cafe\u0301 on the corner")
    encrypted.history.undo()
    before = clusters(encrypted)
    encrypted.close()
    with pytest.raises(WrongKeyError):
        Store.open(path, PASSPHRASE)
    with Store.open(path, "caf\u00e9 on the corner") as store:
        assert clusters(store) == before
    header = json.loads(sql(path, "SELECT header FROM samewise")[0][0])
    assert header["lock"]["key"] != old_lock["key"]


@pytest.mark.parametrize(
    "tampering",
    [
        "UPDATE pages SET content = content || 'x'::BLOB WHERE number = (SELECT max(number) FROM pages)",
        "UPDATE pages SET content = (SELECT content FROM pages WHERE number = 1) WHERE number > 6",
        "DELETE FROM pages WHERE number = (SELECT max(number) FROM pages)",
        "UPDATE journal SET content = (SELECT content FROM journal WHERE first = 1)",
        "DELETE FROM journal WHERE first = 1",
        "UPDATE journal SET first = 1 WHERE first = 2; DELETE FROM journal WHERE last = 1",
        """UPDATE samewise SET header = replace(header, '"format": 1', '"format": 0')""",
        """UPDATE samewise SET header = replace(header, '"salt"', '"pepper"')""",
    ],
)
def test_tampering_is_reported_and_never_shown(encrypted, path, tampering):
    encrypted.records.delete("b1")
    encrypted.records.delete("b2")
    encrypted.close()
    sql(path, tampering)
    with pytest.raises(TamperedError), Store.open(path, PASSPHRASE) as store:
        store.records.get("a1")


def test_locking_clears_the_words_that_the_standardiser_remembers(encrypted):
    from samewise.standardise.names import classifying

    encrypted.records.put({"Id": "n", "Name": "JRQ Harcastle"})
    assert classifying.are_initials.cache_info().currsize
    encrypted.lock()
    assert not classifying.are_initials.cache_info().currsize
