from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event

import pytest

import making
from samewise.errors import NotFoundError, SamewiseError
from samewise.progress import Progress
from samewise.sources.records import RejectedRow
from samewise.standardise.lexicon import Lexicon
from samewise.store import backups, session
from samewise.store.errors import BusyError
from samewise.store.results import Outcome
from samewise.store.store import Store
from samewise.workspace.presets import load_preset
from store.samples import COLUMNS, PASSPHRASE, PEOPLE, built, clusters, hits, on_disk, rows_of, shown, source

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
    change = store.put(data)
    assert (change.outcome, shown(change.before), shown(change.after)) == (outcome, before, after)
    assert change.after.record.data == tuple(data)
    undone = store.undo()
    assert (undone.before, undone.after) == (change.after, change.before)


def test_a_record_between_two_clusters_merges_them_and_the_retired_id_forwards(store):
    store.put(["d2", "Tobias Quennell", "9 Saltmarsh Close", "Wymondham", "NR18 0XS"])
    store.set_ruleset(making.rule_settings("Match.L0={Forenames[ExactMatch] | Locality[ExactMatch]}"))
    store.put(["x", "Ann Quennell", "", "Looe", ""])
    change = store.put(["y", "Ann Quennell", "", "Wymondham", ""])
    assert (change.outcome, shown(change.after)) == (Outcome.MERGED, {7: "d1 d2 x y"})
    assert store.cluster(max(shown(change.before))).id == 7


def test_delete(store):
    change = store.delete("b1")
    assert (change.outcome, change.before.record.unique_id, shown(change.after)) == (Outcome.REMOVED, "b1", {4: "b2"})
    assert store.delete("b2").after.clusters == ()
    for missing in (lambda: store.delete("b2"), lambda: store.cluster(4), lambda: store.cluster(10**30)):
        with pytest.raises(NotFoundError):
            missing()


def test_an_update_leaves_alone_what_it_does_not_carry(store):
    assert store.put(["d1", *IDA]).after.record.values["Notes"] == "regular"
    assert store.put({"Id": "d1", "Notes": "gone away"}).after.record.data == ("d1", *IDA)
    store.put(["d1", *IDA])
    assert [event.action for event in store.history()] == ["update", "update", "build"]


@pytest.mark.parametrize(
    ("values", "cause"),
    [(["n"], "5 are needed"), ([" ", *IDA], "no unique ID"), ({"Age": ""}, "no column"), (["\ud800", *IDA], "Unicode")],
)
def test_a_bad_record_is_refused_with_the_cause(store, values, cause):
    with pytest.raises(SamewiseError, match=cause):
        store.put(values)
    assert store.undoable is None


def test_a_block_that_crosses_its_limit_is_reported(path):
    settings = making.rule_settings("Match.L0={Surname[ExactMatch]}", making.key("SURNAME", maxBlockSize=2))
    with built(path, settings=settings) as store:
        change = store.put({"Id": "n", "Name": "Ann Harcastle"})
        assert [(one.size_before, one.size_after, one.skipped) for one in change.crossings] == [(2, 3, True)]
        assert shown(change.after) == {1: "a1 a2", 3: "a3", 8: "n"}
        assert store.blocking_statistics()[0].skipped_blocks == 1
        change = store.delete("n")
        assert ([one.skipped for one in change.crossings], shown(change.after)) == ([False], {1: "a1 a2 a3"})


