import os
import subprocess
import sys
from contextlib import closing

import duckdb
import numpy as np
import pyarrow as pa
import pytest

from samewise.core.errors import CancelledError, NotFoundError, SamewiseError
from samewise.core.progress import Progress
from samewise.core.tags import Tag
from samewise.library.presets import load_preset
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.engine import match
from samewise.standardise import pipeline
from samewise.store import backups
from samewise.store.errors import (
    DamagedError,
    InUseError,
    NewerStoreError,
    NotAStoreError,
    RejectedRowsError,
    WriteError,
)
from samewise.store.maintenance.building import build_store
from samewise.store.storage import migrations, schema
from samewise.store.storage.database import Database, JournalEntry
from samewise.store.storage.files import wal_path
from samewise.store.storage.rows import ArrowRowType, NumpyRowType
from samewise.store.store import Store
from store.samples import COLUMNS, PASSPHRASE, PEOPLE, built, clusters, hits, learned, source

INDIVIDUAL = load_preset("GBR_Individual_Default")
AS_BUILT = {1: "a1 a2 a3", 4: "b1 b2", 6: "c1", 7: "d1"}


def test_a_store_holds_the_records_and_clusters_of_the_match(store):
    assert clusters(store) == AS_BUILT
    record = store.records.get("a2")
    assert (record.internal_id, record.cluster_id, record.values["Notes"]) == (2, 1, "copy")
    assert record.data == ("a2", "Mr Edmund Harcastle", "14 Larch Grove", "Kendal", "LA9 4QT")
    details = store.details()
    assert (details.name, details.record_count, details.encrypted) == ("people", 7, False)
    assert details.rulesets[0].settings.to_json() == INDIVIDUAL.to_json()
    assert details.sources[0].tags == source().tags


def test_a_result_is_saved_with_its_decisions(path):
    matched = match(learned(), INDIVIDUAL, Progress())
    with Store.save(path, matched, decisions=Decisions(same=np.array([[5, 6]]))) as store:
        assert clusters(store)[6] == "c1 d1"
        assert [str(one) for one in store.decisions.all()] == ["c1 and d1 are the same"]


def test_building_never_overwrites(path):
    path.write_text("mine")
    with pytest.raises(SamewiseError, match="already exists"):
        built(path)
    assert path.read_text() == "mine"


def test_a_cancelled_build_leaves_nothing(path):
    progress = Progress(
        lambda stage, share: progress.cancel() if stage == "Saving" and share else None
    )
    with pytest.raises(CancelledError):
        built(path, progress=progress)
    assert not list(path.parent.iterdir())


def test_blank_and_repeated_ids_are_rejected_by_row(path):
    rows = source(PEOPLE.replace("a2", "a1").replace("b1", "  ").replace("c1", "A1"))
    with pytest.raises(
        RejectedRowsError, match='row 2: the unique ID "a1" is that of row 1'
    ) as refusal:
        built(path, rows)
    assert [one.row for one in refusal.value.rejected] == [2, 4]
    assert not path.exists()
    with built(path, rows, skip_rejected=True) as store:
        assert clusters(store) == {1: "a1 a3", 3: "b2", 4: "A1", 5: "d1"}


def test_sources_have_their_own_layouts_and_ids(path):
    columns = {"Where": Tag.ADDRESS, "Who": Tag.NAME, "Ref": Tag.UNIQUE_ID}
    other = source("9 Saltmarsh Close, Wymondham, NR18 0XS | Tobias Quennell | a1", columns, "shop")
    with built(path, source(), other) as store:
        assert (
            store.records.get("a1", "shop").cluster_id
            == store.records.get("d1", "people").cluster_id
        )
        with pytest.raises(SamewiseError, match="Say which: people, shop"):
            store.records.get("a1")
        with pytest.raises(NotFoundError, match='no source "web"'):
            store.records.get("a1", "web")


def test_row_numbers_stay_with_their_records(path):
    with built(path, source(columns=COLUMNS | {"Id": None})) as store:
        store.records.delete("2")
        assert store.records.get("7").values["Id"] == "d1"
        assert store.records.put({"Name": "Ida Nash"}).after.record.unique_id == "8"
        with pytest.raises(SamewiseError, match="no ID column"):
            store.refreshes.preview(source())


