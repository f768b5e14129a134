import csv
import errno
import os
import sqlite3
from contextlib import closing

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QListWidget, QTableView, QTabWidget, QTreeWidget

from exporting import DO_NOT_CONTACT, MAILING, NEW_CRM, OLD_CRM, cells, saved, workbook
from gui import driving
from samewise.store.store import Store


def matched(app, folder, kind=None, **files):
    app.drop(*saved(folder, **files))
    if kind:
        app.click(kind)
    app.click("Find duplicates")
    return app.go("export")


def exported(app, path):
    app.will_pick(path)
    app.click("Export…")
    return path


def show_tab(app, title):
    (tabs,) = app.window.page("export").findChildren(QTabWidget)
    titles = [tabs.tabText(index) for index in range(tabs.count())]
    tabs.setCurrentIndex(titles.index(title))
    app.wait_until_idle()


def type_over(app, view, row, column, text):
    view.edit(view.model().index(row, column))
    (editor,) = view.findChildren(QLineEdit)
    editor.setText(text)
    QTest.keyClick(editor, Qt.Key.Key_Return)
    app.wait_until_idle()


def golden_line(app, name):
    table = app.find("Golden record")
    names = [table.verticalHeaderItem(line).text() for line in range(table.rowCount())]
    return table, names.index(name)


@pytest.fixture
def households(app, tmp_path):
    matched(app, tmp_path, "Households", mailing=MAILING)
    app.click("One row for each cluster")
    return app


@pytest.fixture
def crms(app, tmp_path):
    matched(app, tmp_path, old=OLD_CRM, new=NEW_CRM)
    app.click("Golden records")
    show_tab(app, "Golden rules")
    return app


def test_with_no_result_it_says_what_to_do(app):
    app.go("export")
    assert "Find the duplicates first" in app.text()


def test_a_mailing_list_is_cleaned_to_one_row_a_household(households, tmp_path):
    assert "Do not mail = Y (1 row)" in households.text()
    assert [row[0] for row in driving.cells(households.find("First sheet", QTableView))] == [
        "1",
        "3",
        "5",
    ]
    book = workbook(exported(households, tmp_path / "clean.xlsx"))
    assert cells(book["Kept"], "ID", "Do not mail") == [("1", "Y"), ("3", "N"), ("5", "N")]
    assert cells(book["Removed"], "ID", "surviving_id") == [("2", "1"), ("4", "5")]
    assert "Written to clean.xlsx (Kept: 3 rows, Removed: 2 rows)" in households.text()


def test_two_crm_exports_become_golden_records_with_an_id_table(crms, tmp_path):
    crms.choose("Rule for Spend", "Sum")
    crms.choose("Row to keep", "From old")
    table, line = golden_line(crms, "phone")
    assert driving.cells(table)[line][1:3] == ["0113 496 0001", "Record 2"]
    book = workbook(exported(crms, tmp_path / "golden.xlsx"))
    assert cells(
        book["Golden records"], "ID", "Name", "last_name", "phone", "Spend", "Marketing consent"
    ) == [
        ("A1", "John Smith", "Smith", "0113 496 0001", "£10.30", "No"),
        ("A2", "Ms Ada van Okafor", "van Okafor", "", "£5", ""),
        ("B2", "Tom Reilly", "Reilly", "", "£7", "No"),
    ]
    assert cells(book["IDs"], "old_id", "surviving_id") == [
        ("A1", "A1"),
        ("A2", "A2"),
        ("B1", "A1"),
        ("B2", "B2"),
    ]


def test_a_list_is_screened_against_a_do_not_contact_file(app, tmp_path):
    matched(app, tmp_path, do_not_contact=DO_NOT_CONTACT, mailing=MAILING)
    app.click("A screened list")
    assert app.find("Do-not-contact file").currentText() == "do_not_contact"
    book = workbook(exported(app, tmp_path / "screened.xlsx"))
    assert cells(book["Kept"], "ID") == ["1", "2", "4", "5"]
    assert cells(book["Removed"], "ID", "matched_source", "matched_id") == [
        ("3", "do_not_contact", "1")
    ]


def test_a_second_do_not_contact_file_can_be_ticked(app, tmp_path):
    march = "Name,Address,Postcode\nJane Smith,12 High St,LS1 4AB\n"
    matched(app, tmp_path, do_not_contact=DO_NOT_CONTACT, mailing=MAILING, march=march)
    app.click("A screened list")
    app.click("Also against march")
    assert not app.find("Also against mailing").isEnabled()
    book = workbook(exported(app, tmp_path / "screened.xlsx"))
    assert cells(book["Kept"], "ID") == ["1", "4", "5"]


def test_a_typed_value_is_exported_kept_in_the_store_and_can_be_undone(crms, tmp_path):
    table, line = golden_line(crms, "Town")
    type_over(crms, table, line, 1, "<b>Otley</b>")
    assert driving.cells(table)[line][1:3] == ["<b>Otley</b>", "You"]
    assert "<b>Otley</b>" in cells(
        workbook(exported(crms, tmp_path / "o.xlsx"))["Golden records"], "Town"
    )
    with Store.save(tmp_path / "s.samewise", crms.session.matched) as store:
        for opened in (store, None, store):
            crms.session.set_store(opened)
            crms.wait_until_idle()
        assert driving.cells(table)[line][1] == "<b>Otley</b>"
        crms.click("Undo my changes to this record")
        assert driving.cells(table)[line][1] == "Leeds"
        assert not store.values.get("golden-record overrides")
        crms.session.set_store(None)