def test_a_refresh_is_previewed_then_made_and_changes_nothing_the_second_time(store, monkeypatch):
    rows = [row[:5] for row in rows_of(PEOPLE) if row[0] not in ("a3", "c1")] + [["n", *IDA], ["c1", *TOBIAS]]
    file = source([[*row, "x"] for row in rows], dict.fromkeys(["ID", "Name", "Street", "Town", "Postcode", "Extra"]))
    before = clusters(store)
    preview = store.preview_refresh(file, delete_missing=True)
    (people,) = preview.sources
    assert (people.added, people.updated, people.unchanged, people.deleted) == (1, 1, 5, 1)
    assert (people.columns.absent, people.columns.extra) == (("Notes",), ("Extra",))
    assert list(zip(*preview.change.moves, strict=True)) == [(0, 8, 1), (1, 0, 1), (6, 7, 1)]
    assert clusters(store) == before
    with monkeypatch.context() as folding:
        folding.setattr("samewise.store.storage.SMALLEST_JOURNAL_FOLDED", 0)
        store.set_values("window", {"open": "wide" * 9_000})
    store.refresh(preview)
    assert clusters(store) == {1: "a1 a2", 4: "b1 b2", 7: "c1 d1", 8: "n"}
    assert (store.record("c1").values["Notes"], store.values("window")) == ("moved", {"open": "wide" * 9_000})
    store.refresh(store.preview_refresh(file, delete_missing=True))
    assert [event.action for event in store.history()] == ["refresh", "build"]


def test_a_refresh_deletes_only_when_asked_and_never_while_a_row_is_rejected(store):
    few = source(rows_of(PEOPLE)[:2])
    repeated, unreadable = source(rows_of(PEOPLE)[:2] * 2), replace(few, rejected=(RejectedRow(9, "too long", ""),))
    previews = [
        store.preview_refresh(few),
        *(store.preview_refresh(f, delete_missing=True) for f in (repeated, unreadable)),
    ]
    previews = [preview.sources[0] for preview in previews]
    assert [(one.missing, one.deleted) for one in previews] == [(5, 0)] * 3
    assert [one.row for one in previews[1].rejected] == [3, 4]


def test_a_stale_preview_or_a_file_without_ids_is_refused(store):
    preview = store.preview_refresh(source([["n", *IDA, ""]]))
    store.put(["m", *IDA])
    with pytest.raises(SamewiseError, match="changed since"):
        store.refresh(preview)
    with pytest.raises(SamewiseError, match='no column "Id"'):
        store.preview_refresh(source([IDA], dict.fromkeys(list(COLUMNS)[1:5])))


def test_new_settings_keep_ids_and_can_be_taken_back(store):
    store.delete("a1")
    store.put(["n", "Mrs Ann Harcastle", "14 Larch Grove", "Kendal", "LA9 4QT"])
    before = clusters(store)
    store.set_ruleset(load_preset("GBR_Household_Default"))
    assert clusters(store)[1] == "a2 a3 n"
    store.undo()
    assert (clusters(store), store.settings.name) == (before, "GBR_Individual_Default")
    store.configure(lexicon=Lexicon(placeholders=("Winifred Olerton",)))
    assert store.record("b2").cluster_id == 5


def test_undo_reaches_back_to_opening(store):
    store.delete("a1")
    store.close()
    with Store.open(store.path) as again, pytest.raises(SamewiseError, match="nothing to undo"):
        again.undo()


def test_the_log_holds_ids_and_no_values(store):
    store.put(["secret-id", *TOBIAS])
    store.undo()
    events = store.history(2)
    assert [(e.action, e.outcome, e.records, e.clusters) for e in events] == [
        ("undo add", "removed", (8,), (7,)),
        ("add", "joined", (8,), (7,)),
    ]
    assert "secret" not in repr(events)
    assert [event.action for event in store.history(before=events[-1].number)] == ["build"]


def test_erase_leaves_nothing_of_the_record(store):
    store.put({"Id": "d1", "Notes": "owes money"})
    store.decide(6, 7, False, note="Tobias is older")
    store.set_values("examples", {"pair": "Quennell and Ramanathan", "place": 3}, {"pair": [6, 7]})
    backup = store.backup()
    assert shown(store.erase([7]).before) == {7: "d1"}
    assert b"QUENNELL" in backup.read_bytes().upper()
    assert len(store.remove_backups()) == 1
    assert store.values("examples") == {"place": 3}
    assert [event.records for event in store.history()] == [(), (6,), ()]
    assert store.undoable is None
    stored = on_disk(store)
    assert [word for word in (b"TOBIAS", b"QUENNELL", b"WYMONDHAM", b"OWES", b"RAMANATHAN") if word in stored] == [
        b"RAMANATHAN"
    ]


