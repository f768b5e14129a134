import json
import logging

import duckdb
import pytest

from samewise.store.errors import TamperedError, WrongKeyError
from samewise.store.reading import unique_id_hashes
from samewise.store.store import Store
from store.samples import PASSPHRASE, clusters, on_disk

LAST_PAGE = "(SELECT max(number) FROM pages)"
SECRETS = [b"HARCASTLE", b"KENDAL", b"LA9", b"ZEBEDEE", b"777123", b"NEIGHBOUR", b"EXAMPLE PAIR"]


def use(store):
    store.records.put(["777123", "Zebedee Crake", "5 Mill Lane", "Bath", "BA1 1AA"])
    store.decisions.add(1, 8, False, note="a neighbour")
    store.values.update("examples", {"one": "example pair"})
    store.backups.create()
    store.records.put(["777124", "Zebedee Crake", "5 Mill Lane", "Bath", "BA1 1AA"])


def sql(path, statement, *values):
    with duckdb.connect(path) as connection:
        return connection.execute(statement, values).fetchall()


@pytest.mark.usefixtures("no_pause")
def test_nothing_personal_is_readable_in_the_file_its_log_or_a_backup(encrypted, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    use(encrypted)
    assert (tmp_path / "people.samewise.wal").stat().st_size
    hashes = unique_id_hashes(0, encrypted.snapshot().records.unique_ids())
    stored = on_disk(encrypted) + caplog.text.upper().encode()
    assert [secret for secret in SECRETS if len(secret) > 3 and secret in stored] == []
    assert not any(hashed.tobytes().upper() in stored for hashed in hashes)


def test_the_same_search_finds_it_all_in_a_plain_store(store):
    use(store)
    assert [secret for secret in SECRETS if secret not in on_disk(store)] == []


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
        f"UPDATE pages SET content = content || 'x'::BLOB WHERE number = {LAST_PAGE}",
        "UPDATE pages SET content = (SELECT content FROM pages WHERE number = 1) WHERE number > 6",
        f"DELETE FROM pages WHERE number = {LAST_PAGE}",
        "UPDATE journal SET content = (SELECT content FROM journal WHERE first = 1)",
        "DELETE FROM journal WHERE first = 1",
        "UPDATE journal SET first = 1 WHERE first = 2; DELETE FROM journal WHERE last = 1",
        """UPDATE samewise SET header = replace(header, '"format": 2', '"format": 1')""",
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
