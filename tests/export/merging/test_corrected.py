"""A value that a user has corrected in a store wins the golden record's default vote."""

import pytest

from exporting import keyed, sheets
from samewise.export.spec import ExportKind, Pick, Rule
from samewise.jobs.stores import store_exporter
from samewise.store.store import Store

HEADER = "id=UNIQUE_ID | Name=NAME | Email=EMAIL | Branch | Pet Name | Breed"
ANN = "Ann Voss | wrong@example.org | East | Rex | Pug"


@pytest.fixture
def store(tmp_path):
    rows = [f"1 | {ANN}", f"2 | {ANN}", f"3 | {ANN}", "4 | Carl Voss | | | |"]
    with Store.save(tmp_path / "s.samewise", keyed(HEADER, *rows).matched) as store:
        yield store


def golden(store, **choices):
    [record] = sheets(store_exporter(store), ExportKind.GOLDEN, **choices)["Golden records"]
    return record


@pytest.mark.parametrize(
    ("column", "value"),
    [("Email", "right@example.org"), ("Name", "Ann Vosse"), ("Branch", "Main"), ("Breed", "Chow")],
)
def test_a_correction_beats_the_rows_that_still_have_the_mistake(store, column, value):
    before = golden(store)
    store.records.put({"id": "3", column: value})
    assert golden(store) == before | {column: value}


@pytest.mark.parametrize("column", ["Email", "Branch", "Breed"])
def test_an_emptied_value_does_not_come_back_from_a_duplicate(store, column):
    store.records.put({"id": "3", column: ""})
    assert golden(store)[column] == ""


def test_an_emptied_cell_is_filled_with_another_value(store):
    store.records.put({"id": "5", "k": "a", "Name": "Ann Voss", "Branch": "West"})
    store.records.put({"id": "3", "Branch": ""})
    assert golden(store)["Branch"] == "West"


def test_a_rule_that_the_user_names_still_holds(store):
    store.records.put({"id": "3", "Branch": "Main"})
    assert golden(store, rules={"Branch": Rule(Pick.MOST_FREQUENT)})["Branch"] == "East"


def test_a_correction_to_someone_else_in_the_cluster_is_not_taken(store):
    store.records.put({"id": "4", "Email": "carl@example.org"})
    assert golden(store)["Email"] == "wrong@example.org"


def test_an_undone_correction_does_not_count(store):
    store.records.put({"id": "1", "Branch": "West"})
    store.history.undo()
    store.records.put({"id": "3", "Branch": "Main"})
    assert golden(store)["Branch"] == "Main"


def test_a_deleted_records_correction_does_not_count(store):
    store.records.put({"id": "3", "Branch": "Main"})
    store.records.delete("3")
    assert golden(store)["Branch"] == "East"
