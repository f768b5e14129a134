import csv

from PySide6.QtCore import Qt

from gui.driving import cells
from gui.reviewing import opened, stored


def exported(app, folder, name):
    app.go("export")
    app.will_pick(folder / "out.csv")
    app.click("Export…")
    with (folder / "out.csv").open(encoding="utf-8-sig") as file:
        return [int(row[name]) for row in csv.DictReader(file)]


def test_household_and_address_ids_are_exported(app, tmp_path):
    opened(app, tmp_path).go("export")
    app.click("Add household and address IDs")
    assert exported(app, tmp_path, "household_id") == [1, 1, 1, 4, 4, 6, 7, 8, 8]
    assert exported(app, tmp_path, "address_id") == [1, 1, 1, 4, 4, 6, 6, 8, 8]


def test_exact_duplicates_are_found_on_the_ticked_columns(app, tmp_path):
    opened(app, tmp_path).go("data")
    app.click("Only exact duplicates…")
    app.click("Tick none")
    assert not app.dialog.main_button.isEnabled()
    app.dialog.columns.item(4).setCheckState(Qt.CheckState.Checked)
    app.click("Find exact duplicates")
    assert "3 duplicates in 2 clusters" in app.text()
    assert exported(app, tmp_path, "cluster_id") == [1, 1, 1, 4, 5, 6, 6, 8, 9]

    app.go("review")
    app.click("Start reviewing")
    app.click("Save")
    app.go("rules")
    assert exported(app, tmp_path, "cluster_id") == [1, 1, 1, 4, 5, 6, 6, 8, 9]


def test_a_stricter_level_shows_the_pairs_that_it_loses(app, tmp_path):
    opened(app, tmp_path)
    app.click("Stricter or looser…")
    app.choose("What matches", "Probable or better")
    assert "This gains 0 pairs and loses 2." in app.text()
    assert {tuple(row[:2]) for row in cells(app.dialog.pairs)} == {("Lost", "Possible")}
    app.click("Apply")
    assert exported(app, tmp_path, "cluster_id") == list(range(1, 10))


def test_a_store_is_made_stricter_and_then_looser_again(app, tmp_path):
    stored(app, tmp_path)
    for caption in ("Close or better", "All, even Possible (loosest)"):
        app.click("Stricter or looser…")
        app.choose("What matches", caption)
        summary = app.text()
        app.click("Apply")
    assert "This gains 2 pairs and loses 0." in summary
    assert app.session.matched.settings.name == "GBR_Individual_Default"


def test_a_higher_threshold_lists_every_pair_that_it_loses(matched_app):
    matched_app.click("Stricter or looser…")
    dialog = matched_app.dialog
    dialog.slider.setValue(100)
    matched_app.wait_until_idle()
    lost = cells(dialog.examples)
    assert {row[1] for row in lost} == {"Lost"}
    assert f"{len(lost)} pairs lost" in matched_app.text()
