from dataclasses import replace

import pytest

from gui.driving import cells
from gui.storing import PEOPLE, cluster_ids, save_store, tab, with_store, written
from samewise.library.presets import load_preset

RHEA = {
    "Full name": "Rhea Voss",
    "Address": "3 Quay Lane",
    "Town or city": "Hull",
    "Postcode or ZIP": "HU1 1AA",
}
ADA = {"Name": "Ada Fenwick", "Address": "50 Fore Street", "Town": "Truro", "Postcode": "TR1 2LL"}


@pytest.fixture
def searching(app, tmp_path):
    with_store(app, tmp_path)
    app.go("search")
    return app


def with_tiny_blocks():
    preset = load_preset("GBR_Individual_Default")
    return replace(preset, keys=tuple(replace(key, max_block_size=1) for key in preset.keys))


def fill(app, fields):
    for name, text in fields.items():
        app.type(name, text)


def results(app, name="Results"):
    return [line[:3] for line in cells(app.find(name))]


def look_up(app, unique_id):
    tab(app, "Search by", "ID")
    app.type("Record ID", unique_id)


def test_a_result_that_is_in_no_store_is_offered_one(app, tmp_path):
    app.drop(written(tmp_path / "people.csv", PEOPLE))
    app.menu("Find Duplicates")
    app.go("search")
    app.click("Save as a store…")
    save_store(app, tmp_path)
    assert app.window.focusWidget() is app.find("Search for anything")
    fill(app, RHEA)
    assert results(app) == [["3", "Exact", "b1"], ["", "Exact", "b2"]]
    app.click_cell(app.find("Results"), 1)
    app.click("Open in Clusters")
    assert (app.window.page_name, app.session.selected_cluster, app.session.selected_rows) == (
        "clusters",
        3,
        (3,),
    )


def test_too_little_for_any_rule_finds_the_words_instead(searching, qtbot):
    searching.type("Full name", "zebrow")
    qtbot.waitUntil(lambda: "these words are in 1 record" in searching.text())
    assert results(searching) == [["6", "", "d1"]]


def test_one_box_finds_anything(app, tmp_path, qtbot):
    text = (
        "ID,Name,Address,Postcode,Phone,Email\n"
        "a1,Rhea Voss,3 Quay Lane,HU1 1AA,07700 900220,rv@mail.example\n"
        "a2,Rhea Voss,3 Quay Ln,HU1 1AA,,\n"
        "b1,Siân O'Neil,50 Fore Street,TR1 2LL,07700 900481,\n"
    )
    with_store(app, tmp_path, text=text)
    app.go("search")
    expected_ids = {
        "voss hull": [],
        "quay rhea": ["a1", "a2"],
        "sian oneil, tr12ll": ["b1"],
        "+44 7700 900220": ["a1"],
        "rv@mail.example": ["a1"],
        "sian smith fore street": ["b1"],
        "a2": ["a2", "a1"],
        "#3": ["b1"],
    }

    def shown_ids():
        if "No record holds" in app.text():
            return []
        has_table = "Who are you looking for?" not in app.text()
        return [line[2] for line in results(app)] if has_table else None

    for typed, ids in expected_ids.items():
        app.type("Search for anything", typed)
        qtbot.waitUntil(lambda ids=ids: shown_ids() == ids)

    app.type("Full name", "Rhea")
    assert app.find("Search for anything").text() == ""


def test_another_ruleset_can_be_chosen(searching):
    searching.session.store.rulesets.put(load_preset("GBR_Household_Default"), clustering=False)
    fill(searching, RHEA | {"Full name": "Karl Voss"})
    assert "No match" in searching.text()
    searching.choose("Ruleset", "GBR_Household_Default")
    assert "2 matches in 1 cluster" in searching.text()


def test_ids_are_looked_up_and_a_retired_one_is_explained(searching):
    look_up(searching, "a2")
    assert [line[2] for line in results(searching)] == ["a2", "a1"]
    searching.type("Cluster ID", "6")
    searching.session.store.clusters.merge([5, 6])
    searching.wait_until_idle()
    assert "The ID 6 was retired" in searching.text()
    assert [line[2] for line in results(searching)] == ["c1", "d1"]
    for typed, answer in (("six", "a whole number"), ("9" * 30, "There is no cluster")):
        searching.type("Cluster ID", typed)
        assert answer in searching.text()


