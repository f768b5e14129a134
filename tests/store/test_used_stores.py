"""Stores that each release built and changed through its command line, with every approach."""

import csv
import json
import lzma

import pytest

from samewise.core.records import Source
from samewise.store.storage import schema
from samewise.store.store import Store
from store.make_used_stores import CONTACTS, FOLDER, PASSPHRASE

NAMES = sorted(file.name.removesuffix(".json") for file in FOLDER.glob("format-*.json"))


def cluster_ids(store):
    snapshot = store.snapshot()
    unique_ids = snapshot.records.unique_ids().to_pylist()
    return dict(zip(unique_ids, snapshot.clusters.ids.tolist(), strict=True))


def cluster_ids_before_upgrade(store):
    regrouped = store.upgrades.regrouped()
    unique_ids = regrouped.records.unique_ids().to_pylist()
    return cluster_ids(store) | dict(zip(unique_ids, regrouped.old_clusters.tolist(), strict=True))


def test_every_format_has_such_stores():
    formats = {int(name.split("-")[1]) for name in NAMES}
    assert formats == set(range(1, schema.FORMAT + 1))


@pytest.mark.parametrize("name", NAMES)
def test_a_store_opens_whole_and_reports_every_changed_cluster_id(path, name):
    original = lzma.decompress((FOLDER / f"{name}.samewise.xz").read_bytes())
    path.write_bytes(original)
    expected = json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))
    Store.open(path, PASSPHRASE).close()

    with Store.open(path, PASSPHRASE) as store:
        assert store.notices == ()
        assert store.encrypted == name.endswith("encrypted")
        assert cluster_ids_before_upgrade(store) == expected["clusters"]
        clusters = cluster_ids(store)
        moved = [record for record, old in expected["clusters"].items() if clusters[record] != old]
        upgrade = store.upgrades.latest()
        assert len(moved) == (upgrade.moved_records if upgrade else 0)
        assert upgrade or not name.startswith("format-1-")
        assert not upgrade or path.with_name(upgrade.backup).is_file()

        decisions = [
            [decision.one.unique_id, decision.other.unique_id, decision.same, decision.note]
            for decision in store.decisions.all()
        ]
        assert sorted(decisions) == sorted(expected["decisions"])
        for first, second, same, _ in decisions:
            assert (clusters[first] == clusters[second]) == same
        for unique_id, first_cluster_id in expected["built_clusters"].items():
            assert store.clusters.get(first_cluster_id).id == clusters[unique_id]

        record = store.records.get(expected["corrected"])
        assert record.unique_id in [
            hit.record.unique_id for hit in store.search.like(record.data).hits
        ]

        # The store still knows what was deleted and corrected by hand, which 1.0.0 never noted.
        if "by-1.0.0" in name:
            return
        with CONTACTS.open(newline="", encoding="utf-8") as file:
            header, *rows = csv.reader(file)
        (refresh,) = store.refreshes.preview(Source.of_rows("contacts", header, rows)).sources
        assert (refresh.added, refresh.updated) == (0, 0)
        assert (refresh.kept_deletions, refresh.kept_values) == (1, 1)
