"""A file that a spreadsheet has saved again takes back no correction, and damages no value."""

import pytest

from samewise.jobs.refresh.wording import columns_lines
from store.samples import PEOPLE, built, rows_of, source

REFORMATTED = [
    ("1916-05-04", "04/05/1916"),
    ("1916-05-04", "5/4/16"),
    ("04/05/1916", "1916-05-04"),
    ("05/04/1916", "5/4/1916"),
    ("25 March 1970", "25-Mar-70"),
    ("03/25/1970", "25/03/1970 00:00"),
    ("2021-04-23T14:30:15", "4/23/2021 2:30 PM"),
    ("09:30:00", "9:30"),
    ("1200.50", "1,200.5"),
    ("12", "12.00"),
    ("ls1 4ab", " LS14AB"),
]
DAMAGED = [
    ("07700900111", "7700900111"),
    ("000", "0"),
    ("+447700900111", "447700900111"),
    ("+447700900111", "4.47701E+11"),
    ("00447700900111", "4,48E+11"),
    ("100000400000", "1E+11"),
    ("1234567890123456", "1234567890123450"),
]
CHANGED = [
    ("1916-05-04", "1916-04-05"),
    ("04/05/1916", "05/04/1916"),
    ("1916-05-04", "04/05/2016"),
    ("2021-04-23 14:30", "23/04/2021 15:30"),
    ("07700900111", "7700900112"),
    ("7700900111", "77009001110"),
    ("1234567890123456", "1234567890123457"),
    ("1.5", "15"),
    ("-5", "5"),
    ("0", ""),
]


def with_note(note):
    return [[*row[:-1], note] if row[0] == "c1" else row for row in rows_of(PEOPLE)]


@pytest.fixture
def store(path):
    with built(path) as opened:
        yield opened


def refresh(store, note):
    """Refresh with this note on one record, and check that doing so again changes nothing."""
    preview = store.refreshes.preview(source(with_note(note)))
    store.refreshes.apply(preview)
    assert not store.refreshes.preview(source(with_note(note))).changes_anything
    return preview.sources[0]


def note(store):
    return store.records.get("c1").values["Notes"]


@pytest.mark.parametrize(("old", "new"), REFORMATTED + DAMAGED)
def test_a_correction_and_a_deletion_outlast_reformatting(store, old, new):
    refresh(store, old)
    store.records.put({"Id": "c1", "Notes": "right"})
    for value in (new, old):
        assert (refresh(store, value).conflicts, note(store)) == ((), "right")

    store.records.delete("c1")
    assert refresh(store, new).kept_deletions == 1


@pytest.mark.parametrize(("old", "new"), CHANGED)
def test_a_real_change_wins_over_a_correction(store, old, new):
    refresh(store, old)
    store.records.put({"Id": "c1", "Notes": "right"})
    assert (len(refresh(store, new).conflicts), note(store)) == (1, new)


@pytest.mark.parametrize(("old", "new"), [("MCKAY", "McKay"), ("7700900111", "07700900111")])
def test_a_correction_of_the_format_alone_holds(store, old, new):
    refresh(store, old)
    store.records.put({"Id": "c1", "Notes": new})
    assert (refresh(store, old).kept_values, note(store)) == (1, new)


def test_a_source_that_takes_up_a_correction_in_another_format_is_no_conflict(store):
    refresh(store, "07700900111")
    store.records.put({"Id": "c1", "Notes": "07700900999"})
    assert (refresh(store, "7700900999").conflicts, note(store)) == ((), "07700900999")


@pytest.mark.parametrize(("old", "new"), DAMAGED)
def test_a_damaged_value_is_counted_and_does_not_replace_the_stored_one(store, old, new):
    refresh(store, old)
    done = refresh(store, new)
    assert (done.updated, done.damaged_values, note(store)) == (0, {"Notes": 1}, old)
    assert "from 1 value, under Notes" in columns_lines(done)[0]


@pytest.mark.parametrize(
    ("old", "new"),
    [*CHANGED, ("447700900111", "4.47801E+11"), *((new, old) for old, new in DAMAGED)],
)
def test_a_changed_or_mended_value_replaces_the_stored_one(store, old, new):
    refresh(store, old)
    assert (refresh(store, new).damaged_values, note(store)) == ({}, new)


def test_the_rest_of_a_row_with_a_damaged_value_is_applied_in_any_order_of_rows(store):
    rows = [[*row[:-1], f"0{number}"] for number, row in enumerate(rows_of(PEOPLE), 1)]
    store.refreshes.apply(store.refreshes.preview(source(rows)))
    saved = [[*row[:3], "Otley", row[4], row[5][1:]] for row in reversed(rows)]
    store.refreshes.apply(store.refreshes.preview(source(saved)))
    stored = [store.records.get(row[0]).values for row in rows]
    assert [(values["Town"], values["Notes"]) for values in stored] == [
        ("Otley", row[-1]) for row in rows
    ]
