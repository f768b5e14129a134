"""Saving a store from the window, for the tests of everything that needs one."""

import csv

from PySide6.QtWidgets import QTabWidget

PEOPLE = """\
ID,Name,Address,Town,Postcode,Notes
a1,Martin Okell,7 Bryn Road,Bangor,LL57 2AB,first
a2,Mr Martin Okell,7 Bryn Rd,Bangor,LL57 2AB,
b1,Rhea Voss,3 Quay Lane,Hull,HU1 1AA,<b>bold</b>
b2,Rhea Voss,3 Quay Lane,Hull,HU1 1AA,
c1,Ada Fenwick,50 Fore Street,Truro,TR1 2LL,
d1,Tom Zebrowski,1 Mill Lane,Bath,BA1 1AA,
"""


def save_store(app, folder, passphrase=None, name="people"):
    """Answer the dialog that `ensure_store` has opened."""
    path = folder / f"{name}.samewise"
    app.type("File", str(path))
    if passphrase:
        app.click("Encrypt it with a passphrase")
        app.type("Passphrase", passphrase)
        app.type("Passphrase again", passphrase)
    app.click("Save")
    return path


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def with_store(app, folder, passphrase=None, text=PEOPLE):
    app.drop(written(folder / "people.csv", text))
    app.menu("Find Duplicates")
    app.menu("Save as a Store…")
    path = save_store(app, folder, passphrase)
    assert app.session.shows_store, app.text()
    return path


def cluster_ids(app):
    """Return the cluster ID of each record that the window shows, by its unique ID."""
    matched = app.session.matched
    return dict(
        zip(matched.records.unique_ids().to_pylist(), matched.clusters.ids.tolist(), strict=True)
    )


def tab(app, name, caption):
    """Show the tab whose caption starts so."""
    tabs = app.find(name, QTabWidget)
    tabs.setCurrentIndex(
        next(at for at in range(tabs.count()) if tabs.tabText(at).startswith(caption))
    )
    app.wait_until_idle()
    return tabs.currentWidget()


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
