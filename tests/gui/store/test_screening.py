from gui.storing import csv_rows, with_store, written

GONE_AWAY = "Address,Postcode\n3 Quay Ln,HU1 1AA\n,TR1 2LL\n"


def test_the_store_is_screened_against_a_file_and_thin_entries_are_shown(app, tmp_path):
    with_store(app, tmp_path)
    app.drop(written(tmp_path / "gone.csv", GONE_AWAY))
    app.click("Continue")
    app.choose("Do-not-contact list", "This file")
    app.click("Screen")
    assert "2 records of the store matched this file, and 4 did not." in app.text()
    assert "Too thin to remove anyone: 1 entry of gone (row 2)." in app.text()

    for name in ("clean", "matched"):
        app.will_pick(tmp_path / f"{name}.csv")
        app.click(f"Export the {name} rows…")
    assert [row["ID"] for row in csv_rows(tmp_path / "clean.csv")] == ["a1", "a2", "c1", "d1"]
    assert {row["reason"] for row in csv_rows(tmp_path / "matched.csv")} == {
        "Same address as entry 1 of gone"
    }


def test_a_store_of_bare_emails_screens_every_email_column_of_a_list(app, tmp_path):
    with_store(app, tmp_path, text="Email\nal@li.example\nbo@ng.example\n")
    rows = (
        "Name,Email,Work email\n"
        "Al Li,al@li.example,\n"
        "Bo Ng,,bo@ng.example\n"
        "Cy Fox,cy@fox.example,\n"
    )
    app.drop(written(tmp_path / "list.csv", rows))
    app.click("Screen it against the store")
    app.click("Continue")
    app.click("Screen")
    assert "2 rows matched a record of the store, and 1 did not." in app.text()
