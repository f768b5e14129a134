"""The view of all columns, and the marks on doubtful tags."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QListWidget, QMenu

from invented_files import invented_source
from samewise.core.tags import Tag

NARROW = {"Item": "name", "Address": "line", "Zip": "postcode"}
WIDE = NARROW | {f"Score {number}": "amount" for number in range(60)}


@pytest.fixture
def drop(app, tmp_path):
    def dropped(columns):
        table = invented_source("en", list(columns), list(columns.values())).table
        rows = [",".join(row.values()) for row in table.to_pylist()]
        (tmp_path / "list.csv").write_text("\n".join([",".join(columns), *rows]))
        app.drop(tmp_path / "list.csv")

    return dropped


def captions(tiles):
    return [tiles.item(index).text() for index in range(tiles.count())]


def choose_tag(app, tiles, index, caption):
    tiles.setCurrentRow(index)
    QTest.keyClick(tiles, Qt.Key.Key_Return)
    menu = next(menu for menu in tiles.parent().findChildren(QMenu) if menu.isVisible())
    next(action for action in menu.actions() if action.text() == caption).trigger()
    menu.close()
    app.wait_until_idle()


def test_a_wide_file_shows_all_its_columns_and_a_doubtful_one_is_mended(app, drop):
    drop(WIDE)
    matched = app.find("Matched columns", QListWidget)
    assert captions(matched) == [
        "Item\n→ Not matched?",
        "Address\n→ Address",
        "Zip\n→ Postcode or ZIP",
    ]
    unmatched = app.find("Columns that are not matched", QListWidget)
    assert unmatched.count() == 60
    assert unmatched.verticalScrollBar().maximum() == 0

    choose_tag(app, matched, 0, "Full name")
    assert captions(matched)[0] == "Item\n→ Full name"
    assert app.session.inputs[0].source.tags[0].tag is Tag.NAME

    app.type("Find a column", "score 59")
    assert captions(unmatched) == ["Score 59"]


def test_a_run_stops_for_unused_names_until_the_tags_are_confirmed(app, drop):
    drop(NARROW)
    assert "unsure about 1 column" in app.text()
    assert app.find("What Item holds", QComboBox).accessibleDescription().startswith("Doubtful")

    app.menu("Find Duplicates")
    assert 'the column "Item"' in app.dismiss()
    assert app.session.matched is None

    app.click("Check")
    app.click("These tags are right")
    app.menu("Find Duplicates")
    assert app.session.matched is not None
