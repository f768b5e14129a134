from dataclasses import replace

import pytest

import making
from samewise.core.errors import NotFoundError, SamewiseError
from samewise.core.records import RejectedRow
from samewise.library.presets import load_preset
from samewise.standardise.lexicon import Lexicon
from samewise.store.results import Outcome
from samewise.store.storage.plain.backend import PlainBackend
from samewise.store.store import Store
from store.samples import (
    COLUMNS,
    PEOPLE,
    built,
    clusters,
    on_disk,
    rows_of,
    shown,
    source,
)

TOBIAS = ["Mr Tobias Quennell", "9 Saltmarsh Close", "Wymondham", "NR18 0XS"]
IDA = ["Ida Nash", "2 Fore Street", "Looe", "PL13 1AA"]


@pytest.mark.parametrize(
    ("data", "outcome", "before", "after"),
    [
        (["n", *IDA], Outcome.NEW, {}, {8: "n"}),
        (["n", *TOBIAS], Outcome.JOINED, {7: "d1"}, {7: "d1 n"}),
        (["b1", *IDA], Outcome.SPLIT, {4: "b1 b2"}, {4: "b1", 5: "b2"}),
        (["c1", *TOBIAS], Outcome.MOVED, {6: "c1", 7: "d1"}, {7: "c1 d1"}),
        (["c1", *IDA], Outcome.UNCHANGED, {6: "c1"}, {6: "c1"}),
    ],
)
def test_a_change_tells_its_outcome_and_its_clusters(store, data, outcome, before, after):
    change = store.records.put(data)
    assert (change.outcome, shown(change.before), shown(change.after)) == (outcome, before, after)
    assert change.after.record.data == tuple(data)
    undone = store.history.undo()
    assert (undone.before, undone.after) == (change.after, change.before)


def test_a_record_between_two_clusters_merges_them_and_the_retired_id_forwards(store):
    store.records.put(["d2", "Tobias Quennell", "9 Saltmarsh Close", "Wymondham", "NR18 0XS"])
    store.rulesets.put(
        making.rule_settings("Match.L0={Forenames[ExactMatch] | Locality[ExactMatch]}")
    )
    store.records.put(["x", "Ann Quennell", "", "Looe", ""])
    change = store.records.put(["y", "Ann Quennell", "", "Wymondham", ""])
    assert (change.outcome, shown(change.after)) == (Outcome.MERGED, {7: "d1 d2 x y"})
    assert store.clusters.get(max(shown(change.before))).id == 7


def test_delete(store):
    change = store.records.delete("b1")
    assert (change.outcome, change.before.record.unique_id, shown(change.after)) == (
        Outcome.REMOVED,
        "b1",
        {4: "b2"},
    )
    assert store.records.delete("b2").after.clusters == ()
    for missing in (
        lambda: store.records.delete("b2"),
        lambda: store.clusters.get(4),
        lambda: store.clusters.get(10**30),
    ):
        with pytest.raises(NotFoundError):
            missing()


def test_an_update_leaves_alone_what_it_does_not_carry(store):
    assert store.records.put(["d1", *IDA]).after.record.values["Notes"] == "regular"
    assert store.records.put({"Id": "d1", "Notes": "gone away"}).after.record.data == ("d1", *IDA)
    store.records.put(["d1", *IDA])
    assert [event.action for event in store.history.events()] == ["update", "update", "build"]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (["n"], "5 are needed"),
        ([" ", *IDA], "no unique ID"),
        ({"Age": ""}, "no column"),
        (["\ud800", *IDA], "Unicode"),
    ],
)
def test_a_bad_record_is_refused_with_the_cause(store, values, cause):
    with pytest.raises(SamewiseError, match=cause):
        store.records.put(values)
    assert store.history.undoable is None


def test_a_block_that_crosses_its_limit_is_reported(path):
    settings = making.rule_settings(
        "Match.L0={Surname[ExactMatch]}", making.key("SURNAME", maxBlockSize=2)
    )
    with built(path, settings=settings) as store:
        change = store.records.put({"Id": "n", "Name": "Ann Harcastle"})
        assert [(one.size_before, one.size_after, one.skipped) for one in change.crossings] == [
            (2, 3, True)
        ]
        assert shown(change.after) == {1: "a1 a2", 3: "a3", 8: "n"}
        assert store.rulesets.blocking_statistics()[0].skipped_blocks == 1
        change = store.records.delete("n")
        assert ([one.skipped for one in change.crossings], shown(change.after)) == (
            [False],
            {1: "a1 a2 a3"},
        )


