"""Stores that earlier releases wrote.

If a search fails here, the keys have changed, and STANDARDISER_VERSION must be raised.
"""

import lzma

import pytest

from samewise.core.tags import Tag
from samewise.store.storage import schema
from samewise.store.store import Store
from store.make_used_stores import FOLDER
from store.samples import PASSPHRASE, clusters, hits


@pytest.mark.parametrize("kind", ["plain", "encrypted"])
@pytest.mark.parametrize("number", range(1, schema.FORMAT + 1))
def test_every_released_format_opens(path, number, kind):
    path.write_bytes(lzma.decompress((FOLDER / f"format-{number}-{kind}.samewise.xz").read_bytes()))
    with Store.open(path, PASSPHRASE) as store:
        assert store.encrypted == (kind == "encrypted")
        assert clusters(store) == {1: "a2 a3", 4: "b1 e1", 5: "b2", 7: "c1 d1 1"}
        assert (store.clusters.get(6).id, store.clusters.get(9).id) == (7, 4)
        assert [(str(one), one.note) for one in store.decisions.about([5])] == [
            ("b1 (people) and b2 (people) are different", "twins")
        ]
        assert store.values.get("review") == {"place": 4, "skipped": [2]}
        assert store.history.events()[-1].action == "build"
        assert hits(store.search.by_fields({"": [(Tag.SURNAME, "Quennell")]}, ruleset="test")) == [
            "d1",
            "1",
        ]
        assert hits(store.search.like(store.records.get("a2", "people").data, "people")) == [
            "a2",
            "a3",
        ]

        blocks = [key.counts.tolist() for key in store.rulesets.blocking_statistics()]
        copy = store.records.put(
            store.records.get("c1", "people").values | {"Id": "c2"}, "people"
        ).after.record
        assert (copy.internal_id, copy.cluster_id) == (10, 7)
        assert [key.counts.tolist() for key in store.rulesets.blocking_statistics()] == blocks
