"""The window tells what an upgrade changed, and that a copy may be behind."""

import os
import shutil

import pytest

from gui.driving import cells
from samewise.store.storage.debouncer import Debouncer
from store.outdated import REGROUPED, outdated
from store.samples import PASSPHRASE, built


@pytest.mark.parametrize("passphrase", [None, PASSPHRASE])
def test_an_upgrade_shows_the_regrouped_records_once_and_again_on_request(
    app, tmp_path, passphrase
):
    app.drop(outdated(tmp_path / "people.samewise", passphrase))
    if passphrase:
        app.type("Passphrase", passphrase)
        app.click("Unlock")
    assert "1 merger and 1 split" in app.text()
    rows = cells(app.find("Regrouped records"))
    assert [(row[2], int(row[0]), int(row[1])) for row in rows] == REGROUPED
    app.click("Close")

    app.session.store.records.delete("a1")
    app.menu("Details…")
    app.click("What the upgrade changed…")
    assert len(cells(app.find("Regrouped records"))) == len(REGROUPED)


@pytest.mark.skipif(os.name == "nt", reason="Windows lets nobody copy an open store")
def test_a_copy_that_may_be_behind_says_so(app, tmp_path, monkeypatch):
    monkeypatch.setattr(Debouncer, "touch", lambda self: None)
    with built(tmp_path / "people.samewise") as store:
        store.records.delete("a1")
        copy = shutil.copy(store.path, store.path.with_stem("copy"))
    app.drop(copy)
    assert "copy.samewise may be behind" in app.dismiss()
