import numpy as np
import pytest

from samewise.core.errors import CancelledError, NotFoundError, SamewiseError
from samewise.core.progress import Progress
from samewise.core.tags import Tag
from samewise.library.presets import load_preset
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.engine import match
from samewise.store.errors import (
    RejectedRowsError,
)
from samewise.store.store import Store
from store.samples import COLUMNS, PEOPLE, built, clusters, hits, learned, source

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
