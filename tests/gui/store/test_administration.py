"""Backups, new sources and columns, and versions of rulesets, in the window."""

from gui.driving import cells
from gui.storing import PEOPLE, cluster_ids, with_store, written
from samewise.library.presets import load_preset

PASSPHRASE = "quiet harbour lantern"
SHOP = "ID,Name,Address,Town,Postcode\ns1,Ada Fenwick,50 Fore Street,Truro,TR1 2LL\n"


def type_new_passphrase(app):
    app.type("Passphrase", PASSPHRASE)
    app.type("Passphrase again", PASSPHRASE)


def test_a_backup_elsewhere_is_listed_and_is_removed_on_encrypting(app, tmp_path):
    with_store(app, tmp_path)
    backup = tmp_path / "far.samewise-backup"
    app.menu("Backups…")
    app.will_pick(backup)
    app.click("Back up to…")
    assert [row[2:] for row in map(tuple, cells(app.find("Backups")))] == [
        ("No", "Present", str(backup))
    ]
    app.click("Close")

    app.menu("Encrypt…")
    type_new_passphrase(app)
    app.click("Also remove the store's 1 backup, which this does not protect")
    app.click("Encrypt")
    assert (app.session.store.encrypted, backup.exists()) == (True, False)


def test_a_plain_backup_stays_encrypted_in_a_locked_store_and_a_closed_one(app, tmp_path):
    path = with_store(app, tmp_path)
    backup = app.session.store.backups.create()
    app.session.store.change_passphrase(PASSPHRASE)
    app.wait_until_idle()
    app.menu("Lock")
    app.drop(backup)
    app.click("Restore")
    app.type("Passphrase", PASSPHRASE)
    app.click("Unlock")
    assert (app.session.store.encrypted, len(cluster_ids(app))) == (True, 6)
    assert len(app.session.store.backups.all()) == 2

    app.menu("Close the Store")
    app.will_pick(path)
    app.drop(backup)
    type_new_passphrase(app)
    app.click("Restore")
    assert app.session.store.locked


def test_a_dropped_file_is_added_as_a_source(app, tmp_path):
    with_store(app, tmp_path)
    app.drop(written(tmp_path / "shop.csv", SHOP))
    app.click("Add it to the store as a new source")
    app.click("Continue")
    app.click("Add")
    assert cluster_ids(app)["s1"] == cluster_ids(app)["c1"]


def test_columns_are_added_by_hand_and_by_a_refresh(app, tmp_path):
    with_store(app, tmp_path)
    wider = PEOPLE.replace("\n", ",West\n").replace("Notes,West", "Notes,Region")
    app.will_pick(written(tmp_path / "next.csv", wider))
    app.menu("Refresh from a File…")
    app.click("Add the file's new columns to the store")
    app.click("Apply")
    app.click("Close")

    app.menu("Add a Column…")
    app.type("Name", "Mail")
    app.choose("Holds", "Email")
    app.click("Add")
    (source,) = app.session.records.sources
    assert source.table.select(["Region", "Mail"]).to_pylist()[0] == {"Region": "West", "Mail": ""}
    assert source.tags[-1].column == "Mail"


def test_an_earlier_ruleset_is_restored(app, tmp_path):
    with_store(app, tmp_path)
    rulesets = app.session.store.rulesets
    first = rulesets.default_settings
    rulesets.put(load_preset("GBR_Household_Default"))
    app.wait_until_idle()
    app.menu("Versions of the Rules…")
    app.click_cell(app.find("Versions"), 1)
    app.click("Restore")
    assert rulesets.default_settings == first
