"""Stores of an earlier or a later format or standardiser."""

import numpy as np
import pyarrow as pa
import pytest

from samewise.library.presets import load_preset
from samewise.standardise import pipeline
from samewise.store.errors import (
    NewerStoreError,
)
from samewise.store.maintenance.building import build_store
from samewise.store.storage import migrations, schema
from samewise.store.storage.rows import ArrowRowType, NumpyRowType
from samewise.store.store import Store
from store.samples import PASSPHRASE, built, clusters, hits, learned

INDIVIDUAL = load_preset("GBR_Individual_Default")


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
    """The imagined next format widens one table of numbers and one of texts, and adds a table."""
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
    value = ArrowRowType(
        8,
        key=pa.int64(),
        item=pa.int64(),
        entry=pa.string(),
        json=pa.string(),
        records=pa.list_(pa.int64()),
        other=pa.string(),
    )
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
