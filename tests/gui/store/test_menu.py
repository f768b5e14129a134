import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from gui.driving import cells
from gui.storing import PEOPLE, cluster_ids, tab, with_store, written
from samewise.export.merging.overrides import Override
from samewise.gui.export.choices import ExportChoices
from samewise.gui.store import opening
from samewise.store import backups
from samewise.store.storage import schema
from samewise.store.store import Store


def test_the_suffixes_are_the_stores():
    assert (opening.SUFFIX, opening.BACKUP_SUFFIX) == (schema.SUFFIX, backups.BACKUP_SUFFIX)


def test_a_store_is_closed_and_opened_again_from_the_welcome(app, tmp_path):
    with_store(app, tmp_path)
    before = cluster_ids(app)
    app.go("data")
    app.click("Close the store")
    assert (app.session.store, app.session.matched, app.window.windowTitle()) == (
        None,
        None,
        "Samewise",
    )
    app.click("people.samewise")
    assert cluster_ids(app) == before
    assert app.find("Open store").text() == "people · 6 records"


def test_a_dropped_encrypted_store_asks_for_its_passphrase(app, tmp_path):
    path = with_store(app, tmp_path, "one two")
    app.menu("Close the Store")
    app.drop(path)
    app.click("Cancel")
    assert "The store “people” is locked" in app.text()
    app.click("Unlock…")
    app.type("Passphrase", "one two")
    app.click("Unlock")
    assert len(cluster_ids(app)) == 6
    app.menu("Lock")
    assert (app.session.matched, app.find("Open store").text()) == (None, "people · locked")


def test_opening_a_store_asks_before_dropping_files_and_a_bad_one_drops_nothing(app, tmp_path):
    path = with_store(app, tmp_path)
    app.drop(written(tmp_path / "not.samewise", "something else"))
    assert "not.samewise" in app.dismiss()
    assert app.session.store.path == path
    app.menu("Close the Store")
    app.drop(tmp_path / "people.csv")
    app.drop(path)
    assert "will be lost" in app.dismiss()
    assert (app.session.store, len(app.session.inputs)) == (None, 1)
    app.drop(path)
    app.click("Open the store")
    assert (app.session.store.path, app.session.inputs) == (path, ())


def test_quitting_asks_before_losing_typed_values(app, tmp_path):
    app.drop(written(tmp_path / "people.csv", PEOPLE))
    app.menu("Find Duplicates")
    ExportChoices.of(app.session).set_overrides([Override("people", "a1", 0, "Town", "Otley")])
    assert not app.window.close()
    app.click("Quit anyway")
    assert not app.window.isVisible()


def test_a_plain_store_is_encrypted_and_its_passphrase_changed(app, tmp_path):
    path = with_store(app, tmp_path)
    app.menu("Encrypt…")
    for name in ("Passphrase", "Passphrase again"):
        app.type(name, "first words")
    app.click("Encrypt")
    app.menu("Change the Passphrase…")
    for name in ("Current passphrase", "Passphrase", "Passphrase again"):
        app.type(name, "second words")
    app.click("Change")
    assert "not the store's passphrase" in app.text()
    app.type("Current passphrase", "first words")
    app.click("Change")
    app.menu("Close the Store")
    with Store.open(path, "second words") as store:
        assert store.details().record_count == 6


def test_undo_and_redo_by_menu_and_keys_but_not_in_a_text_field(app, tmp_path):
    with_store(app, tmp_path)
    app.session.store.records.delete("c1")
    app.go("search")
    app.type("Full name", "Ada")
    QTest.keyClick(app.find("Full name"), Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    app.wait_until_idle()
    assert (app.find("Full name").text(), "c1" in cluster_ids(app)) == ("", False)
    page = app.go("clusters")
    app.window.activateWindow()
    app.wait_until_idle()
    QTest.keyClick(page.list, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    app.wait_until_idle()
    assert "c1" in cluster_ids(app)
    app.menu("Redo: deleted a record")
    assert "c1" not in cluster_ids(app)
    app.menu("History…")
    assert [(line[2], line[4]) for line in cells(app.find("Changes"))] == [
        ("Redo: deleted a record", "(gone)"),
        ("Undo: deleted a record", "(gone)"),
        ("Deleted a record", "(gone)"),
        ("Made the store", ""),
    ]


def test_a_backup_is_restored_and_what_was_there_is_kept(app, tmp_path):
    with_store(app, tmp_path)
    app.menu("Back Up")
    (backup,) = app.session.store.backups.paths()
    assert backup.name in app.dismiss()
    app.session.store.records.delete("c1")
    app.will_pick(backup)
    app.menu("Restore a Backup…")
    app.click("Restore")
    assert "c1" in cluster_ids(app)
    assert len(app.session.store.backups.paths()) == 2
    app.menu("Close the Store")
    app.will_pick(tmp_path / "again")
    app.drop(backup)
    assert (app.session.store.name, len(cluster_ids(app))) == ("again", 6)


def test_details_suggest_learning_again_once_the_store_has_grown(app, tmp_path):
    with_store(app, tmp_path)
    app.click("Open store")
    assert "6, from 1 source" in app.text()
    assert "grown by half" not in app.text()
    assert cells(app.find("Sources"))[1][2:4] == ["Name", "Full name"]
    tab(app, "Details", "Keys")
    assert len(cells(app.find("Keys"))) == len(app.session.store.rulesets.blocking_statistics())
    tab(app, "Details", "Rulesets")
    app.click("Cluster management: reviewers may make and change decisions")
    assert not app.session.store.details().cluster_management
    for number in range(3):
        app.session.store.records.put({"ID": f"n{number}", "Name": "Jo Bloggs"})
    app.wait_until_idle()
    assert "grown by half" in app.text()
    app.click("Learn again…")
    app.click("Learn again")
    assert "grown by half" not in app.text()


def test_the_api_shares_the_store_until_it_is_closed(app, tmp_path):
    with_store(app, tmp_path)
    app.menu("REST API…")
    app.find("Port").setValue(0)
    app.click("Serve this store")
    app.click("Copy Token")
    address = urlsplit(app.find("Address").text())

    def add(token):
        connection = HTTPConnection(address.hostname, address.port)
        try:
            body = json.dumps({"data": ["c2", "Ada Fenwick", "50 Fore Street", "Truro", "TR1 2LL"]})
            headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
            connection.request("POST", f"{address.path}/store/people/records", body, headers)
            return connection.getresponse().status
        finally:
            connection.close()

    assert (add("mistyped"), add(QGuiApplication.clipboard().text())) == (401, 200)
    app.dismiss()
    assert cluster_ids(app)["c2"] == cluster_ids(app)["c1"]
    app.find("API on")
    app.menu("Close the Store")
    with pytest.raises(ConnectionError):
        add("")


def test_a_store_that_is_saved_with_no_choice_keeps_its_model(app, tmp_path):
    with_store(app, tmp_path)
    settings = app.session.store.rulesets.default_settings
    assert settings.name == "People (automated)" and settings.model
