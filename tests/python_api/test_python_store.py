import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import samewise
from samewise.core.shipped import RESOURCES

SAMPLE = RESOURCES / "sample.csv"


def test_a_store_holds_what_dedupe_finds_and_follows_changes(tmp_path):
    frame = pd.read_csv(SAMPLE)
    with samewise.Store.build(tmp_path / "crm.samewise", frame) as store:
        before = store.result()
        assert before.table == samewise.dedupe(frame).export()

        row = frame.iloc[1].to_dict() | {"Customer ID": "NEW"}
        original = store.get("C10402")
        assert "C10402" in store.search_like(row).table["Customer ID"].to_pylist()
        added = store.add(row)
        assert added.cluster_id == original.cluster_id
        assert added.values["Date of birth"] == ""
        assert store.add(row) == added
        assert store.result().explain("NEW", "C10402").same_cluster
        assert (len(store), len(before.table)) == (301, 300)

        store.delete("NEW")
        with pytest.raises(samewise.NotFoundError):
            store.get("NEW")
        assert len(store.search(name="Nobody Here", postcode="ZE1 0AA")) == 0


def test_an_encrypted_store_needs_its_passphrase(tmp_path, monkeypatch):
    monkeypatch.delenv("SAMEWISE_PASSPHRASE", raising=False)
    path = tmp_path / "crm.samewise"
    samewise.Store.build(path, SAMPLE, passphrase="several plain words").close()
    with pytest.raises(samewise.LockedError):
        samewise.Store.open(path)
    with samewise.Store.open(path, "several plain words") as store:
        assert len(store) == 300


def test_building_replaces_nothing_and_drops_no_row_unasked(tmp_path):
    path = tmp_path / "crm.samewise"
    frame = pd.read_csv(SAMPLE)
    repeated = pd.concat([frame, frame.head(1)])
    with pytest.raises(samewise.RejectedRowsError, match="skip_rejected=True"):
        samewise.Store.build(path, repeated)
    samewise.Store.build(path, repeated, skip_rejected=True).close()

    with pytest.raises(samewise.SamewiseError, match="already"):
        samewise.Store.build(path, frame.head(5))
    with samewise.Store.open(path) as store:
        assert len(store) == 300


PEOPLE = pd.DataFrame(
    {
        "ID": [1, 2, 3],
        "Name": ["Elena Carnford", "Elena Carnford", "Tom Baker"],
        "Address": ["10 Cedar St", "10 Cedar St", "4 Elm Rd"],
        "ZIP": ["01040", "01040", "02134"],
        "Spend": [1.5, 2.0, None],
    }
)


@pytest.fixture
def store(tmp_path):
    with samewise.Store.build(tmp_path / "people.samewise", PEOPLE) as opened:
        yield opened


def stored_ids(store):
    return store.export()["ID"].to_pylist()


@pytest.mark.parametrize("make", [pd.DataFrame, pa.table, pl.from_pandas])
def test_a_table_adds_all_its_rows(store, make):
    added = store.add(make(PEOPLE.assign(ID=[4, 5, 6])))
    assert added == [store.get(4), store.get(5), store.get(6)]
    assert added[2].values == store.get(3).values | {"ID": "6"}
    assert store.add(make(PEOPLE[:0])) == []
    assert stored_ids(store) == [1, 2, 3, 4, 5, 6]


def test_a_series_adds_one_row(store):
    added = store.add(PEOPLE.assign(ID=9).iloc[0])
    assert added.values == store.get(1).values | {"ID": "9"}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ({"ID": [4, 5]}, "single value"),
        ({"ID": 4, "Name": PEOPLE["Name"]}, "single value"),
        ({"ID": 4, "Name": {"first": "Ann"}}, "single value"),
        ({"ID": 4, "Name": object()}, "single value"),
        ({}, "no values"),
        ([{"ID": 4}], "A list cannot be added"),
        (PEOPLE.assign(ID=[4, 5, 4]), "unique ID of its own"),
        (PEOPLE.assign(ID=[4, 5, None]), "unique ID of its own"),
        (PEOPLE.assign(ID=[4, 5, 6], Age=1), 'no column "Age"'),
        (PEOPLE.drop(columns="ID"), "no unique ID"),
    ],
)
def test_what_cannot_be_added_whole_adds_nothing(store, rows, message):
    with pytest.raises(samewise.SamewiseError, match=message):
        store.add(rows)
    assert stored_ids(store) == [1, 2, 3]


def test_a_search_takes_only_single_values(store):
    with pytest.raises(samewise.SamewiseError, match="not a row"):
        store.search_like(PEOPLE)
    with pytest.raises(samewise.SamewiseError, match="single value"):
        store.search(name=PEOPLE["Name"])


def test_a_search_gives_the_types_of_an_export(store):
    found = store.search_like(PEOPLE.iloc[2]).table
    assert found.select(["ID", "ZIP", "Spend"]).to_pylist() == [
        {"ID": 3, "ZIP": "02134", "Spend": None}
    ]
    assert store.search(name="Nobody Here", postcode="99999").table.schema == found.schema


def test_decisions_overrule_the_matching(store):
    store.decide(1, 2, same=False)
    store.decide(1, 3, same=True)
    assert store.get(1).cluster_id == store.get(3).cluster_id != store.get(2).cluster_id

    with pytest.raises(samewise.SamewiseError, match="replacing=True"):
        store.decide(2, 3, same=True)
    store.decide(2, 3, same=True, replacing=True)
    assert store.get(2).cluster_id == store.get(3).cluster_id


def test_a_refresh_is_previewed_or_applied(store):
    newer = PEOPLE.assign(ID=[1, 2, 4], Name=["Elena Carnford", "Ann Ortiz", "Raj Shah"])
    preview = store.refresh(newer, preview=True)
    assert (preview.added, preview.updated, preview.unchanged, preview.deleted) == (1, 1, 1, 0)
    assert stored_ids(store) == [1, 2, 3]
    assert store.refresh(newer) == preview
    assert stored_ids(store) == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("table", "option"),
    [
        (PEOPLE[:1], "allow_mass_deletion"),
        (pd.concat([PEOPLE, PEOPLE[:1]]), "skip_rejected"),
        (PEOPLE.rename(columns={"Spend": "Spent"}), "partial"),
        (PEOPLE.assign(**{"Do not contact": ["Y", "N", "N"]}), "partial"),
        (PEOPLE.assign(ID=["001", "002", "003"]), "allow_changed_ids"),
    ],
)
def test_a_doubtful_refresh_needs_its_option(store, table, option):
    before = store.export()
    delete_missing = option == "allow_mass_deletion"
    with pytest.raises(samewise.SamewiseError, match=f"{option}=True"):
        store.refresh(table, delete_missing=delete_missing)
    assert store.export() == before
    assert store.refresh(table, delete_missing=delete_missing, **{option: True}).notes


def test_each_table_refreshes_the_source_of_its_name(tmp_path):
    sources = {"crm": PEOPLE[:1], "web": PEOPLE[1:2]}
    with samewise.Store.build(tmp_path / "two.samewise", sources) as store:
        with pytest.raises(samewise.SamewiseError, match="which source"):
            store.refresh(PEOPLE)
        assert store.refresh({"web": PEOPLE[1:]}).added == 1
        store.decide(1, 3, same=True, source="crm", second_source="web")
        assert store.get(3, "web").cluster_id == store.get(1, "crm").cluster_id