def test_values_last_and_undo_leaves_them_alone(store):
    store.delete("a1")
    store.set_values("review", {"place": [4, 5], "skipped": 2})
    store.set_values("review", {"skipped": None})
    store.undo()
    store.close()
    with Store.open(store.path) as again:
        assert (again.values("review"), again.values("other")) == ({"place": [4, 5]}, {})


def test_a_backup_is_restored_and_what_it_replaces_is_kept(store):
    store.put(["n", *IDA])
    backup = store.backup()
    store.delete("n")
    kept = store.restore(backup)
    assert hits(store.search_like(["", *IDA])) == ["n"]
    assert store.backups() == [backup, kept]
    store.restore(kept)
    assert hits(store.search_like(["", *IDA])) == []


def test_listeners_hear_of_changes_once_the_store_is_free(store):
    heard = []

    def listener(change):
        with ThreadPoolExecutor(1) as pool:
            heard.append((change.action, pool.submit(store.details).result().record_count))

    store.listen(lambda change: 1 / 0)
    stop = store.listen(listener)
    store.delete("c1")
    store.merge([1, 4])
    stop()
    store.undo()
    assert heard == [("delete", 6), ("merge", 6)]


def test_eight_threads_lose_no_update(store):
    def client(number):
        store.put([f"t{number}", *TOBIAS])
        return f"t{number}" in hits(store.search_like(["", *TOBIAS]))

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(client, range(16)))
    assert len(store.cluster(7).members) == 17


def test_a_long_job_makes_others_busy(store, monkeypatch):
    monkeypatch.setattr(session, "BUSY_TIMEOUT_SECONDS", 0.01)
    started, finish = Event(), Event()
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(store.configure, learn=True, progress=Progress(lambda *_: (started.set(), finish.wait())))
        started.wait()
        try:
            with pytest.raises(BusyError):
                store.record("a1")
        finally:
            finish.set()
        assert job.result().action == "learn"


@pytest.mark.parametrize("passphrase", [None, PASSPHRASE])
def test_no_id_is_issued_again_after_a_restore(path, passphrase):
    def add(store):
        record = store.put(["", *IDA]).after.record
        return record.unique_id, record.internal_id, record.cluster_id

    unnumbered = source([TOBIAS], {name: COLUMNS[name] for name in ("Name", "Street", "Town", "Postcode")})
    with built(path, unnumbered, passphrase=passphrase) as store:
        backup = store.backup()
        assert add(store) == ("2", 2, 2)
        store.restore(backup)
        store.restore(backup)
    with Store.open(path, passphrase) as store:
        assert add(store) == ("3", 3, 3)
    backups.restore(backup, path, lambda: passphrase)
    with Store.open(path, passphrase) as store:
        store.erase([])
    with Store.open(path, passphrase) as store:
        assert add(store) == ("4", 4, 4)


def test_ids_are_kept_exactly_as_written(path):
    ids = ["a", "A", " a", "a ", "1" * 20, "1" * 19 + "2", "a\0", "a\0b", "😀", "é", "e\u0301", "01", "1"]
    with built(path, source([[one, *IDA, one] for one in ids[::2]])) as store:
        for one in ids[1::2]:
            store.put([one, *IDA])
        preview = store.preview_refresh(source([[one, *IDA, one] for one in ids]))
        (people,) = preview.sources
        assert (people.added, people.updated, people.unchanged) == (0, 6, 7)
        store.refresh(preview)
        assert [store.record(one).values["Notes"] for one in ids] == ids
