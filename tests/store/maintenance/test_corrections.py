"""A refresh keeps what users changed by hand, until the source changes it too."""

import random

import pytest

from samewise.store.maintenance.corrections import Conflict
from samewise.store.storage import schema
from samewise.store.store import Store
from store.samples import COLUMNS, PASSPHRASE, PEOPLE, built, on_disk, rows_of, source

IDA = ["n", "Ida Nash", "2 Fore Street", "Looe", "PL13 1AA"]
MOVED = PEOPLE.replace("Ilkley ", "Otley")


@pytest.fixture(params=[None, PASSPHRASE], ids=["plain", "encrypted"])
def passphrase(request):
    return request.param


@pytest.fixture
def store(path, passphrase):
    with built(path, passphrase=passphrase) as opened:
        yield opened


def refresh(store, file=PEOPLE, **options):
    """Refresh twice, check that the second time changes nothing, and return the first."""
    file = source(file) if isinstance(file, str | list) else file
    preview = store.refreshes.preview(file, **options)
    store.refreshes.apply(preview, allow_mass_deletion=True)
    again = store.refreshes.preview(file, **options)
    assert not again.changes_anything and not again.conflicts
    return preview.sources[0]


def town(store):
    return store.records.get("c1").values["Town"]


def unique_ids(store):
    return store.snapshot().records.unique_ids().to_pylist()


def corrections(store):
    with store._shared.transaction() as (transaction, _):
        return [
            row
            for row in transaction.all(schema.VALUES).to_pylist()
            if row["entry"] == "correction"
        ]


def test_a_correction_outlasts_reopening_and_a_refresh_that_changes_other_values(store, passphrase):
    store.records.put({"Id": "c1", "Town": "Burley"})
    store.records.put({"Id": "c1", "Town": "Ben Rhydding"})
    store.close()
    with Store.open(store.path, passphrase) as store:
        done = refresh(store, PEOPLE.replace("| moved", "| called"))
        assert (town(store), store.records.get("c1").values["Notes"]) == ("Ben Rhydding", "called")
        assert (done.updated, done.kept_values, done.conflicts) == (1, 1, ())


def test_the_sources_newer_value_wins_as_a_conflict_and_undo_brings_the_correction_back(store):
    store.records.put({"Id": "c1", "Town": "Burley"})
    assert refresh(store, MOVED).conflicts == (Conflict("people", "c1", "Town", "Burley", "Otley"),)
    assert town(store) == "Otley"
    store.history.undo()
    refresh(store)
    assert town(store) == "Burley"


def test_a_correction_ends_once_the_source_agrees_with_it(store):
    store.records.put({"Id": "c1", "Town": "Otley"})
    assert refresh(store, MOVED).conflicts == ()
    assert (refresh(store).conflicts, town(store)) == ((), "Ilkley")


@pytest.mark.parametrize(
    "take_back",
    [
        lambda store: store.history.undo(),
        lambda store: store.records.put({"Id": "c1", "Town": "Ilkley"}),
    ],
)
def test_a_correction_that_was_taken_back_is_no_conflict(store, take_back):
    store.records.put({"Id": "c1", "Town": "Burley"})
    take_back(store)
    assert (refresh(store, MOVED).conflicts, corrections(store)) == ((), [])


def test_a_file_that_lacks_the_column_leaves_its_correction_for_later(store):
    store.records.put({"Id": "c1", "Town": "Burley"})
    store.records.delete("d1")
    refresh(store, source([["c1", "x"], ["d1", "y"]], dict.fromkeys(["Id", "Notes"])))
    refresh(store)
    assert (town(store), "d1" in unique_ids(store)) == ("Burley", False)


def test_a_record_added_by_hand_is_kept_until_a_file_has_held_it(store):
    store.records.put([*IDA])
    done = refresh(store, delete_missing=True)
    assert (done.missing, done.kept_additions, "n" in unique_ids(store)) == (0, 1, True)
    someone_else = ["n", "Al Li", "2 Fore Street", "", "PL13 1AA", "new"]
    done = refresh(store, [*rows_of(PEOPLE), someone_else])
    assert [conflict.column for conflict in done.conflicts] == ["Name", "Town"]
    assert list(store.records.get("n").values.values()) == someone_else
    assert refresh(store, delete_missing=True).deleted == 1


def test_a_record_deleted_by_hand_stays_deleted_until_its_row_changes(store):
    store.records.put({"Id": "c1", "Town": "Burley"})
    store.records.delete("c1")
    assert (refresh(store).kept_deletions, "c1" in unique_ids(store)) == (1, False)
    assert refresh(store, MOVED).conflicts == (Conflict("people", "c1", "", "", ""),)
    assert town(store) == "Otley"


def test_a_record_that_was_deleted_and_typed_in_again_is_a_correction(store):
    store.records.delete("c1")
    store.records.put(["c1", "Dr Priya Ramanathan", "77 Viaduct Road", "Burley", "LS29 8HD"])
    assert (refresh(store).conflicts, town(store)) == ((), "Burley")


def test_the_file_can_be_told_to_win(store):
    store.records.put({"Id": "c1", "Town": "Burley"})
    store.records.delete("d1")
    store.records.put([*IDA])
    assert len(refresh(store, overwrite_corrections=True, delete_missing=True).conflicts) == 2
    assert (town(store), unique_ids(store)[-2:], corrections(store)) == ("Ilkley", ["c1", "d1"], [])


def test_erasing_a_person_leaves_no_correction_and_brings_nobody_else_back(store):
    store.records.put({"Id": "c1", "Town": "Burley"})
    store.records.put({"Id": "b2", "Name": "Winifred Ollerton"})
    store.records.delete("d1")
    store.records.erase([store.records.get("c1").internal_id])
    assert sorted(row["records"] for row in corrections(store)) == [[], [5]]
    assert store.refreshes.preview(source()).sources[0].kept_deletions == 1
    store.records.erase([])
    assert [row["records"] for row in corrections(store)] == [[5]]
    stored = on_disk(store)
    assert not [
        word for word in (b"BURLEY", b"ILKLEY", b"QUENNELL", b"WINIFRED OLERTON") if word in stored
    ]


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_and_refreshes_equal_a_three_way_merge_with_the_last_file(store, seed):
    rng = random.Random(seed)
    last_file = {row[0]: dict(zip(COLUMNS, row, strict=True)) for row in rows_of(PEOPLE)}
    expected = {unique_id: dict(row) for unique_id, row in last_file.items()}
    for _ in range(30):
        unique_id = rng.choice(sorted(last_file))
        column = rng.choice(["Town", "Notes"])
        action = rng.choices(["put", "delete", "refresh"], [5, 1, 4])[0]
        if action == "put" and unique_id in expected:
            expected[unique_id][column] = rng.choice(["", "P", "Q"])
            store.records.put({"Id": unique_id, column: expected[unique_id][column]})
        elif action == "delete" and unique_id in expected:
            del expected[unique_id]
            store.records.delete(unique_id)
        elif action == "refresh":
            value = rng.choice(["", "P", "Q"])
            if value != last_file[unique_id][column]:
                last_file[unique_id][column] = value
                expected.setdefault(unique_id, dict(last_file[unique_id]))[column] = value
            refresh(store, [list(row.values()) for row in last_file.values()])
        assert {
            record.unique_id: record.values
            for record in store.records.by_internal_ids(store.snapshot().internal_ids)
        } == expected
