"""Refreshing several of a store's sources together, from the window."""

import pytest

from gui.driving import cells
from gui.storing import PEOPLE, cluster_ids, save_store, tab, written
from samewise.core.records import Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.gui.jobs.session import job_of
from samewise.gui.store.guessing import guess_sources
from samewise.library.workspace import Workspace

DONORS = """\
ID,Name,Address,Town,Postcode,Notes
x1,Ian Roe,4 Elm Way,Ely,CB7 4AA,
x2,Pia Lund,2 Hill Road,York,YO1 1AA,
"""
NEW_PERSON = "e1,Ian Roe,4 Elm Way,Ely,CB7 4AA,\n"
NEW_DONOR = "x3,Ada Fenwick,50 Fore Street,Truro,TR1 2LL,call first\n"


@pytest.fixture
def two_sources(app, tmp_path):
    """Return a window with a store whose two sources have the same columns."""
    app.drop(written(tmp_path / "people.csv", PEOPLE), written(tmp_path / "donors.csv", DONORS))
    app.menu("Find Duplicates")
    app.menu("Save as a Store…")
    save_store(app, tmp_path)
    return app


def drop_exports(app, folder, donors=DONORS + NEW_DONOR, people=PEOPLE + NEW_PERSON):
    app.drop(written(folder / "first.csv", donors), written(folder / "second.csv", people))
    app.click("Continue")


def test_dropped_files_find_their_sources_and_are_one_change(two_sources, tmp_path):
    app = two_sources
    before = cluster_ids(app)
    drop_exports(app, tmp_path)
    added = cells(tab(app, "Findings", "Added"))
    assert [row[2:4] for row in added] == [["people", "e1"], ["donors", "x3"]]
    assert cluster_ids(app) == before

    app.click("Apply")
    app.click("Close")
    assert cluster_ids(app) == {**before, "e1": before["x1"], "x3": before["c1"]}
    origins = {read.source.name: read.origin.name for read in app.session.inputs}
    assert origins == {"donors": "first.csv", "people": "second.csv"}

    app.menu("Undo: refreshed from a file")
    assert cluster_ids(app) == before


def test_the_menu_takes_several_files(two_sources, tmp_path):
    app = two_sources
    app.will_pick(tmp_path / "people.csv", written(tmp_path / "next.csv", DONORS + NEW_DONOR))
    app.menu("Refresh from a File…")
    assert "people · The file has nothing new or changed." in app.text()
    assert "donors · Preview: 1 added" in app.text()


def test_two_files_cannot_refresh_one_source(two_sources, tmp_path):
    app = two_sources
    drop_exports(app, tmp_path)
    app.choose("Source of first", "people")
    app.click("Preview")
    assert "Give each file a source of its own." in app.text()

    app.choose("Source of second", "donors")
    assert "people · No ID in the file is in the store." in app.text()


def test_a_renamed_column_in_one_file_holds_back_all_of_them(two_sources, tmp_path):
    app = two_sources
    drop_exports(app, tmp_path, donors=DONORS.replace("Notes", "Remarks") + NEW_DONOR)
    assert not app.find("Apply").isEnabled()

    app.choose("The column Notes", "now called “Remarks”")
    app.click("Apply")
    assert app.session.store.records.get("x3", "donors").values["Notes"] == "call first"
    sources = job_of(app.session, Workspace(tmp_path)).sources
    assert [source.renamed for source in sources] == [{"Notes": "Remarks"}, {}]


def test_a_mass_deletion_in_one_source_needs_consent(two_sources, tmp_path):
    app = two_sources
    drop_exports(app, tmp_path, donors="".join(DONORS.splitlines(keepends=True)[:2]))
    app.click("Delete the records that the file lacks")
    app.click("Apply")
    assert "1 of the 2 records of donors" in app.dismiss()
    assert len(cluster_ids(app)) == 8


def test_nothing_is_offered_if_one_file_cannot_be_read(two_sources, tmp_path):
    app = two_sources
    app.drop(tmp_path / "people.csv", tmp_path / "absent.csv")
    assert "absent.csv" in app.dismiss()
    assert app.dialog is None


def test_one_file_is_read_again_and_the_others_stay(two_sources, tmp_path):
    app = two_sources
    drop_exports(app, tmp_path)
    first_file = app.find("Source of first").parentWidget().parentWidget()
    app.click("Sheet, separator, header…", within=first_file)
    app.click("Read")
    assert len(cells(tab(app, "Findings", "Added"))) == 2


def numbered_source(name, count):
    rows = [[str(number), "Al"] for number in range(count)]
    return Source.of_rows(name, ["ID", "Name"], rows).tagged([TaggedColumn("ID", Tag.UNIQUE_ID)])


def test_names_decide_between_sources_with_the_same_columns_and_ids():
    stored = [numbered_source("shop", 50), numbered_source("donors", 50)]
    files = [numbered_source("donors March", 51), numbered_source("shop March", 51)]
    assert guess_sources(files, stored) == ["donors", "shop"]


def test_names_decide_even_if_a_larger_source_holds_more_of_the_ids():
    stored = [numbered_source("shop", 500), numbered_source("donors", 50)]
    assert guess_sources([numbered_source("donors March", 80)], stored) == ["donors"]
