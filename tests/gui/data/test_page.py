import sqlite3
from contextlib import closing

import keyring
import pytest
import xlsxwriter
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QTabWidget

from gui.driving import cells
from samewise.cli.main import main
from samewise.core.tags import Tag
from samewise.gui.data.database import DatabaseForm
from samewise.gui.data.inputs import SAMPLE
from samewise.gui.state.session import DatabaseOrigin
from samewise.library.presets import load_preset

PEOPLE = """Customer ID,Name,Address,Postcode,Phone,Date of birth
1,Ann Lee,1 High Street,LS1 4AP,07700 900123,25/12/1980
2,Ann Lee,1 High St,LS1 4AP,N/A,25/12/1980
3,Bob Ray,9 Mill Lane,M8 5SH,07700 900456,03/04/1975
"""


@pytest.fixture
def write(tmp_path):
    def written(text=PEOPLE, name="people.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return written


def tags(app):
    source = app.session.inputs[0].source
    return {tagged.column: (tagged.tag, tagged.group) for tagged in source.tags}


def source_sizes(app):
    sources = [opened.source for opened in app.session.inputs]
    return [(source.name, len(source)) for source in sources]


def show_tab(app, title):
    tabs = app.find("Details", QTabWidget)
    tabs.setCurrentIndex(
        next(place for place in range(tabs.count()) if tabs.tabText(place).startswith(title))
    )
    app.wait_until_idle()


def test_the_sample_reaches_clusters_in_two_clicks(app):
    app.click("Try the sample")
    assert app.find("People").isChecked()
    app.click("Find duplicates")
    assert app.window.page_name == "clusters"
    assert len(cells(app.find("Cluster list"))) > 20


def test_files_replace_the_sample_add_up_and_are_remembered(app, write):
    app.drop(SAMPLE)
    app.will_pick(write(), write(name="people.txt"))
    app.click("Add a file…")
    app.drop(write(PEOPLE + "4,Cy Fox,2 Elm Road,B1 1AA,,\n"))
    assert source_sizes(app) == [("people", 4), ("people 2", 3)]
    app.click("Remove")
    app.click("Remove")
    app.click("people.txt")
    assert len(app.session.records) == 3


def test_a_file_that_cannot_be_read_says_why_and_loses_nothing(app, write, tmp_path):
    app.drop(write())
    app.drop(tmp_path / "gone.csv")
    app.click("Add to this job")
    assert "There is no file" in app.dismiss()
    app.drop(write("", "empty.csv"))
    app.click("Add to this job")
    assert "empty" in app.dismiss()
    assert len(app.session.records) == 3


def test_a_file_with_only_a_header_has_no_duplicates(app, write):
    app.drop(write("Name,Address,Postcode\n"))
    show_tab(app, "Parsed row")
    app.click("Find duplicates")
    assert "No duplicates were found" in app.text()


def test_tags_and_groups_are_corrected_over_the_preview(app, write):
    app.drop(write())
    app.choose("What Name holds", "Company")
    assert app.find("Organisations").isChecked()
    assert not app.find("Households").isEnabled()
    app.choose("What Address holds", "Unique ID")
    assert "Customer ID" not in tags(app)
    app.click_cell(app.find("Preview"), 0, 3)
    field = app.find("Group").lineEdit()
    QTest.keyClicks(field, "Billing")
    QTest.keyClick(field, Qt.Key.Key_Return)
    assert tags(app)["Postcode"] == (Tag.POSTCODE, "Billing")


def test_with_nothing_tagged_it_says_what_to_tag(app, write):
    app.drop(write("Colour,Shape\nred,1\nred,1\n"))
    assert not app.find("Find duplicates").isEnabled()
    assert "Tag a name" in app.text()


def test_other_rules_reuse_what_was_prepared_and_a_change_makes_the_result_stale(matched_app):
    app = matched_app
    session = matched_app.session
    prepared = session.preparation.ready
    app.go("data")
    app.click("Households")
    assert session.stale
    app.click("People")
    assert not session.stale
    app.click("Addresses")
    app.go("clusters")
    app.click("Find duplicates again")
    assert (session.matched.settings.name, session.stale) == ("GBR_Location_Default", False)
    assert session.preparation.ready is prepared
    app.go("data")
    app.choose("Country", "Australia")
    assert session.stale
    assert session.preparation.ready.context.country == "AUS"


def test_rules_can_be_used_instead_and_left_again(app):
    app.drop(SAMPLE)
    app.click("Use rules instead…")
    assert app.window.page_name == "rules"
    assert app.window.page("rules").model.document.name == "GBR_Contact_Default"

    app.go("data")
    assert app.find("Contact rules").isChecked()
    app.click("Find duplicates")
    assert app.session.matched.settings.name == "GBR_Contact_Default"
    app.go("data")
    app.click("People")
    assert app.session.settings().name == "People (automated)"


def test_settings_of_the_users_own_stay_on_offer(app, write):
    own = load_preset("GBR_Household_Default")
    app.drop(write())
    app.session.choose(own)
    app.wait_until_idle()
    app.click("People")
    app.click(own.name)
    assert app.session.settings() is own


def test_a_column_and_a_row_are_explained(app, write):
    app.drop(write())
    app.click_cell(app.find("Preview"), 2, 5)
    assert "3 of 3 rows filled (100%), with 2 different values" in app.text()
    assert "day first (31/12/1980), as its values show" in app.text()
    show_tab(app, "Parsed row")
    parts = {part: (plain, also) for part, plain, also in cells(app.find("Parsed row"))}
    assert parts["Date"][0] == "1975-04-03"
    assert "ROBERT" in parts["Forenames"][1]


def test_a_placeholder_can_be_overruled_and_added(app, write):
    app.drop(write(PEOPLE.replace("Bob Ray", "Unknown")))
    show_tab(app, "Placeholders")

    def listed():
        learned = app.session.preparation.ready.context.learned
        return {placeholder.value for placeholder in learned.placeholders}

    for state in (Qt.CheckState.Unchecked, Qt.CheckState.Checked):
        item = app.find("Placeholders").findItems("UNKNOWN", Qt.MatchFlag.MatchExactly)[0]
        item.setCheckState(0, state)
        app.wait_until_idle()
        assert ("UNKNOWN" in listed()) == (state == Qt.CheckState.Checked)
    app.type("Another placeholder", "Ann Lee")
    app.click("Add")
    assert "ANN LEE" in listed()


def test_rejected_rows_bad_ids_and_damage_are_listed(app, write):
    app.drop(write(PEOPLE))
    repeated_id_and_damaged_phone = "3,Cy Fox,2 Elm Road,B1 1AA,4.477E+11,\n"
    blank_id = ",Di Fox,3 Elm Road,B1 1AA,,\n"
    too_many_fields = "5,a,b,c,d,e,f,g\n"
    app.drop(write(PEOPLE + repeated_id_and_damaged_phone + blank_id + too_many_fields))
    assert "1 row could not be read" in app.text()
    app.click("Show")
    assert [where for where, *_ in cells(app.find("Problems"))] == [
        "Phone",
        "Line 7",
        "Row 5",
        "Row 4",
    ]
    app.click_cell(app.find("Problems"), 2)
    assert app.find("Preview").currentIndex().row() == 4


def test_the_separator_and_header_are_chosen_over_a_preview(app, write):
    app.drop(write())
    app.click("Sheet, separator, header…")
    app.choose("Separator", "Semicolon")
    assert app.find("Preview").model().columnCount() == 1
    app.choose("Separator", "Comma")
    app.find("Header row").setValue(0)
    app.wait_until_idle()
    assert cells(app.find("Preview"))[0][1] == "Name"
    app.click("Read")
    assert [len(opened.source) for opened in app.session.inputs] == [4]


def test_a_second_sheet_becomes_a_second_source(app, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        for name, rows in (("Old", 3), ("New", 2)):
            sheet = book.add_worksheet(name)
            for place, line in enumerate(PEOPLE.splitlines()[: rows + 1]):
                sheet.write_row(place, 0, line.split(","))
    app.drop(tmp_path / "book.xlsx")
    app.click("Sheet, separator, header…")
    app.choose("Sheet", "New")
    app.click("Add as another source")
    assert source_sizes(app) == [("book", 3), ("book New", 2)]


def test_a_table_and_a_query_are_read_from_a_database(app, tmp_path):
    path = tmp_path / "my crm.db"
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE people (id, name, address, postcode, phone, dob)")
        database.executemany(
            "INSERT INTO people VALUES (?,?,?,?,?,?)",
            [r.split(",") for r in PEOPLE.splitlines()[1:]],
        )

    def connect():
        app.menu("Open from a Database…")
        if app.session.inputs:
            app.click("Add to this job")
        app.choose("Kind", "SQLite file")
        app.click("Connect")
        assert "Choose the database's file" in app.text()
        app.will_pick(path)
        app.click("Browse…")
        app.click("Connect")

    connect()
    assert len(cells(app.find("Preview"))) == 3
    app.click("Read")
    connect()
    app.choose("Table", "A query…")
    app.type("Query", "SELECT nothing FROM people")
    app.click("Read")
    assert "nothing" in app.text(app.dialog.notice)
    app.type("Query", "SELECT name, address FROM people WHERE id = '3'")
    app.click("Read")
    assert [len(opened.source) for opened in app.session.inputs] == [3, 1]
    assert isinstance(app.session.inputs[0].origin, DatabaseOrigin)


def test_a_password_goes_to_the_keyring_and_not_into_the_address(app, monkeypatch):
    kept = []
    monkeypatch.setattr(
        keyring,
        "set_password",
        lambda _service, account, password: kept.append((account, password)),
    )
    app.menu("Open from a Database…")
    for field, text in {"Database": "crm", "User": "ann", "Password": "p@ss word"}.items():
        app.type(field, text)
    assert app.dialog.findChild(DatabaseForm).safe_url()() == "postgresql://ann@localhost/crm"
    assert kept == [("postgresql://ann@localhost/crm", "p@ss word")]
    app.dismiss()


def test_an_encoding_other_than_unicode_is_named(app, tmp_path):
    (tmp_path / "mac.csv").write_bytes(PEOPLE.replace("Bob Ray", "René Dupont").encode("mac-roman"))
    app.session.open_paths([tmp_path / "mac.csv"])
    app.wait_until_idle()
    shown = [label.text() for label in app.window.findChildren(QLabel) if label.isVisible()]
    assert any(
        'mac.csv was read as Mac Roman, which gives "René Dupont".' in text for text in shown
    )


def test_the_encoding_is_named_for_a_file_that_is_set_against_a_store(app, write, tmp_path):
    main(["match", str(write()), "--store", str(tmp_path / "people.samewise")])
    (tmp_path / "mac.csv").write_bytes(PEOPLE.replace("Bob Ray", "René Dupont").encode("mac-roman"))
    for name in ("people.samewise", "mac.csv"):
        app.session.open_paths([tmp_path / name])
        app.wait_until_idle()
    shown = [label.text() for label in app.window.findChildren(QLabel) if label.isVisible()]
    assert any("mac.csv was read as Mac Roman" in text for text in shown)


def test_an_ambiguous_encoding_leads_to_the_reading_dialog(app, tmp_path):
    (tmp_path / "shops.csv").write_bytes(PEOPLE.replace("Bob Ray", "JOSÉ’S").encode("cp1252"))
    app.drop(tmp_path / "shops.csv")
    assert '"JOSɒS"' in app.text(app.dialog)
    app.click("Choose how to read it…")
    app.choose("Encoding", "Western (Windows)")
    app.click("Read")
    assert app.session.inputs[0].source.table["Name"][-1].as_py() == "JOSÉ’S"