def test_columns_are_ticked_moved_and_renamed(households, tmp_path):
    show_tab(households, "Columns")
    columns = households.find("Columns", QTreeWidget)
    for place in range(2, 8):
        columns.topLevelItem(place).setCheckState(0, Qt.CheckState.Unchecked)
    columns.setCurrentItem(columns.topLevelItem(1))
    households.click("Move up")
    type_over(households, columns, 0, 1, "Addressee")
    assert "is written too, because it holds flags" in households.text()
    households.choose("Format", "CSV")
    exported(households, tmp_path / "o")
    rows = list(csv.reader((tmp_path / "o.csv").read_text("utf-8-sig").splitlines()))
    assert rows[:2] == [["Addressee", "ID", "Do not mail"], ["Mr John Smith", "1", "Y"]]


def test_an_opt_out_that_was_not_guessed_is_pointed_out(app, tmp_path):
    matched(app, tmp_path, "Households", mailing=MAILING.replace("Do not mail", "Flag 7"))
    app.click("One row for each cluster")
    assert "No opt-out, deceased or gone-away column was found" in app.text()
    app.click("Change…")
    app.find("Column", QListWidget).setCurrentRow(5)
    app.choose("Meaning of Y", "Opted out")
    app.click("Confirm")
    assert cells(workbook(exported(app, tmp_path / "o.xlsx"))["Kept"], "Flag 7") == ["Y", "N", "N"]


def test_a_flag_that_cannot_be_read_is_asked_about_before_the_export(app, tmp_path):
    matched(
        app, tmp_path, "Households", mailing=MAILING.replace(",N\n", ",A\n").replace(",Y\n", ",B\n")
    )
    app.click("One row for each cluster")
    assert 'is not clear: "A", "B"' in app.text()
    app.click("Export…")
    app.choose("Meaning of B", "Opted out")
    app.click("Confirm")
    assert "Say what “A” means" in app.text()
    app.choose("Meaning of A", "Not a flag")
    app.click("Confirm")
    assert "Opt-outs: Do not mail = B (1 row)" in app.text()
    assert cells(workbook(exported(app, tmp_path / "o.xlsx"))["Kept"], "Do not mail") == [
        "B",
        "A",
        "A",
    ]


def test_a_guess_is_given_another_kind_or_undone(households):
    households.click("Change…")
    households.choose("Meaning of Y", "Gone away")
    households.click("Confirm")
    assert "Gone away: Do not mail = Y (1 row)" in households.text()
    assert "Opt-outs:" not in households.text()
    households.click("Change…")
    households.click("This column holds no flags")
    households.click("Confirm")
    assert "No opt-out, deceased or gone-away column was found" in households.text()


def test_a_store_keeps_a_golden_rule(crms, tmp_path):
    with Store.save(tmp_path / "s.samewise", crms.session.matched) as store:
        crms.session.set_store(store)
        crms.wait_until_idle()
        crms.choose("Rule for Spend", "Sum")
        crms.session.set_store(None)
        crms.wait_until_idle()
        assert crms.find("Rule for Spend").currentText() != "Sum"
        crms.session.set_store(store)
        crms.wait_until_idle()
        assert crms.find("Rule for Spend").currentText() == "Sum"
        crms.session.set_store(None)


def test_a_failure_keeps_everything_for_another_try(households, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(errno.ENOSPC, "full")

    exported(households, tmp_path / "mailing.csv")
    assert "is an input" in households.text()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full_disk)
        assert not exported(households, tmp_path / "o.xlsx").exists()
    assert "The disk is full" in households.text()
    assert len(workbook(exported(households, tmp_path / "o.xlsx"))["Kept"]) == 3


def test_a_database_table_is_replaced_only_when_asked(households, tmp_path):
    with closing(sqlite3.connect(tmp_path / "crm.db")) as database:
        database.execute("CREATE TABLE clean (ID)")
        households.choose("Format", "Database table")
        households.click("Export…")
        households.choose("Kind", "SQLite file")
        households.find("File").setText(str(tmp_path / "crm.db"))
        households.type("Table", "clean")
        households.click("Write the table")
        assert 'already has a table "clean"' in households.text()
        households.click("Replace the table if it exists")
        households.click("Write the table")
        assert households.dialog is None
        assert database.execute("SELECT ID FROM clean_removed").fetchall() == [("2",), ("4",)]


def test_the_report_holds_no_names_unless_asked(households, tmp_path):
    for samples in (False, True):
        households.click("Report…")
        households.choose("Format", "Web page (HTML)")
        if samples:
            households.click("Show sample clusters, which hold personal data")
        households.will_pick(tmp_path / "r.html")
        households.click("Save the report…")
        assert ("Reilly" in (tmp_path / "r.html").read_text("utf-8")) is samples


def test_choices_for_other_records_give_way(crms, tmp_path):
    crms.choose("Rule for Spend", "From new")
    crms.choose("Row to keep", "From old")
    crms.session.clear()
    matched(crms, tmp_path, mailing=MAILING)
    assert len(workbook(exported(crms, tmp_path / "o.xlsx"))["Golden records"]) == 4