def test_an_empty_store_can_be_filled(path):
    with built(path, source([])) as store:
        assert not hits(store.search.like(["", "Ida Nash", "2 Fore Street", "Looe", "PL13 1AA"]))
        snapshot = store.snapshot()
        store.refreshes.apply(store.refreshes.preview(source()))
        assert clusters(store) == AS_BUILT
        assert len(store.snapshot(snapshot).records) == 7
        assert store.details().suggests_learning
        store.rulesets.configure(learn=True)
        assert not store.details().suggests_learning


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
    assert backups.restore(backup, path).stat().st_size == 20_000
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


@pytest.mark.parametrize("version", [(schema, "FORMAT"), (pipeline, "STANDARDISER_VERSION")])
def test_a_later_store_is_refused(path, monkeypatch, version):
    with monkeypatch.context() as later:
        later.setattr(*version, getattr(*version) + 1)
        build_store(path, learned(), INDIVIDUAL)
    with pytest.raises(NewerStoreError, match="later than this one"):
        Store.open(path)


@pytest.mark.parametrize("version", [(schema, "FORMAT"), (pipeline, "STANDARDISER_VERSION")])
def test_an_earlier_store_is_backed_up_and_upgraded(store, monkeypatch, version):
    store.records.delete("a1")
    store.decisions.add(6, 7, True)
    store.close()
    migrated = []
    counters = {schema.COUNTERS: lambda old: migrated.append(old) or old.all(schema.COUNTERS)}
    monkeypatch.setitem(migrations.MIGRATIONS, schema.FORMAT, migrations.Migration(tables=counters))
    monkeypatch.setattr(*version, getattr(*version) + 1)
    monkeypatch.setattr(
        "samewise.matching.blocking.keying.key_salt", lambda key: np.uint64(len(key.description))
    )
    for _ in range(2):
        with Store.open(store.path) as upgraded:
            assert clusters(upgraded) == {1: "a2 a3", 4: "b1 b2", 6: "c1 d1"}
            assert hits(upgraded.search.like(upgraded.records.get("c1").data)) == ["c1"]
            assert len(upgraded.backups.paths()) == 1
    assert len(migrated) == (version[1] == "FORMAT")


@pytest.mark.parametrize("passphrase", [None, PASSPHRASE])
def test_a_migration_reads_tables_as_they_were_laid_out(path, monkeypatch, passphrase):
    """The next format is imagined to have a wider table of numbers, a wider one of texts, and one table more."""
    with built(path, passphrase=passphrase) as store:
        store.clusters.merge([6, 7])
        store.rulesets.configure(learn=True)
        store.decisions.add(4, 5, False, note="twins")
        store.clusters.merge([1, 4])
        before = clusters(store), store.decisions.all(), store.history.events()

    def row_types(widths, today=schema.row_types):
        return today(widths) | {
            schema.FORWARDS: forward,
            schema.VALUES: value,
            "labels": schema.PAIR,
        }

    forward = NumpyRowType(key="i8", item="i8", since="i8")
    value = ArrowRowType(8, key=pa.int64(), item=pa.int64(), other=pa.string())
    migration = migrations.Migration(
        {schema.FORWARDS: schema.PAIR, schema.VALUES: schema.VALUE},
        {
            schema.FORWARDS: lambda old: forward.rows(
                (rows := old.all(schema.FORWARDS))["key"], item=rows["item"]
            )
        },
    )
    monkeypatch.setitem(migrations.MIGRATIONS, schema.FORMAT, migration)
    monkeypatch.setattr(schema, "FORMAT", schema.FORMAT + 1)
    monkeypatch.setattr(schema, "row_types", row_types)
    for _ in range(2):
        with Store.open(path, passphrase) as store:
            assert (clusters(store), store.decisions.all(), store.history.events()[1:]) == before
            assert (store.clusters.get(7).id, store.clusters.get(4).id) == (6, 1)
            assert (store.details().format, len(store.backups.paths())) == (schema.FORMAT, 1)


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
            other.execute("INSERT INTO journal VALUES (1, 1, '')")
        with pytest.raises(InUseError, match="Another program"):
            database.append(JournalEntry(1, 1, b""))


@pytest.mark.skipif(os.name == "nt", reason="Windows does not let an open log be read")
def test_the_log_of_another_store_is_named_as_the_cause(store):
    store.records.delete("a1")
    built(other := store.path.with_name("other.samewise")).close()
    wal_path(other).write_bytes(wal_path(store.path).read_bytes())
    with pytest.raises(DamagedError, match="belongs to another copy"):
        Store.open(other)
