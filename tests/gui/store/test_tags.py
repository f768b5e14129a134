from PySide6.QtWidgets import QComboBox

from gui.storing import cluster_ids, with_store
from samewise.core.tags import Tag, TaggedColumn


def tags(app):
    """As the window, the store and any job that is saved all have them."""
    (shown,), (stored,) = app.session.records.sources, app.session.store.details().sources
    assert shown.tags == stored.tags == app.session.inputs[0].source.tags
    return set(stored.tags)


def editing(app, folder):
    with_store(app, folder)
    app.go("data")
    app.click("Change the tags…")


def test_a_column_is_tagged_and_grouped_and_ids_and_decisions_stay(app, tmp_path):
    editing(app, tmp_path)
    app.session.store.decisions.add(5, 6, True)
    app.wait_until_idle()
    before, ids = tags(app), cluster_ids(app)
    app.choose("What Notes holds", "Other text")
    app.click_cell(app.find("Preview"), 0, 5)
    app.find("Group", QComboBox).setEditText("Account")
    assert tags(app) == before
    app.click("Apply")
    assert app.dialog is None
    assert tags(app) == before | {TaggedColumn("Notes", Tag.GENERIC_STRING, "Account")}
    assert cluster_ids(app) == ids and ids["c1"] == ids["d1"]
    app.session.store.history.undo()
    app.wait_until_idle()
    assert tags(app) == before


def test_the_unique_id_stays_and_something_must_be_tagged(app, tmp_path):
    editing(app, tmp_path)
    before = tags(app)
    for name, tag, kept in (("Notes", "Unique ID", "Not matched"), ("ID", "Phone", "Unique ID")):
        app.choose(f"What {name} holds", tag)
        assert "The unique IDs stay in ID" in app.text()
        assert app.find(f"What {name} holds").currentText() == kept
    for name in ("Name", "Address", "Town", "Postcode"):
        app.choose(f"What {name} holds", "Not matched")
    app.click("Apply")
    assert "nothing to match on" in app.dismiss()
    app.click("Change the tags…")
    app.click("Apply")
    assert (app.dialog, tags(app), app.session.store.history.undoable) == (None, before, None)
