import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QTableView

import samewise
from exporting import cells, saved, workbook
from gui import driving
from samewise.cli.main import main

MEMBERS = """ID,Name,Address,Postcode
1,Alice Thornbury,4 Mill Lane,LS1 4AB
2,A Thornbury,4 Mill Lane,LS1 4AB
3,Dora Pell,2 Kings Road,HU1 2AA
"""
GIFTS = """Ref,Donor,Street,Post code,Total
G7,Mrs Alice Thornbury,4 Mill Ln,LS14AB,120
G8,Colin Voss,9 High Street,BA1 5AL,35
"""


@pytest.fixture
def files(tmp_path):
    return saved(tmp_path, members=MEMBERS, gifts=GIFTS)


def pick(app, button, path):
    app.will_pick(path)
    app.click(button)


def bring(app, name):
    (item,) = app.find("Columns to bring", QListWidget).findItems(name, Qt.MatchFlag.MatchExactly)
    item.setCheckState(Qt.CheckState.Checked)


def test_two_files_are_linked_exported_and_saved_as_a_job(app, files, tmp_path):
    app.menu("Link Two Files…")
    app.click("Link")
    assert "Choose both files" in app.text()
    pick(app, "Choose my list", files[0])
    pick(app, "Choose the other file", files[1])
    bring(app, "Total")
    app.click("One to one")
    app.click("Write levels as words")
    app.click("Link")
    assert "1 of 3 rows of members matched 1 of 2 rows of gifts." in app.text()
    shown = driving.cells(app.find("My list, linked", QTableView))
    assert shown[2][:4] == ["", "No match", "", "3"]

    output = tmp_path / "linked.xlsx"
    pick(app, "Export…", output)
    book = workbook(output)
    assert cells(book["Linked"], "matched_id", "Total") == [("G7", "120"), ("", ""), ("", "")]
    assert cells(book["Linked"], "match_status")[1:] == ["No match", "No match"]
    assert cells(book["Only in list"], "ID") == ["2", "3"]
    assert cells(book["Only in other"], "Ref") == ["G8"]

    app.click("Save as a job…")
    app.click("Save the job")
    app.dismiss()
    output.unlink()
    assert main(["run", "members linked"]) == 0
    assert workbook(output) == book

    app.menu("Saved Jobs…")
    app.click("Run")
    assert "1 of 3 rows of members matched" in app.dismiss()


def test_it_starts_with_the_open_files_and_never_overwrites_one(app, files):
    app.drop(*files)
    app.menu("Link Two Files…")
    app.click("Link")
    assert "2 of 3 rows of members matched" in app.text()
    pick(app, "Export…", files[1])
    assert "input" in app.text()
    assert files[1].read_text() == GIFTS


@pytest.mark.parametrize("is_open", [True, False])
def test_a_list_is_linked_to_a_store(app, files, tmp_path, is_open):
    store = tmp_path / "gifts.samewise"
    samewise.Store.build(store, files[1]).close()
    if is_open:
        app.drop(store)
    app.menu("Link Two Files…")
    pick(app, "Choose my list", files[0])
    if not is_open:
        pick(app, "Choose the other file", store)
    bring(app, "Total")
    app.click("Link")
    pick(app, "Export…", tmp_path / "linked.xlsx")
    assert cells(workbook(tmp_path / "linked.xlsx")["Linked"], "Total") == ["120", "120", ""]