def test_a_new_record_starts_from_the_search_warns_and_says_what_changed(searching):
    fill(searching, RHEA)
    searching.click("Add a record…")
    assert "a duplicate of 2 records" in searching.text()
    assert [line[2] for line in results(searching, "Likely duplicates")] == ["b1", "b2"]
    for unique_id, refusal in (("", "no unique ID"), ("c1", "a record “c1” already")):
        searching.type("ID", unique_id)
        searching.click("Add anyway")
        assert refusal in searching.text()
    searching.type("ID", "b3")
    searching.click("Add anyway")
    assert "Added. b3 joined cluster 3." in searching.text()
    assert (results(searching, "Before")[0][2], results(searching, "After")[0][2]) == (
        "b1 and b2",
        "b1, b2 and b3",
    )
    searching.click("Undo")
    assert (len(results(searching)), searching.session.store.records.get("c1").values["Name"]) == (
        2,
        "Ada Fenwick",
    )


def test_a_duplicate_that_arrives_unseen_stops_the_save(searching):
    searching.click("Add a record…")
    fill(
        searching, {"ID": "e1", "Name": "Una New", "Address": "2 Hill Road", "Postcode": "YO1 1AA"}
    )
    searching.session.store.records.put(
        {"ID": "e0", "Name": "Una New", "Address": "2 Hill Road", "Postcode": "YO1 1AA"}
    )
    searching.click("Add")
    assert "e1" not in cluster_ids(searching)
    searching.click("Cancel")
    searching.click("Discard it")
    assert searching.dialog is None


def test_an_edit_keeps_the_other_columns_and_reports_suspended_decisions(searching):
    store = searching.session.store
    store.decisions.add(3, 4, True)
    look_up(searching, "b1")
    searching.click("Edit…")
    store.records.put({"ID": "b1", "Notes": "two\nlines"})
    fill(searching, ADA)
    searching.click("Save anyway")
    assert "b1 moved to cluster 5" in searching.text()
    assert "suspended" in searching.text()
    assert store.records.get("b1").values["Notes"] == "two\nlines"


def test_a_block_that_crosses_its_limit_is_reported(searching):
    store = searching.session.store
    store.rulesets.put(with_tiny_blocks(), clustering=True)
    searching.wait_until_idle()
    searching.click("Add a record…")
    fill(searching, ADA | {"ID": "c2", "Name": "A Fenwick"})
    searching.click("Add anyway")
    assert "over its limit of 1" in searching.text()


def test_a_search_that_could_not_look_everywhere_says_so(app, tmp_path):
    crowd = "".join(
        f"x{number},Rhea Voss,{number} Quay Lane,Hull,HU1 1AA,\n" for number in range(4, 110)
    )
    with_store(app, tmp_path, text=PEOPLE + crowd)
    store = app.session.store
    store.rulesets.put(with_tiny_blocks(), clustering=True)
    app.go("search")
    fill(app, RHEA)
    assert "matches may be missing" in app.text()


def test_deleting_can_be_undone_and_erasing_takes_the_backups_when_asked(searching):
    store = searching.session.store
    store.backups.create()
    look_up(searching, "d1")
    searching.click("Delete…")
    searching.click("Delete")
    assert "Deleted. d1 is gone" in searching.dismiss()
    assert "No record has the ID" in searching.text()
    searching.menu("Undo: deleted a record")
    searching.click("Erase…")
    searching.click("Also remove the store's 1 backup, where it may remain")
    searching.click("Erase")
    assert ("d1" in cluster_ids(searching), store.backups.paths(), store.history.undoable) == (
        False,
        [],
        None,
    )


def test_sources_of_different_layouts_are_searched_and_added_to(app, tmp_path):
    shop = "First name,Surname,Street,Post code\nRhea,Voss,3 Quay Lane,HU1 1AA\n"
    app.drop(written(tmp_path / "people.csv", PEOPLE), written(tmp_path / "shop.csv", shop))
    app.menu("Find Duplicates")
    app.click("Save as a store…")
    save_store(app, tmp_path)
    app.go("search")
    fill(app, RHEA)
    assert sorted(line[2] for line in results(app)) == ["people", "people", "shop"]
    app.click("Add a record…")
    app.choose("Source", "shop")
    fill(
        app,
        {"First name": "Una", "Surname": "New", "Street": "2 Hill Road", "Post code": "YO1 1AA"},
    )
    app.click("Add")
    assert "Added. 2 matches no other record" in app.dismiss()
    assert app.session.store.records.get("2", "shop").values["Surname"] == "New"