def test_a_refresh_is_previewed_then_made_and_changes_nothing_the_second_time(store, monkeypatch):
    rows = [row[:5] for row in rows_of(PEOPLE) if row[0] not in ("a3", "c1")] + [
        ["n", *IDA],
        ["c1", *TOBIAS],
    ]
    file = source(
        [[*row, "x"] for row in rows],
        dict.fromkeys(["ID", "Name", "Street", "Town", "Postcode", "Extra"]),
    )
    before = clusters(store)
    preview = store.refreshes.preview(file, delete_missing=True)
    (people,) = preview.sources
    assert (people.added, people.updated, people.unchanged, people.deleted) == (1, 1, 5, 1)
    assert (people.columns.absent, people.columns.extra) == (("Notes",), ("Extra",))
    assert list(zip(*preview.change.moves, strict=True)) == [(0, 8, 1), (1, 0, 1), (6, 7, 1)]
    assert clusters(store) == before
    with monkeypatch.context() as folding:
        folding.setattr(PlainBackend, "asks_for_rewrite", lambda self: True)
        store.values.update("window", {"open": "wide" * 9_000})
    store.refreshes.apply(preview)
    assert clusters(store) == {1: "a1 a2", 4: "b1 b2", 7: "c1 d1", 8: "n"}
    assert (store.records.get("c1").values["Notes"], store.values.get("window")) == (
        "moved",
        {"open": "wide" * 9_000},
    )
    store.refreshes.apply(store.refreshes.preview(file, delete_missing=True))
    assert [event.action for event in store.history.events()] == ["refresh", "build"]


def test_a_refresh_deletes_only_when_asked_and_never_while_a_row_is_rejected(store):
    few = source(rows_of(PEOPLE)[:2])
    repeated, unreadable = (
        source(rows_of(PEOPLE)[:2] * 2),
        replace(few, rejected=(RejectedRow(9, "too long", ""),)),
    )
    previews = [
        store.refreshes.preview(few),
        *(store.refreshes.preview(f, delete_missing=True) for f in (repeated, unreadable)),
    ]
    previews = [preview.sources[0] for preview in previews]
    assert [(one.missing, one.deleted) for one in previews] == [(5, 0)] * 3
    assert [one.row for one in previews[1].rejected] == [3, 4]


def test_a_stale_preview_or_a_file_without_ids_is_refused(store):
    preview = store.refreshes.preview(source([["n", *IDA, ""]]))
    store.records.put(["m", *IDA])
    with pytest.raises(SamewiseError, match="changed since"):
        store.refreshes.apply(preview)
    with pytest.raises(SamewiseError, match='no column "Id"'):
        store.refreshes.preview(source([IDA], dict.fromkeys(list(COLUMNS)[1:5])))


def test_new_settings_keep_ids_and_can_be_taken_back(store):
    store.records.delete("a1")
    store.records.put(["n", "Mrs Ann Harcastle", "14 Larch Grove", "Kendal", "LA9 4QT"])
    before = clusters(store)
    store.rulesets.put(load_preset("GBR_Household_Default"))
    assert clusters(store)[1] == "a2 a3 n"
    store.history.undo()
    assert (clusters(store), store.rulesets.default_settings.name) == (
        before,
        "GBR_Individual_Default",
    )
    store.rulesets.configure(lexicon=Lexicon(placeholders=("Winifred Olerton",)))
    assert store.records.get("b2").cluster_id == 5


def test_undo_reaches_back_to_opening(store):
    store.records.delete("a1")
    store.close()
    with Store.open(store.path) as again, pytest.raises(SamewiseError, match="nothing to undo"):
        again.history.undo()


def test_erase_leaves_nothing_of_the_record(store):
    store.records.put({"Id": "d1", "Notes": "owes money"})
    store.decisions.add(6, 7, False, note="Tobias is older")
    store.values.update(
        "examples", {"pair": "Quennell and Ramanathan", "place": 3}, {"pair": [6, 7]}
    )
    store.backups.create()
    assert shown(store.records.erase([7]).before) == {7: "d1"}
    assert b"QUENNELL" in on_disk(store)
    assert len(store.backups.remove_all()) == 1
    assert store.values.get("examples") == {"place": 3}
    assert [event.records for event in store.history.events()] == [(), (6,), ()]
    assert store.history.undoable is None
    stored = on_disk(store)
    assert [
        word
        for word in (b"TOBIAS", b"QUENNELL", b"WYMONDHAM", b"OWES", b"RAMANATHAN")
        if word in stored
    ] == [b"RAMANATHAN"]


def test_ids_are_kept_exactly_as_written(path):
    ids = [
        "a",
        "A",
        " a",
        "a ",
        "1" * 20,
        "1" * 19 + "2",
        "a\0",
        "a\0b",
        "😀",
        "é",
        "e\u0301",
        "01",
        "1",
    ]
    with built(path, source([[one, *IDA, one] for one in ids[::2]])) as store:
        for one in ids[1::2]:
            store.records.put([one, *IDA])
        preview = store.refreshes.preview(source([[one, *IDA, one] for one in ids]))
        (people,) = preview.sources
        assert (people.added, people.updated, people.unchanged) == (0, 6, 7)
        store.refreshes.apply(preview)
        assert [store.records.get(one).values["Notes"] for one in ids] == ids
