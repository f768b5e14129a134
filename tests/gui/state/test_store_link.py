import gc
import weakref

import pytest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
)

from gui.driving import cells
from gui.storing import PEOPLE, cluster_ids, save_store, with_store, written
from samewise.gui.launch import features
from samewise.gui.state.store_link import shown_snapshot
from samewise.gui.store.access import ensure_store
from samewise.store.store import Store


def asked_to_save(app, folder, text=PEOPLE):
    app.drop(written(folder / "people.csv", text))
    app.menu("Find Duplicates")
    calls = []
    ensure_store(app.session, app.window, lambda: calls.append(shown_snapshot(app.session)))
    app.wait_until_idle()
    return calls


def test_a_result_is_saved_beside_its_file_before_the_caller_goes_on(app, tmp_path):
    calls = asked_to_save(app, tmp_path)
    before = cluster_ids(app)
    assert "cluster IDs and your decisions" in app.text()
    app.click("Save")
    assert calls == [app.session.matched]
    assert app.session.store.path == tmp_path / "people.samewise"
    assert cluster_ids(app) == before
    assert app.session.preparation.records is app.session.matched.records


def test_declining_saves_nothing(app, tmp_path):
    calls = asked_to_save(app, tmp_path)
    app.click("Cancel")
    assert (calls, app.session.store, list(tmp_path.glob("*.samewise"))) == ([], None, [])


def test_a_file_that_is_there_is_never_overwritten(app, tmp_path):
    taken = written(tmp_path / "people.samewise", "precious")
    asked_to_save(app, tmp_path)
    assert app.find("File").text().endswith("people 2.samewise")
    save_store(app, tmp_path)
    assert "never overwritten" in app.text()
    assert taken.read_text() == "precious"


def test_encryption_warns_and_needs_the_same_passphrase_twice(app, tmp_path):
    asked_to_save(app, tmp_path)
    app.click("Encrypt it with a passphrase")
    assert "cannot be recovered" in app.text()
    app.type("Passphrase", "one two")
    app.type("Passphrase again", "one too")
    app.click("Save")
    assert "differ" in app.text()
    app.type("Passphrase again", "one two")
    app.click("Save")
    assert app.session.store.encrypted
    path = app.session.store.path
    app.session.close_store()
    app.wait_until_idle()
    assert b"Zebrowski" not in path.read_bytes()


def test_rows_without_an_id_of_their_own_are_left_out_only_when_agreed(app, tmp_path):
    many = "".join(
        f"x{n},Al Bee{'abcdefghij'[n % 10]},{n} Hill Road,York,YO1 1AA,\n" for n in range(100)
    )
    calls = asked_to_save(app, tmp_path, PEOPLE + many + "d1,Una Twice,2 Low Road,Ely,CB7 4AA,\n")
    app.click("Save")
    assert 'row 107: the unique ID "d1" is that of row 6' in app.text()
    assert not calls
    app.click("Save without 1 row")
    assert len(calls[0].records) == 106


def test_the_session_follows_changes_made_by_others(app, tmp_path):
    with_store(app, tmp_path)
    store = app.session.store
    store.records.put(
        {
            "ID": "c2",
            "Name": "Ada Fenwick",
            "Address": "50 Fore St",
            "Town": "Truro",
            "Postcode": "TR1 2LL",
        }
    )
    store.records.delete("a1")
    store.decisions.add(3, 4, False)
    app.wait_until_idle()
    ids = cluster_ids(app)
    assert (ids["c2"], "a1" in ids, ids["b1"] == ids["b2"]) == (ids["c1"], False, False)
    assert app.session.matched.revision == store.snapshot().revision


def test_a_store_is_not_replaced_by_a_run(app, tmp_path):
    with_store(app, tmp_path)
    snapshot = shown_snapshot(app.session)
    app.session.choose("Household")
    app.session.run()
    app.go("data")
    assert (app.session.matched, app.session.stale) == (snapshot, False)
    assert "A store of 6 records" in app.text()
    assert cells(app.find("Records of the store"))[5][1] == "Tom Zebrowski"
    with pytest.raises(AssertionError, match="disabled"):
        app.menu("Find Duplicates")


def all_text_in(window):
    """Return all the text in a window's widgets, even in those that are out of sight."""
    texts = []
    for kind in (QLabel, QLineEdit, QAbstractButton):
        texts += [widget.text() for widget in window.findChildren(kind)]
    texts += [editor.toPlainText() for editor in window.findChildren(QPlainTextEdit)]
    for box in window.findChildren(QComboBox):
        texts += [box.itemText(index) for index in range(box.count())]

    views = [view for view in window.findChildren(QAbstractItemView) if view.model()]
    models = {view.model() for view in views}
    for model in models:
        for row in range(model.rowCount()):
            column = 0
            while (index := model.index(row, column)).isValid():
                texts.append(str(index.data()))
                column += 1
    return "\n".join(texts).casefold()


@pytest.mark.parametrize("last_page", ["data", "rules", "review"])
def test_locking_leaves_no_record_in_any_page_or_dialog(app, tmp_path, last_page):
    with_store(app, tmp_path, "one two", PEOPLE + "d2,Tom Zebrowski,Mill Lane,Bath,,\n")
    for page in features.PAGES:
        app.go(page.name)
    app.go("search")
    app.type("Full name", "Zebrowski")
    app.type("Postcode or ZIP", "BA1 1AA")
    app.go(last_page)
    app.menu("History…")
    assert "zebrowski" in all_text_in(app.window)
    matched = app.session.matched
    references = [weakref.ref(part) for part in (matched, matched.records, matched.context)]
    del matched

    app.session.store.lock()
    app.wait_until_idle()
    assert app.dialog is None
    shown = all_text_in(app.window)
    assert [
        word for word in ("zebrowski", "okell", "voss", "mill lane", "hu1") if word in shown
    ] == []
    gc.collect()
    assert [reference() for reference in references] == [None] * 3

    app.menu("Unlock…")
    app.type("Passphrase", "wrong")
    app.click("Unlock")
    assert "not the store's passphrase" in app.text()
    app.type("Passphrase", "one two")
    app.click("Unlock")
    assert len(cluster_ids(app)) == 7


def test_closing_the_window_frees_the_store(app, tmp_path):
    path = with_store(app, tmp_path)
    assert app.window.close()
    with Store.open(path) as store:
        assert store.details().record_count == 6
